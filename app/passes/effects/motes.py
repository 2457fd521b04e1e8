from __future__ import annotations

from ...sdk import Categories, param, section
from .particles import Particles

_LARGEST_SPLAT = 8  # a radius in pixels; LARGEST_MOTE in shaders/effects/motes_draw.wgsl


class Motes(
    Particles,
    type="motes",
    category=Categories.EFFECTS,
    title="Dust Motes",
    keywords=("particles", "dust", "floating specks", "sunbeam"),
):
    """Dust particles that drift in a box and light up in the sun. They belong after TAA, which would smear them."""

    particles_per_group = 64

    count: int = param(20_000, range=(0, 2**20), slider=(0, 100_000), structural=True, doc="The number of motes.")
    diameter: float = param(0.0007, range=(0, 1), slider=(0, 0.003), unit="m", doc="The diameter of the largest mote.")
    brightness: float = param(
        1.0, range=(0, 20), slider=(0, 4), doc="Scales the motes' light. At 1, a mote is as bright as a white speck."
    )
    drift: float = param(
        0.012,
        range=(0, 10),
        slider=(0, 0.1),
        unit="m/s",
        label="Drift speed",
        doc="The approximate speed of the fastest mote.",
    )

    sections = (
        section("Motion", "drift", "time_scale"),
        section("Placement", "within", "center", "size", "softness"),
    )

    def overhang(self) -> tuple[float, float]:
        return 0, _LARGEST_SPLAT
