from __future__ import annotations

from collections.abc import Sequence

from ....graph.nodes.params import colors
from ....scene.model import Vec3
from ....sdk import Argument, Builder, Categories, DisplayNode, Maskable, param
from ..lookups import palette_lookup


class GradientMap(
    Maskable,
    DisplayNode,
    type="gradient_map",
    category=Categories.GRADE,
    keywords=("colour ramp", "color ramp", "false colour", "colourise", "thermal", "heat map"),
):
    """A gradient map: replaces each lightness with a colour from a gradient."""

    color_only = True

    stops: tuple[Vec3, ...] = colors(
        "#0b0724",
        "#5a1a78",
        "#d1406a",
        "#fb9a4b",
        "#fdf3c4",
        fewest=2,
        label="Colours",
        doc="The gradient's colours, evenly spaced from the one for black to the one for white.",
    )
    amount: float = param(
        1.0, range=(0, 1), doc="The strength of the effect. 1 leaves none of the picture's own colour."
    )

    def is_identity(self) -> bool:
        return self.amount == 0

    def prepare(self, passes: Builder) -> Sequence[Argument]:
        return [palette_lookup(passes, "stops")]
