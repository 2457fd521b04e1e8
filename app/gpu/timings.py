"""The CPU and GPU times of a frame and its passes, and statistics over many frames."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import median, quantiles

PassLabel = tuple[str, tuple[str, ...]]  # a pass's name, and the ids of the nodes that it runs

PERCENTILES = ("p50", "p95", "p99")

NO_TIMESTAMPS = "the device has no timestamp-query feature"
NO_PERIOD = "this version of wgpu does not give the timestamp period, and it could not be measured"

_NOTABLE_SLOWDOWN = 1.1
_LONGEST_FRAME_MS = 600_000  # anything longer is a counter that wrapped or was reset


@dataclass(frozen=True)
class PassTiming:
    """The GPU time of one pass. `start_ms` and `ms` are both None if it could not be measured."""

    name: str
    nodes: tuple[str, ...]  # the ids of the nodes that the pass runs; several if they were fused
    start_ms: float | None  # from the start of the frame's first pass
    ms: float | None  # how long the pass took


@dataclass(frozen=True)
class Timings:
    """The times of one frame. `passes` lists only the passes that ran, and not any whose result was still valid."""

    frame: int  # counts the renderer's submits, from 0
    gpu_ms: float | None  # from the start of the first pass to the end of the last
    cpu_ms: float  # the CPU time spent in `submit`
    passes: tuple[PassTiming, ...]
    why_missing: str = ""  # the reason that any time is None; empty if all were measured
    groups: Mapping[str, tuple[str, ...]] = field(default_factory=dict, compare=False, repr=False)  # the nodes in each
    slowdown: float = 1.0  # how many times longer the GPU took than it would have at full speed; never below 1
    started: float = field(default=0.0, compare=False, repr=False)  # `time.perf_counter` as the frame's CPU time began

    def at_full_speed(self) -> Timings:
        """Returns these timings with every GPU time divided by `slowdown`, as a fully loaded GPU would give them.

        A GPU that is idle between frames lowers its clock. Use the result for budgets and comparisons.
        """
        if self.slowdown == 1:
            return self

        def scaled(ms: float | None) -> float | None:
            return None if ms is None else ms / self.slowdown

        passes = tuple(
            PassTiming(step.name, step.nodes, scaled(step.start_ms), scaled(step.ms)) for step in self.passes
        )
        return replace(self, gpu_ms=scaled(self.gpu_ms), passes=passes, slowdown=1.0)

    @property
    def outside_ms(self) -> float | None:
        """The GPU time between passes, or None if any time is missing."""
        measured = [step.ms for step in self.passes if step.ms is not None]
        if self.gpu_ms is None or len(measured) < len(self.passes):
            return None
        return max(self.gpu_ms - sum(measured), 0.0)

    def node_ms(self, node_id: str) -> float | None:
        """Returns the total GPU time of a node's or a group's passes, or None if none ran or one was not measured.

        A fused pass counts in full towards each of its nodes, and once towards a group.
        """
        times = [step.ms for step in self.passes_of(node_id)]
        return sum(filter(None, times)) if times and None not in times else None

    def passes_of(self, node_id: str) -> list[PassTiming]:
        """Returns the passes that ran a node, or any node inside a group."""
        nodes = self.groups.get(node_id, (node_id,))
        return [step for step in self.passes if any(name in nodes for name in step.nodes)]


def timings_from_ticks(
    frame: int,
    cpu_ms: float,
    labels: Sequence[PassLabel],
    ticks: Sequence[int],
    period_ns: float | None,
    after: int = 0,
) -> Timings:
    """Converts a frame's raw timestamps to `Timings`, leaving out implausible ones and saying why.

    `ticks` holds each pass's start and end in turn. A tick that is not later than `after` is zero or left over from an
    earlier frame. `period_ns` is the length of a tick, or None if that is unknown.
    """
    if period_ns is None:
        return Timings(frame, None, cpu_ms, tuple(PassTiming(*label, None, None) for label in labels), NO_PERIOD)
    scale = period_ns / 1e6
    spans = [
        (start, end) if after < start < end and (end - start) * scale < _LONGEST_FRAME_MS else None
        for start, end in zip(ticks[0::2], ticks[1::2], strict=True)
    ]
    origin = min((span[0] for span in spans if span), default=0)
    passes = tuple(
        PassTiming(*label, (span[0] - origin) * scale, (span[1] - span[0]) * scale)
        if span
        else PassTiming(*label, None, None)
        for label, span in zip(labels, spans, strict=True)
    )
    total = (max(span[1] for span in spans if span) - origin) * scale if spans and spans[0] and spans[-1] else None
    gpu_ms, why = total if total is not None and total < _LONGEST_FRAME_MS else None, ""
    if gpu_ms is None or None in spans:
        why = f"the driver gave timestamps that were {'out of order or unchanged' if any(ticks) else 'all zero'}"
    return Timings(frame, gpu_ms, cpu_ms, passes, why)


def notable_slowdown(frames: Sequence[Timings]) -> float | None:
    """Returns the frames' median slowdown if it is large enough to tell the user of, and otherwise None."""
    slowdown = median(frame.slowdown for frame in frames) if frames else 1
    return slowdown if slowdown >= _NOTABLE_SLOWDOWN else None


def why_missing(frames: Iterable[Timings]) -> str:
    """Returns the distinct reasons that these frames lack times, as one phrase, which is empty if none is missing."""
    return ", and ".join(dict.fromkeys(frame.why_missing for frame in frames if frame.why_missing))


def percentiles(samples: Iterable[float | None]) -> dict[str, float | None]:
    """Returns p50, p95 and p99 of the samples that are not None. Each is None if there is no such sample."""
    measured = [sample for sample in samples if sample is not None]
    if len(measured) < 2:
        return dict.fromkeys(PERCENTILES, measured[0] if measured else None)
    cuts = quantiles(measured, n=100, method="inclusive")
    return {"p50": cuts[49], "p95": cuts[94], "p99": cuts[98]}
