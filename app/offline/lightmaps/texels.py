"""Finds the points on surfaces that each texel stands for, and fills the texels that have none."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...scene.model import Floats
from .grids import Indices, cross_2d, rasterised, runs_of
from .packing import Packing
from .surfaces import Surfaces

POINTS = 4  # in each texel, two by two, as in shaders/gi/lightmaps/points.wgsl
STEPS = (1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (1, -1), (-1, 1)  # to a texel's neighbours

_LIFTS = 4e-3, 1e-5  # a point is lifted clear of rounding errors by these shares of a texel and of its coordinates
# The shares of a point's rays, as shaders/gi/lightmaps/survey.wgsl writes them, above which it is just behind a
# surface; may be inside something two-sided; and is deep inside something, or in a gap much narrower than a texel.
_BURIED, _ENCLOSED, _COVERED = 0.1, 0.7, 0.85
_RESTING = 0.1  # a region with this share on a floor gets no texels, as any beyond that floor's edge are outdoors
_UNLIT = 1e-3  # an enclosed texel is buried if it has less than this share of its region's mean light
_BLOCK = 2**16  # the points that are placed together, so that their rows stay in the cache


@dataclass(frozen=True, eq=False)
class Texels:
    """The texels that lie on a surface."""

    places: Indices  # each one's index in the page, row by row
    points: Floats  # texels x POINTS x 8: the rows of `sites` in shaders/gi/lightmaps/points.wgsl
    is_enclosed: NDArray[np.bool_]  # it sees little but back faces, so it is buried if no light reaches it


def texels_of(surfaces: Surfaces, packing: Packing) -> Texels:
    """Rasterises the surfaces into the page. Each point's position is followed by its texel's width in metres."""
    flat, width = 2 * surfaces.texel_corners(packing.rectangles), packing.size[0]
    drawn = np.flatnonzero(packing.rectangles[surfaces.regions, 2])
    triangles, columns, rows = rasterised(flat[drawn])
    triangles = drawn[triangles]
    edges = flat[:, 1:] - flat[:, :1]
    doubled, areas = cross_2d(edges[:, 0], edges[:, 1]), np.linalg.norm(surfaces.faces, axis=1)
    is_solid = (areas[triangles] > 0) & (doubled[triangles] != 0)
    triangles, columns, rows = triangles[is_solid], columns[is_solid], rows[is_solid]
    faces = surfaces.faces / np.maximum(areas, 1e-300)[:, None]
    spacings = np.sqrt(8 * areas / np.maximum(np.abs(doubled), 1e-30))
    shared = np.column_stack([spacings, _octahedral(faces)])

    places, texel_rows = np.unique(rows // 2 * width + columns // 2, return_inverse=True)
    points, is_covered = np.zeros((len(places), POINTS, 8), np.float32), np.zeros((len(places), POINTS), bool)
    slots = rows % 2 * 2 + columns % 2
    is_covered[texel_rows, slots] = True
    for block in (slice(start, start + _BLOCK) for start in range(0, len(triangles), _BLOCK)):
        own = triangles[block]
        offsets = np.column_stack([columns[block], rows[block]]) + 0.5 - flat[own, 0]
        second, third = cross_2d(offsets, edges[own, 1]) / doubled[own], cross_2d(edges[own, 0], offsets) / doubled[own]
        weights = np.column_stack([1 - second - third, second, third])
        positions, normals = (
            np.einsum("nc,nck->nk", weights, each[own]) for each in (surfaces.corners, surfaces.normals)
        )
        positions += faces[own] * (_LIFTS[0] * spacings[own] + _LIFTS[1] * np.abs(positions).max(axis=1))[:, None]
        found = positions, shared[own, :1], _octahedral(normals), shared[own, 1:]
        points[texel_rows[block], slots[block]] = np.hstack(found)
    return Texels(places, _repeating(points, is_covered), np.zeros(len(places), bool))


def unburied(texels: Texels, met: Floats, page: Page) -> Texels:
    """Drops the points that other geometry hides, given what shaders/gi/lightmaps/survey.wgsl found for each.

    Their darkness would bleed out from under whatever covers them, as would the daylight just outside a wall. A region
    that is wholly covered keeps its points, and so stays dark. An underside that rests on a floor keeps none.
    """
    is_free, is_bare = (met[..., 0] <= _BURIED) & (met[..., 3] == 0), met[..., 2] <= _COVERED
    regions = page.regions[texels.places]
    is_through = (met[..., 3] > 0) & (met[..., 1] <= _ENCLOSED)  # it rests on a sheet, not on another solid
    is_free &= _region_means(regions, is_through.mean(axis=1))[:, None] < _RESTING
    is_free &= is_bare | ~np.isin(regions, regions[(is_free & is_bare).any(axis=1)])[:, None]
    is_open = is_free & (met[..., 1] <= _ENCLOSED)
    is_enclosed, kept = ~is_open.any(axis=1), np.flatnonzero(is_free.any(axis=1))
    points = _repeating(texels.points[kept], np.where(is_enclosed[:, None], is_free, is_open)[kept])
    return Texels(texels.places[kept], points, is_enclosed[kept])


def reached_by_light(texels: Texels, brightness: Floats, page: Page) -> Indices:
    """The indices of the texels that are not sealed inside something two-sided, going by their traced light."""
    means = _region_means(page.regions[texels.places], brightness)
    return np.flatnonzero(~texels.is_enclosed | (brightness >= _UNLIT * means))


def _region_means(regions: Indices, values: Floats) -> Floats:
    """For each texel, the mean of the values in its region."""
    return np.asarray(np.bincount(regions, values)[regions] / np.bincount(regions)[regions])


def _repeating(points: Floats, is_usable: NDArray[np.bool_]) -> Floats:
    """Replaces each texel's unusable points with its usable ones, in turn. It changes `points`, and returns it."""
    partial = np.flatnonzero(~is_usable.all(axis=1))
    order = np.argsort(~is_usable[partial], axis=1, kind="stable")
    chosen = np.take_along_axis(order, np.arange(POINTS) % is_usable[partial].sum(axis=1, keepdims=True), axis=1)
    points[partial] = points[partial[:, None], chosen]
    return points


def _octahedral(directions: Floats) -> Floats:
    """`oct_encode` of shaders/lib/vectors.wgsl."""
    flat = directions[:, :2] / np.maximum(np.abs(directions).sum(axis=1, keepdims=True), 1e-20)
    folded = (1 - np.abs(flat[:, ::-1])) * np.where(flat >= 0, 1, -1)
    return np.asarray(np.where(directions[:, 2:] < 0, folded, flat))


class Page:
    """The page's grid, in which a texel's neighbours are those of its own region."""

    def __init__(self, packing: Packing) -> None:
        self.width, self.height = packing.size
        regions, numbers = runs_of(packing.rectangles[:, 2:].prod(axis=1))
        left, top, across, _ = packing.rectangles[regions].T
        self.regions = np.full(self.width * self.height, -1)  # each texel's region
        self.regions[(top + numbers // across) * self.width + left + numbers % across] = regions

    def beside(self, places: Indices, step: tuple[int, int]) -> Indices:
        """The place of each texel's neighbour, or -1 if it has none."""
        columns, others = places % self.width + step[0], places + step[0] + step[1] * self.width
        is_inside = (columns >= 0) & (columns < self.width) & (others >= 0) & (others < len(self.regions))
        return np.where(is_inside & (self.regions[others * is_inside] == self.regions[places]), others, -1)

    def neighbours(self, places: Indices) -> Indices:
        """For each of `STEPS`, the index in `places` of each one's neighbour, or -1 if that is not among them."""
        indices = np.full(len(self.regions) + 1, -1)
        indices[places] = np.arange(len(places))
        return np.stack([indices[self.beside(places, step)] for step in STEPS])

    def dilated(self, places: Indices, brightness: Floats) -> Indices:
        """For every texel of the page, the index in `places` of the nearest one in its region, or else -1.

        Of two that are as near, the darker is taken, so that light does not creep under a wall.
        """
        sources = np.full(len(self.regions), -1)
        sources[places] = np.arange(len(places))
        front = places
        while len(front):
            front = front[np.argsort(brightness[sources[front]], kind="stable")]
            reached = np.column_stack([self.beside(front, step) for step in STEPS[:4]]).ravel()
            empty = np.flatnonzero((reached >= 0) & (sources[reached] < 0))
            filled, first = np.unique(reached[empty], return_index=True)
            sources[filled], front = sources[front[empty[first] // 4]], filled
        return sources
