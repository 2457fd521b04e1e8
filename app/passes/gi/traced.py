"""What the nodes that trace indirect light in real time share: their parameters, and their passes up to the last.

Each cell of a grid over the picture traces one path in each frame. The probes guide its first ray toward the light,
and supply what lies beyond its last surface. The results are filtered over time and over similar neighbours.
"""

from __future__ import annotations

from functools import partial
from typing import Any

from ...graph.nodes.builder import Readable
from ...graph.nodes.contract import PortValue
from ...graph.nodes.symbols import Symbols
from ...graph.nodes.textures import blue_noise
from ...sdk import (
    SCENE,
    VELOCITY,
    Builder,
    Input,
    Module,
    ProbesInfo,
    SceneAssets,
    SceneNode,
    Screen,
    Struct,
    param,
    section,
)
from ..raster.gbuffer import unit_scales
from ..rays.bvh import lod_bias
from .tracer import real_time_scene

_GRID = Struct("TracedGrid", divisor="u32", probe_step="f32")
_STRIDE = Struct("Stride", cells="i32")


def _stride(number: int, *_: object) -> dict[str, int]:
    return {"cells": 2**number}


class TracedLight(SceneNode):
    """The base class of nodes that trace one lobe of each pixel's indirect light."""

    scene = Input(SCENE)
    velocity = Input(
        VELOCITY,
        "Motion vectors, to reproject earlier frames. Without them, everything is taken to stand still.",
        optional=True,
    )

    strength: float = param(1.0, range=(0, 1), doc="How much the traced light replaces that of the probes or the sky.")
    rows: int = param(
        540,
        range=(8, 8192),
        slider=(135, 2160),
        structural=True,
        quality=(1080, 720, 540, 360, 270),
        label="Traced rows",
        doc="About how many rows of pixels trace a path. In a taller picture, each small square shares one.",
    )
    bounces: int = param(
        12,
        range=(1, 32),
        quality=(12, 2, 1),
        label="Max bounces",
        doc="The most surfaces on a path. With a bake, it ends sooner, in the probes, once it is in the open.",
    )
    frames: int = param(
        32,
        range=(8, 4096),
        slider=(8, 256),
        structural=True,
        label="Frames to settle",
        doc="How many frames a still picture is the mean of. More leave less noise.",
    )
    candidates: int = param(
        8,
        range=(1, 64),
        slider=(1, 32),
        quality=(16, 8, 4),
        unit="directions",
        doc="How many directions a ray is chosen from, by their light in the probes. More leave less noise.",
    )
    smoothing: int = param(
        4,
        range=(0, 6),
        structural=True,
        unit="passes",
        doc="The passes of the spatial filter, each twice as wide as the last. More leave less noise, and less detail.",
    )
    feedback: float = param(
        0.94,
        range=(0, 0.98),
        label="History weight",
        doc="The weight of earlier frames while anything moves. More leaves less noise, and makes changing light lag.",
    )
    ceiling: float = param(
        64.0,
        range=(0.01, 60_000),
        slider=(1, 256),
        label="Clamp",
        doc="The most that one path off a rough surface may bring, as a multiple of white. Less removes fireflies, and "
        "some light with them.",
    )

    sections = (section("Noise", "frames", "candidates", "smoothing", "feedback", "ceiling", folded=True),)

    def traced_light(self, passes: Builder, ports: dict[str, PortValue], surfaces: Readable) -> Readable:
        """Adds the passes that trace and filter, and returns what gi/traced/upsample reads.

        `ports` has the camera and the light, and the lights, the probes and the layers if there are any. `surfaces`
        are the parts of the G-buffer that gi/traced/lobe reads, and may replace that module.
        """
        passes.ask_for_samples(self.frames)
        scene, probes, layers = passes.value(self.scene), ports.get("probes"), ports.get("layers")
        divisor = max(round(passes.pixels()[1] / self.rows), 1)
        sizes = {"divisor": divisor, "probe_step": probes.info_as(ProbesInfo).finest_spacing if probes else 0}
        grid: Symbols = {"grid": passes.uniform(_GRID, lambda *_: sizes, steady=True)}
        common = ports["camera"], surfaces, grid
        lighting = common, ports["light"], probes or ()

        def cells(name: str, **more: Any) -> Any:
            return passes.texture(name, "rgba32uint", Screen(divisor), **more)

        rays, guide, ends, found = cells("rays"), cells("guide"), cells("ends", layers=2), cells("found")
        reads: Readable = lighting, lod_bias(scene.info_as(SceneAssets)), {"blue_noise": blue_noise()}
        passes.compute("gi/traced/aim", reads=[reads], writes={"rays_out": rays, "guide_out": guide}, label="aim")

        world = real_time_scene(passes, scene, ports["light"], ports.get("lights"))
        scales = layers.only("scales") if layers else {"scales": unit_scales(passes)}
        own: Symbols = {"rays": rays, "gi/tracer/ending": Module.at("gi/traced/ending")}
        reads = world, scales, ports["camera"], grid, own
        passes.compute("gi/traced/paths", reads=[reads], writes={"ends_out": ends}, label="paths")

        history = {
            "last_found": passes.previous(found, swapped=True),
            "last_guide": passes.previous(guide, swapped=True),
        }
        reads = lighting, {"rays": rays, "guide": guide, "ends": ends}, history, passes.reader(self.velocity)
        passes.compute("gi/traced/gather", reads=[reads], writes={"result": found}, label="gather")
        for number in range(self.smoothing):
            stride = passes.uniform(_STRIDE, partial(_stride, number), steady=True)
            reads = common, {"found": found, "guide": guide, "stride": stride}
            found = cells(f"filtered {number + 1}")
            passes.compute("gi/traced/filter", reads=[reads], writes={"result": found}, label=f"filter {number + 1}")
        return common, {"found": found, "guide": guide}
