"""Twilight, the moon and the night sky, and how exposure and lamps follow them. Elevations are the sun's, in degrees.

Moonlight is a thousandth of a lamp's light, so no exposure shows both. As in a film, the night is therefore *boosted*:
lit more brightly than it really is.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...media.color import LUMINANCE_WEIGHTS
from ...scene.model import Floats
from . import atmosphere

BOOST = 9.0  # the stops of boost that the lamps and the exposure curve are made for

# The illuminance of level ground under a clear sky, in lux. At 0°, -6°, -12° and -18° it is from the American
# Meteorological Society's Glossary of Meteorology; the rest is as shaders/lighting/sky.wgsl renders it.
_LUX = {
    -30: 1e-7,
    -18: 6e-4,
    -12: 0.008,
    -9: 0.1,
    -6: 3,
    -3: 70,
    0: 550,
    2: 1700,
    5: 4900,
    10: 13e3,
    35: 63e3,
    90: 12e4,
}
_LOG_LUX = {elevation: math.log(lux) for elevation, lux in _LUX.items()}
_DEEPEST = -9  # below this the atmosphere's LUTs are too coarse, so its glow keeps its shape and only fades
_CALIBRATION = {_DEEPEST: 0.82, -6: 0.62, 0: 0.68, 6: 1.0}  # scales the rendered sky to `_LUX`
# The stops by which exposure brightens. It makes up for less and less of the lost light, so that night looks dark.
_ADAPTATION = {-9: 7.3, -5: 6.5, -2: 5.45, 0: 4.7, 2: 3.7, 5: 2.55, 10: 1.55, 20: 0.6, 28: 0.17, 35: 0, 39: 0, 70: -0.7}

_FULL_MOON = 0.31  # lux above the atmosphere, from its magnitude of -12.73
_MOON_SKY = 0.08  # the light of a moonlit sky, as a share of the moon's
# The stars of night_sky.wgsl are as many as those down to magnitude 6.8. The eye resolves a star more finely than a
# pixel does, so they are drawn brighter, the faintest at magnitude 5.3.
_FAINTEST_STAR = 2.5e-6 * 10 ** (-0.4 * 5.3)  # lux
# Moonlight is warmer than sunlight, but rods see it as blue (the Purkinje effect), and pictures show it so.
_MOON_TINT = np.array([0.5, 1.0, 2.1]) / (np.array([0.5, 1.0, 2.1]) @ LUMINANCE_WEIGHTS)


class Moon(NamedTuple):
    """The moon at one moment."""

    height: float  # the sine of its elevation
    phase: float  # 0 is new, and 0.5 full
    strength: float  # scales its light


@dataclass(frozen=True)
class SkyLight:
    """The sky's light at one moment, with the boost applied. The defaults are those of a sky that has no night."""

    sun_height: float  # the sine of the elevation at which the atmosphere is rendered
    twilight_scale: float = 1  # scales the atmosphere's light
    twilight: float = atmosphere.SOLAR_ILLUMINANCE  # lux on level ground, from the atmosphere and any sun
    glow: float = 0  # lux on level ground, from the night sky
    moonlight: Floats = field(default_factory=lambda: np.zeros(3))  # RGB lux on a surface that faces the moon
    faintest_star: float = 0  # lux


def sky_light(elevation: float, moon: Moon, skyglow: float, boost: float) -> SkyLight:
    """The sky's light for a sun at an `elevation`. `skyglow` is in lux, and `boost` in stops."""
    rendered = max(elevation, _DEEPEST)
    lift = 2 ** (boost * _boosted_share(elevation))
    scale = _along(_CALIBRATION, elevation) * lift * ground_illuminance(elevation) / ground_illuminance(rendered)
    # The moon starts from nothing as the sun sets, so that the one takes over the other's shadow maps unseen.
    risen = 2**boost * _eased(elevation / -7)
    from_moon = risen * moon.strength * _FULL_MOON * moon_brightness(moon.phase)
    return SkyLight(
        math.sin(math.radians(rendered)),
        scale,
        lift * ground_illuminance(elevation),
        risen * skyglow + _MOON_SKY * from_moon * _eased((moon.height + 0.1) / 0.6),
        from_moon * _MOON_TINT * atmosphere.sun_illuminance(moon.height) / atmosphere.SOLAR_ILLUMINANCE,
        lift * _eased(elevation / -7) * _FAINTEST_STAR,
    )


def ground_illuminance(elevation: float) -> float:
    """The true illuminance of level ground, in lux, from the sun and the sky that it lights."""
    return math.exp(_along(_LOG_LUX, elevation))


def moon_brightness(phase: float) -> float:
    """The moon's illuminance as a share of the full moon's (Krisciunas and Schaefer 1991). `phase` is 0.5 at full."""
    angle = abs(360 * phase - 180)
    return float(10 ** (-0.4 * (0.026 * angle + 4e-9 * angle**4)))


def adaptation(elevation: float, boost: float) -> float:
    """The stops by which exposure brightens outdoors. A smaller boost is made up for, so the night looks the same."""
    # The mean over a few degrees rounds the table's corners.
    rounded = sum(_along(_ADAPTATION, elevation + offset) for offset in (-1, -0.5, 0, 0.5, 1)) / 5
    return rounded + (BOOST - boost) * _boosted_share(elevation)


def darkness(elevation: float) -> float:
    """How far dusk has fallen, from 0 to 1. It starts slowly, as the eye is most aware of a lamp's first light."""
    return _eased((6 - elevation) / 6) ** 2


def twilight_share(elevation: float) -> float:
    """How far the sky has changed from that of a low sun to that of twilight, from 0 to 1."""
    return _eased((6 - elevation) / 6)


def daylight_share(elevation: float) -> float:
    """How far it is from night to day, from 0 to 1."""
    return _eased((elevation + 5) / 11)


def _boosted_share(elevation: float) -> float:
    """The share of the boost that twilight gets. It rises more slowly than twilight's own light falls."""
    return min(max(elevation / -13, 0), 1)


def _along(table: dict[int, float], elevation: float) -> float:
    return float(np.interp(elevation, list(table), list(table.values())))


def _eased(share: float) -> float:
    share = min(max(share, 0), 1)
    return share * share * (3 - 2 * share)
