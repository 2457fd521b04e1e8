from __future__ import annotations

from ....sdk import Categories, PixelNode, param


class Scanlines(
    PixelNode, type="scanlines", category=Categories.SCREEN, keywords=("crt", "tv", "raster lines", "monitor", "retro")
):
    """CRT scanlines. Bright lines are wider, and the picture keeps its overall brightness."""

    strength: float = param(0.5, range=(0, 1), doc="The darkness of the gaps between the lines.")
    period: float = param(
        5.0,
        range=(2, 64),
        slider=(2, 12),
        unit="px",
        label="Spacing",
        doc="The distance from one scanline to the next.",
    )

    def is_identity(self) -> bool:
        return self.strength == 0
