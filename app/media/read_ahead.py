"""A frame cache that decodes upcoming frames on background threads and keeps recent ones, in bounded memory."""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from time import monotonic

from .planes import Planes

_BYTES_AHEAD, _BYTES_BEHIND = 2**29, 2**27
_MIN_AHEAD, _MAX_BEHIND = 12, 24  # frames to decode ahead and to keep behind, if memory allows
_MAX_STEP = 30  # a step forward of up to this many frames is playback that skips; a longer one is a seek
_IDLE_SECONDS = 1.0


class ReadAhead:
    """A cache of decoded frames by number, which prefetches during playback.

    `read` decodes a frame, and `version_of` returns a key that changes when the frame's file does. `close_file` is
    called whenever reading pauses, as Windows locks a file that is open.
    """

    def __init__(
        self,
        read: Callable[[int], Planes],
        version_of: Callable[[int], object],
        numbers: range,
        threads: int,
        close_file: Callable[[], None],
    ) -> None:
        self._read, self._version_of, self._close_file = read, version_of, close_file
        self._numbers, self._threads = numbers, threads
        self._pool = ThreadPoolExecutor(threads, "decoder")
        self._frames: dict[int, tuple[object, Future[Planes]]] = {}
        self._running: set[Future[Planes]] = set()  # includes decodes that are no longer wanted
        self._last: int | None = None
        self._frame_bytes = _BYTES_AHEAD
        self._used_at = 0.0
        self._timer: threading.Timer | None = None
        self._lock = threading.Lock()

    def get(self, number: int) -> Planes:
        """Returns a frame, waiting until it is decoded. Prefetching starts once frames are requested in order."""
        with self._lock:
            step = 0 if self._last is None else number - self._last
            if step or self._last is None:
                self._prefetch(number, step)
            self._last, future = number, self._start(number)
            self._used_at = monotonic()
            self._start_idle_timer()
        try:
            planes = future.result()
        except Exception:
            with self._lock:
                self._frames.pop(number, None)  # a failure is not cached, as the file may be repaired
            raise
        self._frame_bytes = planes.bytes
        return planes

    def close(self) -> None:
        """Closes the file, empties the cache and ends the threads. A later `get` starts afresh."""
        with self._lock:
            for future in self._running:
                future.cancel()
            self._pool.shutdown()
            self._pool = ThreadPoolExecutor(self._threads, "decoder")
            self._frames, self._running, self._last = {}, set(), None
            self._close_file()
            timer, self._timer = self._timer, None
        if timer:
            timer.cancel()
            timer.join()

    def _prefetch(self, number: int, step: int) -> None:
        """Evicts frames far from `number`, and cancels or starts decodes to suit the `step` from the last request."""
        ahead = max(min(_BYTES_AHEAD // self._frame_bytes, max(2 * self._threads, _MIN_AHEAD)), 1)
        behind = min(_BYTES_BEHIND // self._frame_bytes, _MAX_BEHIND)
        self._frames = {n: held for n, held in self._frames.items() if -behind <= n - number <= ahead}
        wanted = range(number, number + 1 + (ahead if 0 < step <= _MAX_STEP else 0))
        if step == -1 and number not in self._frames and self._threads == 1:
            wanted = range(number - behind, number + 1)  # a video decodes the earlier frames on the way anyway
        awaited = {self._frames[n][1] for n in wanted if n in self._frames}
        self._running = {each for each in self._running if not (each.done() or (each not in awaited and each.cancel()))}
        for each in wanted:
            if each in self._numbers and (each not in self._frames or self._frames[each][1].cancelled()):
                self._start(each)

    def _start(self, number: int) -> Future[Planes]:
        """Returns the future of a frame, starting its decode unless the cache holds a current one."""
        version, held = self._version_of(number), self._frames.get(number)
        if held is None or held[0] != version or held[1].cancelled():
            held = self._frames[number] = version, self._pool.submit(self._read, number)
            self._running.add(held[1])
        return held[1]

    def _start_idle_timer(self) -> None:
        if self._timer is None:
            self._timer = threading.Timer(_IDLE_SECONDS / 2, self._close_if_idle)
            self._timer.daemon = True
            self._timer.start()

    def _close_if_idle(self) -> None:
        with self._lock:
            self._timer = None
            if monotonic() - self._used_at < _IDLE_SECONDS or not all(future.done() for future in self._running):
                self._start_idle_timer()
            else:
                self._close_file()
