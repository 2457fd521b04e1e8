from __future__ import annotations

from ....sdk import Categories, DisplayNode, param


class Posterize(DisplayNode, type="posterize", category=Categories.GRADE):
    """Posterisation: quantises each channel to a few levels, evenly spaced in sRGB."""

    color_only = True

    levels: int = param(6, range=(2, 256), slider=(2, 16), doc="The number of levels in each of red, green and blue.")
