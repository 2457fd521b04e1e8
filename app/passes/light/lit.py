from __future__ import annotations

from ...graph.builder import Builder, Readable
from ...graph.node import Node
from ...graph.ports import CAMERA, COLOR, DEPTH, LIGHT, LUMINANCE, NORMAL, SHADOW, SURFACE, Input, Output
from ...graph.resources import Bundle

_UNSHADOWED = Bundle({}, {"port/shadow": "fn sun_visibility(position: vec3f, face: vec3f) -> f32 { return 1.0; }"})
_EMISSION = "fn emission_at(texel: vec2u) -> vec3f {{ return {}; }}"


class Lit(Node, type="lit"):
    """Lights each pixel with the sun and the sky, by glTF's metallic-roughness BRDF."""

    camera = Input(CAMERA)
    light = Input(LIGHT)
    shadow = Input(SHADOW, "Without it, the sun reaches every surface that faces it.", optional=True)
    depth = Input(DEPTH)
    albedo = Input(COLOR)
    normal = Input(NORMAL)
    face_normal = Input(NORMAL)
    surface = Input(SURFACE)
    emissive = Input(COLOR, "In cd/m².", optional=True)
    color = Output(LUMINANCE, "Luminance times the camera's exposure.")

    def build(self, passes: Builder) -> None:
        emission = "textureLoad(emissive, texel, 0).rgb" if passes.optional(self.emissive) else "vec3f(0.0)"
        reads: list[Readable] = [_UNSHADOWED, Bundle({}, {"port/emissive": _EMISSION.format(emission)})]
        reads += [port for port in self.inputs.values() if not port.optional or passes.optional(port)]
        passes.compute("light/lit", reads=reads, writes=[self.color])
