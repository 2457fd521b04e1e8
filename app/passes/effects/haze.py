from __future__ import annotations

from ...scene.model import Vec3
from ...sdk import Categories, color, param, section
from ..scene.boxes import place
from .air import Air


class Haze(
    Air,
    type="haze",
    category=Categories.EFFECTS,
    keywords=("fog", "volumetric fog", "god rays", "light shafts", "mist", "atmosphere", "volume scatter"),
):
    """Volumetric fog of uniform density in a box, by ray marching. The sun's shadows show in it as light shafts.

    It belongs before TAA, which smooths the noise of the march.
    """

    march_divisor = 2
    follows_fragments = True

    within: str = place("*")
    amount: float = param(
        0.3,
        range=(0, 60),
        slider=(0, 1),
        label="Density",
        doc="The density of the haze. At 1, six metres of haze let 37% of the light through.",
    )
    tint: Vec3 = color(
        "#ffffff",
        label="Colour",
        doc="The haze's scattering albedo: the share of the light that it stops which is scattered rather than "
        "absorbed.",
    )
    forward: float = param(
        0.3,
        range=(-0.9, 0.9),
        label="Anisotropy",
        doc="The anisotropy g of the Henyey-Greenstein phase function. Above 0, the haze is brighter toward the sun.",
    )

    sections = (section("Placement", "within", "center", "size"),)

    def is_identity(self) -> bool:
        return self.amount == 0
