from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ....graph.nodes.curves import Points, evaluate_around
from ....graph.nodes.params import hue_curve
from ....scene.model import Floats
from ....sdk import Argument, Builder, Categories, Maskable, param
from ..lookups import lookup

SAMPLES = 241  # every 1.5 degrees, with red at both ends


class HueCurves(Maskable, type="hue_curves", category=Categories.GRADE):
    """Hue against hue, saturation and luma curves: recolours chosen hues, as in turning reds orange.

    Hue is the HSV hue of sRGB-encoded values. Greys have none, and never change.
    """

    color_only = True

    hue: Points = hue_curve(doc="How far each hue is turned: from -180° at the bottom to 180° at the top.")
    saturation: Points = hue_curve(doc="The factor for each hue's saturation: from 0 at the bottom to 2 at the top.")
    luma: Points = hue_curve(
        doc="The factor for each hue's brightness: from 0 at the bottom to 2 at the top. Pale colours get less of it."
    )
    shift: float = param(0.0, range=(-180, 180), unit="°", doc="How far all hues are turned, besides their curve.")

    def is_identity(self) -> bool:
        return self.shift == 0 and all(y == 0.5 for _, y in (*self.hue, *self.saturation, *self.luma))

    def prepare(self, passes: Builder) -> Sequence[Argument]:
        return [lookup(passes, SAMPLES, lambda node: _sampled(node.hue, node.saturation, node.luma))]


@lru_cache(maxsize=64)
def _sampled(*curves: Points) -> Floats:
    """Returns the lookup table, whose first three columns are the curves."""
    hues = np.linspace(0, 1, SAMPLES)
    return np.column_stack([*(evaluate_around(points, hues) for points in curves), hues])
