"""Reads glTF primitives, and fits each one's mesh and materials to each other."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ...progress import begin
from ..geometry import size_refusal
from ..material import Material
from ..model import Floats, Mesh
from ..tangents import with_tangents
from ..thin_meshes import ThinMesh
from .container import Container
from .items import GltfError, Item
from .meshes import declared_size, read_mesh
from .variants import Assignments

_SLOW_TANGENTS = 20_000  # the number of triangles from which making tangents is worth reporting


def check_size(primitives: Iterable[Item]) -> None:
    """Raises GltfError if the primitives are more than a scene can hold, before any of their data is read."""
    vertices, triangles = dict[int, int](), 0
    for primitive in primitives:
        if "POSITION" in (attributes := primitive.child("attributes")):
            own_vertices, own_triangles = declared_size(primitive)
            accessor = attributes.whole("POSITION")  # primitives that share one seldom share its vertices
            vertices[accessor], triangles = max(vertices.get(accessor, 0), own_vertices), triangles + own_triangles
    if refusal := size_refusal(sum(vertices.values()), triangles):
        raise GltfError(refusal)


class Primitives:
    """Reads a file's primitives."""

    def __init__(self, container: Container, materials: Assignments, warnings: set[str]) -> None:
        self._container, self._materials, self._warnings = container, materials, warnings
        self._unlit: dict[Material, Material] = {}

    def read(self, primitive: Item) -> tuple[Mesh, Material, dict[str, Material]] | None:
        """Returns a primitive's mesh, its material and its variants' materials, or None if it has nothing to draw."""
        mesh = read_mesh(self._container, primitive, self._warnings)
        if mesh is None:
            return None
        material, variants = self._materials.of(primitive)
        if isinstance(mesh, ThinMesh):
            if not mesh.normals.any():  # the specification advises drawing such lines and points unlit
                return mesh, self._as_unlit(material), {name: self._as_unlit(each) for name, each in variants.items()}
        elif mesh.uvs and (mesh.tangents is None or not mesh.tangents[:, 3].all()):
            wanted = (_tangent_uvs(mesh, each) for each in (material, *variants.values()))
            uvs = next((each for each in wanted if each is not None), None)
            if uvs is not None and mesh.normals.any():
                if len(mesh.triangles) > _SLOW_TANGENTS:
                    begin("Making tangents")
                mesh = with_tangents(mesh, uvs)
        return mesh, material, variants

    def _as_unlit(self, material: Material) -> Material:
        if material not in self._unlit:
            self._unlit[material] = material if material.unlit else replace(material, unlit=True)
        return self._unlit[material]


def _tangent_uvs(mesh: Mesh, material: Material) -> Floats | None:
    """Returns the UVs that a material's tangents follow, or None if it needs no tangents."""
    texture = material.normal_map or material.clearcoat_normal_map or (material.anisotropy and material.anisotropy_map)
    if not texture:
        return mesh.uvs[0] if material.anisotropy else None
    if texture.uv_set >= len(mesh.uvs):
        return None
    return mesh.uvs[texture.uv_set] @ np.array(texture.transform, np.float32)[:, :2].T
