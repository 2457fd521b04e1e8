from __future__ import annotations

from ....sdk import Categories, DisplayNode, param


class Sharpen(DisplayNode, type="sharpen", category=Categories.LENS, keywords=("cas", "detail", "crisp")):
    """Contrast adaptive sharpening (CAS, Lottes 2019).

    It sharpens soft detail and holds back at edges that are already strong, so it leaves no halo.
    """

    gathers = True

    amount: float = param(0.5, range=(0, 1), doc="The strength of the sharpening. 0 is off.")

    def is_identity(self) -> bool:
        return self.amount == 0

    def gather_radius(self) -> float:
        return 1
