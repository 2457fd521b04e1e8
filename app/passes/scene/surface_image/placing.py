"""Works out where a picture lies on a surface, from its shape and the user's fit, offset, scale and rotation."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ....scene.image_surfaces import Surface
from ....scene.model import Floats

_CORNERS = np.array([[-0.5, 0.5, 0.5, -0.5], [-0.5, -0.5, 0.5, 0.5], [1, 1, 1, 1]])
_FAR = 1e9


class Fitting(NamedTuple):
    """A node's values that move its picture."""

    fit: str
    quarter_turns: int  # clockwise, before it is fitted
    mirror: bool
    offset: tuple[float, float]  # right and down, as shares of the surface
    scale: float
    rotation: float  # clockwise, in degrees


def placed(surface: Surface, aspect: float, fitting: Fitting) -> tuple[Floats, Floats]:
    """Returns the 2x4 matrix from a surface's coordinates to the picture's UVs, and the bounds of the picture in those.

    A bound that the surface does not cross is moved far away, so that no filtered edge appears along its rim.
    """
    turned = 1 / aspect if fitting.quarter_turns % 2 else aspect
    size = np.array(surface.size if any(surface.size) else (turned, 1))
    heights = size / (turned, 1)
    shown = (
        size if fitting.fit == "stretch" else np.array((turned, 1)) * (min if fitting.fit == "fit" else max)(heights)
    )
    linear = _undoing(90 * fitting.quarter_turns) / (fitting.scale * shown) @ _undoing(fitting.rotation) * size
    linear[0] *= -1 if fitting.mirror else 1
    to_picture = np.column_stack([linear, 0.5 - linear @ fitting.offset])
    corners = to_picture @ _CORNERS
    has_rim = any(surface.size)  # otherwise its UVs may go anywhere
    low = np.where(has_rim & (corners.min(axis=1) > -1e-4), -_FAR, 0)
    high = np.where(has_rim & (corners.max(axis=1) < 1 + 1e-4), _FAR, 1)
    return to_picture @ np.vstack([surface.rows, (0, 0, 0, 1)]), np.concatenate([low, high])


def _undoing(degrees: float) -> Floats:
    """The matrix that undoes a clockwise rotation, where y points down."""
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([[cosine, sine], [-sine, cosine]])
