"""Finds a scene by name or by path."""

from __future__ import annotations

from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

from ..errors import FileError, suggest
from ..progress import begin
from .gltf import read_gltf
from .model import Scene
from .samples.room import build_room
from .samples.town import BLOCKS, build_town
from .samples.vases import build_vases

SCENE_SUFFIXES = (".gltf", ".glb")
BUILT_IN = ("room", "town", "vases")

_room, _town = cache(build_room), lru_cache(maxsize=1)(build_town)


def load_scene(source: str, animation: str = "", blocks: int = BLOCKS, showpieces: bool = False) -> Scene:
    """Builds the built-in scene that `source` names, or reads the glTF file at that path.

    `animation` applies only to a glTF, `blocks` to the town and `showpieces` to the room.
    """
    if source in BUILT_IN:
        begin(f"Building the {source}")
        return {"room": lambda: _room(showpieces), "town": lambda: _town(blocks), "vases": build_vases}[source]()
    path = Path(source)
    if not path.suffix:
        raise FileError(f"'{path.name}' is neither a built-in scene nor a glTF file. {suggest(path.name, BUILT_IN)}")
    if path.suffix.lower() not in SCENE_SUFFIXES:
        raise FileError(f"{path}: a scene is a .gltf or a .glb file.")
    return read_gltf(path, animation)


def with_variant(scene: Scene, variant: str) -> Scene:
    """Returns a scene in the materials of the variant with this name or number."""
    numbered = {str(index): name for index, name in enumerate(scene.variants)}
    chosen = (numbered | {name.casefold(): name for name in scene.variants}).get(variant.strip().casefold())
    if chosen is None:
        advice = suggest(variant, scene.variants) if scene.variants else "It has none."
        raise FileError(f"{scene.name}: there is no variant '{variant[:80]}'. {advice}")
    parts = (replace(part, material=part.variants[chosen]) if chosen in part.variants else part for part in scene.parts)
    return replace(scene, parts=tuple(parts), variant=chosen)
