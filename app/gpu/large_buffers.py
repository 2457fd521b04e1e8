"""Holds a static buffer that is too large to bind in a texture array instead, and rewrites shaders to read it there.

WebGPU binds 128 MiB of a buffer by default, and a shader has too few bindings to take a buffer in pieces. Nothing
outside this package knows of the change: a shader's `vertices[i]` becomes `vertices_row(i)`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ..wgsl.source import without_comments
from ..wgsl.storage import alignment_of

FORMAT = "rgba32uint"
SIDE = 2048  # of a layer, in texels of 16 bytes


def layers_of(data: NDArray[np.uint8]) -> tuple[int, Iterator[NDArray[np.uint8]]]:
    """Returns the number of layers that hold these bytes, and the rows of texels of each. The last may be short."""
    row_bytes = 16 * SIDE
    starts = range(0, len(data), row_bytes * SIDE)

    def layer(start: int) -> NDArray[np.uint8]:
        part = data[start : start + row_bytes * SIDE]
        return (np.pad(part, (0, padding)) if (padding := -len(part) % row_bytes) else part).reshape(-1, SIDE, 16)

    return len(starts), map(layer, starts)


def reading_from_texture(code: str, name: str) -> str:
    """Rewrites a shader to read the buffer `name` from a texture. Each line keeps its number."""
    declaration = re.search(rf"var<storage> {name}: array<(.+)>;", code)
    assert declaration
    element, plain = declaration[1], without_comments(code)
    _, size = _layout(element, plain)
    words = size // 4
    if words % 4:
        loads = [f"let word{n} = {name}_word(index * {words}u + {n}u);" for n in range(words)]
        names = [f"word{n}" for n in range(words)]
    else:
        loads = [f"let texel{n} = {name}_texel(index * {words // 4}u + {n}u);" for n in range(words // 4)]
        names = [f"texel{n // 4}[{n % 4}]" for n in range(words)]
    place = f"vec2u(at % {SIDE}u, at / {SIDE}u % {SIDE}u), at / {SIDE * SIDE}u"
    readers = (
        f"var {name}: texture_2d_array<u32>;",
        f"fn {name}_texel(at: u32) -> vec4u {{ return textureLoad({name}, {place}, 0); }}",
        f"fn {name}_word(at: u32) -> u32 {{ return {name}_texel(at / 4u)[at % 4u]; }}",
        f"fn {name}_row(index: u32) -> {element} {{ {' '.join(loads)} return {_built(element, names, plain)}; }}",
    )
    return _with_calls(code, name).replace(declaration[0], " ".join(readers), 1)


def _with_calls(code: str, name: str) -> str:
    """Turns each `name[index]` into `name_row(u32(index))`."""
    pieces, is_call = re.split(rf"((?<![.\w]){name}\[|[][]|//.*)", code), list[bool]()
    for index, piece in enumerate(pieces):
        if index % 2 and piece == "]":
            pieces[index] = "))" if is_call and is_call.pop() else "]"
        elif index % 2 and not piece.startswith("//"):
            is_call.append(piece != "[")
            pieces[index] = f"{name}_row(u32(" if is_call[-1] else "["
    return "".join(pieces)


def _members(wgsl_type: str, code: str) -> list[str]:
    """Returns the types of a composite type's members, in order. A scalar has none."""
    if found := re.fullmatch(r"array<(.+), (\d+)>", wgsl_type):
        return [found[1]] * int(found[2])
    if found := re.fullmatch(r"mat(\d)x(\d)f", wgsl_type):
        return [f"vec{found[2]}f"] * int(found[1])
    if found := re.fullmatch(r"vec(\d)([fiu])", wgsl_type):
        return [f"{found[2]}32"] * int(found[1])
    found = re.search(rf"\bstruct {wgsl_type}\s*{{([^}}]*)}}", code)
    return re.findall(r":\s*(\w+(?:<[^>]*>)?)", found[1]) if found else []


def _offsets(wgsl_type: str, code: str) -> Iterator[tuple[str, int, int, int]]:
    """Yields each member's type, alignment, offset and end, in bytes (WGSL, "Memory Layout")."""
    end = 0
    for member in _members(wgsl_type, code):
        alignment, size = _layout(member, code)
        offset = end + -end % alignment
        end = offset + (12 if member.startswith("vec3") else size)
        yield member, alignment, offset, end


def _layout(wgsl_type: str, code: str) -> tuple[int, int]:
    """Returns a type's alignment, and its stride in an array, in bytes."""
    members = list(_offsets(wgsl_type, code))
    is_plain = not members or wgsl_type.startswith("vec")
    alignment = alignment_of(wgsl_type) if is_plain else max(member[1] for member in members)
    end = members[-1][3] if members else 4
    return alignment, end + -end % alignment


def _built(wgsl_type: str, words: list[str], code: str) -> str:
    """Returns an expression that makes a value of this type from the expressions of its 32-bit words."""
    members = [_built(member, words[offset // 4 :], code) for member, _, offset, _ in _offsets(wgsl_type, code)]
    return f"{wgsl_type}({', '.join(members)})" if members else f"bitcast<{wgsl_type}>({words[0]})"
