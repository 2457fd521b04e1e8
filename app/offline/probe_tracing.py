"""Runs the baker's shaders on batches of sites, through the same compiler and executor as any frame.

A site is an irradiance probe, or a run of texels of a reflection probe; see shaders/gi/probes/sites.wgsl.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from ..graph.compiler.resolve import Graph
from ..graph.compiler.stages import compile_graph
from ..graph.nodes.builder import Builder
from ..graph.nodes.contracts.lighting import LightState
from ..graph.nodes.contracts.scene import SceneAssets
from ..graph.nodes.frame import Frame
from ..graph.nodes.ports import COLOR, Output, Socket
from ..graph.nodes.resources import Resource
from ..graph.nodes.sizes import Fixed
from ..passes.gi.bakes.model import DEPTH_SIDE
from ..passes.gi.probes import Probes
from ..passes.gi.tracer import Tracing
from ..runtime.engine import Engine
from ..runtime.loaded_plan import LoadedPlan
from ..runtime.temporal import Accumulation, AccumulationMode, HistoryDependencies
from ..scene.model import Floats
from ..wgsl.layout import Struct

RAYS, SLOTS = 1024, 16  # as in shaders/gi/probes/sites.wgsl
_ROUND = Struct("Round", sites="u32", number="u32", cube_side="u32")
_SITES_ON_A_GPU, _SITES_ON_THE_CPU = 1024, 64  # the most sites in one submission


class _ProbeTracingNode(Tracing):
    """The node that traces a batch of sites. It replaces the probes node in the graph, and so inherits its wires."""

    type_name = "probes"

    survey = Output(COLOR)
    light_sums = Output(COLOR)

    batch: int  # the most sites in a batch
    sites: Floats  # the current batch, with a row of four for each site
    number: int  # which round of paths this is
    cube_side: int  # the side of a reflection probe's map; 0 for irradiance probes

    def build(self, passes: Builder) -> None:
        live: dict[str, Resource] = {
            "sites": passes.dynamic_buffer("sites", self.batch, _ProbeTracingNode.padded_sites),
            "round": passes.uniform(_ROUND, lambda node, _: {**vars(node), "sites": len(node.sites)}),
        }
        world = self.traced_scene(passes, animated=False), live
        survey = passes.texture("survey", "rgba32float", Fixed(DEPTH_SIDE**2, self.batch))
        passes.compute("gi/probes/survey", reads=[world], writes={"result": survey}, label="survey")
        passes.provide(self.survey, survey)

        sun, sky, steady = (passes.texture(n, "rgba32float", Fixed(RAYS, self.batch)) for n in ("sun", "sky", "steady"))
        direct = passes.texture("direct", "rgba32uint", Fixed(RAYS, self.batch))
        writes = {"sun_out": sun, "sky_out": sky, "steady_out": steady, "direct_out": direct}
        passes.compute("gi/probes/paths", reads=[world], writes=writes, label="paths")
        sums = passes.texture("sums", "rgba32float", Fixed(4 * SLOTS, self.batch))
        traced = {"sunlight": sun, "skylight": sky, "steady": steady, "direct": direct}
        passes.compute(
            "gi/probes/gather", reads=[world, traced], writes={"result": sums}, threads=Fixed(SLOTS, self.batch)
        )
        passes.provide(self.light_sums, sums)

    def padded_sites(self, frame: Frame) -> Floats:
        return np.pad(self.sites, ((0, self.batch - len(self.sites)), (0, 0)))


class ProbeTracer:
    """Traces the scene that is wired to a probes node, from up to `batch` sites at a time."""

    def __init__(self, engine: Engine, graph: Graph, node_id: str) -> None:
        self.batch = _SITES_ON_THE_CPU if engine.adapter.is_cpu else _SITES_ON_A_GPU
        self._executor, self._node_id = engine.executor, node_id
        self._daylight_id = graph.wires[Socket(node_id, "light")].node
        self._graph = replace(graph, nodes={**graph.nodes, node_id: _ProbeTracingNode(batch=self.batch)})
        graphs = [replace(self._graph, result=Socket(node_id, port)) for port in _ProbeTracingNode.outputs]
        self._executor.load([compile_graph(each, engine.settings(size=(16, 16))) for each in graphs])
        self._loaded = [LoadedPlan.of(program) for program in self._executor.programs]
        frame = self._loaded[0].plan.frame(graph.nodes, 0).seen_by(node_id)
        self.assets = frame.info(Probes.scene, SceneAssets)
        self.recipes = frame.once(Probes.recipes)
        site = frame.state(Probes.light, LightState).site
        self._sun_from = "environment" if site and site.has_pictured_sun else "hour"

    def survey(self, points: Floats, reaches: Floats) -> Floats:
        """Traces a depth map from each point. Returns sites x texels x 4, as gi/probes/survey.wgsl writes it."""
        return self._run(0, np.column_stack([points, reaches]), {}, number=0, cube_side=0)

    def light(self, sites: Floats, hour: float | None, number: int, cube_side: int) -> Floats:
        """Traces round `number` of paths from each site, with no daylight if `hour` is None.

        Returns sites x 4 x slots x 4, as shaders/gi/probes/gather.wgsl writes it.
        """
        level = float(hour is not None)
        daylight: dict[str, Any] = {"hour": hour or 0.0, "sun": level, "sky": level, "environment_luminance": 10_000.0}
        daylight |= {"sun_from": self._sun_from, "metered": False}
        return self._run(1, sites, daylight, number=number, cube_side=cube_side).reshape(-1, 4, SLOTS, 4)

    def _run(self, which: int, sites: Floats, daylight: dict[str, Any], **batch: Any) -> Floats:
        nodes, loaded = dict(self._graph.nodes), self._loaded[which]
        nodes[self._node_id] = nodes[self._node_id].replace(sites=sites, **batch)
        nodes[self._daylight_id] = nodes[self._daylight_id].replace(**daylight)
        frame = loaded.plan.frame(nodes, 0)
        values = Accumulation().values_for(
            HistoryDependencies(loaded.plan), frame, AccumulationMode.REFINE, everything=False
        )
        loaded.run(self._executor, values)
        return self._executor.read(loaded.program)[: len(sites)]
