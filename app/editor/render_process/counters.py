"""Keeps the GPU's counters, such as the triangles drawn, up to date without holding up the frames."""

from __future__ import annotations

import math
from time import monotonic

from ...graph.compiler.plan import Plan
from ...profiling.reports import Workload
from ...runtime.engine import Engine
from ...runtime.queries import Counting

_MOVING_INTERVAL_SECONDS = 0.25  # counting takes passes of its own, and nobody reads a number more often


class Counters:
    """The workload of one plan, with the latest counters that the GPU has given for it."""

    def __init__(self, engine: Engine) -> None:
        self.plan: Plan = engine.plan
        self.workload = self._counted = Workload.of(engine)
        self.are_stale = True  # the scene has been drawn since the last count
        self._engine = engine
        self._counting: Counting | None = None
        self._started_at = -math.inf

    def start(self, is_moving: bool) -> None:
        """Starts a count if one is needed, and the engine's last frame still has this plan."""
        last = self._engine.last_frame
        is_due = not is_moving or monotonic() - self._started_at > _MOVING_INTERVAL_SECONDS
        if self.are_stale and is_due and last and last.plan is self.plan:
            self.are_stale, self._started_at = False, monotonic()
            self._counting = Counting(self._engine)

    def counted(self) -> Workload | None:
        """Returns the workload with its counters, or None while a count is on its way."""
        if counting := self._counting:
            if not counting.ready:
                return None
            self._counting = None
            self._counted = self.workload.having_drawn([counting.result()])
        return self._counted
