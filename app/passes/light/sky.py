"""The sun's place and colour, and a sky that varies only with height. Colours are linear, scaled by luminance."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ...scene.model import Floats

_SOLAR_ILLUMINANCE = 128_000  # lux, above the atmosphere
_OPTICAL_DEPTH = np.array([0.17, 0.27, 0.47])  # of one air mass on a clear day
_NOON_ZENITH, _NOON_HORIZON = np.array([5000, 6600, 9800]), np.array([12_500, 12_000, 11_500])  # cd/m²
_DUSK_ZENITH, _DUSK_HORIZON = np.array([700, 950, 1900]), np.array([4200, 2400, 1500])
_GROUND_ALBEDO = np.array([0.17, 0.155, 0.135])


@dataclass(frozen=True)
class Sky:
    """Luminance is `zenith + (horizon - zenith) (1 - y)³` above the horizon, and `ground` below it."""

    zenith: Floats
    horizon: Floats
    ground: Floats

    def irradiance(self) -> tuple[Floats, Floats, Floats]:
        """a, b and c such that a normal of height y receives π (a + b y + c y²) lux.

        The sky's Legendre moments, times those of the cosine lobe: 1, 2/3 and 1/4 (Ramamoorthi and Hanrahan 2001).
        """
        glow = self.horizon - self.zenith
        first = (self.zenith - self.ground) / 2 + glow / 20
        second = -glow / 16
        return (self.zenith + self.ground + glow / 4) / 2 - second / 2, first, 3 * second / 2


def sun_direction(hour: float, day: int, latitude: float, heading: float) -> Floats:
    """Toward the sun, in solar time. At heading 0, north is -Z and east is +X."""
    declination = math.radians(23.45) * math.sin(2 * math.pi * (284 + day) / 365)  # Cooper 1969
    hour_angle, phi, turn = math.radians(15 * (hour - 12)), math.radians(latitude), math.radians(heading)
    meridian = math.cos(declination) * math.cos(hour_angle)
    east = -math.cos(declination) * math.sin(hour_angle)
    up = math.sin(phi) * math.sin(declination) + math.cos(phi) * meridian
    south = math.sin(phi) * meridian - math.cos(phi) * math.sin(declination)
    return np.array(
        [east * math.cos(turn) + south * math.sin(turn), up, south * math.cos(turn) - east * math.sin(turn)]
    )


def sun_illuminance(height: float) -> Floats:
    """Lux on a surface that faces the sun. `height` is the sine of its elevation."""
    elevation = math.degrees(math.asin(min(max(height, 0), 1)))
    air_mass = 1 / (max(height, 0) + 0.50572 * (elevation + 6.07995) ** -1.6364)  # Kasten and Young 1989
    return np.asarray(_SOLAR_ILLUMINANCE * min(elevation, 1) * np.exp(-_OPTICAL_DEPTH * air_mass))


def sky_for(height: float, sun: Floats) -> Sky:
    """The gradient is chosen by eye, to give about 20,000 lux by day. The ground is lit by it and by `sun`."""
    day = min(max(height / 0.6, 0), 1)
    night = math.exp(40 * min(height, 0))
    zenith = night * (_DUSK_ZENITH + day * (_NOON_ZENITH - _DUSK_ZENITH))
    horizon = night * (_DUSK_HORIZON + day * (_NOON_HORIZON - _DUSK_HORIZON))
    return Sky(zenith, horizon, _GROUND_ALBEDO * (sun * max(height, 0) / math.pi + zenith + (horizon - zenith) / 10))
