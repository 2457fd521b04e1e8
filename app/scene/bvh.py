"""Builds a bounding volume hierarchy (BVH) by the binned surface area heuristic, SAH (Wald 2007).

All the nodes of one level are split together, as array operations. A "run" is the range of boxes under one node.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..progress import begin
from ..wgsl.storage import StorageStruct
from .model import Floats

# An inner node has a count of 0, and its children are the rows `first` and `first + 1`. Row 0 is the root.
NODE = StorageStruct("Node", low="vec3f", first="u32", high="vec3f", count="u32")
MAX_DEPTH = 48  # the size of the traversal stack in shaders/gi/tracer/rays.wgsl

_BINS = 8
_MAX_LEAF_SIZE = 3  # the traversal keeps a leaf's count in two bits
# From this depth on, nodes are split in half by count, so that even five million triangles end within MAX_DEPTH.
_HALVING_DEPTH = MAX_DEPTH - 21

Indices = NDArray[np.intp]


def build_bvh(lows: Floats, highs: Floats) -> tuple[NDArray[Any], Indices]:
    """Builds a BVH over one or more AABBs, given by their low and high corners.

    Returns the rows of `NODE`, and the boxes' indices in the order that the leaves' `first` and `count` refer to.
    """
    order, levels, made = np.arange(len(lows)), [], 0
    starts, counts = np.zeros(1, np.intp), np.array([len(lows)])
    extents = np.ascontiguousarray(np.hstack([lows, -highs]).T, np.float32)  # so `minimum` gives a union
    while len(starts):
        begin("Building the BVH")
        level, made = np.zeros(len(starts), NODE.dtype), made + len(starts)
        places, _, firsts = _spread(starts, counts)
        boxes = np.minimum.reduceat(extents[:, order[places]], firsts, axis=1)
        inner = counts > _MAX_LEAF_SIZE
        level["low"], level["high"] = boxes[:3].T, -boxes[3:].T
        level["first"] = np.where(inner, made + 2 * (np.cumsum(inner) - 1), starts)
        level["count"] = np.where(inner, 0, counts)
        levels.append(level)
        starts, counts = starts[inner], counts[inner]
        if len(starts):
            places, owners, firsts = _spread(starts, counts)
            right = _goes_right(extents[:, order[places]], owners, firsts)
            rights = np.add.reduceat(right, firsts, dtype=np.intp)
            halved = (rights == 0) | (rights == counts) | (len(levels) >= _HALVING_DEPTH)
            rights[halved] = counts[halved] // 2
            order[places] = order[places[np.argsort(2 * owners + right, kind="stable")]]
            starts = np.column_stack([starts, starts + counts - rights]).ravel()
            counts = np.column_stack([counts - rights, rights]).ravel()
    return np.concatenate(levels), order


def _spread(starts: Indices, counts: Indices) -> tuple[Indices, Indices, Indices]:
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
