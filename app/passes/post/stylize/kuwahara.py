from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import ClassVar

from ....sdk import Argument, Builder, Categories, Rows, choice, param
from ..filters import Filters
from .flow import brush_flow, structure_of
from .methods import MethodNode

_ROWS = 1080


class Kuwahara(
    MethodNode,
    type="kuwahara",
    category=Categories.STYLIZE,
    title="Oil Paint",
    keywords=("painterly", "painting", "brush strokes", "anisotropic kuwahara", "npr"),
):
    """A generalised (Papari et al. 2007) or anisotropic Kuwahara filter, which gives an oil-paint look.

    It flattens detail into dabs of paint and keeps edges sharp.
    """

    initial_values: ClassVar[Mapping[str, object]] = {"method": "anisotropic"}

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
    method: str = choice(
        "isotropic",
        "anisotropic",
        structural=True,
        labels=("Isotropic (fast)", "Anisotropic"),
        doc="`anisotropic` stretches each dab along the picture's edges (Kyprianidis et al. 2009), and adds `strokes`. "
        "`isotropic` is cheaper, and its dabs are round.",
    )
    strokes: float = param(
        1.0,
        range=(0, 2),
        label="Brush strokes",
        doc="With the method `anisotropic`: how strongly the marks of the brush show. 0 leaves the filter alone.",
    )

    def is_identity(self) -> bool:
        return self.radius == 0

    def inactive(self) -> Mapping[str, str]:
        return {} if self.method == "anisotropic" else {"strokes": "Only the Anisotropic method paints strokes."}

    def prepare(self, passes: Builder) -> Sequence[Argument]:
        filters = Filters(passes, self.shader_name())
        small = filters.reduced_color("reduce", passes.image(self.color), _ROWS, "sqrt(saturate(color.rgb))")
        value = "kuwahara_filter(small, pixel, u.params.radius, u.params.sharpness)"
        return [filters.computed("dabs", small.extent, value, small=small)]

    def prepare_second(self, passes: Builder) -> Sequence[Argument]:
        filters, structure = Filters(passes, "post/stylize/strokes"), structure_of(passes, passes.image(self.color))
        flow = brush_flow(passes, structure)
        value = "dabs_at(lab, read_at(flow, pixel.uv).xy, pixel, u.params.radius, u.params.sharpness)"
        dabs = filters.computed("dabs", Rows(_ROWS), value, lab=structure.lab, flow=flow)
        value = "brushed(lab, flow, pixel, u.params.radius, u.params.strokes)"
        return [filters.computed("strokes", Rows(_ROWS), value, lab=dabs, flow=flow)]
