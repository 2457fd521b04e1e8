"""Measures a latitude-longitude panorama: its level on a light meter, and its sun. Directions are in its own space."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ...media.color import LUMINANCE_WEIGHTS
from ...scene.model import Floats

_REACH, _SURROUND = math.radians(6), math.radians(9)  # the sun lies within the first angle, and its sky in the second
_LEAST_CONTRAST = 8  # how many times brighter than the sky around it a texel of the sun is
_LEAST_SHARE = 0.08  # of all the panorama's light
_REAL_RADIUS = math.radians(0.267)


@dataclass(frozen=True)
class PicturedSun:
    """A sun that was found in a panorama."""

    direction: Floats
    illuminance: Floats  # RGB, as the panorama's values times steradians
    radius: float  # in radians


def texel_directions(rows: int) -> tuple[Floats, Floats]:
    """Each texel's direction and solid angle, as shaders/lighting/environment_source.wgsl lays them out."""
    step = math.pi / rows
    polar = step * (np.arange(rows, dtype=np.float32)[:, None] + 0.5)
    longitude = math.pi - step * (np.arange(2 * rows, dtype=np.float32) + 0.5)
    level = np.sin(polar)
    directions = np.dstack(np.broadcast_arrays(level * np.sin(longitude), np.cos(polar), level * np.cos(longitude)))
    return directions, np.broadcast_to(2 * step * math.sin(step / 2) * level, (rows, 2 * rows))


def out_of_panorama(directions: Floats, rotation: float) -> Floats:
    """Turns directions into world space, for a panorama that is turned by `rotation` degrees."""
    cosine, sine = math.cos(math.radians(rotation)), math.sin(math.radians(rotation))
    return np.asarray(directions @ np.array([[cosine, 0, -sine], [0, 1, 0], [sine, 0, cosine]]))


def meter_reading(pixels: Floats) -> float:
    """What an incident-light meter reads when its dome faces the light, as the luminance of an even sky.

    A dome's response is a cardioid, 1 + cos θ (ISO 2720).
    """
    directions, solid_angles = texel_directions(len(pixels))
    light = (pixels @ LUMINANCE_WEIGHTS) * solid_angles
    return float(light.sum() + np.linalg.norm(np.tensordot(light, directions, 2))) / (4 * math.pi)


def take_sun(pixels: Floats) -> PicturedSun | None:
    """Finds a small light above the horizon that gives much of a panorama's light, and paints it out in place."""
    directions, solid_angles = texel_directions(len(pixels))
    luminance = pixels @ np.array(LUMINANCE_WEIGHTS, np.float32)
    upper = luminance[: len(pixels) // 2]
    cosines = directions @ directions[np.unravel_index(upper.argmax(), upper.shape)]
    is_near = cosines > math.cos(_REACH)
    sky = np.median(pixels[~is_near & (cosines > math.cos(_SURROUND))], axis=0)
    limit = _LEAST_CONTRAST * float(sky @ LUMINANCE_WEIGHTS)
    is_sun = is_near & (luminance > limit)
    # The glare is left at the limit, so that no dark hole shows behind the disc.
    excess = pixels[is_sun] * ((1 - limit / luminance[is_sun]) * solid_angles[is_sun])[:, None]
    weights = excess.astype(np.float64) @ LUMINANCE_WEIGHTS
    if weights.sum() <= _LEAST_SHARE * np.sum(luminance * solid_angles, dtype=np.float64):
        return None
    pixels[is_sun] *= (limit / luminance[is_sun])[:, None]
    direction = weights @ directions[is_sun]
    direction /= np.linalg.norm(direction)
    # An even disc's radius is √2 times the root mean square of the distance from its centre.
    radius = math.sqrt(2 * np.average(((directions[is_sun] - direction) ** 2).sum(axis=1), weights=weights))
    return PicturedSun(direction, excess.sum(axis=0, dtype=np.float64), max(radius, _REAL_RADIUS))
