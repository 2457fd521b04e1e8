"""The recent frames' timings, arranged for the plot, the table and the nodes."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..graph.resources import Size
from ..graph.timings import PassLabel, Timings, percentiles

FRAMES_KEPT = 120

Percentiles = dict[str, float | None]


@dataclass(frozen=True)
class NodeTime:
    ms: float
    shared: bool  # with the other nodes of a fused run


class TimingLog:
    def __init__(self) -> None:
        self.passes: tuple[PassLabel, ...] = ()  # of the present plan; others are no longer shown
        self.size: Size = (0, 0)
        self._frames: deque[tuple[Size, Timings]] = deque(maxlen=FRAMES_KEPT)

    def __len__(self) -> int:
        return len(self._frames)

    def add(self, passes: tuple[PassLabel, ...], size: Size, timings: Timings | None) -> None:
        self.passes = passes
        if timings:
            self.size = size
            self._frames.append((size, timings))

    def heights(self) -> NDArray[np.float64]:
        """Passes x frames, and a last row for the time outside any pass. 0 did not run; NaN was not measured."""
        rows = {name: row for row, (name, _) in enumerate(self.passes)}
        heights = np.zeros((len(rows) + 1, len(self._frames)))
        for column, (_, timings) in enumerate(self._frames):
            for step in timings.passes:
                if step.name in rows:
                    heights[rows[step.name], column] = np.nan if step.ms is None else step.ms
            heights[-1, column] = np.nan if timings.outside_ms is None else timings.outside_ms
        return heights

    def by_pass(self) -> dict[str, Percentiles]:
        samples: dict[str, list[float | None]] = {name: [] for name, _ in self.passes}
        for timings in self._comparable():
            for step in timings.passes:
                samples.get(step.name, []).append(step.ms)
        return {name: percentiles(times) for name, times in samples.items()}

    def totals(self) -> dict[str, Percentiles]:
        """Of the frames in which the most of this plan's passes ran, as a cached frame says little of its cost."""
        names = {name for name, _ in self.passes}
        frames = [timings for timings in self._comparable() if all(step.name in names for step in timings.passes)]
        most = max((len(timings.passes) for timings in frames), default=0)
        whole = [timings for timings in frames if len(timings.passes) == most]
        return {
            "outside any pass": percentiles(timings.outside_ms for timings in whole),
            "GPU frame": percentiles(timings.gpu_ms for timings in whole),
            "CPU": percentiles(timings.cpu_ms for timings in whole),
        }

    def by_node(self, by_pass: dict[str, Percentiles]) -> dict[str, NodeTime]:
        times: dict[str, NodeTime] = {}
        for name, nodes in self.passes:
            if (median := by_pass[name]["p50"]) is not None:
                for node_id in nodes:
                    earlier = times.get(node_id, NodeTime(0, False))
                    times[node_id] = NodeTime(earlier.ms + median, earlier.shared or len(nodes) > 1)
        return times

    def _comparable(self) -> list[Timings]:
        """The frames that were drawn at the newest one's resolution."""
        return [timings for size, timings in self._frames if size == self.size]
