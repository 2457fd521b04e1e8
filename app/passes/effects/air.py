"""Volumetric ray marching through a box, which the haze and steam nodes share."""

from __future__ import annotations

from typing import ClassVar

from ...graph.nodes.contract import PortValue
from ...graph.nodes.resources import UniformBlock
from ...sdk import (
    LUMINANCE,
    SCENE,
    SHADING,
    Builder,
    Image,
    Input,
    Output,
    PixelNode,
    SceneAssets,
    SceneNode,
    Screen,
    constants,
)
from ..lighting.lit import lighting_of
from ..raster.fragments import change_colors, has_fragment_colors
from ..scene.boxes import Boxed, box_block
from .bounds import confine_to_box

_FINE_UP_TO = 1200  # rows of the picture; above this height the march's resolution is halved again


class Air(Boxed, SceneNode, PixelNode):
    """The base of the nodes that ray march a volume at a reduced resolution, and composite it over the picture.

    A subclass has two shaders that are named after its type: `TYPE_march`, and the per-pixel function `TYPE`.
    """

    march_divisor: ClassVar[int]  # divides the picture's width and height, to give those of the march
    is_confined: ClassVar[bool] = False  # partial frames redraw only its box; `TYPE_march` must use `redrawn_texel`
    follows_fragments: ClassVar[bool] = False  # under MSAA it uses `TYPE_fragments` and `TYPE_resolved` instead

    color = Input(LUMINANCE)
    shading = Input(SHADING, "The lighting context, which lights the volume.")
    scene = Input(SCENE, "The scene in which `within` is looked up.")
    result = Output(LUMINANCE, like=color, name="color")

    def build(self, passes: Builder) -> None:
        assets = passes.info(self.scene, SceneAssets)
        box = self.box(passes, assets)
        if box is None:
            passes.provide(self.result, passes.image(self.color))
            return
        divisor = self.march_divisor * (1 if passes.specialise_on(lambda _, frame: frame.size[1] <= _FINE_UP_TO) else 2)
        corners, marched = box_block(passes, box, assets), passes.texture("marched", "rgba16float", Screen(divisor))
        shading = passes.value(self.shading)
        if self.is_confined:
            confine_to_box(passes, self.color, self.shading, box)
        reads = lighting_of(shading), passes.redrawing(), {"box": corners, **constants(DIVISOR=divisor)}
        passes.compute(f"{self.shader_name()}_march", reads=[reads], writes={"result": marched}, label="march")
        if self.follows_fragments and has_fragment_colors(color := passes.image(self.color)):
            hazy, shader = passes.texture("resolved", color.format), self.shader_name()
            change_colors(passes, f"{shader}_fragments", color, (reads, {"marched": marched}), hazy, "fragments")
            passes.per_pixel(f"{shader}_resolved", color, self.result, [hazy], function=f"{self.type_name}_resolved")
            return
        camera, depth = shading.member("camera", PortValue).member("camera", UniformBlock), shading["depth"]
        assert isinstance(depth, Image)
        passes.per_pixel(self.shader_name(), self.color, self.result, [camera, corners, depth, marched, f"{divisor}u"])
