"""Progress reporting for long operations, through a callback held in a context variable."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic
from typing import TypeVar

Member = TypeVar("Member")
Listener = Callable[[str, int, int], None]  # called with the activity's name, the items done, and the total

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def listening(listener: Listener, seconds: float) -> Iterator[None]:
    """Within the block, sends progress reports to `listener`, at most once every `seconds`.

    The first report is sent only after that interval, so quick work reports nothing.
    """
    last_report = monotonic()

    def throttled(activity: str, done: int, total: int) -> None:
        nonlocal last_report
        if monotonic() - last_report >= seconds:
            last_report = monotonic()
            listener(activity, done, total)

    token = _listener.set(throttled)
    try:
        yield
    finally:
        _listener.reset(token)


def tell(activity: str, done: int, total: int) -> None:
    """Reports progress to the current listener, if there is one."""
    if listener := _listener.get():
        listener(activity, done, total)


def counted(activity: str, members: Iterable[Member], total: int, *, to_the_end: bool = False) -> Iterator[Member]:
    """Yields each of `members`, reporting progress before each.

    With `to_the_end`, the last member is reported again once it is done. That gives the listener a last chance to
    cancel the work by raising.
    """
    for done, member in enumerate(members):
        tell(activity, done, total)
        yield member
    if to_the_end:
        tell(activity, total - 1, total)


@contextmanager
def as_one_step(activity: str, done: int, total: int) -> Iterator[None]:
    """Reports one step of a long operation. Whatever reports progress within the block repeats this report instead."""
    tell(activity, done, total)
    outer = _listener.get()
    token = _listener.set(outer and (lambda *_: outer(activity, done, total)))
    try:
        yield
    finally:
        _listener.reset(token)
