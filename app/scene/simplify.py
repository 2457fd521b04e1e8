"""Builds a mesh's levels of detail (LODs) with meshoptimizer's simplifier. They all share the mesh's vertices."""

from __future__ import annotations

from collections.abc import Callable
from ctypes import CFUNCTYPE, c_float, c_size_t, c_uint, c_void_p
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..errors import FileError, needs_package
from .model import Mesh

MAX_LEVELS = 8

_MIN_TRIANGLES = 128  # a LOD with fewer triangles is not simplified further
_MAX_ERROR, _LOCK_BORDER = 0.1, 1  # a fraction of the mesh's size; an option flag of meshoptimizer.h
_MAX_KEPT = 0.75  # a LOD is used only if it has at most this fraction of the previous LOD's triangles
# The error that a change of 1 in each attribute counts as, as a fraction of the mesh's size.
_NORMAL_WEIGHT, _UV_WEIGHT, _COLOR_WEIGHT = 0.02, 1.0, 0.1


@dataclass(frozen=True, eq=False)
class Level:
    """One LOD of a mesh."""

    triangles: NDArray[np.uint32]
    error: float  # its geometric error, in the mesh's own units


def coarser_levels(mesh: Mesh) -> list[Level]:
    """Returns a mesh's coarser LODs, each with about half the triangles of the one before.

    Border vertices are locked, as other meshes may meet them.
    """
    simplify = _simplifier()
    weighted = [(mesh.normals, _NORMAL_WEIGHT), *((uv, _UV_WEIGHT) for uv in mesh.uvs)]
    weighted += [] if mesh.colors is None else [(mesh.colors, _COLOR_WEIGHT)]
    attributes = np.ascontiguousarray(np.hstack([values for values, _ in weighted]), np.float32)
    weights = np.concatenate([np.full(values.shape[1], weight, np.float32) for values, weight in weighted])
    points = np.ascontiguousarray(mesh.positions, np.float32)
    size = float(np.ptp(points, axis=0).max())
    levels = [Level(mesh.triangles, 0)]
    while len(levels) < MAX_LEVELS and len(levels[-1].triangles) >= _MIN_TRIANGLES:
        indices = np.ascontiguousarray(levels[-1].triangles, np.uint32).ravel()
        kept, relative_error = np.empty_like(indices), np.zeros(1, np.float32)
        count = simplify(
            *(kept, indices, len(indices), points, len(points), points.strides[0]),
            *(attributes, attributes.strides[0], weights, len(weights), None),
            *(len(indices) // 6 * 3, _MAX_ERROR, _LOCK_BORDER, relative_error),
        )
        if not 0 < count <= _MAX_KEPT * len(indices):
            break
        levels.append(Level(kept[:count].reshape(-1, 3), levels[-1].error + size * float(relative_error[0])))
    return levels[1:]


def _simplifier() -> Callable[..., int]:
    """Returns meshoptimizer's C function, as the package's wrapper declares no argument types and cannot call it."""
    try:
        from meshoptimizer._loader import lib
    except ImportError as error:
        raise FileError(needs_package("simplify", "meshoptimizer")) from error
    whole, floats = (np.ctypeslib.ndpointer(dtype, flags="C") for dtype in (np.uint32, np.float32))
    mesh = whole, whole, c_size_t, floats, c_size_t, c_size_t
    attributes = floats, c_size_t, floats, c_size_t, c_void_p
    prototype = CFUNCTYPE(c_size_t, *mesh, *attributes, c_size_t, c_float, c_uint, floats)
    return prototype(("meshopt_simplifyWithAttributes", lib))
