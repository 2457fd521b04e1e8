"""The density of a canopy's foliage, and how much light it lets through on average.

Each of a canopy's layers is made of sheets. A sheet is a grid whose cells each hold one leaf or none, by a chance that
follows the layer's density. The sheets are independent, so the mean transmittance has a closed form.
"""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...graph.nodes.symbols import Symbols
from ...scene.model import Floats
from ...sdk import StaticTexture, constants

TILE_LEAVES = 72  # the side of the density's tile, in leaf lengths
_SIDE, _LAYERS, _SHEETS = 192, 3, 8  # the tile's texels; the layers; the sheets in each
_LEAF_LENGTH, _LEAF_WIDTH, _NARROWEST = 0.9, 0.56, 0.45  # in cells; and the share of its width that a tilted leaf shows
_LEAF_AREA = 2 / 3 * _LEAF_LENGTH * _LEAF_WIDTH * (1 + _NARROWEST) / 2  # its sides are parabolas
_CONTRAST = 2.5  # how fast the chance of a leaf rises with the density
_BOUGH, _SPRAY, _TWIG = 26, 9, 3.5  # the typical spacing of each size of clump, in leaf lengths


class Foliage(NamedTuple):
    """The densities for one seed, with the coverage that each threshold gives."""

    density: StaticTexture  # a tile with a layer in each of red, green and blue, spread evenly from 0 to 1
    thresholds: Floats  # of density, below which there are no leaves
    coverages: Floats  # in rising order

    def threshold_for(self, coverage: float) -> float:
        return float(np.interp(coverage, self.coverages, self.thresholds))


@lru_cache(maxsize=4)
def foliage(seed: int) -> Foliage:
    """Makes the foliage of a seed. Its layers share some clumps, which leaves openings through them all."""
    random = np.random.default_rng(seed)
    shared = 0.45 * _clumps(random, _BOUGH) + 0.5 * _clumps(random, _TWIG)
    own = ((0.5, _BOUGH), (0.9, _SPRAY), (0.4, _TWIG))
    fields = [shared + sum(weight * _clumps(random, spacing) for weight, spacing in own) for _ in range(_LAYERS)]
    ranks = np.stack([(field.ravel().argsort().argsort() + 0.5) / field.size for field in fields], axis=-1)
    thresholds = np.linspace(1, -1 / _CONTRAST, 48)
    chances = np.clip(_CONTRAST * (ranks[::5] - thresholds[:, None, None]), 0, 1)
    coverages = 1 - ((1 - _LEAF_AREA * chances).prod(axis=-1) ** _SHEETS).mean(axis=-1)
    texels = np.pad(ranks, ((0, 0), (0, 1))).reshape(1, _SIDE, _SIDE, 4).astype(np.float16)
    return Foliage(StaticTexture("foliage", "rgba16float", (texels,)), thresholds, coverages)


def foliage_constants() -> Symbols:
    """The shape and the number of the leaves, as WGSL constants for shaders/lighting/canopy/leaves.wgsl."""
    shape = constants(LEAF_LENGTH=_LEAF_LENGTH, LEAF_WIDTH=_LEAF_WIDTH, NARROWEST=_NARROWEST, LEAF_AREA=_LEAF_AREA)
    return shape | constants(TILE_LEAVES=float(TILE_LEAVES), LAYERS=_LAYERS, SHEETS=_SHEETS, CONTRAST=_CONTRAST)


def _clumps(random: np.random.Generator, spacing: float) -> Floats:
    """A tile of band-limited Gaussian noise with a deviation of 1, whose peaks are about `spacing` leaves apart."""
    frequencies = np.fft.fftfreq(_SIDE, 1 / _SIDE) * spacing / TILE_LEAVES
    radii = np.hypot(*np.meshgrid(frequencies, frequencies))
    field = np.fft.ifft2(np.fft.fft2(random.normal(size=(_SIDE, _SIDE))) * radii * np.exp(-(radii**2))).real
    return np.asarray(field / field.std())
