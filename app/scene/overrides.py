"""Converts between a `Material` and its values as a user sees them, in which a textured property is its average."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from .coverings import Covering
from .material import Material
from .model import Changes, Floats

# The fields of `Material` that only an override sets.
REMAPPING = "recolor", "roughness_offset", "metallic_offset", "grey_emission", "flat_emission"

_RENAMED = {"iridescence_thickness": "iridescence_thickness_max"}
_PLAIN = Material()


def values_of(material: Material, covering: Covering, textures: str, distance: float) -> dict[str, Any]:
    """A material's values, by the names of the material node's parameters. `textures` is that node's.

    `distance` is the attenuation distance of a material that absorbs nothing.
    """
    values = {name: getattr(material, name) for name in material.properties()} | {"solid": material.solid}
    values |= {name: values[field] for name, field in _RENAMED.items()}
    values |= {"base_color": material.base_color[:3], "opacity": material.base_color[3]}
    values |= {
        "anisotropy_rotation": math.degrees(material.anisotropy_rotation),
        "alpha_cutoff": material.alpha_cutoff or 0,
    }
    values |= _emission_of(material) | _attenuation_of(material, distance)
    if textures != "tint":
        values |= averages_of(material, covering)
        if material.emissive_map and not (material.grey_emission or material.flat_emission):
            hue = covering.texels.emissive.mean(axis=0)
            values["emissive"] = tuple((values["emissive"] * hue / max(hue.max(), 1e-9)).tolist())
    return values


def averages_of(material: Material, covering: Covering) -> dict[str, Any]:
    """A material's base colour, metallic and roughness, as their means over its surface."""
    means = {name: round(_average(material, covering, name), 3) for name in ("metallic", "roughness")}
    return {"base_color": tuple(covering.average_color(material).round(4).tolist()), **means}


def changes_for(
    given: Mapping[str, Any], material: Material, covering: Covering, textures: str, distance: float
) -> Changes:
    """The fields that give a material these values, and leave its others as they are. This undoes `values_of`."""
    changes = {field: value for name, value in given.items() if hasattr(_PLAIN, field := _RENAMED.get(name, name))}
    if "anisotropy_rotation" in given:
        changes["anisotropy_rotation"] = math.radians(given["anisotropy_rotation"])
    if "base_color" in given or "opacity" in given:
        color = given.get("base_color", material.base_color[:3])
        changes["base_color"] = (*color, given.get("opacity", material.base_color[3]))
    if "base_color" in given:
        is_plain = textures == "tint" or not covering.is_colored
        changes["recolor"] = (
            (0, 0) if is_plain else (1, 1) if textures == "replace" else covering.recolor_for(max(color))
        )
    for name in given.keys() & {"metallic", "roughness"}:
        changes[name], changes[f"{name}_offset"] = _moved(material, covering, name, given[name], textures)
    if "emissive" in given or "emissive_strength" in given:
        glow = {**_emission_of(material), **given}
        changes["emissive"] = tuple(glow["emissive_strength"] * channel for channel in glow["emissive"])
    if "emissive" in given and material.emissive_map:
        changes |= {"grey_emission": textures == "detail", "flat_emission": textures == "replace"}
    if "attenuation_color" in given or "attenuation_distance" in given:
        volume = {**_attenuation_of(material, distance), **given}
        depth = -np.log(np.clip(volume["attenuation_color"], 1e-6, 1))
        changes["absorption"] = tuple((depth / volume["attenuation_distance"]).tolist())
    return changes


def _emission_of(material: Material) -> dict[str, Any]:
    strength = max(*material.emissive, 1)
    return {"emissive": tuple(channel / strength for channel in material.emissive), "emissive_strength": strength}


def _attenuation_of(material: Material, distance: float) -> dict[str, Any]:
    """Only the ratio of the two is stored, so the distance is taken as that over which a channel first falls to 1/e."""
    absorption: Floats = np.array(material.absorption)
    distance = 1 / absorption.max() if absorption.max() * distance > 1e-6 else distance
    return {
        "attenuation_color": tuple(np.exp(-absorption * distance).tolist()),
        "attenuation_distance": float(distance),
    }


def _average(material: Material, covering: Covering, name: str) -> float:
    return float(getattr(material, name) * getattr(covering.texels, name).mean() + getattr(material, f"{name}_offset"))


def _moved(material: Material, covering: Covering, name: str, value: float, textures: str) -> tuple[float, float]:
    """The factor and the offset of metallic or roughness. A map's detail is mixed with 0 or 1 to average `value`."""
    if textures == "tint" or not material.metallic_roughness_map:
        return value, 0
    if textures == "replace":
        return 0, value
    average = _average(material, covering, name)
    end = float(value > average)
    kept = (end - value) / (end - average) if end != average else 0
    return kept * getattr(material, name), kept * getattr(material, f"{name}_offset") + (1 - kept) * end
