from __future__ import annotations

from ....scene.model import Vec3
from ....sdk import Categories, Maskable, vector


class LiftGammaGain(
    Maskable,
    type="lift_gamma_gain",
    category=Categories.GRADE,
    title="Lift, Gamma, Gain",
    keywords=("lgg", "colour balance", "color balance", "primaries", "grade", "colour correction"),
):
    """Lift, gamma and gain: a colourist's controls for shadows, midtones and highlights.

    They work on sRGB-encoded red, green and blue.
    """

    color_only = True
    works_in_srgb = True

    lift: Vec3 = vector(
        (0.0, 0.0, 0.0),
        range=(-1, 1),
        slider=(-0.2, 0.2),
        doc="The value that black becomes in each channel, before gamma. 0 changes nothing.",
    )
    gamma: Vec3 = vector(
        (1.0, 1.0, 1.0),
        range=(0.2, 5),
        slider=(0.5, 2),
        doc="The gamma of each channel. Values above 1 brighten the midtones.",
    )
    gain: Vec3 = vector(
        (1.0, 1.0, 1.0),
        range=(0, 4),
        slider=(0.5, 1.5),
        doc="The value that white becomes in each channel, before gamma. 1 changes nothing.",
    )

    def is_identity(self) -> bool:
        return not any(self.lift) and self.gamma == self.gain == (1, 1, 1)
