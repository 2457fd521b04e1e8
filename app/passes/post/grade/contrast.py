from __future__ import annotations

from ....sdk import Categories, Maskable, param


class Contrast(Maskable, type="contrast", category=Categories.GRADE, keywords=("pivot", "punch", "flatten")):
    """Adjusts contrast about a middle grey.

    It scales each value's distance from that grey in stops, so nothing is clipped.
    """

    color_only = True

    amount: float = param(
        1.0,
        range=(0, 4),
        slider=(0.5, 2),
        doc="The contrast factor. 1 changes nothing, and lower values flatten the picture.",
    )
    pivot: float = param(0.18, range=(0.01, 1), doc="The linear value that stays unchanged.")

    def is_identity(self) -> bool:
        return self.amount == 1
