"""Stitches lightmaps: where a smooth surface passes from one region to another, it makes both sides agree."""

from __future__ import annotations

import numpy as np

from ...scene.model import Floats
from .grids import Indices, runs_of, welded
from .surfaces import Surfaces

_SAME_PLACE = 1e-6  # of the scene's size
_SAME_NORMAL = 0.98  # the least cosine between the normals on the two sides of a smooth edge
_SAMPLES_A_TEXEL = 1.5
_ROUNDS = 12
_MOST_CHANGE = 2  # a seam is left alone where a side would gain more than this, as one of them must be hidden


class Seams:
    """Points along the edges that are in two places in the page, each with the two bilinear lookups that it has."""

    def __init__(self, surfaces: Surfaces, rectangles: Indices, width: int) -> None:
        ends = _cut_edges(surfaces, rectangles)
        lengths = np.linalg.norm(ends[:, :, 1] - ends[:, :, 0], axis=2).max(axis=0, initial=0)
        counts = np.ceil(_SAMPLES_A_TEXEL * lengths).astype(np.intp)
        edges, numbers = runs_of(counts)
        along = ((numbers + 0.5) / counts[edges])[:, None]
        points = ends[:, edges, 0] * (1 - along) + ends[:, edges, 1] * along - 0.5  # sides x samples x 2
        low, high = np.floor(points + 1e-6).astype(np.intp), np.ceil(points - 1e-6).astype(np.intp)
        shares = np.clip(points - low, 0, 1)
        taps = (low, 1 - shares), (high, shares)
        places = np.stack([y[..., 1] * width + x[..., 0] for y, _ in taps for x, _ in taps])
        self._weights = np.stack([y[..., 1] * x[..., 0] for _, y in taps for _, x in taps]).astype(np.float32)
        self._places, taps_texels = np.unique(places, return_inverse=True)
        self._taps = taps_texels.reshape(places.shape)  # 4 x sides x samples, as `_weights` is
        # Each tap's pull on its texel, sorted by texel. A sample counts by the length that it stands for.
        order = np.argsort(self._taps.ravel(), kind="stable")
        self._starts = np.searchsorted(self._taps.ravel()[order], np.arange(len(self._places)))
        self._lookups = order % max(2 * len(edges), 1)
        self._pulls = (self._weights * (lengths / np.maximum(counts, 1))[edges]).ravel()[order].astype(np.float32)

    def stitch(self, page: Floats) -> None:
        """Changes the texels along the seams of a page of channels x texels, which must not be negative.

        Each round scales a texel by the weighted mean of what would bring its lookups to the mean of their two sides.
        """
        if not len(self._places):
            return
        values = page[:, self._places]
        totals = np.add.reduceat(self._pulls, self._starts) + np.float32(1e-3)
        for _ in range(_ROUNDS):
            looked_up = (values.take(self._taps, axis=1) * self._weights).sum(axis=1) + np.float32(1e-20)
            changes = looked_up.mean(axis=1, keepdims=True) / looked_up - 1
            changes = (changes * (changes.max(axis=1, keepdims=True) < _MOST_CHANGE)).reshape(len(values), -1)
            values *= 1 + np.add.reduceat(changes.take(self._lookups, axis=1) * self._pulls, self._starts, 1) / totals
        page[:, self._places] = values


def _cut_edges(surfaces: Surfaces, rectangles: Indices) -> Floats:
    """Where in the page each cut edge lies, as 2 sides x edges x 2 ends x 2. An edge may join two instances."""
    drawn = np.flatnonzero(rectangles[surfaces.regions, 2])
    points = surfaces.corners[drawn].reshape(-1, 3)
    vertices = welded(np.rint((points - points.min(axis=0)) / (_SAME_PLACE * np.ptp(points, axis=0).max())))[1]
    starts = np.arange(len(points))
    edges = np.column_stack([starts, starts - starts % 3 + (starts + 1) % 3])
    edges = np.take_along_axis(edges, np.argsort(vertices[edges], axis=1), axis=1)
    is_back = np.repeat(surfaces.is_back[surfaces.regions[drawn]], 3)
    keys = 2 * (vertices[edges[:, 0]] * len(points) + vertices[edges[:, 1]]) + is_back
    order = np.argsort(keys, kind="stable")
    edges, keys = edges[order], keys[order]
    # Where two solids meet, four triangles share an edge.
    matches = [(apart, np.flatnonzero(keys[apart:] == keys[:-apart])) for apart in (1, 2, 3)]
    pairs = np.concatenate([edges[np.stack([first, first + apart])] for apart, first in matches], axis=1)
    normals = surfaces.normals[drawn].reshape(-1, 3)[pairs]
    ends = surfaces.texel_corners(rectangles)[drawn].reshape(-1, 2)[pairs]
    is_smooth = (normals[0] * normals[1]).sum(axis=2).min(axis=1, initial=1) > _SAME_NORMAL
    is_cut = np.abs(ends[0] - ends[1]).max(axis=(1, 2), initial=0) > 0.05
    return np.asarray(ends[:, is_smooth & is_cut])
