"""What a shader node's code is given in either language: its images, its camera and the size at which it runs."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache

import numpy as np

from .....graph.nodes.depth_buffer import DepthBuffer
from .....graph.nodes.ports import Kind
from .....graph.nodes.resources import is_filterable
from .....graph.nodes.sizes import FULL_SCREEN
from .....graph.nodes.symbols import Constant, Symbols
from .....sdk import (
    CAMERA,
    COLOR,
    DEPTH,
    MASK,
    NORMAL,
    VELOCITY,
    Builder,
    Function,
    Image,
    Input,
    Module,
    Output,
    Screen,
    StaticTexture,
    Texture,
)
from .....wgsl.diagnostics import Authorship

READING = "post/compose/shader/reading"

# What a port holds while nothing arrives on it.
_NEUTRAL = {
    COLOR: ("black", (0, 0, 0, 1)),
    MASK: ("white", (1, 1, 1, 1)),
    DEPTH: ("empty", (1e9, 0, 0, 1)),
    NORMAL: ("facing the viewer", (0, 0, 1, 1)),
    VELOCITY: ("still", (0, 0, 0, 0)),
}
_ENLARGE = """\
#import {reading}
fn shader_enlarged(image: texture_2d<f32>, pixel: Pixel, params: {params}) -> vec4f {{
    return read_at_for_shader(image, pixel.uv);
}}"""


@dataclass(frozen=True)
class Stage:
    """The surroundings of one shader node's code, during one compile."""

    passes: Builder
    color: Input
    result: Output
    ports: Mapping[str, Input]  # the declared ones
    has_history: bool
    extent: Screen  # the size at which the code runs

    @staticmethod
    def extent_of(scale: float) -> Screen:
        """The size rule for a share of each side. A share such as 0.333 counts as the third that it stands for."""
        return Screen(1 / Fraction(scale).limit_denominator(64))

    @property
    def image_ports(self) -> dict[str, Input]:
        return {name: port for name, port in self.ports.items() if port.kind is not CAMERA}

    @property
    def camera_port(self) -> Input | None:
        return next((port for port in self.ports.values() if port.kind is CAMERA), None)

    @property
    def members(self) -> tuple[str, ...]:
        """The members of `params` that the code may use."""
        return tuple(name for name in self.passes.params().struct.fields if name != "enabled")

    def generated(self, text: str) -> Module:
        """A module of the node's own WGSL. It has an author, as the name of a declared parameter can break it."""
        return Module(text, Authorship(self.passes.node_id, lines=range(1, 1), names=(), params=self.members))

    def image(self, port: Input, *, is_read: bool = True) -> Image:
        """The image on an input. If none arrives it is a neutral one, with a warning if the code reads it."""
        image = self.passes.optional_image(port)
        if image is None:
            if is_read:
                self.passes.warn(
                    f"{self.passes.node_id}: no {port.kind.name} arrives on its input {port.name}, "
                    f"so the code reads it as {_NEUTRAL[port.kind][0]}."
                )
            return _neutral(port.kind)
        # Between two nodes of one scale, enlarging and reducing again would only cost time and blur.
        smaller = image.enlarges if isinstance(image, Texture) else None
        return smaller if smaller and smaller.extent == self.extent else image

    @property
    def has_products_projection(self) -> bool:
        """Whether the picture is a product's, which gives its own depth buffer and projection."""
        return isinstance(self.passes.settings.feeds.get("depth"), DepthBuffer)

    def camera(self) -> Symbols:
        """The camera's uniform blocks, `camera` and `exposure`. Raises PresetError if no camera arrives."""
        assert self.camera_port
        value = self.passes.value(self.camera_port)
        return {name: symbol for name, symbol, _ in value.only("camera", "exposure").symbols()}

    def target(self, passes: Builder) -> Texture:
        """Makes the texture for the code's linear result, which `deliver` must be given once it is written."""
        if self.extent == FULL_SCREEN:
            return passes.output(self.result)
        return passes.texture("reduced", str(COLOR.format), self.extent)

    def deliver(self, passes: Builder, target: Texture) -> None:
        """Enlarges a result at reduced resolution, as other nodes expect full-screen images."""
        if self.extent == FULL_SCREEN:
            return
        full = replace(passes.output(self.result), enlarges=target)
        passes.provide(self.result, full)
        module = self.generated(_ENLARGE.format(reading=READING, params=passes.params().struct.name))
        symbols = {"shader-enlargement": module, **self.reading({"source": target})}
        passes.per_pixel("shader-enlargement", target, full, gathers=True, function="shader_enlarged", symbols=symbols)

    def reading(self, images: Mapping[str, Image]) -> Symbols:
        """What shaders/post/compose/shader/reading.wgsl needs in order to read any of these images, by binding name."""
        # A function cannot tell which texture it was given, but those of one size have the same part in use.
        parts = {
            image.viewport_divisor: f"if all(whole == textureDimensions({name})) {{ return size_of_{name}(); }} "
            for name, image in images.items()
            if isinstance(image, Texture) and image.viewport_divisor
        }
        filters = self.passes.settings.filters_float32
        by_sampler = all(is_filterable(each.format, filters and name == "source") for name, each in images.items())
        return {
            "SHADER_IS_SCALED": Constant(bool(parts)),
            "drawn_size_for_shader": Function(
                "(image: texture_2d<f32>) -> vec2u",
                f"let whole = textureDimensions(image); {''.join(parts.values())}return whole;",
            ),
            "filtered_for_shader": Function(
                "(image: texture_2d<f32>, uv: vec2f) -> vec4f",
                f"return filtered_by_{'sampler' if by_sampler else 'loads'}(image, uv);",
            ),
        }


@cache
def _neutral(kind: Kind) -> StaticTexture:
    bits = 32 if kind is DEPTH else 16
    texel = np.array(_NEUTRAL[kind][1], f"float{bits}").reshape(1, 1, 1, 4)
    return StaticTexture(f"no {kind.name}", f"rgba{bits}float", (texel,))
