"""A bake in memory: grids of irradiance probes, and a reflection probe for each grid. See also docs/probes.md.

A "step" is the spacing of a grid. A "cube" is a reflection probe, although it is stored as an octahedral map.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....scene.model import Box, Floats, Vec3

# These must match layout.wgsl, lookup.wgsl and survey.wgsl in shaders/gi/probes.
HARMONICS = 9  # spherical harmonics (SH) coefficients in a probe
DEPTH_SIDE = 13  # texels along the side of a probe's depth map
DEPTH_REACH = 2.2  # a depth map's range, in steps: enough to cross a cell from a probe that has been moved
ROUGH_SIDES = 33, 17, 9  # the sides of a cube's prefiltered levels, for roughnesses of 0.25, 0.5 and 0.75


@dataclass(frozen=True)
class Volume:
    """A grid of probes, numbered with X counting fastest. It reaches half a step beyond the box that it lights."""

    first: Vec3  # the position of the first probe
    steps: Vec3  # the spacing along each axis, in metres
    counts: tuple[int, int, int]

    @staticmethod
    def around(box: Box, spacing: float) -> Volume:
        """The grid that lights a box, with about this spacing."""
        low, high = np.array(box.low), np.array(box.high)
        cells = np.maximum(np.rint((high - low) / spacing), 1)
        steps = np.maximum((high - low) / cells, spacing / 2)
        first = (low + high - steps * (cells + 1)) / 2
        return Volume(tuple(first.tolist()), tuple(steps.tolist()), tuple((cells + 2).astype(int).tolist()))

    def __len__(self) -> int:
        return math.prod(self.counts)

    def points(self) -> Floats:
        """The grid position of each probe, before any is moved."""
        points: Floats = np.indices(self.counts[::-1]).reshape(3, -1)[::-1].T * np.array(self.steps) + self.first
        return points


class Layer(NamedTuple):
    """The light of one source, shaped as one layer of the `Bake` fields of the same names."""

    irradiance: Floats
    cubes: Floats


@dataclass(frozen=True, eq=False)
class Bake:
    """A scene's baked indirect light.

    The light is kept in layers, so that each can be scaled at run time: first the steady light of lamps and emissive
    surfaces, then the sun's and the sky's at each of `hours`. A bake is complete without its `night` layers.
    """

    volumes: tuple[Volume, ...]  # the grid over the whole scene, then the finer local ones
    hours: tuple[float, ...]
    cube_probes: tuple[int, ...]  # for each volume, the index of the probe at which its cube was captured
    moves: Floats  # probes x 3: each probe's offset from its grid position, in steps
    usable: NDArray[np.bool_]  # for each probe, False if it is inside geometry
    depths: Floats  # probes x side x side x 2: the mean and standard deviation of distance, over `DEPTH_REACH`
    irradiance: Floats  # layers x probes x harmonics x 3: irradiance over π
    sky_seen: Floats  # probes x harmonics: the sky's visibility
    cubes: Floats  # layers x volumes x texels x 3: luminance without the sky itself, for each level in turn
    cube_sky: Floats  # volumes x texels: the share of each texel that is sky
    cube_distances: Floats  # volumes x side x side: the distance to what each texel shows, in metres
    # By name: the sky's light at "dawn", at "dusk" and at "night", and that of the "lamps" that come on at dusk.
    night: Mapping[str, Layer] = field(default_factory=dict)

    def positions(self) -> Floats:
        return positions_of(self.volumes, self.moves)


def steps_of(volumes: tuple[Volume, ...]) -> Floats:
    """The spacing of each probe's grid, as probes x 3."""
    return np.repeat([volume.steps for volume in volumes], [len(volume) for volume in volumes], axis=0)


def positions_of(volumes: tuple[Volume, ...], moves: Floats) -> Floats:
    """The position of each probe, once it is offset by its row of `moves`."""
    positions: Floats = np.concatenate([volume.points() for volume in volumes]) + moves * steps_of(volumes)
    return positions


def octahedral_directions(side: int) -> NDArray[Any]:
    """The direction of each texel of an octahedral map, row by row. The outermost texels lie on the map's edges.

    It matches `oct_decode` in shaders/lib/vectors.wgsl.
    """
    flat = np.stack(np.meshgrid(*[np.linspace(-1, 1, side)] * 2), axis=-1).reshape(-1, 2)
    z = 1 - np.abs(flat).sum(axis=1, keepdims=True)
    points = np.hstack([flat - np.sign(flat) * np.maximum(-z, 0), z])
    return np.asarray(points / np.linalg.norm(points, axis=1, keepdims=True))
