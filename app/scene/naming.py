"""Finds parts, materials and places by the names that a user types."""

from __future__ import annotations

from collections.abc import Iterable
from fnmatch import fnmatchcase

import numpy as np

from .bounds import corners_of
from .model import Box, Part, Scene


def is_among(name: str, patterns: str) -> bool:
    """`patterns` are apart by commas, in any case, with * for anything."""
    wanted = (pattern.strip().casefold().replace("[", "[[]") for pattern in patterns.split(","))
    return (
        any(pattern and fnmatchcase(name.strip().casefold(), pattern) for pattern in wanted) or name == patterns != ""
    )


def names_of(part: Part) -> Iterable[str]:
    return part.name, *(name for name, _ in part.owners if name)


def parts_named(scene: Scene, patterns: str) -> list[Part]:
    """By their own names, or those of their objects or materials."""
    return [part for part in scene.parts if any(is_among(n, patterns) for n in (*names_of(part), part.material.name))]


def box_named(scene: Scene, patterns: str) -> Box | None:
    """A place of the scene's own, or else what holds the parts so named as they start."""
    if place := next((box for name, box in scene.places.items() if is_among(name, patterns)), None):
        return place
    if parts := parts_named(scene, patterns):
        points = corners_of(parts, [scene.pose(0)])
        return Box(tuple(np.min(points, axis=0).tolist()), tuple(np.max(points, axis=0).tolist()))
    return None
