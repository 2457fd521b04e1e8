from __future__ import annotations

from typing import Any, ClassVar

from ...graph.nodes.builder import Readable
from ...graph.nodes.contracts.studio import BackdropInfo
from ...graph.nodes.symbols import Symbols
from ...graph.nodes.traits import Role
from ...media.alpha import Alpha
from ...scene.model import Vec3
from ...sdk import (
    BACKDROP,
    GROUND,
    LUMINANCE,
    SHADING,
    Builder,
    Categories,
    Frame,
    Function,
    Input,
    LightState,
    Module,
    Output,
    Rows,
    SceneNode,
    Screen,
    choice,
    constants,
    param,
    section,
    switch,
)
from ...sdk import color as color_param
from ..lighting.environment import STUDIO
from ..lighting.lit import lighting_of
from ..raster.fragments import change_colors

_BLURRED_ROWS = 180
_READ_LAMPLIGHT = """
    let place = min(0.5 * vec2f(texel) + 0.25, vec2f(size_of_lamplight()) - 0.5);
    return textureSampleLevel(lamplight, linear_clamp, place / vec2f(full_size_of_lamplight()), 0.0);
"""


class Backdrop(
    SceneNode,
    type="backdrop",
    category=Categories.SCENE,
    role=Role.BACKDROP,
    keywords=("background", "cyclorama", "sweep", "gradient", "transparent background", "studio"),
):
    """What is seen behind the scene: a colour, a gradient, the blurred environment or nothing. It lights nothing.

    It also draws the shadows and the reflections that a ground has caught. Bypassed, the sky shows, without them.
    """

    picture = Input(LUMINANCE, name="color")
    shading = Input(SHADING, "The lighting context, for the sky and for the shadows on the ground.")
    ground = Input(GROUND, "The ground. Without one, the scene floats.", optional=True)
    result = Output(LUMINANCE, like=picture, name="color")
    backdrop = Output(BACKDROP, "The backdrop alone, for the path tracer.", neutral=True)

    transparent: bool = switch(
        False,
        structural=True,
        doc="Leaves the backdrop out, for a picture with alpha. The ground's shadow stays, as translucent black.",
    )
    kind: str = choice(
        "auto",
        "gradient",
        "color",
        "environment",
        label="Type",
        doc="What the backdrop shows. auto is the gradient in the generated studio or once a colour is set, and "
        "otherwise the environment.",
    )
    color: Vec3 = color_param(
        "#aeb0b4", doc="The backdrop's colour, which a gradient has behind and under the subject."
    )
    edge_color: Vec3 = color_param("#62656c", doc="The colour that a gradient has in the picture's top corners.")
    blur: float = param(0.35, range=(0, 1), doc="How much the environment is blurred. 1 spreads a point over 40°.")
    brightness: float = param(1.0, range=(0, 100), slider=(0, 3), doc="Scales the backdrop's brightness.")

    sections = (section("Look", "color", "edge_color", "blur", "brightness"),)

    derived: ClassVar[dict[str, str]] = {"shows": "u32"}

    def build(self, passes: Builder) -> None:
        lighting = lighting_of(passes.value(self.shading))
        members: Symbols = {}
        shader = "studio/no_backdrop"
        if not self.transparent:
            blurred = passes.texture("blurred", "rgba16float", Rows(_BLURRED_ROWS))
            passes.compute("studio/backdrop_image", reads=[lighting], writes={"result": blurred}, label="image")
            members, shader = (
                {"backdrop_image": blurred, "backdrop": passes.params(), **self.wgsl_constants()},
                "studio/backdrop",
            )
        passes.provide_value(self.backdrop, members, shader=shader, info=BackdropInfo(self.transparent))
        own = {**members, BACKDROP.interface: Module.at(shader), **constants(IS_DITHERED=not self.transparent)}
        if passes.optional(self.ground):
            own |= {"studio/catching": Module.at("studio/catching_ground"), **self._lamps_on_ground(passes, lighting)}
        painter = passes.with_alpha(Alpha.PREMULTIPLIED) if self.transparent else passes
        picture, result = passes.image(self.picture), painter.output(self.result)
        passes.provide(
            self.result, change_colors(painter, "studio/behind", picture, (self.ground, lighting, own), result)
        )

    def _lamps_on_ground(self, passes: Builder, lighting: Readable) -> Symbols:
        """Defines `lamps_on_ground`, and adds the pass that it reads if the scene has lamps."""
        signature = "(texel: vec2u) -> vec4f"
        if "lights" not in passes.value(self.shading).members:
            return {"lamps_on_ground": Function(signature, "return vec4f();")}
        lamplight = passes.texture("lamplight", "rgba16float", Screen(2))
        passes.compute(
            "studio/ground_lamps", reads=[self.ground, lighting], writes={"result": lamplight}, label="lamps"
        )
        return {"lamplight": lamplight, "lamps_on_ground": Function(signature, _READ_LAMPLIGHT)}

    def uniforms(self, frame: Frame) -> dict[str, Any]:
        site = frame.state(self.shading, LightState, "light").site
        is_painted = any(self.value_of(name) != self.params[name].default for name in ("color", "edge_color"))
        usual = "gradient" if is_painted or (site and site.environment == STUDIO) else "environment"
        shown = usual if self.kind == "auto" else self.kind
        return {**super().uniforms(frame), "shows": self.params["kind"].choices.index(shown)}

    def inactive(self) -> dict[str, str]:
        if self.transparent:
            return dict.fromkeys(self.params.keys() - {"transparent"}, "The backdrop is transparent.")
        unused = {"gradient": ["blur"], "color": ["blur", "edge_color"], "environment": ["color", "edge_color"]}
        why = f"The {self.params['kind'].choice_label(self.kind)} type does not use it."
        return dict.fromkeys(unused.get(self.kind, ()), why)
