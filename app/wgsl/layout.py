"""Uniform structs: one declaration gives both the WGSL text and the bytes (WGSL, "Memory Layout")."""

from __future__ import annotations

import re
import struct
from collections.abc import Mapping
from typing import Any

import numpy as np

from .storage import struct_wgsl

# type: (alignment in bytes, number of scalars, their `struct` code)
_TYPES = {
    "f32": (4, 1, "f"),
    "i32": (4, 1, "i"),
    "u32": (4, 1, "I"),
    "vec2f": (8, 2, "f"),
    "vec2u": (8, 2, "I"),
    "vec3f": (16, 3, "f"),
    "vec4f": (16, 4, "f"),
    "mat4x4f": (16, 16, "f"),
}
# Only these need no padding between elements in the uniform address space.
_ARRAY = re.compile(r"array<(vec4f|mat4x4f), (\d+)>")
_SCALARS = frozenset(("f32", "i32", "u32"))
GLSL_TYPES = {
    "f32": "float",
    "i32": "int",
    "u32": "uint",
    "vec2f": "vec2",
    "vec2u": "uvec2",
    "vec3f": "vec3",
    "vec4f": "vec4",
    "mat4x4f": "mat4",
}


class Struct:
    """A WGSL struct, padded to 16 bytes so that structs can follow each other in one uniform buffer."""

    def __init__(self, name: str, /, **fields: str) -> None:
        self.name = name
        self.fields = fields
        self.offsets: dict[str, int] = {}
        layout, offset = "<", 0
        for field, type_name in fields.items():
            array = _ARRAY.fullmatch(type_name)
            alignment, count, code = _TYPES[array[1] if array else type_name]
            count *= int(array[2]) if array else 1
            padding = -offset % alignment
            layout += f"{padding}x{count}{code}"
            self.offsets[field] = offset + padding
            offset += padding + 4 * count
        self._layout = struct.Struct(f"{layout}{-offset % 16}x")
        self._kinds = [(field, type_name in _SCALARS, "mat" in type_name) for field, type_name in fields.items()]
        self.size = self._layout.size

    def wgsl(self) -> str:
        return struct_wgsl(self.name, self.fields.items())

    def pack(self, values: Mapping[str, Any]) -> bytes:
        """Returns the struct's bytes, given a value for each field by name.

        Give a matrix as a numpy array of rows, as it is written on paper. It is transposed, since WGSL stores columns.
        """
        scalars: list[float] = []
        for name, is_scalar, is_matrix in self._kinds:
            value = values[name]
            if is_scalar:
                scalars.append(value)
            elif isinstance(value, np.ndarray):
                scalars += (value.swapaxes(-1, -2) if is_matrix else value).ravel().tolist()
            else:
                scalars += value
        return self._layout.pack(*scalars)


def glsl_uniforms(structs: Mapping[str, Struct]) -> str:
    """Declares structs that follow each other in binding 0 as one GLSL block, with the members `PREFIX_FIELD`.

    For these types, std140 places members as WGSL does, so only the padding that ends each struct is written out.
    """
    members = []
    for prefix, each in structs.items():
        members += [f"{GLSL_TYPES[type_name]} {prefix}_{name};" for name, type_name in each.fields.items()]
        name, type_name = [*each.fields.items()][-1]
        end = each.offsets[name] + 4 * _TYPES[type_name][1]
        members += [f"uint padding_{prefix}_{offset};" for offset in range(end, each.size, 4)]
    return f"layout(std140, binding = 0) uniform Uniforms {{ {' '.join(members)} }};"
