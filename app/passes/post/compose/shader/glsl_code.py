"""Turns a shader node's Shadertoy-style GLSL into a render pass, between steps that convert its colours.

It is a fragment shader rather than a compute shader, as such code relies on derivatives and `discard`.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache

from .....graph.nodes.resources import is_filterable
from .....graph.nodes.symbols import GlslModule, Symbol
from .....graph.nodes.uniforms import FEEDBACK
from .....graph.nodes.work import Draw, Raster
from .....media.alpha import Alpha
from .....sdk import COLOR, Image, Input, Texture
from .....wgsl import glsl, shadertoy
from .....wgsl.diagnostics import Authorship
from .....wgsl.shadertoy import Channel, Setting
from .declarations import HISTORY
from .stage import READING, Stage

_COVERING_TRIANGLE = Draw(range(3), range(1), "none", "cover", "main")
_ENCODE = """\
#import lib/color
fn glsl_input_{params}(color: vec3f, pixel: Pixel, params: {params}) -> vec3f {{
    return srgb_from_linear(color);
}}"""
# As on Shadertoy, the alpha that the code writes never shows: much code leaves other data there.
_DECODE = """\
#import {reading}
fn glsl_output(image: texture_2d<f32>, pixel: Pixel, params: {params}) -> vec4f {{
    let encoded = max(finite(textureLoad(image, pixel.texel, 0)).rgb, vec3f(0.0));
    return vec4f(linear_from_srgb(encoded), {alpha});
}}"""

_prepare = lru_cache(maxsize=64)(glsl.prepare)


def build_glsl(stage: Stage, source: str, choices: Mapping[str, int], switches: frozenset[str]) -> None:
    """Declares the passes that run GLSL. Raises ValueError if it is invalid.

    `choices` has the constants that it may use, and `switches` the names of the parameters that are true or false.
    """
    code, passes = _prepare(source), stage.passes.with_alpha(Alpha.OPAQUE)
    drawn = passes.texture("glsl", str(COLOR.format), stage.extent, render_target=True)
    depth = passes.texture("glsl depth", "depth32float", stage.extent, render_target=True)  # a render pass has one
    reads: dict[str, Symbol] = {"target": passes.size_block(), "feedback": FEEDBACK}

    inputs: list[tuple[str, Input | None]] = [("", stage.color), *stage.image_ports.items()]
    inputs += [(HISTORY, None)] * stage.has_history
    channels = []
    for index, (name, port) in enumerate(inputs):
        if code.words.isdisjoint((name, f"iChannel{index}")):
            channels.append(Channel(name, "", _divisor_of(drawn)))
            continue
        image = reads[f"frameloom_channel_{index}"] = _channel(stage, port) if port else passes.feedback(drawn)
        filters = is_filterable(image.format, filters_float32=False)
        channels.append(Channel(name, f"frameloom_channel_{index}", _divisor_of(image), filters))
    for index in range(len(inputs), shadertoy.LEAST_CHANNELS):
        if f"iChannel{index}" in code.words:
            passes.warn(f"{passes.node_id}: no port and no history is iChannel{index}, so the code reads it as black.")
    has_camera = stage.camera_port is not None and not code.words.isdisjoint(shadertoy.OF_CAMERA)
    if has_camera:
        reads |= stage.camera()
        if stage.has_products_projection:
            passes.warn(f"{passes.node_id}: in GLSL, the camera is the preset's, and ignores the product's projection.")

    setting = Setting(
        tuple(channels), stage.extent.divisor, passes.params().struct, switches, choices, stage.has_history, has_camera
    )
    text, lines = shadertoy.program(code, setting)
    author = Authorship(
        passes.node_id,
        lines,
        names=shadertoy.names_in(setting),
        params=stage.members,
        advice=(
            *(
                (name, "A `uniform` line is skipped. Declare it in the node's `parameters`.")
                for name in sorted(code.uniforms)
            ),
            *((name, 'It needs a camera: ports = { camera = "camera" }.') for name in shadertoy.OF_CAMERA),
            (HISTORY, "It needs history = true."),
        ),
    )
    reads["user GLSL"] = GlslModule(text, author)
    passes.raster("user GLSL", Raster((_COVERING_TRIANGLE,), depth, drawn), reads=[reads], label="GLSL")
    _decode(stage, drawn, keeps_alpha=bool(channels[0].binding))


def _divisor_of(image: Image) -> shadertoy.Divisor:
    return image.viewport_divisor if isinstance(image, Texture) else 0


def _channel(stage: Stage, port: Input) -> Image:
    """The image on an input as a channel holds it: a colour is sRGB-encoded, and any other kind is as it is."""
    image, passes = stage.image(port), stage.passes
    if port.kind is not COLOR or passes.optional(port) is None:
        return image
    extent = image.extent if isinstance(image, Texture) and image.extent == stage.extent else Stage.extent_of(1)
    encoded = passes.with_alpha(image.alpha).texture(f"encoded {port.name}", str(COLOR.format), extent)
    params = passes.params().struct.name
    name, function = f"glsl-input-{params}", f"glsl_input_{params}"
    module = stage.generated(_ENCODE.format(params=params))
    passes.per_pixel(name, image, encoded, function=function, symbols={name: module})
    return encoded


def _decode(stage: Stage, drawn: Texture, keeps_alpha: bool) -> None:
    """Adds the step that turns what the code drew into linear colour, with the input's alpha if `keeps_alpha`."""
    color = stage.image(stage.color, is_read=False)
    alpha = color.alpha if keeps_alpha else Alpha.OPAQUE
    passes = stage.passes.with_alpha(alpha)
    images = {} if alpha is Alpha.OPAQUE else {"glsl_color": color}
    read = "filtered_for_shader(glsl_color, pixel.uv).a" if images else "1.0"
    module = stage.generated(_DECODE.format(reading=READING, params=passes.params().struct.name, alpha=read))
    symbols = {"glsl-output": module, **images, **stage.reading({"source": drawn, **images})}
    target = stage.target(passes)
    passes.per_pixel("glsl-output", drawn, target, gathers=True, function="glsl_output", symbols=symbols)
    stage.deliver(passes, target)
