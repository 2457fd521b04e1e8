"""A scene as shaders see it: tables, texture arrays, and the code that picks among those arrays."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ...graph.resources import Picture, Resource, Sampler, Table
from ...scene.geometry import Geometry, pack_geometry
from ...scene.library import load_scene
from ...scene.model import Material, Scene, TextureMap
from ...scene.texture_arrays import pack_images

# Rows as shaders/geometry/tables.wgsl declares them.
MATERIAL = np.dtype(
    [("base_color", "f4", 4), ("emissive", "f4", 3), ("alpha_cutoff", "f4")]
    + [(name, "f4") for name in ("metallic", "roughness", "normal_scale", "occlusion_strength")]
)
MAP = np.dtype([("u", "f4", 3), ("lookup", "u4"), ("v", "f4", 3), ("layer_and_set", "u4")])

# The maps of a material, in the order of its rows, and whether each is sRGB.
SLOTS = {"base_color": True, "metallic_roughness": False, "normal": False, "occlusion": False, "emissive": True}

_ADDRESS_MODES = {"repeat": "repeat", "clamp": "clamp-to-edge", "mirror": "mirror-repeat"}
_MAX_SAMPLERS = 16

_SLOT_FUNCTION = """\
fn {slot}_texel(material: u32, coordinates: Coordinates) -> vec4f {{
    let map = maps[material * {count}u + {index}u];
    let at = map_position(map, coordinates);
    switch map.lookup {{
{cases}        default {{ return vec4f(1.0); }}
    }}
}}
"""
_CASE = "        case {}u {{ return textureSampleGrad(array_{}, sampler_{}, at.uv, at.layer, at.ddx, at.ddy); }}\n"


@dataclass(frozen=True, eq=False)
class SceneAssets:
    scene: Scene
    geometry: Geometry
    resources: dict[str, Resource]
    maps_wgsl: str  # defines `<slot>_texel` for each slot


@lru_cache(maxsize=2)
def load_assets(source: str, version: object, max_side: int, anisotropy: int) -> SceneAssets:
    """`version` only tells the cache when the file has changed."""
    scene = load_scene(source)
    geometry = pack_geometry(scene)
    maps, maps_wgsl = _pack_maps(geometry.materials, max_side, anisotropy)
    tables = (
        Table("positions", "Position", geometry.positions),
        Table("vertices", "Vertex", geometry.vertices),
        Table("triangles", "array<u32, 3>", geometry.triangles),
        Table("casters", "array<u32, 3>", geometry.casters),
        Table("instances", "Instance", geometry.instances),
        Table("clusters", "Cluster", geometry.clusters),
        _material_table(geometry.materials),
    )
    return SceneAssets(scene, geometry, {**{table.name: table for table in tables}, **maps}, maps_wgsl)


def _material_table(materials: tuple[Material, ...]) -> Table:
    rows = [
        (m.base_color, m.emissive, m.alpha_cutoff or 0, m.metallic, m.roughness, m.normal_scale, m.occlusion_strength)
        for m in materials or (Material(),)
    ]
    return Table("materials", "Material", np.array(rows, MATERIAL))


def _pack_maps(materials: tuple[Material, ...], max_side: int, anisotropy: int) -> tuple[dict[str, Resource], str]:
    used: list[tuple[int, str, TextureMap]] = [
        (index * len(SLOTS) + offset, slot, texture)
        for index, material in enumerate(materials)
        for offset, slot in enumerate(SLOTS)
        if (texture := getattr(material, f"{slot}_map"))
    ]
    arrays, places = pack_images(list(dict.fromkeys((t.image, SLOTS[slot]) for _, slot, t in used)), max_side)
    keep_nearest = len({(texture.wrap, texture.nearest) for _, _, texture in used}) <= _MAX_SAMPLERS

    rows = np.zeros(max(len(materials), 1) * len(SLOTS), MAP)
    samplers: dict[Sampler, int] = {}
    lookups: dict[str, dict[tuple[int, int], int]] = {slot: {} for slot in SLOTS}  # 0 is kept for "no map"
    for row, slot, texture in used:
        wrap = _ADDRESS_MODES[texture.wrap[0]], _ADDRESS_MODES[texture.wrap[1]]
        sampler = Sampler(wrap, "nearest") if texture.nearest and keep_nearest else Sampler(wrap, "linear", anisotropy)
        array, layer = places[texture.image, SLOTS[slot]]
        pair = array, samplers.setdefault(sampler, len(samplers))
        lookup = lookups[slot].setdefault(pair, len(lookups[slot]) + 1)
        rows[row] = texture.transform[0], lookup, texture.transform[1], 2 * layer + texture.uv_set

    resources: dict[str, Resource] = {"maps": Table("maps", "Map", rows)}
    resources |= {f"sampler_{index}": sampler for sampler, index in samplers.items()}
    for index, packed in enumerate(arrays):
        texel_format = "rgba8unorm-srgb" if packed.srgb else "rgba8unorm"
        resources[f"array_{index}"] = Picture("of a material", texel_format, packed.levels, is_array=True)
    functions = [
        _SLOT_FUNCTION.format(
            slot=slot,
            index=index,
            count=len(SLOTS),
            cases="".join(_CASE.format(lookup, *pair) for pair, lookup in lookups[slot].items()),
        )
        for index, slot in enumerate(SLOTS)
    ]
    return resources, "".join(functions)
