"""The views from which a light's shadow maps are drawn."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from ...scene.bounds import Sphere
from ...scene.model import Floats, Light, Pose, Vec3
from ...scene.transforms import transformed
from ...sdk import RasterView, view_basis

_WIDEST_SPOT = math.radians(55)  # the widest outer angle that one map covers; a wider spot light gets six
_MARGIN = 1.04  # widens each view, to keep the filter's taps inside the map
_NEAR = 0.004  # the near plane's distance, as a share of the scene's radius
_FACES = np.array([view_basis(sign * axis) for axis in np.eye(3) for sign in (1, -1)])  # in lib/cube.wgsl's order
# The axes of each face in a light's space, as `blocker_at` in lighting/lamp_pcss.wgsl swaps them.
_SOFT_FACES = [np.diag([1, 1, s]) @ np.eye(3)[axes] for axes in ([0, 1, 2], [2, 1, 0], [0, 2, 1]) for s in (1, -1)]
_SOFT_NEAR = 1e-4  # as `_NEAR`, for soft shadows
_FURTHEST = 1000  # in the scene's radii; a directional light's maps, or a remoter light's, are drawn from there
_NOWHERE = RasterView(np.array([[0, 0, 0, 4.0], [0, 0, 0, 4], [0, 0, 0, 0.5], [0, 0, 0, 1]]))  # all is outside it


def map_count(light: Light) -> int:
    """How many shadow maps a light needs: one, or the six faces of a cube.

    A light with soft shadows has as many as it could ever need, so that no slider of its compiles the graph again.
    """
    is_narrow = light.kind == "spot" and light.cone[1] <= _WIDEST_SPOT and not light.always_casts
    return 1 if light.kind == "directional" or is_narrow else 6


@lru_cache(maxsize=8)
def hard_views(light: Light, count: int, pose: Pose | None, bounds: Sphere, anchor: Vec3) -> Floats:
    """The view-projection matrix, with reversed Z, of each of a light's `count` hard shadow maps.

    The matrices take world positions relative to `anchor`.
    """
    moved = np.eye(4) if pose is None or light.transform_index is None else pose.transforms[light.transform_index]
    bases = _FACES if count == 6 else view_basis(moved[:3, :3] @ light.direction)[None]
    origin = bounds.center if light.kind == "directional" else transformed(moved, np.array(light.position))
    views = np.tile(np.eye(4), (len(bases), 1, 1))
    views[:, :3, :3], views[:, :3, 3] = bases, -bases @ (origin - anchor)
    if light.kind == "directional":
        scale = 1 / (_MARGIN * bounds.radius)
        projection = [[scale, 0, 0, 0], [0, scale, 0, 0], [0, 0, scale / 2, 0.5], [0, 0, 0, 1]]
    else:
        scale = 1 / (_MARGIN * (1 if len(bases) == 6 else math.tan(min(light.cone[1], _WIDEST_SPOT))))
        projection = [[scale, 0, 0, 0], [0, scale, 0, 0], [0, 0, 0, _NEAR * bounds.radius], [0, 0, -1, 0]]
    return np.asarray(np.array(projection) @ views)


@dataclass(frozen=True)
class SoftShadow:
    """Where the maps of a light with soft shadows lie. Positions are in the world space of shaders."""

    origin: Floats  # the centre of the source
    basis: Floats  # rows: the axes of the light's space, whose +z is the middle of the first map
    used: int  # how many maps are in use: one that is fitted to what the light can shadow, or the six of a cube
    zoom: float  # one over the tangent of half a map's field of view
    near: float  # the distance of the near plane; there is no far one
    casters: tuple[float, float]  # the least and the greatest distance of any caster
    sides: Floats  # rows: half an area light's width and half its height, in the light's space
    radius: float  # of a round source; 0 for an area light
    views: tuple[RasterView, ...]  # six, of which any unused see nothing

    def rows(self, first_map: int) -> dict[str, Any]:
        """The light's row of each array of `u.soft_shadows`."""
        axes = np.eye(4)
        axes[:3, :3] = self.basis.T
        return {
            "axes": axes,
            "origins": (*self.origin, self.casters[0]),
            "maps": (first_map, self.used, self.zoom, self.near),
            "widths": (*self.sides[0], self.radius),
            "heights": (*self.sides[1], self.casters[1]),
        }


@lru_cache(maxsize=32)
def soft_shadow(light: Light, bounds: Sphere, anchor: Vec3) -> SoftShadow:
    """Fits a light's maps to the scene: to its bounding sphere as the light sees it, or to a narrower spot's cone."""
    furthest = _FURTHEST * bounds.radius
    if light.kind == "directional":
        inward, scale = furthest * np.array(light.direction), furthest
    else:
        inward = bounds.center - light.position
        scale = furthest / max(math.hypot(*inward), furthest)
        inward = scale * inward
    distance, origin = math.hypot(*inward), bounds.center - inward - anchor

    forward, angle = inward, math.asin(bounds.radius / distance) if distance > bounds.radius else math.pi
    if light.kind == "spot" and light.cone[1] < angle and scale == 1:
        forward, angle = np.array(light.direction), light.cone[1]
    used = 1 if angle <= _WIDEST_SPOT else 6
    basis = view_basis(forward) * [[1], [1], [-1]]
    zoom = 1 / (_MARGIN * (math.tan(angle) if used == 1 else 1))
    nearest = max(distance - bounds.radius, 0)
    near = max(nearest / 4, _SOFT_NEAR * bounds.radius)

    projection = np.array([[zoom, 0, 0], [0, -zoom, 0], [0, 0, 0], [0, 0, 1]])
    matrices = [np.column_stack([projection @ face @ basis, [0, 0, near, 0]]) for face in _SOFT_FACES[:used]]
    views = [RasterView(matrix, tuple(origin.tolist())) for matrix in matrices] + [_NOWHERE] * (6 - used)
    sides = np.array([light.right, np.cross(light.right, light.direction)]) * np.array(light.size)[:, None] * scale / 2
    casters = nearest, distance + bounds.radius
    return SoftShadow(origin, basis, used, zoom, near, casters, sides @ basis.T, scale * light.radius, tuple(views))
