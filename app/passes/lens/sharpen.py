from __future__ import annotations

from ...graph.node import DisplayNode
from ...graph.params import param


class Sharpen(DisplayNode, type="sharpen"):
    """Sharpens soft detail, and holds back at edges that are already strong, so that it leaves no halo."""

    gathers = True

    amount: float = param(0.5, range=(0, 1), doc="0 is off.")

    def is_identity(self) -> bool:
        return self.amount == 0
