"""Traces the light of a lightmap's texels, in batches, through shaders/gi/lightmaps."""

from __future__ import annotations

from itertools import product

import numpy as np

from ...graph.compiler.resolve import Graph
from ...graph.nodes.builder import Builder
from ...graph.nodes.frame import Frame
from ...graph.nodes.ports import COLOR, Output
from ...graph.nodes.resources import Resource
from ...graph.nodes.sizes import Fixed
from ...graph.nodes.symbols import Module
from ...graph.nodes.work import Groups
from ...passes.gi.tracer import Tracing
from ...progress import counted, tell
from ...runtime.engine import Engine
from ...scene.model import Floats
from ...wgsl.layout import Struct
from ..bake_tracing import BakeTracer, Lighting
from .denoising import Layer, total_of
from .texels import POINTS

_THREADS = 64  # as in shaders/gi/lightmaps/points.wgsl
_SURVEY_RAYS = 16  # from each point
_ROUND = Struct("Round", sites="u32", paths="u32", number="u32", ground_only="u32")
# The most texels in one submission, and the most paths for each. lavapipe ends a thread's loops if they run long.
_ON_A_GPU, _ON_THE_CPU = (8192, 4 * _THREADS), (1024, _THREADS)
_STEADY, _SUN, _SKY = range(3)  # the sources, in the order of the shader's results


class TexelTracingNode(Tracing):
    """The node that traces a batch of texels. It replaces the lightmaps node in the graph, and inherits its wires."""

    type_name = "lightmaps"

    survey = Output(COLOR)
    light_means = Output(COLOR)

    batch: int  # the most texels in a batch
    sites: Floats  # the current batch, as `Texels.points`
    paths: int  # for each texel
    number: int  # which round of paths this is
    ground_only: bool  # as in shaders/gi/lightmaps/escape.wgsl

    def build(self, passes: Builder) -> None:
        live: dict[str, Resource] = {
            "sites": passes.dynamic_buffer("sites", 2 * POINTS * self.batch, TexelTracingNode.padded_sites),
            "round": passes.uniform(_ROUND, lambda node, _: {**vars(node), "sites": len(node.sites)}),
        }
        world = self.traced_scene(passes, animated=False), live, {"gi/tracer/escape": Module.at("gi/lightmaps/escape")}
        survey = passes.texture("survey", "rgba32float", Fixed(POINTS, self.batch))
        groups = Groups(POINTS * self.batch // _THREADS)
        passes.compute("gi/lightmaps/survey", reads=[world], writes={"result": survey}, label="survey", threads=groups)
        passes.provide(self.survey, survey)
        means = passes.texture("means", "rgba32float", Fixed(6, self.batch))
        passes.compute("gi/lightmaps/paths", reads=[world], writes={"result": means}, threads=Groups(self.batch))
        passes.provide(self.light_means, means)

    def padded_sites(self, frame: Frame) -> Floats:
        missing = self.batch - len(self.sites)
        return (np.pad(self.sites, ((0, missing), (0, 0), (0, 0))) if missing else self.sites).reshape(-1, 4)


class TexelTracer(BakeTracer):
    """Traces the scene that is wired to a lightmaps node."""

    def __init__(self, engine: Engine, graph: Graph, node_id: str) -> None:
        self._batch, self._most_paths = _ON_THE_CPU if engine.adapter.is_cpu else _ON_A_GPU
        super().__init__(engine, graph, node_id, TexelTracingNode(batch=self._batch))
        if any(recipe.hours and not recipe.environment for recipe in self.recipes[:1]):
            self.night["ground"] = Lighting(12)  # that of the physical sky, whose light follows the sun's strength

    def survey(self, points: Floats) -> Floats:
        """What shaders/gi/lightmaps/survey.wgsl finds for each point of each texel, as texels x POINTS x 4."""
        batches, met = self._batches(points), np.empty((len(points), POINTS, 4), np.float32)
        for batch in counted("Finding buried texels", batches, len(batches)):
            result = self.start_survey(points[batch], paths=_SURVEY_RAYS, number=0, ground_only=False)
            met[batch] = result()[: batch.stop - batch.start]
        return met

    def layers(self, hours: tuple[float, ...], samples: int, points: Floats) -> list[Layer]:
        """Traces every layer of a bake, with those of `night` last. No texel's result depends on another's."""
        by_day = [("day", Lighting(hour)) for hour in hours or (None,)]
        steps, layers = [*by_day, *self.night.items()], list[Layer]()
        for step, (name, lighting) in enumerate(steps):
            sources = self._sources(points, lighting, name == "ground", samples, step, len(steps))
            if name != "day":
                layers.append(sources[_STEADY if lighting.has_lamps else _SKY])
                continue
            steady = sources[_STEADY].scaled(1 / len(by_day))  # every hour's paths find it
            layers[:1] = [total_of([*layers[:1], steady])]
            layers += sources[_SUN:] if hours else []
        return layers

    def _sources(
        self, points: Floats, lighting: Lighting, ground_only: bool, samples: int, step: int, steps: int
    ) -> list[Layer]:
        """Traces the texels in one light, as that `step` of the work. Returns the steady light, the sun's and sky's."""
        rounds = -(-samples // self._most_paths)
        paths = -(-samples // (rounds * _THREADS)) * _THREADS
        jobs = list(product(self._batches(points), range(step * rounds, (step + 1) * rounds)))
        started = (
            self.start_light(points[batch], lighting, paths=paths, number=number, ground_only=ground_only)
            for batch, number in jobs
        )
        means, ahead = np.zeros((3, 8, len(points)), np.float32), next(started)
        for done, (batch, _) in enumerate(jobs):
            tell("Baking lightmaps", int(100 * (step + done / len(jobs)) / steps), 100)
            result, ahead = ahead, next(started, ahead)  # each job is added up while the GPU traces the next
            means[..., batch] += result()[: batch.stop - batch.start].reshape(-1, 3, 8).transpose(1, 2, 0) / rounds
        variances = np.maximum(means[:, 3] - means[:, :3].sum(axis=1) ** 2, 0) / (rounds * paths - 1)
        return [Layer(own[:3].copy(), own[4:7].copy(), each) for own, each in zip(means, variances, strict=True)]

    def _batches(self, points: Floats) -> list[slice]:
        return [slice(start, min(start + self._batch, len(points))) for start in range(0, len(points), self._batch)]
