from __future__ import annotations

from ....sdk import Categories, PixelNode, param


class ApertureGrille(
    PixelNode,
    type="aperture_grille",
    category=Categories.SCREEN,
    keywords=("crt", "phosphor", "trinitron", "rgb stripes", "monitor", "retro"),
):
    """A CRT's aperture grille: vertical stripes of red, green and blue phosphor."""

    strength: float = param(
        0.35, range=(0, 1), doc="The strength of the stripes. At 1 each stripe shows only its own colour."
    )
    period: float = param(
        3.0,
        range=(3, 48),
        slider=(3, 12),
        unit="px",
        label="Pitch",
        doc="The width of three stripes, at 1080 rows. Each is rounded to whole pixels.",
    )

    def is_identity(self) -> bool:
        return self.strength == 0
