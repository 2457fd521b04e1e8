"""Runs the stages of a long job side by side, in order and in bounded memory."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import copy_context
from typing import Any

from .interrupts import deferring_interrupts

Start = Callable[..., "Future[Any]"]  # takes a function and its arguments


def core_count() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def in_background(threads: int, most_waiting: int) -> Iterator[Start]:
    """Yields a function that starts a call on another thread, first waiting if too many are unfinished.

    That function, or the end of the block, raises what a call raised. After Ctrl+C, calls that have not begun are
    dropped.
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
        with deferring_interrupts():  # a call that has begun must end before its files are tidied away
            pool.shutdown(cancel_futures=True)
