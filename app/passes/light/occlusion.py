from __future__ import annotations

from ...graph.builder import Builder
from ...graph.node import Node
from ...graph.params import param
from ...graph.ports import CAMERA, DEPTH, MASK, NORMAL, Input, Output


class Occlusion(Node, type="occlusion"):
    """How much of the sky nearby things hide from each pixel. Bypassed, they hide none."""

    camera = Input(CAMERA)
    depth = Input(DEPTH)
    normal = Input(NORMAL)
    occlusion = Output(MASK, "1 in the open.", neutral=True)

    radius: float = param(
        0.25,
        range=(0.001, 1000),
        slider=(0.01, 2),
        unit="m",
        doc="Things further off hide nothing, nor do those over a fifth of the picture away.",
    )
    strength: float = param(
        1.0, range=(0, 4), slider=(0, 2), doc="The power that it is raised to; 1 is the true share."
    )

    def build(self, passes: Builder) -> None:
        width, height = passes.settings.size
        noisy, smooth = (
            passes.texture(name, "rg32float", (-(-width // 2), -(-height // 2))) for name in ("noisy", "smooth")
        )
        passes.compute("light/occlusion", reads=self.inputs.values(), writes={"result": noisy}, label="horizons")
        passes.compute("light/occlusion_blur", reads=[{"source": noisy}], writes={"result": smooth}, label="blur")
        passes.compute(
            "light/occlusion_upsample",
            reads=[self.depth, {"source": smooth}],
            writes=[self.occlusion],
            label="upsample",
        )
