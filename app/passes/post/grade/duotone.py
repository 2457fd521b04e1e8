from __future__ import annotations

from ....scene.model import Vec3
from ....sdk import Categories, DisplayNode, Maskable, color, param


class Duotone(
    Maskable,
    DisplayNode,
    type="duotone",
    category=Categories.GRADE,
    keywords=("two-tone", "two colour", "colourise", "colorize", "tint"),
):
    """A duotone: maps the picture's lightness to a blend of two colours."""

    color_only = True

    shadow: Vec3 = color("#1b1650", label="Shadows", doc="The colour that black becomes.")
    highlight: Vec3 = color("#ffb98a", label="Highlights", doc="The colour that white becomes.")
    amount: float = param(
        1.0, range=(0, 1), doc="The strength of the effect. 1 leaves none of the picture's own colour."
    )

    def is_identity(self) -> bool:
        return self.amount == 0
