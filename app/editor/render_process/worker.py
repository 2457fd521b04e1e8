"""The render process's main loop, which serves one message at a time until the editor disconnects."""

from __future__ import annotations

import os
import signal
import traceback
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from multiprocessing.shared_memory import SharedMemory
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...errors import FrameloomError, FrameloomWarning, redirecting_warnings
from ...gpu.device import adapter_names, open_device
from ...graph.faults import Fault, PresetError
from ...graph.nodes.node import PLUGINS
from ...graph.nodes.sizes import Size
from ...plugins.origins import cause_of, origin_of
from ...progress import listening
from ...runtime.engine import Engine
from ...wgsl.source import plugin_files_read
from .deltas import Delta, DeltaCodec
from .messages import Progress, Query, Ready, RenderedFrame, RenderFailure, Request
from .server import RenderServer

_PROGRESS_SECONDS = 0.1


def serve(connection: Any, adapter: str | None) -> None:
    """The render process's entry point. It opens the adapter, sends `Ready`, and then replies to each message."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the editor handles Ctrl+C, and then ends this process
    if hasattr(os, "nice"):
        os.nice(10)  # the CPU adapter takes every core, and the window must come first
    warnings.simplefilter("ignore", FrameloomWarning)  # each reply carries its plan's warnings instead
    PLUGINS.refresh()
    adapter_warnings: list[str] = []
    with suppress(EOFError, OSError):
        try:
            with redirecting_warnings(adapter_warnings.append):
                engine = Engine(open_device(adapter))
        except FrameloomError as error:
            connection.send(RenderFailure((Fault(str(error)),)))
            return
        connection.send(Ready(engine.adapter, adapter_names(), tuple(adapter_warnings)))
        worker = _Worker(RenderServer(engine))
        while True:
            message = connection.recv()
            with listening(lambda *step: connection.send(Progress(*step)), _PROGRESS_SECONDS):
                reply = worker.server.answer(message) if isinstance(message, Query) else worker.draw(*message)
            connection.send(reply)


def pictures_in(memory: SharedMemory, sizes: Iterable[Size]) -> Iterator[NDArray[np.uint8]]:
    """Yields 8-bit RGBA views of the pictures that lie one after another in shared memory."""
    offset = 0
    for width, height in sizes:
        yield np.ndarray((height, width, 4), np.uint8, memory.buf, offset)
        offset += 4 * width * height


class _Worker:
    """Adapts a `RenderServer` to the connection: decodes document deltas and writes pictures to shared memory."""

    def __init__(self, server: RenderServer) -> None:
        self.server = server
        self._deltas = DeltaCodec()
        self._memory: SharedMemory | None = None
        self._has_old_plugins = False  # the loaded plan is of plug-ins that have changed since

    def draw(self, request: Request, delta: Delta, memory_name: str) -> RenderedFrame | RenderFailure:
        if request.reload_plugins:
            PLUGINS.refresh()
            plugin_files_read.clear()
            self._has_old_plugins = True
        # Until a compile succeeds, even an edit of a value tries one, so that a broken plug-in's error stays on show.
        request = replace(request, document=self._deltas.decode(delta), reread=request.reread or self._has_old_plugins)
        reply = self._draw(request, memory_name)
        self._has_old_plugins &= isinstance(reply, RenderFailure)
        return replace(reply, plugin_files=dict(plugin_files_read)) if plugin_files_read else reply

    def _draw(self, request: Request, memory_name: str) -> RenderedFrame | RenderFailure:
        try:
            rendered, pictures = self.server.draw(request)
        except PresetError as error:
            return RenderFailure(error.faults)
        except FrameloomError as error:
            return RenderFailure((Fault(str(error)),))
        except Exception as error:
            # What a plug-in declared may fail far from its own code. Without one it is a bug, and ends the process.
            nodes = request.document.nodes
            suspects = [name for name, entry in nodes.items() if entry.node_type and origin_of(entry.node_type)]
            if not suspects:
                raise
            traceback.print_exc()
            return RenderFailure((Fault(f"{cause_of(error)}. A plug-in may be at fault: {', '.join(suspects)}."),))
        if self._memory is None or self._memory.name != memory_name:
            self._memory = SharedMemory(memory_name)
        for shared, picture in zip(pictures_in(self._memory, rendered.pictures), pictures, strict=True):
            shared[:] = picture
        return rendered
