from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import ClassVar

from ....sdk import Argument, Builder, Categories, choice, param, section
from .flatten import flattened
from .flow import abstracted, structure_of
from .methods import MethodNode


class Cel(
    MethodNode,
    type="cel",
    category=Categories.STYLIZE,
    title="Cel Shading",
    keywords=("toon", "cartoon", "anime", "flat shading", "npr"),
):
    """Cel shading (toon shading): flat bands of light, as on an animation cel, with a hard highlight."""

    initial_values: ClassVar[Mapping[str, object]] = {
        "method": "flow",
        "bands": 5,
        "shadow": 0.13,
        "threshold": 0.46,
        "softness": 0.02,
    }

    bands: int = param(4, range=(2, 32), slider=(2, 8), doc="The number of bands of lightness.")
    shadow: float = param(0.2, range=(0, 1), label="Shadow level", doc="The lightness of the darkest band.")
    threshold: float = param(
        0.42,
        range=(0.01, 0.99),
        label="Midpoint",
        doc="The input lightness that falls midway between the darkest band and the lightest.",
    )
    softness: float = param(
        0.06, range=(0, 1), doc="The fraction of each band that fades into the next. 0 gives hard edges."
    )
    spec: float = param(
        0.5, range=(0, 4), slider=(0, 1), label="Highlight", doc="The strength of the highlight. At 1 it is pure white."
    )
    spec_threshold: float = param(
        0.93, range=(0, 1), label="Highlight start", doc="The lightness at which the highlight starts."
    )
    spec_roughness: float = param(
        0.1, range=(0, 1), label="Highlight softness", doc="The softness of the highlight's edge."
    )
    method: str = choice(
        "luma",
        "flow",
        structural=True,
        labels=("Luma (fast)", "Flow (smooth)"),
        doc="`flow` smooths the picture along its edges and bands its Oklab lightness, which keeps each colour near "
        "its own. `luma` is cheaper, and gives brighter bands with more ragged edges.",
    )

    sections = (
        section("Tones", "shadow", "threshold", "softness"),
        section("Highlight", "spec", "spec_threshold", "spec_roughness"),
    )

    def inactive(self) -> dict[str, str]:
        unused = ("spec_threshold", "spec_roughness") if self.stays_at(spec=0) else ()
        return dict.fromkeys(unused, "It applies only while Highlight is above 0.")

    def prepare(self, passes: Builder) -> Sequence[Argument]:
        return [flattened(passes, self.color)]

    def prepare_second(self, passes: Builder) -> Sequence[Argument]:
        return [abstracted(passes, structure_of(passes, passes.image(self.color)))]
