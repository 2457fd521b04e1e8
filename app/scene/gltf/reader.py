"""Reads a glTF file into a scene."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from ...errors import FileError
from ..model import Floats, Part, Pose, Scene
from .animations import names_of
from .container import MESHOPT_EXTENSIONS, Container
from .hierarchy import Hierarchy
from .images import IMAGE_EXTENSIONS
from .items import GltfError, Item
from .lights_and_cameras import LIGHTS, read_camera, read_light
from .materials import MATERIAL_EXTENSIONS
from .meshes import DRACO
from .parts import read_parts
from .variants import VARIANTS, variant_names

_SUPPORTED = {
    "EXT_mesh_gpu_instancing",
    "KHR_mesh_quantization",
    "KHR_node_visibility",
    "KHR_texture_transform",
    DRACO,
    LIGHTS,
    VARIANTS,
    *IMAGE_EXTENSIONS,
    *MATERIAL_EXTENSIONS,
    *MESHOPT_EXTENSIONS,
}
_DRAWN_WITHOUT = {"KHR_materials_transmission", "KHR_materials_volume"}  # a file is never refused for requiring these


def read_gltf(path: Path, animation: str = "") -> Scene:
    """Reads a .gltf or .glb file, with the `animation` of this name or number. Raises FileError if it cannot."""
    try:
        with np.errstate(over="ignore", invalid="ignore"):  # what overflows is refused where it is used
            return _scene_of(Container(path), path.stem, animation)
    except GltfError as error:
        raise FileError(f"{path}: {error}{'' if str(error).endswith('?') else '.'}") from error
    except OSError as error:
        raise FileError(f"{path}: cannot read {Path(error.filename or path).name}: {error.strerror}.") from error


def _scene_of(container: Container, name: str, animation: str) -> Scene:
    warnings = _check_support(container.root)
    hierarchy = Hierarchy(container, animation, warnings)
    nodes = list(hierarchy.shown())
    parts = read_parts(container, hierarchy, [node for node in nodes if "mesh" in node], warnings)
    if not parts:
        warnings.add("it holds no triangles")
    defined = container.root.extension(LIGHTS).children("lights")
    lights = [
        read_light(node, hierarchy.names[node.index], defined, *hierarchy.placement(node))
        for node in nodes
        if "light" in node.extension(LIGHTS)
    ]
    camera_nodes = sorted((node for node in nodes if "camera" in node), key=lambda node: node.whole("camera"))
    rows = hierarchy.row_count  # those of cameras follow, and stay out of the scene's pose, as they move nothing in it
    placements = [hierarchy.placement(node) for node in camera_nodes]
    pose, cameras = hierarchy.pose_function(), {}
    center = _center(parts, pose(0)) if camera_nodes else np.zeros(3)
    for number, (node, placement) in enumerate(zip(camera_nodes, placements, strict=True)):
        camera = node.follow("camera", "cameras")
        label = node.get("name", str, "").strip() or camera.get("name", str, "").strip() or str(number)
        cameras[f"{label} ({number})" if label in cameras else label] = read_camera(camera, placement, pose, center)
    return Scene(
        name,
        tuple(parts),
        next(iter(cameras.values()), None),
        lambda time: Pose(pose(time).transforms[:rows], pose(time).weights),
        hierarchy.duration,
        tuple(lights),
        tuple(sorted(warnings)),
        cameras=cameras,
        animations=tuple(names_of(container.root.children("animations"))),
        variants=tuple(variant_names(container.root)),
        objects=hierarchy.objects(nodes),
    )


def _check_support(root: Item) -> set[str]:
    """Refuses a file whose version or required extensions are unsupported. Returns warnings for ignored extensions."""
    version = root.child("asset").get("version", str)
    if not version.startswith("2."):
        raise GltfError(f"this is glTF {version[:20]}, and only glTF 2 can be read")
    required, used = ({str(name) for name in root.get(f"extensions{key}", list, [])} for key in ("Required", "Used"))
    if unknown := required - _SUPPORTED - _DRAWN_WITHOUT:
        raise GltfError(f"it requires {', '.join(sorted(unknown))}, which is not supported")
    return {f"{name} is ignored" for name in (used | required) - _SUPPORTED}


def _center(parts: list[Part], pose: Pose) -> Floats:
    """Returns the mean of the parts' centres in a pose."""
    centers = [part.transforms.mean(axis=0) @ [*part.mesh.positions.mean(axis=0), 1] for part in parts]
    moved = [
        c if part.transform_index is None else pose.transforms[part.transform_index] @ c
        for part, c in zip(parts, centers, strict=True)
    ]
    return np.asarray(np.mean(moved, axis=0)[:3] if moved else np.zeros(3))
