"""Lines and points as thin solids: a triangular prism for each segment, and a tetrahedron for each point.

As triangles they are rasterised, picked, skinned and path traced like any other mesh. A camera's view also
keeps their width within a range of pixels: see shaders/scene/thin_meshes.wgsl.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from .model import Floats, Mesh
from .tangents import with_vertices
from .transforms import unit

# A point's four vertices, as directions from it, and its faces.
_POINT_SPOKES = np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]], np.float32) / np.float32(math.sqrt(3))
POINT_FACES = np.array([[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]], np.uint32)
# A segment's faces: its vertices 0 to 2 are around its start, and 3 to 5 around its end.
_LINE_SPOKES = np.array([[math.cos(turn), math.sin(turn)] for turn in np.arange(3) * math.tau / 3], np.float32)
LINE_FACES = np.array(
    [[0, 1, 4], [0, 4, 3], [1, 2, 5], [1, 5, 4], [2, 0, 3], [2, 3, 5], [0, 2, 1], [3, 4, 5]], np.uint32
)

# Radii, as fractions of the diagonal of the mesh's AABB. Framed at 1080p, a line is then about two pixels wide.
_LINE_RADIUS, _LARGEST_POINT_RADIUS = 1 / 900, 1 / 300
_POINT_OVERLAP = 1.5  # over the root of their number, the radius at which points strewn on a sphere hide 90% of it
_SIZE_OF_ONE_POINT = 1.0  # stands for the diagonal where all the vertices are at one place


@dataclass(frozen=True, eq=False, kw_only=True)
class ThinMesh(Mesh):
    """The triangles that stand for lines or points. A vertex's tangent is its direction from its line or point."""

    radii: Floats  # how far each vertex is from its line or point; negative at the end of a segment
    is_lines: bool


def point_mesh(vertices: Mesh, points: NDArray[np.uint32]) -> ThinMesh:
    """Returns a mesh that shows these `points`, which index `vertices`."""
    share = min(_POINT_OVERLAP / math.sqrt(len(points)), _LARGEST_POINT_RADIUS)
    spokes = np.broadcast_to(_POINT_SPOKES, (len(points), 4, 3))
    return _thin_mesh(vertices, np.repeat(points[:, None], 4, axis=1), spokes, POINT_FACES, share)


def line_mesh(vertices: Mesh, segments: NDArray[np.uint32]) -> ThinMesh:
    """Returns a mesh that shows these `segments`, which are pairs of indices into `vertices`."""
    along = unit(vertices.positions[segments[:, 1]] - vertices.positions[segments[:, 0]])
    across = unit(np.cross(along, np.eye(3)[np.abs(along).argmin(axis=1)]))
    spokes = _LINE_SPOKES @ np.stack([across, np.cross(along, across)], axis=1, dtype=np.float32)
    return _thin_mesh(vertices, np.repeat(segments, 3, axis=1), np.tile(spokes, (1, 2, 1)), LINE_FACES, _LINE_RADIUS)


def _thin_mesh(
    vertices: Mesh, sources: NDArray[np.uint32], spokes: Floats, faces: NDArray[np.uint32], share: float
) -> ThinMesh:
    """Makes a solid of `faces` for each row of `sources`, whose vertices it moves out along `spokes`."""
    radius = share * (math.hypot(*(np.ptp(axis) for axis in vertices.positions.T)) or _SIZE_OF_ONE_POINT)
    firsts = np.arange(0, sources.size, sources.shape[1], dtype=np.uint32)
    mesh = with_vertices(vertices, sources.ravel().astype(np.intp), (firsts[:, None, None] + faces).reshape(-1, 3))
    tangents = np.zeros((sources.size, 4), np.float32)  # with a sign of 0, they are not taken for a tangent frame
    tangents[:, :3] = spokes.reshape(-1, 3)
    moved = replace(mesh, positions=mesh.positions + np.float32(radius) * tangents[:, :3], tangents=tangents)
    signs = np.where(np.arange(sources.shape[1]) < 3, 1, -1) if faces is LINE_FACES else np.ones(sources.shape[1])
    return ThinMesh(
        **vars(moved), radii=np.tile(np.float32(radius * signs), len(sources)), is_lines=faces is LINE_FACES
    )
