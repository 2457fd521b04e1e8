from __future__ import annotations

from ...graph.nodes.params import count_choice
from ...sdk import CAMERA, CULLING, DEPTH, SCENE, TRIANGLE_IDS, Builder, Categories, Input, Output, SceneNode, param
from .drawing import draw_multisampled, draw_visibility, rasteriser_choice
from .fragments import MOST_SIDE
from .target import camera_target


class Visibility(
    SceneNode,
    type="visibility",
    category=Categories.RASTER,
    draws_geometry=True,
    title="Visibility Buffer",
    keywords=(
        "rasterise",
        "rasterize",
        "depth prepass",
        "z-buffer",
        "triangle id",
        "v-buffer",
        "msaa",
        "multisampling",
        "anti-aliasing",
    ),
):
    """Rasterises the scene once into a visibility buffer (Burns and Hunt 2013): a triangle id and a depth per pixel.

    Either the hardware rasteriser or a software (compute) rasteriser draws it. With four samples it is also the
    multisample anti-aliasing (MSAA) of the nodes that shade it.
    """

    scene = Input(SCENE)
    camera = Input(CAMERA)
    culling = Input(CULLING, "The culling policy. Without one, every triangle is drawn.", optional=True)
    ids = Output(TRIANGLE_IDS, "The visibility buffer: the id of the triangle at each pixel, or 0 where there is none.")
    depth = Output(DEPTH, "The linear depth, in metres along the view axis; 1e9 where nothing is drawn.")

    samples: int = count_choice(
        1,
        4,
        quality=(4, 1),
        label="MSAA samples",
        doc="The samples of visibility in each pixel. 4 is multisample anti-aliasing (MSAA), which shades each "
        "triangle in a pixel once, and needs no earlier frame.",
    )
    highlights: float = param(
        2.0,
        range=(0, 60_000),
        slider=(0, 8),
        label="Highlight limit",
        at_zero="None",
        doc="The brightness, where 1 is white, above which a part of a pixel counts for less in MSAA's mean, so that a "
        "highlight's edge stays smooth after tone mapping. 0 gives the plain mean.",
    )
    rasteriser: str = rasteriser_choice()

    def inactive(self) -> dict[str, str]:
        return {"highlights": "It applies only with 4 MSAA samples."} if self.samples == 1 else {}

    def build(self, passes: Builder) -> None:
        samples = self.samples
        if samples > 1 and max(passes.pixels()) > MOST_SIDE:
            passes.warn(f"{passes.node_id}: MSAA is off, as the picture is over {MOST_SIDE:,} pixels a side.")
            samples = 1
        target = camera_target(passes, passes.value(self.scene), passes.value(self.camera), samples=samples)
        if samples > 1:
            ids, depth = draw_multisampled(passes, target, self.culling, self.rasteriser, passes.params())
        else:
            ids, depth = draw_visibility(passes, target, self.culling, self.rasteriser)
        passes.provide(self.ids, ids)
        passes.provide(self.depth, depth)
        passes.offer_for_picking(ids, target.scene)
