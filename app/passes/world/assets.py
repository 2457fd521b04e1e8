"""A scene, loaded and packed for shaders."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

from ...graph.resources import Bundle, Resource, Table
from ...scene.geometry import Geometry, pack_geometry
from ...scene.library import BUILT_IN, load_scene
from ...scene.model import Scene
from .deform import deform_tables
from .light_table import light_table
from .material_tables import material_table, pack_maps


@dataclass(frozen=True, eq=False)
class SceneAssets:
    scene: Scene
    geometry: Geometry
    resources: dict[str, Resource]
    maps_wgsl: str
    glows: bool  # some material is emissive


def assets_of(scene: Bundle) -> SceneAssets:
    """From what a scene port carries."""
    assert isinstance(scene.facts, SceneAssets)
    return scene.facts


@lru_cache(maxsize=2)
def load_assets(
    source: str, animation: str, blocks: int, simplify: bool, version: object, max_side: int, anisotropy: int
) -> SceneAssets:
    """`version` only tells the cache when the file has changed."""
    scene = load_scene(source, animation, blocks)
    geometry = pack_geometry(scene, simplify and source not in BUILT_IN)
    maps, maps_wgsl = pack_maps(geometry.materials, max_side, anisotropy)
    tables = (
        Table("positions", "Position", geometry.positions),
        Table("vertices", "Vertex", geometry.vertices),
        Table("triangles", "array<u32, 3>", geometry.triangles),
        Table("casters", "array<u32, 3>", geometry.casters),
        Table("instances", "Instance", geometry.instances),
        Table("clusters", "Cluster", geometry.clusters),
        Table("meshlets", "Meshlet", geometry.meshlets),
        *([] if geometry.details is None else [Table("details", "Detail", geometry.details)]),
        material_table(geometry.materials),
        light_table(scene.lights, geometry.origin),
        *deform_tables(geometry.deformed),
    )
    glows = any(any(material.emissive) for material in geometry.materials)
    return SceneAssets(scene, geometry, {**{table.name: table for table in tables}, **maps}, maps_wgsl, glows)
