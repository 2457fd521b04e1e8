"""A parameter's one declaration, from which its validation, widget, uniform and documentation all derive."""

from __future__ import annotations

import reprlib
from dataclasses import dataclass
from typing import Any, Literal

from ..errors import suggest

ParamKind = Literal["float", "int", "bool", "choice", "color", "vector", "path"]

_WGSL_TYPES = {"float": "f32", "int": "i32", "bool": "u32", "choice": "u32", "color": "vec3f", "vector": "vec3f"}


@dataclass(frozen=True)
class Param:
    kind: ParamKind
    default: Any
    doc: str
    range: tuple[float, float] | None = None  # of a number, or of each of three
    slider: tuple[float, float] | None = None  # the part of the range that is worth dragging over
    unit: str = ""
    choices: tuple[str, ...] = ()  # of a path: the names that stand for something built in
    suffixes: tuple[str, ...] = ()  # the files that a path takes
    structural: bool = False  # an edit compiles the graph again, where others only change a uniform

    @property
    def wgsl_type(self) -> str | None:
        return None if self.structural else _WGSL_TYPES[self.kind]

    def uniform(self, value: Any) -> Any:
        return self.choices.index(value) if self.kind == "choice" else value

    def is_file(self, value: object) -> bool:
        return self.kind == "path" and isinstance(value, str) and value.lower() not in ("", *self.choices)

    def parse(self, written: object) -> Any:
        """The value that a preset's spelling stands for. Raises ValueError with the cause."""
        match self.kind, written:
            case "float" | "int", _:
                return self.parse_number(written)
            case "bool", bool():
                return written
            case "choice", str(word):
                if word.strip().lower() not in self.choices:
                    raise ValueError(f"{quoted(word)} is not a choice. {suggest(word, self.choices)}")
                return word.strip().lower()
            case "path", str(text) if "\0" not in text:
                return text if self.is_file(text) else text.lower()
            case "color" | "vector", [_, _, _] as numbers:
                return tuple(self.parse_number(number) for number in numbers)
        raise ValueError(f"expected {self._expected()}, found {quoted(written)}.")

    def parse_number(self, written: object) -> float:
        if isinstance(written, bool) or not isinstance(written, int | float):
            raise ValueError(f"expected {self._expected()}, found {quoted(written)}.")
        assert self.range is not None
        low, high = self.range
        if not low <= written <= high:
            raise ValueError(f"{quoted(written)} is outside the range {low:g} to {high:g}.")
        if self.kind == "int" and written != int(written):
            raise ValueError(f"expected a whole number, found {quoted(written)}.")
        return int(written) if self.kind == "int" else float(written)

    def _expected(self) -> str:
        return {
            "float": "a number",
            "int": "a whole number",
            "bool": "true or false",
            "choice": f"one of {', '.join(self.choices)}",
            "color": "three linear numbers, as in [1, 0.5, 0]",
            "vector": "three numbers, as in [0, 1.5, 0]",
            "path": "a path in quotes",
        }[self.kind]


def quoted(value: object) -> str:
    """A user's value, cut short enough for a message."""
    short = reprlib.Repr()
    short.maxstring = 80
    return str(value).lower() if isinstance(value, bool) else short.repr(value)


def param(
    default: float,
    *,
    range: tuple[float, float],
    doc: str,
    unit: str = "",
    slider: tuple[float, float] | None = None,
) -> Any:
    """A number. It is whole if its default is an int."""
    return Param("int" if isinstance(default, int) else "float", default, doc, range, slider, unit)


def switch(default: bool, *, doc: str) -> Any:
    return Param("bool", default, doc)


def choice(*choices: str, doc: str) -> Any:
    """One of several words; the first is the default."""
    return Param("choice", choices[0], doc, choices=choices)


def color(default: tuple[float, float, float], *, doc: str) -> Any:
    return Param("color", default, doc, range=(0, 1))


def vector(default: tuple[float, float, float], *, range: tuple[float, float], doc: str, unit: str = "") -> Any:
    return Param("vector", default, doc, range, unit=unit)


def file(*built_in: str, suffixes: tuple[str, ...], doc: str) -> Any:
    """A file's path, or the name of something built in; the first name, or else no file, is the default."""
    return Param("path", built_in[0] if built_in else "", doc, choices=built_in, suffixes=suffixes, structural=True)
