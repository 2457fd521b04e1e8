"""The passes that turn a frame of footage into linear light, and the arguments that turn light back into video."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...graph.builder import Builder
from ...graph.resources import Bundle, Image, Picture
from ...media.alpha import Alpha
from ...media.coding import Coding
from ...media.planes import Layout


def decoded(passes: Builder, layout: Layout, planes: Sequence[Picture]) -> Image:
    """The frame as upright linear Rec. 709, in square pixels."""
    if layout.coding is None:
        return planes[0]
    passes = passes.with_alpha(layout.alpha)
    upright = passes.texture("decoded", "rgba16float", layout.upright_size)
    named = {f"plane_{index}": plane for index, plane in enumerate(planes)}
    reads = Bundle(named, {"decode/layout": _constants(layout, layout.coding) + _codes_at(layout, layout.coding)})
    passes.compute("io/decode", reads=[reads], writes={"result": upright}, label="decode")
    if layout.size == layout.upright_size:
        return upright
    square = passes.texture("stretched", "rgba16float", layout.size)
    passes.compute("io/stretch", reads=[{"source": upright}], writes={"result": square}, label="stretch")
    return square


def encoding_arguments(coding: Coding, largest: int) -> list[str]:
    """The further arguments of `output_signal`, in shaders/io/signal.wgsl."""
    from_rgb, offset = coding.from_rgb()
    gamut = _matrix(np.linalg.inv(coding.to_rec709()))
    return [
        gamut,
        f"{coding.transfer}u",
        _matrix(from_rgb),
        _vector(offset),
        f"{2**coding.depth - 1}.0",
        f"{largest}.0",
    ]


def _constants(layout: Layout, coding: Coding) -> str:
    size, chroma_size = layout.planes[0][1], layout.planes[1 % len(layout.planes)][1]
    step = _chroma_step(layout)
    site = (step[0] - 1) / 2 * layout.centred_chroma, (step[1] - 1) / 2
    from_rgb, offset = coding.from_rgb()
    turned = layout.orientation
    constants = {
        "STORED_SIZE": f"vec2i{size}",
        "CHROMA_SIZE": f"vec2i{chroma_size}",
        "CHROMA_STEP": _vector(step),
        "CHROMA_SITE": _vector(site),
        "SWAPPED": str(turned.swapped).lower(),
        "MIRRORED": f"vec2({turned.mirrors_x}, {turned.mirrors_y})".lower(),
        "OFFSET": _vector(offset),
        "TO_RGB": _matrix(np.linalg.inv(from_rgb)),
        "TRANSFER": f"{coding.transfer}u",
        "TO_REC709": _matrix(coding.to_rec709()),
    }
    return "".join(f"const {name} = {value};\n" for name, value in constants.items())


def _chroma_step(layout: Layout) -> list[int]:
    """How many pixels share a chroma sample, across and down. An odd side's chroma is rounded up."""
    sides = zip(layout.planes[0][1], layout.planes[1 % len(layout.planes)][1], strict=True)
    return [next(step for step in (1, 2, 4) if -(-luma // step) == chroma) for luma, chroma in sides]


def _codes_at(layout: Layout, coding: Coding) -> str:
    """WGSL that gathers a pixel from the planes, interpolating chroma only along the axes that are subsampled."""
    scale = "255.0 * " if coding.depth == 8 else ""
    across, down = (step > 1 for step in _chroma_step(layout))

    def code(plane: int, texel: str = "texel") -> str:
        return f"{scale}f32(textureLoad(plane_{plane}, {texel}, 0).r)"

    def chroma(texel: str) -> str:
        return f"vec2f({code(1, texel)}, {code(2, texel)})"

    def row(y: str) -> str:
        left, right = chroma(f"vec2i(taps.low.x, {y})"), chroma(f"vec2i(taps.high.x, {y})")
        return f"mix({left}, {right}, taps.share.x)" if across else left

    if layout.planes[0][0] == "rgba8unorm":
        pixel = "textureLoad(plane_0, texel, 0).gbra * vec4f(255.0, 255.0, 255.0, 1.0)"
    elif len(layout.planes) == 1:
        pixel = f"vec4f({code(0)}, OFFSET.yz, 1.0)"
    else:
        both = f"mix({row('taps.low.y')}, {row('taps.high.y')}, taps.share.y)" if down else row("texel.y")
        alpha = "1.0" if layout.alpha is Alpha.OPAQUE else f"{code(3)} / {2**coding.depth - 1}.0"
        pixel = f"vec4f({code(0)}, {both}, {alpha})"
    return f"fn codes_at(texel: vec2i) -> vec4f {{\n    let taps = chroma_taps(texel);\n    return {pixel};\n}}\n"


def _vector(values: Any) -> str:
    return f"vec{len(values)}f{tuple(map(float, values))}"


def _matrix(rows: NDArray[Any]) -> str:
    return f"mat3x3f{tuple(rows.T.ravel().tolist())}"
