"""An estimate, chosen by eye, of how much of the sky's light reaches a point in the room, bounces included."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..model import Floats
from .plan import DEPTH, HEIGHT, SUN_PATCH, WIDTH, WINDOW_CENTER

_REACH = 0.45  # metres beyond which a blocker is ignored
_BLOCKED = 0.4  # of the light; a blocker reflects some, and the occlusion node takes more


@dataclass(frozen=True)
class Blocker:
    center: Floats
    axes: Floats  # as columns
    half_size: Floats
    solidity: float

    @cached_property
    def reach(self) -> float:
        return min(_REACH, 2.5 * float(np.sort(self.half_size)[1]) + 0.03)

    @cached_property
    def extent(self) -> Floats:
        """Half the size of the upright box within which it has any effect."""
        extent: Floats = np.abs(self.axes) @ self.half_size + self.reach
        return extent


def ambient_share(points: Floats, normals: Floats, blockers: list[Blocker], two_sided: bool = False) -> Floats:
    # Axis first and in 32 bits, which makes each of the many small sums several times quicker.
    points, normals = (np.ascontiguousarray(array.T, np.float32) for array in (points, normals))
    share = (
        0.3 + _glow(points, normals, WINDOW_CENTER, 4.2, two_sided) + _glow(points, normals, SUN_PATCH, 1.2, two_sided)
    )
    share *= _openness_in_corners(points, normals)
    for blocker in blockers:
        near = np.flatnonzero((np.abs(points - _column(blocker.center)) < _column(blocker.extent)).all(axis=0))
        covered = _covered(points.take(near, axis=1), normals.take(near, axis=1), blocker)
        share[near] *= 1 - _BLOCKED * blocker.solidity * covered
    return np.minimum(share, 0.99)


def _column(vector: object) -> Floats:
    return np.asarray(vector, np.float32)[:, None]


def _glow(points: Floats, normals: Floats, source: object, power: float, two_sided: bool) -> Floats:
    """From a source over a metre across, so it wraps around a surface and never grows without bound."""
    toward = _column(source) - points
    squared = (toward * toward).sum(axis=0)
    cosine = (toward * normals).sum(axis=0) / np.sqrt(squared + 0.3)
    glow: Floats = power * (0.42 + 0.5 * (np.abs(cosine) if two_sided else np.maximum(cosine, -0.5))) / (squared + 2.5)
    return glow


def _openness_in_corners(points: Floats, normals: Floats) -> Floats:
    offsets = points - _column((0, HEIGHT / 2, 0))
    gaps = np.maximum(_column((WIDTH / 2, HEIGHT / 2, DEPTH / 2)) - np.abs(offsets), 0)
    facing_it = 0.5 + 0.5 * np.sign(offsets) * normals
    openness: Floats = (1 - 0.5 * facing_it * np.exp(-gaps / 0.22)).prod(axis=0)
    return openness


def _covered(points: Floats, normals: Floats, blocker: Blocker) -> Floats:
    """Roughly the cosine-weighted share of each point's hemisphere that a box hides."""
    to_box, half = blocker.axes.T.astype(np.float32), _column(blocker.half_size)
    local, normal = to_box @ (points - _column(blocker.center)), to_box @ normals
    toward = np.clip(local, -half, half) - local
    distance = np.sqrt((toward * toward).sum(axis=0)) + 1e-4
    height = np.maximum((half * np.abs(normal) - local * normal).sum(axis=0), 0)  # of the box above the surface
    overhead = np.maximum((toward * normal).sum(axis=0) / distance, 0)
    beside = 0.5 * (1 - distance / np.hypot(distance, height))  # exact for an endless wall
    area = 4 * float(np.sort(blocker.half_size)[1:].prod())
    fade = np.maximum(1 - distance / blocker.reach, 0)
    covered: Floats = (
        (beside + overhead * (1 - beside)) * area / (area + 2 * distance**2) * fade * (2 - fade) * fade**0.5
    )
    return covered
