"""Evaluates the curve of a parameter made by `params.curve` or `hue_curve`, for its node and for the inspector."""

from __future__ import annotations

import numpy as np

from ...scene.model import Floats

Points = tuple[tuple[float, float], ...]


def evaluate_over_hue(points: Points, at: Floats) -> Floats:
    """Evaluates a curve whose x is in degrees, and so repeats after 360."""
    return evaluate(tuple((x % 360 + 360 * turn, y) for turn in range(-2, 3) for x, y in points), at % 360)


def evaluate(points: Points, at: Floats) -> Floats:
    """Evaluates the monotone cubic through these points (Fritsch and Butland 1984). It is constant beyond its ends.

    If two points have the same x, the later one counts.
    """
    x, y = np.array(sorted({round(x, 6): y for x, y in points}.items())).T
    if len(x) < 3:
        return np.interp(at, x, y)
    widths = np.diff(x)
    slopes = np.diff(y) / widths
    before, after = slopes[:-1], slopes[1:]
    left, right = 2 * widths[1:] + widths[:-1], widths[1:] + 2 * widths[:-1]
    monotone = before * after > 0
    inner = monotone * (left + right) * before * after / np.where(monotone, left * after + right * before, 1)
    tangents = np.concatenate([slopes[:1], inner, slopes[-1:]])
    span = np.clip(np.searchsorted(x, at, side="right") - 1, 0, len(widths) - 1)
    t = np.clip((at - x[span]) / widths[span], 0, 1)
    bend = widths[span] * t * (1 - t) * (tangents[span] * (1 - t) - tangents[span + 1] * t)
    return np.asarray(y[span] + (y[span + 1] - y[span]) * t * t * (3 - 2 * t) + bend)
