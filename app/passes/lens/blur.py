from __future__ import annotations

from collections.abc import Sequence

from ...graph.builder import Argument, Builder
from ...graph.node import PixelNode
from ...graph.params import param
from ..filters import Filters


class Blur(PixelNode, type="blur"):
    """A Gaussian blur."""

    gathers = True

    radius: float = param(6.0, range=(0, 128), slider=(0, 40), unit="px", doc="Twice the standard deviation.")

    def is_identity(self) -> bool:
        return self.radius == 0

    def prepare(self, passes: Builder) -> Sequence[Argument]:
        return [
            Filters(passes, self.shader_name()).blurred_along("x", passes.image(self.color), "0.5 * u.params.radius")
        ]
