from __future__ import annotations

from ...graph.params import param
from .inked import InkedNode


class Cavity(InkedNode, type="cavity"):
    """Darkens hollows and lightens ridges."""

    strength: float = param(0.6, range=(0, 8), slider=(0, 2), doc="0 is off.")
    distance: float = param(
        4.0, range=(0.01, 64), slider=(1, 16), unit="px", doc="The size of the features that it brings out."
    )

    def is_identity(self) -> bool:
        return self.strength == 0
