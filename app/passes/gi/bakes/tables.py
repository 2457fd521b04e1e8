"""Packs a bake into the storage buffers and constants that shaders/gi/probes reads."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....graph.nodes.resources import StaticBuffer
from ....graph.nodes.symbols import Symbols
from ....sdk import Fixed, constants
from ....threads import in_parallel
from ....wgsl.storage import StorageStruct
from .ground import ground_shares
from .model import Bake, Layer
from .store import read_bake

_VOLUME = StorageStruct(
    "ProbeVolume", first="vec3f", first_probe="u32", steps="vec3f", cube_probe="u32", counts="vec3u"
)
# As in shaders/gi/probes/layout.wgsl.
_TILE, _TILES_A_ROW, _MIXED_WIDTH = 7, 256, 1024
_STORED = 1 / 16


@dataclass(frozen=True, eq=False)
class BakeTables:
    """A bake, packed for the GPU, with the sizes of the textures that the probes node makes from it."""

    symbols: Symbols  # the buffers and constants for the shaders
    hours: tuple[float, ...]  # the hours at which daylight was baked
    night: dict[str, int]  # the index of each of `Bake.night` among the layers
    probes: int  # how many probes there are
    finest_step: float  # the spacing of the finest volume, in metres
    mixed_extent: Fixed  # the size of the texture that gi/probes/mix writes
    atlas_extent: Fixed  # the size of the texture that gi/probes/atlas writes
    atlas_threads: Fixed  # that pass's threads, of which each writes a column as high as a tile


@lru_cache(maxsize=2)
def load_tables(folder: Path, version: object) -> BakeTables:
    """Reads and packs a bake. `version` is only part of the cache's key, so that changed files are read again."""
    bake = read_bake(folder)
    probes, side = len(bake.usable), bake.cube_distances.shape[1]
    layers, depths, ground = in_parallel(lambda pack: pack(bake), (_layers, _depth_cells, ground_shares))
    if bake.hours:  # the first two layers of daylight have their alpha to spare
        layers[1:3, : ground.shape[1], 3] = ground
    starts = np.cumsum([0, *map(len, bake.volumes)])
    volumes = [
        (volume.first, start, volume.steps, cube, volume.counts)
        for volume, start, cube in zip(bake.volumes, starts, bake.cube_probes, strict=False)
    ]
    tables = (
        StaticBuffer("probe_layers", "vec2u", layers.view(np.uint32)),
        StaticBuffer("probe_volumes", _VOLUME, np.array(volumes, _VOLUME.dtype)),
        StaticBuffer("probe_places", "vec4f", np.column_stack([bake.positions(), bake.usable]).astype(np.float32)),
        StaticBuffer("probe_depths", "vec2u", depths),
    )
    counts = constants(PROBES=probes, VOLUMES=len(volumes), CUBE_SIDE=side, ENTRIES=layers.shape[1])
    return BakeTables(
        {**{table.name: table for table in tables}, **counts},
        bake.hours,
        {name: index for index, name in enumerate(bake.night, len(bake.irradiance))},
        probes,
        min(max(volume.steps) for volume in bake.volumes),
        Fixed(_MIXED_WIDTH, -(-layers.shape[1] // _MIXED_WIDTH)),
        Fixed(_TILE * _TILES_A_ROW, side + _TILE * -(-probes // _TILES_A_ROW)),
        Fixed(_TILE * _TILES_A_ROW, -(-side // _TILE) + -(-probes // _TILES_A_ROW)),
    )


def _layers(bake: Bake) -> NDArray[np.float16]:
    """Packs a bake's light as layers x entries x 4.

    The entries are each probe's harmonics, then each cube's levels, then each cube's distances. What does not change
    with the light is in the first layer's alpha: the sky's share, and the distances.
    """
    sources = [*map(Layer, bake.irradiance, bake.cubes), *bake.night.values()]
    count, lit = len(sources), (bake.irradiance[0].size + bake.cubes[0].size) // 3
    layers = np.zeros((count, lit + bake.cube_distances.size, 4), np.float16)

    def fill(layer: int) -> None:
        lights = np.vstack([each.reshape(-1, 3) for each in sources[layer]])
        halves = np.clip(lights if layer else lights * _STORED, -6e4, 6e4).astype(np.float16)
        for channel in range(3):  # numpy is slow over an innermost axis of three
            layers[layer, :lit, channel] = halves[:, channel]

    in_parallel(fill, range(count))
    layers[0, :lit, 3] = np.concatenate([bake.sky_seen.ravel(), bake.cube_sky.ravel()])
    layers[0, lit:, 3] = np.minimum(bake.cube_distances.ravel() / bake.volumes[0].steps[0], 6e4)
    return layers


def _depth_cells(bake: Bake) -> NDArray[Any]:
    """Packs the four means, then the four deviations, around each cell of the depth maps, so one load can filter it."""
    texels = np.rint(bake.depths * 255).astype(np.uint8)
    corners = texels[:, :-1, :-1], texels[:, :-1, 1:], texels[:, 1:, :-1], texels[:, 1:, 1:]
    return np.stack(corners, axis=-1, out=np.empty((*corners[0].shape, 4), np.uint8))
