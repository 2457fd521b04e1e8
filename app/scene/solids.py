"""Tells whether a mesh encloses a volume."""

from __future__ import annotations

import numpy as np

from .model import Mesh

_TOLERANCE = 0.01  # as a share of the volume
_BLOCK = 2**18  # the triangles that are summed together, which bounds the memory used


def is_closed(mesh: Mesh) -> bool:
    """Whether a mesh is closed, with its faces outward. Seams, T-junctions and tiny holes do not count against it.

    By the divergence theorem, the area vectors of a closed surface sum to 0, and their first moments to its volume
    times the identity. That takes no welding of vertices.
    """
    if not len(mesh.triangles):
        return False
    center, size = mesh.positions.mean(axis=0, dtype=np.float64), np.ptp(mesh.positions, axis=0)
    area, moments = np.zeros(3), np.zeros((3, 3))
    for start in range(0, len(mesh.triangles), _BLOCK):
        a, b, c = (mesh.positions[mesh.triangles[start : start + _BLOCK]] - center).swapaxes(0, 1)
        areas = np.cross(b - a, c - a) / 2
        area += areas.sum(axis=0)
        moments += ((a + b + c) / 3).T @ areas
    volume = np.trace(moments) / 3
    errors = np.abs(moments - volume * np.eye(3)).max(), np.abs(area * size).max()
    return bool(volume > 1e-9 * size.max() ** 3 and max(errors) < _TOLERANCE * volume)
