from __future__ import annotations

from ...scene.model import Vec3
from ...sdk import Categories, color, param, section
from .particles import Particles


class Petals(
    Particles,
    type="petals",
    category=Categories.EFFECTS,
    keywords=("particles", "blossom", "falling leaves", "confetti", "sakura"),
):
    """Petal particles that tumble down through a box, and are translucent, so that either side is lit.

    They belong after TAA, which would smear them.
    """

    particles_per_group = 1

    count: int = param(2000, range=(0, 65_535), slider=(0, 10_000), structural=True, doc="The number of petals.")
    length: float = param(0.022, range=(0, 10), slider=(0, 0.1), unit="m", doc="The length of the largest petal.")
    tint: Vec3 = color("#f6b3c4", label="Colour", doc="The colour of the petals.")
    fall: float = param(
        0.3,
        range=(0, 20),
        slider=(0, 2),
        unit="m/s",
        label="Fall speed",
        doc="The speed at which the fastest petal falls.",
    )

    sections = (
        section("Motion", "fall", "time_scale"),
        section("Placement", "within", "center", "size", "softness"),
    )

    def overhang(self) -> tuple[float, float]:
        return self.length, 0
