"""Gives the members of a glTF's lists the names by which users address them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from .items import Item
from .lights_and_cameras import LIGHTS


def name_of(item: Item) -> str:
    return item.get("name", str, "").strip()


def unique_names(names: Sequence[str], noun: str) -> list[str]:
    """Returns names that all differ, whatever their case.

    An empty name becomes `noun` and its index, as in "Material [3]". One that several share gains its index likewise.
    """
    uses = Counter(name.casefold() for name in names)
    unique = []
    for index, name in enumerate(names):
        while not name or uses[name.casefold()] > (name == names[index]):
            name = f"{name or noun} [{index}]"
        unique.append(name)
    return unique


def material_names(root: Item) -> list[str]:
    return unique_names([name_of(material) for material in root.children("materials")], "Material")


def object_names(root: Item) -> list[str]:
    """Returns a unique name for each node. One without a name is called after its mesh, camera or light."""
    lights = root.extension(LIGHTS).children("lights")

    def name(node: Item) -> str:
        held = [node.follow(key, kind) for key, kind in (("mesh", "meshes"), ("camera", "cameras")) if key in node]
        if "extensions" in node:
            held += lights[node.extension(LIGHTS).whole("light", len(lights)) :][:1]
        return next(filter(None, map(name_of, held)), "")

    return unique_names([name_of(node) or name(node) for node in root.children("nodes")], "Object")
