"""Fits the sun's view of the caustics node around a scene's volumes of glass."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np

from ...scene.bounds import corners_of
from ...scene.geometry import BatchKey
from ...scene.model import Floats, Viewpoint
from ...sdk import CameraState, SceneAssets, view_basis

_POSES = 12  # the number of times at which an animation's bounds are measured
_MOST_CORNERS = 4096  # beyond this, one box around all the glass is projected in each frame
_MARGIN = 1.05  # for motion between those times, and for the filters


@dataclass(frozen=True, eq=False)
class GlassBounds:
    """Where a scene's volumes of glass are, throughout its animation, in the scene's own coordinates."""

    corners: Floats  # of the bounding box of each volume
    largest: float  # the radius of the largest of those boxes


@lru_cache(maxsize=2)
def glass_bounds(assets: SceneAssets) -> GlassBounds:
    """Measures the volumes of glass of a scene that has some."""
    scene = assets.scene
    parts = [part for part in assets.geometry.parts if BatchKey.of(part.material, glass_apart=True).solid]
    times = np.linspace(0, scene.duration, _POSES, endpoint=False).tolist() if scene.duration else [0.0]
    poses = [scene.pose(time) for time in times]
    corners = corners_of(parts, poses)
    if len(corners) > _MOST_CORNERS:
        corners = np.array([*product(*zip(corners.min(axis=0), corners.max(axis=0), strict=True))])
    # `corners_of` lists the first corner of every box of a part, then the second, and so on.
    boxes = (corners_of([part], poses[:1]).reshape(8, -1, 3) for part in parts)
    largest = max(float(np.linalg.norm(box[-1] - box[0], axis=1).max()) for box in boxes) / 2
    return GlassBounds(corners, max(largest, 1e-6))


def view_from_sun(assets: SceneAssets, toward: Floats, reach: float) -> CameraState:
    """The orthographic view of all the volumes from the direction `toward`, from just before them to the scene's end.

    It is wider than they are, on each side, by `reach` times the largest one's radius.
    """
    glass, geometry, basis = glass_bounds(assets), assets.geometry, view_basis(-toward)
    seen = glass.corners @ basis.T
    low, high = seen.min(axis=0), seen.max(axis=0)
    half_side = _MARGIN * max(float((high - low)[:2].max()) / 2, 1e-6) + reach * glass.largest
    position = np.array([*(low + high)[:2] / 2, high[2] + 0.1 * glass.largest]) @ basis
    far = float((position - geometry.bounds.center) @ toward) + _MARGIN * geometry.bounds.radius
    viewpoint = Viewpoint(
        tuple(position.tolist()), tuple((position - toward).tolist()), orthographic_height=2 * half_side
    )
    return CameraState(viewpoint, basis, (half_side, half_side), 0, far, 1, tuple(geometry.origin.tolist()))
