from __future__ import annotations

from collections.abc import Sequence

from ....sdk import Argument, Builder, Categories, PixelNode, param
from ..filters import Filters

_ROWS = 540


class TiltShift(
    PixelNode,
    type="tilt_shift",
    category=Categories.LENS,
    title="Tilt-Shift",
    keywords=("miniature", "diorama", "toy", "selective focus", "blur"),
):
    """A tilt-shift blur, which makes a scene look like a miniature.

    One horizontal band stays sharp, and the blur grows above and below it.
    """

    gathers = True

    focus: float = param(
        0.6,
        range=(0, 1),
        label="Focus position",
        doc="The position of the sharp band's centre, from 0 at the top of the picture to 1 at the bottom.",
    )
    band: float = param(
        0.1,
        range=(0, 1),
        slider=(0, 0.5),
        label="Focus width",
        doc="How far the sharp band extends on each side of its centre, as a fraction of the picture's height.",
    )
    falloff: float = param(
        0.35,
        range=(0.01, 1),
        doc="The distance from the band's edge to the full blur, as a fraction of the picture's height.",
    )
    radius: float = param(
        16.0,
        range=(0, 96),
        slider=(0, 40),
        unit="px",
        label="Blur radius",
        doc="The radius of the full blur, which is twice the Gaussian's standard deviation.",
    )

    def is_identity(self) -> bool:
        return self.radius == 0

    def prepare(self, passes: Builder) -> Sequence[Argument]:
        filters = Filters(passes, self.shader_name())
        return [
            filters.blurred(
                filters.reduced("reduce", passes.image(self.color), _ROWS), "tilt_shift_sigma(uv, u.params)"
            )
        ]
