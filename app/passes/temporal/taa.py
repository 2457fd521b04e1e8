from __future__ import annotations

from ...graph.nodes.builder import Readable
from ...sdk import (
    CAMERA,
    COLOR,
    DEPTH,
    LUMINANCE,
    VELOCITY,
    Builder,
    Categories,
    Input,
    Output,
    SceneNode,
    param,
    switch,
)


class Taa(
    SceneNode,
    type="taa",
    category=Categories.RESOLVE,
    title="Anti-Aliasing (TAA)",
    keywords=("antialiasing", "temporal", "aa", "jaggies", "smooth edges", "jitter"),
):
    """Temporal anti-aliasing (TAA), after Karis 2014, with variance clipping (Salvi 2016).

    It smooths edges and noise by jittering the camera through eight sub-pixel positions, and blending each frame with
    the reprojected history.
    """

    color = Input(LUMINANCE)
    camera = Input(CAMERA)
    depth = Input(DEPTH)
    velocity = Input(
        VELOCITY,
        "The motion vectors that reproject the history. Without them, everything is taken to stand still.",
        optional=True,
    )
    reactive = Input(COLOR, "The reactive mask: where its red is 1, the history counts for little.", optional=True)
    resolved = Output(LUMINANCE, like=color, name="color")

    feedback: float = param(
        0.9,
        range=(0, 0.98),
        label="History weight",
        doc="The weight of the history in the blend while anything moves. The frames of a still picture are averaged "
        "equally.",
    )
    tolerance: float = param(
        1.25,
        range=(0.25, 4),
        label="Clip tolerance",
        doc="The width of variance clipping: how far the history may be from the mean of a pixel's neighbourhood, in "
        "standard deviations. Lower values leave less ghosting and more flicker.",
    )

    linear_stills: bool = switch(
        False,
        doc="Averages the frames of a still picture as light, as a path tracer does, so that glints keep their energy. "
        "Off, they are averaged under a tone curve, which gives very bright things smoother edges.",
    )

    def build(self, passes: Builder) -> None:
        passes.ask_for_jitter()
        resolved, seen = passes.output(self.resolved), passes.texture("seen", "r32uint")
        history = {
            "last_color": passes.previous(resolved, swapped=True),
            "last_seen": passes.previous(seen, swapped=True),
        }
        optional = map(passes.reader, (self.velocity, self.reactive))
        reads: list[Readable] = [self.color, self.camera, self.depth, history, *optional]
        passes.compute("temporal/taa", reads=reads, writes={"color_out": resolved, "seen_out": seen})
