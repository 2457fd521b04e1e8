from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import ClassVar

from ....sdk import Argument, Builder, Categories, Rows, choice, param
from ..filters import Filters
from .flow import structure_of
from .methods import MethodNode

_ROWS = 720


class Watercolor(
    MethodNode,
    type="watercolor",
    category=Categories.STYLIZE,
    keywords=("watercolor", "aquarelle", "painting", "wash", "painterly", "npr"),
):
    """A watercolour look (Bousseau et al. 2006): thin washes that wobble, pool unevenly and dry darker at the edges."""

    initial_values: ClassVar[Mapping[str, object]] = {"method": "flow"}

    radius: float = param(
        10.0,
        range=(0, 48),
        slider=(0, 20),
        unit="px",
        doc="The radius of the smoothing filter, which sets the size of the detail that is lost.",
    )
    darkening: float = param(
        0.6,
        range=(0, 8),
        slider=(0, 2),
        label="Edge darkening",
        doc="The strength of edge darkening, where pigment gathers at the edge of a wash.",
    )
    dilution: float = param(
        0.5, range=(0, 1), doc="How diluted the paint is, and so how much of the paper shows through."
    )
    blooms: float = param(
        0.5, range=(0, 1), label="Unevenness", doc="How unevenly the pigment is spread within a wash."
    )
    scale: float = param(
        1.0,
        range=(0.05, 16),
        slider=(0.3, 3),
        doc="The relative size of the uneven patches of pigment, and of the wobble of edges.",
    )
    method: str = choice(
        "isotropic",
        "flow",
        structural=True,
        labels=("Isotropic (fast)", "Flow (smooth)"),
        doc="`flow` lays the washes along the picture's edges, and keeps each hue. `isotropic` is cheaper, and its "
        "hues shift as the paint thins.",
    )

    def prepare(self, passes: Builder) -> Sequence[Argument]:
        filters = Filters(passes, self.shader_name())
        small = filters.reduced_color("reduce", passes.image(self.color), _ROWS, "sqrt(saturate(color.rgb))")
        return [
            filters.computed("washes", small.extent, "kuwahara_filter(small, pixel, u.params.radius, 2.5)", small=small)
        ]

    def prepare_second(self, passes: Builder) -> Sequence[Argument]:
        filters, structure = Filters(passes, "post/stylize/strokes"), structure_of(passes, passes.image(self.color))
        value = "wash_filter(lab, flow, pixel, u.params.radius)"
        return [filters.computed("washes", Rows(_ROWS), value, lab=structure.lab, flow=structure.flow)]
