from __future__ import annotations

from ...graph.node import PixelNode
from ...graph.params import param


class Curvature(PixelNode, type="curvature"):
    """The bulging glass of a picture tube, with its rounded corners."""

    gathers = True

    amount: float = param(0.12, range=(0, 1), slider=(0, 0.4), doc="How much it bulges.")
    corners: float = param(40.0, range=(0, 400), slider=(0, 120), unit="px", doc="The corners' radius.")

    def is_identity(self) -> bool:
        return self.amount == 0
