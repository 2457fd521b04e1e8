from __future__ import annotations

from typing import Any, ClassVar

import numpy as np

from ....graph.nodes.params import wheel
from ....media.color import LUMINANCE_WEIGHTS
from ....scene.model import Floats
from ....sdk import Categories, Frame, Maskable, param

Shift = tuple[float, float]


class Wheels(Maskable, type="wheels", category=Categories.GRADE):
    """Colour wheels, each with a master: lift for shadows, gamma for midtones, gain for highlights, offset for all.

    They work on sRGB-encoded values. A wheel moves colour the way that the vectorscope shows it.
    """

    color_only = True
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
        lift = self.lift_master + 0.1 * _balance(self.lift)
        gain = self.gain_master * (1 + 0.25 * _balance(self.gain))
        offset = self.offset_master + 0.1 * _balance(self.offset)
        gamma = self.gamma_master * 2 ** (0.4 * _balance(self.gamma))
        return super().uniforms(frame) | {"slope": gain - lift, "intercept": lift + offset, "power": 1 / gamma}


def _balance(shift: Shift) -> Floats:
    """Returns the R'G'B' that has this Cb and Cr and no luma (ITU-R BT.709, section 3)."""
    (red_weight, green_weight, blue_weight), (cb, cr) = LUMINANCE_WEIGHTS, shift
    red, blue = 2 * (1 - red_weight) * cr, 2 * (1 - blue_weight) * cb
    return np.array([red, -(red_weight * red + blue_weight * blue) / green_weight, blue])
