"""Places a camera so that a model fills the picture. Angles are in degrees, and a yaw of 0 looks from +Z."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .extent import Extent
from .model import Floats, Vec3, Viewpoint
from .transforms import rotation, view_basis

MAX_PITCH = 89.0
THREE_QUARTER_YAW, THREE_QUARTER_PITCH = 35.0, 18.0

_MARGIN = 0.06  # the room left at each edge, as a fraction of the picture's shorter side
_SHADOW = 0.6  # the size of the shadow that is kept in the picture, as a fraction of the model's plan
_SHORT_SIDE = 24  # of a full-frame sensor, in millimetres
_CARD_YAW, _CARD_PITCH, _BOARD_PITCH = 14.0, 8.0, 55.0  # the views of what is wholly flat, upright and lying
_CULLED = 0.05  # a side that shows less than this share of what the opposite side does counts as invisible


class Orbit(NamedTuple):
    """A place in spherical coordinates about a target."""

    yaw: float  # counter-clockwise as seen from above
    pitch: float  # above the horizon
    distance: float = 1

    @staticmethod
    def of(position: ArrayLike, target: ArrayLike = (0, 0, 0)) -> Orbit:
        x, y, z = np.subtract(position, target).tolist()
        return Orbit(math.degrees(math.atan2(x, z)), math.degrees(math.atan2(y, math.hypot(x, z))), math.hypot(x, y, z))

    def about(self, target: ArrayLike = (0, 0, 0)) -> Vec3:
        """Returns the place in Cartesian coordinates."""
        yaw, pitch = math.radians(self.yaw), math.radians(self.pitch)
        offset = math.sin(yaw) * math.cos(pitch), math.sin(pitch), math.cos(yaw) * math.cos(pitch)
        return as_vec3(np.multiply(offset, self.distance) + target)

    def toward(self, end: Orbit, along: float) -> Orbit:
        """Interpolates: the yaw by the shorter way, and the distance by equal ratios, which looks steady."""
        is_apart = self.distance > 0 and end.distance > 0
        return Orbit(
            self.yaw + wrapped(end.yaw - self.yaw) * along,
            self.pitch + (end.pitch - self.pitch) * along,
            self.distance ** (1 - along) * end.distance**along
            if is_apart
            else self.distance + (end.distance - self.distance) * along,
        )


def as_vec3(array: ArrayLike) -> Vec3:
    x, y, z = np.asarray(array, np.float64).tolist()
    return x, y, z


def rounded(point: ArrayLike, size: float) -> Vec3:
    """Rounds a point for a preset to hold: to a hundred-thousandth or less of a `size`, such as that of the view."""
    return as_vec3(np.round(np.asarray(point), 5 - math.floor(math.log10(size))) + 0.0 if size > 1e-12 else point)


def wrapped(degrees: float) -> float:
    """Returns the same angle, from -180 to 180."""
    return math.remainder(degrees, 360)


def turned(view: Viewpoint, degrees: float) -> Viewpoint:
    """Turns a viewpoint about the vertical through its target, counter-clockwise as seen from above."""
    if not degrees:
        return view
    turn = rotation("y", degrees)[:3, :3]
    position = view.target + turn @ np.subtract(view.position, view.target)
    return replace(view, position=as_vec3(position), up=as_vec3(turn @ view.up))


def fov_of(focal_length: float, aspect: float) -> float:
    """Returns the vertical field of view of a full-frame lens, whose sensor is turned upright for a portrait."""
    return math.degrees(2 * math.atan(_SHORT_SIDE / 2 / focal_length / min(aspect, 1)))


def focal_length_of(fov: float, aspect: float) -> float:
    """The inverse of `fov_of`."""
    return _SHORT_SIDE / 2 / math.tan(math.radians(fov) / 2) / min(aspect, 1)


def fitted(points: Floats, yaw: float, pitch: float, fov: float, aspect: float) -> Viewpoint:
    """Returns the nearest viewpoint from this direction that has all the points in the picture, and centred in it.

    Its target is at the depth of the middle of the points' bounding box.
    """
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    basis = view_basis(Orbit(yaw, pitch, -1).about())
    x, y, z = basis @ (points - middle).T
    half_height = math.tan(math.radians(fov) / 2)
    slopes = half_height * (np.array([aspect, 1]) - 2 * _MARGIN * min(aspect, 1))
    # The two planes of the frustum that touch the points from opposite sides meet at the least distance for that axis.
    least = (((u + s * z).max() + (s * z - u).max()) / (2 * s) for u, s in zip((x, y), slopes, strict=True))
    distance = max(*least, z.max() + 0.1 * np.ptp(z), 1e-6)
    target = middle + basis[:2].T @ [_centered(u, distance - z) for u in (x, y)]
    return Viewpoint(as_vec3(target + distance * basis[2]), as_vec3(target), fov=fov)


def _centered(across: Floats, depths: Floats) -> float:
    """Returns the camera's place along one axis from which the points reach equally far to either side."""
    place = 0.0
    for _ in range(8):  # Newton's method, which ends exactly once it has found the two outermost points
        seen = (across - place) / depths
        first, last = seen.argmin(), seen.argmax()
        before, place = (
            place,
            (across[first] * depths[last] + across[last] * depths[first]) / depths[[first, last]].sum(),
        )
        if place == before:
            break
    return float(place)


@lru_cache(maxsize=8)
def subject_view(extent: Extent, yaw: float, pitch: float, fov: float, aspect: float, turns: bool) -> Viewpoint:
    """Frames a model and the shadow under it. If it `turns`, the framing holds for a whole turn about the target."""
    pitch = min(max(pitch, -MAX_PITCH), MAX_PITCH)
    if not turns:
        return fitted(_with_shadow(extent).points, yaw, pitch, fov, aspect)
    view = fitted(_swept(extent), 0, pitch, fov, aspect)
    # The target slides along the line of sight to the model's axis, as far as that keeps it within the model.
    sight = np.subtract(view.target, view.position)
    step = (extent.center[2] - view.target[2]) / sight[2]
    limit = min(extent.radius / float(np.linalg.norm(sight)), 0.5)
    return turned(replace(view, target=as_vec3(view.target + min(max(step, -limit), limit) * sight)), yaw)


@lru_cache(maxsize=4)
def _with_shadow(extent: Extent) -> Extent:
    shadow = extent.center + _SHADOW * (extent.points - extent.center)
    shadow[:, 1] = extent.floor
    return Extent(np.concatenate([extent.points, shadow]))


@lru_cache(maxsize=4)
def _swept(extent: Extent) -> Floats:
    return _with_shadow(extent).swept()


@lru_cache(maxsize=4)
def best_side(extent: Extent) -> Orbit:
    """Returns the direction to show a model from: a three-quarter view, or nearer the face of one that is flat."""
    angles = np.radians(np.arange(180))
    widths = np.ptp(extent.points[:, ::2] @ [np.sin(angles), np.cos(angles)], axis=0)
    thinnest, height = int(widths.argmin()), float(extent.high[1] - extent.low[1])
    depth, width = float(widths[thinnest]), float(widths[(thinnest + 90) % 180])
    upright, lying = _flatness(depth, width), _flatness(height, depth)
    face = min(thinnest, thinnest - 180, key=lambda yaw: abs(yaw - THREE_QUARTER_YAW))
    if _is_culled(extent, Orbit(face, 0)):
        face, upright = face + 180, 1
    yaw = THREE_QUARTER_YAW + upright * wrapped(face + math.copysign(_CARD_YAW, 45 - face) - THREE_QUARTER_YAW)
    pitch = THREE_QUARTER_PITCH + upright * (_CARD_PITCH - THREE_QUARTER_PITCH)
    if lying > upright:
        yaw = THREE_QUARTER_YAW + lying**2 * (_CARD_YAW - THREE_QUARTER_YAW)
        pitch = THREE_QUARTER_PITCH + lying * (_BOARD_PITCH - THREE_QUARTER_PITCH)
    return Orbit(yaw, -pitch if _is_culled(extent, Orbit(yaw, pitch)) else pitch)


def _is_culled(extent: Extent, side: Orbit) -> bool:
    opposite = side._replace(distance=-1)
    return extent.area_toward(side.about()) < _CULLED * extent.area_toward(opposite.about())


def _flatness(thickness: float, size: float) -> float:
    """Returns 1 for a sheet, falling to 0 for what is half as thick as it is large."""
    return max(1 - 2 * thickness / size, 0) if size else 0
