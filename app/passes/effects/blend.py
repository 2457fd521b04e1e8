from __future__ import annotations

from ...graph.nodes.builder import Readable
from ...graph.nodes.symbols import Symbols
from ...scene.geometry import BatchKey
from ...sdk import (
    LUMINANCE,
    MASK,
    SCENE,
    SHADING,
    Builder,
    Categories,
    Function,
    Input,
    Module,
    Output,
    SceneAssets,
    SceneNode,
    Texture,
    param,
)
from ..lighting.lit import lighting_of, optional_maps
from ..raster.drawing import draw_scene, rasteriser_choice
from ..raster.fragments import has_fragment_colors
from ..raster.gbuffer import fill_gbuffer, for_pixels, scales_from, scales_input
from ..raster.target import camera_target
from .layer_edges import blended, with_smooth_edges

_Z, _LIGHT = "(texel: vec2u) -> f32", "(texel: vec2u) -> vec4f"
# How a layer reads the depth of the layer in front of it, and the light of all those in front. The first has none.
_NEARER = {
    "nearer_z": Function(
        _Z,
        "if textureLoad(nearer_ids, texel, 0).r == 0u { return 0.0; }\n"
        "return bitcast<f32>(textureLoad(nearer_reached, texel, 0).z);",
    ),
    "nearer_light": Function(_LIGHT, "return textureLoad(nearer_stack, texel, 0);"),
}
_PEELING: Symbols = {"raster/peeling": Module.at("effects/blend/peel")}
_NOTHING_NEARER = {"nearer_z": Function(_Z, "return 2.0;"), "nearer_light": Function(_LIGHT, "return vec4f(0.0);")}


class Blend(
    SceneNode,
    type="blend",
    category=Categories.RESOLVE,
    draws_geometry=True,
    title="Transparency",
    keywords=("alpha blend", "oit", "order-independent transparency", "depth peeling", "translucency"),
):
    """Order-independent transparency (OIT) by depth peeling (Everitt 2001), for alpha-blended materials.

    Each layer is lit as opaque surfaces are, and the layers are composited over the picture. In a scene with no such
    material it runs no pass.
    """

    color = Input(LUMINANCE)
    shading = Input(SHADING, "The lighting context, which lights each layer.")
    scene = Input(SCENE)
    scales = scales_input()
    result = Output(LUMINANCE, like=color, name="color")
    reactive = Output(
        MASK,
        "The reactive mask for TAA: how much of each pixel the blended surfaces cover. It is empty if the scene "
        "has none.",
        neutral=True,
    )

    layers: int = param(
        4,
        range=(1, 16),
        structural=True,
        quality=(8, 4, 2, 1),
        doc="The number of depth-peeling layers: how many blended surfaces a pixel can show, nearest first.",
    )
    rasteriser: str = rasteriser_choice()

    def build(self, passes: Builder) -> None:
        scene = passes.value(self.scene)
        assets = scene.info_as(SceneAssets)
        materials = [
            each for each in assets.geometry.materials if BatchKey.of(each, assets.packing.glass_apart).blended
        ]
        if not materials:
            passes.provide(self.result, passes.image(self.color))
            return
        shading = passes.value(self.shading)
        camera, scales = shading.only("camera", "depth"), scales_from(passes, self.scales)
        stack = passes.texture("stack", "rgba16float")
        nearer: dict[str, Texture] = {}
        for number in range(1, self.layers + 1):
            part, before = passes.part(str(number)), (nearer, _NEARER if nearer else _NOTHING_NEARER)
            target = camera_target(part, scene, (camera, before, _PEELING), "blended")
            rasterised = draw_scene(part, target, None, self.rasteriser).result_symbols()
            layer = {"ids": part.texture("ids", "r32uint"), "reached": part.texture("reached", "rgba32uint")}
            part.compute("effects/blend/unpack", reads=[target.reads, rasterised], writes=layer, label="unpack")
            if nearer:
                stack = stack.next_version(f"{stack.first.name} {number}")
            else:
                nearest = layer["ids"]
            gbuffer = fill_gbuffer(passes, [scales, camera, scene, layer], materials, str(number), sparse=True)
            maps = optional_maps(gbuffer.textures["emissive"], None)
            reads: Readable = lighting_of(shading), layer, gbuffer.textures, gbuffer.layers, maps
            for_pixels(part, "effects/blend/layer", reads, {"stack": stack}, "lit", sparse=True)
            nearer = {"nearer_ids": layer["ids"], "nearer_reached": layer["reached"], "nearer_stack": stack}
        passes.offer_for_picking(nearest, scene)
        layers = {"stack": stack, "ids": nearest}
        passes.compute("effects/blend/over", reads=[self.color, layers], writes=self.outputs.values(), label="over")
        if has_fragment_colors(color := passes.image(self.color)):
            surfaces, batches = blended(stack, nearest), target.batches
            passes.provide(
                self.result, with_smooth_edges(passes, color, surfaces, scene, batches, camera, self.rasteriser)
            )
