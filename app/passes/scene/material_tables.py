"""Packs materials for shaders: a storage buffer, texture arrays, and generated functions that sample those arrays."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np

from ...graph.nodes.contracts.scene import Packing
from ...graph.nodes.resources import StaticBuffer
from ...graph.nodes.symbols import Constant, Symbol
from ...scene.material import Material, TextureMap, material_rows
from ...scene.model import Scene
from ...scene.texture_arrays import Use, decoding_warnings, pack_images
from ...sdk import Function, Module, Sampler, StaticTexture
from ...wgsl.storage import StorageStruct

# One texture of one material. `to_u` and `to_v` are the rows of its UV transform. `lookup` selects its array and
# sampler, and is 0 where there is no texture. `layer_and_set` is twice its array layer, plus its UV set;
# from bit 16 up it holds `Use.cutoff`.
_MAP = StorageStruct("Map", to_u="vec3f", lookup="u32", to_v="vec3f", layer_and_set="u32")
_ADDRESS_MODES = {"repeat": "repeat", "clamp": "clamp-to-edge", "mirror": "mirror-repeat"}
MAX_SAMPLERS = 16

_LOOKUP = """
    let map = {slot}_map(material);
    let at = map_position(map, coordinates);
    switch map.lookup {{
{cases}        default {{}}
    }}
"""
_CASE = "        case {}u {{ return textureSampleGrad(array_{}, sampler_{}, at.uv, at.layer, at.ddx, at.ddy); }}\n"
_CUTOUT_CASE = """\
        case {0}u {{
            let level = select(0.0, {1}, has_coverage);
            return vec2f(textureSampleLevel(array_{2}, sampler_{3}, at.uv, at.layer, level).a, level);
        }}
"""
_CUTOUT_LEVELS = {"linear": "{}", "nearest": "round({})", None: "0.0"}  # the level that each mip filter reads


def material_symbols(scene: Scene, materials: tuple[Material, ...], packing: Packing) -> dict[str, Symbol]:
    """Returns all the symbols that a shader needs to evaluate `materials`, which are in the order of their rows."""
    materials = materials or (Material(),)  # WebGPU cannot bind an empty buffer
    rows = material_rows(materials, scene.material_tags)
    return {
        "materials": StaticBuffer("materials", materials[0].struct(), rows),
        **{f"TAG_{tag.upper()}": Constant(1 << bit) for bit, tag in enumerate(scene.material_tags)},
        **({"interfaces/base_color": Module.at(scene.base_color_shader)} if scene.base_color_shader else {}),
        **_texture_symbols(materials, packing),
    }


def texture_warnings(materials: tuple[Material, ...], packing: Packing) -> list[str]:
    """Says which of the materials' compressed textures are held uncompressed, and why."""
    uses = dict.fromkeys(use for *_, use in _textures_of(materials))
    return decoding_warnings(list(uses), packing.max_side, packing.max_arrays)


def _slots_of(material: Material) -> dict[str, bool]:
    """Returns the names of a material's texture slots, and whether each is sRGB-encoded."""
    declared = material.properties().items()
    return {name.removesuffix("_map"): each.srgb for name, each in declared if each.kind == "texture"}


def _textures_of(materials: tuple[Material, ...]) -> list[tuple[int, str, TextureMap, Use]]:
    """Returns each texture of each material: its row of `maps`, its slot, the map, and how that uses its image."""
    slots = _slots_of(materials[0]) if materials else {}
    return [
        (index * len(slots) + offset, slot, texture, Use(texture.image, srgb, _cutoff_of(material, slot)))
        for index, material in enumerate(materials)
        for offset, (slot, srgb) in enumerate(slots.items())
        if (texture := getattr(material, f"{slot}_map"))
    ]


def _texture_symbols(materials: tuple[Material, ...], packing: Packing) -> dict[str, Symbol]:
    """Returns the texture arrays, their samplers, and the functions `<slot>_map` and `<slot>_texel` for each slot.

    It also returns `cutout_texel`, which shaders/raster/alpha.wgsl describes.
    """
    is_srgb, used = _slots_of(materials[0]), _textures_of(materials)
    arrays, places = _arrays(tuple(dict.fromkeys(use for *_, use in used)), packing.max_side, packing.max_arrays)
    keep_filters = len({_sampler_of(texture, packing) for _, _, texture, _ in used}) <= MAX_SAMPLERS

    rows = np.zeros(len(materials) * len(is_srgb), _MAP.dtype)
    samplers: dict[Sampler, int] = {}
    lookups: dict[str, dict[tuple[int, int], int]] = {slot: {} for slot in is_srgb}
    cutout_cases: dict[int, str] = {}
    for row, slot, texture, use in used:
        sampler = _sampler_of(texture if keep_filters else TextureMap(texture.image, texture.wrap), packing)
        array, layer = places[use]
        pair = array, samplers.setdefault(sampler, len(samplers))
        lookup = lookups[slot].setdefault(pair, len(lookups[slot]) + 1)
        packed = 2 * layer + texture.uv_set + ((use.cutoff or 0) << 16)
        rows[row] = texture.transform[0], lookup, texture.transform[1], packed
        if use.cutoff is not None:
            level = _CUTOUT_LEVELS[sampler.mip_filter].format(f"cutout_level(at, textureDimensions(array_{array}))")
            cutout_cases[lookup] = _CUTOUT_CASE.format(lookup, level, *pair)

    symbols: dict[str, Symbol] = {"maps": StaticBuffer("maps", _MAP, rows)}
    symbols |= {f"sampler_{index}": sampler for sampler, index in samplers.items()}
    symbols |= {f"array_{index}": array for index, array in enumerate(arrays)}
    for offset, slot in enumerate(is_srgb):
        cases = "".join(_CASE.format(lookup, *pair) for pair, lookup in lookups[slot].items())
        body = _LOOKUP.format(slot=slot, cases=cases) if cases else ""
        symbols[f"{slot}_map"] = Function(
            "(material: u32) -> Map", f"return maps[material * {len(is_srgb)}u + {offset}u];"
        )
        symbols[f"{slot}_texel"] = Function(
            "(material: u32, coordinates: Coordinates) -> vec4f", f"{body}return vec4f(1.0);"
        )
    body = _LOOKUP.format(slot="base_color", cases="".join(cutout_cases.values())) if cutout_cases else ""
    symbols["cutout_texel"] = Function(
        "(material: u32, coordinates: Coordinates, has_coverage: bool) -> vec2f", f"{body}return vec2f(1.0, 0.0);"
    )
    return symbols


def _sampler_of(texture: TextureMap, packing: Packing) -> Sampler:
    wrap = _ADDRESS_MODES[texture.wrap[0]], _ADDRESS_MODES[texture.wrap[1]]
    is_linear = not texture.nearest and texture.minify == texture.mip_filter == "linear"  # as anisotropy requires
    return Sampler(
        wrap,
        "nearest" if texture.nearest else "linear",
        packing.anisotropy if is_linear else 1,
        minify=texture.minify,
        mip_filter=texture.mip_filter,
    )


def _cutoff_of(material: Material, slot: str) -> int | None:
    """Returns the least alpha of a texture, in 255ths, that passes its alpha test; or None if it is not tested."""
    if slot != "base_color" or material.alpha_cutoff is None or material.blended:
        return None
    return math.ceil(255 * min(max(material.alpha_cutoff / max(material.base_color[3], 1e-6), 0), 1))


@lru_cache(maxsize=2)
def _arrays(
    uses: tuple[Use, ...], max_side: int, max_arrays: int
) -> tuple[list[StaticTexture], dict[Use, tuple[int, int]]]:
    """Packs images into texture arrays. They are cached, so that an edited scene shares them with its original."""
    arrays, places = pack_images(list(uses), max_side, max_arrays)
    return [StaticTexture("of a material", each.format, each.levels, is_array=True) for each in arrays], places
