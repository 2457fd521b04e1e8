"""Writes timed frames in Chrome's trace event format, for Perfetto and chrome://tracing."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

from ..gpu.timings import Timings
from ..outputs import write_file

Event = dict[str, Any]

_PROCESS = 1
_GPU_PASSES, _GPU_FRAMES, _CPU = 1, 2, 3  # thread ids
_TRACKS = {_CPU: "CPU", _GPU_FRAMES: "GPU frames", _GPU_PASSES: "GPU passes"}  # from top to bottom
_LONGEST_PAUSE_MS = 100  # the editor may rest for minutes between two frames
_GAP_MS = 0.001  # keeps rounding from making two slices overlap


def write_trace(
    path: Path, frames: Sequence[Timings], counters: Sequence[Mapping[str, float] | None] = (), adapter: str = ""
) -> None:
    """Writes the frames' measured times, with any `counters` of each frame.

    The CPU's and the GPU's clocks are not synchronised. A frame's GPU work is therefore placed as early as it can have
    run: after its submit, and after the frame before.
    """
    events, cpu_start, cpu_end, gpu_end = list(_names(adapter)), 0.0, 0.0, 0.0
    for number, (frame, counted) in enumerate(zip_longest(frames, counters)):
        if number:
            interval = 1000 * (frame.started - frames[number - 1].started)
            cpu_start = min(max(cpu_start + interval, cpu_end + _GAP_MS), max(cpu_end, gpu_end) + _LONGEST_PAUSE_MS)
        cpu_end = cpu_start + frame.cpu_ms
        gpu_start = max(cpu_end, gpu_end + _GAP_MS)
        gpu_end = gpu_start + max((0, *((step.start_ms or 0) + (step.ms or 0) for step in frame.passes)))
        events.append(_slice(f"frame {number}", "cpu", _CPU, cpu_start, frame.cpu_ms, {"frame": number}))
        events += _gpu_slices(frame, number, gpu_start)
        events += _counters(frame, counted or {}, gpu_start)
    write_file(path, json.dumps({"traceEvents": events, "displayTimeUnit": "ms"}).encode())


def _names(adapter: str) -> Iterator[Event]:
    def metadata(name: str, track: int, values: Mapping[str, object]) -> Event:
        return {"name": name, "ph": "M", "pid": _PROCESS, "tid": track, "args": values}

    yield metadata("process_name", 0, {"name": f"Frameloom on {adapter}" if adapter else "Frameloom"})
    for order, (track, name) in enumerate(_TRACKS.items()):
        yield metadata("thread_name", track, {"name": name})
        yield metadata("thread_sort_index", track, {"sort_index": order})


def _gpu_slices(frame: Timings, number: int, start: float) -> Iterator[Event]:
    if frame.gpu_ms is not None:
        details = {"frame": number, "slowdown": frame.slowdown, "full_speed_ms": frame.gpu_ms / frame.slowdown}
        yield _slice(f"frame {number}", "frame", _GPU_FRAMES, start, frame.gpu_ms, details)
    for step in frame.passes:
        if step.ms is not None and step.start_ms is not None:
            about = {"frame": number, "nodes": list(step.nodes), "full_speed_ms": step.ms / frame.slowdown}
            yield _slice(step.name, "gpu", _GPU_PASSES, start + step.start_ms, step.ms, about)


def _counters(frame: Timings, counted: Mapping[str, float], at: float) -> Iterator[Event]:
    values = {
        "gpu_ms": frame.gpu_ms,
        "full_speed_ms": frame.gpu_ms and frame.gpu_ms / frame.slowdown,
        "slowdown": frame.slowdown,
        "cpu_ms": frame.cpu_ms,
        "passes_run": len(frame.passes),
        **counted,
    }
    for name, value in values.items():
        if value is not None:
            yield {"name": name, "ph": "C", "pid": _PROCESS, "ts": 1000 * at, "args": {"value": value}}


def _slice(name: str, category: str, track: int, start_ms: float, ms: float, details: Mapping[str, object]) -> Event:
    span = {"ts": 1000 * start_ms, "dur": 1000 * ms}  # in microseconds
    return {"name": name, "cat": category, "ph": "X", "pid": _PROCESS, "tid": track, **span, "args": details}
