"""Reads glTF materials (glTF 2.0, section 3.9, and the KHR_materials extensions)."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from ..model import Image, Material
from .images import Images
from .items import Item

_NAMES = (
    "clearcoat emissive_strength ior iridescence pbrSpecularGlossiness sheen specular transmission unlit volume".split()
)
MATERIAL_EXTENSIONS = tuple(f"KHR_materials_{name}" for name in _NAMES)


class Materials:
    """Gives one object for each material, however often it is used."""

    def __init__(self, images: Images) -> None:
        self._map = images.map
        self._materials = {"": Material("default")}

    def of(self, primitive: Item) -> Material:
        if "material" not in primitive:
            return self._materials[""]
        item = primitive.follow("material", "materials")
        if item.place not in self._materials:
            glossy = "KHR_materials_pbrSpecularGlossiness" in item.child("extensions")
            base = self._specular_glossiness(item) if glossy else self._metallic_roughness(item)
            self._materials[item.place] = Material(
                **self._common(item), **self._layers(item), **self._glass(item), **base
            )
        return self._materials[item.place]

    def _common(self, material: Item) -> dict[str, Any]:
        mode = material.among("alphaMode", {name: name for name in ("OPAQUE", "MASK", "BLEND")}, "OPAQUE")
        strength = material.extension("KHR_materials_emissive_strength").number("emissiveStrength", 1)
        return {
            "name": material.get("name", str, material.place),
            "emissive": tuple(min(max(strength * v, 0), 1e30) for v in material.numbers("emissiveFactor", (0, 0, 0))),
            "emissive_map": self._map(material, "emissiveTexture"),
            "normal_map": self._map(material, "normalTexture"),
            "normal_scale": material.child("normalTexture").number("scale", 1),
            "occlusion_map": self._map(material, "occlusionTexture"),
            "occlusion_strength": material.child("occlusionTexture").share("strength", 1),
            "alpha_cutoff": material.number("alphaCutoff", 0.5) if mode == "MASK" else None,
            "blended": mode == "BLEND",
            "double_sided": material.get("doubleSided", bool, False),
            "unlit": "KHR_materials_unlit" in material.child("extensions"),
        }

    def _metallic_roughness(self, material: Item) -> dict[str, Any]:
        pbr, specular = material.child("pbrMetallicRoughness"), material.extension("KHR_materials_specular")
        return {
            "base_color": pbr.numbers("baseColorFactor", (1, 1, 1, 1)),
            "base_color_map": self._map(pbr, "baseColorTexture"),
            "metallic": pbr.share("metallicFactor", 1),
            "roughness": pbr.share("roughnessFactor", 1),
            "metallic_roughness_map": self._map(pbr, "metallicRoughnessTexture"),
            "ior": min(max(material.extension("KHR_materials_ior").number("ior", 1.5), 0), 1e6),
            "specular": specular.share("specularFactor", 1),
            "specular_map": self._map(specular, "specularTexture"),
            "specular_color": specular.numbers("specularColorFactor", (1, 1, 1)),
            "specular_color_map": self._map(specular, "specularColorTexture"),
        }

    def _specular_glossiness(self, material: Item) -> dict[str, Any]:
        """As a dielectric whose index of refraction is 0, which makes its specular colour its whole reflectance."""
        old = material.extension("KHR_materials_pbrSpecularGlossiness")
        gloss, packed = old.share("glossinessFactor", 1), self._map(old, "specularGlossinessTexture")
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

    def _layers(self, material: Item) -> dict[str, Any]:
        coat, sheen, film = (material.extension(f"KHR_materials_{n}") for n in ("clearcoat", "sheen", "iridescence"))
        thickness = film.number("iridescenceThicknessMinimum", 100), film.number("iridescenceThicknessMaximum", 400)
        return {
            "clearcoat": coat.share("clearcoatFactor", 0),
            "clearcoat_map": self._map(coat, "clearcoatTexture"),
            "clearcoat_roughness": coat.share("clearcoatRoughnessFactor", 0),
            "clearcoat_roughness_map": self._map(coat, "clearcoatRoughnessTexture"),
            "clearcoat_normal_map": self._map(coat, "clearcoatNormalTexture"),
            "clearcoat_normal_scale": coat.child("clearcoatNormalTexture").number("scale", 1),
            "sheen_color": sheen.numbers("sheenColorFactor", (0, 0, 0)),
            "sheen_color_map": self._map(sheen, "sheenColorTexture"),
            "sheen_roughness": sheen.share("sheenRoughnessFactor", 0),
            "sheen_roughness_map": self._map(sheen, "sheenRoughnessTexture"),
            "iridescence": film.share("iridescenceFactor", 0),
            "iridescence_map": self._map(film, "iridescenceTexture"),
            "iridescence_ior": min(max(film.number("iridescenceIor", 1.3), 1), 100),
            "iridescence_thickness": tuple(min(max(end, 0), 60_000) for end in thickness),
            "iridescence_thickness_map": self._map(film, "iridescenceThicknessTexture"),
        }

    def _glass(self, material: Item) -> dict[str, Any]:
        clear, volume = (material.extension(f"KHR_materials_{name}") for name in ("transmission", "volume"))
        left = np.clip(volume.numbers("attenuationColor", (1, 1, 1)), 1e-6, 1)
        return {
            "transmission": clear.share("transmissionFactor", 0),
            "transmission_map": self._map(clear, "transmissionTexture"),
            "solid": volume.number("thicknessFactor", 0) > 0,
            "absorption": tuple((-np.log(left) / max(volume.number("attenuationDistance", 1e30), 1e-9)).tolist()),
        }
