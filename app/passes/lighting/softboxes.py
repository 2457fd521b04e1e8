"""Generates the environment map of a photographer's studio: softboxes in a grey room."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ...scene.model import Floats
from ...sdk import view_basis
from .panorama import texel_directions

_ROWS = 256
_FLOOR, _WALL, _CEILING = 0.46, 0.22, 0.1


class Softbox(NamedTuple):
    """A rectangular light that faces the subject. Angles are in degrees."""

    azimuth: float  # from +Z, which a glTF model faces, toward +X
    elevation: float
    width: float
    height: float
    luminance: float


# Every light is neutral, so that the subject keeps its own colours.
_SOFTBOXES = (
    Softbox(-18, 36, 42, 34, 10.5),  # key
    Softbox(80, 14, 40, 46, 1.5),  # fill
    Softbox(160, 26, 16, 54, 6.5),  # rim
    Softbox(-108, 22, 14, 46, 5),  # kicker
    Softbox(-150, 82, 40, 30, 3.6),  # overhead
)


def studio_panorama() -> Floats:
    """Returns the studio as a latitude-longitude image of linear RGB."""
    directions = texel_directions(_ROWS)[0]
    luminance = np.interp(directions[..., 1], (-0.25, 0.02, 0.3, 1), (_FLOOR, 0.8 * _FLOOR, _WALL, _CEILING))
    for box in _SOFTBOXES:
        luminance += box.luminance * _face_of(box, directions)
    return np.repeat(luminance[..., None].astype(np.float32), 3, axis=2)


def _face_of(box: Softbox, directions: Floats) -> Floats:
    """A softbox's relative luminance in each direction. It has round corners, a soft edge and a brighter middle."""
    azimuth, elevation = math.radians(box.azimuth), math.radians(box.elevation)
    toward = np.array([math.sin(azimuth), math.tan(elevation), math.cos(azimuth)])
    right, up, back = np.moveaxis(directions @ view_basis(toward).T, -1, 0)
    half_size = np.tan(np.radians([box.width, box.height]) / 2)
    place = np.abs(np.dstack([right, up])) / np.maximum(-back, 1e-3)[..., None]
    corner = 0.3 * half_size.min()
    outside = np.linalg.norm(np.maximum(place - half_size + corner, 0), axis=-1) - corner
    edge = np.clip(0.5 - outside / 0.03, 0, 1)
    face: Floats = edge * edge * (3 - 2 * edge) / (1 + 0.25 * ((place / half_size) ** 2).sum(axis=-1))
    return face
