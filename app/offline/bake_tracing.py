"""Runs a baker's shaders on batches of sites, through the same compiler and executor as any frame."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from ..graph.compiler.resolve import Graph
from ..graph.compiler.stages import compile_graph
from ..graph.nodes.builder import Builder
from ..graph.nodes.contracts.daylight import DaylightState
from ..graph.nodes.contracts.lighting import LAMP_SCALE, LIGHTS, LampsState, LightState, Site
from ..graph.nodes.contracts.scene import SCENE, SceneAssets
from ..graph.nodes.ports import Output, Socket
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

_TWILIGHT = -2  # the sun's elevation, in degrees, at which the skies of dawn and dusk are baked
_SURVEY, _LIGHT, _LAMPLIGHT = 0, 1, -1  # the tracer's plans: one for each output of its node, and one with lamps lit


class Lighting(NamedTuple):
    """The light in which one or more of a bake's layers are traced."""

    hour: float | None  # None for no daylight
    has_night: bool = False  # the sky has its twilight and its glow at night
    has_lamps: bool = False  # the lamps that come on at dusk are lit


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
        return self.start_output(_LAMPLIGHT if lighting.has_lamps else _LIGHT, sites, lighting, **batch)

    def start_output(self, which: int, sites: Floats, lighting: Lighting, **batch: Any) -> Callable[[], Floats]:
        """As `start_light`, for any output by its index."""
        level = float(lighting.hour is not None)
        daylight: dict[str, Any] = {"hour": lighting.hour or 0.0, "sun": level, "sky": level}
        daylight |= {"environment_luminance": 10_000.0, "sun_from": self._sun_from, "metered": False}
        daylight |= {name: Daylight.params[name].default for name in ("moon", "moon_phase", "skyglow", "night_boost")}
        daylight["night"] = lighting.has_night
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


def _night_skies(site: Site) -> dict[str, Lighting]:
    dusk = hour_of_setting(_TWILIGHT, site.day, site.latitude)
    return {name: Lighting(hour, has_night=True) for name, hour in (("dawn", 24 - dusk), ("dusk", dusk), ("night", 0))}
