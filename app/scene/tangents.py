"""Generates MikkTSpace tangents (Mikkelsen 2008, "Simulation of Wrinkled Surfaces Revisited"), as glTF asks.

Normal maps are baked against these tangents, so any others show as seams and facets. A corner is one vertex of one
triangle: corner 3t + k is vertex k of triangle t. A fan is a run of corners around one vertex whose triangles share
edges and have UVs of the same winding. Each fan gets one tangent.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .model import Floats, Mesh, Morph

Indices = NDArray[np.intp]

_TINY = np.finfo(np.float32).tiny
_BLOCK = 2**15  # the triangles that are worked on together, so that their temporaries stay in the cache
_ADOPTIONS = 8  # how many triangles deep a winding spreads into triangles whose UVs have no area


def with_tangents(mesh: Mesh, uvs: Floats) -> Mesh:
    """Returns a mesh with a tangent for each vertex that lacks one, along which the U of `uvs` grows.

    A vertex is split where its triangles need different tangents, as on the line between mirrored halves. A vertex
    whose triangles all have UVs without area keeps a tangent of 0.
    """
    welded = _welded(np.hstack([mesh.positions, mesh.normals, uvs], dtype=np.float32))[mesh.triangles]
    blocks = [_corner_tangents(mesh, uvs, mesh.triangles[at : at + _BLOCK]) for at in range(0, len(welded), _BLOCK)]
    weighted, windings, has_area = (np.concatenate(each, axis=-1) for each in zip(*blocks, strict=True))
    fans, windings = _fans(_next_around(welded, has_area), windings)
    sums = np.array([np.bincount(fans, axis, len(fans)) for axis in weighted], np.float32)

    # A vertex stays with the fan of its last corner, and is copied for each other fan that it is in.
    vertices, fan_of = mesh.triangles.flatten(), np.zeros(len(mesh.positions), np.intp)
    drawn = np.flatnonzero(np.repeat(has_area, 3))
    fan_of[vertices[drawn]] = fans[drawn]
    moved = drawn[fan_of[vertices[drawn]] != fans[drawn]]
    copies, numbers = np.unique(vertices[moved].astype(np.int64) * len(fans) + fans[moved], return_inverse=True)
    vertices[moved] = len(fan_of) + numbers
    sources, fan_of = np.append(np.arange(len(fan_of)), copies // len(fans)), np.append(fan_of, copies % len(fans))

    directions = _unit(sums[:, fan_of])
    tangents = np.column_stack([*directions, windings[fan_of // 3] * directions.any(axis=0)]).astype(np.float32)
    split = with_vertices(mesh, sources, vertices.reshape(-1, 3))
    if split.tangents is not None:
        tangents = np.where(split.tangents[:, 3:] == 0, tangents, split.tangents)
    return replace(split, tangents=tangents)


def with_vertices(mesh: Mesh, sources: Indices, triangles: NDArray[np.uint32]) -> Mesh:
    """Returns a mesh of new `triangles`, whose vertex i is a copy of vertex `sources[i]`, with its skin and morphs."""

    def taken(values: NDArray[Any] | None) -> Any:
        return None if values is None else values.take(sources, axis=0)

    def carried(morph: Morph) -> Morph:
        rows = np.full(len(mesh.positions), -1)
        rows[morph.vertices] = np.arange(len(morph.vertices))
        moved = np.flatnonzero(rows[sources] >= 0)
        return Morph(moved, morph.offsets[rows[sources[moved]]])

    deformer = mesh.deformer and replace(
        mesh.deformer,
        morphs=tuple(map(carried, mesh.deformer.morphs)),
        joints=taken(mesh.deformer.joints),
        joint_weights=taken(mesh.deformer.joint_weights),
    )
    attributes = {name: taken(getattr(mesh, name)) for name in ("positions", "normals", "tangents", "colors")}
    return replace(mesh, **attributes, uvs=tuple(map(taken, mesh.uvs)), triangles=triangles, deformer=deformer)


def _welded(rows: NDArray[np.float32]) -> Indices:
    """Returns a number for each row, which equal rows share. Sorting a 64-bit hash is far quicker than sorting rows."""
    keys = np.zeros(len(rows), np.uint64)
    for column in np.ascontiguousarray(rows + np.float32(0)).view(np.uint64).T:  # adding 0 turns -0 into 0
        keys = (keys ^ column) * np.uint64(0x9E3779B97F4A7C15)
        keys ^= keys >> np.uint64(29)
    return np.unique(keys, return_inverse=True)[1]


def _corner_tangents(
    mesh: Mesh, uvs: Floats, triangles: NDArray[np.uint32]
) -> tuple[Floats, NDArray[np.int8], NDArray[np.bool_]]:
    """Returns each corner's tangent times its angle, as three rows; each triangle's UV winding; and if it has an area.

    A winding is the sign of the bitangent, or 0 where the UVs give none.
    """
    points, normals, (u, v) = (each[triangles.T].transpose(2, 0, 1) for each in (mesh.positions, mesh.normals, uvs))
    points, u, v = points.astype(np.float64, order="C"), u.astype(np.float64), v.astype(np.float64)
    edges, du, dv = np.roll(points, -1, axis=1) - points, u[1:] - u[0], v[1:] - v[0]
    first, second = edges[:, 0], -edges[:, 2]
    along_u, along_v = dv[1] * first - dv[0] * second, du[0] * second - du[1] * first
    uv_area, has_area = du[0] * dv[1] - dv[0] * du[1], np.asarray(edges.any(axis=0).all(axis=0))
    sign = np.sign(uv_area) * ((np.abs(uv_area) > _TINY) & along_u.any(axis=0) & along_v.any(axis=0) & has_area)
    normals = np.ascontiguousarray(normals)

    def across_normals(vectors: Floats) -> Floats:
        return _unit(vectors - normals * (normals * vectors).sum(axis=0))

    cosines = -(across_normals(edges) * across_normals(np.roll(edges, 1, axis=1))).sum(axis=0)
    weighted = across_normals((sign * along_u)[:, None]) * np.arccos(np.clip(cosines, -1, 1))
    # V runs down the image in glTF and up it in MikkTSpace, which reverses the winding.
    return weighted.transpose(0, 2, 1).reshape(3, -1).astype(np.float32), -sign.astype(np.int8), has_area


def _next_around(welded: Indices, has_area: NDArray[np.bool_]) -> Indices:
    """Returns each corner's neighbour at the same vertex, across the edge that leaves the corner; or the corner itself.

    Neighbours run along their edge in opposite directions. Where more than two triangles meet at an edge, they are
    paired in the order that they come in.
    """
    following = np.arange(welded.size)
    corners = np.flatnonzero(np.repeat(has_area, 3))
    starts, ends = welded.ravel()[corners], np.roll(welded, -1, axis=1).ravel()[corners]
    keys = 2 * (np.minimum(starts, ends) * (welded.max() + 1) + np.maximum(starts, ends)) + (starts > ends)
    order = np.argsort(keys, kind="stable")
    keys, corners = keys[order], corners[order]
    # An edge's run of rising half-edges is followed by the run of its falling ones.
    runs = np.flatnonzero(np.diff(keys, prepend=-1))
    lengths = np.diff(runs, append=len(keys))
    rising = np.flatnonzero(keys[runs[:-1]] ^ 1 == keys[runs[1:]])
    pairs = np.minimum(lengths[rising], lengths[rising + 1])
    ranks = np.arange(pairs.sum()) - np.repeat(np.cumsum(pairs) - pairs, pairs)
    one, other = (corners[np.repeat(runs[rising + side], pairs) + ranks] for side in (0, 1))
    for corner, opposite in ((one, other), (other, one)):
        following[corner] = opposite + np.where(opposite % 3 == 2, -2, 1)
    return following


def _fans(following: Indices, windings: NDArray[np.int8]) -> tuple[Indices, NDArray[np.int8]]:
    """Returns each corner's fan, as one of the fan's corners; and the windings, with a neighbour's in place of a 0."""
    corners, windings = np.arange(len(following)), windings.copy()
    unknown = np.flatnonzero(np.repeat(windings == 0, 3))
    for _ in range(_ADOPTIONS):
        offered = windings[following[unknown] // 3]
        windings[unknown[offered != 0] // 3] = offered[offered != 0]
        unknown = unknown[windings[unknown // 3] == 0]
    following = np.where(np.repeat(windings, 3) == windings[following // 3], following, corners)
    # Pointer jumping: a closed fan ends up at its least corner, and an open one at its last.
    least = corners
    while True:
        lesser, further = np.minimum(least, least[following]), following[following]
        if (lesser[further] == least[following]).all() and (lesser == least).all():
            return least[following], windings
        least, following = lesser, further


def _unit(vectors: Floats) -> Floats:
    """Normalises vectors along the first axis. A zero vector stays zero."""
    lengths = np.sqrt((vectors * vectors).sum(axis=0))
    result: Floats = vectors / np.where(lengths > 0, lengths, 1)
    return result
