"""Lets long work deep in a load say how far it has got, to whoever is listening."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic
from typing import TypeVar

Member = TypeVar("Member")
Listener = Callable[[str, int, int], None]  # what is being done, how many are done, and of how many

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def listening(listener: Listener, seconds: float) -> Iterator[None]:
    """It hears at most once in so many seconds, and so nothing of quick work."""
    heard = monotonic()

    def now_and_then(activity: str, done: int, total: int) -> None:
        nonlocal heard
        if monotonic() - heard >= seconds:
            heard = monotonic()
            listener(activity, done, total)

    token = _listener.set(now_and_then)
    try:
        yield
    finally:
        _listener.reset(token)


def tell(activity: str, done: int, total: int) -> None:
    if listener := _listener.get():
        listener(activity, done, total)


def counted(activity: str, members: Iterable[Member], total: int, *, to_the_end: bool = False) -> Iterator[Member]:
    """`to_the_end` tells of the last once more when it is done, which is a listener's last chance to stop the work."""
    for done, member in enumerate(members):
        tell(activity, done, total)
        yield member
    if to_the_end:
        tell(activity, total - 1, total)
