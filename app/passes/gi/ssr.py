from __future__ import annotations

import math

from ...graph.nodes.builder import Readable
from ...graph.nodes.symbols import Symbols
from ...sdk import LUMINANCE, SHADING, VELOCITY, Builder, Categories, Input, Output, SceneNode, Screen, param, section
from ..raster.fragments import change_colors, per_fragment

_COARSEST_CELL, _CELLS_A_TILE = 64, 1376  # as in shaders/gi/ssr/pyramid.wgsl


class Ssr(
    SceneNode,
    type="ssr",
    category=Categories.RESOLVE,
    is_optional=True,
    title="Screen Reflections",
    keywords=("screen-space reflections", "reflection", "mirror", "glossy"),
):
    """Screen-space reflections (SSR) on glossy surfaces, ray-marched through a Hi-Z depth pyramid (Uludag 2014).

    Where a ray finds nothing on screen, the reflection of the probes or the sky stays.
    """

    color = Input(LUMINANCE)
    shading = Input(SHADING)
    velocity = Input(
        VELOCITY,
        "Motion vectors, to reproject earlier frames. Without them, everything is taken to stand still.",
        optional=True,
    )
    result = Output(LUMINANCE, like=color, name="color")
    reflection = Output(
        LUMINANCE,
        "A debug view of the reflections that were found, at half resolution, with their confidence in alpha.",
        neutral=True,
    )

    strength: float = param(
        1.0, range=(0, 1), doc="How much screen-space reflections replace those of the probes or the sky."
    )
    max_roughness: float = param(
        0.6,
        range=(0.05, 1),
        quality=(0.6, 0.45, 0.3),
        doc="The roughness at which screen-space reflections have faded out.",
    )
    thickness: float = param(
        0.01,
        range=(0.001, 1),
        slider=(0.001, 0.2),
        doc="How thick a surface in the depth buffer is taken to be, as a share of its depth.",
    )
    steps: int = param(
        80,
        range=(8, 256),
        quality=(80, 48, 24),
        label="Max steps",
        doc="The most steps that a ray takes before it gives up.",
    )
    edge_fade: float = param(
        0.06,
        range=(0, 0.5),
        doc="The width of the border in which reflections fade out, as a share of the picture's height.",
    )
    scatter: float = param(
        1.0,
        range=(0, 1),
        label="Ray scatter",
        doc="How far rays scatter over the reflection's lobe. At 0 all follow the mirror direction and only the filter "
        "blurs them, which has no noise for later frames to average.",
    )
    feedback: float = param(
        0.8,
        range=(0, 0.95),
        label="History weight",
        doc="The weight of earlier frames in the temporal filter of rough reflections.",
    )

    sections = (section("Quality", "steps", "thickness", "edge_fade", "scatter", "feedback", folded=True),)

    def build(self, passes: Builder) -> None:
        reads = passes.value(self.shading).only("camera", "depth", "gloss", "normal", "face_normal", "layers")
        # These two are buffers so that they can take the memory that the rasterisers have finished with.
        pyramid = passes.buffer(
            "pyramid", "vec2f", 8 * _CELLS_A_TILE * math.prod(passes.pixels(Screen(_COARSEST_CELL)))
        )
        rays = passes.buffer("rays", "vec4u", 16 * math.prod(passes.pixels(Screen(2))))
        threads = Screen(_COARSEST_CELL, (16, 16))
        passes.compute(
            "gi/ssr/pyramid_build",
            reads=[reads],
            writes={"result": pyramid},
            label="pyramid",
            threads=threads,
            on_screen=True,
        )
        passes.compute(
            "gi/ssr/trace",
            reads=[reads, self.color, {"pyramid": pyramid}],
            writes={"rays": rays},
            label="trace",
            threads=Screen(2),
            on_screen=True,
        )
        resolved = passes.texture("reflection", "rgba16float", Screen(2))
        found: Symbols = {"rays": rays, "last": passes.previous(resolved, swapped=True)}
        passes.compute(
            "gi/ssr/filter",
            reads=[reads, found, passes.reader(self.velocity)],
            writes={"result": resolved},
            label="filter",
        )
        color = passes.image(self.color)
        applied: Readable = reads, {"found": resolved, "rays": rays}, per_fragment(color, reads, "gloss", "normal")
        result = change_colors(passes, "gi/ssr/apply", color, applied, passes.output(self.result), "apply")
        passes.provide(self.result, result)
        passes.provide(self.reflection, resolved)
