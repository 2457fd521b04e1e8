"""A log of recent frames' timings, with the statistics that the plot, the table and the canvas show."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...gpu.timings import Timings, notable_slowdown, percentiles
from ...graph.document.model import Document
from ...graph.nodes.sizes import Size
from ...profiling.reports import TOTALS, Workload, summarize

FRAMES_KEPT = 1200
FRAMES_COUNTED = 120  # statistics cover at most this many recent frames
_SIZES_KEPT = 4  # for example that at rest, and the lower ones of a moving picture

Percentiles = dict[str, float | None]


@dataclass(frozen=True)
class NodeTime:
    """A node's GPU time, as the canvas shows it."""

    ms: float  # the sum of the medians of the node's passes, at the GPU's full speed
    shared: bool  # the time includes other nodes that are fused into the same pass
    cached: bool = False  # the last frame ran none of the node's passes
    over_budget: bool = False


@dataclass(frozen=True)
class _LoggedFrame:
    """One frame's timings, with the resolution and the revision of the document that they belong to."""

    size: Size
    revision: int
    timings: Timings
    counters: Mapping[str, float] | None


class _PassHistory(NamedTuple):
    """A pass's latest times in one revision, each as measured and with its frame's slowdown."""

    revision: int
    samples: deque[tuple[float | None, float]]


class TimingLog:
    """A ring buffer of frame timings, oldest first.

    Its statistics are at the GPU's full speed, unless they are asked for as `measured`.
    """

    def __init__(self) -> None:
        self.workload = Workload()  # describes the current plan; only its passes are reported
        self.paused = False
        self.count = 0  # the number of frames ever added
        self._frames: deque[_LoggedFrame] = deque(maxlen=FRAMES_KEPT)
        self._revision = 0
        self._passes: dict[Size, dict[str, _PassHistory]] = {}  # by size, the latest last, and then by name

    def __len__(self) -> int:
        return len(self._frames)

    def __getitem__(self, index: int) -> Timings:
        return self._frames[index].timings

    def __iter__(self) -> Iterator[Timings]:
        return (frame.timings for frame in self._frames)

    def add(self, workload: Workload, timings: Timings | None) -> None:
        if not self.paused:
            self.workload = workload
            if timings:
                self._frames.append(_LoggedFrame(workload.size, self._revision, timings, workload.counters))
                self.count += 1
                self._add_passes(workload.size, timings)

    def note_edit(self) -> None:
        """Starts a new revision. A pass's earlier times count only until it has been timed in the new revision."""
        self._revision += 1

    def counters(self) -> list[Mapping[str, float] | None]:
        """Returns the latest counters that were known at each frame."""
        return [frame.counters for frame in self._frames]

    def slowdown(self) -> float | None:
        """Returns how many times longer than at full speed the latest whole frames took, if that is notable."""
        return notable_slowdown(self.whole_frames())

    def heights(self, start: int = 0, stop: int | None = None) -> NDArray[np.float64]:
        """Returns times in ms as a (passes + 1) x frames array, whose last row is the time outside any pass.

        A pass that did not run is 0, and one that was not measured is NaN.
        """
        rows = {name: row for row, (name, _) in enumerate(self.workload.passes)}
        frames = list(islice(self._frames, start, stop))
        heights = np.zeros((len(rows) + 1, len(frames)))
        for column, frame in enumerate(frames):
            for step in frame.timings.passes:
                if step.name in rows:
                    heights[rows[step.name], column] = np.nan if step.ms is None else step.ms
            outside = frame.timings.outside_ms
            heights[-1, column] = np.nan if outside is None else outside
        return heights / [frame.timings.slowdown for frame in frames]

    def by_pass(self, *, measured: bool = False) -> dict[str, Percentiles]:
        """Returns each pass's percentiles, from the latest revision in which it ran, however long ago that was."""
        known = self._passes.get(self._frames[-1].size, {}) if self._frames else {}
        samples = {name: known[name].samples if name in known else () for name, _ in self.workload.passes}
        return {
            name: percentiles(ms if measured else ms and ms / slowdown for ms, slowdown in each)
            for name, each in samples.items()
        }

    def cached(self) -> set[str]:
        """Returns the names of the passes that the last frame did not have to run."""
        return {name for name, _ in self.workload.passes} - {step.name for step in self[-1].passes} if self else set()

    def whole_frames(self) -> list[Timings]:
        """Returns the latest frames that ran most of the plan, as a cached frame says little about the plan's cost."""
        names = {name for name, _ in self.workload.passes}
        frames = [frame for frame in self._comparable() if all(step.name in names for step in frame.timings.passes)]
        revision = max((frame.revision for frame in frames if 2 * len(frame.timings.passes) > len(names)), default=None)
        recent = [frame.timings for frame in frames if revision in (None, frame.revision)]
        most = max((len(timings.passes) for timings in recent), default=0)
        return [timings for timings in recent if len(timings.passes) == most]

    def totals(self, *, measured: bool = False) -> dict[str, Percentiles]:
        """Returns the percentiles of each whole-frame total, by its name."""

        def total(timings: Timings, key: str) -> float | None:
            ms: float | None = getattr(timings, key)
            return ms if measured or ms is None or key == "cpu_ms" else ms / timings.slowdown

        whole = self.whole_frames()
        return {name: percentiles(total(timings, key) for timings in whole) for name, key in TOTALS.items()}

    def by_node(self, by_pass: dict[str, Percentiles], document: Document) -> dict[str, NodeTime]:
        """Sums the passes' times for each node and group, and checks the sum of their p95 times against its budget."""
        passes: dict[str, list[tuple[str, bool]]] = {}  # by node: each pass's name, and whether it runs others too
        for name, nodes in self.workload.passes:
            holders = Counter(holder for node_id in nodes for holder in (node_id, *document.around(node_id)))
            for node_id, count in holders.items() if by_pass[name]["p50"] is not None else ():
                passes.setdefault(node_id, []).append((name, count < len(nodes)))
        cached, allowed = self.cached(), document.budget.nodes if document.budget else {}
        return {
            node_id: NodeTime(
                sum(by_pass[name]["p50"] or 0 for name, _ in own),
                shared=any(is_shared for _, is_shared in own),
                cached=all(name in cached for name, _ in own),
                over_budget=sum(by_pass[name]["p95"] or 0 for name, _ in own) > allowed.get(node_id, np.inf),
            )
            for node_id, own in passes.items()
        }

    def summary(self, document: Document) -> dict[str, Any]:
        """Returns the timing table's contents in the format of `frameloom bench --json`."""
        frames = [replace(frame, groups=document.contents) for frame in self.whole_frames()]
        summary = summarize(self.workload, frames)
        for times, by_pass in ((summary, self.by_pass(measured=True)), (summary["at_full_speed"], self.by_pass())):
            times["passes"] = [{**step, **by_pass[step["name"]]} for step in times["passes"]]
        return summary

    def _add_passes(self, size: Size, timings: Timings) -> None:
        known = self._passes[size] = self._passes.pop(size, {})
        for step in timings.passes:
            if step.name not in known or known[step.name].revision != self._revision:
                known[step.name] = _PassHistory(self._revision, deque(maxlen=FRAMES_COUNTED))
            known[step.name].samples.append((step.ms, timings.slowdown))
        if len(self._passes) > _SIZES_KEPT:
            del self._passes[next(iter(self._passes))]

    def _comparable(self) -> list[_LoggedFrame]:
        """Returns the recent frames that have the newest frame's resolution, oldest first."""
        alike = (frame for frame in reversed(self._frames) if frame.size == self._frames[-1].size)
        return list(islice(alike, FRAMES_COUNTED))[::-1]
