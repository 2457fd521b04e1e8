from __future__ import annotations

from ...scene.model import Vec3
from ...sdk import Categories, color, param
from ..scene.boxes import place
from .air import Air


class Haze(Air, type="haze", category=Categories.EFFECTS):
    """Volumetric fog of uniform density in a box, by ray marching. The sun's shadows show in it as light shafts.

    It belongs before TAA, which smooths the noise of the march.
    """

    march_divisor = 2

    within: str = place("*")
    amount: float = param(
        0.3,
        range=(0, 60),
        slider=(0, 1),
        doc="The density of the haze. At 1, six metres of haze let 37% of the light through.",
    )
    tint: Vec3 = color(
        "#ffffff",
        doc="The haze's scattering albedo: the share of the light that it stops which is scattered rather than "
        "absorbed.",
    )
    forward: float = param(
        0.3,
        range=(-0.9, 0.9),
        doc="The anisotropy g of the Henyey-Greenstein phase function. Above 0, the haze is brighter toward the sun.",
    )

    def is_identity(self) -> bool:
        return self.amount == 0
