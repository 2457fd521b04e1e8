from __future__ import annotations

import math
from typing import Any, ClassVar

import numpy as np

from ...sdk import (
    CAMERA,
    DEPTH,
    LUMINANCE,
    NORMAL,
    Builder,
    CameraState,
    Categories,
    Frame,
    Input,
    Output,
    PixelNode,
    SceneNode,
    Screen,
    constants,
    param,
)

_TILE = 8  # the side, in pixels, of the tiles whose ranges of depth bound the search
_CORNERS = np.array([[x, y] for x in (-1, 1) for y in (-1, 1)])
_WARP = {
    "right": "vec3f",
    "up": "vec3f",
    "back": "vec3f",
    "position": "vec3f",
    "orthographic": "u32",
    "half_extent": "vec2f",
    "held_half_extent": "vec2f",
    "held_far": "f32",
}
_NO_WARP = {name: {"vec3f": (0, 0, 0), "vec2f": (0, 0)}.get(kind, 0) for name, kind in _WARP.items()}


class Reproject(
    SceneNode,
    PixelNode,
    type="reproject",
    category=Categories.RESOLVE,
    title="Frame Reprojection",
    keywords=("timewarp", "warp", "reuse frame", "performance"),
):
    """Frame reprojection: while only the camera moves, and not far, it warps the last full frame to the new view.

    The nodes before it then run no pass. Any other change, and the camera's coming to rest, draws a full frame. It
    belongs just before the input node. A settled render, an export and `bench` always draw full frames.
    """

    color = Input(LUMINANCE)
    camera = Input(CAMERA)
    depth = Input(DEPTH)
    normal = Input(NORMAL, optional=True)
    result = Output(LUMINANCE, like=color, name="color")
    depth_out = Output(DEPTH, "The depth, as the present camera sees it.", like=depth, name="depth")
    normal_out = Output(NORMAL, "The normals, as the present camera sees them.", like=normal, name="normal")

    shift: float = param(
        8.0,
        range=(0, 540),
        slider=(0, 32),
        unit="px",
        label="Max shift",
        doc="How far the camera's turning and zooming may move any part of the picture before a full frame is drawn. "
        "It limits the strip that comes into view at the picture's edge.",
    )
    parallax: float = param(
        6.0,
        range=(0, 64),
        slider=(0, 16),
        unit="px",
        label="Max parallax",
        doc="How far the camera's travel may move what is as distant as its target, against the horizon, before a full "
        "frame is drawn. It limits the gaps that open behind nearer surfaces (disocclusion).",
    )

    derived: ClassVar[dict[str, str]] = _WARP

    def build(self, passes: Builder) -> None:
        color, depth, normal = passes.image(self.color), passes.image(self.depth), passes.optional_image(self.normal)
        ports = [(color, self.result), (depth, self.depth_out), *([(normal, self.normal_out)] if normal else [])]
        if not passes.settings.is_edited:  # an export settles every frame
            for image, port in ports:
                passes.provide(port, image)
            return
        passes.hold(self.camera, Reproject.is_within_limits)
        tile = constants(REPROJECT_TILE=_TILE)
        own, around = (passes.texture(name, "rg32float", Screen(_TILE)) for name in ("tiles", "ranges"))
        passes.compute("temporal/reproject_tiles", reads=[self.depth, tile], writes={"result": own}, label="tiles")
        passes.compute("temporal/reproject_ranges", reads=[{"tiles": own}], writes={"result": around}, label="ranges")
        passes.keep(around)
        for image, port in ports:
            function, shader = f"reproject_{port.name}", self.shader_name()
            passes.per_pixel(shader, image, port, [depth, around], gathers=True, function=function, symbols=tile)

    def applies(self, frame: Frame) -> bool:
        return frame.is_held

    def is_within_limits(self, frame: Frame) -> bool:
        """Whether the camera is near enough to where it was in the held frame."""
        held, now = frame.held_state(self.camera, CameraState), frame.state(self.camera, CameraState)
        if (held.orthographic, held.exposure) != (now.orthographic, now.exposure):
            return False
        shift, parallax = drift_between(held, now)
        return shift <= self.shift and parallax <= self.parallax

    def uniforms(self, frame: Frame) -> dict[str, Any]:
        if not frame.is_held:
            return super().uniforms(frame) | _NO_WARP
        held, now = frame.held_state(self.camera, CameraState), frame.state(self.camera, CameraState)
        axes, position = _seen_from(held, now)
        return super().uniforms(frame) | {
            **dict(zip(("right", "up", "back"), axes, strict=True)),
            "position": position,
            "orthographic": now.orthographic,
            "half_extent": now.half_extent,
            "held_half_extent": held.half_extent,
            "held_far": held.far,
        }


def drift_between(held: CameraState, now: CameraState) -> tuple[float, float]:
    """Returns the shift and the parallax from one view to another, in pixels at 1080p, at the picture's worst corner.

    An orthographic camera has it the other way round: its travel only shifts the picture, and its turning makes
    parallax. That is measured between the target's depth and a half-height of the picture behind it.
    """
    axes, position = _seen_from(held, now)
    distance = max(math.dist(held.viewpoint.position, held.viewpoint.target), held.near)
    across, start = _CORNERS * now.half_extent, _CORNERS * held.half_extent
    if now.orthographic:
        turned = position + across @ axes[:2] - distance * axes[2]
        moves = turned[:, :2] - start, held.half_extent[1] * axes[2:, :2]
    else:
        rays = across @ axes[:2] - axes[2]
        points = position + distance * rays
        if max(rays[:, 2].max(), points[:, 2].max()) >= 0:
            return math.inf, math.inf
        horizon, target = (each[:, :2] / -each[:, 2:] for each in (rays, points))
        moves = horizon - start, target - horizon
    shift, parallax = (float(np.hypot(*each.T).max()) * 540 / held.half_extent[1] for each in moves)
    return shift, parallax


def _seen_from(held: CameraState, now: CameraState) -> tuple[Any, Any]:
    """The present camera's axes, as rows, and its position, both in the view space of the held camera."""
    return now.basis @ held.basis.T, held.basis @ np.subtract(now.position, held.position)
