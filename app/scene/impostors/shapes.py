"""Finds the repeated objects of a scene that are worth an impostor, and joins the parts that make up each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..geometry import BatchKey
from ..material import TextureMap
from ..model import Floats, Mesh, Part
from ..thin_meshes import ThinMesh

_FLATTEST = 1 / 16  # a flat shape is stretched to fill its views as if it had this share of its length
_TOUCHING = 0.1  # parts belong together if the gap between their boxes is within this share of the object's size
_DIGITS = 4  # the decimal places to which two transforms must agree


@dataclass(frozen=True)
class AlphaTest:
    """What decides where a cut-out surface has holes."""

    map: TextureMap | None
    cutoff: float  # the least product of the map's and the vertices' alpha that is drawn


@dataclass(frozen=True)
class Piece:
    """One mesh of a shape, with all of its material that a capture depends on."""

    mesh: Mesh
    placement: tuple[float, ...]  # the 4x4 matrix to the space of the shape's first piece, rounded
    double_sided: bool
    alpha_test: AlphaTest | None

    @property
    def matrix(self) -> Floats:
        return np.reshape(self.placement, (4, 4))

    def points(self) -> Floats:
        """Its vertices in the shape's space."""
        points: Floats = self.mesh.positions @ self.matrix[:3, :3].T + self.matrix[:3, 3]
        return points


@dataclass(frozen=True)
class Shape:
    """What one impostor shows. Objects that differ only in their colours and finishes have equal shapes."""

    pieces: tuple[Piece, ...]

    @property
    def triangle_count(self) -> int:
        return sum(len(piece.mesh.triangles) for piece in self.pieces)

    @cached_property
    def bounds(self) -> tuple[Floats, Floats, Floats]:
        """The centre and the half size of its AABB, and the radii of an ellipsoid around it with the same axes."""
        points = np.concatenate([piece.points() for piece in self.pieces])
        low, high = points.min(axis=0), points.max(axis=0)
        center, half_size = (low + high) / 2, (high - low) / 2
        axes = np.maximum(half_size, max(_FLATTEST * half_size.max(), 1e-12))
        return center, half_size, axes * max(np.linalg.norm((points - center) / axes, axis=1).max(), 1)


@dataclass
class Assembly:
    """Parts that are placed alike in all their instances, as a tree's trunk and leaves are, the largest first."""

    parts: list[Part] = field(default_factory=list)
    pieces: list[Piece] = field(default_factory=list)
    box: Floats = field(default_factory=lambda: np.zeros((2, 3)))  # its lowest and highest corners

    def join(self, part: Part) -> bool:
        """Adds a part if it touches the others, and keeps its place among them in every instance."""
        placement = _placement_within(self.parts[0], part) if self.parts else np.eye(4)
        if placement is None:
            return False
        material = part.material
        test = None
        if material.alpha_cutoff is not None:
            test = AlphaTest(material.base_color_map, material.alpha_cutoff / max(material.base_color[3], 1e-20))
        piece = Piece(part.mesh, tuple(np.round(placement, _DIGITS + 2).ravel().tolist()), material.double_sided, test)
        points = piece.points()
        box = np.array([points.min(axis=0), points.max(axis=0)])
        if self.parts:
            gap = np.maximum(box[0] - self.box[1], self.box[0] - box[1]).max()
            if gap > _TOUCHING * np.ptp(self.box, axis=0).max():
                return False
            box = np.array([np.minimum(box[0], self.box[0]), np.maximum(box[1], self.box[1])])
        self.box = box
        self.parts.append(part)
        self.pieces.append(piece)
        return True


def worthwhile_shapes(
    parts: Sequence[Part], glass_apart: bool, least_instances: int, least_triangles: int
) -> tuple[dict[Shape, list[Assembly]], Counter[str]]:
    """Returns the shapes that are worth an impostor, those that draw the most triangles first, with their assemblies.

    It also returns the number of parts that were passed over for each reason.
    """
    few = f"with fewer than {least_instances:,} instances"
    passed_over, uses, able = Counter[str](), Counter[Mesh](), list[Part]()
    for part in parts:
        uses[part.mesh] += len(part.transforms)
    for part in parts:
        if reason := _hindrance(part, glass_apart) or (few if uses[part.mesh] < least_instances else ""):
            passed_over[reason] += 1
        else:
            able.append(part)
    shapes: dict[Shape, list[Assembly]] = {}
    for assembly in _assembled(able):
        shapes.setdefault(Shape(tuple(assembly.pieces)), []).append(assembly)
    drawn = {}
    for shape, assemblies in shapes.items():
        instances = sum(len(each.parts[0].transforms) for each in assemblies)
        if instances >= least_instances and shape.triangle_count >= least_triangles:
            drawn[shape] = instances * shape.triangle_count
        else:
            reason = few if instances < least_instances else f"with fewer than {least_triangles:,} triangles"
            passed_over[reason] += len(assemblies) * len(shape.pieces)
    return {shape: shapes[shape] for shape in sorted(drawn, key=lambda each: -drawn[each])}, passed_over


def _hindrance(part: Part, glass_apart: bool) -> str:
    """Why a part cannot be in an impostor, or an empty string if it can."""
    key = BatchKey.of(part.material, glass_apart)
    if part.mesh.deformer:
        return "skinned or morphed"
    if key.glass or key.blended:
        return "of glass or alpha blended"
    return "of lines or points" if isinstance(part.mesh, ThinMesh) else ""


def _assembled(parts: Iterable[Part]) -> list[Assembly]:
    """Sorts parts into assemblies. A part that fits no other is an assembly by itself."""
    alike: dict[Hashable, list[Assembly]] = {}
    sizes: dict[Mesh, float] = {}
    for part in (parts := list(parts)):
        if part.mesh not in sizes:
            sizes[part.mesh] = float(np.ptp(part.mesh.positions, axis=0).max())
    for part in sorted(parts, key=lambda each: -sizes[each.mesh] * np.linalg.norm(each.transforms[0, :3, :3])):
        others = alike.setdefault(_layout_of(part), [])
        if not any(assembly.join(part) for assembly in others):
            others.append(Assembly())
            others[-1].join(part)
    return [assembly for others in alike.values() for assembly in others]


def _layout_of(part: Part) -> Hashable:
    """A key that the parts of an assembly share, so that few pairs of parts have to be compared."""
    first, last = part.transforms[0], part.transforms[-1]
    step = last[:3, :3] @ np.linalg.pinv(first[:3, :3]) if len(part.transforms) > 1 else first
    return len(part.transforms), part.transform_index, (np.round(step, 2) + 0.0).tobytes()


def _placement_within(first: Part, part: Part) -> Floats | None:
    """The matrix from a part's space to that of another, if it is the same for each pair of their instances."""
    if np.array_equal(first.transforms, part.transforms):
        return np.eye(4)
    if not np.linalg.det(first.transforms[0]):
        return None
    placement: Floats = np.linalg.solve(first.transforms[0], part.transforms[0])
    slack = 10.0**-_DIGITS * np.abs(part.transforms[:, :3]).max(axis=1, keepdims=True).max(axis=0)
    return placement if (np.abs(first.transforms @ placement - part.transforms) <= slack).all() else None
