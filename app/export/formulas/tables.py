"""Tabulates a function of one whole number, for what cannot be traced, such as a filter that is fitted to a height."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from .terms import Formula, Term, formula

_TOLERANCE = 1e-4  # of linear interpolation, as a share of a value or of 1, whichever is larger
_MOST_KNOTS = 512


def tabulated(function: Callable[[int], Sequence[Sequence[float]]], of: Formula, last: int) -> tuple[Term, ...] | None:
    """Gives a formula for each list that the function returns from 1 to `last`, or None if they vary too wildly.

    The knots are found by bisection. A step gets one on each side, so a whole number is never interpolated.
    """
    lists = cache(lambda at: [np.array(each, float) for each in function(at)])

    def flat(at: int) -> NDArray[np.float64]:
        return np.concatenate(lists(at))

    def is_straight(low: int, high: int) -> bool:
        slope = (flat(high) - flat(low)) / (high - low)
        inner = (low + (high - low) * part // 8 for part in (4, 1, 7))
        return all(np.allclose(flat(low) + slope * (at - low), flat(at), _TOLERANCE, _TOLERANCE) for at in inner)

    knots, pending = [1], [last]
    while pending and len(knots) <= _MOST_KNOTS:
        if is_straight(knots[-1], pending[-1]):
            knots.append(pending.pop())
        else:
            pending.append((knots[-1] + pending[-1]) // 2)
    if pending:
        return None
    columns = zip(*map(lists, knots), strict=True)
    tables = (tuple(tuple(float(f"{number:.6g}") for number in row) for row in rows) for rows in columns)
    return tuple(formula("interpolate", of, tuple(map(float, knots)), table) for table in tables)
