from __future__ import annotations

from typing import Any, ClassVar

from ...sdk import Categories, Frame, param, section
from .air import Air

_RISE = 0.22  # the plume's speed, in heights of its box a second
_CYCLE = 1024  # heights of the box, after which the animation starts over so that its clock keeps its precision


class Steam(
    Air, type="steam", category=Categories.EFFECTS, keywords=("smoke", "vapour", "plume", "volumetric", "wisp")
):
    """A plume of steam that rises through a box and thins out, by volumetric ray marching of procedural noise.

    It belongs after TAA, which would smear it.
    """

    march_divisor = 1
    is_confined = True

    density: float = param(
        1.0,
        range=(0, 20),
        slider=(0, 3),
        doc="The optical thickness of the plume, which does not depend on the size of its box.",
    )
    curl: float = param(1.0, range=(0, 2), doc="How far the plume wanders sideways as it rises.")
    time_scale: float = param(
        1.0, range=(0, 20), slider=(0, 3), label="Speed", doc="The speed of the plume's animation; 0 holds it still."
    )

    sections = (section("Placement", "within", "center", "size"),)

    derived: ClassVar[dict[str, str]] = {"risen": "f32", "key": "u32"}

    def is_identity(self) -> bool:
        return self.density == 0

    def uniforms(self, frame: Frame) -> dict[str, Any]:
        risen = 0 if self.is_identity() else _RISE * self.time_scale * frame.time % _CYCLE
        return {**super().uniforms(frame), "risen": risen, "key": frame.seed}
