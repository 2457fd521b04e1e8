"""Turns a glyph's contours into the edges of the area that they fill, in a form whose coverage a shader can integrate.

Every curve here is a quadratic Bézier curve: its start, control point and end, each an (x, y) in ems with y down.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Curves = NDArray[np.float64]  # curves x 3 points x 2 coordinates
Numbers = NDArray[np.float64]
Indices = NDArray[np.intp]
Point = tuple[float, float]

BANDS = 16  # an outline is cut into this many horizontal bands, so that a pixel visits only the edges at its height

_CUBIC_TOLERANCE = 2e-5  # in ems; a fiftieth of a pixel for the largest text at 4K
_REFINEMENTS = 4  # each finds the height at which two contours cross eight times more precisely


@dataclass(frozen=True, eq=False)
class Outline:
    """The edges of a glyph's filled area. Each is monotonic in x and y, and runs down where the area is on its left."""

    box: tuple[float, float, float, float]  # left, top, right and bottom
    edges: Curves  # band by band, from the top
    starts: Indices  # the index of each band's first edge, and then the number of edges


class Pen:
    """Collects contours as quadratic curves. It has the methods that HarfBuzz and fontTools draw with."""

    def __init__(self, units_per_em: float) -> None:
        self._units_per_em = units_per_em
        self._curves: list[tuple[Point, Point, Point]] = []
        self._start = self._at = 0.0, 0.0

    def curves(self) -> Curves:
        """Returns all that has been drawn, which was given in font units with y up."""
        return np.array(self._curves, np.float64).reshape(-1, 3, 2) / (self._units_per_em, -self._units_per_em)

    def moveTo(self, point: Point) -> None:  # noqa: N802
        self._start = self._at = point

    def lineTo(self, end: Point) -> None:  # noqa: N802
        self.qCurveTo(((self._at[0] + end[0]) / 2, (self._at[1] + end[1]) / 2), end)

    def qCurveTo(self, control: Point, end: Point) -> None:  # noqa: N802
        self._curves.append((self._at, control, end))
        self._at = end

    def curveTo(self, first: Point, second: Point, end: Point) -> None:  # noqa: N802
        """Draws a cubic curve in equal parts, each as the quadratic curve that has the same ends and midpoint."""
        a, b, c, d = (complex(*point) for point in (self._at, first, second, end))
        linear, square, cube = 3 * (b - a), 3 * (a - 2 * b + c), d - 3 * c + 3 * b - a
        # The two differ by cube * t (t - 1/2) (t - 1), which is at most cube * sqrt(3) / 36.
        parts = max(math.ceil((abs(cube) * 3**0.5 / 36 / self._units_per_em / _CUBIC_TOLERANCE) ** (1 / 3)), 1)
        points = [a + t * (linear + t * (square + t * cube)) for t in np.linspace(0, 1, 2 * parts + 1).tolist()[:-1]]
        for (start, stop), middle in zip(pairwise([*points[::2], d]), points[1::2], strict=True):
            control = 2 * middle - (start + stop) / 2
            self.qCurveTo((control.real, control.imag), (stop.real, stop.imag))

    def closePath(self) -> None:  # noqa: N802
        self.lineTo(self._start)


def outline_of(contours: Curves) -> Outline:
    """Returns the edges of the area that closed contours fill by the non-zero rule.

    Edges inside that area are left out. Where contours overlap, as in variable fonts, they would count a pixel twice.
    """
    curves = _monotonic(contours)
    curves = curves[curves[:, 0, 1] != curves[:, 2, 1]]  # a horizontal edge has no area beside it
    if not len(curves):
        return Outline((0, 0, 0, 0), curves, np.zeros(BANDS + 1, np.intp))
    runs_down = curves[:, 0, 1] < curves[:, 2, 1]
    curves, windings = np.where(runs_down[:, None, None], curves, curves[:, ::-1]), np.where(runs_down, 1, -1)
    (left, top), (right, bottom) = curves.min(axis=(0, 1)).tolist(), curves.max(axis=(0, 1)).tolist()
    band_tops = np.linspace(top, bottom, BANDS + 1)[:-1]
    cuts = _cut_at_crossings(curves, windings, np.union1d(band_tops, curves[:, ::2, 1]))

    curve, slab = _spans(curves, cuts)
    side = _sides(curves[curve], windings[curve], slab, (cuts[slab] + cuts[slab + 1]) / 2)
    band = np.searchsorted(band_tops, cuts[slab], "right") - 1
    # Join each curve's consecutive slabs, as far as they are alike.
    first = np.flatnonzero(np.diff([curve, side, band], prepend=-2).any(axis=0))
    last = np.append(first[1:], len(curve)) - 1
    kept = np.flatnonzero(side[first])
    kept = kept[np.argsort(band[first[kept]], kind="stable")]
    first, last = first[kept], last[kept]
    whole, tops, bottoms = curves[curve[first]], cuts[slab[first]], cuts[slab[last] + 1]
    edges = _parts(whole, _time_at(whole, tops), _time_at(whole, bottoms))
    edges[:, 0, 1], edges[:, 2, 1] = tops, bottoms  # exactly, so that the two sides of a stroke cancel beyond it
    edges = np.where(side[first, None, None] > 0, edges, edges[:, ::-1])
    return Outline((left, top, right, bottom), _tidied(edges), np.searchsorted(band[first], np.arange(BANDS + 1)))


def _monotonic(curves: Curves) -> Curves:
    """Splits curves where they turn in x or in y."""
    start, control, end = curves.swapaxes(0, 1)
    bend = start - 2 * control + end
    turns = np.divide(start - control, bend, out=np.zeros_like(bend), where=(start - control) * (end - control) > 0)
    times = np.sort(np.column_stack([turns, np.tile([0, 1], (len(curves), 1))]))
    return _tidied(_parts(np.repeat(curves, 3, axis=0), times[:, :-1].ravel(), times[:, 1:].ravel()))


def _tidied(curves: Curves) -> Curves:
    """Moves each control point that rounding has left outside the box of its curve's ends into it."""
    curves[:, 1] = np.clip(curves[:, 1], curves[:, ::2].min(axis=1), curves[:, ::2].max(axis=1))
    return curves


def _cut_at_crossings(curves: Curves, windings: Indices, cuts: Numbers) -> Numbers:
    """Adds heights to `cuts` closely round each at which an edge of the filled area passes to another curve."""
    for _ in range(_REFINEMENTS):
        curve, slab = _spans(curves, cuts)
        top, height = cuts[slab], cuts[slab + 1] - cuts[slab]
        above, below = (_sides(curves[curve], windings[curve], slab, top + at * height) for at in (0.001, 0.999))
        crossed = np.unique(slab[(above != below) & (height > _CUBIC_TOLERANCE)])
        if not len(crossed):
            break
        cuts = np.union1d(cuts, np.linspace(cuts[crossed], cuts[crossed + 1], 9)[1:-1])
    return cuts


def _spans(curves: Curves, cuts: Numbers) -> tuple[Indices, Indices]:
    """Lists each pair of a downward curve and a slab that it runs through. Slab n lies between cuts n and n + 1."""
    first, end = np.searchsorted(cuts, curves[:, ::2, 1].T)
    curve = np.repeat(np.arange(len(curves)), end - first)
    return curve, np.arange(len(curve)) + (end - np.cumsum(end - first))[curve]


def _sides(curves: Curves, windings: Indices, slab: Indices, y: Numbers) -> Indices:
    """Says where the filled area is beside each curve, at `y` in its slab: 1 left, -1 right, and 0 on both sides."""
    time = _time_at(curves, y)
    order = np.lexsort((_blossom(curves, time, time)[:, 0].round(9), slab))
    is_filled = np.cumsum(windings[order]) != 0  # on the right. The windings in each slab add up to 0.
    sides = np.empty_like(windings)
    sides[order] = -np.diff(is_filled.astype(np.intp), prepend=0)
    return sides


def _time_at(curves: Curves, y: Numbers) -> Numbers:
    """The parameter at which each downward curve reaches its `y`."""
    start, control, end = curves[..., 1].T
    rise, slope = y - start, control - start
    divisor = slope + np.sqrt(np.maximum(slope**2 + (start - 2 * control + end) * rise, 0))
    return np.where(y < end, rise / np.maximum(divisor, 1e-300), 1)


def _parts(curves: Curves, start: Numbers, end: Numbers) -> Curves:
    """The part of each curve between two values of its parameter."""
    return np.stack([_blossom(curves, *times) for times in ((start, start), (start, end), (end, end))], axis=1)


def _blossom(curves: Curves, first: Numbers, second: Numbers) -> Numbers:
    """The polar form of each curve, which is its point where the two parameters are equal."""
    s, t = first[:, None], second[:, None]
    return (1 - s) * (1 - t) * curves[:, 0] + (s * (1 - t) + (1 - s) * t) * curves[:, 1] + s * t * curves[:, 2]
