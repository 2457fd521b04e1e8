from __future__ import annotations

from ....scene.model import Vec3
from ....sdk import Categories, color, param
from .edges import EdgeNode


class Rim(
    EdgeNode,
    type="rim",
    category=Categories.STYLIZE,
    title="Rim Light",
    keywords=("backlight", "edge light", "kicker", "silhouette"),
):
    """A screen-space rim light: brightens the inside of each silhouette, on the side that faces the light."""

    strength: float = param(0.4, range=(0, 8), slider=(0, 1), doc="The strength of the rim light. 0 is off.")
    width: float = param(
        5.0, range=(0.01, 64), slider=(1, 16), unit="px", doc="How far the rim light reaches in from the silhouette."
    )
    tint: Vec3 = color("#fff0d8", label="Colour", doc="The colour of the rim light.")
    angle: float = param(
        135.0,
        range=(-360, 360),
        slider=(0, 360),
        unit="°",
        doc="The direction of the light on the screen. 0 is from the right, and 90 from above.",
    )

    def is_identity(self) -> bool:
        return self.strength == 0

    def gather_radius(self) -> float:
        return self.width
