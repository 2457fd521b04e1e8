"""Long work, such as a bake, in a process of its own, so that the editor and its picture carry on."""

from __future__ import annotations

import multiprocessing
import os
import signal
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ..errors import FrameloomError
from ..gpu.device import open_device
from ..graph.document import Document
from ..progress import listening
from .messages import Progress

_PROGRESS_SECONDS = 0.1


class Errand:
    """Runs `work(document, device, *more)`. Call `poll` now and then."""

    def __init__(self, work: Callable[..., object], document: Document, adapter: str | None, *more: object) -> None:
        self.progress: Progress | None = None
        self.result: object = None
        self.failure = ""
        self.running = True
        context = multiprocessing.get_context("spawn")
        self._connection, theirs = context.Pipe(duplex=False)
        self._process = context.Process(target=_run, args=(theirs, work, document, adapter, more), daemon=True)
        self._process.start()
        theirs.close()

    def poll(self) -> None:
        try:
            while self.running and self._connection.poll():
                message = self._connection.recv()
                if isinstance(message, Progress):
                    self.progress = message
                else:
                    self.result, self.failure = message
                    self.cancel()
        except (EOFError, OSError):
            self.failure = "its process ended unexpectedly."
            self.cancel()

    def cancel(self) -> None:
        self.running = False
        self._process.kill()  # files are only ever replaced whole
        self._connection.close()


def _run(
    connection: Any, work: Callable[..., object], document: Document, adapter: str | None, more: tuple[object, ...]
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(19)  # after the window and the viewport
    with suppress(BrokenPipeError), listening(lambda *step: connection.send(Progress(*step)), _PROGRESS_SECONDS):
        try:
            connection.send((work(document, open_device(adapter), *more), ""))
        except FrameloomError as error:
            connection.send((None, str(error)))
