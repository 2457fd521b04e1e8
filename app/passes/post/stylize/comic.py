from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import ClassVar

from ....sdk import Argument, Builder, Categories, choice, param
from .flatten import flattened
from .flow import abstracted, structure_of
from .lines import InkNode, Pen
from .methods import MethodNode


class Comic(
    InkNode,
    MethodNode,
    type="comic",
    category=Categories.STYLIZE,
    title="Newsprint Comic",
    keywords=("cartoon", "pop art", "ben-day", "halftone", "ink", "npr"),
):
    """A newsprint comic look: a few flat, bright colours, halftone dots in the shadows, and ink outlines."""

    initial_values: ClassVar[Mapping[str, object]] = {"method": "flow"}

    levels: int = param(4, range=(2, 32), slider=(2, 8), doc="The number of levels of lightness.")
    ink: float = param(1.0, range=(0, 4), slider=(0, 1), label="Line opacity", doc="The opacity of the ink lines.")
    thickness: float = param(
        3.0, range=(0.5, 32), slider=(1, 8), unit="px", label="Line width", doc="The width of the ink lines."
    )
    dots: float = param(0.35, range=(0, 1), doc="The darkness of the halftone dots in the shadows.")
    method: str = choice(
        "luma",
        "flow",
        structural=True,
        labels=("Luma (fast)", "Flow (smooth)"),
        doc="`flow` smooths the picture and draws its lines along its edges, and keeps each hue. `luma` is cheaper, "
        "and gives brighter tones and more ragged lines.",
    )

    def inactive(self) -> dict[str, str]:
        return {"thickness": "It applies only while Line opacity is above 0."} if self.stays_at(ink=0) else {}

    def prepare(self, passes: Builder) -> Sequence[Argument]:
        return [*super().prepare(passes), flattened(passes, self.color)]

    def prepare_second(self, passes: Builder) -> Sequence[Argument]:
        structure = structure_of(passes, passes.image(self.color))
        return [abstracted(passes, structure), self.lines(passes, structure)]

    def pen(self) -> Pen:
        return Pen((self.thickness, 0.7 * self.thickness), (0.08, 0.07), 50.0)
