"""The settings that a bake depends on, and the hashes by which a bake is found."""

from __future__ import annotations

import hashlib
import json
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from ....graph.nodes.contracts.lighting import Site
from ....paths import version_of
from ....scene.gltf import content_hash
from ....scene.model import Vec3
from ....sdk import SceneAssets


@dataclass(frozen=True)
class Recipe:
    """Everything that a bake depends on. A bake is stale once any of it changes.

    The hour and the strengths of the sun and the sky are left out, as they are applied at run time. The field names are
    keys in a bake's manifest.
    """

    scene: str  # a hash of the scene's files, or a built-in scene's generator
    animation: str
    spacing: float
    detail: float
    boxes: tuple[tuple[Vec3, Vec3], ...]  # the centre and size of each local volume
    samples: int
    cube_size: int
    hours: tuple[float, ...]  # empty if the bake holds no daylight
    heading: float
    day: int
    latitude: float
    environment: str  # a hash of the environment map's file; empty without one
    rotation: float
    emission: float  # the scale of the materials' emission
    lamps: float  # the scale of the punctual lights' intensity

    def settings(self) -> dict[str, Any]:
        """The recipe as JSON values, as it is under "settings" in a manifest."""
        settings: dict[str, Any] = json.loads(json.dumps(asdict(self)))
        return settings

    def digest(self) -> str:
        """A short hash of the recipe, which ends the name of its folder in the cache."""
        return short_hash(json.dumps(asdict(self), sort_keys=True))


def short_hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


@lru_cache(maxsize=2)
def scene_hash(assets: SceneAssets) -> str:
    """Identifies a scene's content: a built-in scene's generator, or else a hash of its files and its variant."""
    content = assets.scene.generator or content_hash(Path(assets.source))
    return f"{content} {assets.scene.variant}" if assets.scene.variant else content


def environment_hash(site: Site) -> str:
    """Identifies an environment map: a generated one's name, or else its file's hash, and whether it keeps its sun."""
    name = file_hash(site.environment) if Path(site.environment).suffix else site.environment
    return f"{name} without its sun" if site.has_pictured_sun else name


def file_hash(path: str) -> str:
    """The SHA-256 of a file. It is empty for an empty path, and "missing" if there is no such file."""
    return _file_hash(path, version_of(path)) if path else ""


@lru_cache(maxsize=4)
def _file_hash(path: str, version: object) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest() if version else "missing"
