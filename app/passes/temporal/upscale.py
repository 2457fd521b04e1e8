from __future__ import annotations

from ...graph.nodes.node import Scaler
from ...sdk import DEPTH, LUMINANCE, NORMAL, Builder, Categories, Input, Output, Screen, constants, param

_ROWS_A_THREAD = 8


class Upscale(
    Scaler,
    type="upscale",
    category=Categories.RESOLVE,
    title="Dynamic Resolution",
    keywords=("render scale", "resolution scale", "screen percentage", "upscaling", "drs", "performance"),
):
    """Dynamic resolution: the nodes before this one draw a smaller picture, which it upscales by Catmull-Rom.

    With a scale of 1 and no budget it runs no pass.
    """

    color = Input(LUMINANCE)
    depth = Input(DEPTH, optional=True)
    normal = Input(NORMAL, optional=True)
    color_out = Output(LUMINANCE, like=color, name="color")
    depth_out = Output(DEPTH, "The depth at full size, by nearest-neighbour sampling.", like=depth, name="depth")
    normal_out = Output(NORMAL, "The normals at full size, by nearest-neighbour sampling.", like=normal, name="normal")

    scale: float = param(
        1.0,
        range=(0.25, 1),
        quality=(1.0, 0.95, 0.9, 0.85, 0.8, 0.75, 0.7, 0.65, 0.6, 0.55, 0.5, 0.45, 0.4, 0.35, 0.3),
        label="Render scale",
        doc="The render scale: the share of the width and the height that is drawn. With a budget, it is the highest "
        "scale.",
    )
    budget: float = param(
        0.0,
        range=(0, 10_000),
        slider=(0, 33),
        unit="ms",
        label="Frame budget",
        at_zero="None",
        doc="The GPU time per frame that the render scale is adjusted to stay within while the picture moves. 0 sets "
        "no budget. A settled render ignores the budget.",
    )
    least: float = param(
        0.5, range=(0.25, 1), label="Minimum scale", doc="The lowest render scale that the budget may force."
    )

    def inactive(self) -> dict[str, str]:
        return {"least": "It needs a Frame budget."} if self.stays_at(budget=0) else {}

    def build(self, passes: Builder) -> None:
        unused = self.is_identity()
        # Once the node has scaled, its passes stay in the plan, so that going through a scale of 1 compiles nothing.
        if unused:
            passes.specialise_on(lambda node, _: node.is_identity())
        for name, port in self.outputs.items():
            source = passes.optional_image(self.inputs[name])
            if source and unused:
                passes.provide(port, source)
            elif source:
                reads = [{"source": source, **constants(ROWS_A_THREAD=_ROWS_A_THREAD)}]
                writes = {"result": passes.output(port)}
                if port is self.color_out:
                    threads = Screen(_ROWS_A_THREAD, (_ROWS_A_THREAD, 1))
                    passes.compute("temporal/upscale", reads=reads, writes=writes, threads=threads)
                else:
                    passes.compute("temporal/enlarge", reads=reads, writes=writes, label=name)
