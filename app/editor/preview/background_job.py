"""Runs long work, such as a bake, in a separate process, so that the editor and its viewport stay responsive."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Generator
from typing import Any

from ...errors import FrameloomError, redirecting_warnings
from ...gpu.device import open_device
from ...graph.document.model import Document
from ...graph.nodes.node import PLUGINS
from ...progress import listening
from ..render_process.messages import Progress

_PROGRESS_SECONDS = 0.02


class BackgroundJob:
    """Runs `work(document, device, *args)` in a new process. The owner must call `poll` regularly.

    `results` collects the return value or, if `work` is a generator, everything that it yields.
    """

    def __init__(self, work: Callable[..., object], document: Document, adapter: str | None, *args: object) -> None:
        self.progress: Progress | None = None
        self.results: list[Any] = []
        self.warnings: list[str] = []
        self.failure = ""  # the error message, if the job failed
        self.running = True
        context = multiprocessing.get_context("spawn")
        self._connection, child_end = context.Pipe(duplex=False)
        self._process = context.Process(target=_run, args=(child_end, work, document, adapter, args), daemon=True)
        self._process.start()
        child_end.close()

    def poll(self) -> None:
        """Reads the job's pending messages into `progress`, `results`, `warnings` and `failure`, without blocking."""
        try:
            while self.running and self._connection.poll():
                match self._connection.recv():
                    case Progress() as progress:
                        self.progress = progress
                    case "result", result:
                        self.results.append(result)
                    case "warning", warning:
                        self.warnings.append(warning)
                    case "end", failure:
                        self.failure = failure
                        self.cancel()
        except (EOFError, OSError):
            self.failure = "its process ended unexpectedly."
            self.cancel()

    def cancel(self, *, gracefully: bool = False) -> None:
        """Stops the job by killing its process.

        With `gracefully`, the process instead exits at its next progress report, and so removes its scratch files.
        """
        self.running = False
        self._connection.close()
        if not gracefully:
            self._process.kill()


def _run(
    connection: Any, work: Callable[..., object], document: Document, adapter: str | None, args: tuple[object, ...]
) -> None:
    """The job process's entry point. It sends progress, warnings and results, and then an "end" message."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # unwind, and so clean up, when the editor exits
    if hasattr(os, "nice"):
        os.nice(19)  # lowest priority, so that the window and the render process come first

    PLUGINS.refresh()  # quietly, as the window already shows any failure

    def send(message: object) -> None:
        try:
            connection.send(message)
        except OSError:
            sys.exit()

    with (
        listening(lambda *step: send(Progress(*step)), _PROGRESS_SECONDS),
        redirecting_warnings(lambda warning: send(("warning", warning))),
    ):
        try:
            result = work(document, open_device(adapter), *args)
            for each in result if isinstance(result, Generator) else [result]:
                send(("result", each))
            send(("end", ""))
        except FrameloomError as error:
            send(("end", str(error)))
