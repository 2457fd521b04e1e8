"""Parameter declarations. A parameter's validation, widget, uniform and documentation all derive from one."""

from __future__ import annotations

import os
import re
import reprlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

import numpy as np

from ...errors import suggest
from ...media.color import srgb_to_linear
from .labels import label_of

ParamKind = Literal[
    "float", "int", "bool", "choice", "color", "vec2", "vector", "colors", "points", "path", "text", "table"
]

# What dragging a handle in the viewport does to a parameter; docs/sdk.md gives each one's units.
PictureHandle = Literal[
    "x", "y", "width", "height", "radius", "feather", "scale", "angle", "left", "top", "right", "bottom", "aspect",
    "vertices",
]  # fmt: skip
SceneHandle = Literal["position", "target", "direction", "cone", "side_x", "side_y", "roll", "focus"]
Handle = Literal[PictureHandle, SceneHandle]

_WGSL_TYPES = {
    "float": "f32",
    "int": "i32",
    "bool": "u32",
    "choice": "u32",
    "color": "vec3f",
    "vec2": "vec2f",
    "vector": "vec3f",
}

MAX_ROWS = 32  # the most entries in a list of colours or points
BACKSLASH_HINT = "In double quotes a backslash starts an escape. Put a Windows path in single quotes, or use / instead."


@dataclass(frozen=True)
class Param:
    """The declaration of a parameter. Node types make one with `param`, `switch`, `choice` or the like."""

    kind: ParamKind
    default: Any
    doc: str
    range: tuple[float, float] | None = None  # the limits of a number, or of each component
    slider: tuple[float, float] | None = None  # the part of the range that the editor's slider covers
    unit: str = ""
    choices: tuple[str, ...] = ()  # a choice's words; for a path, the names that stand for something built in
    suffixes: tuple[str, ...] = ()  # the file suffixes that a path accepts
    fewest: int = 0  # the fewest entries in a list of colours or points
    structural: bool = False  # an edit compiles the graph again, instead of only changing a uniform
    is_line: bool = False  # the text is a single line, such as a name
    is_code: bool = False  # the text is a shader's source, which the editor opens in its Code panel
    file_param: str = ""  # for code: the path parameter whose file, if it names one, is used in place of the text
    example: str = ""  # for a table: a line that the editor shows while the table is empty
    quality: tuple[Any, ...] = ()  # values that trade quality for time, from the best to the cheapest
    handle: Handle | None = None  # its handle in the viewport
    axis: Literal["tone", "hue"] | None = None  # what a number measures, or a curve's x
    master: str = ""  # for a colour wheel: the parameter that is shown beneath it
    is_logarithmic: bool = False  # a drag multiplies the number, which may be of any order of magnitude
    when_keyed: tuple[tuple[str, Any], ...] = ()  # other parameters' values that the editor sets with its first key
    placeholders: tuple[str, ...] = ()  # for text: what the node replaces in it, which the editor offers to insert
    label: str = ""  # what the editor calls it, where its name would not read well
    choice_labels: tuple[str, ...] = ()  # likewise for each of `choices`
    counts: tuple[int, ...] = ()  # for a whole number: the only values that it may have
    at_zero: str = ""  # what the editor shows in place of a 0 that has a meaning of its own, such as "Auto"

    def labelled(self, name: str) -> str:
        """What the editor calls the parameter, given its name."""
        return self.label or label_of(name)

    def choice_label(self, word: str) -> str:
        """What the editor calls one of `choices`."""
        return self.choice_labels[self.choices.index(word)] if self.choice_labels else label_of(word)

    @property
    def has_picture_handle(self) -> bool:
        """Whether the parameter has a handle that lies in the picture, rather than in the 3D scene."""
        return self.handle in get_args(PictureHandle)

    @property
    def is_keyable(self) -> bool:
        """Whether the parameter can have keyframes."""
        return self.kind in ("float", "int", "color", "vec2", "vector") and not self.structural

    @property
    def wgsl_type(self) -> str | None:
        """The parameter's type as a uniform, or None if it is not passed to shaders."""
        return None if self.structural else _WGSL_TYPES.get(self.kind)

    @property
    def across(self) -> Param:
        """For a list of points, the declaration of each point's x."""
        if self.kind != "points":
            return self
        return replace(self, range=(-360, 360), slider=(0, 360), unit="°", kind="float") if self.axis == "hue" else self

    def cheaper_than(self, value: Any) -> tuple[Any, ...]:
        """The values of `quality` that cost less than this one, from the best to the cheapest.

        A number between or beyond them has its place by its size. The cost of any other unlisted value is unknown, so
        none counts as cheaper.
        """
        listed = tuple(map(self.parse, self.quality))
        if value in listed:
            return listed[listed.index(value) + 1 :]
        if not (listed and self.range):
            return ()
        listed = self.by_size(listed)
        return tuple(each for each in listed if (each < value) == (listed[-1] < listed[0]))

    def by_size(self, quality: tuple[Any, ...]) -> tuple[Any, ...]:
        """The values of `quality` whose size tells their cost: all but a first 0 that means something else."""
        return quality[1:] if self.at_zero and quality[:1] == (0,) and len(quality) > 2 else quality

    def uniform(self, value: Any) -> Any:
        """Converts a value to what its uniform holds, which for a choice is the index of the word."""
        return self.choices.index(value) if self.kind == "choice" and isinstance(value, str) else value

    def is_file(self, value: object) -> bool:
        """Whether a value of this parameter is a file's path, rather than empty or the name of something built in."""
        return self.kind == "path" and isinstance(value, str) and value.lower() not in ("", *self.choices)

    def parse(self, written: object) -> Any:
        """Validates and converts a value as written in a preset. Raises ValueError, whose message is for the user."""
        match self.kind, written:
            case "float" | "int", _:
                return self.parse_number(written)
            case ("bool", bool()) | ("text", str()) | ("table", dict()):
                return written
            case "choice", str(word):
                if word.strip().lower() not in self.choices:
                    raise ValueError(f"{quoted(word)} is not a choice. {suggest(word, self.choices)}")
                return word.strip().lower()
            case "path", str(name) if "\0" not in name:
                if re.search("[\b\t\n\f\r]", name) and not os.path.lexists(name):  # as in "luts\new.cube"
                    raise ValueError(f"the path {quoted(name)} holds a control character. {BACKSLASH_HINT}")
                return name if self.is_file(name) else name.lower()
            case "color", str(code) if re.fullmatch(r"#[0-9a-fA-F]{6}", code.strip()):
                return linear_color(code)
            case ("color" | "vector", [_, _, _] as numbers) | ("vec2", [_, _] as numbers):
                return tuple(self.parse_number(number) for number in numbers)
            case "colors" | "points", [*rows]:
                return self._parse_rows(rows)
        raise ValueError(f"expected {self._expected()}, found {quoted(written)}.")

    def _parse_rows(self, rows: list[Any]) -> tuple[tuple[float, ...], ...]:
        if not self.fewest <= len(rows) <= MAX_ROWS:
            raise ValueError(f"expected from {self.fewest} to {MAX_ROWS} {self.kind}, found {len(rows)}.")
        if self.kind == "colors":
            return tuple(replace(self, kind="color").parse(row) for row in rows)
        if not all(isinstance(row, list | tuple) and len(row) == 2 for row in rows):
            raise ValueError(f"expected {self._expected()}, found {quoted(rows)}.")
        return tuple((self.across.parse_number(x), self.parse_number(y)) for x, y in rows)

    def parse_number(self, written: object) -> float:
        """Validates one number against the parameter's kind and range. Raises ValueError, as `parse` does."""
        if isinstance(written, bool) or not isinstance(written, int | float):
            raise ValueError(f"expected {self._expected()}, found {quoted(written)}.")
        assert self.range is not None
        low, high = self.range
        if self.counts and written not in self.counts:
            raise ValueError(f"expected {' or '.join(map(str, self.counts))}, found {quoted(written)}.")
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
            "color": 'a colour, as in "#ff8000" or [1, 0.2, 0]',
            "colors": 'a list of colours, as in ["#000000", "#ff8000"]',
            "points": "a list of points, as in [[0, 0], [1, 1]]",
            "text": "text in quotes",
            "table": "a table",
            "vec2": "two numbers, as in [0.5, 0.25]",
            "vector": "three numbers, as in [0, 1.5, 0]",
            "path": "a path in quotes",
        }[self.kind]


TIME = Param("float", 0.0, "The moment shown, in seconds.", range=(-1e9, 1e9))


def quoted(value: object) -> str:
    """Formats a user's value for a message, shortening it if it is long."""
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
    structural: bool = False,
    quality: tuple[float, ...] = (),
    handle: Handle | None = None,
    logarithmic: bool = False,
    label: str = "",
    at_zero: str = "",
) -> Any:
    """Declares a number, which is an integer if its default is an int.

    `range` limits the value, and `slider` is the part of it that the editor's slider covers. An edit of a `structural`
    parameter compiles the graph again, whereas any other only changes a uniform. `quality` lists the values that
    `frameloom fit` may choose from to save time, from the best to the cheapest. `handle` lets the parameter be dragged
    in the viewport. A drag of a `logarithmic` number changes it in proportion to its value. `label` is what the editor
    calls the parameter, here and in every other declaration. By default that is its name, written as words.
    `at_zero` is a word that the editor shows in place of 0, where that means something else, such as "Auto".
    """
    kind: ParamKind = "int" if isinstance(default, int) else "float"
    spec = Param(kind, default, doc, range, slider, unit, structural=structural, quality=quality, handle=handle)
    return replace(spec, is_logarithmic=logarithmic, label=label, at_zero=at_zero)


def switch(
    default: bool, *, doc: str, structural: bool = False, quality: tuple[bool, ...] = (), label: str = ""
) -> Any:
    """Declares a parameter that is true or false. `quality` is as for `param`."""
    return Param("bool", default, doc, structural=structural, quality=quality, label=label)


def choice(
    *choices: str,
    doc: str,
    structural: bool = False,
    quality: tuple[str, ...] = (),
    label: str = "",
    labels: tuple[str, ...] = (),
) -> Any:
    """Declares a choice among several words. The first is the default.

    `quality` is as for `param`. `labels` are what the editor calls the words, in the same order.
    """
    spec = Param("choice", choices[0], doc, choices=choices, structural=structural, quality=quality)
    return replace(spec, label=label, choice_labels=labels)


def count_choice(*counts: int, doc: str, quality: tuple[int, ...] = (), label: str = "") -> Any:
    """Declares a structural whole number that must be one of a few. The first is the default."""
    limits = min(counts), max(counts)
    return Param("int", counts[0], doc, limits, structural=True, quality=quality, label=label, counts=counts)


def linear_color(code: str) -> tuple[float, ...]:
    """Converts an sRGB colour written as "#rrggbb" to linear RGB."""
    return tuple(srgb_to_linear(np.frombuffer(bytes.fromhex(code.strip()[1:]), np.uint8) / 255).round(5).tolist())


def color(default: str, *, doc: str, structural: bool = False, label: str = "") -> Any:
    """Declares a colour. The default is written in sRGB as "#rrggbb", and the value is linear RGB."""
    return Param("color", linear_color(default), doc, range=(0, 1), structural=structural, label=label)


def colors(*default: str, fewest: int, doc: str, label: str = "") -> Any:
    """Declares a list of at least `fewest` colours, such as a palette."""
    return Param("colors", tuple(map(linear_color, default)), doc, range=(0, 1), fewest=fewest, label=label)


def curve(*, doc: str, label: str = "") -> Any:
    """Declares a curve, as points in the unit square that it passes through. The default is the diagonal."""
    return Param("points", ((0.0, 0.0), (1.0, 1.0)), doc, range=(0, 1), fewest=2, axis="tone", label=label)


def hue_curve(*, range: tuple[float, float], doc: str, unit: str = "", label: str = "") -> Any:
    """Declares a curve over hue, as points of degrees from red and a value. The middle of `range` changes nothing.

    The default is flat, with a point every 30 degrees, so that dragging one changes only the hues near it.
    """
    flat = tuple((hue, sum(range) / 2) for hue in np.arange(0.0, 360, 30).tolist())
    return Param("points", flat, doc, range, unit=unit, fewest=1, axis="hue", label=label)


def hue_angle(*, doc: str, label: str = "") -> Any:
    """Declares a hue, in degrees from red. Its slider shows the hues."""
    return Param("float", 0.0, doc, (0, 360), unit="°", axis="hue", label=label)


def vertices(*default: tuple[float, float], doc: str, label: str = "") -> Any:
    """Declares a polygon's corners, in picture heights from the node's position. Each has a handle in the viewport."""
    return Param("points", default, doc, range=(-8, 8), slider=(-1, 1), fewest=3, handle="vertices", label=label)


def wheel(*, master: str, doc: str, label: str = "") -> Any:
    """Declares a colour wheel: a shift along Cb and Cr, as a vectorscope shows them. `master` names its level."""
    return Param("vec2", (0.0, 0.0), doc, range=(-1, 1), master=master, label=label)


def text(default: str = "", *, doc: str, label: str = "") -> Any:
    """Declares text that may have several lines. It is always structural."""
    return Param("text", default, doc, structural=True, label=label)


def source_code(default: str, *, file_param: str = "", doc: str, label: str = "") -> Any:
    """Declares WGSL or GLSL that users edit. `file_param` names a path parameter whose file can take its place."""
    return Param("text", default, doc, structural=True, is_code=True, file_param=file_param, label=label)


def table(*, example: str, doc: str, label: str = "") -> Any:
    """Declares a TOML table, which is empty by default. It is always structural."""
    return Param("table", {}, doc, structural=True, example=example, label=label)


def line(default: str = "", *, doc: str, label: str = "") -> Any:
    """Declares one line of text, such as a name. It is always structural."""
    return Param("text", default, doc, structural=True, is_line=True, label=label)


def vector(
    default: tuple[float, float, float],
    *,
    range: tuple[float, float],
    doc: str,
    unit: str = "",
    slider: tuple[float, float] | None = None,
    structural: bool = False,
    handle: Handle | None = None,
    when_keyed: Mapping[str, Any] | None = None,
    label: str = "",
    at_zero: str = "",
) -> Any:
    """Declares three numbers, such as a position. `range` and `at_zero` apply to each; `handle` is as for `param`.

    `when_keyed` holds values that the editor gives other parameters, if they are unset, with this one's first key.
    """
    others = tuple((when_keyed or {}).items())
    spec = Param("vector", default, doc, range, slider, unit, structural=structural, handle=handle)
    return replace(spec, when_keyed=others, label=label, at_zero=at_zero)


def file(*built_in: str, suffixes: tuple[str, ...], doc: str, label: str = "") -> Any:
    """Declares a file's path, which may instead be one of the `built_in` names. It is always structural.

    The default is the first of those names, or no file if there are none.
    """
    return Param(
        "path", built_in[0] if built_in else "", doc, choices=built_in, suffixes=suffixes, structural=True, label=label
    )
