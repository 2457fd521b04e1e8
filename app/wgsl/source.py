"""Joins WGSL files by their `#import` lines, remembering where each line came from."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property

from ..paths import SHADERS

_IMPORT = re.compile(r"^#import (\S+)$", re.MULTILINE)
_COMMENT = re.compile(r"//.*")


@dataclass(frozen=True)
class Source:
    modules: tuple[tuple[str, str], ...]  # name and text, in the order in which they are joined

    @cached_property
    def text(self) -> str:
        return "\n".join(text for _, text in self.modules)

    @cached_property
    def code(self) -> str:
        """The text without its comments."""
        return _COMMENT.sub("", self.text)

    def with_header(self, header: str) -> Source:
        return Source((("generated bindings", header), *self.modules))

    def locate(self, line: int) -> tuple[str, int]:
        """The module, and the line within it, of a line of the joined text. Both count from 1."""
        for name, text in self.modules:
            length = text.count("\n") + 1
            if line <= length:
                return name, line
            line -= length
        raise IndexError("the line is past the end of the shader")


@cache
def _read(name: str) -> str:
    return (SHADERS / f"{name}.wgsl").read_text(encoding="utf-8")


def link(name: str, generated: Mapping[str, str] | None = None) -> Source:
    """The module `name` with all that it imports, each once. `generated` modules come before files in shaders/."""
    modules: dict[str, str] = {}
    pending = [name]
    while pending:
        module = pending.pop(0)
        if module not in modules:
            text = generated[module] if generated and module in generated else _read(module)
            modules[module] = _IMPORT.sub("", text)
            pending += _IMPORT.findall(text)
    return Source(tuple(modules.items()))
