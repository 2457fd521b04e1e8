"""Decides what the viewport says while the render process is busy with a slow load."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

from ...graph.nodes.traits import Role
from ..render_process.messages import Progress, Ready, Request
from .link import Drawn, Received, Timed

_QUICK_SECONDS = 0.25  # a load that is over by then shows nothing
_QUICK_EDIT_SECONDS = 0.75  # the same while the scene stays, as each change of resolution in an orbit is a load too
_UPDATES_A_SECOND = 15


@dataclass(frozen=True)
class Loading(Progress):
    """A slow load, as the viewport shows it."""

    scene: str  # the name of the scene that is being opened; empty if it is on screen already
    has_picture: bool  # whether the render process has drawn anything yet
    seconds: float  # since the load began


class LoadWatcher:
    """Follows one render process's reports. A load lasts from its first report until any other reply."""

    def __init__(self, now: float) -> None:
        self._report: Progress | None = Progress("Starting the renderer", 0, 1)
        self._began = now
        self._drawn: Request | None = None
        self._shown: Loading | None = None

    def note(self, message: Received, now: float) -> None:
        """Takes note of a message from the render process."""
        if isinstance(message, Progress):
            self._report, self._began = message, self._began if self._report else now
        elif isinstance(message, Ready):  # the first frame's load follows at once
            self._report = Progress("Compiling the graph", 0, 1)
        elif not isinstance(message, Timed):
            self._report = self._shown = None
        if isinstance(message, Drawn):
            self._drawn = message.request

    def shown(self, in_flight: Sequence[Request], now: float) -> Loading | None:
        """Returns what to show, which changes only a few times a second. It is None for a load that is quick so far."""
        report, seconds = self._report, now - self._began
        if report is None or seconds < _QUICK_SECONDS:
            return None
        if self._shown is None or seconds - self._shown.seconds >= 1 / _UPDATES_A_SECOND:
            opened = [each for request in in_flight for each in _scenes(request) if each not in _scenes(self._drawn)]
            scene = PurePath(opened[0]).name if opened else ""
            self._shown = Loading(report.activity, report.done, report.total, scene, self._drawn is not None, seconds)
        is_edit = self._shown.has_picture and not self._shown.scene
        return None if is_edit and self._shown.seconds < _QUICK_EDIT_SECONDS else self._shown


def _scenes(request: Request | None) -> list[str]:
    """Returns the sources of the scenes that a request draws. One that has a plate draws none."""
    if request is None:
        return []
    document = request.document
    if any(document.nodes[node_id].values.get("plate") for node_id in document.ids_of(Role.INPUT)):
        return []
    return [getattr(document.nodes[node_id].node, "source", "") for node_id in document.ids_of(Role.SCENE)]
