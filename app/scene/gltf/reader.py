"""Walks a glTF's node hierarchy into a scene."""

from __future__ import annotations

import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ...errors import FileError
from ..model import Floats, Part, Scene, Viewpoint
from ..transforms import from_trs, unit
from .container import Container
from .items import GltfError, Item
from .materials import Materials
from .meshes import read_mesh

_EXTENSIONS = {
    "EXT_mesh_gpu_instancing",
    "EXT_texture_webp",
    "KHR_materials_emissive_strength",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
}
_IDENTITY = tuple(np.eye(4).ravel().tolist())


def read_gltf(path: Path) -> Scene:
    try:
        with np.errstate(over="ignore", invalid="ignore"):  # what overflows is refused where it is used
            return _scene_of(Container(path), path.stem)
    except GltfError as error:
        raise FileError(f"{path}: {error}.") from error
    except OSError as error:
        raise FileError(f"{path}: cannot read {Path(error.filename or path).name}: {error.strerror}.") from error


def _scene_of(container: Container, name: str) -> Scene:
    warnings = _check_support(container.root)
    placements: dict[str, tuple[Item, list[Floats]]] = {}
    cameras: list[tuple[int, Item, Floats]] = []
    for node, world in _walk(container.root):
        if "mesh" in node:
            mesh = node.follow("mesh", "meshes")
            placed = (np.eye(4) if "skin" in node else world) @ _instances(container, node)
            if not (np.abs(placed) < 1e15).all():
                raise node.error("its transform is not finite")
            placements.setdefault(mesh.place, (mesh, []))[1].append(placed)
        if "camera" in node:
            cameras.append((node.whole("camera"), node.follow("camera", "cameras"), world))

    materials = Materials(container, warnings)
    parts = []
    for mesh, worlds in placements.values():
        transforms = np.concatenate(worlds)
        for primitive in mesh.children("primitives"):
            if (geometry := read_mesh(container, primitive, warnings)) and len(transforms):
                parts.append(Part(mesh.get("name", str, mesh.place), geometry, materials.of(primitive), transforms))
    if not parts:
        warnings.add("it holds no triangles")
    view = _viewpoint(*min(cameras, key=lambda camera: camera[0])[1:], parts) if cameras else None
    return Scene(name, tuple(parts), (lambda _: view) if view else None, warnings=tuple(sorted(warnings)))


def _check_support(root: Item) -> set[str]:
    """Refuses what cannot be drawn at all, and returns warnings for what can be drawn in part."""
    version = root.child("asset").get("version", str)
    if not version.startswith("2."):
        raise GltfError(f"this is glTF {version[:20]}, and only glTF 2 can be read")
    if unknown := {str(name) for name in root.get("extensionsRequired", list, [])} - _EXTENSIONS:
        raise GltfError(f"it requires {', '.join(sorted(unknown))}, which is not supported")
    warnings = {f"{name} is ignored" for name in {str(n) for n in root.get("extensionsUsed", list, [])} - _EXTENSIONS}
    warnings |= {"its animations are not played"} if root.get("animations", list, []) else set()
    return warnings | ({"its skins are drawn in their bind pose"} if root.get("skins", list, []) else set())


def _walk(root: Item) -> Iterator[tuple[Item, Floats]]:
    """Each node of the default scene with its world transform."""
    scenes = [root.follow("scene", "scenes")] if "scene" in root else root.children("scenes")
    if scenes:
        tops = list({node.place: node for node in scenes[0].follow_all("nodes", "nodes")}.values())
    else:
        children = {child.place for node in root.children("nodes") for child in node.follow_all("children", "nodes")}
        tops = [node for node in root.children("nodes") if node.place not in children]
    pending: list[tuple[Item, Floats]] = [(node, np.eye(4)) for node in reversed(tops)]
    seen = set()
    while pending:
        node, parent = pending.pop()
        if node.place in seen:
            raise node.error("has two parents, or is its own ancestor")
        seen.add(node.place)
        world = parent @ _local_transform(node)
        yield node, world
        pending += [(child, world) for child in reversed(node.follow_all("children", "nodes"))]


def _local_transform(node: Item) -> Floats:
    if "matrix" in node:
        return np.array(node.numbers("matrix", _IDENTITY), np.float64).reshape(4, 4).T
    translation, scale = node.numbers("translation", (0, 0, 0)), node.numbers("scale", (1, 1, 1))
    return from_trs(np.array(translation, float), node.numbers("rotation", (0, 0, 0, 1)), np.array(scale, float))


def _instances(container: Container, node: Item) -> Floats:
    attributes = node.extension("EXT_mesh_gpu_instancing").child("attributes")
    defaults = {"TRANSLATION": (0.0, 0, 0), "ROTATION": (0.0, 0, 0, 1), "SCALE": (1.0, 1, 1)}
    given = {key: container.floats(attributes, key, len(value)) for key, value in defaults.items() if key in attributes}
    if len({len(values) for values in given.values()}) > 1:
        raise attributes.error("has accessors of different counts")
    if not given:
        return np.eye(4)[None]
    return from_trs(*(given.get(key, np.array([value])) for key, value in defaults.items()))


def _viewpoint(camera: Item, world: Floats, parts: list[Part]) -> Viewpoint:
    if not (np.abs(world) < 1e15).all():
        raise camera.error("its node's transform is not finite")
    position, forward = world[:3, 3], -unit(world[:3, 2])
    # A glTF camera has no target, so an orbit turns around the point of its axis that is nearest the scene.
    centers = [part.transforms.mean(axis=0) @ [*part.mesh.positions.mean(axis=0), 1] for part in parts]
    ahead = float((np.mean(centers, axis=0)[:3] - position) @ forward) if centers else 0
    pose = [tuple(vector.tolist()) for vector in (position, position + forward * max(ahead, 0.1), unit(world[:3, 1]))]
    if camera.among("type", {"perspective": False, "orthographic": True}):
        height = 2 * abs(camera.child("orthographic").number("ymag"))
        return Viewpoint(pose[0], pose[1], pose[2], orthographic_height=max(height, 1e-6))
    fov = math.degrees(camera.child("perspective").number("yfov"))
    return Viewpoint(pose[0], pose[1], pose[2], fov=min(max(fov, 0.01), 179))
