"""The editor's end of the render process. Nothing here waits for that process."""

from __future__ import annotations

import multiprocessing
from dataclasses import dataclass
from multiprocessing.shared_memory import SharedMemory
from time import monotonic

import numpy as np
from numpy.typing import NDArray

from .messages import Drawn, Progress, Ready, Refused, Request
from .worker import serve

_HUNG_SECONDS = 180


@dataclass(frozen=True)
class Lost:
    """The process has ended."""

    cause: str


class Link:
    """One run of the render process. It takes a request only while `idle`, so the newest request always wins."""

    def __init__(self, adapter: str | None) -> None:
        context = multiprocessing.get_context("spawn")  # neither Qt nor a GPU driver survives a fork
        self._connection, theirs = context.Pipe()
        self._process = context.Process(target=serve, args=(theirs, adapter), name="frameloom renderer", daemon=True)
        self._process.start()
        theirs.close()
        self._memory: SharedMemory | None = None
        self._busy_since: float | None = monotonic()

    @property
    def pid(self) -> int | None:
        return self._process.pid

    @property
    def idle(self) -> bool:
        return self._busy_since is None

    def send(self, request: Request) -> None:
        assert self.idle
        needed = 4 * request.box[0] * request.box[1]
        if self._memory is None or self._memory.size < needed:
            self._free_memory()
            self._memory = SharedMemory(create=True, size=needed + needed // 4)  # room for a window being enlarged
        self._busy_since = monotonic()
        try:
            self._connection.send((request, self._memory.name))
        except OSError:
            self._process.kill()  # `receive` then reports it

    def receive(self) -> Ready | Drawn | Progress | Refused | Lost | None:
        try:
            if self._connection.poll():
                message: Ready | Drawn | Progress | Refused = self._connection.recv()
                self._busy_since = monotonic() if isinstance(message, Progress) else None
                return message
        except (EOFError, OSError):
            return Lost("ended unexpectedly")
        if self._busy_since is not None and monotonic() - self._busy_since > _HUNG_SECONDS:
            return Lost(f"did not answer for {_HUNG_SECONDS} seconds")
        return None

    def pixels(self, drawn: Drawn) -> NDArray[np.uint8]:
        """A copy, to be taken before the next request."""
        assert self._memory is not None
        return np.ndarray((drawn.size[1], drawn.size[0], 4), np.uint8, self._memory.buf).copy()

    def close(self) -> None:
        self._process.kill()  # it holds nothing that is not also here
        self._connection.close()
        self._free_memory()

    def _free_memory(self) -> None:
        if self._memory:
            self._memory.close()
            self._memory.unlink()
            self._memory = None
