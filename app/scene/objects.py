"""Finds the instances that belong to a scene's objects, in order to hide them, or to edit them apart from the rest."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Set
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from .model import Part, Scene, SceneObject


def owners_of(part: Part) -> tuple[tuple[str, int], ...]:
    """Each object that a part draws, with its number of instances. A built-in scene's part is an object itself."""
    return part.owners or ((part.name, len(part.transforms)),)


def objects_of(scene: Scene) -> list[SceneObject]:
    """The scene's hierarchy, followed by any object that is not in it, such as one that a node has added."""
    known = {each.name for each in scene.objects}
    others = dict.fromkeys(name for part in scene.parts for name, _ in owners_of(part) if name not in known)
    return [*scene.objects, *(SceneObject(name, None, "mesh") for name in others)]


def with_descendants(objects: Iterable[SceneObject], names: Collection[str]) -> frozenset[str]:
    """These names, and those of all the objects beneath them."""
    found = set(names)
    is_found: list[bool] = []
    for name, parent, _ in objects:
        is_found.append(name in found or (parent is not None and is_found[parent]))
        if is_found[-1]:
            found.add(name)
    return frozenset(found)


def instances_among(parts: Iterable[Part], names: Set[str]) -> NDArray[np.bool_]:
    """For each instance of the parts in turn, whether its object has one of these names."""
    owners = [owner for part in parts for owner in owners_of(part)]
    return np.repeat(np.array([name in names for name, _ in owners], bool), [count for _, count in owners])


def split_by(part: Part, names: Set[str]) -> tuple[Part | None, Part | None]:
    """Divides a part into the instances of the named objects and the rest. A side that would be empty is None."""
    owners = owners_of(part)
    inside = tuple(owner for owner in owners if owner[0] in names)
    if len(inside) in (0, len(owners)):
        return (part, None) if inside else (None, part)
    among, outside = instances_among([part], names), tuple(owner for owner in owners if owner[0] not in names)
    return (
        replace(part, transforms=part.transforms[among], owners=inside),
        replace(part, transforms=part.transforms[~among], owners=outside),
    )


def parts_without(parts: Iterable[Part], names: Set[str]) -> list[Part]:
    """The parts without the instances of the named objects."""
    return [rest for part in parts if (rest := split_by(part, names)[1])]
