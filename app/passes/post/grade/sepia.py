from __future__ import annotations

from ....scene.model import Vec3
from ....sdk import Categories, DisplayNode, Maskable, color, param


class Sepia(
    Maskable,
    DisplayNode,
    type="sepia",
    category=Categories.GRADE,
    keywords=("vintage", "old photo", "antique", "toning", "brown"),
):
    """Sepia toning, as on an old print: brown in the midtones, and nearly white in the highlights."""

    color_only = True

    amount: float = param(
        1.0, range=(0, 1), doc="The strength of the toning. 1 leaves none of the picture's own colour."
    )
    tint: Vec3 = color("#9c7850", doc="The hue of the midtones.")

    def is_identity(self) -> bool:
        return self.amount == 0
