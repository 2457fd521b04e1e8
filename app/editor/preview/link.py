"""The editor's connection to the render process. Nothing here waits for a reply."""

from __future__ import annotations

import multiprocessing
from dataclasses import dataclass, replace
from multiprocessing.shared_memory import SharedMemory
from time import monotonic

import numpy as np
from numpy.typing import NDArray

from ..render_process.deltas import DeltaCodec
from ..render_process.messages import Progress, Query, RenderedFrame, Reply, Request
from ..render_process.worker import pictures_in, serve

_HUNG_SECONDS = 180


@dataclass(frozen=True)
class ProcessLost:
    """Returned in place of a reply when the render process has died or hung."""

    cause: str  # completes the sentence "The renderer ..."


class Link:
    """Starts one render process and exchanges messages with it.

    A request is accepted only while `idle`. Nothing queues up, so the newest request always wins.
    """

    def __init__(self, adapter: str | None) -> None:
        context = multiprocessing.get_context("spawn")  # neither Qt nor a GPU driver survives a fork
        self._connection, child_end = context.Pipe()
        self._process = context.Process(target=serve, args=(child_end, adapter), name="frameloom renderer", daemon=True)
        self._process.start()
        child_end.close()
        self._memory: SharedMemory | None = None
        self._deltas = DeltaCodec()
        self._busy_since: float | None = monotonic()

    @property
    def pid(self) -> int | None:
        return self._process.pid

    @property
    def idle(self) -> bool:
        return self._busy_since is None

    @property
    def busy_seconds(self) -> float:
        """The time since the process was last heard of while it works, or 0 if it is idle."""
        return 0 if self._busy_since is None else monotonic() - self._busy_since

    def send(self, request: Request) -> None:
        """Requests a frame, first growing the shared memory if the pictures would not fit."""
        needed = 4 * request.box[0] * request.box[1] * (2 if request.other else 1)
        if self._memory is None or self._memory.size < needed:
            self._free_memory()
            self._memory = SharedMemory(create=True, size=needed + needed // 4)  # headroom for a growing window
        delta = self._deltas.encode(request.document)
        self._send((replace(request, document=delta[0]), delta, self._memory.name))

    def ask(self, query: Query) -> None:
        """Sends a query about the last frame."""
        self._send(query)

    def _send(self, message: object) -> None:
        assert self.idle
        self._busy_since = monotonic()
        try:
            self._connection.send(message)
        except OSError:
            self._process.kill()  # `receive` then reports the process as lost

    def receive(self) -> Reply | ProcessLost | None:
        """Returns the next reply, `ProcessLost` if the process has died or hung, or None if nothing has arrived."""
        try:
            if self._connection.poll():
                message: Reply = self._connection.recv()
                self._busy_since = monotonic() if isinstance(message, Progress) else None
                return message
        except (EOFError, OSError):
            return ProcessLost("ended unexpectedly")
        if self.busy_seconds > _HUNG_SECONDS:
            return ProcessLost(f"did not answer for {_HUNG_SECONDS} seconds")
        return None

    def pictures(self, rendered: RenderedFrame) -> list[NDArray[np.uint8]]:
        """Copies a frame's pictures out of shared memory. Call it before the next request overwrites them."""
        assert self._memory is not None
        return [picture.copy() for picture in pictures_in(self._memory, rendered.pictures)]

    def close(self) -> None:
        """Ends the render process and frees the shared memory."""
        self._process.kill()  # safe, as the editor holds all the state that matters
        self._connection.close()
        self._free_memory()

    def _free_memory(self) -> None:
        if self._memory:
            self._memory.close()
            self._memory.unlink()
            self._memory = None
