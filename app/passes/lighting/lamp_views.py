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
# The axes of each face in a light's space, as `blocker_gap` in lighting/lamp_marching.wgsl swaps them.
_SOFT_FACES = [np.diag([1, 1, s]) @ np.eye(3)[axes] for axes in ([0, 1, 2], [2, 1, 0], [0, 2, 1]) for s in (1, -1)]
_QUARTERS = np.array([[-1, -1], [1, -1], [-1, 1], [1, 1]])  # in the order of `quarter` there
_LEAST_PARALLAX = 0.02  # in radians; from a smaller source's quarters, the scene looks too much alike for four maps
_SOFT_NEAR = 1e-4  # as `_NEAR`, for soft shadows
_FURTHEST = 1000  # in the scene's radii; a directional light's maps, or a remoter light's, are drawn from there
_NOWHERE = RasterView(np.array([[0, 0, 0, 4.0], [0, 0, 0, 4], [0, 0, 0, 0.5], [0, 0, 0, 1]]))  # all is outside it


def map_count(light: Light) -> int:
    """How many shadow maps a light needs: one, one for each quarter of its source, or the six faces of a cube.

    A light with soft shadows has as many as it could ever need, so that no slider of its compiles the graph again.
    """
    if light.always_casts:
        return len(_QUARTERS) if light.kind == "directional" else 6
    return 1 if light.kind == "directional" or (light.kind == "spot" and light.cone[1] <= _WIDEST_SPOT) else 6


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
    used: int  # how many maps are in use: 1, or 4 from the quarters of a large source, or the 6 of a cube
    zoom: float  # one over the tangent of half a map's field of view
    near: float  # the distance of the near plane; there is no far one
    scene: Sphere  # the bounds of the casters, in the light's space
    sides: Floats  # rows: half the source's width and half its height, in the light's space
    radius: float  # of a round source; 0 for an area light
    views: tuple[RasterView, ...]  # six, of which any unused see nothing

    def rows(self, first_map: int) -> dict[str, Any]:
        """The light's row of each array of `u.soft_shadows`."""
        axes = np.eye(4)
        axes[:3, :3], axes[:3, 3] = self.basis.T, self.scene.center
        return {
            "axes": axes,
            "origins": (*self.origin, math.hypot(*self.scene.center)),
            "maps": (first_map, self.used, self.zoom, self.near),
            "widths": (*self.sides[0], self.radius),
            "heights": (*self.sides[1], self.scene.radius),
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
    angle = _half_angle(bounds.radius, distance)
    is_narrow = light.kind == "spot" and light.cone[1] < angle and scale == 1
    basis = view_basis(light.direction if is_narrow else inward) * [[1], [1], [-1]]

    sides = scale * light.radius * np.eye(3)[:2]
    if light.kind == "area":
        sides = np.array([light.right, np.cross(light.right, light.direction)]) @ basis.T
        sides *= scale * np.array(light.size)[:, None] / 2
    eyes = _QUARTERS @ sides[:, :2] / 2
    parallax = float(np.hypot(*eyes.T).max()) / max(distance, 1e-30)
    sheared = _half_angle(bounds.radius * (1 + parallax), distance)
    if parallax > _LEAST_PARALLAX and sheared <= _WIDEST_SPOT and not is_narrow:
        angle, spaces = sheared, [(_shear(eye / distance), eye) for eye in eyes]
    elif (angle := light.cone[1] if is_narrow else angle) <= _WIDEST_SPOT:
        spaces = [(np.eye(3), np.zeros(2))]
    else:
        angle, spaces = math.pi / 4, [(face, np.zeros(2)) for face in _SOFT_FACES]

    zoom, near = 1 / (_MARGIN * math.tan(angle)), max((distance - bounds.radius) / 4, _SOFT_NEAR * bounds.radius)
    projection = np.array([[zoom, 0, 0], [0, -zoom, 0], [0, 0, 0], [0, 0, 1]])
    views = [
        RasterView(np.column_stack([projection @ axes @ basis, [0, 0, near, 0]]), tuple(origin + eye @ basis[:2]))
        for axes, eye in spaces
    ]
    unused = [_NOWHERE] * (6 - len(views))
    scene = Sphere(basis @ inward, bounds.radius)
    return SoftShadow(origin, basis, len(views), zoom, near, scene, sides, scale * light.radius, (*views, *unused))


def _half_angle(radius: float, distance: float) -> float:
    """The angle from a sphere's centre to its outline, as seen from a distance; π from inside it."""
    return math.asin(radius / distance) if distance > radius else math.pi


def _shear(slopes: Floats) -> Floats:
    return np.array([[1, 0, slopes[0]], [0, 1, slopes[1]], [0, 0, 1]])
