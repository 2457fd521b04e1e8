"""Denoises lightmaps with an à-trous wavelet filter that is guided by variance (after Schied et al. 2017, SVGF).

A texel is averaged with those that differ from it by no more than their noise, so the filter does less as paths are
added. It never reaches across a buried texel or out of a region.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...scene.model import Floats
from ...threads import in_parallel
from .grids import Indices
from .texels import STEPS

_LEVELS = 4  # of the wavelet; the last reaches 8 texels
_TOLERANCE = 2.0  # texels are alike within about this many standard deviations of their difference
_RIPPLE = 0.2  # a last, short step evens out differences below this share, which the long steps leave as a lattice
_KERNEL = [0.25 if all(step) else 0.5 for step in STEPS]  # the neighbours' weights, beside the texel's own of 1


class Layer(NamedTuple):
    """The light of one source, at each texel that was traced. A texel's brightness is the sum of its channels."""

    light: Floats  # 3 x texels: irradiance over π
    gradient: Floats  # 3 x texels: of the brightness, with respect to the normal
    variance: Floats  # of the estimate of the brightness

    def scaled(self, factor: Floats | float) -> Layer:
        return Layer(self.light * factor, self.gradient * factor, self.variance * factor * factor)


def total_of(layers: Sequence[Layer]) -> Layer:
    """The sum of independent estimates."""
    return Layer(*(sum(each[1:], each[0]) for each in zip(*layers, strict=True)))


def denoised(layers: list[Layer], families: Sequence[Sequence[int]], neighbours: Indices) -> list[Layer]:
    """Denoises each layer. `neighbours` is as `Page.neighbours` gives it.

    A family lists layers that have the same contact shadows, such as the sky's at each hour. Their sum has those with
    less noise, so each is filtered as a ratio to that sum.
    """
    levels = [neighbours]
    for _ in range(_LEVELS - 1):  # two steps make one of the next level, unless either is missing
        levels.append(np.where(levels[-1] < 0, -1, np.take_along_axis(levels[-1], levels[-1], axis=1)))

    def guide_of(family: Sequence[int]) -> Floats:
        even = [layers[index].scaled(1 / max(float(layers[index].light.mean()), 1e-10)) for index in family]
        return np.asarray(_filtered(total_of(even), levels).light.sum(axis=0) + np.float32(1e-6))

    shared = [family for family in families if len(family) > 1]
    guides = {i: guide for family, guide in zip(shared, in_parallel(guide_of, shared), strict=True) for i in family}

    def cleaned(index: int) -> Layer:
        guide = guides.get(index, 1.0)
        return _filtered(layers[index].scaled(1 / guide), levels).scaled(guide)

    return in_parallel(cleaned, range(len(layers)))


def _filtered(layer: Layer, levels: list[Indices]) -> Layer:
    if not layer.light.any():
        return layer
    values, variance = np.vstack([layer.light, layer.gradient]), layer.variance
    for level, ripple in (*((level, 0) for level in levels), (levels[0], _RIPPLE)):
        if ripple:
            variance = variance + (ripple / _TOLERANCE / 2 * values[:3].sum(axis=0)) ** 2
        sums, variances, total = values.copy(), variance.copy(), np.ones_like(variance)
        for others, share in zip(level, _KERNEL, strict=True):
            theirs, their_variance = values.take(others, axis=1), variance.take(others)
            apart = np.abs(theirs[:3] - values[:3]).sum(axis=0)
            allowed = 2 * _TOLERANCE**2 * (variance + their_variance) + 1e-3 * apart**2 + 1e-30
            weights = np.float32(share) * np.exp(-np.minimum(apart**2 / allowed, 30)) * (others >= 0)
            theirs *= weights
            sums += theirs
            variances += weights**2 * their_variance
            total += weights
        values, variance = sums / total, variances / total**2
    return Layer(values[:3], values[3:], variance)
