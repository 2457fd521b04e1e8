"""Builds the passes that decode footage to linear light, and the shader arguments that encode light as video."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...graph.nodes.symbols import Symbols
from ...media.coding import Coding
from ...media.ocio import Transform
from ...media.planes import Layout
from ...sdk import Argument, Builder, Fixed, Image, Module, StaticTexture, Texture
from .color_transform import add_step, color_function


def decoded(passes: Builder, layout: Layout, planes: Sequence[StaticTexture], color_space: str) -> Image:
    """Declares the passes that decode a frame's planes. Returns it upright, in linear Rec. 709 and square pixels.

    An OpenColorIO `color_space`, if one is named, takes the place of the layout's transfer function and primaries.
    """
    if layout.coding is None:
        return linearised(passes, planes[0], color_space) if color_space else planes[0]
    passes = passes.with_alpha(layout.alpha)
    extent = Fixed(*layout.upright_size)
    arguments: list[Argument] = [planes[min(1, len(planes) - 1)], planes[-1], _layout_argument(layout, layout.coding)]

    def decode(function: str, target: Texture) -> None:
        shader, symbols = _decoder_for(passes.params().struct.name)
        passes.per_pixel(shader, planes[0], target, arguments, gathers=True, function=function, symbols=symbols)

    if color_space:
        signal = passes.texture("signal", "rgba32float", extent)  # only stored if fusion is off
        decode("plate_signal", signal)
        upright = linearised(passes, signal, color_space)
    else:
        upright = passes.texture("decoded", "rgba16float", extent)
        decode("decode_plate", upright)
    if layout.size == layout.upright_size:
        return upright
    square = passes.texture("stretched", "rgba16float", Fixed(*layout.size))
    passes.compute("io/stretch", reads=[{"source": upright}], writes={"result": square}, label="stretch")
    return square


def _decoder_for(params: str) -> tuple[str, Symbols]:
    """Returns the module that decodes planes for a node with this struct of parameters, and any text of it."""
    if params == "InputParams":
        return "io/decode", {}
    return "io/decode_other", {"io/decode_other": Module(f"#import io/decode\nalias InputParams = {params};")}


def linearised(passes: Builder, codes: Image, color_space: str, *, is_decoded: bool = False) -> Texture:
    """Declares the step that converts an image of code values in an OpenColorIO colour space to linear Rec. 709.

    `is_decoded` says that the values have been decoded as if they were sRGB's, which is then undone.
    """
    passes, function = passes.with_alpha(codes.alpha), color_function(Transform(color_space))
    light = passes.texture("decoded", "rgba16float", codes.extent)
    value = "srgb_from_linear(color)" if is_decoded else "color"
    if codes.format.endswith("-srgb"):  # the GPU decodes such a format as it is read, and only roughly
        value = "round(255.0 * srgb_from_linear(color)) / 255.0"
    body = f"return rounded_to_half(vec4f({function.name}({value}), 1.0)).rgb;"
    add_step(passes, codes, light, body, [function], "io/rounding")
    return light


def encoding_arguments(coding: Coding, largest: int) -> list[str]:
    """Returns the extra arguments of `output_signal` in shaders/io/signal.wgsl, as WGSL expressions.

    `largest` is the largest integer that a channel of the target texture holds.
    """
    from_rgb, offset = coding.from_rgb()
    space = Coding() if coding.is_encoded else coding
    return [
        _matrix(np.linalg.inv(space.to_rec709())),
        f"{space.transfer}u",
        _matrix(from_rgb),
        _vector(offset),
        f"{2**coding.depth - 1}.0",
        f"{largest}.0",
    ]


def _layout_argument(layout: Layout, coding: Coding) -> str:
    """Returns the WGSL expression for a layout's `PlateLayout`, which shaders/io/decode.wgsl declares."""
    (format, size), (_, chroma_size) = layout.planes[0], layout.planes[min(1, len(layout.planes) - 1)]
    # The chroma subsampling factor along each axis. A chroma plane's size is rounded up where a side is odd.
    step = [next(n for n in (1, 2, 4) if -(-side // n) == part) for side, part in zip(size, chroma_size, strict=True)]
    site = (step[0] - 1) / 2 * layout.centred_chroma, (step[1] - 1) / 2
    (from_rgb, offset), orientation = coding.from_rgb(), layout.orientation
    switches = format == "rgba8unorm", *(len(layout.planes) > n for n in (1, 2)), coding.depth > 8, orientation.swapped
    members = [
        *(str(switch).lower() for switch in switches),
        f"vec2({orientation.mirrors_x}, {orientation.mirrors_y})".lower(),
        _vector(step),
        _vector(site),
        f"{2**coding.depth - 1}.0",
        _vector(offset),
        _matrix(np.linalg.inv(from_rgb)),
        f"{coding.transfer}u",
        _matrix(coding.to_rec709()),
    ]
    return f"PlateLayout({', '.join(members)})"


def _vector(values: Any) -> str:
    return f"vec{len(values)}f{tuple(map(float, values))}"


def _matrix(rows: NDArray[Any]) -> str:
    return f"mat3x3f{tuple(rows.T.ravel().tolist())}"
