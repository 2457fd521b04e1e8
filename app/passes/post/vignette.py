from __future__ import annotations

from ...graph.node import PixelNode
from ...graph.params import param


class Vignette(PixelNode, type="vignette", shader="post/vignette"):
    """Darkens the picture toward its corners."""

    strength: float = param(0.4, range=(0, 1), doc="Share of the light removed at the corners.")
    radius: float = param(0.5, range=(0, 0.99), doc="Where darkening starts; 1 is a corner.")

    def is_identity(self) -> bool:
        return self.strength == 0
