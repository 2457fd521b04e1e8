"""Reads which material each primitive has, by default and in each variant (KHR_materials_variants)."""

from __future__ import annotations

from dataclasses import replace

from ..material import Material
from .items import Item
from .materials import Materials
from .names import material_names, name_of, unique_names

VARIANTS = "KHR_materials_variants"


def variant_names(root: Item) -> list[str]:
    return unique_names([name_of(variant) for variant in root.extension(VARIANTS).children("variants")], "Variant")


class Assignments:
    """Finds the materials of a file's primitives, and gives them unique names."""

    def __init__(self, root: Item, materials: Materials) -> None:
        self._materials = materials
        self._names = material_names(root)
        self._variants = variant_names(root)
        self._named: dict[Material, Material] = {}
        self._defaults: dict[object, Material] = {}

    def of(self, primitive: Item) -> tuple[Material, dict[str, Material]]:
        """Returns a primitive's default material, and those that replace it, by the variant's name."""
        default, variants = self._material(primitive), {}
        for mapping in primitive.extension(VARIANTS).children("mappings"):
            for index in mapping.get("variants", list):
                if index not in range(len(self._variants)):
                    raise mapping.error("names a variant that does not exist", "variants")
                variants[self._variants[int(index)]] = self._material(mapping)
        if variants:
            # Primitives that variants treat differently get copies, and so their own rows in the materials buffer.
            # A switch of variant then changes only those rows, and no instance.
            default = self._defaults.setdefault((default, frozenset(variants.items())), replace(default))
        return default, variants

    def _material(self, user: Item) -> Material:
        material = self._materials.of(user)
        if material not in self._named:
            self._named[material] = replace(material, name=self._name_for(user, material))
        return self._named[material]

    def _name_for(self, user: Item, material: Material) -> str:
        if "material" in user:
            return self._names[user.whole("material")]
        return unique_names([*self._names, material.name], "")[-1]  # the file may have a "default" of its own
