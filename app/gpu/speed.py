"""Tells how much slower than its full speed a GPU is running, from the times of a small fixed reference pass.

A GPU lowers its clock when it is idle for much of the time, and every pass then stretches by about the same factor.
"""

from __future__ import annotations

import math
from statistics import median
from weakref import WeakKeyDictionary

import wgpu

from .backend import ComputeRecording, Step, own_shader_module

# Each round needs the one before, and none touches memory, so the time is a fixed number of clock cycles on any GPU.
_REFERENCE = """
const ROUNDS = 384u;

@group(0) @binding(0) var<storage, read_write> sink: vec4f;

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    var value = vec4f(0.1, 0.2, 0.3, 0.4) + f32(thread);
    for (var done = 0u; done < ROUNDS * group.x; done++) {
        value = fract(value.yzwx * 1.618 + value);
    }
    if all(value == vec4f(0.5)) {  // next to never, but the compiler has to keep the loop
        sink = value;
    }
}
"""
_LOAD_ROWS = 256

_WINDOW_MS = 250  # longer than the steps in which drivers raise the clock, which are 200 ms apart on NVIDIA's
_BUSY_SHARE = 0.8
_STEADY_RATIO = 1.03  # two times within this ratio count as the same speed
_FRESH_MS = 100  # the clock changes little within this time

_speeds: WeakKeyDictionary[wgpu.GPUDevice, Speed] = WeakKeyDictionary()


class ReferencePass:
    """The reference pass of one device, and the same work as a load for all of its cores."""

    def __init__(self, device: wgpu.GPUDevice) -> None:
        module = own_shader_module(device, "reference", _REFERENCE)
        self._pipeline = device.create_compute_pipeline(layout="auto", compute={"module": module})
        sink = device.create_buffer(size=16, usage=wgpu.BufferUsage.STORAGE)
        entries: list[wgpu.BindGroupEntry | dict[str, object]] = [{"binding": 0, "resource": {"buffer": sink}}]
        self._group = device.create_bind_group(layout=self._pipeline.get_bind_group_layout(0), entries=entries)
        # The last is the one to time. The first runs no round: the barrier between the two keeps out the frame's work.
        self.steps = self._step(1, 1, 1), self._step(2, 1, 1)

    def load(self, amount: int) -> Step:
        """Returns a pass that keeps the whole GPU busy, for a time in proportion to `amount`."""
        return self._step(2, _LOAD_ROWS, amount)

    def _step(self, x: int, y: int, z: int) -> Step:
        return ComputeRecording(self._pipeline, (x, y, z)), self._group


class Speed:
    """Follows one GPU's speed. All times are in milliseconds on the GPU's clock.

    Full speed is the speed at which the GPU settles while it is kept busy, so one that is held back by heat or by its
    power limit is not slow. Until it has been that busy, full speed is the fastest that has been seen.
    """

    def __init__(self) -> None:
        self.is_calibrated = False  # the GPU has been busy for long enough to show its full speed
        self._full_ms = self._present_ms = math.inf  # the reference pass's time at full speed, and now
        self._last = -math.inf, math.inf  # when the reference pass last ran, and its time
        self._window_start, self._busy_ms = -math.inf, 0.0
        self._window: list[float] = []  # the reference pass's times since `_window_start`
        self._busy_reference_ms = math.nan  # their median in the window before, if the GPU was busy in that

    @staticmethod
    def of(device: wgpu.GPUDevice) -> Speed:
        """Returns the one `Speed` that all of a device's timers share."""
        return _speeds.setdefault(device, Speed())

    @property
    def slowdown(self) -> float:
        """How many times longer work takes now than at full speed. It is exactly 1 within the measurement's noise."""
        ratio = self._present_ms / self._full_ms
        return ratio if ratio > _STEADY_RATIO else 1.0

    def note(self, start: float, end: float, reference_ms: float | None) -> None:
        """Takes note of when a frame ran, and of the time of the reference pass if it ran too."""
        if reference_ms is not None:
            (at, before), self._last = self._last, (end, reference_ms)
            # Another program can stretch one sample, which must not make a frame look faster than it is.
            self._present_ms = min(reference_ms, before) if abs(end - at) < _FRESH_MS else reference_ms
            if not self.is_calibrated:
                self._full_ms = min(self._full_ms, max(reference_ms, before))  # nor may one that is too short count
            self._window.append(reference_ms)
        self._busy_ms += end - start
        if not -_WINDOW_MS < end - self._window_start < _WINDOW_MS:  # it is negative if the counter was reset
            self._close_window(end)

    def _close_window(self, end: float) -> None:
        is_busy = self._window and 0 < _BUSY_SHARE * (end - self._window_start) < self._busy_ms
        typical = median(self._window) if is_busy else math.nan
        if 1 / _STEADY_RATIO < typical / self._busy_reference_ms < _STEADY_RATIO:
            self._full_ms, self.is_calibrated = typical, True
        self._window_start, self._busy_ms, self._window, self._busy_reference_ms = end, 0.0, [], typical
