"""Cuts meshes into charts: the islands of a usable second UV set, or else what xatlas finds."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...errors import require, warn
from ...passes.gi.bakes.lightmap_model import UV_STEPS, Charts
from ...progress import tell
from ...scene.model import Floats, Mesh, Part
from ...scene.transforms import unit
from .grids import Indices, face_vectors, flat_areas, rasterised, welded

_PIECE = 4096  # xatlas's time grows faster than a mesh does, so it gets pieces of at most this many triangles
_CALL = 50_000  # about how many triangles it gets at once: it shares pieces among the cores, but cannot be interrupted
_OVERLAP_SIDE = 512  # the cells along the side of the grid on which a UV set is checked
_FAULTY_SHARE = 0.01  # a UV set is unusable if more than this share of it overlaps, or of its mesh has no area in it


def charts_of(parts: list[Part], use_second_uvs: bool) -> tuple[Charts, ...]:
    """The charts of each of the parts' meshes, in the order of `meshes_of`. It warns of UV sets that it cannot use."""
    first_users: dict[Mesh, Part] = {}
    for part in parts:
        first_users.setdefault(part.mesh, part)
    found, unusable = {}, dict[str, list[str]]()
    for mesh, part in first_users.items():
        if use_second_uvs and len(mesh.uvs) > 1:
            if fault := fault_of(mesh):
                unusable.setdefault(fault, []).append(part.name)
            else:
                found[mesh] = _islands(mesh)
    for fault, names in unusable.items():
        warn(f"the second UV set of {listed(names)} {fault}, so xatlas makes the charts instead.")
    if others := [part for mesh, part in first_users.items() if mesh not in found]:
        found |= _unwrapped(others)
    return tuple(found[mesh] for mesh in first_users)


def listed(names: list[str]) -> str:
    """Words a list of parts' names for a message."""
    distinct = [f"'{name}'" for name in dict.fromkeys(names)]
    return ", ".join(distinct[:3]) + (f" and {len(distinct) - 3:,} more" if len(distinct) > 3 else "")


def fault_of(mesh: Mesh) -> str:
    """Why a mesh's second UV set cannot hold a lightmap, as the middle of a message; empty if it can."""
    uvs = mesh.uvs[1][mesh.triangles].astype(np.float64)
    if not np.isfinite(uvs).all():
        return "is not finite"
    uvs = (uvs - uvs.min(axis=(0, 1))) / np.maximum(np.ptp(uvs, axis=(0, 1)), 1e-30)
    flat, areas = flat_areas(uvs), np.linalg.norm(face_vectors(mesh.positions[mesh.triangles]), axis=1)
    if areas[flat < 1e-14].sum() > _FAULTY_SHARE * areas.sum():
        return "gives some triangles no area"
    if flat.sum() > 1 + _FAULTY_SHARE:
        return "overlaps itself"
    covered = np.zeros(_OVERLAP_SIDE**2, np.intp)
    for start in range(0, len(uvs), _PIECE):
        _, columns, rows = rasterised(uvs[start : start + _PIECE] * _OVERLAP_SIDE)
        np.add.at(covered, rows * _OVERLAP_SIDE + columns, 1)
    return "overlaps itself" if (covered > 1).sum() > _FAULTY_SHARE * (covered > 0).sum() else ""


def _islands(mesh: Mesh) -> Charts:
    """The connected pieces of a mesh's second UV set."""
    triangles = welded(np.hstack([mesh.positions, mesh.uvs[1]]))[1][mesh.triangles]
    roots = np.arange(triangles.max() + 1)
    while ((corners := roots[triangles]) != corners[:, :1]).any():  # union-find, by hooking and pointer jumping
        np.minimum.at(roots, corners, corners.min(axis=1, keepdims=True))
        while ((jumped := roots[roots]) != roots).any():
            roots = jumped
    return _normalised(corners[:, 0], mesh.uvs[1][mesh.triangles])


def _unwrapped(parts: list[Part]) -> dict[Mesh, Charts]:
    """Has xatlas cut each part's mesh into charts, in the proportions of its first instance."""
    require("xatlas", "making charts for lightmaps")
    ids = {part.mesh: np.zeros(len(part.mesh.triangles), np.intp) for part in parts}
    uvs = {part.mesh: np.zeros((len(part.mesh.triangles), 3, 2)) for part in parts}
    pieces = [(part, rows) for part in parts for rows in _pieces(part.mesh.positions[part.mesh.triangles].mean(axis=1))]
    calls = np.cumsum([len(rows) for _, rows in pieces]) // _CALL
    for call in np.unique(calls):
        tell("Making charts", int(call), int(calls[-1]) + 1)
        some = [pieces[index] for index in np.flatnonzero(calls == call)]
        for (part, rows), (piece_ids, piece_uvs) in zip(some, _xatlas(some), strict=True):
            ids[part.mesh][rows], uvs[part.mesh][rows] = piece_ids + ids[part.mesh].max() + 1, piece_uvs
    return {mesh: _normalised(ids[mesh], uvs[mesh]) for mesh in ids}


def _pieces(centers: Floats) -> Iterator[Indices]:
    """Halves a mesh along its longest axis until each piece is small. Yields each piece's triangles."""
    pending = [np.arange(len(centers))]
    while pending:
        rows = pending.pop()
        if len(rows) <= _PIECE:
            yield np.sort(rows)
        else:
            along = centers[rows, np.ptp(centers[rows], axis=0).argmax()]
            pending += np.array_split(rows[np.argsort(along, kind="stable")], 2)


def _xatlas(pieces: list[tuple[Part, Indices]]) -> Iterator[tuple[Indices, Floats]]:
    """Yields each triangle's chart and its corners' UVs, for each piece. Degenerate triangles share a chart."""
    import xatlas

    atlas = xatlas.Atlas()
    for part, rows in pieces:
        triangles = part.mesh.triangles[rows]
        corners = part.mesh.positions[triangles] * np.linalg.norm(part.transforms[0, :3, :3], axis=0)
        faces, normals = face_vectors(corners), part.mesh.normals[triangles]
        normals = np.where(normals.any(axis=2, keepdims=True), normals, unit(faces)[:, None])
        # xatlas drops triangles below a fixed area, so every piece is brought to one size.
        corners = (corners - corners.mean(axis=(0, 1))) * 100 / np.sqrt(np.linalg.norm(faces, axis=1).sum() or 1)
        vertices = np.concatenate([np.round(corners, 4), np.round(normals, 4)], axis=2, dtype=np.float32).reshape(-1, 6)
        kept, indices = welded(vertices)
        atlas.add_mesh(vertices[kept, :3], indices.reshape(-1, 3).astype(np.uint32), vertices[kept, 3:])
    packing = xatlas.PackOptions()
    packing.texels_per_unit, packing.bilinear = 0.25, False  # its packing is not used, and is quick when coarse
    atlas.generate(xatlas.ChartOptions(), packing)
    for number in range(len(pieces)):
        _, triangles, uvs = atlas.get_mesh(number)
        charts = atlas.get_mesh_vertex_assignment(number)[1].astype(np.int32)  # -1 for none
        yield charts[triangles[:, 0]].astype(np.intp) + 1, np.nan_to_num(uvs[triangles] * (atlas.width, atlas.height))


def _normalised(labels: Indices, uvs: Floats) -> Charts:
    """Numbers charts from 0, and fits each to its own bounds, with its longer side along U."""
    distinct, ids = np.unique(labels, return_inverse=True)
    low, high = np.full((len(distinct), 2), np.inf), np.full((len(distinct), 2), -np.inf)
    np.minimum.at(low, ids, uvs.min(axis=1))
    np.maximum.at(high, ids, uvs.max(axis=1))
    sides = np.maximum(high - low, 1e-30)[ids, None]
    fitted = (uvs - low[ids, None]) / sides
    fitted = np.where(sides[..., :1] < sides[..., 1:], fitted[..., ::-1], fitted)
    return Charts(ids.astype(np.uint32), np.rint(fitted * UV_STEPS).astype(np.uint16))
