"""Times each pass on the GPU, and reads the times back without ever waiting for a frame.

A frame's timestamps are resolved only after the frame has finished, because on macOS 26 timestamps that are resolved in
the command buffer that wrote them come back as zeros (gfx-rs/wgpu issue 9414). The resolve is encoded into a later
frame. It gets a submit of its own only when a caller is waiting for the times, because a submit costs CPU time.

A frame in a product's own encoder resolves nothing, and its timestamps are left alone until it is known to have run.

Every so often a frame is followed by the reference pass of speed.py, which is not a part of its times.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from time import perf_counter

import wgpu

from . import backend
from .backend import Step, copy_timestamps, replay_joined, timestamp_writes
from .clock import empty_render_pass, measured_period
from .device import TIMESTAMPS_INSIDE_PASSES, is_lavapipe
from .speed import ReferencePass, Speed
from .timings import PassLabel, Timings, timings_from_ticks

_QUERIES = 4096  # the most that WebGPU allows in a set; the frames in flight share one, as Metal allows few sets
_FRAMES_IN_FLIGHT = 16
_FRAMES_AHEAD = 4  # a CPU that is further ahead of the GPU is slowed down, so that no frame goes untimed
_REFERENCE_EVERY_SECONDS = 0.025
_CALIBRATION_SECONDS = 2.0  # at most
_LOAD_MS, _LARGEST_LOAD = 10, 2**15  # one submit of the load takes at least this time, or has this amount


@dataclass
class TimedFrame:
    """A submitted frame. Its timestamps become `timings` only when someone asks, which a product may never do."""

    number: int
    started: float
    cpu_ms: float
    labels: Sequence[PassLabel]
    queries: range  # the part of the shared query set that the frame writes
    starts: Sequence[int]  # the query written as each pass starts; the query after it is written as the pass ends
    buffer: wgpu.GPUBuffer  # receives the timestamps, and is mapped to read them
    awaited: backend.Pending | None  # first the end of the frame on the GPU, and then the mapping of `buffer`
    period_ns: float | None
    stamps: list[int] = field(default_factory=list)  # the values of `queries`, once they have been read
    after: int = 0  # the first tick of the frame before
    slowdown: float = 1.0
    is_recorded: bool = False  # it is in a product's encoder, so nothing is `awaited` until it is known to have run

    @cached_property
    def timings(self) -> Timings:
        first, stamps = self.queries.start, self.stamps
        ticks = [stamps[start - first + end] for start in self.starts[: len(self.labels)] for end in (0, 1)]
        timings = timings_from_ticks(self.number, self.cpu_ms, self.labels, ticks, self.period_ns, self.after)
        return replace(timings, slowdown=self.slowdown, started=self.started)


class Timer:
    """Encodes frames with a timestamp before and after each pass, and turns the timestamps into `Timings`.

    For each frame, call `why_not`, then `encode`, submit, and call `submitted`. `collect` returns the times later. The
    device needs the `timestamp-query` feature.
    """

    def __init__(self, device: wgpu.GPUDevice) -> None:
        usage = wgpu.BufferUsage
        self._device = device
        self._period = backend.timestamp_period(device) or measured_period(device)
        self._queries = device.create_query_set(type="timestamp", count=_QUERIES)
        self._resolved = device.create_buffer(size=8 * _QUERIES, usage=usage.QUERY_RESOLVE | usage.COPY_SRC)
        self._free = [
            device.create_buffer(size=8 * _QUERIES, usage=usage.MAP_READ | usage.COPY_DST)
            for _ in range(_FRAMES_IN_FLIGHT)
        ]
        self._recorded: dict[int, TimedFrame] = {}  # frames in a product's encoders that may not have run, by number
        self._drawing: deque[TimedFrame] = deque()  # frames whose timestamps have yet to be resolved
        self._resolving: deque[TimedFrame] = deque()  # frames whose buffers are being mapped
        self._latest_tick = 0
        self._starts: Sequence[int] = ()  # the query at which each pass of the last encoded frame starts
        self._carried = 0  # how many earlier frames' timestamps the last encoded frame resolves
        self._inside_passes = backend.HAS_TIMESTAMPS_INSIDE_PASSES and TIMESTAMPS_INSIDE_PASSES in device.features
        self._fence = _Fence(device) if is_lavapipe(device.adapter) else None
        self._reference = ReferencePass(device) if self._period and _changes_speed(device) else None
        self._reference_due = -math.inf
        self._speed = Speed.of(device)
        self._calibration_seconds = _CALIBRATION_SECONDS  # those that are left
        self._load = 1

    def why_not(self, passes: int) -> str:
        """Returns the reason that a frame of this many passes cannot be timed now, or an empty string if it can."""
        spare = len(self._reference.steps) if self._reference else 0
        if 2 * (passes + spare) > _QUERIES:
            return f"a frame of more than {_QUERIES // 2 - spare:,} passes cannot be timed"
        is_full = not self._free or self._room_for(passes + spare) is None
        return "frames were submitted faster than the GPU drew them" if is_full else ""

    def encode(self, encoder: wgpu.GPUCommandEncoder, steps: Sequence[Step], *, is_own: bool = True) -> None:
        """Encodes a frame's steps with their timestamps. An encoder that `is_own` first resolves finished frames."""
        if self._reference and (now := perf_counter()) >= self._reference_due:
            steps, self._reference_due = [*steps, *self._reference.steps], now + _REFERENCE_EVERY_SECONDS
        first = self._room_for(len(steps))
        assert first is not None
        self._carried = _count_ready(self._drawing) if is_own else 0
        self._resolve(encoder, self._carried)
        self._starts = range(first, first + 2 * len(steps), 2)
        if self._fence:
            for start, (recording, group) in zip(self._starts, steps, strict=True):
                self._fence.stamp(encoder, self._queries, start)
                recording.replay(encoder, group, None)
                self._fence.stamp(encoder, self._queries, start + 1)
        elif self._inside_passes:
            self._starts = replay_joined(encoder, steps, self._queries, first)
        else:
            for start, (recording, group) in zip(self._starts, steps, strict=True):
                recording.replay(encoder, group, timestamp_writes(self._queries, start, start + 1))

    def submitted(self, number: int, labels: Sequence[PassLabel], started: float) -> None:
        """Starts to track the frame that was last encoded. Call it straight after that frame's submit.

        The frame's CPU time counts from `started`, a reading of `perf_counter`.
        """
        self._map(self._carried)
        # A buffer that this frame fills is mapped only once the frame has finished, which saves asking for that.
        done = self._resolving[-1].awaited if self._carried else backend.when_done(self._device.queue)
        self._drawing.append(self._last_encoded(number, labels, started, done))
        if done and len(self._drawing) > _FRAMES_AHEAD:
            backend.throttle(done)

    def recorded(self, number: int, labels: Sequence[PassLabel], started: float) -> None:
        """Does what `submitted` does for a frame in a product's encoder. Follow it with `has_run` or `give_up`."""
        self._recorded[number] = frame = self._last_encoded(number, labels, started, None)
        frame.is_recorded = True

    @property
    def oldest_recorded(self) -> int | None:
        """The number of the first frame that waits for `has_run` or `give_up`, if one does."""
        return next(iter(self._recorded), None)

    def has_run(self, number: int) -> None:
        """Lets the timestamps of a recorded frame be resolved, as it has finished."""
        if frame := self._recorded.pop(number, None):
            self._drawing.append(frame)

    def give_up(self, number: int) -> TimedFrame | None:
        """Frees the queries of a recorded frame, and returns it unless it had none."""
        if frame := self._recorded.pop(number, None):
            self._free.append(frame.buffer)
        return frame

    def hurry(self) -> None:
        """Resolves the timestamps of the frames that have finished now, rather than within the next frame."""
        self._resolve_now(_count_ready(self._drawing))

    def calibrate(self, may_go_on: Callable[[], bool]) -> None:
        """Keeps the GPU busy until its full speed is known, or `may_go_on` returns False. No frame may be in flight."""
        while self._reference and self.needs_calibration and may_go_on():
            started, encoder = perf_counter(), self._device.create_command_encoder()
            self.encode(encoder, [self._reference.load(self._load)])
            backend.submit(self._device.queue, encoder)
            self.submitted(0, [("load", ())], started)
            ms = self.collect(wait=True)[-1].gpu_ms
            self._load = min(2 * self._load, _LARGEST_LOAD) if ms and ms < _LOAD_MS else self._load
            self._calibration_seconds -= perf_counter() - started if ms else math.inf

    @property
    def needs_calibration(self) -> bool:
        return self._reference is not None and not self._speed.is_calibrated and self._calibration_seconds > 0

    def collect(self, wait: bool = False, patience: float = 0) -> list[Timings]:
        """Returns the timings of the frames that `arrivals` returns."""
        return [frame.timings for frame in self.arrivals(wait, patience)]

    def arrivals(self, wait: bool = False, patience: float = 0, *, polls: bool = True) -> list[TimedFrame]:
        """Returns the frames whose timestamps have arrived since the last call, oldest first.

        With `wait`, it blocks until every submitted frame's timings have arrived. Otherwise it waits for at most
        `patience` seconds, and only if the GPU has already finished every frame. Straight after a submit, which
        asks the driver for finished work itself, `polls=False` saves asking again.
        """
        if (wait or patience) and self._drawing and _count_ready(self._drawing, wait) == len(self._drawing):
            self._resolve_now(len(self._drawing))
        if patience and self._resolving and not self._drawing and (mapping := self._resolving[-1].awaited):
            backend.has_resolved(mapping, patience)
        return [self._read(self._resolving.popleft()) for _ in range(_count_ready(self._resolving, wait, polls))]

    def _last_encoded(
        self, number: int, labels: Sequence[PassLabel], started: float, done: backend.Pending | None
    ) -> TimedFrame:
        starts, buffer = self._starts, self._free.pop()
        queries, cpu_ms = range(starts[0], starts[-1] + 2), 1000 * (perf_counter() - started)
        return TimedFrame(number, started, cpu_ms, labels, queries, starts, buffer, done, self._period)

    def _room_for(self, passes: int) -> int | None:
        """Returns the start of a range of queries for this many passes that no frame in flight uses, or None."""
        used = [frame.queries for frame in (*self._resolving, *self._drawing, *self._recorded.values())]
        # The set is a ring, but recorded frames may leave it out of order.
        for first in (used[-1].stop, 0, *(other.stop for other in used[:-1])) if used else (0,):
            end = first + 2 * passes
            if end <= _QUERIES and all(end <= other.start or other.stop <= first for other in used):
                return first
        return None

    def _resolve(self, encoder: wgpu.GPUCommandEncoder, count: int) -> None:
        for frame in islice(self._drawing, count):
            copy_timestamps(encoder, self._queries, frame.queries, self._resolved, frame.buffer)

    def _resolve_now(self, count: int) -> None:
        if count:
            encoder = self._device.create_command_encoder()
            self._resolve(encoder, count)
            backend.submit(self._device.queue, encoder)
            self._map(count)

    def _map(self, count: int) -> None:
        for _ in range(count):
            frame = self._drawing.popleft()
            frame.awaited = backend.start_mapping(frame.buffer, 8 * len(frame.queries))
            self._resolving.append(frame)

    def _read(self, frame: TimedFrame) -> TimedFrame:
        with backend.mapped(frame.buffer, 8 * len(frame.queries)) as data:
            frame.stamps = stamps = data.cast("Q").tolist()
        self._free.append(frame.buffer)
        # A recorded frame may arrive after later ones, and its receipt has shown that its timestamps are its own.
        frame.after, self._latest_tick = 0 if frame.is_recorded else self._latest_tick, stamps[0]
        if self._reference and self._period and frame.after < stamps[0] <= stamps[-2] < stamps[-1]:
            start, before_last, end = (self._period / 1e6 * stamps[index] for index in (0, -2, -1))
            self._speed.note(start, end, end - before_last if len(frame.starts) > len(frame.labels) else None)
            frame.slowdown = self._speed.slowdown
        return frame


def _changes_speed(device: wgpu.GPUDevice) -> bool:
    """Returns False for a CPU adapter, whose times vary with other programs' load, which no small pass can show."""
    return bool(device.adapter.info["adapter_type"] != "CPU")


def _count_ready(frames: deque[TimedFrame], wait: bool = False, polls: bool = True) -> int:
    """Returns how many frames at the head of the queue have finished waiting. With `wait`, it blocks until all have."""
    for count, frame in enumerate(frames):
        if frame.awaited is None:
            continue
        if not (wait or frame.awaited.is_done or (polls and backend.has_resolved(frame.awaited))):
            return count
        frame.awaited.sync_wait()  # which also raises the error of one that has failed
    return len(frames)


class _Fence:
    """Writes timestamps that are accurate on lavapipe 22, which otherwise times compute passes wrongly.

    That driver takes a timestamp only when its rasteriser next runs, and a compute pass does not run the rasteriser. So
    one empty render pass goes ahead of each timestamp, and a second writes it.
    """

    def __init__(self, device: wgpu.GPUDevice) -> None:
        self._empty_pass = empty_render_pass(device)

    def stamp(self, encoder: wgpu.GPUCommandEncoder, queries: wgpu.GPUQuerySet, index: int) -> None:
        self._empty_pass.replay(encoder, None, None)
        self._empty_pass.replay(encoder, None, timestamp_writes(queries, index, None))
