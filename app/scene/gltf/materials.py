"""Reads glTF materials and the images that they use (glTF 2.0, sections 3.8 and 3.9)."""

from __future__ import annotations

import math

from ...errors import FileError
from ...media.plates import decode_rgba8
from ..model import Image, Material, TextureMap, Vec3, Wrap
from .container import Container
from .items import GltfError, Item

_WRAPS: dict[int, Wrap] = {10497: "repeat", 33071: "clamp", 33648: "mirror"}
_REPEAT, _NEAREST, _LINEAR = 10497, 9728, 9729


class Materials:
    """Gives one object for each material and each image, however often they are used."""

    def __init__(self, container: Container, warnings: set[str]) -> None:
        self._container = container
        self._warnings = warnings
        self._materials = {"": Material("default")}
        self._images: dict[str, Image] = {}

    def of(self, primitive: Item) -> Material:
        if "material" not in primitive:
            return self._materials[""]
        material = primitive.follow("material", "materials")
        if material.place not in self._materials:
            self._materials[material.place] = self._read(material)
        return self._materials[material.place]

    def _read(self, material: Item) -> Material:
        pbr = material.child("pbrMetallicRoughness")
        mode = material.among("alphaMode", {name: name for name in ("OPAQUE", "MASK", "BLEND")}, "OPAQUE")
        if mode == "BLEND":
            self._warnings.add("its blended materials are drawn as cutouts")
        strength = material.extension("KHR_materials_emissive_strength").number("emissiveStrength", 1)
        red, green, blue = (min(strength * value, 1e30) for value in material.numbers("emissiveFactor", (0, 0, 0)))
        return Material(
            name=material.get("name", str, material.place),
            base_color=pbr.numbers("baseColorFactor", (1, 1, 1, 1)),
            metallic=pbr.number("metallicFactor", 1),
            roughness=pbr.number("roughnessFactor", 1),
            emissive=(red, green, blue),
            base_color_map=self._map(pbr, "baseColorTexture"),
            metallic_roughness_map=self._map(pbr, "metallicRoughnessTexture"),
            normal_map=self._map(material, "normalTexture"),
            normal_scale=material.child("normalTexture").number("scale", 1),
            occlusion_map=self._map(material, "occlusionTexture"),
            occlusion_strength=material.child("occlusionTexture").number("strength", 1),
            emissive_map=self._map(material, "emissiveTexture"),
            alpha_cutoff={"OPAQUE": None, "MASK": material.number("alphaCutoff", 0.5), "BLEND": 0.5}[mode],
            double_sided=material.get("doubleSided", bool, False),
        )

    def _map(self, owner: Item, key: str) -> TextureMap | None:
        if key not in owner:
            return None
        use = owner.child(key)
        texture = use.follow("index", "textures")
        holder = texture if "source" in texture else texture.extension("EXT_texture_webp")
        if "source" not in holder:
            return None
        sampler = texture.follow("sampler", "samplers") if "sampler" in texture else texture.child("sampler")
        placement = use.extension("KHR_texture_transform")
        uv_set = placement.whole("texCoord", use.whole("texCoord", 0))
        if uv_set > 1:
            self._warnings.add("its textures on a third or later UV set are left out")
            return None
        return TextureMap(
            self._image(holder.follow("source", "images")),
            wrap=(sampler.among("wrapS", _WRAPS, _REPEAT), sampler.among("wrapT", _WRAPS, _REPEAT)),
            nearest=sampler.whole("magFilter", _LINEAR) == _NEAREST,
            uv_set=uv_set,
            transform=_uv_transform(placement),
        )

    def _image(self, image: Item) -> Image:
        if image.place not in self._images:
            if "uri" in image:
                data, uri = self._container.fetch(image), image.get("uri", str)
            else:
                data, uri = bytes(self._container.view(image.follow("bufferView", "bufferViews"))), "data:"
            try:
                name = image.place if uri.startswith("data:") else f"{image.place} ({uri})"
                self._images[image.place] = Image(decode_rgba8(data, name))
            except FileError as error:
                raise GltfError(str(error).rstrip(".")) from error
        return self._images[image.place]


def _uv_transform(placement: Item) -> tuple[Vec3, Vec3]:
    """KHR_texture_transform: scale, then rotate counter-clockwise (V points down), then offset."""
    offset, scale = placement.numbers("offset", (0, 0)), placement.numbers("scale", (1, 1))
    angle = placement.number("rotation", 0)
    cosine, sine = math.cos(angle), math.sin(angle)
    return (cosine * scale[0], sine * scale[1], offset[0]), (-sine * scale[0], cosine * scale[1], offset[1])
