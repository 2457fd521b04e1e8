"""Turns a glTF primitive into triangles (glTF 2.0, section 3.7.2)."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ..model import Floats, Mesh
from ..transforms import unit
from .container import Container
from .items import Item

_MODES = dict(enumerate(["points", "lines", "lines", "lines", "triangles", "strip", "fan"]))


def read_mesh(container: Container, primitive: Item, warnings: set[str]) -> Mesh | None:
    """None if the primitive has nothing that can be drawn."""
    mode, attributes = primitive.among("mode", _MODES, 4), primitive.child("attributes")
    if mode in ("points", "lines"):
        warnings.add(f"its {mode} are not drawn")
        return None
    if "POSITION" not in attributes:
        return None
    if "targets" in primitive:
        warnings.add("its morph targets are not applied")

    positions = container.floats(attributes, "POSITION", 3)
    if not (np.abs(positions) < 1e15).all():
        raise attributes.error("holds numbers that are not finite", "POSITION")
    has_indices = "indices" in primitive
    order = container.indices(primitive, "indices") if has_indices else np.arange(len(positions), dtype=np.uint32)
    if (order >= len(positions)).any():
        raise primitive.error(f"names vertex {order.max():,} of {len(positions):,}", "indices")
    triangles = _triangles(order, mode)
    if not len(triangles):
        return None

    def optional(name: str, *widths: int) -> Floats | None:
        if name not in attributes:
            return None
        values = container.floats(attributes, name, *widths)
        if len(values) != len(positions):
            raise attributes.error(f"has {len(values):,} elements for {len(positions):,} positions", name)
        return np.nan_to_num(values, posinf=0, neginf=0)

    normals, colors = optional("NORMAL", 3), optional("COLOR_0", 3, 4)
    first, second = optional("TEXCOORD_0", 2), optional("TEXCOORD_1", 2)
    uvs = tuple(uv for uv in (second if first is None else first, second) if uv is not None)
    if colors is not None and colors.shape[1] == 3:
        colors = np.column_stack([colors, np.ones(len(colors), np.float32)])
    if normals is None:
        return _faceted(positions, triangles, uvs, colors)
    return Mesh(positions, unit(normals), triangles, uvs, optional("TANGENT", 4), colors)


def _triangles(order: NDArray[np.uint32], mode: str) -> NDArray[np.uint32]:
    if mode == "triangles":
        return order[: len(order) // 3 * 3].reshape(-1, 3)
    i = np.arange(max(len(order) - 2, 0))
    corners = (i, i + 1 + i % 2, i + 2 - i % 2) if mode == "strip" else (i + 1, i + 2, 0 * i)
    return order[np.column_stack(corners)]


def _faceted(positions: Floats, triangles: NDArray[np.uint32], uvs: tuple[Floats, ...], colors: Floats | None) -> Mesh:
    """The specification asks for flat normals where a mesh has none, so each triangle gets vertices of its own."""
    corners = triangles.ravel()
    a, b, c = positions[triangles].astype(np.float64).swapaxes(0, 1)
    return Mesh(
        positions[corners],
        np.repeat(unit(np.cross(b - a, c - a)), 3, axis=0),
        np.arange(len(corners), dtype=np.uint32).reshape(-1, 3),
        tuple(uv[corners] for uv in uvs),
        colors=None if colors is None else colors[corners],
    )
