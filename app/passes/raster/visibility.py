from __future__ import annotations

from ...sdk import CAMERA, CULLING, DEPTH, SCENE, TRIANGLE_IDS, Builder, Categories, Input, Output, SceneNode
from .drawing import draw_scene, rasteriser_choice
from .hardware import HardwareRasteriser
from .target import camera_target


class Visibility(SceneNode, type="visibility", category=Categories.RASTER, draws_geometry=True):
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
        rasteriser = draw_scene(passes, target, self.culling, self.rasteriser)
        reads = target.reads, rasteriser.result_symbols()
        if isinstance(rasteriser, HardwareRasteriser) and (ids := rasteriser.ids):
            passes.provide(self.ids, ids)
            passes.compute("raster/depth", reads=reads, writes=[self.depth], label="depth")
        else:
            ids = passes.output(self.ids)
            writes = {"ids_out": ids, "depth_out": passes.output(self.depth)}
            passes.compute("raster/compute_raster/unpack", reads=reads, writes=writes, label="depth")
        passes.offer_for_picking(ids, target.scene)
