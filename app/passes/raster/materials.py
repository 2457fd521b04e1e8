from __future__ import annotations

from ...graph.nodes.builder import Readable
from ...graph.nodes.contract import PortValue
from ...graph.nodes.contracts.lighting import LayersState
from ...sdk import (
    CAMERA,
    COARSE_NORMAL,
    COLOR,
    DEPTH,
    GBUFFER,
    LAYERS,
    NORMAL,
    SCENE,
    SURFACE,
    TRIANGLE_IDS,
    Builder,
    Categories,
    Input,
    Output,
    SceneAssets,
    SceneNode,
    param,
    switch,
)
from .fragments import fragments_of
from .gbuffer import fill_gbuffer, with_extra_fragments


class Materials(
    SceneNode,
    type="materials",
    category=Categories.RASTER,
    draws_geometry=True,
    title="G-Buffer",
    keywords=("gbuffer", "deferred", "base pass", "albedo", "normals", "material pass", "aov"),
):
    """Fills the G-buffer from the visibility buffer, by evaluating the material of the triangle at each pixel.

    Each pixel's material is evaluated once, however much overdraw the scene has. Under MSAA, that is once for each
    triangle in the pixel.
    """

    scene = Input(SCENE)
    camera = Input(CAMERA)
    ids = Input(TRIANGLE_IDS, "The visibility buffer, drawn from the same scene.")
    depth = Input(DEPTH, "The depth that was drawn with the ids, to pass on as part of `gbuffer`.", optional=True)
    gbuffer = Output(GBUFFER, "The depth and all the outputs below, on one wire.")
    albedo = Output(COLOR, "The base colour.")
    normal = Output(NORMAL, "The shading normal in view space, with the normal map applied.")
    face_normal = Output(COARSE_NORMAL, "The triangle's geometric normal in view space, which shadows need.")
    surface = Output(SURFACE, "The material's ambient occlusion, roughness and metallic.")
    emissive = Output(COLOR, "The emitted light, in cd/m².")
    layers = Output(LAYERS, "The G-buffer's layers for the material extensions that the scene uses, such as clearcoat.")

    bumps: float = param(1.0, range=(0, 4), label="Normal strength", doc="Scales the strength of every normal map.")
    occlusion: float = param(
        1.0, range=(0, 1), label="AO strength", doc="Scales the strength of every material's ambient occlusion map."
    )
    emission: float = param(
        1.0,
        range=(0, 60_000),
        slider=(0, 20_000),
        doc="Scales every material's emission. glTF gives emission in cd/m², and it takes thousands to show in "
        "daylight.",
    )
    extensions: bool = switch(
        True,
        structural=True,
        quality=(True, False),
        doc="Evaluates clearcoat, sheen, specular, iridescence, anisotropy and diffuse transmission. Off, every opaque "
        "surface has only glTF's core material.",
    )

    def build(self, passes: Builder) -> None:
        passes.expect_same_scene(self.ids, self.scene)
        scales = {"scales": passes.params()}
        materials = passes.info(self.scene, SceneAssets).geometry.materials
        gbuffer = fill_gbuffer(passes, [self.scene, self.camera, self.ids, scales], materials, layered=self.extensions)
        if fragments := fragments_of(passes.image(self.ids)):
            reads: Readable = self.scene, self.camera, scales
            gbuffer = with_extra_fragments(passes, gbuffer, reads, fragments, materials, layered=self.extensions)
        for name, texture in gbuffer.textures.items():
            passes.provide(self.outputs[name], texture)
        members = {**gbuffer.layers, **scales}
        layers = PortValue(LAYERS, passes.node_id, members, state=lambda node, _: LayersState(node.emission))
        passes.provide(self.layers, layers)
        depth = {"depth": image} if (image := passes.optional_image(self.depth)) else {}
        passes.provide_value(self.gbuffer, {**gbuffer.textures, **depth, "layers": layers})
