"""Turns an OpenColorIO transform into a WGSL function that per-pixel steps can call.

The library writes each transform as GLSL with lookup tables, and that text is translated. A baked 3D LUT would be
cheaper, but ACES 2.0's gamut compression has creases that no lattice of a usable size follows.
"""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...graph.nodes.symbols import Symbol, Symbols
from ...media.ocio import Config, Transform, current_config
from ...sdk import Argument, Builder, Image, Input, Module, Output, StaticTexture, Texture
from ...wgsl.from_glsl import wgsl_from_glsl

_ROW = 4096  # entries in each row of the tables' texture; must equal the shader's OCIO_ROW
_ARRAY = re.compile(r"^const (float|int) (\w+)\[\d+\] = \w+\[\d+\]\((.*)\);", re.MULTILINE)
_SAMPLER = re.compile(r"^uniform sampler.*", re.MULTILINE)
_LOOKUP = re.compile(r"\btexture\(\s*(\w+),")


@dataclass(frozen=True)
class ColorFunction:
    """A WGSL function from vec3f to vec3f, in the module ocio/NAME.

    The name is a hash of the content, so that any number of these can be in one fused run.
    """

    name: str
    symbols: Symbols  # the module, and the texture of its tables


@dataclass(frozen=True)
class _Table:
    """One of a transform's textures or constant arrays, and the WGSL function that reads it."""

    name: str
    entries: NDArray[np.float32]  # depth x height x width x channels
    parameter: str
    result: str
    body: str  # with {} in place of the texture and the OcioTable


def color_function(transform: Transform) -> ColorFunction:
    """Returns a transform of the current config as WGSL. Raises FileError if the config cannot make it."""
    return _cached_function(current_config(), transform)


def add_step(
    passes: Builder,
    source: Input | Image,
    target: Output | Texture,
    body: str,
    functions: list[ColorFunction],
    shader: str = "io/color_transform",
    parameters: str = "",
    arguments: Iterable[Argument] = (),
) -> None:
    """Adds a per-pixel step whose function has this body, which may call `functions` and what `shader` declares.

    `parameters` declares any further parameters of the function in WGSL, and `arguments` has their values.
    """
    signature = f"color: vec3f, pixel: Pixel, params: {passes.params().struct.name}, {parameters}".rstrip(", ")
    text = f"({signature}) -> vec3f {{\n    {body}\n}}"
    name = _name_for(text.encode())
    imports = "".join(f"#import {module}\n" for module in (shader, *(f"ocio/{each.name}" for each in functions)))
    symbols = {key: symbol for each in functions for key, symbol in each.symbols.items()}
    symbols[f"ocio/{name}"] = Module(f"{imports}fn {name}{text}")
    passes.per_pixel(f"ocio/{name}", source, target, arguments, function=name, symbols=symbols)


@lru_cache(maxsize=32)
def _cached_function(config: Config, transform: Transform) -> ColorFunction:
    return function_of(config.processor(transform))


def function_of(processor: Any) -> ColorFunction:
    """Returns an OpenColorIO processor as WGSL."""
    import PyOpenColorIO as ocio  # noqa: N813 (the name that its documentation uses, in lower case)

    shader = ocio.GpuShaderDesc.CreateShaderDesc(ocio.GPU_LANGUAGE_GLSL_4_0, "main", resourcePrefix="op")
    shader.setAllowTexture1D(False)
    flags = ocio.OPTIMIZATION_DEFAULT.value | ocio.OPTIMIZATION_NO_DYNAMIC_PROPERTIES.value
    processor.getOptimizedGPUProcessor(ocio.OptimizationFlags(flags)).extractGpuShaderInfo(shader)
    glsl = shader.getShaderText()
    tables = [*_textures_of(shader, ocio.INTERP_NEAREST), *_arrays_in(glsl)]
    name = _name_for(glsl.encode(), *(table.entries.tobytes() for table in tables))

    lines, start = ["#import io/color_transform"], 0
    for table in tables:
        depth, height, width, _ = table.entries.shape
        body = table.body.format(f"{name}_tables, OcioTable({start}u, vec3u({width}, {height}, {depth}))")
        lines.append(f"fn {name}_{table.name}(at: {table.parameter}) -> {table.result} {{ return {body}; }}")
        start += depth * height * width
    functions = _LOOKUP.sub(r"\1(", _SAMPLER.sub("", _ARRAY.sub("", glsl)))
    lines.append(wgsl_from_glsl(functions, f"{name}_", {table.name: table.result for table in tables}))
    lines.append(
        f"fn {name}(color: vec3f) -> vec3f {{ return ocio_storable({name}_main(finite(vec4f(color, 1.0)))); }}"
    )
    symbols: dict[str, Symbol] = {f"ocio/{name}": Module("\n".join(lines))}
    return ColorFunction(name, {**symbols, f"{name}_tables": _packed(tables)} if tables else symbols)


def _textures_of(shader: Any, nearest: object) -> Iterator[_Table]:
    for each in shader.getTextures():
        lookup = "ocio_nearest" if each.interpolation == nearest else "ocio_linear"
        entries = np.reshape(each.getValues(), (1, each.height, each.width, -1))
        yield _Table(each.samplerName, entries, "vec2f", "vec4f", lookup + "({}, vec3f(at, 0.5))")
    for each in shader.get3DTextures():
        lookup = "ocio_nearest" if each.interpolation == nearest else "ocio_trilinear"
        entries = np.reshape(each.getValues(), (*[each.edgeLen] * 3, 3))
        yield _Table(each.samplerName, entries, "vec3f", "vec4f", lookup + "({}, at)")


def _arrays_in(glsl: str) -> Iterator[_Table]:
    """Finds the constant arrays, which become tables too, as a shader copies a whole array in order to index it."""
    for kind, name, numbers in _ARRAY.findall(glsl):
        entries, result = np.array(numbers.split(","), np.float32).reshape(1, 1, -1, 1), f"{kind[0]}32"
        yield _Table(name, entries, "i32", result, result + "(ocio_entry({}, vec3i(at, 0, 0)).r)")


def _packed(tables: list[_Table]) -> StaticTexture:
    """Returns all the tables as one texture, so that a transform takes only one of a shader's sixteen."""
    rows = [table.entries.reshape(-1, table.entries.shape[3]) for table in tables]
    entries = np.concatenate([np.pad(each, ((0, 0), (0, 4 - each.shape[1]))) for each in rows])
    width = min(len(entries), _ROW)
    texels = np.pad(entries, ((0, -len(entries) % width), (0, 0))).reshape(1, -1, width, 4)
    return StaticTexture("OpenColorIO tables", "rgba32float", (texels,))


def _name_for(*content: bytes) -> str:
    return f"ocio_{hashlib.sha256(b''.join(content)).hexdigest()[:12]}"
