"""The views from which a punctual light's shadow maps are drawn."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np

from ...scene.bounds import Sphere
from ...scene.model import Floats, Light, Pose, Vec3
from ...scene.transforms import transformed
from ...sdk import view_basis

_WIDEST_SPOT = math.radians(55)  # the widest outer angle that one map covers; a wider spot light gets six
_MARGIN = 1.04  # widens each view, to keep the filter's taps inside the map
_NEAR = 0.004  # the near plane's distance, as a share of the scene's radius
_FACES = np.array([view_basis(sign * axis) for axis in np.eye(3) for sign in (1, -1)])  # in lib/cube.wgsl's order


def face_count(light: Light) -> int:
    """How many shadow maps a light needs: one, or the six faces of a cube."""
    return 1 if light.kind == "directional" or (light.kind == "spot" and light.cone[1] <= _WIDEST_SPOT) else 6


@lru_cache(maxsize=8)
def lamp_views(light: Light, pose: Pose | None, bounds: Sphere, anchor: Vec3) -> Floats:
    """The view-projection matrix, with reversed Z, of each of a light's shadow maps.

    The matrices take world positions relative to `anchor`.
    """
    moved = np.eye(4) if pose is None or light.transform_index is None else pose.transforms[light.transform_index]
    bases = _FACES if face_count(light) == 6 else view_basis(moved[:3, :3] @ light.direction)[None]
    origin = bounds.center if light.kind == "directional" else transformed(moved, np.array(light.position))
    views = np.tile(np.eye(4), (len(bases), 1, 1))
    views[:, :3, :3], views[:, :3, 3] = bases, -bases @ (origin - anchor)
    if light.kind == "directional":
        scale = 1 / (_MARGIN * bounds.radius)
        projection = [[scale, 0, 0, 0], [0, scale, 0, 0], [0, 0, scale / 2, 0.5], [0, 0, 0, 1]]
    else:
        scale = 1 / (_MARGIN * (1 if len(bases) == 6 else math.tan(light.cone[1])))
        projection = [[scale, 0, 0, 0], [0, scale, 0, 0], [0, 0, 0, _NEAR * bounds.radius], [0, 0, -1, 0]]
    return np.asarray(np.array(projection) @ views)
