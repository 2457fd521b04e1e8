"""Keeps the viewport's picture up to date: what to ask of the render process and when, and what to do if it dies."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from time import monotonic

import numpy as np
from numpy.typing import NDArray

from ..gpu.device import AdapterInfo
from ..graph.accumulation import Pace
from ..graph.document import Document
from ..graph.faults import Fault
from ..graph.resources import Size
from ..scene.model import Viewpoint
from ..scene.picking import Picked
from .link import Link, Lost
from .messages import Drawn, Progress, Ready, Refused, Request
from .session import Change, Session
from .timing_log import TimingLog
from .watch import FileWatch

_MOVING_FRAME_SECONDS = 0.04  # what resolution is dropped to reach
_COARSEST = 4
_REST_SECONDS = 0.25  # without movement, before the picture is refined
_LARGEST_BOX = 3840, 2400
_LOSSES_IN_A_ROW = 3


class Preview:
    """Call `tick` often while `busy`, and now and then otherwise."""

    def __init__(self, session: Session, adapter: str | None = None, size: Size | None = None) -> None:
        self.pixels: NDArray[np.uint8] | None = None  # the last good picture
        self.drawn: Drawn | None = None
        self.adapter: AdapterInfo | None = None
        self.faults: tuple[Fault, ...] = ()  # why the document is not being drawn
        self.progress: Progress | None = None  # of a load
        self.picked: Picked | None = None
        self.timings = TimingLog()
        self.link: Link | None = Link(adapter)
        self.on_change: Callable[[], None] = lambda: None
        self.on_work: Callable[[], None] = lambda: None  # it may have become busy
        self.on_notice: Callable[[str], None] = lambda _: None
        self._session = session
        self.adapter_name = adapter
        self._fixed_size = size
        self._box = size
        self._document = _drawable(session.document)
        self._asked: Request | None = None
        self._reread = False
        self._pick: tuple[float, float] | None = None  # to be asked about
        self._awaits_pick = False
        self._files = FileWatch()
        self._moved_at = -math.inf
        self._playing_since: float | None = None
        self._full_frame_seconds = 0.0
        self._frames_to_time = 0
        self._losses = 0
        session.subscribe(self._session_changed)

    @property
    def playing(self) -> bool:
        return self._playing_since is not None

    @property
    def busy(self) -> bool:
        """False once the picture is final, or cannot be drawn."""
        if self.link is None:
            return False
        return not self.link.idle or self.playing or self._moving or self._next_request() is not None

    @property
    def camera(self) -> tuple[str, Viewpoint] | None:
        """The camera node of the last picture, if the document still has it, and where it was."""
        camera = self.drawn.camera if self.drawn else None
        return camera if camera and camera[0] in self._session.document.ids_of("camera") else None

    def play(self, playing: bool) -> None:
        self._playing_since = monotonic() if playing else None
        self.on_work()
        self.on_change()

    def resize(self, box: Size) -> None:
        box = min(max(box[0], 1), _LARGEST_BOX[0]), min(max(box[1], 1), _LARGEST_BOX[1])
        if self._fixed_size is None and box != self._box:
            self._box = box
            self._moved_at = monotonic() if self.drawn else self._moved_at
            self.on_work()

    def reread_files(self) -> None:
        self._reread = True
        self.on_work()

    def pick(self, place: tuple[float, float] | None) -> None:
        """Finds what is at a place in the picture, given from 0 to 1. None forgets what was found."""
        self._pick, self._awaits_pick, self.picked = place, False, None
        self.on_work()
        self.on_change()

    def restart(self) -> None:
        self.close()
        self.link, self._asked = Link(self.adapter_name), None
        self.on_work()

    def close(self) -> None:
        if self.link:
            self.link.close()
            self.link = None

    def tick(self) -> None:
        if self.link and (message := self.link.receive()):
            self._handle(message, self.link)
            self.on_change()
        if not (self.link and self.link.idle):
            return
        self._reread |= self._files.have_changed(self._document)
        if self._playing_since is not None:
            now = monotonic()
            self._session.seek(self._session.time + now - self._playing_since)
            self._playing_since = now
        if request := self._next_request():
            self._frames_to_time -= request.everything
            self._asked = replace(request, everything=False, reread=False, pick=None)
            self._asked = replace(self._asked, pace=Pace.HOLD) if request.pace is Pace.REFINE else self._asked
            self._awaits_pick, self._pick, self._reread = self._pick is not None, None, False
            self.link.send(request)

    @property
    def _moving(self) -> bool:
        return monotonic() - self._moved_at < _REST_SECONDS

    def _next_request(self) -> Request | None:
        if self._box is None:
            return None
        moving = self.playing or self._moving
        divisor = min(math.ceil(math.sqrt(self._full_frame_seconds / _MOVING_FRAME_SECONDS)), _COARSEST)
        fills_box = self._fixed_size is not None
        request = Request(self._document, self._session.time, self._box, fills_box, max(divisor, 1) if moving else 1)
        request = replace(request, pace=Pace.FLOW) if moving else request
        if self._reread or self._pick or request != self._asked:
            return replace(request, reread=self._reread, pick=self._pick)
        if self.faults or self.drawn is None:
            return None
        if self._session.dragging and self._full_frame_seconds > _MOVING_FRAME_SECONDS:
            return None  # a slow sample would hold up the slider's next frame
        if self._frames_to_time > 0 and not self._session.dragging:
            return replace(request, everything=True)
        return None if self.drawn.settled else replace(request, pace=Pace.FLOW if moving else Pace.REFINE)

    def _handle(self, message: Ready | Drawn | Progress | Refused | Lost, link: Link) -> None:
        self.progress = message if isinstance(message, Progress) else None
        match message:
            case Ready():
                self.adapter = message.adapter
            case Drawn():
                self._show(message, link.pixels(message))
            case Refused():
                self.faults, self._losses = message.faults, 0
                if self._asked is None:  # there is no adapter
                    self.close()
            case Lost():
                self._recover(message.cause)

    def _show(self, drawn: Drawn, pixels: NDArray[np.uint8]) -> None:
        if self.drawn is None or drawn.passes != self.drawn.passes:
            # A still picture draws nothing, so a new plan is run a few times over to fill the timing table.
            self._frames_to_time = 2 if self.adapter and self.adapter.is_cpu else 30
        if not drawn.camera:
            self._full_frame_seconds = 0
        elif drawn.drew_scene and self._asked and self._asked.divisor == 1:
            self._full_frame_seconds = drawn.seconds
        if self._awaits_pick:
            self.picked, self._awaits_pick = drawn.picked, False
        self.timings.add(drawn.passes, drawn.size, drawn.timings)
        self.drawn, self.pixels, self.faults, self._losses = drawn, pixels, (), 0

    def _recover(self, cause: str) -> None:
        self._losses += 1
        if self._losses < _LOSSES_IN_A_ROW:
            self.on_notice(f"The renderer {cause} and was restarted. Nothing was lost.")
            self.restart()
        else:
            self.close()
            self.faults = (Fault(f"the renderer {cause} again. It will be restarted at your next edit."),)

    def _session_changed(self, change: Change) -> None:
        self.on_work()
        if change == "time" and not self.playing and self.drawn and self.drawn.camera:
            self._moved_at = monotonic()
        if change not in ("opened", "document"):
            return
        before, self._document = self._document, _drawable(self._session.document)
        if change == "opened" or _scenes(before) != _scenes(self._document):
            self.picked = None
        if self._session.dragging and _scene_side(before) != _scene_side(self._document):
            self._moved_at = monotonic()
        if self.link is None and self._losses and before != self._document:
            self.restart()


def _drawable(document: Document) -> Document:
    """Without what cannot change the picture, so that moving a node draws nothing."""
    return replace(document, positions={}, text="")


def _scene_side(document: Document) -> list[object]:
    """The nodes before the finish. An edit after them is cheap at full resolution, as their results are kept."""
    before = document.upstream(document.ids_of("input") or document.ids_of("output"))
    return [entry for node_id, entry in document.nodes.items() if node_id in before]


def _scenes(document: Document) -> list[object]:
    return [document.nodes[node_id] for node_id in (*document.ids_of("scene"), *document.ids_of("input"))]
