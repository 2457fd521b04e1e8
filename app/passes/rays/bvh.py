"""Offers shaders a scene's two-level BVH."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ...graph.nodes.contract import PortValue
from ...graph.nodes.resources import Buffer, StaticBuffer
from ...graph.nodes.symbols import Symbol, Symbols
from ...scene.flatten import still_parts
from ...scene.geometry import BatchKey
from ...scene.material import Material
from ...scene.objects import instances_among
from ...scene.scene_bvh import ROW, SceneBvh, build_scene_bvh
from ...sdk import Builder, Function, SceneAssets, Struct, constants
from .refit import refitted

# Flags beside a material's index, as in shaders/rays/bvh.wgsl.
_SEE_THROUGH, _ONE_SIDED, _GLASS = 1 << 31, 1 << 30, 1 << 29
_STACK_SIZES = 40, 64, 128  # only a few, so that scenes share a compiled shader
_ROOTS = Struct("BvhRoots", merged="u32", still="u32", moving="u32", first_template="u32", offset="vec3f")


@dataclass(frozen=True)
class _Wanted:
    """All that a BVH depends on. An edit of lights, or of materials' colours, leaves it equal."""

    positions: object  # the scene's buffer, which stands for all its geometry
    chosen: bytes
    materials: tuple[int, ...]
    assets: SceneAssets = field(compare=False)


def chosen_instances(assets: SceneAssets, only_baked: bool) -> NDArray[np.bool_]:
    """Which of a scene's instances rays can hit: all that are shown, or only those that a bake includes."""
    scene, parts = assets.scene, assets.geometry.parts
    wanted = set(still_parts(scene) if only_baked else scene.parts)
    chosen = np.repeat(np.array([part in wanted for part in parts], bool), [len(part.transforms) for part in parts])
    return np.asarray(chosen & ~instances_among(parts, scene.hidden))


def bvh_of(assets: SceneAssets, only_baked: bool = False) -> tuple[SceneBvh, StaticBuffer]:
    """A scene's BVH and the buffer of its rows. The last two are cached, so all the nodes that trace share one."""
    words = tuple(row | _flags_of(each, assets) for row, each in enumerate(assets.geometry.materials))
    chosen = chosen_instances(assets, only_baked).tobytes()
    return _built(_Wanted(assets.geometry_symbols["positions"], chosen, words or (0,), assets))


def baked_bvh(passes: Builder, assets: SceneAssets) -> Symbols:
    """What rays/bvh reads to trace the part of a scene that a bake includes, in the scene's own coordinates."""
    return _symbols(passes, assets, *bvh_of(assets, only_baked=True), None, own_coordinates=True)


def posed_bvh(passes: Builder, scene: PortValue, own_coordinates: bool = False) -> Symbols:
    """What rays/bvh reads to trace a scene in its current pose. It adds the passes that refit whatever moves.

    Rays are in the shaders' world space, unless they are to be in the scene's `own_coordinates`.
    """
    assets = scene.info_as(SceneAssets)
    bvh, rows = bvh_of(assets)
    return _symbols(passes, assets, bvh, rows, refitted(passes, scene, bvh, rows), own_coordinates)


def lod_bias(assets: SceneAssets) -> dict[str, Symbol]:
    """What rays/start reads. Rays meet the finest meshes, and a coarser level of detail may lie a pixel within them."""
    return constants(LOD_BIAS=float(assets.geometry.details is not None))


@lru_cache(maxsize=2)
def _built(wanted: _Wanted) -> tuple[SceneBvh, StaticBuffer]:
    assets, chosen = wanted.assets, np.frombuffer(wanted.chosen, bool)
    bvh = build_scene_bvh(assets.geometry, chosen, np.array(wanted.materials, np.uint32), assets.scene.pose(0))
    return bvh, StaticBuffer("bvh", ROW, bvh.rows.reshape(-1, 16).view(ROW.dtype).ravel())


def _flags_of(material: Material, assets: SceneAssets) -> int:
    key = BatchKey.of(material, assets.packing.glass_apart)
    is_one_sided = not material.double_sided and not material.solid
    return _SEE_THROUGH * (key.cutout or material.transmission > 0) + _ONE_SIDED * is_one_sided + _GLASS * key.glass


def _symbols(
    passes: Builder,
    assets: SceneAssets,
    bvh: SceneBvh,
    rows: StaticBuffer,
    moving: Buffer | None,
    own_coordinates: bool,
) -> Symbols:
    values = *bvh.roots, bvh.first_template, assets.geometry.origin * own_coordinates
    roots = dict(zip(_ROOTS.fields, values, strict=True))
    from_either = "if (link & MOVING) != 0u { return moving[link >> 4u]; } " * bool(moving)
    return {
        "bvh": rows,
        **({"moving": moving} if moving else {}),
        "bvh_roots": passes.uniform(_ROOTS, lambda *_: roots, steady=True),
        "bvh_row": Function("(link: u32) -> BvhRow", f"{from_either}return bvh[link >> 4u];"),
        **constants(
            STACK_SIZE=min(size for size in _STACK_SIZES if size >= bvh.stack_size),
            HAS_INSTANCES=bvh.has_instances,
            HAS_DEFORMED=bvh.deformed.size > 0,
            HAS_SEE_THROUGH=any(_flags_of(each, assets) & _SEE_THROUGH for each in assets.geometry.materials),
        ),
    }
