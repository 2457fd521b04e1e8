"""The deferred shading node, and helpers for other nodes that shade with its WGSL."""

from __future__ import annotations

import math
from dataclasses import replace

from ...graph.nodes.builder import Readable
from ...graph.nodes.contract import PortValue
from ...graph.nodes.contracts.lighting import GLOSS
from ...graph.nodes.resources import FragmentList, Fragments
from ...graph.nodes.symbols import Symbol, Symbols
from ...sdk import (
    CAMERA,
    COLOR,
    DEPTH,
    GBUFFER,
    LAYERS,
    LIGHT,
    LIGHTS,
    LUMINANCE,
    MASK,
    NORMAL,
    PROBES,
    SHADING,
    SHADOW,
    SURFACE,
    Builder,
    Categories,
    Function,
    Groups,
    Image,
    Input,
    Module,
    Output,
    ProbesInfo,
    SceneNode,
    Screen,
    Texture,
    constants,
    switch,
)
from ..raster.fragments import at_extra_fragments, extra_values, fragments_of, resolve
from .dfg_lut import dfg_lut

_SAMPLE_BYTES = 16  # as in shaders/lighting/ambient_samples.wgsl
_ONLY_THE_GBUFFER = dict.fromkeys(("lighting/mapped_sun", "lighting/mapped_lamps"), Module.at("lighting/unmapped"))
_COUNTED = Groups(10, 6)  # lights are counted at this many workgroups of 16x16 pixels, spread over the picture


def _per_pixel(pixels: int, listed: int, reaching: int, _: int) -> dict[str, float]:
    """Turns the sums of lighting/count_lights into named means per pixel."""
    return {"lights_listed": listed / max(pixels, 1), "lights_reaching": reaching / max(pixels, 1)}


def lighting_of(shading: PortValue) -> Readable:
    """What a shader that imports lighting/lighting needs, taken from a shading port."""
    return shading.only("camera", "light", "shadow", "lights", "probes", "shading", "depth"), {"dfg_lut": dfg_lut()}


def _in_place_of_probes(name: str, image: Image | None) -> Function:
    """A function that mixes the probes' light with an image's by its alpha, if there is such an image."""
    mixed = f"let own = textureLoad({name}, texel, 0); return mix(probed, scale * own.rgb, saturate(own.a));"
    return Function("(texel: vec2u, probed: vec3f, scale: f32) -> vec3f", mixed if image else "return probed;")


def optional_maps(
    emissive: Image | None, occlusion: Image | None, indirect: Image | None = None, specular: Image | None = None
) -> Symbols:
    """Defines the functions by which lighting/shading reads these images, whether or not they are there."""
    glows = emissive and not (isinstance(emissive, Texture) and emissive.blank)
    emission = "textureLoad(emissive, texel, 0).rgb" if glows else "vec3f()"
    visibility = "saturate(textureLoad(occlusion, texel, 0).r)" if occlusion else "1.0"
    images = {"emissive": emissive, "occlusion": occlusion, "indirect": indirect, "indirect_gloss": specular}
    return {
        **{name: image for name, image in images.items() if image},
        "diffuse_at": _in_place_of_probes("indirect", indirect),
        "specular_at": _in_place_of_probes("indirect_gloss", specular),
        "emission_at": Function("(texel: vec2u) -> vec3f", f"return {emission};"),
        "occlusion_at": Function("(texel: vec2u) -> f32", f"return {visibility};"),
    }


class Lit(
    SceneNode,
    type="lit",
    category=Categories.LIGHTING,
    title="Deferred Shading",
    keywords=("lighting", "pbr", "brdf", "shade", "beauty"),
):
    """Deferred shading of the G-buffer, with glTF's physically based (PBR) BRDF and its material extensions.

    Each pixel is lit by the sun, by the scene's lights, and by irradiance probes or the sky's image-based lighting
    (IBL). Under MSAA each triangle in a pixel is lit once, and the results are resolved into the picture.
    """

    camera = Input(CAMERA)
    light = Input(LIGHT)
    shadow = Input(
        SHADOW, "The sun's shadows. Without them, the sun reaches every surface that faces it.", optional=True
    )
    lights = Input(LIGHTS, "The scene's punctual lights. Without them, those lights are off.", optional=True)
    probes = Input(PROBES, "The indirect light. Without it, the whole sky reaches every surface.", optional=True)
    occlusion = Input(COLOR, "Ambient occlusion, which dims indirect light only.", optional=True)
    indirect = Input(
        LUMINANCE,
        "Each pixel's own diffuse indirect light, as a white surface would reflect it. Alpha is the share by which it "
        "replaces that of `probes` and `occlusion`.",
        optional=True,
    )
    specular = Input(LUMINANCE, "As `indirect`, for the specular lobe beneath any clearcoat.", optional=True)
    gbuffer = Input(
        GBUFFER, "The G-buffer. A wire into one of the inputs below replaces that part of it.", optional=True
    )
    depth = Input(DEPTH, within=gbuffer)
    albedo = Input(COLOR, within=gbuffer)
    normal = Input(NORMAL, within=gbuffer)
    face_normal = Input(NORMAL, within=gbuffer)
    surface = Input(SURFACE, within=gbuffer)
    emissive = Input(COLOR, "The light that each surface emits, in cd/m².", optional=True, within=gbuffer)
    layers = Input(
        LAYERS,
        "The G-buffer's extension layers. Without them, only glTF's core material is lit.",
        optional=True,
        within=gbuffer,
    )
    color = Output(LUMINANCE, "The lit picture: luminance times the camera's exposure.")
    shading = Output(
        SHADING, "The lighting context and each pixel's sharpest reflection, for the nodes that add to the lit picture."
    )
    sunlit = Output(MASK, "The share of the sun that each pixel sees.")

    multiple_scattering: bool = switch(
        False,
        label="Multiscatter",
        doc="Compensates for multiple scattering (Turquin 2019): restores the energy that glTF's BRDF loses on rough "
        "metals.",
    )

    def build(self, passes: Builder) -> None:
        maps = optional_maps(*map(passes.optional_image, (self.emissive, self.occlusion, self.indirect, self.specular)))
        inputs = [port for port in self.inputs.values() if port not in (self.gbuffer, self.indirect, self.specular)]
        own: Symbols = {"shading": passes.params(), "dfg_lut": dfg_lut()}
        reads: Readable = inputs, maps, own, _ONLY_THE_GBUFFER
        ambient = self._shared_ambient(passes, reads)
        color, gloss = passes.output(self.color), passes.texture("gloss", str(GLOSS.format))
        if fragments := fragments_of(*map(passes.image, (self.face_normal, self.normal, self.albedo, self.surface))):
            primary = passes.texture("primary", color.format)
            passes.compute("lighting/lit", reads=[reads, ambient], writes={"color_out": primary, "gloss_out": gloss})
            extra_color, extra_gloss = self._light_extras(passes, fragments.listed, (own, ambient))
            passes.provide(self.color, resolve(passes, Fragments(fragments.listed, extra_color, primary), color))
            gloss = replace(gloss, fragments=Fragments(fragments.listed, extra_gloss))
        else:
            passes.compute("lighting/lit", reads=[reads, ambient], writes={"color_out": color, "gloss_out": gloss})
        passes.compute("lighting/sunlit", reads=[reads], writes=[self.sunlit], label="sunlit")
        if passes.optional(self.lights):
            passes.count("lighting/count_lights", _COUNTED, _per_pixel, reads=[reads])
        arriving = {name: passes.optional(port) for name, port in self.inputs.items() if name in SHADING.members}
        context = {name: value for name, value in arriving.items() if value}
        passes.provide_value(self.shading, {**context, "shading": passes.params(), "gloss": gloss})

    def _light_extras(self, passes: Builder, listed: FragmentList, more: Readable) -> tuple[Texture, Texture]:
        """Adds the pass that lights MSAA's extra fragments, and returns their colours and sharpest reflections."""
        surfaces = {
            port.name: extra_values(passes, listed, image, port.name)
            for port in (self.albedo, self.normal, self.face_normal, self.surface, self.emissive)
            if (image := passes.optional_image(port))
        }
        layers = at_extra_fragments(listed, passes.value(self.layers)) if passes.optional(self.layers) else ()
        if layers is None:
            passes.warn(f"{passes.node_id}: its layers are not multisampled, so edges have only the core material.")
        maps = optional_maps(
            surfaces.get("emissive"), *map(passes.optional_image, (self.occlusion, self.indirect, self.specular))
        )
        lighting = self.camera, self.light, self.shadow, self.lights, self.probes, self.depth
        in_list: dict[str, Symbol] = {
            "fragment_list": listed.entries,
            "raster/shaded_position": Module.at("lighting/fragment_position"),
            "lighting/screen_pixel": Module.at("lighting/matching_pixel"),
        }
        color = passes.texture("extra color", str(LUMINANCE.format), listed.extent)
        gloss = passes.texture("extra gloss", str(GLOSS.format), listed.extent)
        passes.compute(
            "lighting/lit_fragments",
            reads=[lighting, surfaces, layers or (), maps, in_list, more],
            writes={"color_out": color, "gloss_out": gloss},
            label="extra",
        )
        return color, gloss

    def _shared_ambient(self, passes: Builder, reads: Readable) -> Symbols:
        """Adds a pass that looks up the probes at a lower resolution, if they ask for that, and gives its symbols."""
        probes = passes.info(self.probes, ProbesInfo) if passes.optional(self.probes) else ProbesInfo()
        divisor = -(-passes.pixels()[1] // probes.lookup_rows) if probes.lookup_rows else 1
        size = _SAMPLE_BYTES * math.prod(passes.pixels(Screen(divisor))) if divisor > 1 else 0
        if not 0 < size <= passes.settings.max_buffer_bytes:
            return {}
        # A buffer, as the lighting pass is near WebGPU's limit on textures.
        samples = passes.buffer("ambient", "vec4u", size)
        grid = constants(DIVISOR=divisor, PROBE_STEP=float(probes.finest_spacing))
        passes.compute(
            "lighting/ambient_lookup",
            reads=[reads, grid],
            writes={"samples": samples},
            label="ambient",
            threads=Screen(divisor),
            on_screen=True,
        )
        return {"samples": samples, "lighting/ambient": Module.at("lighting/ambient_upsample"), **grid}
