"""Finds parts, materials and places by the names that a user types."""

from __future__ import annotations

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

import numpy as np

from .bounds import corners_of
from .model import Box, Part, Scene

_NUMBERED = re.compile(r"(.*) \[(\d+)\]")  # a name that scene/gltf/names.py has made unique


def is_among(name: str, patterns: str) -> bool:
    """Returns whether a name matches any of the comma-separated `patterns`, ignoring case. * is a wildcard.

    "Leaf [3]" also answers to "Leaf", as in its file, and an unnamed "Material [3]" to its path, "materials[3]".
    """
    numbered = _NUMBERED.fullmatch(name)
    spellings = [name, numbered[1]] if numbered else [name]
    spellings += [f"materials[{numbered[2]}]"] if numbered and numbered[1] == "Material" else []
    return any(_matches(spelling, patterns) for spelling in spellings)


def _matches(name: str, patterns: str) -> bool:
    wanted = (pattern.strip().casefold().replace("[", "[[]") for pattern in patterns.split(","))
    return (
        any(pattern and fnmatchcase(name.strip().casefold(), pattern) for pattern in wanted) or name == patterns != ""
    )


def names_of(part: Part) -> Iterable[str]:
    """Returns a part's own name, followed by the names of the objects that it is instanced by."""
    return part.name, *(name for name, _ in part.owners if name)


def parts_named(scene: Scene, patterns: str) -> list[Part]:
    """Returns the parts whose own name, or the name of whose object or material, matches `patterns`."""
    return [part for part in scene.parts if any(is_among(n, patterns) for n in (*names_of(part), part.material.name))]


def box_named(scene: Scene, patterns: str) -> Box | None:
    """Returns the first of `Scene.places` that matches, or else the AABB of the matching parts at time 0, or None."""
    if place := next((box for name, box in scene.places.items() if is_among(name, patterns)), None):
        return place
    if parts := parts_named(scene, patterns):
        points = corners_of(parts, [scene.pose(0)])
        return Box(tuple(np.min(points, axis=0).tolist()), tuple(np.max(points, axis=0).tolist()))
    return None
