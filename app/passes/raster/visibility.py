from __future__ import annotations

from ...sdk import CAMERA, CULLING, DEPTH, SCENE, TRIANGLE_IDS, Builder, Categories, Input, Output, SceneNode
from .drawing import draw_visibility, rasteriser_choice
from .target import camera_target


class Visibility(
    SceneNode,
    type="visibility",
    category=Categories.RASTER,
    draws_geometry=True,
    title="Visibility Buffer",
    keywords=("rasterise", "rasterize", "depth prepass", "z-buffer", "triangle id", "v-buffer"),
):
    """Rasterises the scene once into a visibility buffer (Burns and Hunt 2013): a triangle id and a depth per pixel.

    Either the hardware rasteriser or a software (compute) rasteriser draws it.
    """

    scene = Input(SCENE)
    camera = Input(CAMERA)
    culling = Input(CULLING, "The culling policy. Without one, every triangle is drawn.", optional=True)
    ids = Output(TRIANGLE_IDS, "The visibility buffer: the id of the triangle at each pixel, or 0 where there is none.")
    depth = Output(DEPTH, "The linear depth, in metres along the view axis; 1e9 where nothing is drawn.")

    rasteriser: str = rasteriser_choice()

    def build(self, passes: Builder) -> None:
        target = camera_target(passes, passes.value(self.scene), passes.value(self.camera))
        ids, depth = draw_visibility(passes, target, self.culling, self.rasteriser)
        passes.provide(self.ids, ids)
        passes.provide(self.depth, depth)
        passes.offer_for_picking(ids, target.scene)
