from __future__ import annotations

from ...graph.nodes.contract import PortValue
from ...sdk import LUMINANCE, SHADING, Builder, Categories, Input, Module, Output, param
from ..raster.fragments import change_colors, per_fragment
from .traced import TracedLight


class RayReflections(
    TracedLight,
    type="ray_reflections",
    is_technique=True,
    replaces="ssr",
    category=Categories.RESOLVE,
    is_optional=True,
    title="Traced Reflections",
    keywords=("rt reflections", "ray-traced", "mirror", "glossy", "specular occlusion", "chrome"),
):
    """Ray-traced reflections, in place of `ssr`. They also show what is off the screen or hidden on it."""

    color = Input(LUMINANCE)
    shading = Input(SHADING)
    result = Output(LUMINANCE, like=color, name="color")

    max_roughness: float = param(
        1.0,
        range=(0.05, 1),
        quality=(1.0, 0.6, 0.3),
        doc="The roughest reflection that is traced. A rougher one stays that of the probes or the sky.",
    )

    def build(self, passes: Builder) -> None:
        shading = passes.value(self.shading)
        ports = {name: value for name, value in shading.members.items() if isinstance(value, PortValue)}
        surfaces = shading.only("depth", "normal", "face_normal", "gloss", "layers")
        found = self.traced_light(
            passes, ports, (surfaces, self.color, {"gi/traced/lobe": Module.at("gi/traced/specular_lobe")})
        )
        color = passes.image(self.color)
        reads = found, per_fragment(color, shading, "gloss", "normal")
        result = change_colors(passes, "gi/traced/reflect", color, reads, passes.output(self.result), "apply")
        passes.provide(self.result, result)
