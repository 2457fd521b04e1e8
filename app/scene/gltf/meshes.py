"""Turns a glTF primitive into triangles (glTF 2.0, section 3.7.2)."""

from __future__ import annotations

from itertools import count, takewhile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..model import Deformer, Floats, Mesh, Morph
from ..thin_meshes import LINE_FACES, POINT_FACES, line_mesh, point_mesh
from .codecs import decode_draco
from .container import Container, Rows
from .items import Item

DRACO = "KHR_draco_mesh_compression"
_MODES = dict(enumerate(["points", "lines", "line loop", "line strip", "triangles", "strip", "fan"]))
_MORPHED = ("POSITION", "NORMAL", "TANGENT")
_MAX_JOINT_SETS = 4
_LARGEST = 1e15  # any greater number counts as infinite


class _Attributes:
    """Reads a primitive's vertex attributes, and checks that each has one element for each position."""

    def __init__(self, container: Container, item: Item, decoded: dict[str, NDArray[Any]]) -> None:
        self.item = item
        self.rows: Rows = slice(None)  # the vertices to read
        self._container = container
        self._decoded = decoded
        self.count = self._count_of(item, "POSITION")

    def positions(self) -> Floats:
        """Reads the positions as they are, whether or not they are finite."""
        return self._container.floats(self.item, "POSITION", 3, decoded=self._decoded.get("POSITION"), rows=self.rows)

    def optional(self, name: str, *widths: int) -> Floats | None:
        return self.required(name, *widths) if name in self.item else None

    def required(self, name: str, *widths: int, of: Item | None = None) -> Floats:
        """Reads an attribute of the primitive, or of the morph target `of`. NaNs and infinities become 0."""
        owner = of or self.item
        if (elements := self._count_of(owner, name)) != self.count:
            raise owner.error(f"has {elements:,} elements for {self.count:,} positions", name)
        decoded = None if of else self._decoded.get(name)
        values = self._container.floats(owner, name, *widths, decoded=decoded, rows=self.rows)
        if _are_finite(values):
            return values
        return np.clip(np.nan_to_num(values, posinf=0, neginf=0), -_LARGEST, _LARGEST)

    def _count_of(self, owner: Item, name: str) -> int:
        if owner is self.item and name in self._decoded:
            return len(self._decoded[name])
        return self._container.count(owner, name)


def read_mesh(container: Container, primitive: Item, warnings: set[str]) -> Mesh | None:
    """Reads a primitive as a triangle mesh, or returns None if it has nothing that can be drawn.

    Lines and points give a `ThinMesh`. The mesh's deformer counts joints and morph weights from 0: it is not yet bound
    to a node's skin and weights.
    """
    mode = primitive.among("mode", _MODES, 4)
    if "POSITION" not in primitive.child("attributes"):
        return None
    order, decoded = None, dict[str, NDArray[Any]]()
    if (packed := primitive.extension(DRACO)).data:
        order, decoded = decode_draco(packed, container.view(packed.follow("bufferView", "bufferViews")))
        order, mode = (None, mode) if mode == "points" else (order, "triangles")
    elif "indices" in primitive:
        order = container.indices(primitive, "indices")
    attributes = _Attributes(container, primitive.child("attributes"), decoded)
    order = np.arange(attributes.count, dtype=np.uint32) if order is None else order
    if len(order) and order.max() >= attributes.count:
        raise primitive.error(f"names vertex {order.max():,} of {attributes.count:,}", "indices")
    shapes = _assembled(order, mode)
    if len(shapes):
        attributes.rows, renumbered = _used_vertices(shapes)
        if not _are_finite(positions := attributes.positions()):
            warnings.add("its triangles, lines and points at places that are not finite are left out")
            shapes = shapes[np.abs(positions).max(axis=1)[renumbered].max(axis=1) < _LARGEST]
            attributes.rows, renumbered = _used_vertices(shapes) if len(shapes) else (attributes.rows, shapes)
    if not len(shapes):
        return None
    mesh = _mesh_of(attributes, renumbered, _deformer(attributes, primitive, warnings))
    if mode == "points":
        return point_mesh(mesh, renumbered[:, 0])
    return line_mesh(mesh, renumbered) if mode.startswith("line") else mesh


def declared_size(primitive: Item) -> tuple[int, int]:
    """Returns the most vertices and triangles that `read_mesh` can give a primitive with positions, from its JSON."""
    vertices = primitive.child("attributes").follow("POSITION", "accessors").whole("count")
    indices = primitive.follow("indices", "accessors").whole("count") if "indices" in primitive else vertices
    mode = primitive.among("mode", _MODES, 4)
    shapes = indices // {"lines": 2, "triangles": 3}.get(mode, 1)
    if mode == "points" or mode.startswith("line"):
        faces = POINT_FACES if mode == "points" else LINE_FACES
        return shapes * (int(faces.max()) + 1), shapes * len(faces)
    return min(vertices, indices), shapes


def _mesh_of(attributes: _Attributes, triangles: NDArray[np.uint32], deformer: Deformer | None) -> Mesh:
    positions = attributes.positions()
    normals, colors = attributes.optional("NORMAL", 3), attributes.optional("COLOR_0", 3, 4)
    first, second = attributes.optional("TEXCOORD_0", 2), attributes.optional("TEXCOORD_1", 2)
    uvs = tuple(uv for uv in (second if first is None else first, second) if uv is not None)
    if colors is not None and colors.shape[1] == 3:
        colors = np.column_stack([colors, np.ones(len(colors), np.float32)])
    # The specification asks for flat shading where there are no normals, and that any tangents then be ignored.
    if normals is None:
        return Mesh(positions, np.zeros(positions.shape, np.float32), triangles, uvs, None, colors, deformer)
    if (tangents := attributes.optional("TANGENT", 4)) is not None:
        directions = _normalised(tangents[:, :3])
        tangents = np.column_stack([directions, np.sign(tangents[:, 3]) * directions.any(axis=1)])
    return Mesh(positions, _normalised(normals), triangles, uvs, tangents, colors, deformer)


def _deformer(attributes: _Attributes, primitive: Item, warnings: set[str]) -> Deformer | None:
    morphs = []
    for target in primitive.children("targets"):
        offsets = np.zeros((len(attributes.positions()), 3, 3), np.float32)
        for row, name in enumerate(_MORPHED):
            if name in target and name in attributes.item:
                offsets[:, row] = attributes.required(name, 3, of=target)
        if target.data.keys() - set(_MORPHED):
            warnings.add("its morphs of colours and UVs are not applied")
        moved = np.flatnonzero(offsets.any(axis=(1, 2)))
        morphs.append(Morph(moved, offsets[moved]))
    sets = list(takewhile(lambda index: f"JOINTS_{index}" in attributes.item, count()))[:_MAX_JOINT_SETS]
    if not sets:
        return Deformer(tuple(morphs)) if morphs else None
    joints, weights = (
        np.hstack([attributes.required(f"{name}_{i}", 4) for i in sets]) for name in ("JOINTS", "WEIGHTS")
    )
    weights = np.maximum(weights, 0)
    weights[weights.sum(axis=1) == 0, 0] = 1
    weights /= weights.sum(axis=1, keepdims=True)  # quantised weights seldom sum to exactly 1
    return Deformer(tuple(morphs), 0, np.where(weights > 0, joints, 0).astype(np.intp), weights)


def _assembled(order: NDArray[np.uint32], mode: str) -> NDArray[np.uint32]:
    """Converts a primitive's indices to a row for each of its points, line segments or triangles."""
    if width := {"points": 1, "lines": 2, "triangles": 3}.get(mode):
        return order[: len(order) // width * width].reshape(-1, width)
    if mode.startswith("line"):
        segments = np.column_stack([order, np.roll(order, -1)])
        return segments if mode == "line loop" and len(order) > 1 else segments[:-1]
    i = np.arange(max(len(order) - 2, 0))
    corners = (i, i + 1 + i % 2, i + 2 - i % 2) if mode == "strip" else (i + 1, i + 2, 0 * i)
    return order[np.column_stack(corners)]


def _used_vertices(shapes: NDArray[np.uint32]) -> tuple[Rows, NDArray[np.uint32]]:
    """Returns the vertices that `shapes` use, and the shapes as indices into just those.

    Many exporters give all of a model's primitives one accessor. Read whole, it would be copied for each of them.
    """
    low, high = int(shapes.min()), int(shapes.max())
    shapes, is_used = shapes - np.uint32(low) if low else shapes, np.zeros(high + 1 - low, bool)
    is_used[shapes] = True
    if is_used.all():
        return slice(low, high + 1), shapes
    used, numbers = np.flatnonzero(is_used), np.empty(len(is_used), np.uint32)
    numbers[used] = np.arange(len(used))
    return low + used, numbers[shapes]


def _are_finite(values: Floats) -> bool:
    return bool(values.min() > -_LARGEST and values.max() < _LARGEST)


def _normalised(vectors: Floats) -> Floats:
    """Normalises rows, in 32 bits and with no copy if they are unit vectors already. A zero vector stays zero."""
    squares = np.einsum("ij,ij->i", vectors, vectors)
    if squares.min() > 1 - 1e-6 and squares.max() < 1 + 1e-6:
        return vectors
    result: Floats = vectors / np.sqrt(np.where(squares > 1e-30, squares, np.inf))[:, None]
    return result
