"""Prints messages and progress. Both go to stderr, so that stdout holds only results."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from time import monotonic

from ..progress import count_text, listening

_SECONDS_BETWEEN_LOG_LINES = 5


class _StatusLine:
    """The last line of a terminal, which each new status overwrites."""

    def __init__(self) -> None:
        self._length = 0

    def show(self, text: str) -> None:
        """Replaces the line. An empty text erases it, so that other output can follow."""
        text = text[: shutil.get_terminal_size().columns - 1]  # a line that wraps cannot be overwritten
        if text or self._length:
            print(f"\r{text:{self._length}}\r", end="", file=sys.stderr, flush=True)
        self._length = len(text)


_status = _StatusLine()


def say(message: str) -> None:
    """Prints a message to stderr, prefixed with the program's name."""
    _status.show("")
    print(f"frameloom: {message}", file=sys.stderr, flush=True)


@contextmanager
def saying_progress() -> Iterator[None]:
    """Shows the progress of long operations: one updating line on a terminal, or a line every two seconds in a log."""
    live = sys.stderr.isatty()

    def report(activity: str, done: int, total: int) -> None:
        count = count_text(done, total)
        (_status.show if live else say)(f"{activity.lower()}{f': {count}' if count else '...'}")

    try:
        with listening(report, 0.1 if live else 2, promptly=live):
            yield
    finally:
        _status.show("")


def with_progress(numbers: Sequence[int], noun: str = "frame") -> Generator[int]:
    """Yields `numbers` while showing progress: one updating line on a terminal, or occasional lines in a log."""
    live, shown = sys.stderr.isatty(), monotonic()
    try:
        for done, number in enumerate(numbers):
            if live:
                _status.show(f"{done} of {len(numbers)} {noun}s done")
            elif monotonic() - shown > _SECONDS_BETWEEN_LOG_LINES:
                say(f"{done} of {len(numbers)} {noun}s done")
                shown = monotonic()
            yield number
    finally:
        _status.show("")
