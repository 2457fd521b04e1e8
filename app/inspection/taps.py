"""Taps let a debug pass read what a port carried, even inside a fused run, where no texture holds it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from ..graph.compiler.bindings import make_shader, size_in_use
from ..graph.compiler.plan import Pass, Plan
from ..graph.compiler.resolve import Graph
from ..graph.compiler.run_code import code_of
from ..graph.nodes.declarations import PixelStep
from ..graph.nodes.ports import MATTE, Socket
from ..graph.nodes.resources import Image, Texture, UniformBlock, is_array
from ..graph.nodes.sizes import Fixed, Size
from ..graph.nodes.symbols import Module, Symbols
from ..graph.nodes.work import Threads

Style = Literal["color", "data", "depth", "normal", "velocity", "ids"]

_STYLES: dict[str, Style] = {"color": "color", "depth": "depth", "normal": "normal", "velocity": "velocity"}

_TEXTURE = "fn tapped(texel: vec2u) -> vec4f {{ let width = size_of_source().x; return vec4f({load}); }}"
_RUN = """\
#import lib/pixel
{imports}

fn tapped(texel: vec2u) -> vec4f {{
    let pixel = pixel_at({texel}, {size});
    var color: vec4f;
    {load}
{calls}
    return color;
}}
"""


@dataclass(frozen=True, eq=False)
class Tap:
    """An image of the frame that a debug pass can read, from its texture or by repeating part of a fused run."""

    image: Image
    style: Style
    is_stored: bool  # False if the image exists only as a variable inside a fused run
    run: tuple[PixelStep, ...] = ()  # the fused run that computes the image, if one does
    steps: int = 0  # how many steps of that run it takes to reach this image

    @property
    def size(self) -> Size:
        """The size of the tapped image, with the layers of an array laid side by side."""
        layers = self.image.layers if isinstance(self.image, Texture) else None
        return self.image.size[0] * (layers or 1), self.image.size[1]

    @property
    def channels(self) -> int:
        format = self.image.format
        return 4 if format.startswith("rgba") else 2 if format.startswith("rg") else 1

    def read_by(
        self, kernel: str, block: UniformBlock, result: Texture, threads: Size, *, unclamped: bool = False
    ) -> Pass:
        """Returns a pass of the shader `kernel`, which reads this tap by calling `tapped(texel)`.

        With `unclamped`, a fused run's result is computed again even if it is stored, since storing it clamps the
        value.
        """
        symbols: Symbols = {"source": self.image}
        tapped = _TEXTURE.format(load=_load_of(self.image))
        if self.run and (unclamped or not self.is_stored):
            code = code_of(self.run)
            calls = "\n".join(f"    if u.tap.steps > {index}u {{ {call} }}" for index, call in enumerate(code.calls))
            calls += "".join(f"\n    if u.tap.steps == {n + 1}u {{ {shown} }}" for n, shown in code.shown.items())
            texel, size = "texel", "vec2u(u.tap.size)"
            if (target := self.run[-1].target).viewport_divisor:  # stretch the viewport over the whole picture
                used = size_in_use("", target)
                texel, size = f"texel * ({used}) / {size}", used
            symbols = code.symbols
            tapped = _RUN.format(imports=code.imports, texel=texel, size=size, load=code.load, calls=calls)
        joined = Module(f"#import {kernel}\n{tapped}")
        shader = make_shader("tap reader", {**symbols, "tap": block, "tap reader": joined}, {"result": result})
        return Pass(kernel, (), shader, Threads(threads, Fixed(*threads)))


def _load_of(image: Image) -> str:
    where = "vec2u(texel.x % width, texel.y), texel.x / width" if is_array(image) else "texel"
    if isinstance(image, Texture) and image.viewport_divisor:  # stretch the viewport over the whole texture
        whole = "textureDimensions(source)"
        place = f"(texel % {whole}) * size_of_source() / {whole}"
        where = f"{place}, texel.x / {whole}.x" if is_array(image) else place
    return f"textureLoad(source, {where}, 0)"


def port_taps(plan: Plan, graph: Graph) -> dict[Socket, Tap]:
    """Returns a tap for each port that the frame drew, in the graph's order. The output node's port has no name."""
    runs = {step.target: (each.run, count) for each in plan.passes for count, step in enumerate(each.run, 1)}
    taps = {}
    for port, image in plan.hints.images.items():
        is_stored = not isinstance(image, Texture) or image in plan.aliases
        if is_stored or image in runs:
            kind = graph.nodes[port.node].outputs[port.port].kind if port.port else None
            family = kind.family if kind and kind is not MATTE else ""  # a matte is shown unencoded: a half is mid grey
            style = "ids" if image.format.endswith("uint") else _STYLES.get(family, "data")
            run, steps = runs.get(image, ((), 0)) if isinstance(image, Texture) else ((), 0)
            taps[port] = Tap(image, style, is_stored, run, steps)
    return taps


def texture_taps(plan: Plan, ports: dict[Socket, Tap]) -> dict[str, Tap]:
    """Returns a tap for every texture, by name. A texture that no port carries gets its style from its format."""
    carried = {tap.image: tap for tap in ports.values()}
    return {
        texture.name: carried.get(texture) or Tap(texture, _style_of(texture.format), is_stored=True)
        for texture in plan.aliases
        if isinstance(texture, Texture)
    }


def _style_of(format: str) -> Style:
    return "ids" if format.endswith("uint") else "color" if format == "rgba16float" else "data"
