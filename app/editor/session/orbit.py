"""Orbits, pans, zooms and frames a camera for the viewport. Screen distances are in units of the viewport's height."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from ...graph.document.cameras import FREE_POSE, SUBJECT_POSE, without_free_view, without_values
from ...graph.document.model import Document
from ...graph.nodes.camera import CameraNode
from ...graph.nodes.node import NODE_TYPES
from ...graph.nodes.traits import Role
from ...scene.extent import Extent
from ...scene.framing import MAX_PITCH, Orbit, as_vec3, fitted, focal_length_of, rounded, turned, wrapped
from ...scene.model import Viewpoint
from ...scene.shot import Shot
from ...scene.transforms import view_basis
from .edits import deleted
from .scene_choices import model_files
from .splicing import with_scene_edit

DEGREES_PER_HEIGHT = math.degrees(2.5)

# Nearer than this zoom, the picture is of a detail, which must not slide as the fit follows the whole model's outline.
_CLOSE_UP = 2.0


def orbited(view: Viewpoint, right: float, down: float) -> Viewpoint:
    """Rotates the camera around its target for a drag of `right` and `down`, stopping short of the poles."""
    yaw, pitch, distance = Orbit.of(view.position, view.target)
    pitch = min(max(pitch + down * DEGREES_PER_HEIGHT, -MAX_PITCH), MAX_PITCH)
    return replace(view, position=Orbit(yaw - right * DEGREES_PER_HEIGHT, pitch, distance).about(view.target))


def panned(view: Viewpoint, right: float, down: float) -> Viewpoint:
    """Moves the camera and its target sideways, so that points at the target's depth follow the pointer."""
    basis = view_basis(np.subtract(view.target, view.position))
    height = 2 * math.dist(view.position, view.target) * math.tan(math.radians(view.fov) / 2)
    shift = height * (down * basis[1] - right * basis[0])
    return replace(view, position=as_vec3(view.position + shift), target=as_vec3(view.target + shift))


def zoomed(view: Viewpoint, factor: float) -> Viewpoint:
    """Divides the camera's distance from its target by `factor`, so that a factor above 1 moves closer."""
    offset = np.subtract(view.position, view.target)
    factor = min(factor, float(np.linalg.norm(offset)) / 1e-4)
    return replace(view, position=as_vec3(view.target + offset / factor)) if factor > 0 else view


def current_viewpoint(document: Document, camera_id: str, shot: Shot, time: float) -> Viewpoint:
    """Returns a camera's current viewpoint, with the turntable's turn.

    It follows from the camera's parameters, which may be newer than the last frame's `shot`. A scene's own camera is
    known only from that.
    """
    camera = _camera_at(document, camera_id, time)
    view = camera and camera.own_viewpoint(shot.extent, shot.aspect)
    return turned(view, camera.turn_at(time)) if camera and view else shot.viewpoint


def with_viewpoint(document: Document, camera_id: str, view: Viewpoint, time: float) -> Document:
    """Makes a camera node a free camera that has this viewpoint at `time`. Keyframed parameters get a key there."""
    camera, written = _camera_at(document, camera_id, time), document.nodes[camera_id].values
    if camera is None:
        return document
    view, distance = turned(view, -camera.turn_at(time)), math.dist(view.position, view.target)
    position, target = (rounded(np.clip(point, -1e7, 1e7), distance) for point in (view.position, view.target))
    values = {"view": "free", "position": position, "target": target, "fov": min(max(round(view.fov, 3), 1.0), 150.0)}
    if camera.view == "subject" and "zoom" not in written:
        values["zoom"] = 1.0  # by which `without_free_view` finds the way back
    track = camera.keyframes.get("position")
    if "interpolation" not in written and not (track and len(track.keys) > 1):  # a move that exists keeps its path
        values["interpolation"] = "orbit"
    return document.with_values_at(camera_id, time, **values)


def with_camera_moved(document: Document, camera_id: str, shot: Shot, view: Viewpoint, time: float) -> Document:
    """Gives a camera a viewpoint that the mouse has made from its present one.

    An orbit or a zoom of the subject view sets its yaw, pitch and zoom, so that it still suits any aspect and any
    model. A pan, a close-up, or a move of any other view makes a free camera.
    """
    camera, before = _camera_at(document, camera_id, time), current_viewpoint(document, camera_id, shot, time)
    if not (camera and camera.fits_model and shot.extent and view.target == before.target):
        return with_viewpoint(document, camera_id, view, time)
    was, now = Orbit.of(before.position, before.target), Orbit.of(view.position, view.target)
    yaw = camera.value_of("yaw") + wrapped(now.yaw - was.yaw)
    angles = {"yaw": yaw if "yaw" in camera.keyframes else wrapped(yaw), "pitch": camera.value_of("pitch")}
    angles["pitch"] += now.pitch - was.pitch
    fit = camera.replace(**angles, zoom=1.0).own_viewpoint(shot.extent, shot.aspect)
    assert fit is not None
    zoom = math.dist(fit.position, fit.target) / now.distance  # the camera keeps its distance, or the size would pump
    if zoom > _CLOSE_UP:
        return with_viewpoint(document, camera_id, view, time)
    values = {
        name: round(float(np.clip(value, *camera.params[name].range or ())), 4)
        for name, value in {**angles, "zoom": zoom}.items()
    }
    changed = {name: value for name, value in values.items() if value != round(camera.value_of(name), 4)}
    return document.with_values_at(camera_id, time, **changed)


def with_extent_framed(
    document: Document, camera_id: str, shot: Shot, extent: Extent, time: float, *, is_whole: bool
) -> Document:
    """Makes an extent fill the picture, seen from the present direction.

    The whole model gets the subject view, unless that would drop a free camera's keys. A part gets a free camera.
    """
    camera, view = _camera_at(document, camera_id, time), current_viewpoint(document, camera_id, shot, time)
    if camera is None:
        return document
    if is_whole and camera.fits_model:
        return document.with_values_at(camera_id, time, zoom=1.0)
    yaw, pitch, _ = Orbit.of(view.position, view.target)
    pitch = min(max(pitch, -MAX_PITCH), MAX_PITCH)
    if not is_whole or camera.keyframes.keys() & FREE_POSE:
        points = extent.swept() if camera.turntable else extent.points
        return with_viewpoint(document, camera_id, fitted(points, yaw, pitch, view.fov, shot.aspect), time)
    lens = float(np.clip(focal_length_of(view.fov, shot.aspect), *camera.params["focal_length"].range or ()))
    return without_values(document, camera_id, "name", *FREE_POSE).with_values_at(
        camera_id,
        time,
        view="subject",
        yaw=round(wrapped(yaw - camera.turn_at(time)), 2),
        pitch=round(pitch, 2),
        zoom=1.0,
        focal_length=round(lens, 1),
        auto_angle=False,
    )


def with_turntable(document: Document, camera_id: str, seconds: float) -> Document:
    """Sets the time of a turn, where 0 is off. A subject view is zoomed to hold the model for all of it.

    A model that stands on a ground spins under its lights. In any other scene the camera goes around.
    """
    camera, document = _camera_at(document, camera_id, 0), document.without_value(camera_id, "turntable")
    if spinning := document.ids_of(Role.TURNTABLE):
        document = deleted(document, spinning)
    if not (camera and seconds):
        return document
    if camera.fits_model and "zoom" not in camera.keyframes:
        document = document.without_value(camera_id, "zoom")
    if document.ids_of(Role.GROUND):
        spinner = next(name for name, each in NODE_TYPES.items() if each.traits.role is Role.TURNTABLE)
        return with_scene_edit(document, spinner, seconds=seconds)[0]
    return document.with_values(camera_id, turntable=seconds)


def with_camera_reset(document: Document) -> Document:
    """Takes back what the mouse has done to each camera. Returns the same document if that is nothing."""
    for camera_id in document.ids_of(Role.CAMERA):
        document = without_free_view(document, camera_id)
        camera = document.nodes[camera_id].node
        if isinstance(camera, CameraNode) and camera.fits_model:
            moved = (name for name in SUBJECT_POSE if camera.value_of(name) != camera.params[name].default)
            is_framed = not camera.value_of("auto_angle") and not (
                model_files(document) or document.ids_of(Role.GROUND)
            )
            lens = (
                ("view", "focal_length", "zoom") if is_framed else ()
            )  # the room or the town has a camera to go back to
            document = without_values(document, camera_id, *moved, *lens)
    return document


def _camera_at(document: Document, camera_id: str, time: float) -> CameraNode | None:
    camera = document.nodes[camera_id].node
    return camera.at(time) if isinstance(camera, CameraNode) else None
