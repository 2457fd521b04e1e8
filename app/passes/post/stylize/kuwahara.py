from __future__ import annotations

from collections.abc import Sequence

from ....sdk import Argument, Builder, Categories, DisplayNode, param
from ..filters import Filters

_ROWS = 1080


class Kuwahara(DisplayNode, type="kuwahara", category=Categories.STYLIZE):
    """A generalised Kuwahara filter (Papari et al. 2007), which gives an oil-paint look.

    It flattens detail into dabs of paint and keeps edges sharp.
    """

    radius: float = param(
        9.0,
        range=(0, 48),
        slider=(0, 20),
        unit="px",
        doc="The radius of the filter, which sets the size of a dab of paint.",
    )
    sharpness: float = param(
        3.0, range=(0, 6), doc="How strongly edges are preserved. At 0 the filter is a plain blur."
    )

    def is_identity(self) -> bool:
        return self.radius == 0

    def prepare(self, passes: Builder) -> Sequence[Argument]:
        filters = Filters(passes, self.shader_name())
        small = filters.reduced_color("reduce", passes.image(self.color), _ROWS, "sqrt(saturate(color.rgb))")
        value = "kuwahara_filter(small, pixel, u.params.radius, u.params.sharpness)"
        return [filters.computed("dabs", small.extent, value, small=small)]
