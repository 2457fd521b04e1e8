from __future__ import annotations

from collections.abc import Mapping

from ....graph.nodes.sizes import FULL_SCREEN
from ....sdk import COLOR, Builder, Image, Node, Output, switch
from ..filters import Filters


class Mask(Node):
    """The base of the node types that output a greyscale mask from 0 to 1.

    The WGSL function that has the type's name computes the mask. A bypassed mask node masks nothing.
    """

    mask = Output(COLOR, neutral=True)

    invert: bool = switch(False, doc="Inverts the mask, swapping what is selected and what is not.")

    def make(self, passes: Builder, images: Mapping[str, Image]) -> None:
        """Declares the mask's pass. Its WGSL function takes `images` in order, then the pixel and the parameters."""
        inside = f"{self.type_name}({', '.join([*images, 'pixel', 'u.params'])})"
        value = f"vec4f(vec3f(abs(f32(u.params.invert) - {inside})), 1.0)"
        filters = Filters(passes, self.shader_name())
        passes.provide(self.mask, filters.computed("", FULL_SCREEN, value, **images))
