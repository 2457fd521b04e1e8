"""Measures the length of a GPU timestamp's tick against the CPU's clock, for when wgpu does not tell it.

Timestamps count ticks: a nanosecond each on some GPUs, and tens of nanoseconds on others. wgpu-native can convert them
itself, but only if it is asked to before the process's first adapter, which is too late for a product's own device.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from time import perf_counter_ns, sleep
from typing import NamedTuple
from weakref import WeakKeyDictionary

import wgpu

from . import backend

_TOLERANCE = 0.01  # the largest relative error of a measured period
_TIMEOUT_NS = 2_000_000_000
_PAUSE_SECONDS = 0.001  # between samples

_periods: WeakKeyDictionary[wgpu.GPUDevice, float | None] = WeakKeyDictionary()


class ClockSample(NamedTuple):
    """A GPU timestamp, and two readings of the CPU's clock that it was taken between."""

    before_ns: int
    tick: int
    after_ns: int


def measured_period(device: wgpu.GPUDevice) -> float | None:
    """Returns the nanoseconds in one tick of the device's timestamps, or None if they could not be measured.

    The first call for a device blocks while it measures, for about two seconds at most once the GPU's queue is empty.
    """
    if device not in _periods:
        _periods[device] = period_from(_samples(device))
    return _periods[device]


def period_from(samples: Iterable[ClockSample]) -> float | None:
    """Returns the nanoseconds per tick as soon as the samples fix them within the tolerance, or None if they never do.

    Every pair of samples bounds the period from both sides, and more tightly the further apart the two are.
    """
    earlier: list[ClockSample] = []
    low, high = 0.0, math.inf
    for sample in samples:
        for other in earlier:
            if (ticks := sample.tick - other.tick) > 0:
                low = max(low, (sample.before_ns - other.after_ns) / ticks)
                high = min(high, (sample.after_ns - other.before_ns) / ticks)
        if low > high or (earlier and sample.tick <= earlier[-1].tick):  # the counter stalled or was reset: start again
            earlier, low, high = [], 0.0, math.inf
        elif high <= low * (1 + _TOLERANCE):
            return 1.0 if low <= 1 <= high else (low + high) / 2
        earlier.append(sample)
    return None


def _samples(device: wgpu.GPUDevice) -> Iterator[ClockSample]:
    """Yields the timestamp of one empty render pass after another, until the timeout."""
    usage = wgpu.BufferUsage
    queries = device.create_query_set(type="timestamp", count=2)
    resolved = device.create_buffer(size=16, usage=usage.QUERY_RESOLVE | usage.COPY_SRC)
    readable = device.create_buffer(size=16, usage=usage.MAP_READ | usage.COPY_DST)
    empty_pass = empty_render_pass(device)
    backend.wait_until_idle(device)
    deadline = perf_counter_ns() + _TIMEOUT_NS
    while perf_counter_ns() < deadline:
        encoder = device.create_command_encoder()
        empty_pass.replay(encoder, None, backend.timestamp_writes(queries, 0, 1))
        before = perf_counter_ns()
        backend.submit(device.queue, encoder)
        backend.wait_until_idle(device)
        after = perf_counter_ns()
        encoder = device.create_command_encoder()  # Metal resolves zeros in the command buffer that wrote the queries
        backend.copy_timestamps(encoder, queries, range(2), resolved, readable)
        backend.submit(device.queue, encoder)
        backend.start_mapping(readable, 16).sync_wait()
        with backend.mapped(readable, 16) as data:
            tick = data.cast("Q")[0]
        yield ClockSample(before, tick, after)
        sleep(_PAUSE_SECONDS)


def empty_render_pass(device: wgpu.GPUDevice) -> backend.RasterRecording:
    """Returns a render pass that only clears a 1x1 texture, to carry a timestamp."""
    texture = device.create_texture(size=(1, 1, 1), format="rgba8unorm", usage=wgpu.TextureUsage.RENDER_ATTACHMENT)
    return backend.RasterRecording(texture.create_view(), None, ())
