"""Builds bounding volume hierarchies (BVH) by the binned surface area heuristic, SAH (Wald 2007).

All the nodes of one level, of any number of trees, are split together as array operations. A "run" is the range of
boxes under one node.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..progress import begin
from .model import Floats

# A node holds `count` boxes from `start` on. Its children are the rows `left` and `left + 1`; a leaf's `left` is 0.
NODE = np.dtype([("low", "f4", 3), ("high", "f4", 3), ("start", "u4"), ("count", "u4"), ("left", "u4")])

_BINS = 16
_HALVING_DEPTH = 27  # from this depth on, nodes are split in half by count, which bounds a traversal's stack

Indices = NDArray[np.intp]


class Forest(NamedTuple):
    """One or more trees."""

    nodes: NDArray[Any]  # rows of `NODE`: each tree's root, and then the pairs of children
    order: Indices  # the boxes' indices, in the order that `start` refers to
    depth: int  # the most inner nodes above a leaf


def build_bvh(lows: Floats, highs: Floats, sizes: Sequence[int] | Indices, leaf_size: int) -> Forest:
    """Builds a tree over each of consecutive runs of AABBs, which have these `sizes`. None may be empty."""
    order, levels, made = np.arange(len(lows)), [np.zeros(0, NODE)], 0
    counts = np.array(sizes, np.intp)
    starts = np.cumsum(counts) - counts
    extents = np.ascontiguousarray(np.hstack([lows, -highs]).T, np.float32)  # so `minimum` gives a union
    while len(starts):
        begin("Building the BVH")
        level, made = np.zeros(len(starts), NODE), made + len(starts)
        places, _, firsts = spread(starts, counts)
        boxes = np.minimum.reduceat(extents[:, order[places]], firsts, axis=1)
        inner = counts > leaf_size
        level["low"], level["high"], level["start"], level["count"] = boxes[:3].T, -boxes[3:].T, starts, counts
        level["left"] = np.where(inner, made + 2 * (np.cumsum(inner) - 1), 0)
        levels.append(level)
        starts, counts = starts[inner], counts[inner]
        if len(starts):
            places, owners, firsts = spread(starts, counts)
            right = _goes_right(extents[:, order[places]], owners, firsts)
            rights = np.add.reduceat(right, firsts, dtype=np.intp)
            halved = (rights == 0) | (rights == counts) | (len(levels) > _HALVING_DEPTH)
            rights[halved] = counts[halved] // 2
            order[places] = order[places[np.argsort(2 * owners + right, kind="stable")]]
            starts = np.column_stack([starts, starts + counts - rights]).ravel()
            counts = np.column_stack([counts - rights, rights]).ravel()
    nodes = np.concatenate(levels)
    return Forest(_largest_first(nodes, len(sizes), (highs - lows)[order]), order, max(len(levels) - 2, 0))


def _largest_first(nodes: NDArray[Any], roots: int, sides: Floats) -> NDArray[Any]:
    """Puts first in each pair the child that holds the largest box, which is the likelier to stop a shadow ray.

    After Nah and Manocha 2014, "SATO: Surface Area Traversal Order for Shadow Ray Tracing".
    """
    areas = np.append((sides * np.roll(sides, 1, axis=1)).sum(axis=1), 0)
    pairs = nodes[roots:].reshape(-1, 2)
    if len(pairs):
        ends = np.column_stack([pairs["start"], pairs["start"][:, 1] + pairs["count"][:, 1]]).astype(np.intp)
        largest = np.maximum.reduceat(areas, ends.ravel()).reshape(-1, 3)
        swapped = largest[:, 1] > largest[:, 0]
        pairs[swapped] = pairs[swapped, ::-1]
    return nodes


def spread(starts: Indices, counts: Indices) -> tuple[Indices, Indices, Indices]:
    """Lays runs end to end. Returns each member's original index, each member's run, and where each run begins."""
    firsts, owners = np.cumsum(counts) - counts, np.repeat(np.arange(len(counts)), counts)
    return np.arange(len(owners)) + (starts - firsts)[owners], owners, firsts


def _goes_right(extents: Floats, owners: Indices, firsts: Indices) -> NDArray[np.bool_]:
    """Finds each run's split plane of least SAH cost, and returns which boxes go to the right child."""
    centers = extents[:3] - extents[3:]
    low, high = (join.reduceat(centers, firsts, axis=1) for join in (np.minimum, np.maximum))
    shares = (centers - low[:, owners]) / np.maximum(high - low, 1e-30)[:, owners]
    bins = np.minimum((shares * _BINS).astype(np.intp), _BINS - 1)
    costs = []
    for along in bins:
        slots = along * len(firsts) + owners
        boxes = np.full((6, _BINS * len(firsts)), np.inf, np.float32)
        for box, extent in zip(boxes, extents, strict=True):
            np.minimum.at(box, slots, extent)
        binned, counts = boxes.reshape(6, _BINS, -1), np.bincount(slots, minlength=boxes.shape[1]).reshape(_BINS, -1)
        costs.append(_swept(binned, counts)[:-1] + _swept(binned[:, ::-1], counts[::-1])[-2::-1])
    axis, last_left = np.divmod(np.concatenate(costs).argmin(axis=0), _BINS - 1)
    right: NDArray[np.bool_] = bins[axis[owners], np.arange(len(owners))] > last_left[owners]
    return right


def _swept(boxes: Floats, counts: Indices) -> Floats:
    """Returns the SAH cost (area times count) of the bins up to and including each, or infinity if they are empty."""
    joined, within = np.minimum.accumulate(boxes, axis=1), np.cumsum(counts, axis=0)
    x, y, z = np.maximum(-joined[3:] - joined[:3], 0)
    return np.where(within > 0, (x * y + y * z + z * x) * within, np.inf)
