"""Evaluates procedural detail on the CPU: the noise tile, and each recipe's atlas page.

The terms are those of shaders/scene/detail/marks.wgsl, at a footprint of 0 and on lattices that wrap with the page.
"""

from __future__ import annotations

import math
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .detail_recipes import NOISE_GAIN, NOISE_PERIOD, STRAND_LENGTHS, Bands, Effect, Octave, Page, Recipe, Strands

Plane = NDArray[np.float32]  # rows along V and columns along U, after any axis of channels

PAGE_SIDE = 1024
TILE_SIDE = 4 * NOISE_PERIOD
TILE_RANGE = 4.0  # the noise's value or derivative that a texel of 1 stands for


class Marks(NamedTuple):
    """One mip level of a page."""

    tint: Plane  # the changes of red, green, blue and roughness
    slope: Plane  # along U and V
    variance: Plane  # of the slopes that a texel has averaged away


def noise_tile() -> NDArray[np.int8]:
    """One period of the noise that `spline_noise` hashes in WGSL, as signed RGBA: its value, its gradient and 0."""
    y, x = np.mgrid[:NOISE_PERIOD, :NOISE_PERIOD].astype(np.uint32)
    keys = x * np.uint32(0x8DA6B343) + y * np.uint32(0xD8163841)
    lattice = (((keys ^ (keys >> 15)) * np.uint32(0x2C1B3C6D)) >> 8) / 2**23 - 1
    fields = _spline(lattice, (np.arange(TILE_SIDE) + 0.5) / TILE_SIDE)
    texels = np.rint(fields * (127 * NOISE_GAIN / TILE_RANGE)).clip(-127, 127).astype(np.int8)
    return np.pad(np.moveaxis(texels, 0, 2), ((0, 0), (0, 0), (0, 1)))


def page_levels(recipe: Recipe) -> list[Marks]:
    """Every mip level of a recipe's page, which wraps. It leaves out the broad octave, and its mean is 0."""
    random, side = np.random.default_rng(1), PAGE_SIDE
    marks = Marks(*(np.zeros((channels, side, side), np.float32) for channels in (4, 2, 1)))
    for octave in recipe.octaves:
        noise = _noise(octave, recipe.page, random)
        _add(marks, octave.effect, noise[0], octave.height(recipe.page) * noise[1:])
    if recipe.bands:
        _add_bands(marks, recipe.bands, recipe.page, random)
    for strands in recipe.strands:
        _add_strands(marks, strands, recipe.page, random)
    for channels in (marks.tint, marks.slope):
        channels -= channels.mean(axis=(1, 2), keepdims=True, dtype=np.float64)
    levels = [marks]
    while levels[-1].tint.shape[1] > 1:
        tint, slope, variance = levels[-1]
        squares, slope = _halved(variance + np.sum(slope**2, axis=0)), _halved(slope)
        levels.append(Marks(_halved(tint), slope, np.maximum(squares - np.sum(slope**2, axis=0), 0)))
    return levels


def _halved(planes: Plane) -> Plane:
    rows = planes[:, ::2] + planes[:, 1::2]
    return np.asarray((rows[..., ::2] + rows[..., 1::2]) / 4, np.float32)


def _add(marks: Marks, effect: Effect, value: Plane, slope: Plane) -> None:
    for channel, amount in zip(marks.tint, (*effect.color, effect.roughness), strict=True):
        channel += amount * value
    marks.slope[...] += slope


def _spline(lattice: NDArray[np.float64], places: NDArray[np.float64]) -> Plane:
    """A periodic cubic B-spline's value and gradient in cells, at these fractions of its period along both axes."""

    def along_rows(values: Plane) -> Plane:
        """Interpolates between the rows, and returns the values and their derivatives."""
        knots = np.floor(places * len(values))[:, None] + np.arange(-1, 3)
        offsets = places[:, None] * len(values) - knots
        outer, inner = (np.maximum(reach - np.abs(offsets), 0) for reach in (2, 1))
        weights = np.stack([outer**3 / 6 - inner**3 * 2 / 3, np.sign(offsets) * (2 * inner**2 - outer**2 / 2)])
        nearby = np.ascontiguousarray(values)[knots.astype(np.intp) % len(values)]
        return (weights.astype(np.float32).swapaxes(0, 1) @ nearby).swapaxes(0, 1)

    rows, row_slopes = (along_rows(each.T) for each in along_rows(lattice.T.astype(np.float32)))
    return np.stack([rows[0], row_slopes[0], rows[1]])


def _noise(octave: Octave, page: Page, random: np.random.Generator) -> Plane:
    """An octave's value and its gradient in metres. Its variance is made exactly 1, as a page may hold few cells."""
    lattice = random.uniform(-1, 1, (int(octave.cells[1]), int(octave.cells[0])))
    fields = _spline(lattice - lattice.mean(), np.arange(PAGE_SIDE) / PAGE_SIDE)
    fields /= fields[0].std()
    if octave.turn != (1, 0):
        (a, b), (y, x) = octave.turn, np.ogrid[:PAGE_SIDE, :PAGE_SIDE]
        fields = fields.reshape(3, -1).take((a * y - b * x) % PAGE_SIDE * PAGE_SIDE + (a * x + b * y) % PAGE_SIDE, 1)
    fields[1:] = np.tensordot(octave.to_cells(page).T.astype(np.float32), fields[1:], 1)
    return fields


def _add_bands(marks: Marks, bands: Bands, page: Page, random: np.random.Generator) -> None:
    warp = reduce(np.add, (each.effect.color[0] * _noise(each, page, random) for each in bands.warps))
    phase, rate = warp[0] + np.arange(PAGE_SIDE, dtype=np.float32)[:, None] * (bands.count / PAGE_SIDE), warp[1:]
    rate[1] += bands.count / page[1]
    beat = np.add(*(np.sin(each * phase) for each in bands.beat_rates))
    rate *= 1 + bands.crowding * np.add(*(each * np.cos(each * phase) for each in bands.beat_rates))
    angle = math.tau * (phase + bands.crowding * beat)
    x, y = 1 - bands.sharpness * np.cos(angle), bands.sharpness * np.sin(angle)
    strength = (0.5 + bands.patches.effect.color[0] * _noise(bands.patches, page, random)[0]).clip(0, 1)
    squared = x * x + y * y
    profile = -np.arctan2(y, x) - 0.5 * bands.peak * np.log(squared)
    _add(marks, bands.effect, strength * profile, math.tau * bands.effect.bump * strength * (1 - x / squared) * rate)
    marks.tint[:3] += np.array(bands.streaks, np.float32)[:, None, None] * beat


def _add_strands(marks: Marks, strands: Strands, page: Page, random: np.random.Generator) -> None:
    count = strands.cells[0] * strands.cells[1]
    draws = random.random((5, count), np.float32)
    # Evenly spread, as a page may hold few cells.
    chances = ((random.permutation(count) + 0.5) / count).astype(np.float32)
    strength = np.maximum(1 - chances / strands.share, 0)
    angle, bend = math.pi * strands.scatter * draws[0], strands.bend * (2 * draws[1] - 1)
    length = STRAND_LENGTHS[0] + (STRAND_LENGTHS[1] - STRAND_LENGTHS[0]) * draws[2]
    along = np.stack([np.cos(angle), np.sin(angle)])
    reach = length * np.abs(along) + (strands.width + 0.5 * length * np.abs(bend)) * np.abs(along[::-1])
    centre = 0.5 + (2 * draws[3:] - 1) * np.maximum(0.46 - reach, 0)
    row, column = np.divmod(np.arange(count), strands.cells[0])
    centre += np.stack([column + random.random(strands.cells[1])[row], row + random.random()])

    # Each strand is drawn on a window of texels that is as large as a cell.
    texel = np.array(strands.cells) / PAGE_SIDE
    columns, rows = (
        np.floor((centre[axis, :, None] - 0.5) / texel[axis]) + np.arange(1, 1 / texel[axis] + 1) for axis in (0, 1)
    )
    u = (columns * texel[0] - centre[0, :, None]).astype(np.float32)
    v = (rows * texel[1] - centre[1, :, None]).astype(np.float32)
    beside = (v * along[0, :, None])[:, :, None] - (u * along[1, :, None])[:, None]
    near = np.where(strength > 0, strands.width + 0.5 * length * np.abs(bend), 0)
    strand, j, i = np.nonzero(np.abs(beside) < near[:, None, None])
    t = (u[strand, i] * along[0, strand] + v[strand, j] * along[1, strand]) / length[strand]
    x = (beside[strand, j, i] - (bend * length)[strand] * (t * t - 0.5)) / strands.width
    hit = np.flatnonzero(np.maximum(t * t, x * x) < 1)
    strand, j, i, t, x = strand[hit], j[hit], i[hit], t[hit], x[hit]

    depth = strength[strand] * (1 - t * t) * (1 - x * x)
    across = np.stack([-along[1], along[0]]) * (np.array(strands.cells) / page)[:, None]
    slope = -4 * strands.effect.bump * depth * x * (across / np.hypot(*across))[:, strand]
    changes = np.outer((*strands.effect.color, strands.effect.roughness), depth * (1 - x * x))
    places = (rows.astype(np.intp) % PAGE_SIDE * PAGE_SIDE)[strand, j] + (columns.astype(np.intp) % PAGE_SIDE)[
        strand, i
    ]
    for channel, change in zip((*marks.tint, *marks.slope), (*changes, *slope), strict=True):
        channel.ravel()[places] += change
