from __future__ import annotations

from ...graph.node import DisplayNode
from ...graph.params import param


class Posterize(DisplayNode, type="posterize"):
    """Leaves each channel only a few levels, evenly spaced to the eye."""

    color_only = True

    levels: int = param(6, range=(2, 256), slider=(2, 16), doc="For each of red, green and blue.")
