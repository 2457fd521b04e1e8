"""The shared memory that the render process writes pictures into, and that the window paints them from."""

from __future__ import annotations

import weakref
from multiprocessing.shared_memory import SharedMemory

import numpy as np
from numpy.typing import NDArray

_SPARE_SLOTS = 3


class PictureRing:
    """Lends out slots of shared memory as arrays of bytes.

    A slot comes back once its array and every view of it are gone, so a picture never changes while anyone holds it.
    """

    def __init__(self) -> None:
        self._slots: dict[str, SharedMemory] = {}  # by name
        self._free: list[str] = []

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._slots)

    def lend(self, size: int) -> tuple[str, NDArray[np.uint8]]:
        """Returns the name and the read-only bytes of a slot that holds at least `size` of them."""
        memory = self._reused(size) or SharedMemory(create=True, size=size + size // 4)  # room for a growing window
        self._slots[memory.name] = memory
        data: NDArray[np.uint8] = np.ndarray((size,), np.uint8, memory.buf)
        data.flags.writeable = False
        # The finaliser also keeps the memory mapped for as long as the array lives, even after `close`.
        weakref.finalize(data, _give_back, self._free, memory).atexit = False
        return memory.name, data

    def close(self) -> None:
        """Removes the slots from the system. The memory of each goes when its last picture does."""
        while self._slots:
            self._slots.popitem()[1].unlink()

    def _reused(self, size: int) -> SharedMemory | None:
        """Takes the slot that was freed last, and removes free ones that are too small or too many."""
        while self._free:
            memory = self._slots[self._free.pop()]
            if memory.size >= size and len(self._free) <= _SPARE_SLOTS:
                return memory
            self._slots.pop(memory.name).unlink()
        return None


def _give_back(free: list[str], memory: SharedMemory) -> None:
    free.append(memory.name)
