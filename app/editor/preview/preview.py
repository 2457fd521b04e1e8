"""Keeps the viewport's picture up to date: schedules requests to the render process, and restarts it if it dies."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from time import monotonic
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...gpu.device import AdapterInfo
from ...graph.document.model import Document
from ...graph.faults import Fault
from ...graph.nodes.node import PLUGINS
from ...graph.nodes.ports import Socket
from ...graph.nodes.sizes import Size
from ...graph.nodes.traits import Role
from ...inspection.view import View
from ...profiling.comparison import seen_alike
from ...runtime.temporal import AccumulationMode
from ...scene.model import Viewpoint
from ..render_process.messages import (
    Answer,
    ComparisonSide,
    Progress,
    Ready,
    RenderedFrame,
    RenderFailure,
    Reply,
    Request,
    Topic,
)
from ..session.playhead import Playhead
from ..session.session import Change, Session
from .file_watcher import FileWatcher
from .link import Link, ProcessLost
from .plugin_watcher import PluginWatcher
from .query_scheduler import QueryScheduler
from .stopwatch import Stopwatch, scene_side

_MOVING_FRAME_SECONDS = 0.04  # during movement, resolution is reduced to reach this frame time
_MAX_DIVISOR = 4
_REST_SECONDS = 0.25  # the time without movement after which the picture is refined
_LARGEST_BOX = 3840, 2400
_MAX_CRASHES_IN_A_ROW = 3
_NOT_WHILE_MEASURING: set[Topic] = {"thumbnails", "scopes", "probe"}


@dataclass(frozen=True)
class Showing:
    """The viewport's display options. They are not saved with the document."""

    view: View = field(default_factory=View)
    other: ComparisonSide | None = None  # side A of an A/B comparison
    override: Document | None = None  # rendered in place of the open document, to preview a preset
    size: Size | None = None  # the size to fit the picture in; None follows the window
    actual_pixels: bool = False  # render a plate at its own size, rather than at the window's
    fuse: bool = True
    measuring: bool = False  # run every pass continuously, with texture aliasing, as a product would


class Preview:
    """The live picture of a session's document, rendered by a separate process.

    Resolution drops while the camera or the time is moving, and the picture is refined at rest. The owner must call
    `tick` often while `busy`, and occasionally otherwise.
    """

    def __init__(self, session: Session, adapter: str | None = None, size: Size | None = None) -> None:
        self.showing = Showing()
        self.pictures: list[NDArray[np.uint8]] = []  # the last good pictures: the view, then any comparison side
        self.divisor = 1  # `pictures` have the full resolution divided by this
        self.last_frame: RenderedFrame | None = None
        self.adapter: AdapterInfo | None = None
        self.adapters: tuple[str, ...] = ()
        self.adapter_name = adapter
        self.faults: tuple[Fault, ...] = ()  # why the document cannot be rendered
        self.progress: Progress | None = None  # the progress of a slow load in the render process
        self.playhead = Playhead(session)
        self.stopwatch = Stopwatch()
        self.link: Link | None = Link(adapter)
        self.on_change: Callable[[], None] = lambda: None  # called when the panels should refresh
        self.on_work: Callable[[], None] = lambda: None  # called when `busy` may have become true
        self.on_notice: Callable[[str], None] = lambda _: None  # called with a message for the user
        self._session = session
        self._fixed_size = size
        self._box = size
        self._document = _drawable(session.document)
        self._other: ComparisonSide | None = None
        self._queries = QueryScheduler()
        self._wanted: dict[Topic, object] = {}
        self._asked: Request | None = None  # `_sent` without its one-off options, to detect changes
        self._sent: Request | None = None  # the last request sent
        self._reread = False
        self._files = FileWatcher()
        self._plugins = PluginWatcher(session)
        self._plugins_changed = False
        self._moved_at = -math.inf
        self._full_frame_seconds = 0.0
        self._crashes = 0  # consecutive losses of the render process
        session.subscribe(self._session_changed)

    @property
    def pixels(self) -> NDArray[np.uint8] | None:
        """The main picture as 8-bit RGBA, or None before the first frame."""
        return self.pictures[0] if self.pictures else None

    @property
    def playing(self) -> bool:
        return self.playhead.playing

    @property
    def busy(self) -> bool:
        """Whether work is pending. It is False once the picture is final or cannot be rendered."""
        if self.link is None:
            return False
        waiting = self._next_request() or (self.last_frame and self._queries.due(frame_waiting=False))
        return not self.link.idle or self.playing or self._moving or bool(waiting)

    @property
    def camera(self) -> tuple[str, Viewpoint] | None:
        """The last frame's camera node id and viewpoint, or None if it had none or the node has been removed."""
        camera = self.last_frame.camera if self.last_frame else None
        return camera if camera and camera[0] in self._session.document.ids_of(Role.CAMERA) else None

    @property
    def other(self) -> ComparisonSide | None:
        """The comparison side as it is rendered: with the open document's scene or plate, viewpoint and seed."""
        return self._other

    @property
    def plugin_failures(self) -> list[str]:
        """A message for each plug-in that cannot be imported as it now is."""
        return PLUGINS.failures

    def show(self, **changes: Any) -> None:
        """Replaces the named fields of `showing`."""
        self.showing = replace(self.showing, **changes)
        self._session_changed("document")
        self._sync_queries()

    def view(self, **changes: Any) -> None:
        """Replaces the named fields of `showing.view`."""
        self.show(view=replace(self.showing.view, **changes))

    def want(self, topic: Topic, about: object = None, *, wanted: bool = True) -> None:
        """Subscribes to a query topic or, with `wanted=False`, unsubscribes from it.

        The answer appears in `found`. It is kept up to date, except that "pick" and "range" are answered once per call.
        """
        self._wanted.pop(topic, None)
        self._wanted |= {topic: about} if wanted else {}
        self._sync_queries(topic)

    def found(self, topic: Topic) -> Any:
        """Returns the latest answer on a topic, or None if there is none."""
        return self._queries.found.get(topic)

    def notify(self, message: str) -> None:
        self.on_notice(message)

    def play(self, playing: bool) -> None:
        self.playhead.play(playing)
        self.on_work()
        self.on_change()

    def resize(self, box: Size) -> None:
        """Sets the size, in device pixels, that the viewport has for the picture."""
        box = min(max(box[0], 1), _LARGEST_BOX[0]), min(max(box[1], 1), _LARGEST_BOX[1])
        if self._fixed_size is None and box != self._box:
            before, self._box = self._present_box(), box
            self._moved_at = monotonic() if self.last_frame and before != self._present_box() else self._moved_at
            self.on_work()

    def reread_files(self) -> None:
        """Makes the next frame check the scene's and the plate's files again."""
        self._reread = True
        self.on_work()

    def restart(self, adapter: str | None = None) -> None:
        """Replaces the render process with a new one, on another adapter if one is named."""
        self.close()
        self.adapter_name = adapter or self.adapter_name
        self.link, self._asked, self._sent = Link(self.adapter_name), None, None
        self.on_work()

    def close(self) -> None:
        if self.link:
            self.link.close()
            self.link = None

    def tick(self) -> None:
        """Handles any reply and then, if the render process is idle, sends the next query or frame request."""
        if self.link and (message := self.link.receive()):
            self._handle(message, self.link)
            self.on_change()
        if (self.link is None or self.link.idle) and self._plugins.reload_if_changed():
            self._reload_plugins()
        if not (self.link and self.link.idle):
            return
        self._reread |= self._files.have_changed(self._document)
        self.playhead.advance()
        request = self._next_request()
        frame_waiting = request is not None or self._moving or self._session.dragging
        if (
            self._sent
            and self.last_frame
            and (query := self._queries.due(frame_waiting))
            and self._may_ask(query.topic)
        ):
            self._queries.asked(query)
            self.link.ask(query)
        elif request:
            mode = AccumulationMode.HOLD if request.mode is AccumulationMode.REFINE else request.mode
            self._sent, self._asked = request, replace(request, retime="nothing", reread=False, mode=mode)
            self.link.send(replace(request, reload_plugins=self._plugins_changed))
            self._reread = self._plugins_changed = False

    def _reload_plugins(self) -> None:
        """Has the render process follow the window in reloading, or replaces it if a plug-in had ended it for good."""
        self._reread = self._plugins_changed = True
        if self.link is None and self._crashes:
            self.restart()
        self.on_work()
        self.on_change()

    @property
    def _moving(self) -> bool:
        return monotonic() - self._moved_at < _REST_SECONDS

    def _may_ask(self, topic: Topic) -> bool:
        """Returns False for topics that read intermediate textures, if the last frame used texture aliasing."""
        return not (self._sent and self._sent.share_textures and topic in _NOT_WHILE_MEASURING)

    def _sync_queries(self, *topics: Topic) -> None:
        """Passes subscriptions on to the scheduler, but suspends those that would disturb measuring."""
        for topic in topics or _NOT_WHILE_MEASURING:
            if topic in self._wanted and not (self.showing.measuring and topic in _NOT_WHILE_MEASURING):
                self._queries.want(topic, self._wanted[topic])
            else:
                self._queries.drop(topic)
        self.on_work()
        self.on_change()

    def _exact_size(self) -> Size | None:
        """Returns a size that also fixes the aspect ratio: the budget's while measuring, or else the command line's."""
        size = self._document.budget.size if self._document.budget and self.showing.measuring else None
        return size if size and self.adapter and max(size) <= self.adapter.max_texture_side else self._fixed_size

    def _present_box(self) -> Size | None:
        is_whole = (
            self.showing.actual_pixels and self.last_frame is not None and self.last_frame.source_size is not None
        )
        return self.showing.size or self._exact_size() or (_LARGEST_BOX if is_whole else self._box)

    def _next_request(self) -> Request | None:
        """Returns the frame to request next, or None if there is nothing to render."""
        showing, box = self.showing, self._present_box()
        if box is None:
            return None
        moving = self.playing or self._moving
        divisor = min(math.ceil(math.sqrt(self._full_frame_seconds / _MOVING_FRAME_SECONDS)), _MAX_DIVISOR)
        inspects = showing.view != View() or (self._other and isinstance(self._other.source, Socket))
        request = Request(
            self._document,
            self._session.time,
            box,
            fills_box=box == self._exact_size(),
            divisor=max(divisor, 1) if moving and not showing.measuring else 1,
            mode=AccumulationMode.FLOW if moving else AccumulationMode.HOLD,
            view=showing.view,
            other=self._other,
            fuse=showing.fuse,
            share_textures=showing.measuring and not inspects,
        )
        if self._reread or request != self._asked:
            return replace(request, reread=self._reread, retime="everything" if showing.measuring else "nothing")
        if self.faults or self.last_frame is None:
            return None
        if self._session.dragging and self._full_frame_seconds > _MOVING_FRAME_SECONDS:
            return None  # a slow refinement sample would delay the drag's next frame
        at_rest = not (moving or self._session.dragging or showing.override)
        retime = "everything" if showing.measuring else self.stopwatch.wanted if at_rest else "nothing"
        if retime == "everything":
            return replace(request, retime=retime)
        if not self.last_frame.settled:
            return replace(request, mode=AccumulationMode.FLOW if moving else AccumulationMode.REFINE)
        return replace(request, retime=retime) if retime == "finish" else None

    def _handle(self, message: Reply | ProcessLost, link: Link) -> None:
        self.progress = message if isinstance(message, Progress) else None
        if isinstance(message, RenderedFrame | RenderFailure):
            self._plugins.shader_files = message.plugin_files
        match message:
            case Ready():
                self.adapter, self.adapters = message.adapter, message.adapters
                self.stopwatch.reset(message.adapter.is_cpu)
                if message.warnings:
                    self.notify(" ".join(message.warnings))
            case RenderedFrame():
                self._show(message, link.pictures(message))
            case Answer():
                self._queries.answered(message)
                if message.query.topic == "range" and message.found:
                    self.view(range=message.found)
            case RenderFailure():
                self.faults, self._crashes = message.faults, 0
                if self._asked is None:  # a failure before any request means that no adapter could be opened
                    self.close()
            case ProcessLost():
                self._recover(message.cause)

    def _show(self, rendered: RenderedFrame, pictures: list[NDArray[np.uint8]]) -> None:
        request = self._sent
        assert request is not None
        if not rendered.camera:
            self._full_frame_seconds = 0
        elif rendered.drew_scene and request.divisor == 1:
            self._full_frame_seconds = rendered.seconds
        if not self.showing.override:
            self.stopwatch.record(request, rendered)
        self._queries.frame_rendered()
        if request.retime == "nothing":
            self._queries.plan_changed()
        self.last_frame, self.pictures, self.divisor, self.faults, self._crashes = (
            rendered,
            pictures,
            request.divisor,
            (),
            0,
        )
        if not self.showing.override:
            self.playhead.follow(rendered.rate, rendered.timeline)

    def _recover(self, cause: str) -> None:
        """Restarts a lost render process or, after repeated losses, waits for the next edit to do so."""
        self._crashes += 1
        if self._crashes < _MAX_CRASHES_IN_A_ROW:
            self.on_notice(f"The renderer {cause} and was restarted. Nothing was lost.")
            self.restart()
        else:
            self.close()
            self.faults = (Fault(f"the renderer {cause} again. It will be restarted at your next edit."),)

    def _session_changed(self, change: Change) -> None:
        self.on_work()
        if change == "time" and not self.playing and self.last_frame and self.last_frame.camera:
            self._moved_at = monotonic()
        if change not in ("opened", "document"):
            return
        if change == "opened":
            self.playhead.clear_points()
            self.showing = replace(
                self.showing, view=replace(self.showing.view, source=None, range=None), override=None
            )
        before, self._document = self._document, _drawable(self.showing.override or self._session.document)
        self._other = other = self.showing.other
        if other and isinstance(other.source, Document):
            self._other = replace(other, source=_drawable(seen_alike(other.source, self._document)))
        if self.found("pick") and (change == "opened" or _scenes(before) != _scenes(self._document)):
            self.want("pick", wanted=False)
        if self._session.dragging and scene_side(before) != scene_side(self._document):
            self._moved_at = monotonic()
        if self.link is None and self._crashes and before != self._document:
            self.restart()


def _drawable(document: Document) -> Document:
    """Returns the document without what cannot affect the picture, so that moving a node renders nothing."""
    return replace(document, positions={}, backdrops={}, text="")


def _scenes(document: Document) -> list[object]:
    """Returns the scene and input nodes. A change to them invalidates a pick."""
    return [document.nodes[node_id] for node_id in (*document.ids_of(Role.SCENE), *document.ids_of(Role.INPUT))]
