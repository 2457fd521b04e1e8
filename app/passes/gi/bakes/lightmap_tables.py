"""Packs lightmaps into the textures and the storage buffers that shaders/gi/lightmaps reads."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....graph.nodes.resources import StaticBuffer
from ....graph.nodes.symbols import Symbols
from ....media.blocks import BC6H
from ....scene.geometry import Geometry
from ....scene.model import Mesh, Scene
from ....sdk import SceneAssets, StaticTexture
from .lightmap_model import Charts, Layout, meshes_of, receivers
from .lightmap_store import read_lightmaps


@dataclass(frozen=True, eq=False)
class LightmapTables:
    """Lightmaps, ready for the GPU."""

    layout: Layout
    irradiance: StaticTexture  # an array of the layers
    slopes: StaticTexture
    hours: tuple[float, ...]  # the hours at which daylight was baked
    night: dict[str, int]  # the index of each of `BakedLightmaps.night` among the layers


@lru_cache(maxsize=2)
def load_lightmaps(folder: Path, version: object) -> LightmapTables:
    """Reads lightmaps. `version` is only part of the cache's key, so that changed files are read again."""
    baked = read_lightmaps(folder)
    return LightmapTables(
        baked.layout,
        StaticTexture("lightmap irradiance", BC6H, (baked.irradiance,), is_array=True),
        StaticTexture("lightmap slopes", BC6H, (baked.slopes,), is_array=True),
        baked.hours,
        {name: index for index, name in enumerate(baked.night, 1 + 2 * len(baked.hours))},
    )


@lru_cache(maxsize=2)
def lookup_tables(layout: Layout, assets: SceneAssets) -> tuple[Symbols, int]:
    """The buffers by which gi/lightmaps/lookup finds a triangle's texels, and how many instances have lost theirs.

    The scene may have been edited since it was loaded. An instance keeps its lightmap while it has the same mesh, and
    stands still in the same place.
    """
    geometry, loaded = assets.geometry, assets.as_loaded.scene
    charts = dict(zip(meshes_of(receivers(loaded)), layout.charts, strict=True))
    places = _regions_by_place(loaded, charts)
    owners = [
        (part.mesh, transform.tobytes()) if part.transform_index is None else None
        for part in geometry.parts
        for transform in part.transforms
    ]
    # Each instance's row has its first region's row and its number of charts, or zeros. The regions follow.
    rows = np.array([places.get(owner, (0, 0)) for owner in owners], np.uint32).reshape(-1, 2)
    rows[:, 0] += np.uint32(len(rows)) * (rows[:, 1] > 0)
    buffers = (
        StaticBuffer("regions", "vec2u", np.vstack([rows, layout.regions.view(np.uint32)])),
        StaticBuffer("chart_corners", "array<vec2u, 3>", _corner_table(geometry, charts)),
    )
    return {buffer.name: buffer for buffer in buffers}, len(places.keys() - owners)


def _regions_by_place(scene: Scene, charts: dict[Mesh, Charts]) -> dict[object, tuple[int, int]]:
    """The first region and the number of charts of each baked instance, by its mesh and its transform."""
    places: dict[object, tuple[int, int]] = {}
    first = 0
    for part in receivers(scene):
        total = charts[part.mesh].total
        for transform in part.transforms:
            places[part.mesh, transform.tobytes()] = first, total
            first += 2 * total
    return places


def _corner_table(geometry: Geometry, charts: dict[Mesh, Charts]) -> NDArray[np.uint32]:
    """The packed UV and the chart of each corner of `geometry.triangles`, at every level of detail."""
    table = np.zeros((len(geometry.triangles), 3, 2), np.uint32)
    clusters = geometry.clusters[np.argsort(geometry.clusters["instance"], kind="stable")]
    firsts = np.cumsum([0, *(len(part.transforms) for part in geometry.parts)])
    bounds = np.searchsorted(clusters["instance"], [firsts[:-1], firsts[:-1] + 1]).T
    for mesh, (start, end) in {part.mesh: span for part, span in zip(geometry.parts, bounds, strict=True)}.items():
        if mesh not in charts or start == end:
            continue
        own, count = clusters[start:end], len(mesh.triangles)
        steps = np.arange(own["count"].max())
        rows = np.sort((own["first_triangle"][:, None] + steps)[steps < own["count"][:, None]])  # the finest first
        ids, uvs = charts[mesh]
        finest = np.stack([uvs.view(np.uint32)[..., 0], np.repeat(ids[:, None], 3, axis=1)], axis=2)
        table[rows[:count]] = finest
        if len(rows) > count:
            table[rows[count:]] = coarser_corners(
                geometry.triangles[rows[:count]], finest, geometry.triangles[rows[count:]]
            )
    return table


def coarser_corners(triangles: NDArray[Any], corners: NDArray[np.uint32], coarser: NDArray[Any]) -> NDArray[np.uint32]:
    """The rows of `_corner_table` for simplified triangles, given those of the `triangles` whose vertices they share.

    A vertex on a chart's border lies in several charts. A triangle's corners take one that they all lie in, if they
    can, and otherwise each keeps one of its own.
    """
    corners = corners.reshape(-1, 2)
    keys, sources = np.unique(triangles.ravel().astype(np.int64) << 32 | corners[:, 1], return_index=True)

    def nearest(charts: NDArray[Any] | int) -> tuple[NDArray[np.uint32], NDArray[np.bool_]]:
        wanted = coarser.astype(np.int64) << 32 | charts
        at = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
        return corners[sources[at]], np.all(keys[at] == wanted, axis=1)

    own = nearest(0)[0]
    chosen = own.copy()
    for corner in range(3):
        shared, is_shared = nearest(own[:, corner, 1:])
        chosen[is_shared] = shared[is_shared]
    return chosen
