"""Receives the editor's messages on a thread, so that sending never blocks the window, even during a compile."""

from __future__ import annotations

import pickle
import threading
from collections import deque
from contextlib import suppress
from time import monotonic
from typing import Any

from .messages import Order, Query

_ORDER, _QUERY = b"o", b"q"  # a message's first byte, which the thread can read without unpickling


def encoded(message: Order | Query) -> bytes:
    """Returns the bytes to send to an `Inbox`."""
    return (_ORDER if isinstance(message, Order) else _QUERY) + pickle.dumps(message, pickle.HIGHEST_PROTOCOL)


class Inbox:
    """The messages that have arrived and have not been taken, oldest first."""

    def __init__(self, connection: Any) -> None:
        self._messages: deque[tuple[bytes, float]] = deque()  # each with its time of arrival; empty bytes are the end
        self._count = threading.Semaphore(0)
        threading.Thread(target=self._receive, args=(connection,), name="inbox", daemon=True).start()

    def __bool__(self) -> bool:
        return bool(self._messages)

    @property
    def has_order(self) -> bool:
        """Whether a request for a frame is waiting."""
        return any(data.startswith(_ORDER) for data, _ in self._messages.copy())

    def wait(self, seconds: float) -> bool:
        """Waits that long at most for a message, and returns whether there is one to take."""
        if has_message := self._count.acquire(timeout=seconds):
            self._count.release()
        return has_message

    def take(self) -> tuple[Order | Query, float]:
        """Blocks for the next message, and returns it with the seconds it has waited. Raises EOFError at the end."""
        self._count.acquire()
        data, arrived = self._messages.popleft()
        if not data:
            raise EOFError
        return pickle.loads(data[1:]), monotonic() - arrived  # on this thread, as it may import a plug-in's classes

    def _receive(self, connection: Any) -> None:
        with suppress(EOFError, OSError):
            while True:
                self._add(connection.recv_bytes())
        self._add(b"")

    def _add(self, data: bytes) -> None:
        self._messages.append((data, monotonic()))
        self._count.release()
