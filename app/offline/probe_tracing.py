"""Traces the sites of a bake of probes.

A site is an irradiance probe, or a run of texels of a reflection probe; see shaders/gi/probes/sites.wgsl. A path is the
same at every hour, so each is traced once: it casts a shadow ray to every hour's sun, and ends in every hour's sky.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..graph.compiler.resolve import Graph
from ..graph.nodes.builder import Builder
from ..graph.nodes.frame import Frame
from ..graph.nodes.ports import COLOR, Output
from ..graph.nodes.resources import Resource
from ..graph.nodes.sizes import Fixed
from ..graph.nodes.symbols import Symbols
from ..passes.gi.baked import parse_hours
from ..passes.gi.bakes.model import DEPTH_SIDE
from ..passes.gi.tracer import Tracing
from ..runtime.engine import Engine
from ..scene.model import Floats
from ..sdk import Groups, Module, constants
from ..wgsl.layout import Struct
from .bake_tracing import BakeTracer, Lighting

RAYS, SLOTS = 1024, 16  # as in shaders/gi/probes/sites.wgsl
STEADY, NEARNESS, NOISE, FIRST_SUN = range(4)  # the runs of slots that shaders/gi/probes/gather.wgsl writes for a site

_ROUND = Struct("Round", sites="u32", number="u32", cube_side="u32")
_SITES_ON_A_GPU, _SITES_ON_THE_CPU = 1024, 64  # the most sites in one submission
_SKY_OUTPUT, _NIGHT_SKIES = 2, 3
_SKY_COLUMNS, _SKY_ROWS = 64, 48  # as in shaders/gi/probes/sky_cells.wgsl
_RUNS_A_GROUP = 4


class Daylights(NamedTuple):
    """The lights in which a batch's paths are traced at once. The first few may have a sun."""

    lightings: Sequence[Lighting]
    suns: int
    measures: Floats  # lightings x 3 x 4: the sun's direction and radius, its illuminance, and the sky's strength
    skies: Floats  # lightings x rows x columns x 4: the sky's luminance over its strength


class _ProbeTracingNode(Tracing):
    """The node that traces a batch of sites. It replaces the probes node in the graph, and so inherits its wires."""

    type_name = "probes"

    survey = Output(COLOR)
    light_sums = Output(COLOR)
    sky = Output(COLOR)

    batch: int  # the most sites in a batch
    hours: int  # the most lights that have a sun
    sites: Floats  # the current batch, with a row of four for each site
    number: int  # which round of paths this is
    cube_side: int  # the side of a reflection probe's map; 0 for irradiance probes
    daylights: Daylights

    def build(self, passes: Builder) -> None:
        live: dict[str, Resource] = {
            "sites": passes.dynamic_buffer("sites", self.batch, _ProbeTracingNode.padded_sites),
            "round": passes.uniform(_ROUND, lambda node, _: {**vars(node), "sites": len(node.sites)}),
        }
        world = self.traced_scene(passes, animated=False), live
        survey = passes.texture("survey", "rgba32float", Fixed(DEPTH_SIDE**2, self.batch))
        passes.compute("gi/probes/survey", reads=[world], writes={"result": survey}, label="survey")
        passes.provide(self.survey, survey)

        sky = passes.texture("sky", "rgba32float", Fixed(_SKY_COLUMNS, _SKY_ROWS + 1))
        passes.compute("gi/probes/sky", reads=[self.light], writes={"result": sky}, label="sky")
        passes.provide(self.sky, sky)

        skies = self.hours + _NIGHT_SKIES
        struct = Struct("Daylights", suns="u32", skies="u32", measures=f"array<vec4f, {3 * skies}>")
        lights: Symbols = {
            "daylights": passes.uniform(struct, _ProbeTracingNode.daylight_uniforms),
            "skies": passes.dynamic_buffer("skies", skies * _SKY_COLUMNS * _SKY_ROWS, _ProbeTracingNode.padded_skies),
            "gi/tracer/suns": Module.at("gi/probes/suns"),
            **constants(HOURS=self.hours),
        }
        found = passes.texture("paths", "rgba32uint", Fixed(RAYS, self.batch), layers=3 + -(-self.hours // 4))
        passes.compute("gi/probes/paths", reads=[world, lights], writes={"result": found}, label="paths")
        runs = FIRST_SUN + self.hours + skies
        sums = passes.texture("sums", "rgba32float", Fixed(runs * SLOTS, self.batch))
        groups = Groups(-(-runs // _RUNS_A_GROUP), self.batch)
        passes.compute(
            "gi/probes/gather", reads=[world, lights, {"found": found}], writes={"result": sums}, threads=groups
        )
        passes.provide(self.light_sums, sums)

    def padded_sites(self, frame: Frame) -> Floats:
        return np.pad(self.sites, ((0, self.batch - len(self.sites)), (0, 0)))

    def padded_skies(self, frame: Frame) -> Floats:
        return self._for_every_sky(self.daylights.skies)

    def daylight_uniforms(self, frame: Frame) -> dict[str, Any]:
        _, suns, measures, _ = self.daylights
        return {"suns": suns, "skies": len(measures), "measures": self._for_every_sky(measures)}

    def _for_every_sky(self, rows: Floats) -> Floats:
        padded = np.zeros((self.hours + _NIGHT_SKIES, *rows.shape[1:]), np.float32)
        padded[: len(rows)] = rows
        return padded.reshape(-1, 4)


class ProbeTracer(BakeTracer):
    """Traces the scene that is wired to a probes node, from up to `batch` sites at a time."""

    def __init__(self, engine: Engine, graph: Graph, node_id: str) -> None:
        self.batch = _SITES_ON_THE_CPU if engine.adapter.is_cpu else _SITES_ON_A_GPU
        hours = len(parse_hours(graph.nodes[node_id].value_of("hours")))
        super().__init__(engine, graph, node_id, _ProbeTracingNode(batch=self.batch, hours=hours))

    def survey(self, points: Floats, reaches: Floats) -> Floats:
        """Traces a depth map from each point. Returns sites x texels x 4, as gi/probes/survey.wgsl writes it."""
        return self.start_survey(np.column_stack([points, reaches]), number=0, cube_side=0)()[: len(points)]

    def daylights(self, by_day: Sequence[Lighting], by_night: Sequence[Lighting]) -> Daylights:
        """Measures the sun and the sky in each light. Only those `by_day` are traced with their sun."""
        lightings = [*by_day, *by_night]
        pictures = np.array([self.start_output(_SKY_OUTPUT, np.zeros((0, 4)), each)() for each in lightings])
        measures, luminances = pictures[:, -1, :3], pictures[:, :-1]
        strengths = np.maximum(measures[:, 2], 1e-20)
        if self.recipes[0].environment:  # the paths then find a panorama's own light, which is the same at every hour
            return Daylights(lightings, len(by_day), measures, np.ones_like(luminances) / strengths[0])
        return Daylights(lightings, len(by_day), measures, luminances / strengths[:, None, None])

    def light(self, sites: Floats, lights: Daylights, number: int, cube_side: int) -> Callable[[], Floats]:
        """Starts to trace round `number` of paths from each site.

        Returns a function that waits for sites x runs x slots x 4, as shaders/gi/probes/gather.wgsl writes it.
        """
        result = self.start_light(sites, lights.lightings[0], number=number, cube_side=cube_side, daylights=lights)
        runs = FIRST_SUN + lights.suns + len(lights.lightings)
        return lambda: result()[: len(sites), : runs * SLOTS].reshape(-1, runs, SLOTS, 4)
