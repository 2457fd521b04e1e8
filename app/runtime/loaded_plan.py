"""A plan that is loaded on the GPU, and the running of one frame of it."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from time import perf_counter
from typing import TYPE_CHECKING

from ..errors import FileError
from ..graph.compiler.evaluation import GraphFrame
from ..graph.compiler.plan import FrameBytes, Plan
from ..graph.faults import Fault, PresetError
from ..graph.nodes.resources import Stored
from .partial import PartialFrames
from .schedule import Schedule
from .temporal import HistoryDependencies

if TYPE_CHECKING:
    from ..gpu.device import GpuEncoder, GpuView
    from ..gpu.executor import Executor
    from ..gpu.program import Externals, Program


@dataclass(frozen=True, eq=False)
class LoadedPlan:
    """A plan with its GPU objects, and with what decides which of its passes a frame runs."""

    program: Program
    schedule: Schedule
    history: HistoryDependencies
    partial: PartialFrames | None  # None if the plan has no pass that can be redrawn in part

    @staticmethod
    def of(program: Program) -> LoadedPlan:
        plan, schedule = program.plan, Schedule(program.plan)
        partial = PartialFrames(plan, schedule) if plan.partial else None
        return LoadedPlan(program, schedule, HistoryDependencies(plan), partial)

    @property
    def plan(self) -> Plan:
        return self.program.plan

    @cached_property
    def accumulated(self) -> frozenset[Stored]:
        """The memory that carries samples from frame to frame, if a still picture takes several."""
        plan = self.plan
        steps = (step for step in plan.passes if not plan.histories.keys().isdisjoint((*step.reads, *step.writes)))
        return frozenset(plan.aliases[item] for step in steps for item in step.writes if self.history.samples > 1)

    def run(
        self,
        executor: Executor,
        values: FrameBytes,
        idle: Collection[int] = (),
        *,
        frame: GraphFrame | None = None,
        externals: Externals | None = None,
        target: GpuView | None = None,
        encoder: GpuEncoder | None = None,
        everything: bool = False,
        started: float | None = None,
    ) -> int:
        """Submits the passes that are out of date, or `everything`, and returns how many there were.

        Given the `frame` that the values are of, it leaves out the passes that are held, and redraws others in part.
        """
        contents, partial = executor.pool.contents, self.partial
        held = self.plan.hold.passes if self.plan.hold and frame and frame.held else ()
        try:
            intact = partial.intact(contents) if partial and not everything else ()
            running = self.schedule.advance(values, contents, executor.submits + 1, everything, idle, held)
            if partial:
                redraws = partial.advance(None if held else frame, values, self.schedule.stamps, running, intact)
                self.program.set_dispatches(redraws.groups)
                values = {**values, **redraws.values} if redraws.values else values
                running = [index for index in running if index not in redraws.skipped]
            executor.run(self.program, running, values, externals or {}, target, started or perf_counter(), encoder)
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
