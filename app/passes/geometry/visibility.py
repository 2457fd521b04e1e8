from __future__ import annotations

from ...graph.builder import Builder
from ...graph.node import Node
from ...graph.plan import Raster
from ...graph.ports import CAMERA, DEPTH, SCENE, TRIANGLE_IDS, Input, Output
from .draws import solid_draws


class Visibility(Node, type="visibility"):
    """Draws the scene once, to find which triangle each pixel sees and how far away it is."""

    scene = Input(SCENE)
    camera = Input(CAMERA)
    ids = Output(TRIANGLE_IDS, "A number for each triangle drawn; 0 where there is none.")
    depth = Output(DEPTH, "Metres along the view axis; 1e9 where there is nothing.")

    def build(self, passes: Builder) -> None:
        ids = passes.texture("ids", "r32uint", drawn=True)
        z_buffer = passes.texture("z_buffer", "depth32float", drawn=True)
        draws = solid_draws(passes.bundle(self.scene))
        passes.raster("geometry/raster", Raster(draws, z_buffer, ids), reads=[self.scene, self.camera])
        passes.provide(self.ids, ids)
        passes.offer_for_picking(ids, passes.bundle(self.scene))
        passes.compute(
            "geometry/depth", reads=[self.camera, {"z_buffer": z_buffer}], writes=[self.depth], label="depth"
        )
