from __future__ import annotations

from collections.abc import Sequence

from ....sdk import Argument, Builder, Categories, param
from .edges import EdgeNode
from .flatten import flattened


class Comic(EdgeNode, type="comic", category=Categories.STYLIZE):
    """A newsprint comic look: a few flat, bright colours, halftone dots in the shadows, and ink outlines."""

    levels: int = param(4, range=(2, 32), slider=(2, 8), doc="The number of levels of lightness.")
    ink: float = param(1.0, range=(0, 4), slider=(0, 1), doc="The opacity of the ink lines.")
    thickness: float = param(3.0, range=(0.5, 32), slider=(1, 8), unit="px", doc="The width of the ink lines.")
    dots: float = param(0.35, range=(0, 1), doc="The darkness of the halftone dots in the shadows.")

    def prepare(self, passes: Builder) -> Sequence[Argument]:
        return [*super().prepare(passes), flattened(passes, self.color)]
