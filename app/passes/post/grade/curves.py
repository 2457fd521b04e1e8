from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ....graph.nodes.curves import Points, evaluate
from ....graph.nodes.params import curve
from ....scene.model import Floats
from ....sdk import Argument, Builder, Categories, DisplayNode, Maskable
from ..lookups import lookup

SAMPLES = 257


class Curves(
    Maskable,
    DisplayNode,
    type="curves",
    category=Categories.GRADE,
    keywords=("rgb curves", "tone curve", "custom curves", "s-curve", "colorlookup", "levels"),
):
    """RGB tone curves, applied to sRGB-encoded values.

    Each is a smooth curve through its points that never overshoots them (a monotone cubic).
    """

    color_only = True
    works_in_srgb = True

    master: Points = curve(doc="The curve for all three channels, applied before each channel's own curve.")
    red: Points = curve(doc="The curve for the red channel.")
    green: Points = curve(doc="The curve for the green channel.")
    blue: Points = curve(doc="The curve for the blue channel.")

    def is_identity(self) -> bool:
        return self.master == self.red == self.green == self.blue == ((0, 0), (1, 1))

    def prepare(self, passes: Builder) -> Sequence[Argument]:
        table = lookup(
            passes, SAMPLES, lambda node: _sampled(node.master, node.red, node.green, node.blue), filtered=True
        )
        return [table, f"{SAMPLES}.0"]


@lru_cache(maxsize=64)
def _sampled(master: Points, *channels: Points) -> Floats:
    """Returns the lookup table: a column for each channel's curve applied after `master`, and then `master` alone.

    Each is less the diagonal, since half floats are finest near 0.
    """
    diagonal = np.linspace(0, 1, SAMPLES)
    through_master = evaluate(master, diagonal)
    curves = *(evaluate(points, through_master) for points in channels), through_master
    return np.column_stack([curve - diagonal for curve in curves])
