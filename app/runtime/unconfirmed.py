"""Keeps the schedule from relying on frames that a product has recorded, and may never submit.

What such a frame wrote is drawn again by the next, until a receipt (gpu/receipts.py) shows that it has run. The
exception is the history of a plan that accumulates samples, since a sample cannot be added twice. That is trusted,
and discarded if a frame turns out to have been dropped.
"""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING, NamedTuple

from ..graph.compiler.aliasing import Place
from ..graph.nodes.resources import Stored

if TYPE_CHECKING:
    from ..gpu.executor import Executor

_CHECK_EVERY = 8  # frames, at most; a check is a submit of its own
_FRAMES_KEPT = 256


class _Recorded(NamedTuple):
    places: Collection[Place]  # those whose contents the frame changes
    is_trusted: bool  # later frames build on it, without waiting for its receipt


class Unconfirmed:
    """The places in an executor's memory whose contents depend on recorded frames."""

    def __init__(self, executor: Executor) -> None:
        self._executor = executor
        self._frames: dict[int, _Recorded] = {}  # by number
        self._stamps: dict[Place, tuple[int, int]] = {}  # each with the frame since which all have written that stamp
        self._before: dict[Place, int] = {}  # the pool's contents as the present frame began
        self._is_wasteful = False  # the last frame drew something again only because it was unconfirmed
        self._next_check = 0

    def __bool__(self) -> bool:
        return bool(self._frames or self._stamps)

    def begin_frame(self, accumulated: Collection[Stored]) -> bool:
        """Marks all that is unconfirmed as out of date, but for `accumulated`. Returns whether history is lost."""
        executor, is_lost = self._executor, False
        for number, has_run in executor.take_outcomes():
            if (frame := self._frames.pop(number, None)) and has_run:
                for place in frame.places:
                    if place in self._stamps and self._stamps[place][1] <= number:
                        del self._stamps[place]
            elif frame:
                is_lost |= frame.is_trusted
        if executor.submits >= self._next_check and (self._is_wasteful or (accumulated and self._trusts())):
            executor.check_recorded()
            self._next_check = executor.submits + _CHECK_EVERY
        contents = executor.pool.contents
        for place in list(contents) if is_lost else [each for each in self._stamps if each.owner not in accumulated]:
            contents.pop(place, None)
        self._before = dict(contents)
        return is_lost

    def end_frame(self, accumulated: Collection[Stored], is_recorded: bool) -> None:
        """Notes what the frame that has just been drawn has written."""
        number, before, self._is_wasteful = self._executor.submits - 1, self._before, False
        written = {place: stamp for place, stamp in self._executor.pool.contents.items() if before.get(place) != stamp}
        if not is_recorded:
            self._stamps = {}
        elif written:
            for place, stamp in written.items():
                if self._stamps.get(place, (None,))[0] == stamp:
                    self._is_wasteful = True
                else:
                    self._stamps[place] = stamp, number
            self._frames[number] = _Recorded(written.keys(), any(place.owner in accumulated for place in written))
        while self._frames and (oldest := next(iter(self._frames))) <= number - _FRAMES_KEPT:
            del self._frames[oldest]

    def retain(self) -> None:
        """Forgets the places that the pool has released."""
        contents = self._executor.pool.contents
        self._stamps = {place: stamp for place, stamp in self._stamps.items() if place in contents}

    def _trusts(self) -> bool:
        return any(frame.is_trusted for frame in self._frames.values())
