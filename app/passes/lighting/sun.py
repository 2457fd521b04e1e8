"""The sun's position in the sky."""

from __future__ import annotations

import math

import numpy as np

from ...scene.model import Floats

EQUINOX = 81  # the day in March on which the sun's declination is 0


def sun_direction(hour: float, day: int, latitude: float, heading: float) -> Floats:
    """The unit vector toward the sun at an `hour` of solar time.

    `latitude` and `heading` are in degrees. At heading 0, north is -Z and east is +X.
    """
    declination = math.radians(23.45) * math.sin(2 * math.pi * (284 + day) / 365)  # Cooper 1969
    return _direction(math.radians(15 * (hour - 12)), declination, latitude, heading)


def celestial_pole(latitude: float, heading: float) -> Floats:
    """The unit vector toward the north celestial pole, around which the sky turns."""
    return _direction(0, math.pi / 2, latitude, heading)


def hour_of_setting(elevation: float, day: int, latitude: float) -> float:
    """The hour after noon at which the sun sinks to an `elevation`, in degrees, or else comes nearest to it."""
    noon, midnight = (sun_direction(hour, day, latitude, 0)[1] for hour in (12, 0))
    cosine = (2 * math.sin(math.radians(elevation)) - noon - midnight) / max(noon - midnight, 1e-9)
    return 12 + math.degrees(math.acos(min(max(cosine, -1), 1))) / 15


def _direction(hour_angle: float, declination: float, latitude: float, heading: float) -> Floats:
    phi, turn = math.radians(latitude), math.radians(heading)
    meridian = math.cos(declination) * math.cos(hour_angle)
    east = -math.cos(declination) * math.sin(hour_angle)
    up = math.sin(phi) * math.sin(declination) + math.cos(phi) * meridian
    south = math.sin(phi) * meridian - math.cos(phi) * math.sin(declination)
    return np.array(
        [east * math.cos(turn) + south * math.sin(turn), up, south * math.cos(turn) - east * math.sin(turn)]
    )
