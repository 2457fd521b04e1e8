from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ....graph.nodes.curves import Points, evaluate_over_hue
from ....graph.nodes.params import hue_curve
from ....scene.model import Floats
from ....sdk import Argument, Builder, Categories, Maskable, param
from ..lookups import lookup

SAMPLES = 241  # every 1.5 degrees, with red at both ends


class HueCurves(
    Maskable,
    type="hue_curves",
    category=Categories.GRADE,
    keywords=(
        "hue vs hue",
        "hue vs sat",
        "hue vs lum",
        "hsl",
        "hue correct",
        "hue shift",
        "hue/saturation",
        "colour mixer",
    ),
):
    """Hue against hue, saturation and luma curves: an HSL colour mixer, as for turning reds orange."""

    color_only = True
    works_in_srgb = True

    hue: Points = hue_curve(
        range=(-180, 180),
        unit="°",
        label="Hue vs hue",
        doc="How far each hue is turned. Raising red turns it toward orange.",
    )
    saturation: Points = hue_curve(range=(0, 2), label="Hue vs sat", doc="The factor for each hue's saturation.")
    luma: Points = hue_curve(
        range=(0, 2), label="Hue vs luma", doc="The factor for each hue's brightness. Pale colours get less of it."
    )
    shift: float = param(
        0.0, range=(-180, 180), unit="°", label="Hue shift", doc="How far all hues are turned, besides their curve."
    )

    def is_identity(self) -> bool:
        return not (self.shift or any(y for _, y in self.hue) or any(y != 1 for _, y in (*self.saturation, *self.luma)))

    def prepare(self, passes: Builder) -> Sequence[Argument]:
        table = lookup(passes, SAMPLES, lambda node: _sampled(node.hue, node.saturation, node.luma), filtered=True)
        return [table, f"{SAMPLES}.0"]


@lru_cache(maxsize=64)
def _sampled(*curves: Points) -> Floats:
    """Returns the lookup table, whose first three columns are the curves."""
    hues = np.linspace(0, 360, SAMPLES)
    return np.column_stack([*(evaluate_over_hue(points, hues) for points in curves), hues])
