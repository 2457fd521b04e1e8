"""The properties that an animation can change (glTF 2.0, section 3.11, and KHR_animation_pointer).

Pointers and their types are those of the glTF 2.0 Asset Object Model.
"""

from __future__ import annotations

import math
import re
from typing import Any, NamedTuple

import numpy as np

from ..material import Material
from .items import Item
from .lights_and_cameras import LIGHTS

POINTER = "KHR_animation_pointer"
VISIBLE = "extensions/KHR_node_visibility/visible"
UV_TRANSFORM = "extensions/KHR_texture_transform"
TRS = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}

_REPLACES_CORE = "KHR_materials_pbrSpecularGlossiness"  # the metallic-roughness beside it is only a fallback
_POINTER = re.compile(rf"/(?:extensions/{LIGHTS}/(?=lights))?(\w+)/(\d{{1,9}})/(.+)", re.ASCII)
_ONE_WEIGHT = re.compile(r"weights/(\d{1,9})", re.ASCII)


def _declared(kind: str) -> dict[str, str]:
    """Returns the names of `Material`'s properties of a kind, by their paths within a glTF material."""
    return {
        each.gltf.replace(".", "/").replace("KHR_", "extensions/KHR_"): name
        for name, each in Material.properties().items()
        if each.kind == kind and each.gltf
    }


FACTORS, TEXTURES = _declared("factor"), _declared("texture")
# The value that each property has if a file leaves it out, by its owner's collection and its path.
DEFAULTS: dict[str, dict[str, Any]] = {
    "nodes": {**TRS, VISIBLE: 1},
    "materials": {
        **{path: Material.properties()[name].default for path, name in FACTORS.items()},
        **{
            f"{path}/{UV_TRANSFORM}/{key}": default
            for path in TEXTURES
            for key, default in (("offset", (0, 0)), ("rotation", 0), ("scale", (1, 1)))
        },
        "alphaCutoff": 0.5,
        "emissiveFactor": (0, 0, 0),
        "extensions/KHR_materials_emissive_strength/emissiveStrength": 1,
        "extensions/KHR_materials_volume/thicknessFactor": 0,
        "extensions/KHR_materials_volume/attenuationColor": (1, 1, 1),
        "extensions/KHR_materials_volume/attenuationDistance": 1e30,
    },
    "lights": {
        "color": (1, 1, 1),
        "intensity": 1,
        "range": 0,
        "spot/innerConeAngle": 0,
        "spot/outerConeAngle": math.pi / 4,
    },
    "cameras": {"perspective/yfov": 1, "orthographic/ymag": 1},
}
_WIDTHS = {kind: {path: np.size(value) for path, value in defaults.items()} for kind, defaults in DEFAULTS.items()}


class Target(NamedTuple):
    """One property of a node, a mesh, a material, a light or a camera."""

    collection: str  # such as "materials"
    owner: int  # the index in that collection
    path: str  # the rest of its JSON pointer


class Targets:
    """Finds the properties that a file's animation channels name."""

    def __init__(self, root: Item) -> None:
        self.owners = {name: root.children(name) for name in ("nodes", "meshes", "materials", "cameras")}
        self.owners["lights"] = root.extension(LIGHTS).children("lights")
        self._morph_counts = [
            max((len(primitive.get("targets", list, [])) for primitive in mesh.children("primitives")), default=0)
            for mesh in self.owners["meshes"]
        ]

    def of(self, channel: Item) -> Target | str:
        """Returns the property that a channel animates, or else the pointer that cannot be followed."""
        target = channel.child("target")
        if "node" in target:
            found = Target("nodes", target.follow("node", "nodes").index, target.get("path", str))
            return found if self.width(found) else f"/nodes/{found.owner}/{found.path}"
        pointer = target.extension(POINTER).get("pointer", str, channel.path)
        if match := _POINTER.fullmatch(pointer):
            found = Target(match[1], int(match[2]), match[3])
            if found.owner < len(self.owners.get(found.collection, ())) and self.width(found):
                return found
        return pointer

    def width(self, target: Target) -> int:
        """Returns the number of components of a property, or 0 if it cannot be animated."""
        if target.collection in ("nodes", "meshes") and target.path.startswith("weights"):
            return len(self.weights(target))
        width: int = _WIDTHS.get(target.collection, {}).get(target.path, 0)
        if target.collection == "nodes" or not width:
            return width
        holder = self.owners[target.collection][target.owner]
        if target.path.startswith("pbrMetallicRoughness") and _REPLACES_CORE in holder.child("extensions"):
            return 0
        # A pointer is valid only if the file has the object around it, such as a texture or an orthographic camera.
        for key in target.path.partition(f"/{UV_TRANSFORM}")[0].split("/"):
            if key not in holder and (key.endswith("Texture") or key in ("perspective", "orthographic")):
                return 0
            holder = holder.child(key) if isinstance(holder.data.get(key), dict) else holder
        return width

    def weights(self, target: Target) -> range:
        """Returns which of its node's or mesh's morph weights a target stands for."""
        count = self.morph_count(target.collection, target.owner)
        if one := _ONE_WEIGHT.fullmatch(target.path):
            return range(count)[int(one[1]) :][:1]
        return range(count if target.path == "weights" else 0)

    def morph_count(self, collection: str, index: int) -> int:
        """Returns the number of morph targets of one of the "meshes", or of the mesh of one of the "nodes"."""
        if collection == "meshes":
            return self._morph_counts[index]
        node = self.owners["nodes"][index]
        return self._morph_counts[node.follow("mesh", "meshes").index] if "mesh" in node else 0
