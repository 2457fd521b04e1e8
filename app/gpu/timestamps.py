"""Times each pass on the GPU, and reads the times back without ever waiting for a frame.

A frame's timestamps are resolved only after the frame has finished, because on macOS 26 timestamps that are resolved in
the command buffer that wrote them come back as zeros (gfx-rs/wgpu issue 9414). The resolve is encoded into a later
frame. It gets a submit of its own only when a caller is waiting for the times, because a submit costs CPU time.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from time import perf_counter

import wgpu

from . import backend
from .backend import Step, copy_timestamps, replay_joined, timestamp_writes
from .clock import empty_render_pass, measured_period
from .device import TIMESTAMPS_INSIDE_PASSES, is_lavapipe
from .timings import PassLabel, Timings, timings_from_ticks

_QUERIES = 4096  # the most that WebGPU allows in a set; the frames in flight share one, as Metal allows few sets
_FRAMES_IN_FLIGHT = 16
_FRAMES_AHEAD = 4  # a CPU that is further ahead of the GPU is slowed down, so that no frame goes untimed


@dataclass
class _TimedFrame:
    """A submitted frame whose timestamps have not yet been read."""

    number: int
    cpu_ms: float
    labels: Sequence[PassLabel]
    queries: range  # the part of the shared query set that the frame writes
    starts: Sequence[int]  # the query written as each pass starts; the query after it is written as the pass ends
    buffer: wgpu.GPUBuffer  # receives the timestamps, and is mapped to read them
    awaited: backend.Pending  # first the end of the frame on the GPU, and then the mapping of `buffer`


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
        self._drawing: deque[_TimedFrame] = deque()  # frames whose timestamps have yet to be resolved
        self._resolving: deque[_TimedFrame] = deque()  # frames whose buffers are being mapped
        self._latest_tick = 0
        self._starts: Sequence[int] = ()  # the query at which each pass of the last encoded frame starts
        self._carried = 0  # how many earlier frames' timestamps the last encoded frame resolves
        self._inside_passes = backend.HAS_TIMESTAMPS_INSIDE_PASSES and TIMESTAMPS_INSIDE_PASSES in device.features
        self._fence = _Fence(device) if is_lavapipe(device.adapter) else None

    def why_not(self, passes: int) -> str:
        """Returns the reason that a frame of this many passes cannot be timed now, or an empty string if it can."""
        if 2 * passes > _QUERIES:
            return f"a frame of more than {_QUERIES // 2:,} passes cannot be timed"
        is_full = not self._free or self._room_for(passes) is None
        return "frames were submitted faster than the GPU drew them" if is_full else ""

    def encode(self, encoder: wgpu.GPUCommandEncoder, steps: Sequence[Step]) -> None:
        """Encodes a frame's steps with their timestamps, after the resolves of earlier frames that have finished."""
        first = self._room_for(len(steps))
        assert first is not None
        self._carried = _count_ready(self._drawing)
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
        starts, done = self._starts, backend.when_done(self._device.queue)
        queries, cpu_ms = range(starts[0], starts[-1] + 2), 1000 * (perf_counter() - started)
        self._drawing.append(_TimedFrame(number, cpu_ms, labels, queries, starts, self._free.pop(), done))
        if len(self._drawing) > _FRAMES_AHEAD:
            backend.throttle(done)

    def hurry(self) -> None:
        """Resolves the timestamps of the frames that have finished now, rather than within the next frame."""
        self._resolve_now(_count_ready(self._drawing))

    def collect(self, wait: bool = False, patience: float = 0) -> list[Timings]:
        """Returns the timings that have arrived since the last call, oldest frame first.

        With `wait`, it blocks until every submitted frame's timings have arrived. Otherwise it waits for at most
        `patience` seconds, and only if the GPU has already finished every frame.
        """
        if (wait or patience) and self._drawing and _count_ready(self._drawing, wait) == len(self._drawing):
            self._resolve_now(len(self._drawing))
        if patience and self._resolving and not self._drawing:
            backend.has_resolved(self._resolving[-1].awaited, patience)
        return [self._read(self._resolving.popleft()) for _ in range(_count_ready(self._resolving, wait))]

    def _room_for(self, passes: int) -> int | None:
        """Returns the start of a range of queries for this many passes that no frame in flight uses, or None."""
        used = [frame.queries for frame in (*self._resolving, *self._drawing)]
        for first in (used[-1].stop, 0) if used else (0,):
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

    def _read(self, frame: _TimedFrame) -> Timings:
        with backend.mapped(frame.buffer, 8 * len(frame.queries)) as data:
            stamps = data.cast("Q").tolist()
        ticks = [stamps[start - frame.queries.start + end] for start in frame.starts for end in (0, 1)]
        self._free.append(frame.buffer)
        earlier, self._latest_tick = self._latest_tick, ticks[0]
        return timings_from_ticks(frame.number, frame.cpu_ms, frame.labels, ticks, self._period, earlier)


def _count_ready(frames: deque[_TimedFrame], wait: bool = False) -> int:
    """Returns how many frames at the head of the queue have finished waiting. With `wait`, it blocks until all have."""
    count = next(
        (n for n, frame in enumerate(frames) if not (wait or backend.has_resolved(frame.awaited))), len(frames)
    )
    for frame in islice(frames, count):
        frame.awaited.sync_wait()  # which also raises the error of one that has failed
    return count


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
