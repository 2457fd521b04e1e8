from __future__ import annotations

from collections.abc import Sequence

from ....graph.nodes.ports import MATTE
from ....sdk import Argument, Builder, Input, Node, Output, switch


class Mask(Node):
    """The base of the node types that output a greyscale mask from 0 to 1. Bypassed, one passes on any other mask.

    The WGSL function that has the type's name gives the mask as an f32, and applies `invert` itself.
    """

    within = Input(MATTE, "Another mask to intersect with: only what both select is kept.", optional=True, name="mask")
    mask = Output(MATTE, like=within, neutral=True)

    invert: bool = switch(False, doc="Inverts the mask, swapping what is selected and what is not.")

    def make(self, passes: Builder, source: Input | None = None, arguments: Sequence[Argument] = ()) -> None:
        """Declares the mask's step. Its function takes any source's colour, the pixel, the parameters and the rest."""
        passes.per_pixel(self.shader_name(), source, self.mask, arguments)
