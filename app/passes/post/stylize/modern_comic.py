from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import ClassVar

from ....sdk import Argument, Builder, Categories, choice, param, section
from .flatten import flattened
from .flow import abstracted, structure_of
from .lines import InkNode, Pen
from .methods import MethodNode


class ModernComic(
    InkNode,
    MethodNode,
    type="modern_comic",
    category=Categories.STYLIZE,
    keywords=("graphic novel", "cartoon", "ink", "toon", "npr"),
):
    """A modern comic look: a few flat tones between solid blacks and clean highlights.

    Silhouettes get heavy ink lines, and creases get fine ones.
    """

    initial_values: ClassVar[Mapping[str, object]] = {"method": "flow", "line_weight": 6.0}

    tone_steps: int = param(
        4,
        range=(2, 8),
        slider=(3, 5),
        label="Tones",
        doc="The number of tones between the solid blacks and the highlights.",
    )
    black_threshold: float = param(
        0.11,
        range=(0, 1),
        slider=(0, 0.5),
        label="Black level",
        doc="The lightness below which the picture becomes solid ink.",
    )
    highlight_threshold: float = param(
        0.88,
        range=(0, 1),
        slider=(0.5, 1),
        label="Highlight level",
        doc="The lightness above which the picture becomes nearly white.",
    )
    saturation_lift: float = param(
        0.2,
        range=(-1, 4),
        slider=(0, 1),
        label="Saturation boost",
        doc="The increase in saturation. 0 changes nothing, and -1 gives greyscale.",
    )
    line_weight: float = param(
        4.0, range=(0, 32), slider=(0, 10), unit="px", label="Line width", doc="The width of the silhouette lines."
    )
    interior_line_strength: float = param(
        0.75,
        range=(0, 4),
        slider=(0, 1),
        label="Inner lines",
        doc="The opacity of the inner lines, which follow creases.",
    )
    method: str = choice(
        "luma",
        "flow",
        structural=True,
        labels=("Luma (fast)", "Flow (smooth)"),
        doc="`flow` smooths the picture and draws its lines along its edges, and keeps each hue. `luma` is cheaper, "
        "and gives brighter tones and more ragged lines.",
    )

    sections = (
        section("Colour", "black_threshold", "highlight_threshold", "saturation_lift"),
        section("Lines", "line_weight", "interior_line_strength"),
    )

    def inactive(self) -> dict[str, str]:
        is_unlined = self.stays_at(line_weight=0)
        return {"interior_line_strength": "It applies only while Line width is above 0."} if is_unlined else {}

    def prepare(self, passes: Builder) -> Sequence[Argument]:
        return [*super().prepare(passes), flattened(passes, self.color)]

    def prepare_second(self, passes: Builder) -> Sequence[Argument]:
        structure = structure_of(passes, passes.image(self.color))
        return [abstracted(passes, structure), self.lines(passes, structure)]

    def pen(self) -> Pen:
        return Pen((self.line_weight, 0.5 * self.line_weight), (0.11, 0.05), 40.0)
