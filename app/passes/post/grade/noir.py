from __future__ import annotations

from ....scene.model import Vec3
from ....sdk import Categories, DisplayNode, Maskable, color, param


class Noir(
    Maskable,
    DisplayNode,
    type="noir",
    category=Categories.GRADE,
    title="Film Noir",
    keywords=("black and white", "monochrome", "selective colour", "colour splash", "high contrast"),
):
    """A film noir look: high-contrast black and white with crushed shadows.

    It can keep one hue in colour (selective colour).
    """

    color_only = True

    contrast: float = param(1.7, range=(0.1, 8), slider=(1, 4), doc="The steepness of the S-shaped contrast curve.")
    crush: float = param(
        0.06,
        range=(0, 0.9),
        slider=(0, 0.4),
        label="Crush blacks",
        doc="The lightness at and below which the picture becomes black.",
    )
    keep: Vec3 = color(
        "#000000", label="Keep colour", doc="The hue that stays in colour. Black or any grey keeps none."
    )
    keep_range: float = param(
        0.15,
        range=(0, 2),
        slider=(0, 0.6),
        label="Colour range",
        doc="How far a colour's chromaticity may be from that of `keep` before it turns fully grey.",
    )

    def inactive(self) -> dict[str, str]:
        keeps_none = self.stays_at(keep=(self.keep[0],) * 3)
        return {"keep_range": "Keep colour is black or grey, so no hue is kept."} if keeps_none else {}
