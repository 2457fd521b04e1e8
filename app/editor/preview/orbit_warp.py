"""Keeps the viewport fluid while the user moves the camera on a slow adapter, by warping the latest picture."""

from __future__ import annotations

import math

from ...graph.document.model import Document
from ...graph.nodes.traits import Role
from ...inspection.frame_inspector import Pixels
from ...scene.model import Viewpoint
from ..session.orbit import current_viewpoint
from .link import Drawn
from .moving_resolution import MovingResolution
from .warping import WarpSource

_WARP_SECONDS = 1 / 30  # between warps; more of them would take the cores from a CPU adapter
_FRAME_SECONDS = 0.5  # the time of a drawn frame that warps can bridge, and so need not reduce the resolution below


class OrbitWarp:
    """Holds the latest drawn picture, and makes one for the document's present camera from it."""

    def __init__(self) -> None:
        self.resolution = MovingResolution(_FRAME_SECONDS)  # for the frames that are drawn while `is_orbiting`
        self._only_camera_moved = False
        self._drawn: Drawn | None = None
        self._source: WarpSource | None = None  # made at the first warp, which most pictures never have
        self._shown: Viewpoint | None = None  # the viewpoint of the last picture that was taken or made
        self._warped_at = -math.inf

    @property
    def is_orbiting(self) -> bool:
        """Whether the last edit was of nothing but a camera, and there is a picture to warp."""
        return self._only_camera_moved and self._drawn is not None

    def note_edit(self, before: Document, after: Document) -> None:
        """Takes note of an edit of the document. One that removes or adds nodes makes the picture useless."""
        if before.nodes.keys() != after.nodes.keys():
            self._drawn = self._source = None
        elif edited := {name for name, entry in after.nodes.items() if entry is not before.nodes[name]}:
            self._only_camera_moved = edited.issubset(after.ids_of(Role.CAMERA))

    def note_time(self) -> None:
        """Takes note that the time has moved, which no warp can show."""
        self._only_camera_moved = False

    def take(self, drawn: Drawn) -> None:
        """Makes a frame that has just been shown the one to warp, if it came with its depth."""
        self._drawn = drawn if drawn.rendered.depth else None
        self._source, self._warped_at = None, -math.inf
        self._shown = drawn.rendered.camera[1] if drawn.rendered.camera else None

    def next_picture(self, document: Document, time: float, now: float) -> tuple[Pixels, int] | None:
        """Returns a picture to show, and the divisor of its resolution, if the camera has moved and one is due."""
        drawn = self._drawn
        if drawn is None or not self._only_camera_moved or now < self._warped_at + _WARP_SECONDS:
            return None
        depth, camera, shot = drawn.rendered.depth, drawn.rendered.camera, drawn.rendered.shot
        if not (depth and camera and shot and camera[0] in document.nodes):
            return None
        view = current_viewpoint(document, camera[0], shot, time)
        if view == self._shown:
            return None
        self._shown, self._warped_at = view, now
        if view == camera[1]:
            return drawn.pictures[0], drawn.request.divisor
        self._source = self._source or WarpSource(drawn.pictures[0], depth)
        picture = self._source.seen_from(view)
        return None if picture is None else (picture, drawn.request.divisor * self._source.divisor)
