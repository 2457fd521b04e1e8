"""Estimates how much of a bake's sky light came from the ground beyond the scene, so that it can follow the sun.

A bake's sky layers were traced with that ground sunlit, and do not keep its light apart. But each probe knows in which
directions it sees out of the scene, and those below the horizon are the ground. See shaders/gi/probes/ground.wgsl.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....scene.model import Floats
from .model import HARMONICS, Bake

_DIRECTIONS = 128
_NARROWEST = 8  # an opening is spread over at least this many directions
_COSINE_LOBE = np.array([1, *[2 / 3] * 3, *[1 / 4] * 5], np.float32)  # its weight for each harmonic


def ground_shares(bake: Bake) -> NDArray[Any]:
    """Estimates the ground's part in a bake's sky light, as two rows over the probes' harmonics and the cubes' texels.

    The first is the visibility of the ground, as harmonics of irradiance; it is 0 for a cube, which holds no sky. The
    second is the ground's share of the light that has bounced, if it were as bright as the sky.
    """
    terms, is_below = _harmonic_terms()
    # Nine harmonics blur an opening across the horizon. It is taken as the likeliest directions that make up its area.
    likelihood = (bake.sky_seen / _COSINE_LOBE).astype(np.float32) @ terms.T
    area = _DIRECTIONS * np.clip(bake.sky_seen[:, :1], 0, 1).astype(np.float32)
    spread = np.maximum(np.rint(area), _NARROWEST)
    least = np.take_along_axis(np.sort(likelihood), _DIRECTIONS - spread.astype(int), axis=1)
    is_open = (likelihood >= least) * (area / spread)
    projection = terms * _COSINE_LOBE / (terms**2).sum(axis=0)
    ground, both = (is_open * is_below) @ projection, is_open @ projection

    # A surface that a probe sees faces it, and is taken to be lit as the probe is from behind.
    facing = (1 - is_open) @ _harmonic_terms(-1)[0]
    lit = np.maximum(np.column_stack([(facing * each).sum(axis=1) for each in (ground, both)]), 0)
    # Far from any opening a probe learns little, so there the whole scene's share counts.
    lit += (lit * bake.usable[:, None]).mean(axis=0)
    bounced = np.minimum(lit[:, 0] / (lit[:, 1] + 1e-9), 1)
    of_cubes = np.repeat(bounced[list(bake.cube_probes)], bake.cube_sky.shape[1])
    return np.block([[ground.ravel(), 0 * of_cubes], [np.repeat(bounced, HARMONICS), of_cubes]])


def _harmonic_terms(sign: int = 1) -> tuple[Floats, Floats]:
    """The terms of shaders/lib/harmonics.wgsl in even directions times `sign`; and 1 for each below the horizon."""
    index = np.arange(_DIRECTIONS)
    y, turn = sign * (1 - (2 * index + 1) / _DIRECTIONS), index * np.pi * (3 - 5**0.5)
    x, z = sign * np.sqrt(1 - y**2) * (np.cos(turn), np.sin(turn))
    terms = np.column_stack([np.ones_like(x), x, y, z, x * y, z * y, x * z, x * x - z * z, 3 * y * y - 1])
    return terms.astype(np.float32), (y < 0).astype(np.float32)
