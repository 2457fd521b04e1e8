"""Packs a scene's meshes and instances into the flat arrays that become storage buffers, and sorts them into batches.

A meshlet is a run of up to 64 consecutive triangles of a mesh. A cluster is one meshlet of one instance.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from enum import IntFlag, auto
from itertools import accumulate, groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import FileError
from ..progress import begin, counted
from ..wgsl.storage import Packed, StorageStruct
from .bounds import Sphere, anchor_near, bounds_of
from .material import Material
from .meshlets import CLUSTER, CLUSTER_TRIANGLES, DETAIL, MESHLET, PACKET_TRIANGLES, build_meshlets, detail_row
from .model import Floats, Mesh, Part, Scene
from .simplify import Level, coarser_levels
from .thin_meshes import ThinMesh
from .transforms import transformed

MAX_CLUSTERS = 2**23  # half a billion triangles, in a buffer of 128 MiB
# A scene stores at most this many, so that no table is over 2 GiB. Drivers address little more than that.
MAX_STORED_VERTICES, MAX_STORED_TRIANGLES = 40_000_000, 80_000_000

_BLOCK = 2**14  # the vertices that are packed together, so that their rows stay in the cache


class InstanceFlags(IntFlag):
    """What the rasterisers need to know of an instance without reading its material."""

    MIRRORED = auto()  # its transform reverses the winding
    TWO_FACED = auto()  # its back faces are drawn too
    CUT_OUT = auto()  # it is alpha tested
    SOLID = auto()  # it is glass whose back faces bound a volume
    DEFORMED = auto()  # its mesh is skinned or morphed
    THIN_LINES = auto()  # its mesh stands for lines
    THIN_POINTS = auto()  # its mesh stands for points


# `instance` is the last instance of the vertex's mesh, by which a mesh with only one can be drawn without instancing.
POSITION = StorageStruct("Position", point="vec3f", instance="u32")
TRIANGLE = np.dtype(("u4", 3))
VERTEX = StorageStruct(
    "Vertex",
    normal="vec4f",  # w is `ThinMesh.radii`
    uvs="vec4f",  # both UV sets
    tangent=Packed("vec2u", "f2", 4),  # all 0 where the mesh has none
    color=Packed("vec2u", "u2", 4),  # unsigned normalised
)
# `rows` is the transform from object to world space, transposed.
INSTANCE = StorageStruct(
    "Instance", rows="mat3x4f", material="u32", transform_index="u32", flags=InstanceFlags, mesh="u32"
)


class BatchKey(NamedTuple):
    """The properties of a material that decide which pipeline draws it. Batches are sorted by this key."""

    glass: bool  # transmissive, and left to the glass node
    solid: bool  # glass whose back faces bound a volume
    blended: bool  # alpha blended
    cutout: bool  # alpha tested, as blended materials also are
    double_sided: bool

    @staticmethod
    def of(material: Material, glass_apart: bool) -> BatchKey:
        """Returns a material's key. Unless `glass_apart` is set, a transmissive material is batched like any other."""
        glass = glass_apart and material.transmission > 0 and not material.unlit
        solid, blended = glass and material.solid, material.blended and not glass
        cutout = blended or material.alpha_cutoff is not None
        return BatchKey(glass, solid, blended, cutout, material.double_sided and not solid)


@dataclass(frozen=True)
class Batch:
    """Consecutive clusters that one pipeline can draw."""

    clusters: range  # the clusters of the finest LOD
    every_level: range  # the clusters of the finest LOD, followed by those of the coarser ones
    packets: int  # the number of packets at the finest LOD, which is the most that a draw list can need
    casters: range | None  # the rows of `Geometry.casters` that draw the batch as one mesh; None if it is instanced
    key: BatchKey
    widest: int  # the most triangles that any of its clusters has


@dataclass(frozen=True, eq=False)
class Geometry:
    """A scene's meshes and instances, packed into arrays for the GPU."""

    positions: NDArray[Any]  # rows of `POSITION`
    vertices: NDArray[Any]  # rows of `VERTEX`
    triangles: NDArray[np.uint32]  # m x 3 vertex indices
    # The finest LOD's triangles again, for shadow maps: each batch's highest parts first, as they hide most from the
    # sun.
    casters: NDArray[np.uint32]
    instances: NDArray[Any]  # rows of `INSTANCE`
    clusters: NDArray[Any]  # rows of `CLUSTER`
    meshlets: NDArray[Any]  # rows of `MESHLET`
    details: NDArray[Any] | None  # a row of `DETAIL` for each mesh; None if no mesh has coarser LODs
    batches: tuple[Batch, ...]  # every batch except those in `glass`
    glass: tuple[Batch, ...]  # the batches that are left to the glass node
    glass_bounds: Sphere
    materials: tuple[Material, ...]  # in the order that `Instance.material` indexes
    parts: tuple[Part, ...]  # in the order of their instances
    deformed: tuple[Mesh, ...]  # the skinned and morphed meshes, whose vertices come first
    origin: Floats  # the origin of the shaders' world space, in the scene's own coordinates
    bounds: Sphere  # in the scene's own coordinates, as `glass_bounds` is
    triangle_count: int  # at the finest LOD, counting every instance


def pack_geometry(scene: Scene, simplify: bool = False, glass_apart: bool = False) -> Geometry:
    """Packs a scene's geometry. Raises FileError if it is too large or its positions are not finite.

    `simplify` adds coarser LODs to the meshes, and `glass_apart` gives transmissive surfaces batches of their own.
    """
    begin("Packing geometry")
    uses = Counter(part.mesh for part in scene.parts)

    def sort_key(part: Part) -> tuple[BatchKey, bool]:
        return BatchKey.of(part.material, glass_apart), uses[part.mesh] > 1 or len(part.transforms) > 1

    if refusal := size_refusal(sum(len(mesh.positions) for mesh in uses), sum(len(mesh.triangles) for mesh in uses)):
        raise FileError(f"{scene.name}: {refusal}.")
    parts = sorted(scene.parts, key=sort_key)
    levels = _levels_of(scene, simplify)
    with np.errstate(over="ignore", invalid="ignore"):
        bounds = bounds_of(scene, scene.parts)
    if not bounds.radius < 1e18:
        raise FileError(f"{scene.name}: its vertices are not at finite places.")
    materials = {material: row for row, material in enumerate(dict.fromkeys(part.material for part in parts))}
    instance_rows = _rows({part: len(part.transforms) for part in parts})
    meshes = {part.mesh: instance_rows[part][-1] for part in parts}
    deformed = [mesh for mesh in meshes if mesh.deformer]
    vertex_rows = _rows({mesh: len(mesh.positions) for mesh in (*deformed, *meshes)})
    origin, mesh_rows = anchor_near(bounds.center), {mesh: row for row, mesh in enumerate(meshes)}
    pivots = {mesh: pivot_of(mesh) for mesh in meshes}
    points = {
        mesh: np.ascontiguousarray(mesh.positions - pivot if pivot.any() else mesh.positions, np.float32)
        for mesh, pivot in pivots.items()
    }
    runs, meshlets = build_meshlets({mesh: levels[mesh] for mesh in meshes}, points)

    batches, from_above, clusters, start = [], [], list[NDArray[Any]](), 0
    for (key, repeated), members in groupby(parts, sort_key):
        batch = list(members)
        from_above += sorted(batch, key=_height_of, reverse=True)
        ends = runs[batch[0].mesh, 0].triangles.start, runs[batch[-1].mesh, 0].triangles.stop
        full = [runs[part.mesh, 0].clusters(instance_rows[part]) for part in batch]
        coarser = [runs[p.mesh, n].clusters(instance_rows[p]) for p in batch for n in range(1, len(levels[p.mesh]))]
        finest, every = (range(start, start + sum(map(len, rows))) for rows in (full, full + coarser))
        packets = sum(-(-len(part.mesh.triangles) // PACKET_TRIANGLES) * len(part.transforms) for part in batch)
        widest = min(max(len(part.mesh.triangles) for part in batch), CLUSTER_TRIANGLES)
        batches.append(Batch(finest, every, packets, None if repeated else range(*ends), key, widest))
        clusters, start = clusters + full + coarser, every.stop
    triangles = {(mesh, number): levels[mesh][number].triangles + vertex_rows[mesh].start for mesh, number in runs}
    instances = [
        _instances(p, sort_key(p)[0], materials[p.material], mesh_rows[p.mesh], pivots[p.mesh], origin) for p in parts
    ]
    positions, vertices = _vertex_tables(vertex_rows, points, meshes)
    has_levels = len(runs) > len(meshes)
    return Geometry(
        positions=positions,
        vertices=vertices,
        triangles=_joined(list(triangles.values()), TRIANGLE),
        casters=_joined([triangles[mesh, 0] for mesh in dict.fromkeys(part.mesh for part in from_above)], TRIANGLE),
        instances=_joined(instances, INSTANCE.dtype),
        clusters=_joined(clusters, CLUSTER.dtype),
        meshlets=_joined(meshlets, MESHLET.dtype),
        details=_joined([detail_row(points[mesh], levels[mesh]) for mesh in meshes], DETAIL.dtype)
        if has_levels
        else None,
        batches=tuple(batch for batch in batches if not batch.key.glass),
        glass=tuple(batch for batch in batches if batch.key.glass),
        glass_bounds=bounds_of(scene, [part for part in parts if sort_key(part)[0].glass]),
        materials=tuple(materials),
        parts=tuple(parts),
        deformed=tuple(deformed),
        origin=origin,
        bounds=bounds,
        triangle_count=sum(len(part.mesh.triangles) * len(part.transforms) for part in parts),
    )


def size_refusal(vertices: int, triangles: int) -> str:
    """Returns why a scene cannot store this many vertices and triangles, or an empty string if it can."""
    for count, limit, what in (
        (vertices, MAX_STORED_VERTICES, "vertices"),
        (triangles, MAX_STORED_TRIANGLES, "triangles"),
    ):
        if count > limit:
            return f"its meshes come to {count:,} {what}, which is over the limit of {limit:,}"
    return ""


def with_materials(geometry: Geometry, before: Scene, after: Scene, glass_apart: bool) -> Geometry | None:
    """Returns the geometry of `before` with the materials of `after`, sharing its arrays instead of packing them again.

    Returns None if the scenes' parts differ in more than their materials' values, or if a material changes its batch.
    """
    if len(before.parts) != len(after.parts):
        return None
    parts = dict(zip(before.parts, after.parts, strict=True))
    materials = {old.material: new.material for old, new in parts.items()}
    for old, new in parts.items():
        is_same = (
            old.mesh is new.mesh and old.transforms is new.transforms and old.transform_index == new.transform_index
        )
        is_batched_alike = BatchKey.of(old.material, glass_apart) == BatchKey.of(new.material, glass_apart)
        if not (is_same and is_batched_alike and materials[old.material] is new.material):
            return None
    return replace(
        geometry,
        materials=tuple(materials[material] for material in geometry.materials),
        parts=tuple(parts[part] for part in geometry.parts),
    )


def pivot_of(mesh: Mesh) -> Floats:
    """Returns the offset that is subtracted from a mesh's positions and added to its instances, to keep precision."""
    some = mesh.positions[:: len(mesh.positions) // _BLOCK + 1]
    return np.zeros(3) if mesh.deformer else anchor_near(some.mean(axis=0, dtype=np.float64))


def _levels_of(scene: Scene, simplify: bool) -> dict[Mesh, list[Level]]:
    """Returns each mesh's LODs, the finest first.

    A deformed or alpha-blended mesh gets no coarser LODs, as the separate passes that draw it must agree. Nor do
    lines and points.
    """
    levels = {part.mesh: [Level(part.mesh.triangles, 0)] for part in scene.parts}

    def check_limit() -> None:
        counts = {mesh: sum(-(-len(n.triangles) // CLUSTER_TRIANGLES) for n in own) for mesh, own in levels.items()}
        if sum(counts[part.mesh] * len(part.transforms) for part in scene.parts) > MAX_CLUSTERS:
            raise FileError(f"{scene.name}: over the limit of {MAX_CLUSTERS * CLUSTER_TRIANGLES:,} triangles drawn.")

    check_limit()
    if simplify:
        exact = {p.mesh for p in scene.parts if p.mesh.deformer or p.material.blended or isinstance(p.mesh, ThinMesh)}
        for mesh in counted("Simplifying meshes", [mesh for mesh in levels if mesh not in exact], len(levels)):
            levels[mesh] += coarser_levels(mesh)
        check_limit()
    return levels


def _height_of(part: Part) -> float:
    """Estimates the world-space height of the centre of a part's first instance."""
    return float(
        transformed(part.transforms[0], part.mesh.positions[:: len(part.mesh.positions) // 64 + 1].mean(axis=0))[1]
    )


def _rows(counts: dict[Any, int]) -> dict[Any, range]:
    """Returns the range of rows that each key gets when arrays of these lengths are concatenated in order."""
    ends = accumulate(counts.values())
    return {owner: range(end - count, end) for (owner, count), end in zip(counts.items(), ends, strict=True)}


def _joined(tables: list[NDArray[Any]], row: np.dtype[Any]) -> NDArray[Any]:
    """Concatenates arrays. If there are none, it returns one unused row, as WebGPU cannot bind an empty buffer."""
    return np.concatenate(tables).astype(row.base, copy=False) if tables else np.zeros(1, row)


def _vertex_tables(
    rows: dict[Mesh, range], points: dict[Mesh, Floats], instances: dict[Mesh, int]
) -> tuple[NDArray[Any], NDArray[Any]]:
    """Packs each mesh's vertices into its `rows` of a table of `POSITION` and a table of `VERTEX`."""
    count = max(sum(map(len, rows.values())), 1)
    positions, vertices = np.zeros(count, POSITION.dtype), np.zeros(count, VERTEX.dtype)
    blocks = [(mesh, slice(at, at + _BLOCK)) for mesh, own in rows.items() for at in range(0, len(own), _BLOCK)]
    for mesh, block in counted("Packing vertices", blocks, len(blocks)):
        place = slice(rows[mesh][block].start, rows[mesh][block].stop)
        positions["point"][place], positions["instance"][place] = points[mesh][block], instances[mesh]
        _pack_vertices(mesh, block, vertices[place])
    return positions, vertices


def packed_vertices(mesh: Mesh) -> NDArray[Any]:
    """Packs a mesh's normals, UVs, tangents and colours into rows of `VERTEX`."""
    rows = np.zeros(len(mesh.positions), VERTEX.dtype)
    _pack_vertices(mesh, slice(None), rows)
    return rows


def _pack_vertices(mesh: Mesh, block: slice, rows: NDArray[Any]) -> None:
    """Writes a block of a mesh's vertices into rows of `VERTEX`, which must be all 0."""
    rows["normal"][:, :3] = mesh.normals[block]
    if isinstance(mesh, ThinMesh):
        rows["normal"][:, 3] = mesh.radii[block]
    for index, uv in enumerate(mesh.uvs):
        rows["uvs"][:, 2 * index : 2 * index + 2] = uv[block]
    if mesh.tangents is not None:
        rows["tangent"] = np.clip(mesh.tangents[block], -1, 1)
    rows["color"] = 65535 if mesh.colors is None else np.rint(np.clip(mesh.colors[block], 0, 1) * 65535)


def _instances(part: Part, key: BatchKey, material: int, mesh: int, pivot: Floats, origin: Floats) -> NDArray[Any]:
    """Packs a part's instances into rows of `INSTANCE`.

    `origin` is not subtracted from an animated or skinned part, as it is subtracted from the pose's transforms.
    """
    rows, axes = np.zeros(len(part.transforms), INSTANCE.dtype), part.transforms[:, :3, :3]
    moved = part.transform_index is not None or (
        part.mesh.deformer is not None and part.mesh.deformer.joints is not None
    )
    rows["rows"][..., :3] = axes
    rows["rows"][..., 3] = part.transforms[:, :3, 3] + axes @ pivot - (0 if moved else origin)
    rows["material"], rows["mesh"] = material, mesh
    rows["transform_index"] = 0 if part.transform_index is None else part.transform_index + 1  # 0 is the identity
    shared = (
        InstanceFlags.TWO_FACED * key.double_sided
        + InstanceFlags.CUT_OUT * key.cutout
        + InstanceFlags.SOLID * key.solid
    )
    shared += InstanceFlags.DEFORMED * (part.mesh.deformer is not None)
    if isinstance(part.mesh, ThinMesh):
        shared += InstanceFlags.THIN_LINES if part.mesh.is_lines else InstanceFlags.THIN_POINTS
    rows["flags"] = shared + np.where(np.linalg.det(axes) < 0, InstanceFlags.MIRRORED.value, 0)
    return rows
