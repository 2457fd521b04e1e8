"""Signal handling that keeps Ctrl+C and SIGTERM from being lost, and from interrupting a critical section."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import _thread
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

# Windows has no SIGHUP, and only Windows has SIGBREAK.
_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
_is_deferring = False  # whether the main thread is within `deferring_interrupts`
_RETRY_SECONDS = 0.01


class Interrupted(KeyboardInterrupt):
    """Raised when a signal asks the process to stop. `number` is the signal's number."""

    def __init__(self, number: int) -> None:
        self.number = number


@contextmanager
def deferring_interrupts() -> Iterator[None]:
    """Postpones the handlers of signals that arrive during the block until the block has ended.

    Python otherwise runs a handler wherever the main thread happens to be. If that is in a callback from C, the
    exception that the handler raises is discarded. Swapping handlers is slow, so a block within another does nothing.
    """
    global _is_deferring
    if _is_deferring or threading.current_thread() is not threading.main_thread():
        yield
        return
    arrived: list[int] = []
    handlers: dict[int, Any] = {}
    try:
        for number in _SIGNALS:  # every frame does this, and the wrappers in `signal` take ten times as long
            if callable(handler := _signal.getsignal(number)):
                handlers[number] = handler
                _signal.signal(number, lambda number, _: arrived.append(number))
        _is_deferring = True
        yield
    finally:
        _is_deferring = False
        for number, handler in handlers.items():
            _signal.signal(number, handler)
        for number in arrived:
            handlers[number](number, None)


@contextmanager
def raising_on_interrupts() -> Iterator[None]:
    """Within the block, makes Ctrl+C, SIGTERM and SIGHUP raise Interrupted, so that temporary files are cleaned up."""

    def interrupt(number: int, _: object) -> None:
        raise Interrupted(number)

    def raise_again(unraisable: Any) -> None:  # Python discards an exception raised in a finaliser, so signal again
        if isinstance(unraisable.exc_value, Interrupted):
            threading.Timer(_RETRY_SECONDS, _thread.interrupt_main, [unraisable.exc_value.number]).start()
        else:
            hook(unraisable)

    in_main_thread = threading.current_thread() is threading.main_thread()
    # A signal that is being ignored, as SIGHUP is under nohup, stays ignored.
    wanted = [
        number for number in _SIGNALS if in_main_thread and signal.getsignal(number) not in (signal.SIG_IGN, None)
    ]
    handlers = {number: signal.signal(number, interrupt) for number in wanted}
    hook, sys.unraisablehook = sys.unraisablehook, raise_again
    try:
        yield
    finally:
        sys.unraisablehook = hook
        for number, handler in handlers.items():
            signal.signal(number, handler)
