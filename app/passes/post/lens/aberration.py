from __future__ import annotations

from ....sdk import Categories, PixelNode, param


class Aberration(
    PixelNode,
    type="aberration",
    category=Categories.LENS,
    title="Chromatic Aberration",
    keywords=("fringe", "colour fringing", "rgb split", "ca", "dispersion", "prism"),
):
    """Lateral chromatic aberration: colour fringes that grow toward the corners.

    A lens makes them by magnifying each wavelength differently.
    """

    gathers = True

    amount: float = param(
        2.5,
        range=(-64, 64),
        slider=(0, 12),
        unit="px",
        doc="The distance that red moves outward, and blue inward, at a corner of the picture.",
    )

    def is_identity(self) -> bool:
        return self.amount == 0

    def gather_radius(self) -> float:
        return abs(self.amount) * 4 / 3  # the outermost wavelength
