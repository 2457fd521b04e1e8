from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar, Self

import numpy as np

from ...errors import suggest
from ...graph.nodes.camera import CameraNode
from ...graph.nodes.contracts.scene import EXPOSURE, VIEW
from ...graph.nodes.params import quoted
from ...scene.bounds import Sphere
from ...scene.extent import Extent, extent_of
from ...scene.framing import (
    MAX_PITCH,
    THREE_QUARTER_PITCH,
    THREE_QUARTER_YAW,
    Orbit,
    best_side,
    fov_of,
    subject_view,
    turned,
)
from ...scene.model import Floats, Vec3, Viewpoint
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
    choice,
    line,
    param,
    section,
    switch,
    vector,
    view_basis,
)
from .metering import adaptation
from .views import raster_views_block

_FRAMING_DIRECTION = unit([-0.3, 0.22, 1])  # toward the viewer; a glTF model faces +Z
_FRAMING_FOV = 32
# A greater change in one frame is a camera cut. The step is a fraction of the distance to the target, or of the zoom.
_CUT_STEP, _CUT_TURN = 0.25, math.radians(20)
_VIEW_OF = dict.fromkeys(("position", "target", "fov", "interpolation"), "free") | dict.fromkeys(
    ("yaw", "pitch", "zoom", "focal_length", "auto_angle"), "subject"
)


class Camera(
    CameraNode,
    type="camera",
    category=Categories.SCENE,
    keywords=("view", "viewpoint", "lens", "fov", "field of view", "focal length", "exposure", "orbit", "framing"),
):
    """The camera: the viewpoint that the scene is rendered from, its projection and its exposure."""

    scene = Input(SCENE)
    light = Input(LIGHT, "The daylight, for the exposure to follow as the day darkens.", optional=True)
    camera = Output(CAMERA)

    initial_values: ClassVar[Mapping[str, object]] = {"interpolation": "orbit"}

    view: str = choice(
        "scene",
        "free",
        "subject",
        labels=("Scene's camera", "Free", "Frame subject"),
        doc="Where the viewpoint comes from. scene: the scene's own camera or path, or else a view that frames the "
        "whole scene. free: position, target and fov. subject: the model, framed tightly from yaw and pitch at any "
        "aspect.",
    )
    name: str = line(
        label="glTF camera",
        doc="The name of the glTF camera to use, unless view is free. If empty, the scene view uses the first, and the "
        "subject view none.",
    )
    position: Vec3 = vector(
        (0.0, 1.5, 3.0),
        range=(-1e7, 1e7),
        unit="m",
        when_keyed={"interpolation": "orbit"},
        doc="The position of the free camera.",
    )
    target: Vec3 = vector((0.0, 1.0, 0.0), range=(-1e7, 1e7), unit="m", doc="The point that the free camera looks at.")
    fov: float = param(
        40.0, range=(1, 150), unit="°", label="Field of view", doc="The free camera's vertical field of view."
    )
    interpolation: str = choice(
        "straight",
        "orbit",
        label="Key path",
        doc="How the free camera goes from one key of its position to the next. straight: along a line. orbit: around "
        "its target, by the shorter way.",
    )
    yaw: float = param(
        THREE_QUARTER_YAW,
        range=(-3600, 3600),
        slider=(-180, 180),
        unit="°",
        doc="How far around the model the subject view is. 0 is in front, at +Z, and 90 at +X.",
    )
    pitch: float = param(
        THREE_QUARTER_PITCH,
        range=(-180, 180),
        slider=(-MAX_PITCH, MAX_PITCH),
        unit="°",
        doc="How far above the horizon the subject view is. It stops short of straight up and down.",
    )
    zoom: float = param(
        1.0,
        range=(0.01, 100),
        slider=(0.5, 3),
        doc="How near the subject view is. At 1 the model just fits the picture, and at 2 the camera is half as far.",
    )
    focal_length: float = param(
        50.0,
        range=(8, 1200),
        slider=(18, 200),
        unit="mm",
        doc="The subject view's lens, on a full-frame camera. A longer one flattens the perspective, and the model "
        "still fits.",
    )
    auto_angle: bool = switch(
        True,
        doc="Adds to yaw and pitch what it takes to show the face of a flat model, such as a card or a board.",
    )
    turntable: float = param(
        0.0,
        range=(-3600, 3600),
        slider=(0, 30),
        unit="s",
        label="Orbit time",
        at_zero="Off",
        doc="The time in which the camera goes once around the vertical through its target. 0 is off, and a negative "
        "time turns the other way.",
    )
    ev100: float = param(
        13.5,
        range=(-10, 24),
        slider=(0, 18),
        unit="EV",
        label="Exposure",
        doc="The exposure value at ISO 100. One more is half as bright. The built-in room is exposed 2 stops brighter"
        " than this.",
    )

    sections = (
        section("Free view", "position", "target", "fov", "interpolation"),
        section("Subject view", "yaw", "pitch", "zoom", "focal_length", "auto_angle"),
        section("Turntable", "turntable", folded=True),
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

    def inactive(self) -> Mapping[str, str]:
        label = self.params["view"].choice_label
        idle = {
            name: f"It applies only while View is {label(view)}."
            for name, view in _VIEW_OF.items()
            if view != self.view
        }
        if self.view == "subject" and not self.fits_model:
            return dict.fromkeys(_VIEW_OF, "The chosen glTF camera is used instead.") | idle
        if self.view == "free":
            idle["name"] = "The Free view does not use it."
            if "position" not in self.keyframes:
                idle["interpolation"] = "It applies only while Position has keyframes."
        return idle

    def is_animated(self) -> bool:
        return self.turntable != 0

    def at(self, time: float) -> Self:
        node = super().at(time)
        if self.interpolation != "orbit" or "position" not in self.keyframes:
            return node
        *keys, along = self.keyframes["position"].span_at(time)
        if keys[0] is keys[1]:
            return node
        targets = self.keyframes.get("target")
        start, end = (Orbit.of(key.value, targets.value_at(key.time) if targets else self.target) for key in keys)
        return node.replace(position=start.toward(end, along).about(node.target)) if along else node

    def jumps(self, before: Self, last: Frame, frame: Frame) -> bool:
        """Returns whether there is a camera cut: too great a move, turn or zoom, or a change of projection."""
        then, now = last.once(Camera.state), frame.once(Camera.state)
        expected = turned(then.viewpoint, self.turn_at(frame.time) - self.turn_at(last.time))  # however fast it turns
        position, target = now.viewpoint.position, now.viewpoint.target
        return bool(
            math.dist(expected.position, position) > _CUT_STEP * math.dist(position, target)
            or np.vdot(_basis_of(expected), now.basis) < 1 + 2 * math.cos(_CUT_TURN)  # the relative rotation's trace
            or abs(math.log(now.half_extent[1] / then.half_extent[1])) > _CUT_STEP
            or then.orthographic != now.orthographic
        )

    @property
    def fits_model(self) -> bool:
        return self.view == "subject" and not self.name

    def own_viewpoint(self, extent: Extent | None, aspect: float) -> Viewpoint | None:
        if self.view == "free":
            return Viewpoint(self.position, self.target, fov=self.fov)
        if extent is None or not self.fits_model:
            return None
        yaw, pitch = self.yaw, self.pitch
        if self.auto_angle:
            side = best_side(extent)
            yaw, pitch = yaw + side.yaw - THREE_QUARTER_YAW, pitch + side.pitch - THREE_QUARTER_PITCH
        view = subject_view(extent, yaw, pitch, fov_of(self.focal_length, aspect), aspect, self.turntable != 0)
        orbit = Orbit.of(view.position, view.target)
        return replace(view, position=orbit._replace(distance=orbit.distance / self.zoom).about(view.target))

    def state(self, frame: Frame) -> CameraState:
        """Returns the camera's pose, projection and exposure in one frame."""
        assets = frame.info(self.scene, SceneAssets)
        bounds = assets.geometry.bounds
        viewpoint = self.own_viewpoint(extent_of(assets.scene) if self.fits_model else None, frame.aspect)
        if viewpoint is None:
            camera = assets.scene.cameras.get(self.name, assets.scene.camera)
            viewpoint = camera(frame.time) if camera else _framing(bounds, frame.aspect)
        viewpoint = turned(viewpoint, self.turn_at(frame.time))
        height = viewpoint.orthographic_height
        half_height = height / 2 if height else math.tan(math.radians(viewpoint.fov) / 2)
        near = min(bounds.radius / 500, 0.05)
        ev100 = self.ev100
        if frame.has(self.light):
            ev100 -= adaptation(frame.state(self.light, LightState), assets.scene)
        return CameraState(
            viewpoint,
            basis=_basis_of(viewpoint),
            half_extent=(half_height * frame.aspect, half_height),
            near=near,
            far=math.dist(viewpoint.position, bounds.center.tolist()) + 1.1 * bounds.radius,
            # Saturation-based speed (Lagarde and de Rousiers 2014, "Moving Frostbite to PBR", section 5.1).
            exposure=1 / (1.2 * 2**ev100 * (assets.scene.interior.daylight if assets.scene.interior else 1)),
            origin=tuple(assets.geometry.origin.tolist()),
        )


def _basis_of(view: Viewpoint) -> Floats:
    return view_basis(np.subtract(view.target, view.position), view.up)


def _framing(bounds: Sphere, aspect: float) -> Viewpoint:
    """Returns a viewpoint from which a bounding sphere just fits in the image."""
    narrowest = math.atan(math.tan(math.radians(_FRAMING_FOV) / 2) * min(aspect, 1))
    position = bounds.center + _FRAMING_DIRECTION * bounds.radius / math.sin(narrowest)
    return Viewpoint(tuple(position.tolist()), tuple(bounds.center.tolist()), fov=_FRAMING_FOV)
