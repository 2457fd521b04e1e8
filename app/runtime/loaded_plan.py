"""A plan that is loaded on the GPU, and the running of one frame of it."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from time import perf_counter
from typing import TYPE_CHECKING

from ..errors import FileError
from ..graph.compiler.plan import FrameBytes, Plan
from ..graph.faults import Fault, PresetError
from .schedule import Schedule
from .temporal import HistoryDependencies

if TYPE_CHECKING:
    from ..gpu.device import GpuView
    from ..gpu.executor import Executor
    from ..gpu.program import Externals, Program


@dataclass(frozen=True, eq=False)
class LoadedPlan:
    """A plan with its GPU objects, and with what decides which of its passes a frame runs."""

    program: Program
    schedule: Schedule
    history: HistoryDependencies

    @staticmethod
    def of(program: Program) -> LoadedPlan:
        return LoadedPlan(program, Schedule(program.plan), HistoryDependencies(program.plan))

    @property
    def plan(self) -> Plan:
        return self.program.plan

    def run(
        self,
        executor: Executor,
        values: FrameBytes,
        idle: Collection[int] = (),
        *,
        externals: Externals | None = None,
        target: GpuView | None = None,
        everything: bool = False,
        started: float | None = None,
    ) -> int:
        """Submits the passes that are out of date, or `everything`, and returns how many there were."""
        try:
            running = self.schedule.advance(values, executor.pool.contents, executor.submits + 1, everything, idle)
            executor.run(self.program, running, values, externals or {}, target, started or perf_counter())
        except BaseException:
            executor.pool.contents.clear()  # the schedule has counted on passes that never ran
            raise
        return len(running)

    def streams_fit(self, time: float) -> bool:
        """Whether the footage at this time has the layout that the plan's streamed textures were made for."""
        for stream in self.program.streams:
            try:
                if not stream.source.fits(time):
                    return False
            except FileError as error:
                raise PresetError([Fault(str(error), stream.node)]) from error
        return True
