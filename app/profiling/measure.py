"""Times every pass over a run of animated frames, for `bench`, `check` and `frameloom.measure`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from time import perf_counter
from typing import Any, NamedTuple

from ..errors import warn
from ..gpu.timings import Timings, why_missing
from ..graph.document.model import Document
from ..graph.nodes.frame import FRAMES_PER_SECOND
from ..graph.nodes.params import Param
from ..graph.nodes.settings import Settings
from ..graph.nodes.traits import Role
from ..runtime.engine import Engine
from ..runtime.queries import gpu_counters
from .reports import Workload, summarize

FRAMES = Param("int", 300, "Frames to measure.", range=(1, 1_000_000))

_SUN_HOURS_A_SECOND = 0.02


def default_frames(engine: Engine) -> int:
    """Returns how many frames to measure by default, which is few on a CPU adapter."""
    return 8 if engine.adapter.is_cpu else 300


class Benchmark(NamedTuple):
    """The result of timing a document: each frame's times, what was drawn, and the summary of both."""

    frames: list[Timings]
    workload: Workload
    summary: dict[str, Any]
    counted: list[dict[str, float]]  # each frame's GPU counters


def benchmark(
    engine: Engine,
    document: Document,
    settings: Settings,
    count: int | None = None,
    progress: Callable[[Sequence[int]], Iterable[int]] = iter,
) -> Benchmark:
    """Measures `count` frames with their counters, and sums them up by pass and by group."""
    counted: list[dict[str, float]] = []
    frames = measure(engine, document, settings, count or default_frames(engine), counted, progress)
    if why := why_missing(frames):
        warn(f"GPU times are missing, as {why}.")
    workload = Workload.of(engine).having_drawn(counted)
    return Benchmark(frames, workload, summarize(workload, frames), counted)


def measure(
    engine: Engine,
    document: Document,
    settings: Settings,
    frames: int,
    counted: list[dict[str, float]] | None = None,
    progress: Callable[[Sequence[int]], Iterable[int]] = iter,
) -> list[Timings]:
    """Draws `frames` whole frames after a warm-up, with the time and the sun advancing, and returns their timings.

    Each frame is waited for, so that none is slowed by the one before. Its CPU time includes the edit that moves the
    sun. If `counted` is given, each frame's GPU counters are appended to it, outside the timed span.
    """
    warm_up = 1 if engine.adapter.is_cpu else 30
    measured = []
    for number in progress(range(-warm_up, frames)):
        timings = timed_frame(engine, document, settings, max(number, 0))
        if timings and number >= 0:
            measured.append(timings)
            if counted is not None:
                counted.append(gpu_counters(engine))
    return measured


def timed_frame(engine: Engine, document: Document, settings: Settings, number: int) -> Timings | None:
    """Draws every pass of the frame that has this number in a run of `measure`, and waits for its timings."""
    engine.executor.calibrate()
    started, seconds = perf_counter(), number / FRAMES_PER_SECOND
    engine.load(_with_sun_moved(document, seconds), settings)
    timings = engine.draw_and_wait(document.time + seconds, document.seed, everything=True, started=started)
    return timings and replace(timings, groups=document.contents)


def _with_sun_moved(document: Document, seconds: float) -> Document:
    for node_id in document.ids_of(Role.SUN):
        if node := document.nodes[node_id].node:
            document = document.with_values(node_id, hour=(node.value_of("hour") + _SUN_HOURS_A_SECOND * seconds) % 24)
    return document
