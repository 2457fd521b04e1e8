"""The editor's connection to the render process. Nothing here waits for a reply."""

from __future__ import annotations

import multiprocessing
from dataclasses import dataclass, replace
from itertools import count
from time import monotonic

from ...graph.document.model import Document
from ...inspection.frame_inspector import Pixels
from ..render_process.deltas import DeltaCodec
from ..render_process.frame_in_flight import pictures_in
from ..render_process.inbox import encoded
from ..render_process.messages import (
    Answer,
    FrameTimes,
    Order,
    Progress,
    Query,
    Ready,
    RenderedFrame,
    RenderFailure,
    Reply,
    Request,
    Skipped,
)
from ..render_process.worker import serve
from .picture_ring import PictureRing

_HUNG_SECONDS = 180


@dataclass(frozen=True)
class ProcessLost:
    """Returned in place of a reply when the render process has died or hung."""

    cause: str  # completes the sentence "The renderer ..."


@dataclass(frozen=True)
class Drawn:
    """A frame whose pictures have arrived. They are read-only views of the shared memory."""

    request: Request
    rendered: RenderedFrame
    pictures: list[Pixels]


@dataclass(frozen=True)
class Timed:
    """A frame whose cost has arrived, some time after its pictures."""

    request: Request
    rendered: RenderedFrame
    times: FrameTimes


Received = Ready | Drawn | Timed | Skipped | Answer | Progress | RenderFailure | ProcessLost


class Link:
    """Starts one render process, and exchanges messages with it. Several requests may be in flight, and one query."""

    def __init__(self, adapter: str | None) -> None:
        context = multiprocessing.get_context("spawn")  # neither Qt nor a GPU driver survives a fork
        self._connection, child_end = context.Pipe()
        self._process = context.Process(target=serve, args=(child_end, adapter), name="frameloom renderer", daemon=True)
        self._process.start()
        child_end.close()
        self.is_ready = False  # the process has opened its adapter
        self.is_asking = False  # a query has yet to be answered
        self._ring = PictureRing()
        self._deltas = DeltaCodec()
        self._serials = count()
        self._drawing: dict[int, tuple[Request, Pixels]] = {}  # by serial, with the memory for the pictures
        self._timing: dict[int, tuple[Request, RenderedFrame]] = {}
        self._heard_at = monotonic()

    @property
    def pid(self) -> int | None:
        return self._process.pid

    @property
    def idle(self) -> bool:
        """Whether every reply has arrived."""
        return self.is_ready and not (self._drawing or self._timing or self.is_asking)

    @property
    def in_flight(self) -> list[Request]:
        """The requests whose pictures have yet to arrive."""
        return [request for request, _ in self._drawing.values()]

    @property
    def busy_seconds(self) -> float:
        """The time since the process was last heard of while it works, or 0 if it is idle."""
        return 0 if self.idle else monotonic() - self._heard_at

    def send(self, request: Request) -> None:
        """Requests a frame."""
        name, memory = self._ring.lend(4 * request.box[0] * request.box[1] * (2 if request.other else 1))
        serial, delta = next(self._serials), self._deltas.encode(request.document)
        self._send(Order(serial, replace(request, document=Document()), delta, name, self._ring.names))
        self._drawing[serial] = request, memory

    def ask(self, query: Query) -> None:
        """Sends a query about the last frame that was requested."""
        self._send(query)
        self.is_asking = True

    def receive(self) -> Received | None:
        """Returns the next reply, `ProcessLost` if the process has died or hung, or None if nothing has arrived."""
        try:
            if self._connection.poll():
                self._heard_at = monotonic()
                return self._matched(self._connection.recv())
        except (EOFError, OSError):
            return ProcessLost("ended unexpectedly")
        if self.busy_seconds > _HUNG_SECONDS:
            return ProcessLost(f"did not answer for {_HUNG_SECONDS} seconds")
        return None

    def close(self) -> None:
        """Ends the render process and frees the shared memory. Pictures that have arrived stay valid."""
        self._process.kill()  # safe, as the editor holds all the state that matters
        self._connection.close()
        self._ring.close()

    def _send(self, message: Order | Query) -> None:
        if self.idle:
            self._heard_at = monotonic()
        try:
            self._connection.send_bytes(encoded(message))
        except OSError:
            self._process.kill()  # `receive` then reports the process as lost

    def _matched(self, reply: Reply) -> Received:
        """Notes what is no longer in flight, and joins a frame's reply to its request."""
        match reply:
            case RenderedFrame():
                request, memory = self._drawing.pop(reply.serial)
                self._timing[reply.serial] = request, reply
                return Drawn(request, reply, list(pictures_in(memory, reply.pictures)))
            case FrameTimes():
                return Timed(*self._timing.pop(reply.serial), reply)
            case Skipped(serial=int(serial)) | RenderFailure(serial=int(serial)):
                self._drawing.pop(serial, None)
                self._timing.pop(serial, None)
            case Answer():
                self.is_asking = False
            case Ready():
                self.is_ready = True
        return reply
