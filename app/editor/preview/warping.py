"""Warps a picture to another viewpoint by its coarse depth, on the CPU.

The reproject node cannot do this for the editor: an adapter runs its work in order, so a warp would wait behind the
very frame that it is to stand in for. The camera also moves much further here, so this is a forward warp (Mark,
McMillan and Bishop 1997). Each cell of the depth is moved as a block, and the nearest to land on a place wins it.
"""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from ...inspection.coarse_depth import CoarseDepth, grid_for
from ...inspection.frame_inspector import Pixels
from ...scene.model import Viewpoint
from ...scene.transforms import view_basis

Indices = NDArray[np.intp]

_LEAST_COVERED = 0.3  # a warp that knows less of the view than this says nothing of use
_SAME_SURFACE = 0.95  # a neighbour that is nearer than this share of a cell's depth is another object
_WIDEST_CRACK = 2  # cells; a gap this narrow is a stretched surface, and a wider one is something that was hidden


class WarpSource:
    """A picture with its depth, prepared so that each warp of it is quick."""

    def __init__(self, picture: Pixels, depth: CoarseDepth) -> None:
        self.divisor, self._side = grid_for((picture.shape[1], picture.shape[0]))
        self._camera, side = depth.camera, self._side
        self._aspect = picture.shape[1] / picture.shape[0]
        reduced = picture.view(np.uint32)[:: self.divisor, :: self.divisor, 0]
        self._height, self._width = reduced.shape
        self._shape = rows, columns = depth.metres.shape
        # A margin of one cell lets a block be taken whole from any place in the picture.
        padded = np.pad(
            reduced, ((side, (rows + 1) * side - self._height), (side, (columns + 1) * side - self._width)), "edge"
        )
        self._pixels, self._stride = padded.ravel(), padded.shape[1]
        self._centers = side * (np.indices(self._shape, np.float32)[::-1].reshape(2, -1) + np.float32(0.5))

        self._leeway = side * _leeway_of(depth.metres)

        extent = np.array([[self._width], [self._height]])
        across = (2 * self._centers / extent - 1) * np.array([[1], [-1]]) * np.reshape(depth.camera.half_extent, (2, 1))
        metres = depth.metres.ravel()
        if depth.camera.orthographic:
            metres = np.minimum(metres, depth.camera.far)
        self._points = np.vstack([across * (1 if depth.camera.orthographic else metres), -metres]).astype(np.float32)

    def seen_from(self, view: Viewpoint) -> Pixels | None:
        """The picture as a perspective camera sees it, reduced by `divisor`, or None if little of it is in view."""
        side, count = self._side, self._points.shape[1]
        places, nearness = self._projected(view)
        keys = self._landed(places, nearness)
        if np.count_nonzero(keys) < _LEAST_COVERED * count:
            return None
        neighbours, gaps = _fill_from(keys)
        cells = (keys.ravel()[neighbours] & 0xFFFFFFFF).astype(np.intp)
        # Where a place has no cell of its own, it repeats one pixel of the surface behind the gap.
        is_whole = gaps <= _WIDEST_CRACK
        low, high = self._leeway.take(cells, axis=2)
        offsets = np.minimum(np.maximum(self._centers - places.take(cells, axis=1), low), high)
        corners = self._centers.take(cells, axis=1) + is_whole * (offsets - side / 2)
        x, y = (
            np.clip(np.rint(each), -side, limit).astype(np.intp) + side
            for each, limit in zip(corners, (self._width, self._height), strict=True)
        )
        starts, steps = (each.reshape(self._shape) for each in (y * self._stride + x, is_whole.astype(np.intp)))
        first_rows = (starts[..., None] + steps[..., None] * np.arange(side)).reshape(self._shape[0], -1)[
            :, : self._width
        ]
        down = np.repeat(steps * self._stride, side, axis=1)[:, : self._width]
        warped = np.empty((self._shape[0], side, self._width), np.uint32)
        for row in range(side):
            warped[:, row] = self._pixels.take(first_rows + row * down, mode="clip")
        return warped.reshape(-1, self._width, 1)[: self._height].view(np.uint8)

    def _projected(self, view: Viewpoint) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Each cell's place in the new view, in pixels, and its inverse depth there, which is 0 behind the camera."""
        basis, held = view_basis(np.subtract(view.target, view.position), view.up), self._camera
        offset = basis @ np.subtract(held.viewpoint.position, view.position)
        x, y, z = np.einsum("ij,jk", (basis @ held.basis.T).astype(np.float32), self._points) + offset[:, None].astype(
            np.float32
        )
        nearness = (z < -held.near) / np.maximum(-z, np.float32(held.near))
        scale = nearness / np.float32(2 * math.tan(math.radians(view.fov) / 2))
        return np.array([(0.5 + x * scale / self._aspect) * self._width, (0.5 - y * scale) * self._height]), nearness

    def _landed(self, places: NDArray[np.float32], nearness: NDArray[np.float32]) -> NDArray[np.int64]:
        """For each cell of the new view, the nearest cell that lands on it: its nearness above its index, or else 0."""
        rows, columns = self._shape
        x, y = np.floor(places / self._side + 0.5)
        cells = np.flatnonzero((nearness > 0) & (x >= 0) & (x <= columns) & (y >= 0) & (y <= rows))
        keys = np.zeros((rows + 1, columns + 1), np.int64)
        landing = (y[cells] * (columns + 1) + x[cells]).astype(np.intp)
        # Positive floats are ordered as their bits are.
        np.maximum.at(keys.ravel(), landing, nearness[cells].view(np.int32).astype(np.int64) << 32 | cells)
        # Each covers the four cells around the corner that it landed nearest, or a surface would crack as it grows.
        keys = np.maximum(keys[1:], keys[:-1])
        return np.maximum(keys[:, 1:], keys[:, :-1])


def _leeway_of(metres: NDArray[np.float32]) -> NDArray[np.float32]:
    """The least and the greatest offset of each cell's block, in cells, along x and y: 2 x 2 x cells.

    A block must not reach into a nearer neighbour, or the background would carry off a ghost of it.
    """
    rows, columns = metres.shape
    padded = np.pad(metres, 1, "edge")
    is_clear = np.array(
        [[padded[y : y + rows, x : x + columns] > _SAME_SURFACE * metres for x in range(3)] for y in range(3)]
    )
    before, after = (np.array([is_clear[:, end].all(axis=0), is_clear[end].all(axis=0)], np.float32) for end in (0, 2))
    return np.array([-before, after]).reshape(2, 2, -1)


def _fill_from(keys: NDArray[np.int64]) -> tuple[Indices, Indices]:
    """For each cell, the index of the one that it takes after, and the length of the gap that it is in, or 0.

    A gap is crossed along its shorter axis, and filled from its farther end, since what was hidden is background.
    """
    neighbours, gaps = np.arange(keys.size), np.zeros(keys.size, np.intp)
    holes = np.flatnonzero(keys == 0)
    if len(holes) == 0:
        return neighbours, gaps
    rows, columns = keys.shape
    ends = [_ends_of_gaps(keys.ravel(), holes, columns)]
    by_column = holes % columns * rows + holes // columns
    farther, length = _ends_of_gaps(keys.T.ravel(), by_column, rows)
    ends.append((farther % rows * columns + farther // rows, length))
    neighbours[holes] = np.where(ends[0][1] <= ends[1][1], ends[0][0], ends[1][0])
    gaps[holes] = np.minimum(ends[0][1], ends[1][1])
    return neighbours, gaps


def _ends_of_gaps(keys: NDArray[np.int64], holes: Indices, line: int) -> tuple[Indices, Indices]:
    """For holes in lines of this length, the farther cell at an end of each one's gap, and the gap's length.

    A line with no cell at all takes after the nearest line that has one.
    """
    filled = np.flatnonzero(keys)
    following = np.cumsum(keys != 0)[holes]
    before, after = filled[np.maximum(following - 1, 0)], filled[np.minimum(following, len(filled) - 1)]
    start = holes - holes % line
    has_before, has_after = (before >= start) & (before < holes), (after > holes) & (after < start + line)
    length = np.where(has_after, after, start + line) - np.where(has_before, before + 1, start)
    takes_after = has_after & ~(has_before & (keys[before] <= keys[after]))
    return np.where(takes_after, after, before), np.where(has_before | has_after, length, len(keys))
