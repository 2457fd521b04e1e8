"""Compiles a user's GLSL in another process first, so that only code which is known to compile reaches this one.

naga's GLSL front end panics on some input, and a few lines of macros can expand without bound. Either would abort the
process. The other process is started on first use, and ends with this one.
"""

from __future__ import annotations

import atexit
import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import wgpu

from ..errors import FrameloomError

_PATIENCE = 30  # seconds for one compile
_REPLY = "reply "  # starts each line that the other process means for this one; a driver may print too
_SCRIPT = Path(__file__).with_name("glsl_trial_process.py")


class CompilerCrashError(FrameloomError):
    """Raised when the shader compiler crashes or does not finish."""


class _Trials:
    """The process that compiles on one adapter."""

    def __init__(self, adapter: str) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", str(_SCRIPT), adapter, _REPLY],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            encoding="utf-8",
            errors="replace",
        )
        self.has_started = self._reply() is not None

    def ask(self, request: object) -> str | None:
        """Sends a request, and returns the reply, or None if the process ended without one."""
        assert self._process.stdin
        try:
            print(json.dumps(request), file=self._process.stdin, flush=True)
        except OSError:
            return None
        return self._reply()

    def close(self) -> None:
        self._process.kill()
        with suppress(OSError), self._process:  # which closes its pipes and waits for it
            pass

    def _reply(self) -> str | None:
        assert self._process.stdout
        watchdog = threading.Timer(_PATIENCE, self._process.kill)
        watchdog.start()
        try:
            line = next((line for line in self._process.stdout if line.startswith(_REPLY)), None)
        finally:
            watchdog.cancel()
        return None if line is None else str(json.loads(line.removeprefix(_REPLY)))


_idle: dict[tuple[int, str], _Trials] = {}  # by the id of the process that started each, and by adapter


def try_glsl(adapter: wgpu.GPUAdapter, fragment: str, vertex: str = "") -> str:
    """Compiles a GLSL fragment shader, and returns the compiler's report, which is empty if there is no fault.

    With a `vertex` shader in WGSL, a whole pipeline is built. Raises CompilerCrashError if the compiler dies.
    """
    key = os.getpid(), adapter.summary
    try:
        trials = _idle.pop(key, None) or _Trials(adapter.summary)
    except OSError as error:
        raise CompilerCrashError(f"GLSL is compiled in another process, which cannot start: {error}.") from error
    report = None
    try:
        report = trials.ask([fragment, vertex]) if trials.has_started else None
    finally:
        if report is None or _idle.setdefault(key, trials) is not trials:
            trials.close()
    if not trials.has_started:
        raise CompilerCrashError(f"GLSL is compiled in another process, which cannot start with {sys.executable}.")
    if report is None:
        raise CompilerCrashError(
            "the GLSL compiler crashed on this code, or did not finish. Look for a macro that expands to a great deal, "
            "or for a part of a value, such as `p.x`, that a macro passes to an `out` parameter."
        )
    return report


@atexit.register
def _close_all() -> None:
    for (owner, _), trials in _idle.items():
        if owner == os.getpid():
            trials.close()
