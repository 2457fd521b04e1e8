"""Questions about a document's camera, and edits of it that commands and the editor share."""

from __future__ import annotations

import math
from fractions import Fraction

from ..nodes.camera import CameraNode
from ..nodes.traits import Role
from .model import Document

FREE_POSE = "position", "target", "fov", "interpolation"
SUBJECT_POSE = "yaw", "pitch", "zoom", "auto_angle"


def turn_seconds(document: Document) -> float:
    """The time of one turn of the model on a turntable, or else of the camera around it, or 0 if neither turns."""
    drawn = document.upstream(document.ids_of(Role.OUTPUT))
    turns = (
        abs(entry.node.value_of(name))
        for role, name in ((Role.TURNTABLE, "seconds"), (Role.CAMERA, "turntable"))
        for node_id in document.ids_of(role)
        if node_id in drawn and (entry := document.nodes[node_id]).node and not entry.bypass
    )
    return next(filter(None, turns), 0)


def frames_of_turn(document: Document, rate: Fraction) -> int:
    """The number of frames in one turn of the turntable, of which the one after the last is the first again."""
    return math.ceil(round(turn_seconds(document) * rate, 2))


def without_free_view(document: Document, camera_id: str) -> Document:
    """Returns a free camera to the view that it came from, and leaves any other as it is.

    That is the subject view if the node still has a `zoom`, and otherwise the scene's own.
    """
    entry = document.nodes[camera_id]
    if not (isinstance(entry.node, CameraNode) and entry.node.view == "free"):
        return document
    document = without_values(document, camera_id, "view", *FREE_POSE)
    return document.with_values(camera_id, view="subject") if "zoom" in entry.values else document


def without_values(document: Document, node_id: str, *names: str) -> Document:
    """Returns a copy in which these parameters of a node have their defaults, and no keyframes."""
    for name in names:
        document = document.without_value(node_id, name)
    return document
