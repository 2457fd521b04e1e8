"""The usual places and strengths of lights about a subject, such as those of three-point lighting."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from ...scene.framing import Orbit, as_vec3, rounded
from ...scene.model import Box, Vec3
from ...scene.shot import Shot

_RADII_AWAY = 3.0  # from the subject's middle; any nearer, and the light falls off too much across it
_LARGEST_MODEL = 10  # in radii of the subject; a scene that is larger is its surroundings
_FROM_WALLS = 0.2  # metres
_INDOOR_GAIN = 2  # a room is exposed for its shade, so a light must compete with patches of sun


class _Setup(NamedTuple):
    kind: str
    yaw: float  # in degrees from the camera's side of the subject, counter-clockwise as seen from above
    pitch: float  # in degrees above the horizon
    level: float  # how bright it makes a white surface that faces it, where 1 is the picture's white
    size: float = 0  # an area light's side, as a fraction of its distance


_SETUPS = {
    "Key": _Setup("area", -45, 35, 1.0, 0.5),
    "Fill": _Setup("area", 55, 10, 0.35, 0.9),
    "Rim": _Setup("spot", 145, 30, 4),  # only glancing light reaches the camera
    "Point": _Setup("point", 40, 25, 0.8),
    "Spot": _Setup("spot", -25, 50, 1.2),
    "Area": _Setup("area", 35, 40, 0.8, 0.5),
    "Directional": _Setup("directional", -55, 40, 0.8),
}


def light_setups(shot: Shot) -> dict[str, dict[str, Any]]:
    """The values of a light node for each setup by name, placed about a shot's subject and exposed for its camera."""
    return {name: _values(setup, shot) for name, setup in _SETUPS.items()}


def _values(setup: _Setup, shot: Shot) -> dict[str, Any]:
    center, radius = shot.subject
    side = Orbit.of(shot.viewpoint.position, shot.viewpoint.target).yaw
    is_detail = not shot.room and shot.bounds.radius < _LARGEST_MODEL * radius  # the light must be outside the rest
    away = max(_RADII_AWAY * radius, 2 * shot.bounds.radius if is_detail else 0)
    position = Orbit(side + setup.yaw, setup.pitch, away).about(center)
    position = _indoors(position, center, shot.room) if shot.room else position
    distance = math.dist(position, center)
    level = setup.level * (_INDOOR_GAIN if shot.room else 1)
    illuminance = math.pi * level / shot.exposure  # a white Lambertian surface has a luminance of E / π
    sizes = {
        "intensity": min(illuminance * (1 if setup.kind == "directional" else distance**2), 1e15),
        "angle": min(2.6 * math.degrees(math.atan(radius / distance)), 120),  # the subject, and the cone's soft edge
        "radius": 0.03 * distance,
        **dict.fromkeys(("width", "height"), max((setup.size or 0.5) * distance, 1e-6)),
    }
    # Every size is given, so that the light still suits the model if its kind is changed.
    return {
        "kind": setup.kind,
        "position": rounded(position, distance),
        "target": rounded(center, distance),
        "shadows": not (shot.room and setup.kind == "directional"),  # or the ceiling would stop it
        **{name: float(f"{size:.3g}") for name, size in sizes.items()},
    }


def _indoors(position: Vec3, center: Vec3, room: Box) -> Vec3:
    """Moves a light toward the subject until it is clear of the room's walls, but not by more than two thirds."""
    offset = np.subtract(position, center)
    walls = np.where(offset > 0, np.subtract(room.high, _FROM_WALLS), np.add(room.low, _FROM_WALLS))
    shares = np.divide(walls - center, offset, out=np.ones(3), where=offset != 0)
    inside = center + offset * np.clip(shares.min(), 1 / 3, 1)
    return as_vec3(np.clip(inside, np.add(room.low, _FROM_WALLS), np.subtract(room.high, _FROM_WALLS)))
