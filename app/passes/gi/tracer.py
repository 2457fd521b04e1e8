"""The path tracer's scene data, for shaders/gi/tracer: its BVH, its materials, and a CDF for sampling lights.

The reference node and the baker share it.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ...graph.nodes.builder import Readable
from ...graph.nodes.contract import PortValue
from ...graph.nodes.contracts.lighting import LAMP_SCALE
from ...graph.nodes.resources import StaticBuffer
from ...graph.nodes.symbols import Symbols
from ...scene.flatten import placed_areas, placed_lights
from ...scene.lights import LAMP, brightest_first, lamp_rows
from ...scene.material import Material
from ...scene.model import Floats, Light, Pose
from ...sdk import (
    LAYERS,
    LIGHT,
    LIGHTS,
    SCENE,
    Builder,
    FileError,
    Input,
    LightInfo,
    Module,
    SceneAssets,
    SceneNode,
    StaticTexture,
    Struct,
    constants,
)
from ...wgsl.storage import StorageStruct
from ..lighting.dfg_lut import dfg_lut
from ..raster.gbuffer import extensions_of, layer_symbols, scales_from
from ..rays.bvh import baked_bvh, bvh_of, chosen_instances, posed_bvh
from ..scene.detail_layers import hashed_detail

_CDF_ENTRY = StorageStruct("CdfEntry", face="vec2u", until="f32")  # `until` is the cumulative probability
_NO_CDF = StaticBuffer("cdf", _CDF_ENTRY, np.zeros(1, _CDF_ENTRY.dtype))
_EMITTERS = Struct("Emitters", count="u32", power="f32")  # uniforms, so that scenes share a compiled shader
_MAX_EMITTERS = 8_000_000  # emissive triangles, counting every instance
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
        surfaces: Readable
        if animated:
            passes.time()
            pose_key = passes.specialise_on(lambda node, frame: _PoseKey.of(frame.state(node.scene, Pose)))
            surfaces = posed_bvh(passes, scene, own_coordinates=True), _surfaces_of(scene)
        else:
            assets = assets.as_loaded
            surfaces = (
                baked_bvh(passes, assets),
                assets.material_symbols,
                {"vertices": assets.geometry_symbols["vertices"]},
            )
        tables, emitters = _tables(assets, pose_key, passes.info(self.light, LightInfo).panorama)
        return (
            self.light,
            _lamp_scale(passes, passes.value(self.lights) if passes.optional(self.lights) else None),
            scales_from(passes, self.layers),
            {"dfg_lut": dfg_lut(), "emitters": passes.uniform(_EMITTERS, lambda *_: emitters, steady=True)},
            tables,
            surfaces,
            constants(ROULETTE_START=2 if animated else 1),  # a bake's first ray has already left a surface
        )


def _surfaces_of(scene: PortValue) -> Readable:
    """A scene port without its lamps, and with its detail from hashes, as the tracer has no texture to spare."""
    kept = {name: member for name, member in scene.members.items() if name not in ("lamps", "detail")}
    return replace(scene, members=kept), hashed_detail(scene)


def real_time_scene(passes: Builder, scene: PortValue, light: PortValue, lights: PortValue | None) -> Readable:
    """What gi/tracer/path reads to follow a scene from frame to frame, in the shaders' world space, but for `u.scales`.

    Emissive surfaces and the sky are not sampled, as their CDF would take the CPU, so only a path's own rays find them.
    """
    assets = scene.info_as(SceneAssets)
    unsampled: Symbols = {
        "cdf": _NO_CDF,
        "emitters": passes.uniform(_EMITTERS, lambda *_: {"count": 0, "power": 1e38}, steady=True),
        "gi/tracer/lamps": Module.at("lighting/posed_lamps"),
        "dfg_lut": dfg_lut(),
        **constants(HAS_EMITTERS=False, SKY_ROWS=0, ROULETTE_START=1),
        **_kinds_in(assets.geometry.materials, assets.scene.lights if lights else ()),
    }
    return (
        _surfaces_of(scene),
        scene.only("lamps"),
        posed_bvh(passes, scene),
        light,
        _lamp_scale(passes, lights),
        unsampled,
    )


def _lamp_scale(passes: Builder, lights: PortValue | None) -> Readable:
    return (
        lights.only("lamp_scale") if lights else {"lamp_scale": passes.uniform(LAMP_SCALE, lambda *_: {"intensity": 0})}
    )


def _kinds_in(materials: Sequence[Material], lights: Sequence[Light]) -> Symbols:
    """Tells shaders/gi/tracer which kinds of material and of light there are."""
    areas = [row for row, light in enumerate(brightest_first(lights), 1) if light.kind == "area"]
    counts = constants(
        HAS_GLASS=any(material.transmission > 0 for material in materials),
        LAMPS=len(lights),
        SAMPLES_EACH_LAMP=len(lights) <= _FEW_LAMPS and any(light.radius or light.kind == "area" for light in lights),
        AREA_LAMPS=max(areas, default=0),
        HAS_ROUND_LAMPS=any(light.radius > 0 for light in lights),
    )
    return {**counts, **layer_symbols(extensions_of(materials))}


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
def _tables(
    assets: SceneAssets, pose_key: _PoseKey | None, environment: StaticTexture | None
) -> tuple[Symbols, dict[str, float]]:
    """The buffers and constants by which shaders/gi/tracer samples lights, and the fields of `_EMITTERS`."""
    pose = pose_key.pose if pose_key else None
    materials = [pose.material(each) if pose else each for each in assets.geometry.materials] or [Material()]
    lights = placed_lights(assets.scene, pose)
    faces, powers = _emitters(assets, pose)
    sky_powers = _environment_powers(environment) if environment else np.zeros((0, 0))
    cdf = np.zeros(len(faces) + sky_powers.size + 1, _CDF_ENTRY.dtype)
    cdf["until"][:-1] = np.concatenate([_cdf_of(powers), _cdf_of(sky_powers.ravel())])
    cdf["face"][: len(faces)] = faces

    symbols = {
        "cdf": StaticBuffer("cdf", _CDF_ENTRY, cdf),
        "lamps": StaticBuffer("lamps", LAMP, lamp_rows(lights, np.zeros(3))),
        **constants(HAS_EMITTERS=len(faces) > 0, SKY_ROWS=len(sky_powers)),
        **_kinds_in(materials, lights),
    }
    return symbols, {"count": len(faces), "power": min(max(powers.sum(), 1e-30), 1e38)}


def _emitters(assets: SceneAssets, posed: Pose | None) -> tuple[NDArray[np.uint32], Floats]:
    """The faces that emit light, in a pose or else of the baked parts, and the power of each."""
    pose, (bvh, _) = posed or Pose(), bvh_of(assets, only_baked=posed is None)
    chosen, first = chosen_instances(assets, only_baked=posed is None), 0
    glowing = []
    for part in assets.geometry.parts:
        own = np.flatnonzero(chosen[first : first + len(part.transforms)])
        if len(own) and (luminance := max(pose.material(part.material).emissive)) > 0:
            glowing.append((part, own, first + own, luminance))
        first += len(part.transforms)
    if (count := sum(len(part.mesh.triangles) * len(own) for part, own, *_ in glowing)) > _MAX_EMITTERS:
        raise FileError(
            f"{assets.scene.name}: its {count:,} emissive triangles are over the limit of {_MAX_EMITTERS:,}."
        )
    faces = [bvh.faces_of(instances, len(part.mesh.triangles)).reshape(-1, 2) for part, _, instances, _ in glowing]
    areas = [luminance * placed_areas(part, own, pose).ravel() for part, own, _, luminance in glowing]
    powers = np.concatenate([np.zeros(0), *areas])
    return np.concatenate([np.zeros((0, 2), np.uint32), *faces])[powers > 0], powers[powers > 0]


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
