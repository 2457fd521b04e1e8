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
def listening(listener: Listener, seconds: float, *, promptly: bool = False) -> Iterator[None]:
    """Within the block, sends progress reports to `listener`, at most once every `seconds`.

    The first report is sent only after that interval, so quick work reports nothing. With `promptly`, the first report
    of each activity is sent at once instead, so that a display never names work that is over.
    """
    last_report, last_activity = monotonic(), ""

    def throttled(activity: str, done: int, total: int) -> None:
        nonlocal last_report, last_activity
        if monotonic() - last_report >= seconds or (promptly and activity != last_activity):
            last_report, last_activity = monotonic(), activity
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


def begin(activity: str) -> None:
    """Reports the start of work that has no steps to count."""
    tell(activity, 0, 1)


def count_text(done: int, total: int) -> str:
    """Words a report's count, as in "3 of 1,200". It is empty for work of one step."""
    return f"{done + 1:,} of {total:,}" if total > 1 else ""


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
