"""The path tracer's scene data, for shaders/gi/tracer: a BVH, its triangles, and a CDF for sampling lights.

The reference node and the baker share it.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...graph.nodes.builder import Readable
from ...graph.nodes.contract import PortValue
from ...graph.nodes.contracts.lighting import LAMP_SCALE
from ...graph.nodes.resources import StaticBuffer
from ...graph.nodes.symbols import Symbols
from ...scene.bvh import MAX_DEPTH, NODE, build_bvh
from ...scene.flatten import Flattened, flatten, placed_lights
from ...scene.geometry import VERTEX
from ...scene.lights import LAMP, lamp_rows
from ...scene.material import Material
from ...scene.model import Floats, Pose
from ...sdk import (
    LAYERS,
    LIGHT,
    LIGHTS,
    SCENE,
    Builder,
    Input,
    LightInfo,
    SceneAssets,
    SceneNode,
    StaticTexture,
    Struct,
    constants,
)
from ...wgsl.storage import StorageStruct
from ..lighting.dfg_lut import dfg_lut
from ..raster.gbuffer import extensions_of, layer_symbols, unit_scales

# One triangle, as three of the `Corner` that shaders/gi/tracer/rays.wgsl declares.
_FACE = np.dtype([("corners", [("point", "f4", 3), ("vertex", "u4")], 3)])
_CDF_ENTRY = StorageStruct("CdfEntry", until="f32", face="u32")  # `until` is the cumulative probability
_EMITTERS = Struct("Emitters", count="u32", power="f32")  # uniforms, so that scenes share a compiled shader
_SEE_THROUGH, _ONE_SIDED = 1 << 31, 1 << 30  # flags in the vertex index of a face's first corner
_FEW_LAMPS = 4  # so few light nodes are each sampled, or a strong rim light would take the key light's samples
_ENVIRONMENT_ROWS = 128  # the most rows in the mip level by which an environment map is importance sampled


class Tracing(SceneNode):
    """The base class of nodes that path trace the scene. It declares their inputs and builds the tracer's data."""

    scene = Input(SCENE)
    light = Input(LIGHT)
    lights = Input(LIGHTS, "The scene's lights. Without them, those lights are off.", optional=True)
    layers = Input(LAYERS, "The materials node's layers, which bring its scales for bumps and emission.", optional=True)

    def traced_scene(self, passes: Builder, animated: bool) -> Readable:
        """Returns everything that gi/tracer/path reads.

        If `animated`, that is the scene in its current pose. Otherwise it is just the static part of the scene as
        loaded.
        """
        scene = passes.value(self.scene)
        assets, pose_key = scene.info_as(SceneAssets), None
        if animated:
            passes.time()
            pose_key = passes.specialise_on(lambda node, frame: _PoseKey.of(frame.state(node.scene, Pose)))
        wear = scene.only("wear", "interfaces/wear", "images") if animated else scene.only()
        panorama = passes.info(self.light, LightInfo).panorama
        tables, emitters = _tables(assets if animated else assets.as_loaded, pose_key, panorama, bool(wear.members))
        unlit = {"lamp_scale": passes.uniform(LAMP_SCALE, lambda *_: {"intensity": 0})}
        return (
            self.light,
            passes.value(self.lights).only("lamp_scale") if passes.optional(self.lights) else unlit,
            passes.value(self.layers).only("scales")
            if passes.optional(self.layers)
            else {"scales": unit_scales(passes)},
            wear,
            {"dfg_lut": dfg_lut(), "emitters": passes.uniform(_EMITTERS, lambda *_: emitters, steady=True)},
            tables,
            _material_symbols(scene) if animated else assets.as_loaded.material_symbols,
        )


def _material_symbols(scene: PortValue) -> PortValue:
    """A scene port's materials and textures, which follow its pose, without the geometry that the tracer packs anew."""
    return replace(scene, members={name: scene.members[name] for name in scene.info_as(SceneAssets).material_symbols})


@dataclass(frozen=True)
class _PoseKey:
    """A pose that is compared and hashed by value, so that it can be a cache's key."""

    numbers: bytes
    changes: str  # to materials and lights
    pose: Pose = field(compare=False)

    @staticmethod
    def of(pose: Pose) -> _PoseKey:
        return _PoseKey(pose.transforms.tobytes() + pose.weights.tobytes(), repr((pose.materials, pose.lights)), pose)


@lru_cache(maxsize=1)
def _bvh_of(assets: SceneAssets, pose_key: _PoseKey | None) -> tuple[Flattened, NDArray[Any], NDArray[np.intp]]:
    """The scene's triangles in world space, the nodes of a BVH over their AABBs, and their order in its leaves."""
    flat = flatten(assets.scene, assets.geometry.materials, pose_key.pose if pose_key else None)
    lows, highs = flat.corners.min(axis=1), flat.corners.max(axis=1)
    slack = 1e-5 * (highs - lows).max(axis=1, keepdims=True) + 2e-7 * np.maximum(-lows, highs)
    return flat, *build_bvh(lows - slack, highs + slack)


@lru_cache(maxsize=1)
def _tables(
    assets: SceneAssets, pose_key: _PoseKey | None, environment: StaticTexture | None, aged: bool
) -> tuple[Symbols, dict[str, float]]:
    """The buffers and constants that shaders/gi/tracer reads, and the fields of `_EMITTERS`.

    If `aged`, the buffers include rest positions, for wear.
    """
    pose = pose_key.pose if pose_key else None
    materials = [pose.material(each) if pose else each for each in assets.geometry.materials] or [Material()]
    lights = placed_lights(assets.scene, pose)
    flat, nodes, order = _bvh_of(assets, replace(pose_key, changes="") if pose_key else None)
    corners, owners = flat.corners[order], flat.materials[order]
    faces = np.zeros(len(order), _FACE)
    faces["corners"]["point"], faces["corners"]["vertex"] = corners, flat.triangles[order]
    faces["corners"]["vertex"][:, 0] |= np.array([_flags_of(material) for material in materials], np.uint32)[owners]
    vertices = flat.vertices.copy()
    vertices["normal"][flat.triangles, 3] = flat.materials[:, None]
    if aged:  # rest positions follow the vertices, as the tracer has no storage buffer binding to spare
        vertices = np.concatenate([vertices, np.zeros_like(vertices)])
        vertices["normal"][len(flat.rests) :, :3] = flat.rests

    areas = 0.5 * np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1)
    powers = areas * np.array([max(material.emissive) for material in materials])[owners]
    emitters = np.flatnonzero(powers > 0)
    sky_powers = _environment_powers(environment) if environment else np.zeros((0, 0))
    cdf = np.zeros(len(emitters) + sky_powers.size + 1, _CDF_ENTRY.dtype)
    cdf["until"][:-1] = np.concatenate([_cdf_of(powers[emitters]), _cdf_of(sky_powers.ravel())])
    cdf["face"][: len(emitters)] = emitters

    lamps = lamp_rows(lights, np.zeros(3))
    buffers = (
        StaticBuffer("nodes", NODE, nodes),
        StaticBuffer("faces", "array<Corner, 3>", faces),
        StaticBuffer("cdf", _CDF_ENTRY, cdf),
        StaticBuffer("vertices", VERTEX, vertices),
        StaticBuffer("lamps", LAMP, lamps[np.argsort(lamps["half_size"][:, 0] == 0, kind="stable")]),  # areas first
    )
    counts = constants(
        FIRST_REST=len(flat.rests) * aged,
        MAX_DEPTH=MAX_DEPTH,
        HAS_EMITTERS=len(emitters) > 0,
        LAMPS=len(lights),
        SAMPLES_EACH_LAMP=len(lights) <= _FEW_LAMPS and any(light.radius or light.kind == "area" for light in lights),
        AREA_LAMPS=sum(light.kind == "area" for light in lights),
        HAS_ROUND_LAMPS=any(light.radius > 0 for light in lights),
        SKY_ROWS=len(sky_powers),
        HAS_SEE_THROUGH=any(_flags_of(material) & _SEE_THROUGH for material in materials),
        HAS_GLASS=any(material.transmission > 0 for material in materials),
    )
    layers = layer_symbols(extensions_of(materials))
    symbols = {**{buffer.name: buffer for buffer in buffers}, **counts, **layers}
    return symbols, {"count": len(emitters), "power": min(max(powers.sum(), 1e-30), 1e38)}


def _flags_of(material: Material) -> int:
    see_through = material.blended or material.alpha_cutoff is not None or material.transmission > 0
    return _SEE_THROUGH * see_through + _ONE_SIDED * (not material.double_sided and not material.solid)


def _environment_powers(environment: StaticTexture) -> Floats:
    """The weight with which each texel of a coarse mip level of the environment map is importance sampled.

    No weight is 0, as filtering spreads light between texels.
    """
    texels = next(level[0] for level in environment.levels if level.shape[1] <= _ENVIRONMENT_ROWS)
    brightness = texels[..., :3].astype(np.float64).max(axis=2)
    widths = np.sin((np.arange(len(texels)) + 0.5) * np.pi / len(texels))
    powers: Floats = (brightness + 0.05 * brightness.mean() + 1e-30) * widths[:, None]
    return powers


def _cdf_of(weights: Floats) -> Floats:
    """The cumulative distribution function (CDF) of a list of weights."""
    shares: Floats = np.cumsum(weights, dtype=np.float64) / max(float(weights.sum(dtype=np.float64)), 1e-300)
    return shares
