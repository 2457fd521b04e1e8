"""Gives each chart of each instance a rectangle of the page.

Rectangles are whole blocks of BC6H, so no block mixes two charts. A chart is stretched from the centre of its first
texel to that of its last, so a bilinear lookup stays within its rectangle, and needs no gutter.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...errors import FrameloomError, warn
from ...media.blocks import SIDE
from ...scene.model import Floats
from .charts import listed
from .grids import Indices, flat_areas
from .surfaces import Surfaces

_BACK_DENSITY = 0.5  # the backs of two-sided surfaces are mostly hidden, so they get coarser texels
_SEARCH_STEPS = 20


class Packing(NamedTuple):
    """The regions of a page."""

    rectangles: Indices  # each region's left, top, width and height, which are 0 if it has no texels
    size: tuple[int, int]  # the width and height that they take up
    spacing: float  # the width of a texel on the largest instance, in metres


def packed(surfaces: Surfaces, names: list[str], size: int, spacing: float, detail: float) -> Packing:
    """Packs the regions into a page of `size` texels a side. The arguments are the node's, and the parts' `names`."""
    side, count = size // SIDE, len(surfaces.parts)
    areas = np.bincount(surfaces.regions, np.linalg.norm(surfaces.faces, axis=1), count).astype(np.float64)
    lengths = _lengths(surfaces)
    used = _affordable(np.flatnonzero(areas * lengths.prod(axis=1) > 0), surfaces, areas, names, side)
    owned = np.bincount(surfaces.instances, areas * ~surfaces.is_back)[surfaces.instances[used]]
    # An instance's share of the texels grows as the square root of its area.
    density = np.minimum((owned.max() / owned) ** 0.25, detail) * np.where(surfaces.is_back[used], _BACK_DENSITY, 1)
    lengths = lengths[used] * density[:, None]

    def blocks_at(width: float) -> Indices:
        return np.asarray(np.minimum(np.ceil((lengths / width + 1) / SIDE), side + 1), np.intp).clip(min=1)

    fine, coarse = lengths.max() / size / 2, float(lengths.max())
    for _ in range(_SEARCH_STEPS):
        middle = float(np.sqrt(fine * coarse))
        fine, coarse = (middle, coarse) if _shelved(blocks_at(middle), side) is None else (fine, middle)
    blocks = blocks_at(spacing or coarse)
    if (places := _shelved(blocks, side)) is None:
        raise FrameloomError(
            f"texels of {spacing:g} m do not fit a page of {size}x{size}, in which the finest are about "
            f"{coarse:.2g} m. Raise `spacing` or `size`, or set `spacing` to 0."
        )
    rectangles = np.zeros((count, 4), np.intp)
    rectangles[used] = SIDE * np.hstack([places, blocks])
    width, height = (rectangles[:, :2] + rectangles[:, 2:]).max(axis=0).tolist()
    return Packing(rectangles, (width, height), spacing or coarse)


def _lengths(surfaces: Surfaces) -> Floats:
    """The metres that each region spans along U and along V: the mean lengths of the position's derivatives."""
    edges, steps = (each[:, 1:] - each[:, :1] for each in (surfaces.corners, surfaces.uvs))
    count = len(surfaces.parts)
    covered = 2 * np.bincount(surfaces.regions, flat_areas(surfaces.uvs), count)
    spans = (edges[:, 0] * steps[:, 1, other, None] - edges[:, 1] * steps[:, 0, other, None] for other in (1, 0))
    sums = np.column_stack([np.bincount(surfaces.regions, np.linalg.norm(each, axis=1), count) for each in spans])
    return np.asarray(sums / np.where(covered > 1e-6, covered, np.inf)[:, None])


def _affordable(regions: Indices, surfaces: Surfaces, areas: Floats, names: list[str], side: int) -> Indices:
    """Leaves out the parts with the smallest charts, such as foliage, until a block for each fills half the page."""
    if not len(regions):
        raise FrameloomError("there is nothing to bake into lightmaps, as no static surface has any area.")
    owners = surfaces.parts[regions]
    counts = np.bincount(owners)
    order = np.argsort(-np.bincount(owners, areas[regions]) / np.maximum(counts, 1), kind="stable")
    dropped = order[(np.cumsum(counts[order]) > side**2 // 2) & (counts[order] > 0)]
    kept = regions[~np.isin(owners, dropped)]
    cause = f"a page of {SIDE * side}x{SIDE * side} holds at most {side**2 // 2:,} charts, of the {len(regions):,} here"
    if not len(kept):
        raise FrameloomError(f"{cause}. Raise `size`.")
    if len(dropped):
        warn(f"{cause}, so the probes light {listed([names[part] for part in dropped])}. A larger `size` holds more.")
    return kept


def _shelved(blocks: Indices, side: int) -> Indices | None:
    """Places rectangles in a square, or returns None if they do not fit.

    They go on shelves, the tallest first. What is left beside or below the rectangles of a shelf is filled likewise.
    """
    if blocks.max() > side or blocks.prod(axis=1).sum() > side**2:
        return None
    places = np.zeros_like(blocks)
    sizes, kinds, counts = np.unique(blocks[:, ::-1], axis=0, return_inverse=True, return_counts=True)
    members = np.split(np.argsort(kinds.ravel(), kind="stable"), np.cumsum(counts)[:-1])
    free = [(0, 0, side, side)]
    for (height, width), waiting in zip(sizes[::-1].tolist(), members[::-1], strict=True):
        while len(waiting):
            fitting = (space for space in free if space[2] >= width and space[3] >= height)
            if (space := min(fitting, key=lambda each: (each[3], each[2]), default=None)) is None:
                return None
            left, top, across, down = space
            row, waiting = waiting[: across // width], waiting[across // width :]
            places[row, 0], places[row, 1] = left + width * np.arange(len(row)), top
            taken = width * len(row)
            rest = (left + taken, top, across - taken, height), (left, top + height, across, down - height)
            free.remove(space)
            free += [each for each in rest if each[2] and each[3]]
    return places
