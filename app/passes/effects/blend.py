from __future__ import annotations

from ...graph.nodes.builder import Readable
from ...graph.nodes.work import Raster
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
    Output,
    SceneAssets,
    SceneNode,
    Texture,
    param,
)
from ..lighting.lit import lighting_of, optional_maps
from ..raster.gbuffer import fill_gbuffer, scales_from, scales_input
from ..raster.hardware import blended_draws

_Z, _LIGHT = "(texel: vec2u) -> f32", "(texel: vec2u) -> vec4f"
# How a layer reads the depth of the layer in front of it, and the light of all those in front. The first has none.
_NEARER = {
    "nearer_z": Function(_Z, "return textureLoad(nearer_z_buffer, texel, 0);"),
    "nearer_light": Function(_LIGHT, "return textureLoad(nearer_stack, texel, 0);"),
}
_NOTHING_NEARER = {"nearer_z": Function(_Z, "return 2.0;"), "nearer_light": Function(_LIGHT, "return vec4f(0.0);")}


class Blend(SceneNode, type="blend", category=Categories.RESOLVE, draws_geometry=True):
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
        common = scales_from(passes, self.scales), shading.only("camera", "depth"), scene
        nearer: dict[str, Texture] = {}
        for number in range(1, self.layers + 1):
            ids = passes.texture(f"{number} ids", "r32uint", render_target=True)
            z_buffer = passes.texture(f"{number} z_buffer", "depth32float", render_target=True)
            before = nearer, _NEARER if nearer else _NOTHING_NEARER
            peel = Raster(blended_draws(scene), z_buffer, ids)
            passes.raster("effects/blend/peel", peel, reads=[common, before], label=f"{number} peel")
            if number == 1:
                passes.offer_for_picking(ids, scene)
            gbuffer = fill_gbuffer(passes, [common, {"ids": ids}], materials, str(number))
            stack = passes.texture(f"{number} stack", "rgba16float")
            reads: list[Readable] = [
                lighting_of(shading),
                before,
                gbuffer.textures,
                gbuffer.layers,
                optional_maps(gbuffer.textures["emissive"], None),
                {"z_buffer": z_buffer},
            ]
            passes.compute("effects/blend/layer", reads=reads, writes={"result": stack}, label=f"{number} lit")
            nearer = {"nearer_z_buffer": z_buffer, "nearer_stack": stack}
        passes.compute(
            "effects/blend/over", reads=[self.color, {"stack": stack}], writes=self.outputs.values(), label="over"
        )
