"""Runs the baker's shaders on batches of sites, through the same compiler and executor as any frame.

A site is an irradiance probe, or a run of texels of a reflection probe; see shaders/gi/probes/sites.wgsl.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..graph.compiler.resolve import Graph
from ..graph.compiler.stages import compile_graph
from ..graph.nodes.builder import Builder
from ..graph.nodes.contracts.daylight import DaylightState
from ..graph.nodes.contracts.lighting import LAMP_SCALE, LIGHTS, LampsState, LightState, Site
from ..graph.nodes.contracts.scene import SCENE, SceneAssets
from ..graph.nodes.frame import Frame
from ..graph.nodes.ports import COLOR, Output, Socket
from ..graph.nodes.resources import Resource
from ..graph.nodes.sizes import Fixed
from ..passes.gi.bakes.model import DEPTH_SIDE
from ..passes.gi.bakes.recipe import Recipe
from ..passes.gi.tracer import Tracing
from ..passes.lighting.daylight import Daylight
from ..passes.lighting.sun import hour_of_setting
from ..passes.scene.lamplight import with_lit_lamps
from ..passes.scene.posing import provide_scene
from ..runtime.engine import Engine
from ..runtime.loaded_plan import LoadedPlan
from ..runtime.temporal import Accumulation, AccumulationMode, HistoryDependencies
from ..scene.model import Floats
from ..sdk import SceneNode
from ..wgsl.layout import Struct

RAYS, SLOTS = 1024, 16  # as in shaders/gi/probes/sites.wgsl
_ROUND = Struct("Round", sites="u32", number="u32", cube_side="u32")
_SITES_ON_A_GPU, _SITES_ON_THE_CPU = 2048, 64  # the most sites in one submission
_TWILIGHT = -2  # the sun's elevation, in degrees, at which the skies of dawn and dusk are baked
_SURVEY, _LIGHT, _LAMPLIGHT = range(3)  # the tracer's plans


class Lighting(NamedTuple):
    """The light in which one or more of a bake's layers are traced."""

    hour: float | None  # None for no daylight
    has_night: bool = False  # the sky has its twilight and its glow at night
    has_lamps: bool = False  # the lamps that come on at dusk are lit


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


class _LitLamps(SceneNode):
    """A scene with its lamps lit, as if it had been loaded so, and their light at its full strength."""

    type_name = "scene"

    scene = Output(SCENE)
    lights = Output(LIGHTS)

    assets: SceneAssets

    def build(self, passes: Builder) -> None:
        provide_scene(passes, self.scene, self.assets, lambda node, _: node.assets.scene.pose(0), {})
        scale = {"lamp_scale": passes.uniform(LAMP_SCALE, lambda *_: {"intensity": 1})}
        passes.provide_value(self.lights, scale, shader="lighting/lamps", state=lambda *_: LampsState(1))


class BakeTracer:
    """Traces the scene that is wired to a baked node, through a node `tracing` that surveys sites and lights them."""

    def __init__(self, engine: Engine, graph: Graph, node_id: str, tracing: Tracing) -> None:
        self._executor, self._node_id = engine.executor, node_id
        self._daylight_id = graph.wires[Socket(node_id, "light")].node
        traced = replace(graph, nodes={**graph.nodes, node_id: tracing})
        self._graphs = [replace(traced, result=Socket(node_id, port)) for port in tracing.outputs]
        settings = engine.settings(size=(16, 16))
        plans = [compile_graph(each, settings) for each in self._graphs]
        frame = plans[_SURVEY].frame(graph.nodes, 0).seen_by(node_id)
        self.assets = frame.info(Tracing.scene, SceneAssets)
        self.recipes: tuple[Recipe, ...] = frame.once(lambda node, frame: node.recipes(frame))
        light = frame.state(Tracing.light, LightState)
        self._sun_from = "environment" if light.site and light.site.has_pictured_sun else "hour"
        self.night: dict[str, Lighting] = {}  # the light of each of the bake's night layers
        if isinstance(light, DaylightState) and light.has_night and light.site and not light.is_dark:
            self.night |= _night_skies(light.site)
        if self.assets.scene.dimmer:
            self.night["lamps"] = Lighting(None, has_lamps=True)
            self._graphs.append(self._with_lit_lamps(self._graphs[_LIGHT]))
            plans.append(compile_graph(self._graphs[_LAMPLIGHT], settings))
        self._executor.load(plans)
        self._loaded = [LoadedPlan.of(program) for program in self._executor.programs]

    def _with_lit_lamps(self, graph: Graph) -> Graph:
        """The graph of only the daylight, the scene with its lamps lit, and the node that traces them."""
        tracer, daylight, lamps = self._node_id, self._daylight_id, f"{self._node_id} lamps"
        lit = _LitLamps(assets=replace(with_lit_lamps(self.assets.as_loaded), original=None))
        wires = {Socket(tracer, port): Socket(lamps, port) for port in _LitLamps.outputs}
        wires[Socket(tracer, "light")] = graph.wires[Socket(tracer, "light")]
        nodes = {daylight: graph.nodes[daylight], lamps: lit, tracer: graph.nodes[tracer]}
        return replace(graph, nodes=nodes, wires=wires)

    def start_survey(self, sites: Floats, **batch: Any) -> Callable[[], Floats]:
        """Starts on the tracing node's first output, with `batch` as its further values. The result waits for it."""
        return self._start(_SURVEY, sites, {}, **batch)

    def start_light(self, sites: Floats, lighting: Lighting, **batch: Any) -> Callable[[], Floats]:
        """As `start_survey`, for the node's second output in one light."""
        level = float(lighting.hour is not None)
        daylight: dict[str, Any] = {"hour": lighting.hour or 0.0, "sun": level, "sky": level}
        daylight |= {"environment_luminance": 10_000.0, "sun_from": self._sun_from, "metered": False}
        daylight |= {name: Daylight.params[name].default for name in ("moon", "moon_phase", "skyglow", "night_boost")}
        daylight["night"] = lighting.has_night
        which = _LAMPLIGHT if lighting.has_lamps else _LIGHT
        return self._start(which, sites, daylight, **batch)

    def _start(self, which: int, sites: Floats, daylight: dict[str, Any], **batch: Any) -> Callable[[], Floats]:
        nodes, loaded = dict(self._graphs[which].nodes), self._loaded[which]
        nodes[self._node_id] = nodes[self._node_id].replace(sites=sites, **batch)
        nodes[self._daylight_id] = nodes[self._daylight_id].replace(**daylight)
        frame = loaded.plan.frame(nodes, 0)
        values = Accumulation().values_for(
            HistoryDependencies(loaded.plan), frame, AccumulationMode.REFINE, everything=False
        )
        loaded.run(self._executor, values)
        return self._executor.start_reading(loaded.program)


class ProbeTracer(BakeTracer):
    """Traces the scene that is wired to a probes node, from up to `batch` sites at a time."""

    def __init__(self, engine: Engine, graph: Graph, node_id: str) -> None:
        self.batch = _SITES_ON_THE_CPU if engine.adapter.is_cpu else _SITES_ON_A_GPU
        super().__init__(engine, graph, node_id, _ProbeTracingNode(batch=self.batch))

    def survey(self, points: Floats, reaches: Floats) -> Floats:
        """Traces a depth map from each point. Returns sites x texels x 4, as gi/probes/survey.wgsl writes it."""
        return self.start_survey(np.column_stack([points, reaches]), number=0, cube_side=0)()[: len(points)]

    def light(self, sites: Floats, lighting: Lighting, number: int, cube_side: int) -> Callable[[], Floats]:
        """Starts to trace round `number` of paths from each site.

        Returns a function that waits for sites x 4 x slots x 4, as shaders/gi/probes/gather.wgsl writes it.
        """
        result = self.start_light(sites, lighting, number=number, cube_side=cube_side)
        return lambda: result()[: len(sites)].reshape(-1, 4, SLOTS, 4)


def _night_skies(site: Site) -> dict[str, Lighting]:
    dusk = hour_of_setting(_TWILIGHT, site.day, site.latitude)
    return {name: Lighting(hour, has_night=True) for name, hour in (("dawn", 24 - dusk), ("dusk", dusk), ("night", 0))}
