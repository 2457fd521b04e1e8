"""Runs work on other threads: the parts of one job side by side, or the stages of a long one behind a short queue."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import copy_context
from typing import Any, TypeVar

from .interrupts import deferring_interrupts

Start = Callable[..., "Future[Any]"]  # start(function, *arguments), as `in_background` yields it
Item = TypeVar("Item")
Result = TypeVar("Result")


def core_count() -> int:
    """Returns the number of CPU cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_parallel(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Maps a function over items on every core. It is faster only if the function releases the GIL, as numpy does."""
    with ThreadPoolExecutor(core_count()) as pool:
        return list(pool.map(function, items))


@contextmanager
def in_background(threads: int, most_waiting: int) -> Iterator[Start]:
    """Yields a function, `start(function, *arguments)`, that runs a call on a thread pool and returns its future.

    `start` blocks while `most_waiting` calls are pending, and the end of the block waits for them all. Either one
    re-raises an exception from a call. After Ctrl+C, calls that have not begun are cancelled.
    """
    pool, started = ThreadPoolExecutor(threads), deque["Future[Any]"]()

    def start(function: Callable[..., object], *arguments: object) -> Future[Any]:
        while started and (started[0].done() or len(started) >= most_waiting):
            started.popleft().result()
        started.append(pool.submit(copy_context().run, function, *arguments))
        return started[-1]

    try:
        yield start
        while started:
            started.popleft().result()
    except Exception:
        wait(started)
        raise
    finally:
        with deferring_interrupts():  # a running call must end before its temporary files are removed
            pool.shutdown(cancel_futures=True)
