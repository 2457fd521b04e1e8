from __future__ import annotations

from ...graph.node import PixelNode
from ...graph.params import param


class Exposure(PixelNode, type="exposure"):
    """Brightens or darkens the picture, in stops."""

    color_only = True

    stops: float = param(0.0, range=(-16, 16), slider=(-4, 4), unit="stops", doc="Each stop doubles the light.")

    def is_identity(self) -> bool:
        return self.stops == 0
