"""Keeps Ctrl+C and SIGTERM from being lost, and from cutting short what must be done whole."""

from __future__ import annotations

import _thread
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

# Windows has no SIGHUP, and only Windows has SIGBREAK.
_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
_RETRY_SECONDS = 0.01


class Interrupted(KeyboardInterrupt):
    """A signal has asked the process to stop."""

    def __init__(self, number: int) -> None:
        self.number = number


@contextmanager
def deferring_interrupts() -> Iterator[None]:
    """Runs the handlers of signals that arrive during the block only once it has ended.

    Python runs a handler wherever the main thread next is. In a callback from C, what the handler raises is discarded.
    """
    arrived: list[int] = []
    handlers: dict[int, Any] = {}
    try:
        if threading.current_thread() is threading.main_thread():
            for number in _SIGNALS:
                if callable(handler := signal.getsignal(number)):
                    handlers[number] = handler
                    signal.signal(number, lambda number, _: arrived.append(number))
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for number in arrived:
            handlers[number](number, None)


@contextmanager
def raising_on_interrupts() -> Iterator[None]:
    """Has SIGTERM and SIGHUP raise Interrupted, as Ctrl+C does, so that scratch files are removed on the way out."""

    def interrupt(number: int, _: object) -> None:
        raise Interrupted(number)

    def raise_again(unraisable: Any) -> None:  # Python also discards what is raised in a finaliser
        if isinstance(unraisable.exc_value, Interrupted):
            threading.Timer(_RETRY_SECONDS, _thread.interrupt_main, [unraisable.exc_value.number]).start()
        else:
            hook(unraisable)

    in_main_thread = threading.current_thread() is threading.main_thread()
    # One that is ignored, as under nohup, stays so.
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
