"""The material model. Each property is declared once, here, and its WGSL and its reading from glTF follow from that.

A factor becomes a member of the same name in WGSL's `Material`, and a flag becomes a constant of its name in capitals.
A texture `NAME_map` becomes the WGSL functions `NAME_map` and `NAME_texel`. A property that gives its path within a
glTF material is read from there.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from enum import IntFlag
from functools import cache
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..wgsl.storage import StorageStruct, alignment_of

Vec3 = tuple[float, float, float]
Wrap = Literal["repeat", "clamp", "mirror"]

_OPAQUE_ALPHA = 0.998  # from this alpha up, a blended surface hides what is behind it and is drawn as opaque
_UNIT = 0, 1
_DIFFUSE_TRANSMISSION = "KHR_materials_diffuse_transmission.diffuseTransmission"


@dataclass(frozen=True, eq=False)
class Image:
    """The texels of a material's texture."""

    pixels: NDArray[np.uint8]  # height x width x 4; sRGB or linear, as the property that uses it declares
    blocks: tuple[NDArray[np.uint8], ...] = ()  # from a KTX2 file: the mip levels that it holds, as BC7 in one layer


@dataclass(frozen=True)
class TextureMap:
    """A material's use of an image: the image, its sampler state and its UV transform."""

    image: Image
    wrap: tuple[Wrap, Wrap] = ("repeat", "repeat")
    nearest: bool = False  # magnify with nearest-neighbour filtering
    uv_set: int = 0
    transform: tuple[Vec3, Vec3] = ((1, 0, 0), (0, 1, 0))  # rows that multiply (u, v, 1)
    minify: Literal["linear", "nearest"] = "linear"  # the filter within a mip level
    mip_filter: Literal["linear", "nearest"] | None = "linear"  # the filter between mip levels; None reads only level 0


class Property(NamedTuple):
    """The declaration of one material property."""

    kind: Literal["factor", "flag", "texture"]
    default: Any
    gltf: str = ""  # its dotted path within a glTF material; a key that starts with KHR_ is an extension
    range: tuple[float, float] = (-math.inf, math.inf)  # the range that a scalar read from a file is clamped to
    srgb: bool = False  # a texture's colour is sRGB-encoded


def _declare(declared: Property) -> Any:
    return field(default=declared.default, metadata={Property: declared})


def factor(
    default: float | tuple[float, ...], gltf: str = "", range: tuple[float, float] = (-math.inf, math.inf)
) -> Any:
    """Declares a property that is a number, or two to four numbers."""
    return _declare(Property("factor", default, gltf, range))


def flag(gltf: str = "") -> Any:
    """Declares a property that is on or off, and by default off."""
    return _declare(Property("flag", False, gltf))


def texture(gltf: str, *, srgb: bool = False) -> Any:
    """Declares a property that is a texture, or None. Its name ends in `_map`."""
    return _declare(Property("texture", None, gltf, srgb=srgb))


@dataclass(frozen=True, eq=False)
class Material:
    """glTF's metallic-roughness material, with its KHR_materials extensions. Each factor multiplies its map."""

    name: str = ""
    base_color: tuple[float, float, float, float] = factor((1, 1, 1, 1), "pbrMetallicRoughness.baseColorFactor")
    metallic: float = factor(1, "pbrMetallicRoughness.metallicFactor", _UNIT)
    roughness: float = factor(1, "pbrMetallicRoughness.roughnessFactor", _UNIT)
    emissive: Vec3 = factor((0, 0, 0))  # in cd/m²
    base_color_map: TextureMap | None = texture("pbrMetallicRoughness.baseColorTexture", srgb=True)
    # Roughness is in green, and metallic in blue.
    metallic_roughness_map: TextureMap | None = texture("pbrMetallicRoughness.metallicRoughnessTexture")
    normal_map: TextureMap | None = texture("normalTexture")
    normal_scale: float = factor(1, "normalTexture.scale")
    occlusion_map: TextureMap | None = texture("occlusionTexture")  # in red; it dims indirect light only
    occlusion_strength: float = factor(1, "occlusionTexture.strength", _UNIT)
    emissive_map: TextureMap | None = texture("emissiveTexture", srgb=True)
    alpha_cutoff: float | None = None  # the threshold of the alpha test; None for no test
    blended: bool = flag()
    double_sided: bool = flag("doubleSided")
    unlit: bool = flag()

    ior: float = factor(1.5, "KHR_materials_ior.ior", (0, 1e6))
    specular: float = factor(1, "KHR_materials_specular.specularFactor", _UNIT)
    specular_map: TextureMap | None = texture("KHR_materials_specular.specularTexture")  # in alpha
    specular_color: Vec3 = factor((1, 1, 1), "KHR_materials_specular.specularColorFactor")
    specular_color_map: TextureMap | None = texture("KHR_materials_specular.specularColorTexture", srgb=True)

    clearcoat: float = factor(0, "KHR_materials_clearcoat.clearcoatFactor", _UNIT)
    clearcoat_map: TextureMap | None = texture("KHR_materials_clearcoat.clearcoatTexture")  # in red
    clearcoat_roughness: float = factor(0, "KHR_materials_clearcoat.clearcoatRoughnessFactor", _UNIT)
    clearcoat_roughness_map: TextureMap | None = texture("KHR_materials_clearcoat.clearcoatRoughnessTexture")  # green
    clearcoat_normal_map: TextureMap | None = texture("KHR_materials_clearcoat.clearcoatNormalTexture")
    clearcoat_normal_scale: float = factor(1, "KHR_materials_clearcoat.clearcoatNormalTexture.scale")

    sheen_color: Vec3 = factor((0, 0, 0), "KHR_materials_sheen.sheenColorFactor")
    sheen_color_map: TextureMap | None = texture("KHR_materials_sheen.sheenColorTexture", srgb=True)
    sheen_roughness: float = factor(0, "KHR_materials_sheen.sheenRoughnessFactor", _UNIT)
    sheen_roughness_map: TextureMap | None = texture("KHR_materials_sheen.sheenRoughnessTexture")  # in alpha

    iridescence: float = factor(0, "KHR_materials_iridescence.iridescenceFactor", _UNIT)
    iridescence_map: TextureMap | None = texture("KHR_materials_iridescence.iridescenceTexture")  # in red
    iridescence_ior: float = factor(1.3, "KHR_materials_iridescence.iridescenceIor", (1, 100))
    # The film's thickness in nanometres, where the green of its map is 0 and where it is 1.
    iridescence_thickness_min: float = factor(100, "KHR_materials_iridescence.iridescenceThicknessMinimum", (0, 60_000))
    iridescence_thickness_max: float = factor(400, "KHR_materials_iridescence.iridescenceThicknessMaximum", (0, 60_000))
    iridescence_thickness_map: TextureMap | None = texture("KHR_materials_iridescence.iridescenceThicknessTexture")

    anisotropy: float = factor(0, "KHR_materials_anisotropy.anisotropyStrength", _UNIT)
    # The direction of the greater roughness, in radians anticlockwise from the tangent.
    anisotropy_rotation: float = factor(0, "KHR_materials_anisotropy.anisotropyRotation", (-1e6, 1e6))
    # A direction in tangent space is in red and green, and the strength in blue.
    anisotropy_map: TextureMap | None = texture("KHR_materials_anisotropy.anisotropyTexture")

    diffuse_transmission: float = factor(0, f"{_DIFFUSE_TRANSMISSION}Factor", _UNIT)
    diffuse_transmission_map: TextureMap | None = texture(f"{_DIFFUSE_TRANSMISSION}Texture")  # in alpha
    diffuse_transmission_color: Vec3 = factor((1, 1, 1), f"{_DIFFUSE_TRANSMISSION}ColorFactor")
    diffuse_transmission_color_map: TextureMap | None = texture(f"{_DIFFUSE_TRANSMISSION}ColorTexture", srgb=True)

    transmission: float = factor(0, "KHR_materials_transmission.transmissionFactor", _UNIT)
    transmission_map: TextureMap | None = texture("KHR_materials_transmission.transmissionTexture")  # in red
    solid: bool = False  # the surface bounds a volume and refracts, rather than being a thin wall
    absorption: Vec3 = factor((0, 0, 0))  # the volume's absorption coefficient, per metre
    # The volume's depth beneath the surface, in the mesh's own units, for where its far side cannot be measured.
    thickness: float = factor(0, "KHR_materials_volume.thicknessFactor", (0, 1e30))
    thickness_map: TextureMap | None = texture("KHR_materials_volume.thicknessTexture")  # in green
    dispersion: float = factor(0, "KHR_materials_dispersion.dispersion", (0, 1e6))  # 20 over the volume's Abbe number

    # What lets an edit reach a value that a factor cannot, such as blue on a red texture; scene/overrides.py sets them.
    recolor: tuple[float, float] = factor((0, 0))  # the gain and knee of `recolored` in WGSL; a gain of 0 is off
    roughness_offset: float = factor(0)  # added after the map
    metallic_offset: float = factor(0)
    grey_emission: bool = flag()  # the emissive map gives only brightness
    flat_emission: bool = flag()  # the emissive map is ignored

    tags: frozenset[str] = frozenset()  # labels for a scene's or a node's own WGSL; see `Scene.material_tags`
    key: object = field(default_factory=object, repr=False)  # its copies share this, by which a `Pose` refers to them

    @property
    def layers(self) -> set[str]:
        """The names of the material's extensions that need a layer of their own in the G-buffer."""
        plain = (self.ior, self.specular, *self.specular_color) == (1.5, 1, 1, 1, 1)
        has = {
            "specular": not plain or self.specular_map or self.specular_color_map,
            "clearcoat": self.clearcoat > 0,
            "sheen": max(self.sheen_color) > 0,
            "iridescence": self.iridescence > 0,
            "anisotropy": self.anisotropy > 0,
            "diffuse_transmission": self.diffuse_transmission > 0,
            "thickness": self.diffuse_transmission > 0 and self.solid,
        }
        return {name for name, present in has.items() if present}

    def derived(self) -> dict[str, Any]:
        """Returns the members and flags of WGSL's `Material` that are computed from the properties."""
        f0 = ((self.ior - 1) / (self.ior + 1)) ** 2
        return {
            # A dielectric's reflectance at normal incidence, and the weight of its reflection.
            "dielectric": (*(f0 * channel for channel in self.specular_color), self.specular),
            "alpha_cutoff": _OPAQUE_ALPHA if self.blended else self.alpha_cutoff or 0,
            "refraction": max(self.ior, 1) if self.solid else 0,  # the volume's IOR, or 0 for a thin wall
            "layered": bool(self.layers),
            "remapped": bool(self.recolor[0] or self.roughness_offset or self.metallic_offset),
        }

    @classmethod
    @cache
    def properties(cls) -> dict[str, Property]:
        """Returns the declaration of each property, by name."""
        return {each.name: each.metadata[Property] for each in fields(cls) if Property in each.metadata}

    @classmethod
    @cache
    def struct(cls) -> StorageStruct:
        """Returns the layout of WGSL's `Material`. Its vectors come first, so that no scalar is padded."""
        values = _shader_values(cls())
        flags = [name.upper() for name, value in values.items() if isinstance(value, bool)]
        types = {
            name: f"vec{len(value)}f" if isinstance(value, tuple) else "f32"
            for name, value in values.items()
            if not isinstance(value, bool)
        }
        ordered = dict(sorted(types.items(), key=lambda member: -alignment_of(member[1])))
        return StorageStruct("Material", **ordered, flags=IntFlag("MaterialFlags", flags), tags="u32")  # type: ignore[arg-type]


def material_rows(materials: Sequence[Material], tags: Sequence[str]) -> NDArray[Any]:
    """Packs materials into rows of their WGSL struct. A tag's bit is its index in `tags`."""
    struct = materials[0].struct()
    rows = np.zeros(len(materials), struct.dtype)
    values = [_shader_values(material) for material in materials]
    for name in struct.fields.keys() & values[0].keys():
        rows[name] = [each[name] for each in values]
    rows["flags"] = [sum(bit for name, bit in struct.flags.items() if each[name.lower()]) for each in values]
    rows["tags"] = [_bits_of(material.tags, tags) for material in materials]
    return rows


def _shader_values(material: Material) -> dict[str, Any]:
    declared = material.properties().items()
    return {name: getattr(material, name) for name, each in declared if each.kind != "texture"} | material.derived()


def _bits_of(names: Iterable[str], order: Sequence[str]) -> int:
    return sum(1 << order.index(name) for name in names)


MATERIAL = Material.struct()
