"""A graph's plans, loaded on the GPU: one with and one without each node that is dropped at its identity."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations
from typing import TYPE_CHECKING

from ..errors import GpuError
from ..graph.compiler.plan import Plan
from ..graph.compiler.plugin_faults import PluginShaderError
from ..graph.compiler.resolve import Graph
from ..graph.compiler.stages import compile_graph
from ..graph.faults import PresetError
from ..graph.nodes.resources import StreamSource
from ..graph.nodes.settings import Settings
from .loaded_plan import LoadedPlan

if TYPE_CHECKING:
    from ..gpu.executor import Executor


class Variants:
    """Compiles a graph's plans and loads them on an executor, in place of those that were there."""

    def __init__(self, executor: Executor) -> None:
        self.compute_refusal = ""  # what the driver said, if it has failed to build the compute rasteriser
        self.stream_time: float | None = None  # the `Settings.stream_time` of the loaded plans
        self.settings = Settings()  # those of the loaded plans
        self._executor = executor
        self._compute_is_faster: bool | None = None
        self._droppable: list[str] = []
        self._plans: dict[frozenset[str], LoadedPlan] = {}  # by the nodes that each leaves out
        self._sources: set[StreamSource] = set()

    @property
    def whole(self) -> Plan:
        """The plan that leaves no node out."""
        return self._plans[frozenset()].plan

    @property
    def loaded(self) -> list[LoadedPlan]:
        """Every loaded plan, the whole one first."""
        return list(self._plans.values())

    def for_graph(self, graph: Graph) -> LoadedPlan:
        """The plan that runs at the values that the graph's nodes have."""
        return self._plans[frozenset(name for name in self._droppable if graph.nodes[name].is_identity())]

    def suit(self, graph: Graph, time: float) -> bool:
        """Whether the loaded plans pass all their guards, for the values that the graph's nodes have at this time."""
        return self.whole.frame(graph.nodes, time).passes(self.whole.guards)

    def keeps_history(self, identity: int) -> bool:
        """Whether a loaded plan has this `HistoryDependencies.identity`, so that the history textures survive."""
        return any(each.history.identity == identity for each in self._plans.values())

    def load(self, graph: Graph, settings: Settings, autotune: Callable[[], bool]) -> None:
        """Compiles and loads the graph's plans. If that fails, the previous plans stay loaded.

        `autotune` says whether the compute rasteriser is the faster. It may run a benchmark, so it is called only if a
        node asks.
        """
        droppable, left_out = graph.droppable(), _subsets_left_out(graph)
        try:
            self._build([graph.without(names) for names in left_out], settings, autotune)
        except PluginShaderError as error:
            raise PresetError([error.as_fault(graph.nodes)]) from error
        self._plans = dict(zip(left_out, map(LoadedPlan.of, self._executor.programs), strict=True))
        sources = {stream.source for program in self._executor.programs for stream in program.streams}
        for source in self._sources - sources:
            source.close()
        self._droppable, self._sources, self.stream_time = droppable, sources, settings.stream_time
        self.settings = settings

    def compile(self, graph: Graph, time: float) -> Iterator[Plan]:
        """Yields the plans that `load` would make of another graph under the same settings. It loads none."""
        for names in _subsets_left_out(graph):
            yield from self._compile([graph.without(names)], replace(self.settings, time=time), self.compute_refusal)

    def close_files(self) -> None:
        for source in self._sources:
            source.close()

    def _build(self, graphs: list[Graph], settings: Settings, autotune: Callable[[], bool]) -> None:
        """Loads a plan of each graph. If the driver refuses them, retries without the compute rasteriser."""
        plans = self._compile(graphs, settings, self.compute_refusal)
        if any(plan.wants_autotune for plan in plans):
            self._compute_is_faster = autotune()
            plans = self._compile(graphs, settings, self.compute_refusal) if self._compute_is_faster else plans
        try:
            self._executor.load(plans)
        except GpuError as error:
            others = self._compile(graphs, settings, str(error))
            if [step.name for step in others[0].passes] == [step.name for step in plans[0].passes]:
                raise
            self._executor.load(others)
            self.compute_refusal = str(error)

    def _compile(self, graphs: list[Graph], settings: Settings, refusal: str) -> list[Plan]:
        if settings.compute_is_faster is None:
            settings = replace(settings, compute_is_faster=self._compute_is_faster)
        if refusal:
            settings = replace(settings, rasterises_in_compute=False, compute_refusal=refusal)
        return [compile_graph(graph, settings) for graph in graphs]


def _subsets_left_out(graph: Graph) -> list[frozenset[str]]:
    """The nodes that each of a graph's plans leaves out, starting with none."""
    droppable = graph.droppable()
    return [frozenset(names) for count in range(len(droppable) + 1) for names in combinations(droppable, count)]
