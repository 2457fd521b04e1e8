"""The render process's main loop, which keeps frames in flight until the editor disconnects."""

from __future__ import annotations

import gc
import os
import signal
import traceback
import warnings
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from multiprocessing.shared_memory import SharedMemory
from time import perf_counter, sleep
from typing import Any, NamedTuple

from ...errors import FrameloomError, FrameloomWarning, redirecting_warnings
from ...gpu.device import adapter_names, open_device, start_opening
from ...graph.faults import Fault, PresetError
from ...graph.nodes.node import PLUGINS
from ...plugins.origins import cause_of, origin_of
from ...progress import listening
from ...runtime.engine import Engine
from ...wgsl.source import plugin_files_read
from .deltas import DeltaCodec
from .frame_in_flight import FrameInFlight, open_slot
from .inbox import Inbox
from .messages import Order, Progress, Query, Ready, RenderFailure, Reply, Request, Skipped
from .server import RenderServer

_PROGRESS_SECONDS = 0.1
_STALE_SECONDS = 0.03  # an order that has waited this long gives way to a newer one
# While the GPU works, it is polled after this share of the wait so far, within these limits. Blocking on it instead
# would hold up the next frame's submit.
_PAUSE_SHARE, _PAUSE_SECONDS = 0.1, (0.0002, 0.002)


def serve(connection: Any, adapter: str | None) -> None:
    """The render process's entry point. It opens the adapter, sends `Ready`, and then replies to each message."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the editor handles Ctrl+C, and then ends this process
    if hasattr(os, "nice"):
        os.nice(10)  # the CPU adapter takes every core, and the window must come first
    warnings.simplefilter("ignore", FrameloomWarning)  # each reply carries its plan's warnings instead
    start_opening(adapter)
    PLUGINS.refresh()
    gc.freeze()  # or a full collection would walk every module, and hold up a frame for 30 ms
    adapter_warnings: list[str] = []
    with suppress(EOFError, OSError):
        try:
            with redirecting_warnings(adapter_warnings.append):
                engine = Engine(open_device(adapter))
        except FrameloomError as error:
            connection.send(RenderFailure((Fault(str(error)),)))
            return
        connection.send(Ready(engine.adapter, adapter_names(), tuple(adapter_warnings)))
        _Worker(RenderServer(engine), connection).run()


class _Job(NamedTuple):
    """An order whose frame is in flight."""

    request: Request
    frame: FrameInFlight
    memory: SharedMemory


class _Worker:
    """Takes orders and queries from the connection, and sends each reply as soon as the GPU has what it needs."""

    def __init__(self, server: RenderServer, connection: Any) -> None:
        self._server = server
        self._connection = connection
        self._inbox = Inbox(connection)
        self._deltas = DeltaCodec()
        self._ring: dict[str, SharedMemory] = {}  # the editor's shared memory, by name
        self._drawing: deque[_Job] = deque()  # those whose pictures have yet to be sent
        self._timing: deque[_Job] = deque()  # those whose times have yet to be sent
        self._has_old_plugins = False  # the loaded plan is of plug-ins that have changed since

    def run(self) -> None:
        """Serves until the connection ends, and then raises EOFError or OSError."""
        try:
            self._serve()
        finally:
            for job in self._drawing:
                job.frame.finish_writing()

    def _serve(self) -> None:
        while True:
            self._deliver_until(lambda: bool(self._inbox))
            self._server.warmer.work(self._inbox.wait)  # nothing is in flight here, unless a message is waiting
            message, waited = self._inbox.take()
            with listening(lambda *step: self._send(Progress(*step)), _PROGRESS_SECONDS, promptly=True):
                if isinstance(message, Query):
                    self._deliver_until(lambda: not self._drawing)  # the answer has to wait for those frames anyway
                    self._send(self._server.answer(message))
                else:
                    self._take_order(message, waited)

    def _take_order(self, order: Order, waited: float) -> None:
        request = replace(order.request, document=self._deltas.decode(order.delta))
        if waited > _STALE_SECONDS and self._inbox.has_order and not (request.reread or request.reload_plugins):
            self._send(Skipped(order.serial))
            return
        if request.reload_plugins:
            PLUGINS.refresh()
            plugin_files_read.clear()
            self._has_old_plugins = True
        # Until a compile succeeds, even an edit of a value tries one, so that a broken plug-in's error stays on show.
        request = replace(request, reread=True) if self._has_old_plugins else request
        self._ring = {name: memory for name, memory in self._ring.items() if name in order.ring}
        try:
            if order.memory not in self._ring:
                self._ring[order.memory] = open_slot(order.memory)
            frame = self._server.draw(request, self._may_refine)
        except Exception as error:
            failure = _failure(error, request, order.serial)
            self._deliver_until(lambda: not self._drawing)  # an earlier picture that came later would hide the fault
            self._send(failure)
            return
        self._has_old_plugins = False
        frame.rendered = replace(frame.rendered, serial=order.serial, plugin_files=dict(plugin_files_read))
        self._drawing.append(_Job(request, frame, self._ring[order.memory]))

    def _may_refine(self) -> bool:
        self._deliver()
        return not self._inbox.has_order

    def _deliver_until(self, is_enough: Callable[[], bool]) -> None:
        """Sends what the GPU finishes, until `is_enough` or nothing is in flight."""
        since = perf_counter()
        while True:
            if self._deliver():
                since = perf_counter()
            if is_enough() or not (self._drawing or self._timing):
                return
            least, most = _PAUSE_SECONDS
            pause = min(max(_PAUSE_SHARE * (perf_counter() - since), least), most) if self._drawing else most
            sleep(pause) if self._inbox else self._inbox.wait(pause)

    def _deliver(self) -> bool:
        """Sends the pictures and the times that have arrived, without waiting. Returns whether there were any."""
        before = len(self._drawing), len(self._timing)
        while self._drawing and self._drawing[0].frame.write_pictures(self._drawing[0].memory.buf):
            job = self._drawing.popleft()
            self._send(job.frame.rendered)
            for later in self._drawing:
                later.frame.started = max(later.frame.started, job.frame.finished or 0)
            self._timing.append(job)
        while self._timing and (reply := self._cost_of(self._timing[0])):
            self._timing.popleft()
            self._send(reply)
        return before != (len(self._drawing), len(self._timing))

    def _cost_of(self, job: _Job) -> Reply | None:
        try:
            return job.frame.times()
        except Exception as error:  # counting runs passes, which may be a plug-in's
            return _failure(error, job.request, job.frame.rendered.serial)

    def _send(self, reply: Reply) -> None:
        self._connection.send(reply)


def _failure(error: Exception, request: Request, serial: int) -> RenderFailure:
    """Returns the reply for the exception that is being handled, or raises it again if it is a bug of Frameloom's."""
    if isinstance(error, FrameloomError):
        faults = error.faults if isinstance(error, PresetError) else (Fault(str(error)),)
    else:
        # What a plug-in declared may fail far from its own code. Without one it is a bug, and ends the process.
        nodes = request.document.nodes
        suspects = [name for name, entry in nodes.items() if entry.node_type and origin_of(entry.node_type)]
        if not suspects:
            raise error
        traceback.print_exc()
        faults = (Fault(f"{cause_of(error)}. A plug-in may be at fault: {', '.join(suspects)}."),)
    return RenderFailure(faults, dict(plugin_files_read), serial)
