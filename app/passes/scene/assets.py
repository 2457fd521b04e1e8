"""Loads scenes and packs them for shaders, and repacks as little as it can after a node's edit."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

import numpy as np

from ...graph.nodes.contracts.scene import Packing
from ...graph.nodes.resources import StaticBuffer
from ...graph.nodes.settings import Settings
from ...graph.nodes.symbols import Symbols
from ...scene.geometry import INSTANCE, POSITION, VERTEX, Geometry, pack_geometry, with_materials
from ...scene.library import BUILT_IN, load_scene
from ...scene.lights import LAMP, lamp_rows
from ...scene.meshlets import CLUSTER, DETAIL, MESHLET
from ...scene.model import Scene
from ...scene.objects import instances_among
from ...scene.samples.lamps import with_unlit_lamps
from ...scene.thin_meshes import ThinMesh
from ...sdk import Module, SceneAssets
from .deform import deform_tables
from .material_tables import material_symbols, texture_warnings

WIDENING = "scene/widening"  # the module that keeps lines and points within a range of pixels


@lru_cache(maxsize=2)
def load_assets(
    source: str, animation: str, blocks: int, showpieces: bool, packing: Packing, version: object, lamps: bool = False
) -> SceneAssets:
    """Loads and packs a glTF file or a built-in scene. `version` only tells the cache when the file has changed."""
    scene = load_scene(source, animation, blocks, showpieces)
    scene = with_unlit_lamps(scene) if lamps else scene
    packing = packing._replace(simplify=packing.simplify and source not in BUILT_IN)
    geometry = pack_geometry(scene, packing.simplify, packing.glass_apart)
    # A table that is too large to bind is held in a texture, which leaves a shader one binding fewer for materials.
    tables = geometry.positions, geometry.vertices, geometry.triangles
    large = sum(table.nbytes > Settings.max_buffer_bytes for table in tables)
    packing = packing._replace(max_arrays=packing.max_arrays - large)
    materials = material_symbols(scene, geometry.materials, packing)
    if decoded := texture_warnings(geometry.materials, packing):
        scene = replace(scene, warnings=(*scene.warnings, *decoded))
    return SceneAssets(
        scene, geometry, source, animation, packing, _geometry_symbols(geometry), materials, _lamps(scene, geometry)
    )


def repacked(assets: SceneAssets, scene: Scene) -> SceneAssets:
    """Returns the assets of an edited scene. An edit of only its materials or lights keeps the geometry's buffers.

    An edit of only its lights keeps the materials' too.
    """
    if vars(scene) | {"lights": (), "varying": ()} == vars(assets.scene) | {"lights": (), "varying": ()}:
        return replace(assets, scene=scene, lamps=_lamps(scene, assets.geometry), original=assets.as_loaded)
    packing = assets.packing
    geometry, buffers = (
        with_materials(assets.geometry, assets.scene, scene, packing.glass_apart),
        assets.geometry_symbols,
    )
    if geometry is None:
        geometry = pack_geometry(scene, packing.simplify, packing.glass_apart)
        buffers = _geometry_symbols(geometry)
    if scene.hidden:  # collapsing instances to a point keeps every other buffer, the bounds and all pipelines
        instances = geometry.instances.copy()
        instances["rows"][np.flatnonzero(instances_among(geometry.parts, scene.hidden))] = 0
        buffers = {**buffers, "instances": StaticBuffer("instances", INSTANCE, instances)}
    return replace(
        assets,
        scene=scene,
        geometry=geometry,
        geometry_symbols=buffers,
        material_symbols=material_symbols(scene, geometry.materials, packing),
        lamps=_lamps(scene, geometry),
        original=assets.as_loaded,
    )


def _lamps(scene: Scene, geometry: Geometry) -> StaticBuffer:
    return StaticBuffer("lamps", LAMP, lamp_rows(scene.lights, geometry.origin))


def _geometry_symbols(geometry: Geometry) -> Symbols:
    buffers = (
        StaticBuffer("positions", POSITION, geometry.positions),
        StaticBuffer("vertices", VERTEX, geometry.vertices),
        StaticBuffer("triangles", "array<u32, 3>", geometry.triangles),
        StaticBuffer("casters", "array<u32, 3>", geometry.casters),
        StaticBuffer("instances", INSTANCE, geometry.instances),
        StaticBuffer("clusters", CLUSTER, geometry.clusters),
        StaticBuffer("meshlets", MESHLET, geometry.meshlets),
        *([] if geometry.details is None else [StaticBuffer("details", DETAIL, geometry.details)]),
        *deform_tables(geometry.deformed),
    )
    is_thin = any(isinstance(part.mesh, ThinMesh) for part in geometry.parts)
    widening = {WIDENING: Module.at("scene/thin_meshes")} if is_thin else {}
    return {**{buffer.name: buffer for buffer in buffers}, **widening}
