"""Times each pass on the GPU, and reads the times back without ever waiting for them."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from time import perf_counter

import wgpu

from ..graph.timings import PassLabel, Timings, timings_from_ticks
from . import backend
from .device import TIMESTAMPS_INSIDE_PASSES
from .recording import RasterRecording, Step, copy_timestamps, replay_joined, timestamp_writes

_QUERIES = 4096  # the most that WebGPU allows in a set
_FRAMES_IN_FLIGHT = 8


@dataclass
class _Reading:
    buffer: wgpu.GPUBuffer
    mapping: wgpu.GPUPromise[None]
    frame: int
    cpu_ms: float
    labels: Sequence[PassLabel]
    starts: Sequence[int]  # the query at which each began


class Timer:
    """Needs the device's `timestamp-query` feature."""

    def __init__(self, device: wgpu.GPUDevice) -> None:
        usage = wgpu.BufferUsage
        self._period = backend.nanoseconds_per_tick(device)
        self._queries = device.create_query_set(type="timestamp", count=_QUERIES)
        self._resolved = device.create_buffer(size=8 * _QUERIES, usage=usage.QUERY_RESOLVE | usage.COPY_SRC)
        self._free = [
            device.create_buffer(size=8 * _QUERIES, usage=usage.MAP_READ | usage.COPY_DST)
            for _ in range(_FRAMES_IN_FLIGHT)
        ]
        self._pending: deque[_Reading] = deque()
        self._latest_tick = 0
        self._starts: Sequence[int] = ()  # of the frame last encoded
        self._inside_passes = TIMESTAMPS_INSIDE_PASSES in device.features
        self._fence = _Fence(device) if "llvmpipe" in device.adapter.info["device"] else None

    def can_time(self, passes: int) -> bool:
        """False while the GPU is so far behind that every buffer is in use."""
        return bool(self._free) and 2 * passes <= _QUERIES

    def encode(self, encoder: wgpu.GPUCommandEncoder, steps: Sequence[Step]) -> None:
        self._starts = range(0, 2 * len(steps), 2)
        if self._fence:
            for index, (recording, group) in enumerate(steps):
                self._fence.stamp(encoder, self._queries, 2 * index)
                recording.replay(encoder, group, None)
                self._fence.stamp(encoder, self._queries, 2 * index + 1)
        elif self._inside_passes:
            self._starts = replay_joined(encoder, steps, self._queries)
        else:
            for index, (recording, group) in enumerate(steps):
                recording.replay(encoder, group, timestamp_writes(self._queries, 2 * index, 2 * index + 1))
        copy_timestamps(encoder, self._queries, self._starts[-1] + 2, self._resolved, self._free[0])

    def submitted(self, frame: int, labels: Sequence[PassLabel], started: float) -> None:
        buffer = self._free.pop(0)
        mapping = backend.start_mapping(buffer)
        self._pending.append(_Reading(buffer, mapping, frame, 1000 * (perf_counter() - started), labels, self._starts))

    def collect(self, wait: bool = False) -> list[Timings]:
        """The frames that have finished since the last call, oldest first."""
        finished = []
        while self._pending and (wait or backend.has_resolved(self._pending[0].mapping)):
            reading = self._pending.popleft()
            reading.mapping.sync_wait()
            stamps = memoryview(reading.buffer.read_mapped(0, 8 * (reading.starts[-1] + 2))).cast("Q")
            ticks = [tick for start in reading.starts for tick in (stamps[start], stamps[start + 1])]
            reading.buffer.unmap()
            self._free.append(reading.buffer)
            finished.append(
                timings_from_ticks(
                    reading.frame, reading.cpu_ms, reading.labels, ticks, self._period, self._latest_tick
                )
            )
            self._latest_tick = ticks[0]
        return finished


class _Fence:
    """Lavapipe 22 takes a timestamp when its rasteriser next gets to one, which a compute pass does not bring about.

    An empty render pass ahead of the timestamp, and another to carry it, do.
    """

    def __init__(self, device: wgpu.GPUDevice) -> None:
        usage = wgpu.TextureUsage.RENDER_ATTACHMENT
        view = device.create_texture(size=(1, 1, 1), format="rgba8unorm", usage=usage).create_view()
        self._empty_pass = RasterRecording(view, None, ())

    def stamp(self, encoder: wgpu.GPUCommandEncoder, queries: wgpu.GPUQuerySet, index: int) -> None:
        self._empty_pass.replay(encoder, None, None)
        self._empty_pass.replay(encoder, None, timestamp_writes(queries, index, None))
