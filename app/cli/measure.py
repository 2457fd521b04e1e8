"""Times every pass of a moving frame, for `bench` and `check`."""

from __future__ import annotations

from time import perf_counter

from ..engine import Engine
from ..graph.document import Document
from ..graph.frame import FRAMES_PER_SECOND
from ..graph.plan import Settings
from ..graph.timings import Timings
from ..passes.light.daylight import Daylight
from .console import with_progress

_SUN_HOURS_A_SECOND = 0.02


def default_frames(engine: Engine) -> int:
    return 8 if engine.adapter.is_cpu else 300


def measure(
    engine: Engine, document: Document, settings: Settings, frames: int, counted: list[dict[str, float]] | None = None
) -> list[Timings]:
    """Each frame is waited for, so none is slowed by the one before. Its CPU time includes moving the sun.

    Each frame's counters are added to `counted`, outside its time.
    """
    warm_up = 1 if engine.adapter.is_cpu else 30
    measured = []
    for number in with_progress(range(-warm_up, frames), "frame"):
        started, seconds = perf_counter(), max(number, 0) / FRAMES_PER_SECOND
        engine.load(_with_sun_moved(document, seconds), settings)
        timings = engine.draw_and_wait(document.time + seconds, document.seed, everything=True, started=started)
        if timings and number >= 0:
            measured.append(timings)
            if counted is not None:
                counted.append(engine.counters())
    return measured


def _with_sun_moved(document: Document, seconds: float) -> Document:
    for node_id, entry in document.nodes.items():
        if isinstance(entry.node, Daylight):
            document = document.with_values(node_id, hour=(entry.node.hour + _SUN_HOURS_A_SECOND * seconds) % 24)
    return document
