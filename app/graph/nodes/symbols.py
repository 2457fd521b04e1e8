"""What a node can offer a shader by name: resources, generated constants and functions, and WGSL modules."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from ...wgsl.diagnostics import Authorship
from .resources import Resource


@dataclass(frozen=True)
class Constant:
    """A WGSL constant. An int is a u32, or an i32 if it is negative. Text is any constant expression."""

    value: bool | int | float | str

    def wgsl(self, name: str) -> str:
        match self.value:
            case bool(switch):
                expression = str(switch).lower()
            case int(number):
                expression = f"{number}{'i' if number < 0 else 'u'}"
            case float(number):
                expression = f"{number:.16e}"
            case _:
                expression = self.value
        return f"const {name} = {expression};"


@dataclass(frozen=True)
class Function:
    """A generated WGSL function, which is added to any shader that calls it."""

    signature: str  # what follows its name, as in "(texel: vec2u) -> f32"
    body: str

    def wgsl(self, name: str) -> str:
        return f"fn {name}{self.signature} {{ {self.body} }}"


@dataclass(frozen=True)
class Module:
    """The text of a WGSL module. Offered under the name of a file, it replaces that file and must declare as much."""

    text: str
    author: Authorship | None = None  # set if the text is a user's own code, so that its errors are explained to them

    @staticmethod
    def at(name: str) -> Module:
        """The module in the file of this name, for standing in for another."""
        return Module(f"#import {name}")


@dataclass(frozen=True)
class GlslModule(Module):
    """A whole fragment shader in GLSL, less its bindings. It is drawn as one triangle that covers the target."""


Symbol = Resource | Constant | Function | Module
Symbols = Mapping[str, Symbol]


def constants(**values: bool | int | float | str) -> dict[str, Symbol]:
    """WGSL constants by name, as in `constants(SAMPLES=64, HAS_GLASS=True)`."""
    return {name: Constant(value) for name, value in values.items()}
