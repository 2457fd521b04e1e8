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
    Request,
    Topic,
)
from ..session.playhead import Playhead
from ..session.session import Change, Session
from .file_watcher import FileWatcher
from .link import Drawn, Link, ProcessLost, Received, Timed
from .loading import Loading, LoadWatcher
from .moving_resolution import MovingResolution
from .orbit_warp import OrbitWarp
from .pacing import Pacer
from .plugin_watcher import PluginWatcher
from .query_scheduler import QueryScheduler
from .stopwatch import Stopwatch, scene_side

_REST_SECONDS = 0.25  # the time without movement after which the picture is refined
_LARGEST_BOX = 3840, 2400
_MAX_CRASHES_IN_A_ROW = 3
_FLUID_TICK_MS, _BUSY_TICK_MS, _IDLE_TICK_MS = 1, 3, 250
_NOT_WHILE_MEASURING: set[Topic] = {"thumbnails", "scopes", "other scopes", "probe", "overview", "colors"}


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

    Frames are requested at the display's rate, with a few in flight. On a slow adapter the resolution drops while the
    camera or the time is moving. The picture is refined at rest. The owner must call `tick` every `tick_ms`.
    """

    def __init__(self, session: Session, adapter: str | None = None, size: Size | None = None) -> None:
        self.showing = Showing()
        self.pictures: list[NDArray[np.uint8]] = []  # the last good ones, read-only: the view, then any side A
        self.divisor = 1  # `pictures` have the full resolution divided by this
        self.last_frame: RenderedFrame | None = None
        self.adapter: AdapterInfo | None = None
        self.adapters: tuple[str, ...] = ()
        self.adapter_name = adapter
        self.faults: tuple[Fault, ...] = ()  # why the document cannot be rendered
        self.progress: Loading | None = None  # the progress of a slow load in the render process
        self.playhead = Playhead(session)
        self.stopwatch = Stopwatch()
        self.pacer = Pacer()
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
        self._resolution = MovingResolution()
        self._warp = OrbitWarp()
        self._loads = LoadWatcher(monotonic())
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
        if not self.link.idle or self.playing or self._moving:
            return True
        return bool(self._next_request() or (self.last_frame and self._queries.due(frame_waiting=False)))

    @property
    def tick_ms(self) -> int:
        """The milliseconds after which `tick` should next be called, unless `on_work` is called sooner."""
        if not self.busy:
            return _IDLE_TICK_MS
        return _FLUID_TICK_MS if self.pacer.most_in_flight > 1 else _BUSY_TICK_MS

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

        The answer appears in `found`. It is kept up to date, but "pick", "colors" and "range" are answered once.
        """
        self._wanted.pop(topic, None)
        self._wanted |= {topic: about} if wanted else {}
        self._sync_queries(topic)

    def expect(self, document: Document) -> None:
        """Says that the user may be about to make this edit, so that its shaders are compiled meanwhile."""
        self._hint("expected", _drawable(document))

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
        self._loads = LoadWatcher(monotonic())
        self.on_work()

    def close(self) -> None:
        if self.link:
            self.link.close()
            self.link = None

    def tick(self) -> None:
        """Handles the replies that have arrived, and sends the next query and frame request if they are due."""
        has_changed = False
        while self.link and (message := self.link.receive()):
            self._handle(message)
            is_told_later = isinstance(message, Progress) or (isinstance(message, Timed) and self.playing)
            has_changed |= not is_told_later  # by `progress` below, or by the next picture
        if self._has_room and self._plugins.reload_if_changed():
            self._reload_plugins()
        if self.link and self._has_room and self.pacer.is_due(monotonic()):
            self._send_next(self.link)
        progress = self._loads.shown(self.link.in_flight, monotonic()) if self.link and not self.link.idle else None
        has_changed, self.progress = has_changed or progress != self.progress, progress
        if warped := self._warp.next_picture(self._document, self._session.time, monotonic()):
            self.pictures, self.divisor, has_changed = [warped[0]], warped[1], True
        if has_changed:
            self.on_change()  # last, so that the render process works while the panels refresh

    @property
    def _has_room(self) -> bool:
        """Whether another message may be sent, or there is no process that could be busy."""
        link = self.link
        return link is None or (link.is_ready and len(link.in_flight) + link.is_asking < self.pacer.most_in_flight)

    def _send_next(self, link: Link) -> None:
        self._reread |= self._files.have_changed(self._document)
        self.playhead.advance()
        request = self._next_request()
        frame_waiting = request is not None or self._moving or self._session.dragging or not link.idle
        query = self._queries.due(frame_waiting) if self._sent and self.last_frame and not link.is_asking else None
        if query and self._may_ask(query.topic):
            self._queries.asked(query)
            link.ask(query)
        if request and self._has_room:
            mode = AccumulationMode.HOLD if request.mode is AccumulationMode.REFINE else request.mode
            asked = replace(request, retime="nothing", reread=False, mode=mode)
            if asked != self._asked or mode is AccumulationMode.FLOW:  # timing and refining go as fast as they can
                self.pacer.sent(monotonic())
            self._sent, self._asked = request, asked
            link.send(replace(request, reload_plugins=self._plugins_changed))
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

    def _hint(self, topic: Topic, about: object) -> None:
        if self.adapter and not self.adapter.is_cpu:  # a CPU adapter gains nothing from warming
            self._queries.want(topic, about)
            self.on_work()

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
        divisor = self._resolution.divisor if self.last_frame and self.last_frame.camera else 1
        inspects = showing.view != View() or (self._other and isinstance(self._other.source, Socket))
        warps = divisor > 1 and showing.view == View() and not (self._other or showing.measuring)
        resolution = self._warp.resolution.divisor if warps and self._warp.is_orbiting else divisor
        request = Request(
            self._document,
            self._session.time,
            box,
            fills_box=box == self._exact_size(),
            divisor=resolution if moving and not showing.measuring else 1,
            mode=AccumulationMode.FLOW if moving else AccumulationMode.HOLD,
            view=showing.view,
            other=self._other,
            fuse=showing.fuse,
            share_textures=showing.measuring and not inspects,
            with_depth=warps,
        )
        if self._reread or request != self._asked:
            return replace(request, reread=self._reread, retime="everything" if showing.measuring else "nothing")
        if self.faults or self.last_frame is None or not (self.link and self.link.idle):
            return None  # whether the same frame is worth drawing again depends on the replies that are still to come
        if self._session.dragging and divisor > 1:
            return None  # a slow refinement sample would delay the drag's next frame
        at_rest = not (moving or self._session.dragging or showing.override)
        retime = "everything" if showing.measuring else self.stopwatch.wanted if at_rest else "nothing"
        if retime == "everything":
            return replace(request, retime=retime)
        if not self.last_frame.settled:
            return replace(request, mode=AccumulationMode.FLOW if moving else AccumulationMode.REFINE)
        return replace(request, retime=retime) if retime == "finish" else None

    def _handle(self, message: Received) -> None:
        self._loads.note(message, monotonic())
        match message:
            case Ready():
                self.adapter, self.adapters = message.adapter, message.adapters
                self.stopwatch.reset(message.adapter.is_cpu)
                self.pacer.frame_seconds, self._resolution = math.inf, MovingResolution()
                self._warp = OrbitWarp()
                if message.warnings:
                    self.notify(" ".join(message.warnings))
            case Drawn():
                self._show(message)
            case Timed():
                self._note_cost(message)
            case Answer():
                self._queries.answered(message)
                if message.query.topic == "range" and message.found:
                    self.view(range=message.found)
            case RenderFailure():
                self._watch_shaders(message)
                self.faults, self._crashes = message.faults, 0
                if message.serial is None:  # no adapter could be opened
                    self.close()
            case ProcessLost():
                self._recover(message.cause)

    def _show(self, drawn: Drawn) -> None:
        self._watch_shaders(drawn.rendered)
        self._queries.frame_rendered()
        if drawn.request.retime == "nothing":
            self._queries.plan_changed()
        self.last_frame, self.pictures, self.divisor = drawn.rendered, drawn.pictures, drawn.request.divisor
        self.faults, self._crashes = (), 0
        self._warp.take(drawn)
        if not self.showing.override:
            self.playhead.follow(drawn.rendered.rate, drawn.rendered.timeline)

    def _note_cost(self, timed: Timed) -> None:
        request, rendered, times = timed.request, timed.rendered, timed.times
        if not self.showing.override:
            self.stopwatch.record(request, rendered, times)
        if times.timings is None:  # nothing ran, or a shader was being compiled
            return
        gpu_ms = sum(each.at_full_speed().gpu_ms or 0 for each in (times.timings, times.other_timings) if each)
        seconds = gpu_ms / 1000 or times.seconds
        if self.adapter and not self.adapter.is_cpu:  # there, a second frame would only take cores from the first
            self.pacer.frame_seconds = seconds
        if rendered.camera and rendered.drew_scene:
            is_moving = request.mode is AccumulationMode.FLOW and not self.showing.measuring
            for resolution in (self._resolution, self._warp.resolution):
                resolution.record(request.divisor, is_moving, seconds, monotonic())

    def _watch_shaders(self, reply: RenderedFrame | RenderFailure) -> None:
        """Watches the plug-ins' WGSL that a reply names, unless it was read before a reload that is under way."""
        in_flight = self.link.in_flight if self.link else ()
        if not (self._plugins_changed or any(request.reload_plugins for request in in_flight)):
            self._plugins.shader_files = reply.plugin_files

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
        if change == "time":
            self._warp.note_time()
        if change == "selection":
            self._hint("selection", self._session.selection)
        if change not in ("opened", "document"):
            return
        if change == "opened":
            self.playhead.clear_points()
            self.showing = replace(
                self.showing, view=replace(self.showing.view, source=None, range=None), override=None
            )
        before, self._document = self._document, _drawable(self.showing.override or self._session.document)
        self._warp.note_edit(before, self._document)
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
