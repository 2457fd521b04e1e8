"""What a scene must be packed and compiled for, so that a `Pose` can then give its materials certain values."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from .material import Material
from .model import Part, Scene
from .objects import split_by

Needs = frozenset[tuple[str, Any]]  # fields of `Material` with values

_PLAIN = Material()
# Properties that passes are compiled without until a material has them, each with a value that says that one does.
_FEATURES = {
    "emissive": (1, 1, 1),
    "ior": 2,
    "specular": 0.5,
    "specular_color": (0.5, 0.5, 0.5),
    "clearcoat": 1,
    "sheen_color": (1, 1, 1),
    "iridescence": 1,
    "anisotropy": 1,
    "transmission": 1,
    "diffuse_transmission": 1,
    "alpha_cutoff": 0.5,
}
_SWITCHES = "solid", "double_sided", "unlit"


def needs_of(overrides: Mapping[str, Sequence[Any]]) -> Needs:
    """What these properties need, given all the values that each will have."""
    needs: set[tuple[str, Any]] = set()
    for name, values in overrides.items():
        if name in _SWITCHES:
            needs.add((name, values[0]))
        elif name == "alpha_cutoff":
            needs |= {(name, _FEATURES[name]), ("blended", False)}
        elif name == "opacity" and min(values) < 1 and "alpha_cutoff" not in overrides:
            needs.add(("blended", True))
        elif name in _FEATURES and any(value != getattr(_PLAIN, name) for value in values):
            needs.add((name, _FEATURES[name]))
        elif name == "transmission":  # it is no longer drawn as glass
            needs.add((name, 0))
    return frozenset(needs)


def _lacks(material: Material, name: str, value: Any) -> bool:
    own = getattr(material, name)
    return bool(own == getattr(_PLAIN, name) if name in _FEATURES and value else own != value)


def unmet_by(materials: list[Material]) -> Needs:
    """Every need that one of these materials does not already meet."""
    switches = ((name, on) for name in (*_SWITCHES, "blended") for on in (False, True))
    every = *_FEATURES.items(), *switches, ("transmission", 0)
    return frozenset(need for need in every if any(_lacks(material, *need) for material in materials))


def prepared(scene: Scene, keys: Mapping[object, object], objects: frozenset[str] | None, needs: Needs) -> Scene:
    """Returns the scene with its materials free to vary, and with those to be changed given their needs and keys."""
    changed: dict[Material, Material] = {}
    for material in dict.fromkeys(part.material for part in scene.parts if part.material.key in keys):
        values = {name: value for name, value in needs if _lacks(material, name, value)}
        if values or keys[material.key] != material.key:
            changed[material] = replace(material, **values, key=keys[material.key])
    if not changed and "materials" in scene.varying:
        return scene
    parts: list[Part] = []
    for part in scene.parts:
        inside, outside = (part, None) if objects is None else split_by(part, objects)
        if inside and part.material in changed:
            parts += [replace(inside, material=changed[part.material]), *filter(None, [outside])]
        else:
            parts.append(part)
    return replace(scene, parts=tuple(parts), varying=scene.varying | {"materials"})
