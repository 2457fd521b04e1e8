"""Cuts meshes into meshlets: runs of consecutive triangles, each with an AABB for culling."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..wgsl.storage import StorageStruct
from .model import Floats, Mesh
from .simplify import MAX_LEVELS, Level
from .thin_meshes import ThinMesh

CLUSTER_TRIANGLES = 64
PACKET_TRIANGLES = 16  # a draw list counts in packets of this many triangles, so small meshes waste few threads

# A meshlet's AABB and LOD, which all instances of its mesh share. The AABB means nothing if `deformed` is set,
# as it is for skins, morphs, lines and points.
MESHLET = StorageStruct("Meshlet", center="vec3f", level="u32", half_size="vec3f", deformed="u32")
# A mesh's bounding sphere, and the geometric error of each of its LODs.
DETAIL = StorageStruct("Detail", center="vec3f", radius="f32", errors=f"array<f32, {MAX_LEVELS}>")
# One meshlet of one instance.
CLUSTER = StorageStruct("Cluster", first_triangle="u32", count="u32", instance="u32", meshlet="u32")

_BLOCK = 256  # the meshlets that are measured together, so that their corners stay in the cache
_NO_SUCH_LEVEL = 3e38  # the error given to a LOD that a mesh lacks, so that it is never chosen


@dataclass(frozen=True)
class LevelRows:
    """The rows that one LOD of one mesh has in the scene's arrays of triangles and meshlets."""

    triangles: range
    first_meshlet: int

    def clusters(self, instances: range) -> NDArray[Any]:
        """Returns a row of `CLUSTER` for each meshlet of each of the `instances`."""
        starts = np.arange(self.triangles.start, self.triangles.stop, CLUSTER_TRIANGLES)
        rows = np.zeros((len(instances), len(starts)), CLUSTER.dtype)
        rows["first_triangle"] = starts
        rows["count"] = np.minimum(self.triangles.stop - starts, CLUSTER_TRIANGLES)
        rows["instance"] = np.arange(instances.start, instances.stop)[:, None]
        rows["meshlet"] = self.first_meshlet + np.arange(len(starts))
        return rows.ravel()


def build_meshlets(
    levels: Mapping[Mesh, Sequence[Level]], points: Mapping[Mesh, Floats]
) -> tuple[dict[tuple[Mesh, int], LevelRows], list[NDArray[Any]]]:
    """Cuts every LOD of every mesh into meshlets. The finest LODs of all meshes come first, then the next, and so on.

    Returns the rows of each (mesh, LOD number), and an array of `MESHLET` for each of them in the same order.
    """
    runs, meshlets, triangle, meshlet = {}, [], 0, 0
    for number in range(MAX_LEVELS):
        for mesh in (mesh for mesh, own in levels.items() if number < len(own)):
            triangles = levels[mesh][number].triangles
            runs[mesh, number] = LevelRows(range(triangle, triangle + len(triangles)), meshlet)
            moves = mesh.deformer is not None or isinstance(mesh, ThinMesh)
            meshlets.append(_meshlets(points[mesh], triangles, number, moves))
            triangle, meshlet = triangle + len(triangles), meshlet + len(meshlets[-1])
    return runs, meshlets


def detail_row(points: Floats, levels: Sequence[Level]) -> NDArray[Any]:
    """Packs a mesh's bounding sphere and the errors of its LODs into one row of `DETAIL`."""
    row, low, high = np.zeros(1, DETAIL.dtype), points.min(axis=0), points.max(axis=0)
    row["center"], row["radius"] = (low + high) / 2, np.linalg.norm(high - low) / 2
    row["errors"] = [*(level.error for level in levels), *[_NO_SUCH_LEVEL] * (MAX_LEVELS - len(levels))]
    return row


def _meshlets(points: Floats, triangles: NDArray[np.uint32], level: int, deformed: bool) -> NDArray[Any]:
    rows = np.zeros(-(-len(triangles) // CLUSTER_TRIANGLES), MESHLET.dtype)
    rows["level"], rows["deformed"] = level, deformed
    for first in range(0, len(rows), _BLOCK):
        indices = triangles[first * CLUSTER_TRIANGLES : (first + _BLOCK) * CLUSTER_TRIANGLES].ravel()
        corners = np.ascontiguousarray(points.take(indices, axis=0).T)  # numpy reduces rows of three slowly
        starts = np.arange(0, len(indices), 3 * CLUSTER_TRIANGLES)
        low, high = (join.reduceat(corners, starts, axis=1).T for join in (np.minimum, np.maximum))
        block = rows[first : first + _BLOCK]
        block["center"], block["half_size"] = (low + high) / 2, (high - low) / 2
    return rows
