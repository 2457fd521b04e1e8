"""Joins a glTF's nodes, meshes and materials into parts."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np

from ...progress import counted
from ..material import Material
from ..model import Floats, Mesh, Part
from ..transforms import from_trs
from .container import Container
from .hierarchy import Hierarchy
from .images import Images
from .items import Item
from .materials import Materials
from .primitives import Primitives, check_size
from .variants import Assignments

MAX_DEFORMED_VERTICES = 2**22


@dataclass
class _MeshUse:
    """The nodes that show the same mesh and move together, and so become the instances of the same parts."""

    node: Item  # the first of the nodes
    transform_index: int | None
    transforms: list[Floats] = field(default_factory=list)
    owners: list[tuple[str, int]] = field(default_factory=list)


def read_parts(container: Container, hierarchy: Hierarchy, nodes: list[Item], warnings: set[str]) -> list[Part]:
    """Reads the meshes of `nodes`, and returns a part for each primitive of each group of instances."""
    uses = _uses(container, hierarchy, nodes)
    meshes = {use.node.whole("mesh"): use.node.follow("mesh", "meshes") for use in uses}
    primitives = [(index, primitive) for index, mesh in meshes.items() for primitive in mesh.children("primitives")]
    check_size(primitive for _, primitive in primitives)
    reader = Primitives(container, Assignments(container.root, Materials(Images(container, warnings))), warnings)
    read: dict[int, list[tuple[Mesh, Material, dict[str, Material]]]] = {index: [] for index in meshes}
    for index, primitive in counted("Reading meshes and images", primitives, len(primitives)):
        if found := reader.read(primitive):
            read[index].append(found)

    parts, deformed = [], 0
    for use in uses:
        index, transforms = use.node.whole("mesh"), np.concatenate(use.transforms)
        name = meshes[index].get("name", str, meshes[index].path)
        for mesh, material, variants in read[index] if len(transforms) else ():
            bound = _bound(mesh, use.node, hierarchy)
            deformed += len(mesh.positions) if bound.deformer else 0
            if deformed > MAX_DEFORMED_VERTICES:
                raise use.node.error(f"is past the limit of {MAX_DEFORMED_VERTICES:,} skinned and morphed vertices")
            skinned = bound.deformer is not None and bound.deformer.joints is not None
            # A skin's joints place it, and its own node's transform is ignored.
            placed, transform_index = (np.eye(4)[None], None) if skinned else (transforms, use.transform_index)
            parts.append(Part(name, bound, material, placed, transform_index, tuple(use.owners), variants=variants))
    return parts


def _uses(container: Container, hierarchy: Hierarchy, nodes: list[Item]) -> list[_MeshUse]:
    """Groups nodes by mesh and animated transform. A skinned or morphed node is a group of its own."""
    uses: dict[object, _MeshUse] = {}
    for node in counted("Placing objects", nodes, len(nodes)):
        world, transform_index = hierarchy.placement(node, hides=True)
        placed = _instances(container, node, world) if "extensions" in node else world[None]
        alone = "skin" in node or node.index in hierarchy.first_weights
        use = uses.setdefault(
            (node.whole("mesh"), transform_index, node.index if alone else None), _MeshUse(node, transform_index)
        )
        use.transforms.append(placed)
        use.owners.append((hierarchy.names[node.index], len(placed)))
    return list(uses.values())


def _bound(mesh: Mesh, node: Item, hierarchy: Hierarchy) -> Mesh:
    """Returns a mesh with its deformer bound to a node's skin and morph weights."""
    deformer = mesh.deformer
    if deformer is None:
        return mesh
    joints = None
    if deformer.joints is not None and "skin" in node:
        rows = hierarchy.joints(node)
        if not 0 <= deformer.joints.min() <= deformer.joints.max() < len(rows):
            raise node.error(f"its mesh names joint {deformer.joints.max()} of {len(rows)}", "skin")
        joints = deformer.joints + rows.start
    deformer = replace(deformer, joints=joints, first_weight=hierarchy.first_weights.get(node.index, 0))
    return replace(mesh, deformer=deformer if joints is not None or deformer.morphs else None)


def _instances(container: Container, node: Item, world: Floats) -> Floats:
    """Returns a node's EXT_mesh_gpu_instancing transforms followed by `world`, or only `world` if it has none."""
    attributes = node.extension("EXT_mesh_gpu_instancing").child("attributes")
    defaults = {"TRANSLATION": (0.0, 0, 0), "ROTATION": (0.0, 0, 0, 1), "SCALE": (1.0, 1, 1)}
    given = {key: container.floats(attributes, key, len(value)) for key, value in defaults.items() if key in attributes}
    if len({len(values) for values in given.values()}) > 1:
        raise attributes.error("has accessors of different counts")
    if not given:
        return world[None]
    placed: Floats = world @ from_trs(*(given.get(key, np.array([value])) for key, value in defaults.items()))
    if not (np.abs(placed) < 1e15).all():
        raise node.error("its transform is not finite")
    return placed
