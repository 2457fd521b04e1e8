from __future__ import annotations

from typing import Any, ClassVar

from ....graph.nodes.params import wheel
from ....media.hsv import rgb_from_cb_cr
from ....sdk import Categories, Frame, Maskable, param

Shift = tuple[float, float]


class Wheels(
    Maskable,
    type="wheels",
    category=Categories.GRADE,
    title="Colour Wheels",
    keywords=(
        "color wheels",
        "primaries",
        "colour balance",
        "three-way",
        "lift gamma gain",
        "grade",
        "colour correction",
        "trackballs",
    ),
):
    """Colour wheels for shadows, midtones, highlights and all tones, each above its master level."""

    color_only = True
    works_in_srgb = True
    derived: ClassVar[dict[str, str]] = {"slope": "vec3f", "intercept": "vec3f", "power": "vec3f"}

    lift: Shift = wheel(master="lift_master", doc="The tint of the shadows, which fades out toward white.")
    lift_master: float = param(0.0, range=(-1, 1), slider=(-0.2, 0.2), doc="The value that black becomes.")
    gamma: Shift = wheel(master="gamma_master", doc="The tint of the midtones, which leaves black and white alone.")
    gamma_master: float = param(1.0, range=(0.2, 5), slider=(0.5, 2), doc="Above 1, this brightens the midtones.")
    gain: Shift = wheel(master="gain_master", doc="The tint of the highlights, which fades out toward black.")
    gain_master: float = param(1.0, range=(0, 4), slider=(0.25, 1.75), doc="The value that white becomes.")
    offset: Shift = wheel(master="offset_master", doc="The tint that is added to all tones alike.")
    offset_master: float = param(0.0, range=(-1, 1), slider=(-0.2, 0.2), doc="The value that is added to all tones.")

    def is_identity(self) -> bool:
        return all(self.value_of(name) == spec.default for name, spec in self.params.items())

    def uniforms(self, frame: Frame) -> dict[str, Any]:
        lift = self.lift_master + 0.1 * rgb_from_cb_cr(*self.lift)
        gain = self.gain_master * (1 + 0.25 * rgb_from_cb_cr(*self.gain))
        offset = self.offset_master + 0.1 * rgb_from_cb_cr(*self.offset)
        gamma = self.gamma_master * 2 ** (0.4 * rgb_from_cb_cr(*self.gamma))
        return super().uniforms(frame) | {"slope": gain - lift, "intercept": lift + offset, "power": 1 / gamma}
