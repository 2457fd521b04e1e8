"""Skinning and morphing on the CPU, and the bounds that hold a scene throughout its animation."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .model import Floats, Mesh, Part, Pose, Scene

_TIME_SAMPLES = 12  # the number of times at which an animation's bounds are measured
_MOTION_MARGIN = 1.05  # scales the radius, to allow for motion between those times
_NEAR_ORIGIN, _ANCHOR_STEP = 512, 64  # metres


@dataclass(frozen=True, eq=False)
class Sphere:
    """A bounding sphere."""

    center: Floats
    radius: float


def deformed_points(mesh: Mesh, pose: Pose) -> Floats:
    """Returns a mesh's vertex positions after morphing and skinning, as shaders/scene/deform.wgsl does on the GPU."""
    if mesh.deformer is None:
        return mesh.positions
    deformer, points = mesh.deformer, mesh.positions.copy()
    for weight, morph in zip(pose.weights[deformer.first_weight :], deformer.morphs, strict=False):
        if weight:
            points[morph.vertices] += weight * morph.offsets[:, 0]
    if deformer.joints is None or deformer.joint_weights is None:
        return points
    rows, skinned = pose.transforms[:, :3].astype(np.float32), np.zeros_like(points)
    homogeneous = np.column_stack([points, np.ones(len(points), points.dtype)])
    for joints, weights in zip(deformer.joints.T, deformer.joint_weights.T, strict=True):
        skinned += weights[:, None] * np.einsum("nij,nj->ni", rows[joints], homogeneous)
    return skinned


def corners_of(parts: Sequence[Part], poses: list[Pose]) -> Floats:
    """Returns the world-space corners of the bounding box of each instance of `parts`, in each of the `poses`."""
    boxes = {mesh: _box_of(mesh, poses) for mesh in {part.mesh for part in parts}}
    counts = [len(part.transforms) for part in parts]
    ends = np.repeat([boxes[part.mesh] for part in parts], counts, axis=0)  # instances x 2 x 3
    rows = np.repeat([-1 if part.transform_index is None else part.transform_index for part in parts], counts)
    matrices, is_moved = np.concatenate([part.transforms for part in parts]), rows >= 0
    corners = [_corners(ends[~is_moved], matrices[~is_moved])]
    ends, matrices, rows = ends[is_moved], matrices[is_moved], rows[is_moved]
    corners += [_corners(ends, pose.transforms.take(rows, axis=0) @ matrices) for pose in poses]
    return np.concatenate(corners, axis=1).T


def bounds_of(scene: Scene, parts: Sequence[Part]) -> Sphere:
    """Returns a sphere that holds `parts` throughout the scene's animation, or a unit sphere if there are none."""
    if not parts:
        return Sphere(np.zeros(3), 1.0)
    times = np.linspace(0, scene.duration, _TIME_SAMPLES, endpoint=False) if scene.duration else [0]
    points = corners_of(parts, [scene.pose(float(time)) for time in times])
    center = (points.min(axis=0) + points.max(axis=0)) / 2
    radius = float(np.linalg.norm(points - center, axis=1).max()) * (_MOTION_MARGIN if scene.duration else 1)
    return Sphere(center, max(radius, 1e-6))


def anchor_near(center: Floats) -> Floats:
    """Returns a local origin near `center`, to subtract from positions so that 32-bit floats keep their precision.

    The result is zero if `center` is already near the world's origin.
    """
    return np.zeros(3) if np.abs(center).max() < _NEAR_ORIGIN else _ANCHOR_STEP * np.round(center / _ANCHOR_STEP)


def _box_of(mesh: Mesh, poses: list[Pose]) -> Floats:
    """Returns the lowest and the highest corner of the box that holds a mesh in all of the `poses`."""
    shapes = (deformed_points(mesh, pose) for pose in (poses if mesh.deformer else poses[:1]))
    # Column by column, numpy is several times faster.
    ends = np.array([[(axis.min(), axis.max()) for axis in points.T] for points in shapes], np.float64)
    return np.array([ends[..., 0].min(axis=0), ends[..., 1].max(axis=0)])


def _corners(ends: Floats, matrices: Floats) -> Floats:
    """Returns the corners of boxes, each under its own matrix, as rows of x, y and z: numpy is slow on short rows."""
    columns, (x, y, z) = matrices[:, :3].T.copy(), ends.T.copy()
    across, up, deep = (axis * column[:, None] for axis, column in zip((x, y, z), columns, strict=False))
    points = (across + columns[3, :, None])[:, :, None, None] + up[:, None, :, None] + deep[:, None, None]
    return np.asarray(points.reshape(3, -1))  # from 3 x 2 x 2 x 2 x boxes
