"""Reads glTF materials (glTF 2.0, section 3.9, and the KHR_materials extensions).

Most properties are read from the path that scene/material.py declares for them. Only those that need converting are
named here.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from ..material import Image, Material, Property
from .images import Images
from .items import Item

_SPECULAR_GLOSSINESS = "KHR_materials_pbrSpecularGlossiness"
_REPLACED_BY_SPECULAR_GLOSSINESS = ("pbrMetallicRoughness", "KHR_materials_ior", "KHR_materials_specular")
_CONVERTED = (_SPECULAR_GLOSSINESS, "KHR_materials_emissive_strength", "KHR_materials_unlit", "KHR_materials_volume")
_DECLARED = (each.gltf.partition(".")[0] for each in Material.properties().values())
MATERIAL_EXTENSIONS = tuple(sorted({*_CONVERTED, *(name for name in _DECLARED if name.startswith("KHR_"))}))


class Materials:
    """Reads a file's materials. Each is read once, and shared by all the primitives that use it."""

    def __init__(self, images: Images) -> None:
        self._map = images.map
        self._materials = {"": Material("default")}

    def of(self, primitive: Item) -> Material:
        """Returns a primitive's material, or the default material if it names none."""
        if "material" not in primitive:
            return self._materials[""]
        item = primitive.follow("material", "materials")
        if item.path not in self._materials:
            is_old = _SPECULAR_GLOSSINESS in item.child("extensions")
            values = {
                name: self._read(item, declared)
                for name, declared in Material.properties().items()
                if declared.gltf and not (is_old and declared.gltf.startswith(_REPLACED_BY_SPECULAR_GLOSSINESS))
            }
            older = self._specular_glossiness(item) if is_old else {}
            self._materials[item.path] = Material(**values, **older, **converted_properties(item))
        return self._materials[item.path]

    def _read(self, material: Item, declared: Property) -> Any:
        *path, key = declared.gltf.split(".")
        holder = material
        for name in path:
            holder = holder.extension(name) if name.startswith("KHR_") else holder.child(name)
        if declared.kind == "texture":
            return self._map(holder, key)
        if declared.kind == "flag":
            return holder.get(key, bool, declared.default)
        if isinstance(declared.default, tuple):
            return holder.numbers(key, declared.default)
        low, high = declared.range  # exporters overshoot, so a number is clamped rather than refused
        return min(max(holder.number(key, declared.default), low), high)

    def _specular_glossiness(self, material: Item) -> dict[str, Any]:
        """Converts a specular-glossiness material to a dielectric of IOR 0, whose specular colour is its whole F0."""
        old = material.extension(_SPECULAR_GLOSSINESS)
        gloss, packed = old.fraction("glossinessFactor", 1), self._map(old, "specularGlossinessTexture")
        roughness_map = None
        if packed:
            roughness = np.rint(255 - gloss * packed.image.pixels[..., 3:]).astype(np.uint8)
            roughness_map = replace(packed, image=Image(np.broadcast_to(roughness, packed.image.pixels.shape)))
        return {
            "base_color": old.numbers("diffuseFactor", (1, 1, 1, 1)),
            "base_color_map": self._map(old, "diffuseTexture"),
            "metallic": 0,
            "roughness": 1 if packed else 1 - gloss,
            "metallic_roughness_map": roughness_map,
            "ior": 0,
            "specular_color": old.numbers("specularFactor", (1, 1, 1)),
            "specular_color_map": packed,
        }


def converted_properties(material: Item) -> dict[str, Any]:
    """Reads the properties that glTF stores in a different form from `Material`."""
    mode = material.among("alphaMode", {name: name for name in ("OPAQUE", "MASK", "BLEND")}, "OPAQUE")
    strength = material.extension("KHR_materials_emissive_strength").number("emissiveStrength", 1)
    volume = material.extension("KHR_materials_volume")
    left = np.clip(volume.numbers("attenuationColor", (1, 1, 1)), 1e-6, 1)
    return {
        "name": material.get("name", str, material.path),
        "emissive": tuple(min(max(strength * v, 0), 1e30) for v in material.numbers("emissiveFactor", (0, 0, 0))),
        "alpha_cutoff": material.number("alphaCutoff", 0.5) if mode == "MASK" else None,
        "blended": mode == "BLEND",
        "unlit": "KHR_materials_unlit" in material.child("extensions"),
        "solid": volume.number("thicknessFactor", 0) > 0,
        "absorption": tuple((-np.log(left) / max(volume.number("attenuationDistance", 1e30), 1e-9)).tolist()),
    }
