"""Turns the local transforms of a hierarchy into world transforms, in few array operations however deep it is."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from .model import Floats

Indices = NDArray[np.intp]

_SHALLOW = 64  # a hierarchy of up to this many levels is worked through level by level


class TransformTree:
    """A forest, given by each node's parent, which is -1 for a root.

    A deep one is cut into bands of levels, as in a blocked prefix sum. Products are first taken within all the bands at
    once, and then from band to band. A depth of d thus takes 2 √d steps, and no node more than two products.
    """

    def __init__(self, parents: Indices) -> None:
        depths = depths_of(parents)
        band = max(_SHALLOW, math.isqrt(int(depths.max(initial=0))))
        self._steps: list[tuple[Indices, Indices]] = []  # nodes, and those whose matrices they are multiplied by
        above = parents.copy()  # each node's nearest ancestor in an earlier band
        for level in _grouped(depths % band)[1:]:
            self._steps.append((level, parents[level]))
            above[level] = above[parents[level]]
        self._steps += [(nodes, above[nodes]) for nodes in _grouped(depths // band)[1:]]

    def compose(self, matrices: Floats) -> None:
        """Replaces each node's local matrix with its world matrix."""
        for nodes, outer in self._steps:
            matrices[nodes] = matrices.take(outer, axis=0) @ matrices.take(nodes, axis=0)

    def inherited(self, flags: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Returns, for each node, whether it or any of its ancestors has its flag set."""
        flags = flags.copy()
        for nodes, outer in self._steps:
            flags[nodes] |= flags[outer]
        return flags


def depths_of(parents: Indices) -> Indices:
    """Returns each node's number of ancestors, by pointer jumping. It is -1 for one in or under a cycle."""
    depths, above = (parents >= 0).astype(np.intp), parents.copy()
    for _ in range(len(parents).bit_length()):
        rising = np.flatnonzero(above >= 0)
        depths[rising], above[rising] = depths[rising] + depths[above[rising]], above[above[rising]]
    return np.where(above < 0, depths, -1)


def _grouped(numbers: Indices) -> list[Indices]:
    """Returns the indices at which each number from 0 up is found."""
    return np.split(np.argsort(numbers, kind="stable"), np.cumsum(np.bincount(numbers))[:-1])
