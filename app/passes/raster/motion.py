from __future__ import annotations

from ...graph.nodes.velocity import MOTION_ORDER
from ...sdk import (
    CAMERA,
    DEPTH,
    SCENE,
    TRIANGLE_IDS,
    VELOCITY,
    Builder,
    Categories,
    Input,
    Output,
    SceneNode,
    constants,
)


class Motion(
    SceneNode,
    type="motion",
    category=Categories.RASTER,
    draws_geometry=True,
    title="Motion Vectors",
    keywords=("velocity", "vector pass", "velocity buffer"),
):
    """Motion vectors: how far each pixel's surface has moved on screen since the last frame.

    They cover the motion of the camera, of objects and of deforming meshes. If the node is bypassed, everything is
    taken to stand still.
    """

    scene = Input(SCENE)
    camera = Input(CAMERA)
    ids = Input(TRIANGLE_IDS, "The visibility buffer, drawn from the same scene.")
    depth = Input(DEPTH)
    velocity = Output(
        VELOCITY,
        "The motion vectors, in pixels to the right and down. With no last frame, as in a still render or after "
        "a cut, they are measured over 1/60 s.",
        neutral=True,
    )

    def build(self, passes: Builder) -> None:
        passes.expect_same_scene(self.ids, self.scene)
        deforms = constants(DEFORMS="interfaces/last_vertices" in passes.value(self.scene).members)
        order = {"motion_order": MOTION_ORDER}
        passes.compute("raster/motion", reads=[*self.inputs.values(), deforms, order], writes=[self.velocity])
