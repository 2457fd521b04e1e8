"""Expands the parts that get lightmaps into world-space triangles, each with its place in a region."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...passes.gi.bakes.lightmap_model import UV_STEPS, Charts, meshes_of
from ...scene.model import Floats, Part
from ...scene.transforms import unit
from .grids import Indices, face_vectors


@dataclass(frozen=True, eq=False)
class Surfaces:
    """A triangle for each side that can be seen, of each instance. Regions are in the order of `Layout.regions`."""

    corners: Floats  # triangles x 3 x 3
    normals: Floats  # triangles x 3 x 3: the unit vertex normals, on that side
    faces: Floats  # triangles x 3: the geometric normal on that side, times the area
    uvs: Floats  # triangles x 3 x 2, from 0 to 1 in the region
    regions: Indices  # each triangle's region
    parts: Indices  # each region's part
    instances: Indices  # each region's instance, counting through all the parts
    is_back: NDArray[np.bool_]  # for each region

    def texel_corners(self, rectangles: Indices) -> Floats:
        """Where each corner lies in the page, in texels, given each region's left, top, width and height."""
        own = rectangles[self.regions, None]
        return own[..., :2] + 0.5 + self.uvs * (own[..., 2:] - 1)


def surfaces_of(parts: list[Part], charts: tuple[Charts, ...]) -> Surfaces:
    """Places every instance of the parts. `charts` has those of each of their `meshes_of`."""
    meshes, triangles, regions = meshes_of(parts), [], []
    first_region = first_instance = 0
    for number, part in enumerate(parts):
        mesh, own, count = part.mesh, charts[meshes[part.mesh]], len(part.transforms)
        axes = part.transforms[:, :3, :3].swapaxes(1, 2).astype(np.float64)  # as rows
        handedness = np.where(np.linalg.det(axes) < 0, -1, 1)[:, None, None]
        cofactors = handedness * np.cross(np.roll(axes, -1, axis=1), np.roll(axes, -2, axis=1))
        corners = (mesh.positions @ axes + part.transforms[:, None, :3, 3])[:, mesh.triangles]
        faces = (handedness * face_vectors(corners)).reshape(-1, 3)
        normals = unit(mesh.normals @ cofactors)[:, mesh.triangles].reshape(-1, 3, 3)
        normals = np.where(normals.any(axis=2, keepdims=True), normals, unit(faces)[:, None]).astype(np.float32)
        uvs = np.tile(own.uvs / UV_STEPS, (count, 1, 1))
        fronts = (first_region + 2 * own.total * np.arange(count)[:, None] + own.ids).ravel()
        triangles.append((corners.reshape(-1, 3, 3), normals, faces, uvs, fronts))
        if part.material.double_sided:
            triangles.append((corners.reshape(-1, 3, 3), -normals, -faces, uvs, fronts + own.total))
        instances, sides, _ = np.indices((count, 2, own.total)).reshape(3, -1)
        regions.append((np.full(len(sides), number), first_instance + instances, sides == 1))
        first_region, first_instance = first_region + len(sides), first_instance + count
    return Surfaces(*(np.concatenate(each) for rows in (triangles, regions) for each in zip(*rows, strict=True)))
