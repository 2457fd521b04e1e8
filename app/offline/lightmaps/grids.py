"""Array helpers that the stages of a lightmap bake share: a rasteriser, and the welding of equal rows."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...scene.model import Floats

Indices = NDArray[np.intp]


def runs_of(counts: Indices) -> tuple[Indices, Indices]:
    """Expands a list of counts: returns which count each item belongs to, and its number among those."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]


def rasterised(corners: Floats) -> tuple[Indices, Indices, Indices]:
    """Scan-converts 2D triangles. Returns the triangle, the column and the row of each cell centre that one covers.

    A centre on the edge between two triangles belongs to just one of them.
    """
    ordered = np.take_along_axis(corners, np.argsort(corners[..., 1], axis=1)[..., None], axis=1) - 0.5
    first, end = np.ceil(ordered[:, ::2, 1]).astype(np.intp).T
    triangles, rows = runs_of(end - first)
    rows += first[triangles]
    top, middle, bottom = ordered[triangles].swapaxes(0, 1)

    def crossing(upper: Floats, lower: Floats) -> Indices:
        share = (rows - upper[:, 1]) / (lower[:, 1] - upper[:, 1])
        return np.asarray(np.ceil(upper[:, 0] + share * (lower[:, 0] - upper[:, 0])), np.intp)

    is_above = (rows < middle[:, 1])[:, None]
    long, short = crossing(top, bottom), crossing(np.where(is_above, top, middle), np.where(is_above, middle, bottom))
    spans, columns = runs_of(np.abs(long - short))
    return triangles[spans], columns + np.minimum(long, short)[spans], rows[spans]


def welded(rows: NDArray[Any]) -> tuple[Indices, Indices]:
    """Numbers the distinct rows of an array. Returns the index of one row for each number, and each row's number."""
    order = np.lexsort(rows.T)
    is_new = np.concatenate([[True], (rows[order[1:]] != rows[order[:-1]]).any(axis=1)])
    numbers = np.empty(len(rows), np.intp)
    numbers[order] = np.cumsum(is_new) - 1
    return order[is_new], numbers


def cross_2d(first: Floats, second: Floats) -> Floats:
    return first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]


def flat_areas(corners: Floats) -> Floats:
    """The area of each 2D triangle."""
    return np.abs(cross_2d(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])) / 2


def face_vectors(corners: Floats) -> Floats:
    """The normal of each 3D triangle, times its area."""
    return np.cross(corners[..., 1, :] - corners[..., 0, :], corners[..., 2, :] - corners[..., 0, :]) / 2
