"""Measures the surfaces that an image is put on, and marks their materials so that shaders find its placement.

A surface is one object's triangles of the chosen materials. An image is fitted to their bounding rectangle, in a UV
set or in a plane.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import FileError
from .geometry import pivot_of
from .material import Material
from .model import Floats, Part, Pose, Scene
from .objects import owners_of, split_by

# A material's tags spell, in binary, 1 more than the index of the top placement on it. Tags outlast later edits of the
# scene, which reorder materials, and need no member of WGSL's `Material` that other scenes would pay for.
_TAGS = tuple(f"image_{bit}" for bit in range(8))
MAX_PLACEMENTS = 2 ** len(_TAGS) - 1
PLANAR = 2  # `Surface.coordinates`, after the two UV sets
SIDES = {
    "front": (0, 0, 1),
    "back": (0, 0, -1),
    "right": (1, 0, 0),
    "left": (-1, 0, 0),
    "top": (0, 1, 0),
    "bottom": (0, -1, 0),
}

# Too faint to see, but it makes the G-buffer evaluate the material's emission, and the path tracer sample it.
_TRACE_OF_EMISSION = 1e-9, 1e-9, 1e-9
_MOST_TRIANGLES = 2**15  # that are measured of each part


class Projection(NamedTuple):
    """How an image is to find its place on a surface."""

    kind: str  # "auto", "uv0", "uv1" or "planar"
    side: str  # for a plane: "auto", or one of SIDES
    whole_uvs: bool  # the rectangle is the UVs' unit square, whatever part of it the surface has


@dataclass(frozen=True, eq=False)
class Surface:
    """The rectangle that an image is fitted to."""

    coordinates: int  # a UV set, or PLANAR for the rest position
    rows: Floats  # 2 x 4: from (coordinates, 1) to the rectangle, right and down, from -0.5 to 0.5
    size: tuple[float, float]  # the rectangle's width and height in metres; (0, 0) for the whole of the UVs
    facing: Floats  # for a plane, the direction toward the projector among the rest positions
    beneath: int = 0  # 1 more than the index of an earlier placement on the same material, or 0

    def key(self) -> tuple[object, ...]:
        """Equal for surfaces that can share a placement."""
        numbers = np.round([*self.rows.ravel(), *self.size, *self.facing], 6)
        return self.coordinates, self.beneath, *numbers.tolist()


class Marked(NamedTuple):
    """A scene whose materials refer to new placements."""

    scene: Scene
    surfaces: tuple[Surface, ...]  # one for each new placement
    without_uvs: tuple[str, ...]  # the objects that were given a plane, though a UV set was asked for


def marked(
    scene: Scene, names: set[str] | None, objects: frozenset[str] | None, how: Projection, first: int, emits: bool
) -> Marked:
    """Gives new placements, from the index `first`, to the materials with these `names` on these `objects`.

    None stands for all. Raises FileError past MAX_PLACEMENTS.
    """
    parts: list[Part] = []
    by_object: dict[object, list[int]] = {}
    for part in scene.parts:
        inside, outside = (part, None) if objects is None else split_by(part, objects)
        if not inside or not len(part.mesh.triangles) or (names is not None and part.material.name not in names):
            parts.append(part)
            continue
        for piece in _by_scale(inside):
            by_object.setdefault(owners_of(piece), []).append(len(parts))
            parts.append(piece)
        parts += filter(None, [outside])

    pose, without_uvs = scene.pose(0), []
    placements: dict[object, tuple[int, Surface]] = {}
    copies: dict[tuple[Material, int], Material] = {}
    for rows in by_object.values():
        own = [parts[row] for row in rows]
        in_uvs = None if how.kind == "planar" else _in_uvs(own, int(how.kind == "uv1"), how.whole_uvs)
        if not in_uvs and how.kind.startswith("uv"):
            without_uvs.append(owners_of(own[0])[0][0])
        surfaces = [in_uvs] * len(own) if in_uvs else _in_a_plane(own, pose, how.side)
        for row, part, found in zip(rows, own, surfaces, strict=True):
            surface = replace(found, beneath=_top_of(part.material))
            number, _ = placements.setdefault(surface.key(), (first + len(placements) + 1, surface))
            if number > MAX_PLACEMENTS:
                raise FileError(
                    f"the scene would show images on more than {MAX_PLACEMENTS} different surfaces, which is the "
                    "limit. Name fewer objects."
                )
            if (part.material, number) not in copies:
                copies[part.material, number] = _with_top(part.material, number, emits)
            parts[row] = replace(part, material=copies[part.material, number])
    if not placements:
        return Marked(scene, (), ())
    edited = replace(scene, parts=tuple(parts), material_tags=tuple(dict.fromkeys((*scene.material_tags, *_TAGS))))
    return Marked(edited, tuple(surface for _, surface in placements.values()), tuple(without_uvs))


def first_tag_of(scene: Scene) -> int:
    """The lowest of the bits of a marked scene's material tags that hold the number of a placement."""
    return scene.material_tags.index(_TAGS[0])


def _top_of(material: Material) -> int:
    return sum(1 << bit for bit, tag in enumerate(_TAGS) if tag in material.tags)


def _with_top(material: Material, number: int, emits: bool) -> Material:
    tags = material.tags.difference(_TAGS) | {tag for bit, tag in enumerate(_TAGS) if number >> bit & 1}
    is_dark = emits and not any(material.emissive)
    return replace(material, tags=tags, emissive=_TRACE_OF_EMISSION if is_dark else material.emissive)


def _scales_of(part: Part) -> Floats:
    scales: Floats = np.linalg.norm(part.transforms[:, :3, :3], axis=1)
    return scales


def _by_scale(part: Part) -> list[Part]:
    """Divides a part's objects by their scale, as that decides a surface's shape and its rest positions."""
    owners, scales = owners_of(part), _scales_of(part)
    alike: dict[tuple[float, ...], set[str]] = {}
    for (name, _), start in zip(owners, np.cumsum([0, *(count for _, count in owners)]), strict=False):
        alike.setdefault(tuple(np.round(np.log(scales[start] + 1e-30), 3)), set()).add(name)
    if len(alike) > MAX_PLACEMENTS:
        return [part]
    return [piece for names in alike.values() if (piece := split_by(part, names)[0])]


def _some_triangles(part: Part) -> NDArray[np.uint32]:
    return part.mesh.triangles[:: len(part.mesh.triangles) // _MOST_TRIANGLES + 1]


def _in_uvs(parts: list[Part], uv_set: int, whole: bool) -> Surface | None:
    """The rectangle that the parts take of a UV set, or None if that leaves most of their area without a texture."""
    if any(len(part.mesh.uvs) <= uv_set for part in parts):
        return None
    points = np.concatenate([part.mesh.positions[_some_triangles(part)] * _scales_of(part)[0] for part in parts])
    uvs = np.concatenate([part.mesh.uvs[uv_set][_some_triangles(part)] for part in parts]).astype(np.float64)
    edges, steps = points[:, 1:] - points[:, :1], np.nan_to_num(uvs[:, 1:] - uvs[:, :1], posinf=0, neginf=0)
    areas, uv_areas = np.linalg.norm(np.cross(edges[:, 0], edges[:, 1]), axis=1), np.abs(np.linalg.det(steps))
    is_mapped = uv_areas > 1e-14
    if areas[is_mapped].sum() <= 0.5 * areas.sum():
        return None
    if whole:
        return Surface(uv_set, np.array([[1, 0, 0, -0.5], [0, 1, 0, -0.5]]), (0, 0), np.zeros(3))
    # The metres in a unit of U and of V, averaged over the UVs' area, in which stretched slivers count for little.
    metres = np.linalg.norm(np.linalg.solve(steps[is_mapped], edges[is_mapped]), axis=2)
    used = np.concatenate([part.mesh.uvs[uv_set][_used_by(part)] for part in parts])
    used = used[np.isfinite(used).all(axis=1)].astype(np.float64)
    low, high = used.min(axis=0), used.max(axis=0)
    width, height = np.average(metres, axis=0, weights=uv_areas[is_mapped]) * (high - low)
    rows = np.column_stack([np.eye(2, 3), -(low + high) / 2]) / (high - low)[:, None]
    return Surface(uv_set, rows, (max(width, 1e-9), max(height, 1e-9)), np.zeros(3))


def _used_by(part: Part) -> NDArray[np.bool_]:
    """Whether a triangle has each vertex, as the meshes of a file may share their vertices."""
    is_used = np.zeros(len(part.mesh.positions), bool)
    is_used[part.mesh.triangles] = True
    return is_used


def _in_a_plane(parts: list[Part], pose: Pose, side: str) -> Iterator[Surface]:
    """The rectangle that the parts cover when seen from a side at time 0, in each one's rest positions."""
    matrices = [
        part.transforms[0]
        if part.transform_index is None
        else pose.transforms[part.transform_index] @ part.transforms[0]
        for part in parts
    ]
    corners, used = [], []
    for part, matrix in zip(parts, matrices, strict=True):
        points = part.mesh.positions @ matrix[:3, :3].T + matrix[:3, 3]
        corners.append(points[_some_triangles(part)][:, :: -1 if np.linalg.det(matrix) < 0 else 1])
        used.append(points[_used_by(part)])
    triangles, points = np.concatenate(corners), np.concatenate(used)
    faces = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    facing = np.array(SIDES[side], float) if side in SIDES else _broadest_side(faces)
    axes = _upright_axes(facing, triangles[np.argsort(-np.abs(faces @ facing))[:32]], points)
    low, high = (points @ axes.T).min(axis=0), (points @ axes.T).max(axis=0)
    size = np.maximum(high - low, 1e-9)
    for part, matrix in zip(parts, matrices, strict=True):
        from_rest = matrix[:3, :3] / np.maximum(_scales_of(part)[0], 1e-30)
        origin = matrix[:3, :3] @ pivot_of(part.mesh) + matrix[:3, 3]
        rows = np.column_stack([axes @ from_rest, axes @ origin - (low + high) / 2]) / size[:, None]
        own = np.linalg.pinv(from_rest) @ facing
        yield Surface(PLANAR, rows, (size[0], size[1]), own / (np.linalg.norm(own) + 1e-30))


def _broadest_side(faces: Floats) -> Floats:
    """The direction that a sheet faces. For a closed shape, that of its broadest side, toward the front and the top."""
    areas, mean = np.linalg.norm(faces, axis=1), faces.sum(axis=0)
    if np.linalg.norm(mean) > 0.5 * areas.sum():
        return np.asarray(mean / np.linalg.norm(mean))
    # The principal axis of the normals. The added term makes a cube or a ball face the front.
    tensor = faces.T @ (faces / np.maximum(areas, 1e-30)[:, None]) / max(areas.sum(), 1e-30) + np.diag([0, 0, 0.02])
    axis: Floats = np.linalg.eigh(tensor)[1][:, -1]
    return axis if axis @ (0.3, 0.5, 1) >= 0 else -axis


def _upright_axes(facing: Floats, largest: Floats, points: Floats) -> Floats:
    """Right and down as seen from `facing`, turned by up to 45° if an edge of the `largest` triangles fits better."""
    up = np.array((0, 0, -np.sign(facing[1])) if abs(facing[1]) > 0.999 else (0, 1, 0), float)
    right = np.cross(up, facing) / np.linalg.norm(np.cross(up, facing))
    axes = np.array([right, np.cross(right, facing)])
    edges = (largest - np.roll(largest, 1, axis=1)).reshape(-1, 3) @ axes.T
    angles = np.concatenate([[0], (np.arctan2(edges[:, 1], edges[:, 0]) + np.pi / 4) % (np.pi / 2) - np.pi / 4])
    turns = np.array([[np.cos(angles), np.sin(angles)], [-np.sin(angles), np.cos(angles)]]).transpose(2, 0, 1)
    flat = points[:: len(points) // 4096 + 1] @ axes.T
    areas = np.ptp(turns @ flat.T, axis=2).prod(axis=1)
    # Only a shape that is nearly a rectangle is followed, so that a disc or a figure stays upright.
    best = int(np.argmin(areas))
    x, y = turns[best] @ flat.T
    in_corners = [(dx * x / max(np.ptp(x), 1e-30) + dy * y / max(np.ptp(y), 1e-30)) for dx, dy in ((1, 1), (1, -1))]
    is_rectangle = min(map(np.ptp, in_corners)) > 1.85
    turned: Floats = turns[best if is_rectangle else 0] @ axes
    return turned
