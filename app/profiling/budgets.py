"""Tests a preset against its [budget], for `frameloom check` and `frameloom fit`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from ..errors import FrameloomError, warn
from ..gpu.timings import NO_TIMESTAMPS, Timings, notable_slowdown, percentiles, why_missing
from ..graph.document.model import Budget, Document
from ..graph.nodes.settings import Settings
from ..runtime.engine import Engine
from .measure import default_frames, measure


@dataclass(frozen=True)
class Limit:
    """One limit of a budget, with the time that was measured against it."""

    node: str  # empty for the whole frame
    allowed: float
    ms: float | None  # at p95 and at the GPU's full speed; None if it could not be measured
    slowdown: float | None  # how many times slower the GPU ran, if that is worth saying
    why_missing: str

    @property
    def is_met(self) -> bool:
        return self.ms is not None and self.ms <= self.allowed

    def in_words(self, where: str) -> str:
        """Reports the outcome in a line. `where` says what it was measured on, as in "at 640x360 on llvmpipe"."""
        subject = f"{self.node} is " if self.node else ""
        if self.ms is None:
            return f"{subject or 'the frame is '}not measured, as {self.why_missing}"
        outcome = f"{'within' if self.is_met else 'over'} budget: {self.ms:.2f} ms of {self.allowed:g} at p95, {where}"
        slow = f" at full speed (it ran {self.slowdown:.1f} times slower)" if self.slowdown else ""
        return subject + outcome + slow


def require_timestamps(engine: Engine, purpose: str) -> None:
    """Raises FrameloomError if the adapter cannot time passes. `purpose` starts its message."""
    if not engine.adapter.has_timestamps:
        raise FrameloomError(f"{purpose} on {engine.adapter.name}, as {NO_TIMESTAMPS}.")


def measure_limits(
    engine: Engine,
    document: Document,
    settings: Settings,
    budget: Budget,
    progress: Callable[[Sequence[int]], Iterable[int]] = iter,
) -> list[Limit]:
    """Measures a document as `bench` does, against each limit of a budget. That of the frame comes first."""
    require_timestamps(engine, "the budget cannot be checked")

    def frames_from(time: float) -> list[Timings]:
        return measure(engine, replace(document, time=time), settings, default_frames(engine), progress=progress)

    frames = frames_from(document.time)
    limits = [_limit("", budget.frame_ms, frames)] if budget.frame_ms else []
    for node_id, allowed in budget.nodes.items():
        timed = _running(node_id, frames)
        for time in document.key_times([node_id]):  # the node's keyframes may turn it on only later
            timed = timed or _running(node_id, frames_from(time))
        if timed:
            limits.append(_limit(node_id, allowed, timed))
        else:
            warn(f"{document.origin}: {node_id} runs no pass with these values, so its budget tests nothing.")
    return limits


def _limit(node_id: str, allowed: float, frames: list[Timings]) -> Limit:
    times = (frame.node_ms(node_id) if node_id else frame.gpu_ms for frame in map(Timings.at_full_speed, frames))
    return Limit(node_id, allowed, percentiles(times)["p95"], notable_slowdown(frames), why_missing(frames))


def _running(node_id: str, frames: list[Timings]) -> list[Timings]:
    """Returns the timings of the frames in which the node ran a pass."""
    return [frame for frame in frames if frame.passes_of(node_id)]
