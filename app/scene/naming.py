"""Finds parts, materials and places by the names that a user types."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from fnmatch import fnmatchcase

import numpy as np

from ..errors import suggest
from .bounds import corners_of
from .model import Box, Part, Scene

_NUMBERED = re.compile(r"(.*) \[(\d+)\]")  # a name that scene/gltf/names.py has made unique
_LISTED = re.compile(r'\s*"((?:[^"]|"")*)"\s*(?:,|$)|([^,]+)')  # a name in quotes, as in CSV, or else a pattern
_MOST_COMPLAINTS = 3


def is_among(name: str, patterns: str) -> bool:
    """Returns whether a name matches any of the comma-separated `patterns`, ignoring case. * is a wildcard.

    "Leaf [3]" also answers to "Leaf", as in its file, and an unnamed "Material [3]" to its path, "materials[3]".
    """
    return any(_matches(spelling, patterns) for spelling in _spellings_of(name))


def matches_of(patterns: str, names: Collection[str]) -> dict[str, list[str]]:
    """The names that each of the comma-separated `patterns` matches, by that pattern as it is written.

    One that is exactly a name, or is in double quotes, matches only that name. The rest are as for `is_among`.
    """
    known = set(names)
    if patterns in known:
        return {quoted_name(patterns): [patterns]}
    found: dict[str, list[str]] = {}
    by_spelling: dict[str, list[str]] = {}
    for exact, pattern in _LISTED.findall(patterns):
        if exact:
            name = exact.replace('""', '"')
            found[f'"{exact}"'] = [name] if name in known else []
        elif (pattern := pattern.strip()) in known:
            found[pattern] = [pattern]
        elif set(pattern) & set("*?"):
            found[pattern] = [name for name in names if is_among(name, pattern)]
        elif pattern:
            for name in () if by_spelling else names:
                for spelling in _spellings_of(name):
                    by_spelling.setdefault(spelling.strip().casefold(), []).append(name)
            found[pattern] = by_spelling.get(pattern.casefold(), [])
    return found


def matching(patterns: str, names: Collection[str]) -> set[str]:
    """All the names that `matches_of` finds."""
    return {name for found in matches_of(patterns, names).values() for name in found}


def complaints_about(patterns: str, names: Collection[str], kind: str) -> Iterator[str]:
    """Yields a sentence on each of the first few patterns that match no name. `kind` is what the names belong to."""
    missed = [pattern for pattern, found in matches_of(patterns, names).items() if not found]
    for pattern in missed[:_MOST_COMPLAINTS]:
        yield f"no {kind} is named '{pattern[:80]}'. {suggest(pattern, names)}"
    if missed[_MOST_COMPLAINTS:]:
        yield f"{len(missed) - _MOST_COMPLAINTS} more of its names match no {kind}."


def quoted_name(name: str) -> str:
    """The pattern that matches exactly this name, also in a list of several."""
    is_plain = name == name.strip() and not set(name) & set(',*?"')
    return name if is_plain else '"' + name.replace('"', '""') + '"'


def _spellings_of(name: str) -> list[str]:
    numbered = _NUMBERED.fullmatch(name)
    spellings = [name, numbered[1]] if numbered else [name]
    return spellings + ([f"materials[{numbered[2]}]"] if numbered and numbered[1] == "Material" else [])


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
