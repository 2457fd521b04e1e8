"""A frame between its submit and its replies, and the shared memory that its pictures go into."""

from __future__ import annotations

import errno
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from multiprocessing.shared_memory import SharedMemory
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING, Any

import numpy as np

from ...errors import FrameloomError
from ...graph.nodes.sizes import Size
from ...inspection.coarse_depth import PendingDepth
from ...inspection.frame_inspector import Pixels
from .counters import Counters
from .messages import FrameTimes, RenderedFrame
from .side import Submitted

if TYPE_CHECKING:
    from ...gpu.readback import Copying, Readback

_PATIENCE_SECONDS = 0.05  # a moving frame's times wait this long for later frames to fetch them, which saves a submit


def open_slot(name: str) -> SharedMemory:
    """Opens shared memory that the editor has made. Raises FrameloomError if the system has no room for it."""
    memory = SharedMemory(name)
    if sys.platform == "linux":  # it finds pages only as they are written, and ends the process if there are none
        try:
            with Path("/dev/shm", name).open("r+b") as file:
                os.posix_fallocate(file.fileno(), 0, memory.size)
        except OSError as error:
            if error.errno == errno.ENOSPC:
                raise FrameloomError(
                    f"/dev/shm has no room for another picture of {memory.size / 1e6:.0f} MB. "
                    "Choose a smaller render size, or give it more space."
                ) from error
    return memory


def pictures_in(memory: Any, sizes: Iterable[Size]) -> Iterator[Pixels]:
    """Yields 8-bit RGBA views of the pictures that lie one after another in a buffer of bytes."""
    offset = 0
    for width, height in sizes:
        yield np.ndarray((height, width, 4), np.uint8, memory, offset)
        offset += 4 * width * height


@dataclass
class FrameInFlight:
    """A frame that the GPU is drawing. Its pictures arrive first, and then its times."""

    rendered: RenderedFrame
    pictures: Sequence[Readback | Pixels]  # arrays are those that the CPU had to work on
    submitted: Sequence[Submitted]  # the open document's frame, then any of side A's
    counters: Counters
    is_moving: bool
    started: float  # a reading of `perf_counter`, from which on the frame had the GPU
    depth: PendingDepth | None = None
    finished: float | None = field(default=None, init=False)  # when the GPU was seen to have finished it
    _copies: list[Copying] = field(default_factory=list, init=False)
    _is_counting: bool = field(default=False, init=False)

    def write_pictures(self, memory: Any) -> bool:
        """Moves the pictures on towards a buffer of bytes without waiting, and returns True once they are there."""
        if self.finished is None:
            awaited = [*self.pictures, self.depth.readback] if self.depth else self.pictures
            if not all(isinstance(each, np.ndarray) or each.ready for each in awaited):
                return False
            self.finished = perf_counter()
            self.rendered = replace(self.rendered, depth=self.depth.result()) if self.depth else self.rendered
            for shared, picture in zip(pictures_in(memory, self.rendered.pictures), self.pictures, strict=True):
                if isinstance(picture, np.ndarray):
                    shared[:] = picture
                else:
                    self._copies.append(picture.start_copying(shared))
        if is_written := all(copying.ready for copying in self._copies):
            self.finish_writing()
        return is_written

    def finish_writing(self) -> None:
        """Waits for any copy that `write_pictures` has started."""
        while self._copies:
            self._copies.pop().finish()

    def times(self) -> FrameTimes | None:
        """Returns the frame's cost once the GPU has told it, and None before. It gives the cost only once."""
        if not self._is_counting:  # only now, so that the picture has not had to wait for it
            self._is_counting = True
            self.counters.start(self.is_moving)
        hurry = not self.is_moving or perf_counter() - self.started > _PATIENCE_SECONDS
        arrived = [each.side.has_timings(each, hurry) for each in self.submitted]
        if not (all(arrived) and (workload := self.counters.counted())):
            return None
        timings, *other = (each.side.take_timings(each) for each in self.submitted)
        waited = [each.seconds for each in self.submitted if each.seconds is not None]
        seconds = sum(waited) if waited else (self.finished or self.started) - self.started
        return FrameTimes(self.rendered.serial, workload, timings, other[0] if other else None, seconds)
