"""Flattens a scene at one time into world-space triangles without instancing, for the path tracer."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import FileError
from .bounds import deformed_points
from .geometry import VERTEX, packed_vertices, pivot_of
from .material import Material
from .model import Floats, Light, Part, Pose, Scene
from .objects import parts_without
from .transforms import transformed, unit

MAX_TRIANGLES = 5_000_000  # enough for a cloud of a million points, at four triangles each


@dataclass(frozen=True, eq=False)
class Flattened:
    """A scene's triangles in world space, with every instance expanded."""

    corners: Floats  # m x 3 x 3: each triangle's positions, counter-clockwise from the front
    triangles: NDArray[np.intp]  # m x 3 indices into `vertices`
    materials: NDArray[np.intp]  # each triangle's material index
    vertices: NDArray[Any]  # rows of `VERTEX`, with normals and tangents in world space
    rests: Floats  # each vertex's rest position: undeformed, in its mesh's own space, at its instance's scale


def still_parts(scene: Scene) -> list[Part]:
    """Returns the parts that a bake includes: the static ones that are marked `baked`."""
    return [part for part in scene.parts if part.baked and part.transform_index is None and part.mesh.deformer is None]


def flatten(scene: Scene, materials: Sequence[Material], posed: Pose | None) -> Flattened:
    """Flattens a scene in the pose `posed`. If that is None, only its `still_parts` are included.

    `materials` gives the order that material indices refer to. Raises FileError above `MAX_TRIANGLES`.
    """
    parts, pose = (parts_without(scene.parts, scene.hidden), posed) if posed else (still_parts(scene), Pose())
    if (count := sum(len(part.mesh.triangles) * len(part.transforms) for part in parts)) > MAX_TRIANGLES:
        raise FileError(f"{scene.name}: its {count:,} triangles are over the tracer's limit of {MAX_TRIANGLES:,}.")
    rows = {material: row for row, material in enumerate(materials)}
    # An empty scene gets one degenerate triangle, as WebGPU cannot bind an empty buffer.
    points: list[Floats] = [np.zeros((1, 3))]
    rests = list(points)
    vertices, triangles, owners, made = [np.zeros(1, VERTEX.dtype)], [np.zeros((int(not count), 3), np.intp)], [0], 1
    for part in parts:
        placed_points, placed_vertices, placed_triangles = _placed(part, pose)
        points.append(placed_points)
        scales = np.linalg.norm(part.transforms[:, None, :3, :3], axis=2)
        rests.append(((part.mesh.positions - pivot_of(part.mesh)) * scales).reshape(-1, 3))
        vertices.append(placed_vertices)
        triangles.append(placed_triangles + made)
        owners.append(rows[part.material])
        made += len(placed_points)
    joined = np.concatenate(triangles)
    return Flattened(
        np.concatenate(points).astype(np.float32)[joined],
        joined,
        np.repeat(owners, [len(each) for each in triangles]),
        np.concatenate(vertices),
        np.concatenate(rests),
    )


def placed_lights(scene: Scene, posed: Pose | None) -> list[Light]:
    """Returns a scene's lights in world space, as they are in a pose. If that is None, it gives the static ones."""
    if posed is None:
        return [light for light in scene.lights if light.transform_index is None]
    return [_posed(posed.light(scene.lights, index), posed) for index in range(len(scene.lights))]


def placed_areas(part: Part, instances: NDArray[np.intp], pose: Pose) -> Floats:
    """Returns the area of each triangle of some of a part's instances in a pose, as instances x triangles."""
    corners, axes = deformed_points(part.mesh, pose)[part.mesh.triangles], _matrices(part, pose)[instances, :3, :3].mT
    first, second = ((corners[:, end] - corners[:, 0]) @ axes for end in (1, 2))
    return np.asarray(np.linalg.norm(np.cross(first, second), axis=2) / 2)


def _matrices(part: Part, pose: Pose) -> Floats:
    return part.transforms if part.transform_index is None else pose.transforms[part.transform_index] @ part.transforms


def _placed(part: Part, pose: Pose) -> tuple[Floats, NDArray[Any], NDArray[np.intp]]:
    """Returns the world-space positions, the vertices and the triangles of all the instances of a part."""
    mesh = part.mesh
    points, normals = deformed_points(mesh, pose), mesh.normals
    if mesh.deformer:  # a normal is deformed by finite differences, as a short step along it
        step = 0.01 * float(np.ptp(mesh.positions, axis=0).max())
        normals = deformed_points(replace(mesh, positions=mesh.positions + step * normals), pose) - points
    matrices = _matrices(part, pose)
    axes = matrices[:, :3, :3].swapaxes(1, 2)  # as rows
    handedness = np.where(np.linalg.det(axes) < 0, -1, 1)[:, None, None]
    cofactors = np.cross(np.roll(axes, -1, axis=1), np.roll(axes, -2, axis=1))
    vertices = np.tile(packed_vertices(mesh), (len(matrices), 1))
    vertices["normal"][..., :3] = unit(normals @ (handedness * cofactors))
    vertices["tangent"][..., :3] = unit(vertices["tangent"][..., :3] @ axes)
    vertices["tangent"][..., 3:] *= handedness
    triangles = np.where(handedness < 0, mesh.triangles[:, ::-1], mesh.triangles).astype(np.intp)
    triangles += len(points) * np.arange(len(matrices))[:, None, None]
    return (points @ axes + matrices[:, None, :3, 3]).reshape(-1, 3), vertices.ravel(), triangles.reshape(-1, 3)


def _posed(light: Light, pose: Pose) -> Light:
    """Returns a light with its animated transform, if any, applied to its position and direction."""
    if light.transform_index is None:
        return light
    matrix = pose.transforms[light.transform_index]
    position, direction = transformed(matrix, np.array(light.position)), unit(matrix[:3, :3] @ light.direction)
    return replace(light, position=tuple(position.tolist()), direction=tuple(direction.tolist()), transform_index=None)
