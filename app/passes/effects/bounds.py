"""The part of the picture that something in the scene can touch, for the nodes that partial frames redraw."""

from __future__ import annotations

from collections.abc import Callable
from itertools import combinations, product
from typing import Any

import numpy as np

from ...graph.nodes.redrawing import Rect, grown
from ...scene.model import Box, Floats
from ...sdk import Builder, CameraState, Frame, Input

_NEAREST = 1e-6  # metres; a volume is marched from the camera itself, and not from its near plane


def confine_to_box(
    passes: Builder,
    source: Input,
    shading: Input,
    box: Box,
    overhang: Callable[[Any], tuple[float, float]] = lambda _: (0, 0),
) -> None:
    """Confines a node to a box, as the camera of its lighting context sees it.

    `overhang(node)` says how far out of the box the node may draw: in metres, and then in further pixels.
    """

    def bounds(node: Any, frame: Frame) -> Rect | None:
        metres, pixels = overhang(node)
        ends = zip(np.subtract(box.low, metres), np.add(box.high, metres), strict=True)
        rect = screen_bounds(np.array([*product(*ends)]), frame.state(shading, CameraState, "camera"))
        return rect and grown(rect, pixels / frame.viewport[0], pixels / frame.viewport[1])

    passes.confine(source, bounds)


def screen_bounds(points: Floats, camera: CameraState) -> Rect | None:
    """The rectangle around the picture of some points' convex hull, or None if all of it is behind the camera.

    The points are in the scene's own coordinates.
    """
    seen = (points - camera.viewpoint.position) @ camera.basis.T
    if not camera.orthographic:
        ahead = seen[:, 2] < -_NEAREST
        if not ahead.any():
            return None
        if not ahead.all():
            crossing = ((seen[a], seen[b]) for a, b in combinations(range(len(seen)), 2) if ahead[a] != ahead[b])
            seen = np.array([*seen[ahead], *(a + (b - a) * (-_NEAREST - a[2]) / (b[2] - a[2]) for a, b in crossing)])
        seen = seen / np.maximum(-seen[:, 2:], _NEAREST)
    places = 0.5 + seen[:, :2] / camera.half_extent * (0.5, -0.5)
    (left, top), (right, bottom) = places.min(axis=0).tolist(), places.max(axis=0).tolist()
    return left, top, right, bottom
