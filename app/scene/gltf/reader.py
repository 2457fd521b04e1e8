"""Reads a glTF file into a scene."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

import numpy as np

from ...errors import FileError
from ...progress import begin
from ..model import Floats, Light, Part, Pose, Scene
from .animations import names_of, read_animation
from .container import MESHOPT_EXTENSIONS, Container
from .hierarchy import Hierarchy
from .images import IMAGE_EXTENSIONS
from .items import GltfError, Item
from .lights_and_cameras import LIGHTS, Lens, definition_of, moving_camera, read_lens, read_light
from .materials import MATERIAL_EXTENSIONS
from .meshes import DRACO
from .names import material_names, name_of
from .parts import read_parts
from .properties import AnimatedItems, LightAnimation, MaterialAnimation
from .targets import POINTER, Targets
from .variants import VARIANTS, variant_names

_SUPPORTED = {
    "EXT_mesh_gpu_instancing",
    "KHR_mesh_quantization",
    "KHR_node_visibility",
    "KHR_texture_transform",
    DRACO,
    LIGHTS,
    POINTER,
    VARIANTS,
    *IMAGE_EXTENSIONS,
    *MATERIAL_EXTENSIONS,
    *MESHOPT_EXTENSIONS,
}
_DRAWN_WITHOUT = {"KHR_materials_transmission", "KHR_materials_volume"}  # a file is never refused for requiring these


def read_gltf(path: Path, animation: str = "") -> Scene:
    """Reads a .gltf or .glb file, with the `animation` of this name or number. Raises FileError if it cannot."""
    begin("Reading the file")
    try:
        with np.errstate(over="ignore", invalid="ignore"):  # what overflows is refused where it is used
            return _scene_of(Container(path), path.stem, animation)
    except GltfError as error:
        raise FileError(f"{path}: {error}{'' if str(error).endswith('?') else '.'}") from error
    except OSError as error:
        raise FileError(f"{path}: cannot read {Path(error.filename or path).name}: {error.strerror}.") from error


def _scene_of(container: Container, name: str, chosen: str) -> Scene:
    root, warnings = container.root, _check_support(container.root)
    targets = Targets(root)
    animation = read_animation(container, chosen, targets, warnings)
    # These come before anything is read, as they set the values that animated properties are loaded with.
    animated = {kind: AnimatedItems(kind, targets, animation) for kind in ("materials", "lights", "cameras")}
    hierarchy = Hierarchy(container, targets, animation)
    nodes = list(hierarchy.shown())
    parts = read_parts(container, hierarchy, [node for node in nodes if "mesh" in node], warnings)
    if not parts:
        warnings.add("it holds no triangles")
    materials = _material_animation(root, parts, animated["materials"])
    lights, lighting = _lights(nodes, targets.owners["lights"], hierarchy, animated["lights"])
    rows = hierarchy.row_count  # those of cameras follow, and stay out of the scene's pose, as they move nothing in it
    camera_nodes = sorted((node for node in nodes if "camera" in node), key=lambda node: node.whole("camera"))
    placements = [hierarchy.placement(node) for node in camera_nodes]
    moved, cameras = hierarchy.pose_function(), {}
    center = _center(parts, moved(0)) if camera_nodes else np.zeros(3)
    for number, (node, placement) in enumerate(zip(camera_nodes, placements, strict=True)):
        camera = node.follow("camera", "cameras")
        label = name_of(node) or name_of(camera) or str(number)
        label = f"{label} ({number})" if label in cameras else label
        cameras[label] = moving_camera(_lens(camera, animated["cameras"]), placement, moved, center)

    @lru_cache(maxsize=2)
    def pose(time: float) -> Pose:
        return Pose(moved(time).transforms[:rows], moved(time).weights, materials.at(time), lighting.at(time))

    varies = {"materials": materials.materials, "lights": lighting.definitions or lighting.hiders}
    return Scene(
        name,
        tuple(parts),
        next(iter(cameras.values()), None),
        pose,
        animation.duration,
        tuple(lights),
        tuple(sorted(warnings)),
        cameras=cameras,
        animations=tuple(names_of(root.children("animations"))),
        varying=frozenset(kind for kind, members in varies.items() if members),
        variants=tuple(variant_names(root)),
        objects=hierarchy.objects(nodes),
    )


def _material_animation(root: Item, parts: list[Part], animated: AnimatedItems) -> MaterialAnimation:
    used = {each.name: each for part in parts for each in (part.material, *part.variants.values())}
    names = material_names(root)
    return MaterialAnimation(animated, {index: used[names[index]] for index in animated.paths if names[index] in used})


def _lights(
    nodes: list[Item], defined: list[Item], hierarchy: Hierarchy, animated: AnimatedItems
) -> tuple[list[Light], LightAnimation]:
    lights, definitions, hiders = [], dict[int, int](), dict[int, int]()
    for index, node in enumerate(node for node in nodes if "light" in node.extension(LIGHTS)):
        light = definition_of(node, defined)
        lights.append(read_light(light, hierarchy.names[node.index], *hierarchy.placement(node)))
        definitions |= {index: light.index} if light.index in animated.paths else {}
        hiders |= {index: node.index} if hierarchy.may_hide(node) else {}
    return lights, LightAnimation(animated, definitions, hiders, hierarchy.visibility_function())


def _lens(camera: Item, animated: AnimatedItems) -> Callable[[float], Lens]:
    fixed, index = read_lens(camera), camera.index
    return lambda time: read_lens(animated.at(time)[index]) if index in animated.paths else fixed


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
    middles = {mesh: [*mesh.positions.mean(axis=0), 1] for mesh in {part.mesh for part in parts}}
    centers = [part.transforms.mean(axis=0) @ middles[part.mesh] for part in parts]
    moved = [
        c if part.transform_index is None else pose.transforms[part.transform_index] @ c
        for part, c in zip(parts, centers, strict=True)
    ]
    return np.asarray(np.mean(moved, axis=0)[:3] if moved else np.zeros(3))
