"""Decides when to run passes again just to time them, since a still picture renders no frames to measure."""

from __future__ import annotations

from dataclasses import replace

from ...gpu.timings import PassLabel, Timings
from ...graph.document.model import Document
from ...graph.nodes.traits import Role
from ..render_process.messages import FrameTimes, RenderedFrame, Request, Retime
from .timing_log import TimingLog

_FRAMES_ON_GPU = 32  # the number of frames timed after an edit
_FRAMES_ON_CPU, _PAIRS_ON_CPU = 2, 15  # the same on a CPU adapter: alone, and in an A/B comparison


class Stopwatch:
    """Asks for a few timed frames after each edit, and collects the timings of all frames in `log`."""

    def __init__(self) -> None:
        self.log = TimingLog()
        self.pairs: list[tuple[Timings, Timings]] = []  # A's and B's timings, rendered alternately
        self.scope: Retime = "everything"
        self._is_cpu = False
        self._wants_totals = False
        self._frames_left = 0
        self._timed: Request | None = None
        self._passes: tuple[PassLabel, ...] = ()  # those of the plan that `_timed` ran
        self._timed_passes: object = None  # the passes of the last plan that was timed in full

    @property
    def wanted(self) -> Retime:
        """The passes that the next frame should run again for timing."""
        return self.scope if self._frames_left > 0 else "nothing"

    def reset(self, is_cpu: bool) -> None:
        """Starts over for a new render process."""
        self._is_cpu, self._timed, self._frames_left = is_cpu, None, 0

    def want_totals(self, wanted: bool) -> None:
        """Sets whether whole-frame totals are on display.

        A whole frame is slow on a CPU adapter, so after an edit to the finish it is timed only while totals are shown.
        """
        self._wants_totals = wanted
        if wanted and self._timed and self._timed_passes != self.log.workload.passes and not self.pairs:
            self.scope, self._frames_left, self._timed_passes = "everything", _FRAMES_ON_CPU, self.log.workload.passes

    def record(self, request: Request, rendered: RenderedFrame, times: FrameTimes) -> None:
        """Logs a frame's timings, and starts a new series of timed frames if the frame's cost may have changed."""
        before = None if request.reread else self._timed  # a file that has changed may hold any pass's code
        # A viewed port or a bake changes the passes, though not the document.
        if before is None or _cost_key(before) != _cost_key(request) or rendered.workload.passes != self._passes:
            self._begin(before, request, rendered)
        elif request.retime != "nothing":
            self._frames_left -= 1
            if times.timings and times.other_timings:
                self.pairs = [*self.pairs[1 - _FRAMES_ON_GPU :], (times.other_timings, times.timings)]
        self.log.add(times.workload, times.timings)

    def _begin(self, before: Request | None, request: Request, rendered: RenderedFrame) -> None:
        """Starts a series of timed frames: of the finish alone where that is enough, or else of every pass."""
        other = _other_document(request)
        if other:  # scene passes that A and B share need not be timed
            same_scene = scene_side(other) == scene_side(request.document)
        elif before and (rendered.is_tracing or (self._is_cpu and self.wanted != "everything")):
            is_new = self._wants_totals and self._timed_passes != rendered.workload.passes and not rendered.is_tracing
            is_new |= not rendered.is_tracing and self._gains_scene_passes(request.document, rendered)
            same_scene = not is_new and _scene_cost_key(before) == _scene_cost_key(request)
        else:
            same_scene = False
        self.scope = "finish" if same_scene else "everything"
        self._frames_left = _FRAMES_ON_GPU if not self._is_cpu else _PAIRS_ON_CPU if other else _FRAMES_ON_CPU
        self._timed, self._passes, self.pairs = request, rendered.workload.passes, []
        self._timed_passes = self._timed_passes if same_scene and not rendered.is_tracing else rendered.workload.passes
        self.log.note_edit()

    def _gains_scene_passes(self, document: Document, rendered: RenderedFrame) -> bool:
        """Whether the frame's plan has new passes that timing the finish would not run."""
        scene = document.upstream(document.ids_of(Role.INPUT))
        return any(not scene.isdisjoint(nodes) for _, nodes in set(rendered.workload.passes) - set(self._passes))


def _other_document(request: Request) -> Document | None:
    return request.other.source if request.other and isinstance(request.other.source, Document) else None


def _cost_key(request: Request) -> tuple[object, ...]:
    """Returns everything that a frame's cost depends on, except the time."""
    documents = [each and replace(each, budget=None) for each in (request.document, _other_document(request))]
    return *documents, request.box, request.divisor, request.fuse, request.share_textures


def _scene_cost_key(request: Request) -> tuple[object, ...]:
    return scene_side(request.document), request.box, request.divisor


def scene_side(document: Document) -> list[object]:
    """Returns the nodes up to the start of the finish.

    Their results are cached, so an edit further downstream is cheap even at full resolution.
    """
    before = document.upstream(document.ids_of(Role.INPUT) or document.ids_of(Role.OUTPUT))
    return [document.nodes[node_id] for node_id in sorted(before)]
