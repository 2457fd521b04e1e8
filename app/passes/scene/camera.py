from __future__ import annotations

import math
from typing import Self

import numpy as np

from ...errors import suggest
from ...graph.nodes.contracts.scene import EXPOSURE, VIEW
from ...graph.nodes.params import quoted
from ...graph.nodes.traits import Role
from ...scene.bounds import Sphere
from ...scene.model import Vec3, Viewpoint
from ...scene.transforms import unit
from ...sdk import (
    CAMERA,
    LIGHT,
    SCENE,
    Builder,
    CameraState,
    Categories,
    FileError,
    Frame,
    Input,
    LightState,
    Output,
    SceneAssets,
    SceneNode,
    choice,
    line,
    param,
    vector,
    view_basis,
)
from .views import raster_views_block

_FRAMING_DIRECTION = unit([-0.3, 0.22, 1])  # toward the viewer; a glTF model faces +Z
_FRAMING_FOV = 32
# A greater change in one frame is a camera cut. The step is a fraction of the distance to the target, or of the zoom.
_CUT_STEP, _CUT_TURN = 0.25, math.radians(20)


class Camera(SceneNode, type="camera", category=Categories.SCENE, role=Role.CAMERA):
    """The camera: the viewpoint that the scene is rendered from, its projection and its exposure."""

    scene = Input(SCENE)
    light = Input(LIGHT, "The daylight, for the exposure to follow as the day darkens.", optional=True)
    camera = Output(CAMERA)

    view: str = choice(
        "scene",
        "free",
        doc="Where the viewpoint comes from. scene: the scene's own camera or path, or else a view that frames the "
        "whole scene. free: position, target and fov.",
    )
    name: str = line(doc="The name of the glTF camera to use when view is scene. If empty, the first is used.")
    position: Vec3 = vector((0.0, 1.5, 3.0), range=(-1e7, 1e7), unit="m", doc="The position of the free camera.")
    target: Vec3 = vector((0.0, 1.0, 0.0), range=(-1e7, 1e7), unit="m", doc="The point that the free camera looks at.")
    fov: float = param(40.0, range=(1, 150), unit="°", doc="The free camera's vertical field of view.")
    ev100: float = param(
        13.5,
        range=(-10, 24),
        slider=(0, 18),
        unit="EV",
        doc="The exposure value at ISO 100. One more is half as bright. The built-in room is exposed 2 stops brighter"
        " than this.",
    )

    def build(self, passes: Builder) -> None:
        cameras = passes.info(self.scene, SceneAssets).scene.cameras
        if self.name and self.name not in cameras:
            advice = suggest(self.name, cameras) if cameras else "It has none with a name."
            raise FileError(f"the scene has no camera {quoted(self.name)}. {advice}")
        passes.offer("name", cameras)
        view = passes.uniform(VIEW, lambda _, frame: frame.once(Camera.state).uniforms())
        exposure = passes.uniform(EXPOSURE, lambda _, frame: {"scale": frame.once(Camera.state).exposure})
        blocks = {
            "camera": view,
            "raster_views": raster_views_block(passes, 1, lambda _, frame: frame.once(Camera.state).raster_views()),
            "exposure": exposure,
            "last_camera": view.lagged(),
            "last_exposure": exposure.lagged(),
        }
        passes.provide_value(self.camera, blocks, state=Camera.state)

    def warnings(self) -> list[str]:
        posed = any(getattr(self, name) != self.params[name].default for name in ("position", "target", "fov"))
        return ['position, target and fov apply only with view = "free".'] if posed and self.view != "free" else []

    def jumps(self, before: Self, last: Frame, frame: Frame) -> bool:
        """Returns whether there is a camera cut: too great a move, turn or zoom, or a change of projection."""
        then, now = last.once(Camera.state), frame.once(Camera.state)
        position, target = now.viewpoint.position, now.viewpoint.target
        return bool(
            math.dist(then.viewpoint.position, position) > _CUT_STEP * math.dist(position, target)
            or np.vdot(then.basis, now.basis) < 1 + 2 * math.cos(_CUT_TURN)  # the trace of the relative rotation
            or abs(math.log(now.half_extent[1] / then.half_extent[1])) > _CUT_STEP
            or then.orthographic != now.orthographic
        )

    def state(self, frame: Frame) -> CameraState:
        """Returns the camera's pose, projection and exposure in one frame."""
        assets = frame.info(self.scene, SceneAssets)
        bounds = assets.geometry.bounds
        if self.view == "free":
            viewpoint = Viewpoint(self.position, self.target, fov=self.fov)
        else:
            camera = assets.scene.cameras.get(self.name, assets.scene.camera)
            viewpoint = camera(frame.time) if camera else _framing(bounds, frame.aspect)
        height = viewpoint.orthographic_height
        half_height = height / 2 if height else math.tan(math.radians(viewpoint.fov) / 2)
        near = min(bounds.radius / 500, 0.05)
        ev100 = self.ev100 - (frame.state(self.light, LightState).adaptation if frame.has(self.light) else 0)
        return CameraState(
            viewpoint,
            basis=view_basis(np.subtract(viewpoint.target, viewpoint.position), viewpoint.up),
            half_extent=(half_height * frame.aspect, half_height),
            near=near,
            far=math.dist(viewpoint.position, bounds.center.tolist()) + 1.1 * bounds.radius,
            # Saturation-based speed (Lagarde and de Rousiers 2014, "Moving Frostbite to PBR", section 5.1).
            exposure=1 / (1.2 * 2**ev100 * (assets.scene.interior.daylight if assets.scene.interior else 1)),
            origin=tuple(assets.geometry.origin.tolist()),
        )


def _framing(bounds: Sphere, aspect: float) -> Viewpoint:
    """Returns a viewpoint from which a bounding sphere just fits in the image."""
    narrowest = math.atan(math.tan(math.radians(_FRAMING_FOV) / 2) * min(aspect, 1))
    position = bounds.center + _FRAMING_DIRECTION * bounds.radius / math.sin(narrowest)
    return Viewpoint(tuple(position.tolist()), tuple(bounds.center.tolist()), fov=_FRAMING_FOV)
