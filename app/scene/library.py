"""Finds a scene by name or by path."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from pathlib import Path

from ..errors import FileError, suggest
from .gltf import read_gltf
from .model import Scene
from .room import build_room

SCENE_SUFFIXES = (".gltf", ".glb")
BUILT_IN: dict[str, Callable[[], Scene]] = {"room": cache(build_room)}


def load_scene(source: str, animation: str = "") -> Scene:
    if source in BUILT_IN:
        return BUILT_IN[source]()
    path = Path(source)
    if not path.suffix:
        raise FileError(f"'{path.name}' is neither a built-in scene nor a glTF file. {suggest(path.name, BUILT_IN)}")
    if path.suffix.lower() not in SCENE_SUFFIXES:
        raise FileError(f"{path}: a scene is a .gltf or a .glb file.")
    return read_gltf(path, animation)
