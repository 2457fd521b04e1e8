from __future__ import annotations

from ....sdk import Categories, param
from .edges import EdgeNode


class Cavity(
    EdgeNode,
    type="cavity",
    category=Categories.STYLIZE,
    keywords=("curvature", "crevices", "ridges", "edge wear", "relief"),
):
    """Cavity shading (screen-space curvature): darkens hollows and lightens ridges."""

    strength: float = param(
        0.6, range=(0, 8), slider=(0, 2), doc="The strength of the darkening and lightening. 0 is off."
    )
    distance: float = param(
        4.0,
        range=(0.01, 64),
        slider=(1, 16),
        unit="px",
        doc="The sampling distance, which sets the size of the features that are brought out.",
    )
    ridges: float = param(1.0, range=(0, 1), doc="How much ridges are lightened. At 0 the node only darkens hollows.")

    def is_identity(self) -> bool:
        return self.strength == 0

    def gather_radius(self) -> float:
        return self.distance
