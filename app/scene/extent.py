"""The space that a model takes up over its whole animation, measured from its vertices."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from .bounds import deformed_points
from .model import Floats, Mesh, Part, Pose, Scene, Vec3
from .transforms import unit

_FEWEST_POSES, _MOST_POSES = 12, 60
_POSE_BUDGET = 500_000  # how many vertices and instances may be moved, in all poses together
_SUBSAMPLE = 16_384  # how many points are tried along every one of `_FINE_AXES`
_CHUNK = 16_384  # points whose projections stay in the CPU's cache
_MANY = 128  # more points or placements than this are worth reducing
_SWEEP_STEPS = 72
_SAMPLED_PARTS, _SAMPLED_FACES = 256, 256


def _lattice_axes(reach: int) -> Floats:
    """Returns the direction of each line from the origin to a whole point within `reach` along x, y and z."""
    points = [p for p in product(range(-reach, reach + 1), repeat=3) if p > (0, 0, 0) and np.gcd.reduce(p) == 1]
    return unit(points).astype(np.float32)


_COARSE_AXES, _FINE_AXES = _lattice_axes(1), _lattice_axes(3)  # 13 and 145 of them; both hold x, y and z


@dataclass(frozen=True, eq=False)
class Extent:
    """A model's outermost vertices over its animation, in the scene's own coordinates.

    They are a few hundred corners of its convex hull. Their bounding box is that of the whole model.
    """

    points: Floats  # n x 3
    # The faces, as a normal for each of a few directions, whose length is the area that faces that way.
    faces: Floats = field(default_factory=lambda: np.zeros((0, 3)))

    def area_toward(self, direction: Vec3) -> float:
        """Estimates the projected area of the faces that back-face culling keeps, for a viewer in a unit direction."""
        return float(np.maximum(self.faces @ direction, 0).sum())

    def swept(self, about: Vec3 | None = None) -> Floats:
        """Returns points on the solid that the model sweeps out, as it turns about `center` or another vertical."""
        center = self.center if about is None else np.array(about)
        x, y, z = (self.points - center).T
        radii, heights, _ = outermost(np.column_stack([np.hypot(x, z), y, 0 * y])).T[..., None]
        angles = np.linspace(0, 2 * np.pi, _SWEEP_STEPS, endpoint=False)
        rings = np.stack(np.broadcast_arrays(radii * np.sin(angles), heights, radii * np.cos(angles)), axis=-1)
        return np.asarray(center + rings.reshape(-1, 3))

    @cached_property
    def low(self) -> Floats:
        return np.asarray(self.points.min(axis=0))

    @cached_property
    def high(self) -> Floats:
        return np.asarray(self.points.max(axis=0))

    @cached_property
    def center(self) -> Floats:
        """The middle of the bounding box."""
        return (self.low + self.high) / 2

    @property
    def floor(self) -> float:
        """The lowest height that the model reaches."""
        return float(self.low[1])

    @cached_property
    def radius(self) -> float:
        """The distance from `center` to the farthest point. It is never 0."""
        return max(float(np.linalg.norm(self.points - self.center, axis=1).max()), 1e-6)

    @cached_property
    def reach(self) -> float:
        """The horizontal distance from `center` to the farthest point."""
        return float(np.hypot(*(self.points - self.center)[:, ::2].T).max())


_OF_SCENES: WeakKeyDictionary[Scene, Extent] = WeakKeyDictionary()
_OF_MESHES: WeakKeyDictionary[Mesh, Floats] = WeakKeyDictionary()  # these outlast edits of a scene


def extent_of(scene: Scene) -> Extent:
    """Returns the extent of a whole scene. It is measured once, so this is cheap enough to call in every frame."""
    if scene not in _OF_SCENES:
        moved = sum(len(p.mesh.positions) if p.mesh.deformer else 8 * len(p.transforms) for p in _moving(scene.parts))
        count = min(max(_POSE_BUDGET // moved, _FEWEST_POSES), _MOST_POSES) if moved and scene.duration else 1
        # An animation loops, so its last pose is just short of its duration.
        times = np.linspace(0, scene.duration * (1 - 1e-6), count)
        extent = extent_in(scene.parts, [scene.pose(time) for time in times.tolist()])
        _OF_SCENES[scene] = Extent(extent.swept(scene.turns_about)) if scene.turns_about else extent
    return _OF_SCENES[scene]


def extent_in(parts: Sequence[Part], poses: Sequence[Pose]) -> Extent:
    """Returns the extent of some parts in all of the `poses`, or that of a 2 m cube if there is nothing to draw."""
    parts = [part for part in parts if len(part.transforms) and len(part.mesh.triangles)]
    if not parts:
        return Extent(_corners(np.array([[-1.0] * 3, [1.0] * 3])))
    moves = np.stack([pose.transforms for pose in poses])
    placements: dict[Mesh, list[Floats]] = defaultdict(list)
    for part in parts:
        placements[part.mesh].append(_placements(part, moves))
    points = [_placed_hull(_hull_of(mesh, poses), np.concatenate(each)) for mesh, each in placements.items()]
    return Extent(outermost(np.concatenate(points)), _faces(parts, poses[0]))


def outermost(points: Floats) -> Floats:
    """Returns a few hundred of the points, whose convex hull is nearly that of them all."""
    return points if len(points) <= _MANY else points[_outermost_rows(points)]


def _outermost_rows(points: Floats) -> NDArray[np.intp]:
    rows = _extreme_rows(points, _COARSE_AXES)
    rows = np.concatenate([rows, np.arange(0, len(points), -(-len(points) // _SUBSAMPLE))])
    return np.unique(rows[_extreme_rows(points[rows], _FINE_AXES)])


def _extreme_rows(points: Floats, axes: Floats) -> NDArray[np.intp]:
    """Returns the rows of the first and the last point along each axis, for each chunk of the points."""
    rows = []
    for start in range(0, len(points), _CHUNK):
        along = axes @ (points[start : start + _CHUNK] - points[0]).astype(np.float32, copy=False).T
        rows += [start + along.argmin(axis=1), start + along.argmax(axis=1)]
    found = np.unique(np.concatenate(rows))
    return found if len(points) <= _CHUNK else found[_extreme_rows(points[found], axes)]


def _moving(parts: Sequence[Part]) -> Iterator[Part]:
    return (part for part in parts if part.mesh.deformer or part.transform_index is not None)


def _hull_of(mesh: Mesh, poses: Sequence[Pose]) -> Floats:
    if mesh in _OF_MESHES:
        return _OF_MESHES[mesh]
    is_used = np.zeros(len(mesh.positions), bool)  # primitives may share one array of vertices
    is_used[mesh.triangles.ravel()] = True
    used = slice(None) if is_used.all() else is_used
    if mesh.deformer:
        return outermost(np.concatenate([outermost(deformed_points(mesh, pose)[used]) for pose in poses]))
    _OF_MESHES[mesh] = outermost(mesh.positions[used])
    return _OF_MESHES[mesh]


def _placements(part: Part, moves: Floats) -> Floats:
    """Returns a matrix for each instance of a part in each pose. `moves` holds the poses' transforms."""
    if part.transform_index is None:
        return part.transforms
    return np.asarray(moves[:, part.transform_index, None] @ part.transforms).reshape(-1, 4, 4)


def _placed_hull(hull: Floats, matrices: Floats) -> Floats:
    """Transforms a hull by each matrix, or by only those that put its bounding box outermost, if they are many."""
    if len(matrices) > _MANY:
        matrices = matrices[np.unique(_outermost_rows(_placed(_corners(hull), matrices)) // 8)]
    return _placed(hull, matrices)


def _placed(points: Floats, matrices: Floats) -> Floats:
    turned = (matrices[:, :3, :3].reshape(-1, 3) @ points.T.astype(np.float64)).reshape(-1, 3, len(points))
    return np.asarray(turned + matrices[:, :3, 3:]).swapaxes(1, 2).reshape(-1, 3)


def _corners(points: Floats) -> Floats:
    return np.array(list(product(*zip(points.min(axis=0), points.max(axis=0), strict=True))))


def _faces(parts: Sequence[Part], pose: Pose) -> Floats:
    """Samples the faces of evenly spaced parts. All the instances of a part are taken to be like its first."""
    faces = []
    for part in parts[:: -(-len(parts) // _SAMPLED_PARTS)]:
        mesh, linear = part.mesh, _placements(part, pose.transforms[None])[0, :3, :3]
        count = len(mesh.triangles)
        # The sample is random, as a regular step would fall in with the rows of a grid.
        rows = np.random.default_rng(0).integers(count, size=_SAMPLED_FACES) if count > _SAMPLED_FACES else slice(None)
        a, b, c = (mesh.positions[mesh.triangles[rows]] @ linear.T).swapaxes(0, 1)
        weight = np.sign(np.linalg.det(linear)) * len(part.transforms) * count / len(a)
        normals = np.cross(b - a, c - a) * weight / 2
        faces += [normals, -normals] if part.material.double_sided else [normals]
    normals, summed = np.concatenate(faces), np.zeros((5, 5, 5, 3))
    np.add.at(summed, tuple(np.rint(2 * unit(normals)).astype(int).T), normals)
    return np.asarray(summed[summed.any(axis=-1)])
