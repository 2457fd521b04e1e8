"""Stateless GPU particles, which the motes and petals nodes share."""

from __future__ import annotations

from typing import Any, ClassVar

from ...graph.nodes.sizes import FULL_SCREEN
from ...sdk import LUMINANCE, SCENE, SHADING, Builder, Frame, Groups, Input, Output, SceneAssets, SceneNode, param
from ..lighting.lit import lighting_of
from ..scene.boxes import Boxed, box_block, place
from .bounds import confine_to_box

_CYCLE = 1024  # the seconds after which all motion repeats; CYCLE in shaders/effects/drift.wgsl


class Particles(Boxed, SceneNode):
    """The base of the nodes that splat soft particles in compute, and composite them over the picture.

    A particle's position depends only on the time and the seed, so nothing is simulated. A subclass has two shaders
    that are named after its type: `TYPE_draw` splats the particles, and `TYPE` composites them.
    """

    particles_per_group: ClassVar[int]  # the number that one workgroup of `TYPE_draw` draws
    count: int

    color = Input(LUMINANCE)
    shading = Input(SHADING, "The lighting context, which lights the particles.")
    scene = Input(SCENE, "The scene in which `within` is looked up.")
    result = Output(LUMINANCE, like=color, name="color")

    within: str = place("*")
    softness: float = param(
        0.02,
        range=(0, 100),
        slider=(0, 0.2),
        unit="m",
        label="Surface fade",
        doc="The distance in front of a surface over which a particle fades out (soft particles).",
    )
    time_scale: float = param(
        1.0,
        range=(0, 20),
        slider=(0, 3),
        doc="The speed of the particles' animation; 0 holds them still.",
    )

    derived: ClassVar[dict[str, str]] = {"phase": "f32", "key": "u32", "total": "u32"}

    def build(self, passes: Builder) -> None:
        assets = passes.info(self.scene, SceneAssets)
        box = self.box(passes, assets)
        if box is None or not self.count:
            passes.provide(self.result, passes.image(self.color))
            return
        confine_to_box(passes, self.color, self.shading, box, type(self).overhang)
        reads = lighting_of(passes.value(self.shading)), self.color, {"box": box_block(passes, box, assets)}
        width, height = passes.pixels()
        blank = passes.buffer("splats", "atomic<u32>", 4 * width * height)
        drawn, shader = blank.next_version(f"{blank.name} drawn"), self.shader_name()
        passes.compute(
            "effects/clear",
            reads=[reads],
            writes={"splats": blank},
            label="clear",
            threads=FULL_SCREEN,
            on_screen=True,
        )
        groups = Groups(-(-self.count // self.particles_per_group))
        passes.compute(f"{shader}_draw", reads=[reads], writes={"splats": drawn}, label="draw", threads=groups)
        passes.compute(shader, reads=[reads, passes.redrawing(), {"splats": drawn}], writes=[self.result])

    def overhang(self) -> tuple[float, float]:
        """How far a particle can reach out of the box: in metres, and then in further pixels."""
        raise NotImplementedError

    def uniforms(self, frame: Frame) -> dict[str, Any]:
        own = {"phase": self.time_scale * frame.time / _CYCLE % 1, "key": frame.seed, "total": self.count}
        return {**super().uniforms(frame), **own}
