"""Packs a scene's meshes into flat tables. shaders/geometry/tables.wgsl declares the same rows."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from itertools import accumulate, groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import FileError
from .bounds import Sphere, bounds_of
from .model import Material, Mesh, Part, Scene
from .transforms import transformed

CLUSTER_TRIANGLES = 64
MAX_CLUSTERS = 2**23  # half a billion triangles, in a table of 128 MiB

POSITION = np.dtype([("point", "f4", 3), ("instance", "u4")])  # the instance is its mesh's last
TRIANGLE = np.dtype(("u4", 3))
VERTEX = np.dtype([("normal", "f4", 4), ("uvs", "f4", 4), ("tangent", "f2", 4), ("color", "u2", 4)])
INSTANCE = np.dtype([("rows", "f4", (3, 4)), ("material", "u4"), ("mover", "u4"), ("mirrored", "u4"), ("unused", "u4")])
CLUSTER = np.dtype([("first_triangle", "u4"), ("count", "u4"), ("instance", "u4"), ("unused", "u4")])


@dataclass(frozen=True)
class Batch:
    """Consecutive clusters that one pipeline can draw."""

    clusters: range
    casters: range | None  # where no mesh repeats: the rows that draw the batch as one indexed mesh
    double_sided: bool
    cutout: bool
    blended: bool


@dataclass(frozen=True, eq=False)
class Geometry:
    positions: NDArray[Any]
    vertices: NDArray[Any]
    triangles: NDArray[np.uint32]  # m x 3
    casters: NDArray[np.uint32]  # the same rows with each batch's highest parts first, as those hide most from the sun
    instances: NDArray[Any]
    clusters: NDArray[Any]  # runs of one instance's triangles
    batches: tuple[Batch, ...]
    materials: tuple[Material, ...]
    parts: tuple[Part, ...]  # in the order of their instances
    deformed: tuple[Mesh, ...]  # whose vertices come first
    bounds: Sphere
    triangle_count: int  # as drawn, with every instance


def pack_geometry(scene: Scene) -> Geometry:
    uses = Counter(part.mesh for part in scene.parts)

    def batch_key(part: Part) -> tuple[bool, bool, bool, bool]:
        repeated = uses[part.mesh] > 1 or len(part.transforms) > 1
        material = part.material
        return material.blended, material.blended or material.alpha_cutoff is not None, material.double_sided, repeated

    parts = sorted(scene.parts, key=batch_key)
    cluster_counts = {part: -(-len(part.mesh.triangles) // CLUSTER_TRIANGLES) * len(part.transforms) for part in parts}
    if sum(cluster_counts.values()) > MAX_CLUSTERS:
        raise FileError(f"{scene.name}: over the limit of {MAX_CLUSTERS * CLUSTER_TRIANGLES:,} triangles drawn.")
    with np.errstate(over="ignore", invalid="ignore"):
        bounds = bounds_of(scene)
    if not bounds.radius < 1e18:
        raise FileError(f"{scene.name}: its vertices are not at finite places.")
    materials = {material: row for row, material in enumerate(dict.fromkeys(part.material for part in parts))}
    instance_rows = _rows({part: len(part.transforms) for part in parts})
    meshes = {part.mesh: instance_rows[part][-1] for part in parts}
    deformed = [mesh for mesh in meshes if mesh.deformer]
    vertex_rows = _rows({mesh: len(mesh.positions) for mesh in (*deformed, *meshes)})
    triangle_rows = _rows({mesh: len(mesh.triangles) for mesh in meshes})
    cluster_rows = _rows(cluster_counts)

    batches, from_above = [], []
    for (blended, cutout, double_sided, repeated), members in groupby(parts, batch_key):
        batch = list(members)
        first, last = batch[0], batch[-1]
        from_above += sorted(batch, key=_height_of, reverse=True)
        casters = None if repeated else range(triangle_rows[first.mesh].start, triangle_rows[last.mesh].stop)
        drawn = range(cluster_rows[first].start, cluster_rows[last].stop)
        batches.append(Batch(drawn, casters, double_sided, cutout, blended))
    triangles = {mesh: mesh.triangles + vertex_rows[mesh].start for mesh in meshes}
    clusters = [_clusters(part, triangle_rows[part.mesh].start, instance_rows[part].start) for part in parts]
    return Geometry(
        positions=_joined([_positions(mesh, meshes[mesh]) for mesh in vertex_rows], POSITION),
        vertices=_joined([packed_vertices(mesh) for mesh in vertex_rows], VERTEX),
        triangles=_joined(list(triangles.values()), TRIANGLE),
        casters=_joined([triangles[mesh] for mesh in dict.fromkeys(part.mesh for part in from_above)], TRIANGLE),
        instances=_joined([_instances(part, materials[part.material]) for part in parts], INSTANCE),
        clusters=_joined(clusters, CLUSTER),
        batches=tuple(batches),
        materials=tuple(materials),
        parts=tuple(parts),
        deformed=tuple(deformed),
        bounds=bounds,
        triangle_count=sum(len(part.mesh.triangles) * len(part.transforms) for part in parts),
    )


def _height_of(part: Part) -> float:
    return float(
        transformed(part.transforms[0], part.mesh.positions[:: len(part.mesh.positions) // 64 + 1].mean(axis=0))[1]
    )


def _rows(counts: dict[Any, int]) -> dict[Any, range]:
    """The rows that each owner has when their tables are joined."""
    ends = accumulate(counts.values())
    return {owner: range(end - count, end) for (owner, count), end in zip(counts.items(), ends, strict=True)}


def _joined(tables: list[NDArray[Any]], row: np.dtype[Any]) -> NDArray[Any]:
    """WebGPU cannot bind an empty buffer, so an empty scene gets one unused row."""
    return np.concatenate(tables).astype(row.base, copy=False) if tables else np.zeros(1, row)


def _positions(mesh: Mesh, instance: int) -> NDArray[Any]:
    rows = np.empty(len(mesh.positions), POSITION)
    rows["point"], rows["instance"] = mesh.positions, instance
    return rows


def packed_vertices(mesh: Mesh) -> NDArray[Any]:
    rows = np.zeros(len(mesh.positions), VERTEX)
    rows["normal"][:, :3] = mesh.normals
    for index, uv in enumerate(mesh.uvs):
        rows["uvs"][:, 2 * index : 2 * index + 2] = uv
    rows["tangent"] = 0 if mesh.tangents is None else np.clip(mesh.tangents, -1, 1)
    rows["color"] = 65535 if mesh.colors is None else np.rint(np.clip(mesh.colors, 0, 1) * 65535)
    return rows


def _instances(part: Part, material: int) -> NDArray[Any]:
    rows = np.zeros(len(part.transforms), INSTANCE)
    rows["rows"] = part.transforms[:, :3]
    rows["material"] = material
    rows["mover"] = 0 if part.mover is None else part.mover + 1  # mover 0 stands still
    rows["mirrored"] = np.linalg.det(part.transforms[:, :3, :3]) < 0
    return rows


def _clusters(part: Part, first_triangle: int, first_instance: int) -> NDArray[Any]:
    starts = np.arange(0, len(part.mesh.triangles), CLUSTER_TRIANGLES)
    rows = np.zeros((len(part.transforms), len(starts)), CLUSTER)
    rows["first_triangle"] = first_triangle + starts
    rows["count"] = np.minimum(len(part.mesh.triangles) - starts, CLUSTER_TRIANGLES)
    rows["instance"] = first_instance + np.arange(len(part.transforms))[:, None]
    return rows.ravel()
