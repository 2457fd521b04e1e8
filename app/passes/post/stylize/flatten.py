"""The edge-preserving smoothing that the cel and comic nodes apply before they quantise lightness."""

from __future__ import annotations

from ....sdk import Builder, Input, Texture
from ..filters import Filters

_ROWS = 540


def flattened(passes: Builder, port: Input) -> Texture:
    """Returns the picture with its fine texture removed by a Kuwahara filter.

    The result holds the square root of colour, for `flat_color` in shaders/post/stylize/flatten.wgsl.
    """
    filters = Filters(passes, "post/stylize/sectors")
    small = filters.reduced_color("reduce", passes.image(port), _ROWS, "sqrt(saturate(color.rgb))")
    return filters.computed("flatten", small.extent, "kuwahara_filter(small, pixel, 9.0, 1.5)", small=small)
