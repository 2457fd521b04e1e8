from __future__ import annotations

from ...graph.nodes.contract import PortValue
from ...sdk import (
    CAMERA,
    DEPTH,
    GBUFFER,
    LAYERS,
    LIGHT,
    LIGHTS,
    LUMINANCE,
    NORMAL,
    PROBES,
    SURFACE,
    Builder,
    Categories,
    Input,
    Output,
)
from .traced import TracedLight


class RayGi(
    TracedLight,
    type="ray_gi",
    is_technique=True,
    replaces="occlusion",
    category=Categories.LIGHTING,
    is_optional=True,
    title="Traced GI",
    keywords=("global illumination", "rtgi", "rtao", "final gather", "indirect diffuse", "bounce light", "ray-traced"),
):
    """Ray-traced indirect light, by a final gather over the probes, in place of ambient occlusion.

    It finds what probes are too coarse for: dark recesses, the shadows in a window's light, and the light that moving
    things block and reflect. Wire its outputs to the inputs of `lit` that have their names.
    """

    camera = Input(CAMERA)
    light = Input(LIGHT)
    lights = Input(LIGHTS, "The scene's lights. Without them, none of their light bounces.", optional=True)
    probes = Input(PROBES, "The baked light that paths end in. Without a bake, they end unlit.", optional=True)
    gbuffer = Input(GBUFFER, "The G-buffer, for the surfaces that the rays leave.", optional=True)
    depth = Input(DEPTH, within=gbuffer)
    normal = Input(NORMAL, within=gbuffer)
    face_normal = Input(NORMAL, within=gbuffer)
    surface = Input(SURFACE, within=gbuffer)
    layers = Input(
        LAYERS, "The G-buffer's layers, for anisotropy and the materials' scales.", optional=True, within=gbuffer
    )
    indirect = Output(LUMINANCE, "Each pixel's diffuse indirect light, and in alpha its confidence.", neutral=True)
    specular = Output(LUMINANCE, "The same for a rough specular lobe, from the same rays.", neutral=True)

    def build(self, passes: Builder) -> None:
        arriving = {name: passes.optional(port) for name, port in self.inputs.items()}
        ports = {name: value for name, value in arriving.items() if isinstance(value, PortValue)}
        surfaces = self.depth, self.normal, self.face_normal, self.surface, self.layers
        found = self.traced_light(passes, ports, surfaces)
        passes.compute("gi/traced/indirect", reads=[found], writes=[self.indirect, self.specular], label="upsample")
