"""A stand-in for `multiprocessing` that serves one editor after another from the same render process.

Each editor gets a new call of the real entry point, and so a new engine, but finds the device open and its pipelines
built. A process that has died is replaced, and each adapter has processes of its own.
"""

import gc
import os
from collections import defaultdict
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from multiprocessing.reduction import recv_handle, send_handle
from pathlib import Path
from types import SimpleNamespace

from support import forking
from support.sharing import share_pipelines_and_scenes

_idle = defaultdict(list)  # by the entry point's arguments: each process, and the connection that hands it work


def _host(control, serve, arguments):
    share_pipelines_and_scenes()
    with suppress(EOFError):
        while True:
            environment, folder = control.recv()
            os.environ.clear()
            os.environ.update(environment)
            os.chdir(folder)
            control.send("ready")
            with Connection(recv_handle(control)) as connection:
                serve(connection, *arguments)
            gc.collect()  # which frees the engine's textures


class _Lease:
    """One editor's use of a render process, which looks to the editor like a process of its own."""

    def __init__(self, target, args, **_):
        self._serve, self._connection, self._arguments = target, args[0], args[1:]
        self._held = None

    def start(self):
        idle = _idle[self._arguments]
        while idle and not self._held:
            with suppress(EOFError, OSError):  # a test has killed that process
                self._take(*idle.pop())
        if not self._held:
            self._take(*self._new_host())

    def kill(self):
        """Hands the process back. It stops serving this editor once the editor has closed their connection."""
        if self._held:
            _idle[self._arguments].append(self._held)
            self._held = None

    def _take(self, process, control):
        control.send((dict(os.environ), Path.cwd()))
        control.recv()  # which waits for the end of the last editor's frame
        send_handle(control, self._connection.fileno(), process.pid)
        self._held, self.pid = (process, control), process.pid

    def _new_host(self):
        control, child_end = Pipe()
        context = forking.get_context("spawn")
        process = context.Process(target=_host, args=(child_end, self._serve, self._arguments), daemon=True)
        process.start()
        child_end.close()
        return process, control


def get_context(_method):
    return SimpleNamespace(Pipe=Pipe, Process=_Lease)
