"""Captures a shape from the directions of a grid on the octahedral map (Brucks 2018, "Octahedral Impostors").

Each view is a small visibility buffer: a texel names the triangle that is seen there, and gives its depth and slope.
Views are orthographic, in a space where the shape's bounding ellipsoid is the unit sphere. A view's x and y run from
-1 to 1 along its texels' columns and rows, and z points at the viewer. shaders/raster/impostors/atlas.wgsl reads them.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..material import Wrap
from ..meshlets import CLUSTER_TRIANGLES
from ..model import Floats
from ..transforms import unit
from .shapes import Piece, Shape

# A view's rows lie across this direction. It is oblique, so that a model's straight bars never fall between them.
OBLIQUE = (0.4253, 0.8129, 0.3979)
GUIDE_SIDE = 16  # the texels along a side of a view's guide; see `_guides`
STEEPEST = 4.0  # the slope that a texel stores as 1
BACK_FACE = 2**31  # set in a texel's triangle where only the back of a one-sided surface is seen, which casts shadows

_BATCH = 2**18  # about the most triangles or fragments that are worked on at once
_DEPTH_STEPS = 2**24  # of the depth test

Indices = NDArray[np.integer[Any]]


class Capture(NamedTuple):
    """The views of one shape, in a square grid."""

    # Two words a texel. The first is the triangle's number from 1, or 0 for none; each piece starts on a new cluster.
    # The second has the depth in 16 bits, and the slopes along x and y in 8 bits each, all signed and normalised.
    texels: NDArray[np.uint32]
    guides: NDArray[np.float16]


def atlas_bytes(views: int, side: int) -> int:
    """The memory that a capture of `views` x `views` views takes, each `side` texels wide."""
    return views**2 * (8 * side**2 + 2 * GUIDE_SIDE**2)


def cluster_counts(shape: Shape) -> list[int]:
    """The number of clusters that an instance of each of a shape's pieces has."""
    return [-(-len(piece.mesh.triangles) // CLUSTER_TRIANGLES) for piece in shape.pieces]


def capture_work(shape: Shape, views: int, side: int) -> float:
    """Estimates the fragments and the rows of fragments that a capture has to fill, which its time follows."""
    work = 0.0
    for piece in shape.pieces:
        corners = (piece.points() * (side / 2 / shape.bounds[2]))[piece.mesh.triangles]
        edges = corners - np.roll(corners, 1, axis=1)
        # By Cauchy's formulas, a triangle's mean projection has half its area, and a quarter of its perimeter as width.
        work += np.linalg.norm(np.cross(edges[:, 0], edges[:, 1]), axis=1).sum() / 4
        work += np.linalg.norm(edges, axis=2).sum() / 4
    return views**2 * float(work)


def view_axes(views: int) -> Floats:
    """The x, y and z axes of each view, as rows. The grid's outer views lie on the octahedral map's border."""
    y, x = (np.indices((views, views)) * (2 / (views - 1)) - 1).reshape(2, -1)
    z = 1 - np.abs(x) - np.abs(y)
    toward = unit(np.column_stack([x - np.sign(x) * np.maximum(-z, 0), y - np.sign(y) * np.maximum(-z, 0), z]))
    right = unit(np.cross(OBLIQUE, toward))
    return np.stack([right, np.cross(toward, right), toward], axis=1)


def capture(shape: Shape, views: int, side: int) -> Capture:
    """Rasterises a shape from `views` x `views` directions, each into `side` x `side` texels."""
    center, _, radii = shape.bounds
    axes = view_axes(views)
    # The greatest key wins: a front face before a back face, then the depth, then the triangle's number.
    keys = np.zeros((views**2, side, side), np.int64)
    furthest = np.full_like(keys, _DEPTH_STEPS)
    firsts = [0, *(CLUSTER_TRIANGLES * count for count in accumulate(cluster_counts(shape)))]
    faces = np.zeros((firsts[-1] + 1, 3), np.float32)
    for piece, first in zip(shape.pieces, firsts, strict=False):
        points = ((piece.points() - center) / radii).astype(np.float32)
        a, b, c = points[piece.mesh.triangles.T]
        faces[first + 1 : first + 1 + len(a)] = np.cross(b - a, c - a)
        step = max(_BATCH // max(len(a), len(points)), 1)
        for start in range(0, views**2, step):
            some = slice(start, start + step)
            _rasterise(piece, points, axes[some], first + 1, keys[some], furthest[some])

    numbers = keys & 0x7FFFFFFF
    is_hit = numbers > 0
    depths = np.where(is_hit, ((keys >> 32) % _DEPTH_STEPS).astype(np.float32) * (2 / _DEPTH_STEPS) - 1, 0)
    normals = faces[numbers].reshape(views**2, -1, 3) @ axes.transpose(0, 2, 1).astype(np.float32)
    slopes = -normals[..., :2] / np.where(normals[..., 2:] == 0, 1, STEEPEST * normals[..., 2:])
    texels = np.zeros((*keys.shape, 2), np.uint32)
    texels[..., 0] = numbers + BACK_FACE * (is_hit & (keys < _DEPTH_STEPS << 32))
    texels.view(np.int16)[..., 2] = np.rint(32767 * depths)
    texels.view(np.int8)[..., 6:] = np.rint(127 * np.clip(slopes, -1, 1)).reshape(*keys.shape, 2)
    middles = is_hit * (depths + furthest.astype(np.float32) * (2 / _DEPTH_STEPS) - 1) / 2
    return Capture(_in_grid(texels, views), _in_grid(_guides(middles, is_hit)[..., None], views))


def _rasterise(
    piece: Piece, points: Floats, axes: Floats, first_number: int, keys: NDArray[np.int64], furthest: NDArray[np.int64]
) -> None:
    """Draws a piece into the `keys` and the `furthest` depths of the views with these `axes`, by scanlines."""
    side, corners = keys.shape[1], np.ascontiguousarray(piece.mesh.triangles.T, np.intp)
    x, y, z = (axes.astype(np.float32) @ points.T).transpose(1, 0, 2)
    x, y = ((each + 1) * (side / 2) - 0.5 for each in (x, y))  # texel centres are at whole numbers
    # Most triangles of a fine mesh lie between two rows or two columns of centres, which this finds cheaply.
    cells = np.floor(x).astype(np.int16).astype(np.uint8) + (np.floor(y).astype(np.int16) << 8)
    a, b, c = (cells.take(corner, axis=1) for corner in corners)
    crossings = (a ^ b) | (a ^ c)
    view, triangle = np.nonzero(((crossings & 255) != 0) & ((crossings >> 8) != 0))
    vertices = corners[:, triangle] + view * len(points)
    x, y, z = (each.take(vertices).astype(np.float64) for each in (x, y, z))

    # Each corner's barycentric weight is `across * x + down * y + offset`.
    across, down = y[[1, 2, 0]] - y[[2, 0, 1]], x[[2, 0, 1]] - x[[1, 2, 0]]
    area = (across * x).sum(axis=0)
    is_front = piece.double_sided | (area * np.linalg.det(piece.matrix) > 0)
    has_area = np.abs(area) > 1e-12
    across, down = (each / np.where(has_area, area, 1) for each in (across, down))
    across[across == 0] = 1e-20
    offset = 1 - across * x - down * y
    z_across, z_down, z_offset = ((each * z).sum(axis=0) for each in (across, down, offset))
    fixed_bits = (is_front.astype(np.int64) * _DEPTH_STEPS << 32) + triangle + first_number
    top, heights = _span(y.min(axis=0), y.max(axis=0), side)
    heights *= has_area

    for batch in _batches(heights * (np.ptp(x, axis=0) + 1)):
        of_row, row = _expanded(top[batch], heights[batch])
        of_row += batch.start
        slopes = across.take(of_row, axis=1)
        zeros = -(down.take(of_row, axis=1) * row + offset.take(of_row, axis=1)) / slopes
        left, right = np.where(slopes > 0, zeros, -1).max(axis=0), np.where(slopes < 0, zeros, side).min(axis=0)
        index, column = _expanded(*_span(left, right, side))
        own, row = of_row[index], row[index]
        if piece.alpha_test:
            weights = across[:, own] * column + down[:, own] * row + offset[:, own]
            is_drawn = _alpha_at(piece, corners[:, triangle[own]], weights) >= piece.alpha_test.cutoff
            own, row, column = own[is_drawn], row[is_drawn], column[is_drawn]
        depth = (z_across[own] * column + z_down[own] * row + z_offset[own] + 1) * (_DEPTH_STEPS / 2)
        steps, texel = np.clip(depth, 0, _DEPTH_STEPS - 1).astype(np.int64), (view[own] * side + row) * side + column
        np.maximum.at(keys.reshape(-1), texel, (steps << 32) + fixed_bits[own])
        np.minimum.at(furthest.reshape(-1), texel, steps)


def _span(low: Floats, high: Floats, side: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The first texel whose centre lies from `low` to `high`, and the number of such texels."""
    first, last = np.ceil(np.clip(low, 0, side)).astype(np.intp), np.floor(np.clip(high, -1, side - 1)).astype(np.intp)
    return first, np.maximum(last - first + 1, 0)


def _expanded(firsts: Indices, counts: Indices) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Lists the members of some runs of whole numbers: the index of each one's run, and its value."""
    runs = np.repeat(np.arange(len(counts)), counts)
    return runs, np.arange(len(runs)) + (firsts + counts - np.cumsum(counts))[runs]


def _batches(costs: Floats) -> Iterator[slice]:
    """Cuts a list into slices that each cost about `_BATCH`."""
    cuts = np.flatnonzero(np.diff(np.cumsum(costs) // _BATCH)) + 1
    return (slice(start, stop) for start, stop in pairwise([0, *cuts.tolist(), len(costs)]))


def _alpha_at(piece: Piece, corners: Indices, weights: Floats) -> Floats:
    """The vertex alpha times the alpha of the base colour map's nearest texel, at points of a piece's triangles."""
    mesh, texture = piece.mesh, piece.alpha_test and piece.alpha_test.map
    alpha: Floats = (
        np.ones(corners.shape[1]) if mesh.colors is None else (mesh.colors[corners, 3] * weights).sum(axis=0)
    )
    if not texture:
        return alpha
    uvs = mesh.uvs[texture.uv_set] if texture.uv_set < len(mesh.uvs) else np.zeros((len(mesh.positions), 2))
    u, v = ((uvs[corners, axis] * weights).sum(axis=0) for axis in (0, 1))
    pixels = texture.image.pixels
    column, row = (
        _wrapped(np.nan_to_num(to_u * u + to_v * v + shift), wrap, size)
        for (to_u, to_v, shift), wrap, size in zip(texture.transform, texture.wrap, pixels.shape[1::-1], strict=True)
    )
    return np.asarray(alpha * pixels[row, column, 3] / 255)


def _wrapped(coordinate: Floats, wrap: Wrap, size: int) -> NDArray[np.intp]:
    """The texel that a texture coordinate falls in, under a sampler's address mode."""
    if wrap != "clamp":
        coordinate = coordinate % 1 if wrap == "repeat" else 1 - np.abs(coordinate % 2 - 1)
    return np.minimum((np.clip(coordinate, 0, 1) * size).astype(np.intp), size - 1)


def _guides(depths: Floats, is_hit: NDArray[np.bool_]) -> NDArray[np.float16]:
    """Smooths each view's depths, and spreads them over its empty texels, by inverse distance weighting (Shepard 1968).

    The depths are those halfway through the shape, as that is where its outline lies, whichever way it is turned.
    """
    side = depths.shape[1]
    cells = (np.arange(GUIDE_SIDE)[:, None] == (2 * np.arange(side) + 1) * GUIDE_SIDE // (2 * side)).astype(np.float32)
    total, weight = (
        (cells @ each.astype(np.float32) @ cells.T).reshape(len(depths), -1) @ _falloff() for each in (depths, is_hit)
    )
    return np.asarray(total / np.maximum(weight, 1e-30), np.float16).reshape(-1, GUIDE_SIDE, GUIDE_SIDE)


@cache
def _falloff() -> NDArray[np.float32]:
    """The weight of each texel of a guide at each other."""
    y, x = np.indices((GUIDE_SIDE, GUIDE_SIDE), np.float32).reshape(2, -1, 1)
    weights: NDArray[np.float32] = (1 + (x - x.T) ** 2 + (y - y.T) ** 2) ** -3
    return weights


def _in_grid(tiles: NDArray[Any], views: int) -> NDArray[Any]:
    """Lays square tiles out in rows of `views`, as one image."""
    side = tiles.shape[1]
    return tiles.reshape(views, views, side, side, -1).swapaxes(1, 2).reshape(views * side, views * side, -1)
