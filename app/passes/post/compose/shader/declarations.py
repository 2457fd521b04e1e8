"""Parses the parameters and the ports that a preset declares for a shader node."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from .....errors import suggest
from .....graph.nodes.params import Param, ParamKind, quoted
from .....sdk import CAMERA, COLOR, DEPTH, MASK, NORMAL, VELOCITY, Input

MAX_PARAMETERS = 64
MAX_PORTS = 12  # with the colour input and the history, they stay within WebGPU's 16 textures
MAX_CHOICES = 64
HISTORY = "previous"  # the name under which code finds the node's last result

PORT_KINDS = {"color": COLOR, "depth": DEPTH, "normal": NORMAL, "velocity": VELOCITY, "mask": MASK, "camera": CAMERA}

_KEYS = ("default", "min", "max", "unit", "doc", "type", "choices", "label")
_TYPES: dict[str, ParamKind] = {
    "float": "float",
    "int": "int",
    "bool": "bool",
    "choice": "choice",
    "color": "color",
    "vec2": "vec2",
    "vec3": "vector",
}
_ZEROS: dict[ParamKind, object] = {"bool": False, "color": "#000000", "vec2": [0, 0], "vector": [0, 0, 0]}
_BOUND = Param("float", 0.0, "An end of a range.", range=(-1e9, 1e9))
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,63}")
_NAME_RULE = "a name is a letter followed by letters, digits and underscores."
# A port with one of these names would change the meaning of that word throughout the code.
_LANGUAGE = re.compile(
    r"alias|break|case|const|continue|continuing|default|discard|else|false|fn|for|if|let|loop|return|struct|switch"
    r"|true|var|while|array|bool|[fiu]32|(vec\d|mat\dx\d)[fiu]?|texture_2d|function|private|ptr|Pixel|Params|shade"
)


def declared_params(declarations: Mapping[str, Any], taken: Collection[str]) -> dict[str, Param]:
    """Returns the `Param` for each declaration, by name. `taken` holds the names that are reserved.

    Raises ValueError with two arguments: the key at fault and the cause.
    """
    if len(declarations) > MAX_PARAMETERS:
        raise ValueError("parameters", f"a shader can have at most {MAX_PARAMETERS} parameters.")
    params = {}
    for name, declaration in declarations.items():
        try:
            if not _NAME.fullmatch(name):
                raise ValueError(_NAME_RULE)
            if name in taken:
                raise ValueError("the node has its own use for this name. Choose another.")
            params[name] = _param(declaration if isinstance(declaration, dict) else {"default": declaration})
        except ValueError as error:
            raise ValueError(f"parameters.{name}", str(error)) from error
    return params


def declared_ports(declarations: Mapping[str, Any]) -> dict[str, Input]:
    """Returns the input for each declaration, by name. Raises ValueError as `declared_params` does."""
    if len(declarations) > MAX_PORTS:
        raise ValueError("ports", f"a shader can have at most {MAX_PORTS} ports.")
    ports: dict[str, Input] = {}
    for name, kind in declarations.items():
        cause = None
        if not _NAME.fullmatch(name):
            cause = _NAME_RULE
        elif name in ("color", HISTORY) or _LANGUAGE.fullmatch(name):
            cause = "the node or WGSL has its own use for this name. Choose another."
        elif not isinstance(kind, str) or kind not in PORT_KINDS:
            cause = f"{quoted(kind)} is not a kind of port. {suggest(str(kind), PORT_KINDS)}"
        elif kind == "camera" and any(port.kind is CAMERA for port in ports.values()):
            cause = "a shader can have only one camera."
        if cause:
            raise ValueError(f"ports.{name}", cause)
        ports[name] = Input(PORT_KINDS[kind], optional=True, name=name)
    return ports


def choice_constants(params: Mapping[str, Param]) -> dict[str, int]:
    """Returns the index of each word of each choice parameter, under a name such as MODE_ADD."""
    return {
        re.sub(r"\W", "_", f"{name}_{word}").upper(): index
        for name, spec in params.items()
        if spec.kind == "choice"
        for index, word in enumerate(spec.choices)
    }


def _param(declaration: Mapping[str, Any]) -> Param:
    """Builds the `Param` for one declaration."""
    for key in declaration:
        if key not in _KEYS:
            raise ValueError(f"unknown key {quoted(key)}. {suggest(key, _KEYS)}")
    kind = _kind_of(declaration)
    doc, unit, label = (str(declaration.get(key, "")) for key in ("doc", "unit", "label"))
    if kind == "choice":
        spec = Param(kind, None, doc, choices=_choices(declaration), unit=unit, label=label)
        return replace(spec, default=spec.parse(declaration.get("default", spec.choices[0])))
    if "choices" in declaration:
        raise ValueError(f"a parameter of type {quoted(declaration['type'])} has no choices.")

    default = declaration.get("default", _ZEROS.get(kind, 0))
    bound = replace(_BOUND, kind="int") if kind == "int" else _BOUND
    starts = [0.0]
    if kind in ("float", "int"):
        starts = [bound.parse(default)]
    elif kind == "vec2" or (kind == "vector" and "type" in declaration):
        starts = replace(_BOUND, kind=kind).parse(default)
    low = bound.parse(declaration.get("min", max(min(2 * min(starts), 0), -1e9)))
    high = bound.parse(declaration.get("max", min(max(2 * max(starts), 10 if kind == "int" else 1), 1e9)))
    if low >= high:
        raise ValueError(f"min must be below max, but they are {low:g} and {high:g}.")
    spec = Param(kind, None, doc, None if kind == "bool" else (low, high), unit=unit, label=label)
    try:
        return replace(spec, default=spec.parse(default))
    except ValueError as error:
        is_guessed = kind == "color" and isinstance(default, list) and "type" not in declaration
        advice = ' Three numbers alone are a colour. For a vector, write { type = "vec3", default = [x, y, z] }.'
        raise ValueError(f"{error}{advice * is_guessed}") from error


def _kind_of(declaration: Mapping[str, Any]) -> ParamKind:
    """Returns the kind that a declaration names, or else the one that its other keys imply."""
    if "type" in declaration:
        name = declaration["type"]
        if not isinstance(name, str) or name not in _TYPES:
            raise ValueError(f"{quoted(name)} is not a type. {suggest(str(name), _TYPES)}")
        return _TYPES[name]
    match declaration.get("default"):
        case _ if "choices" in declaration:
            return "choice"
        case bool():
            return "bool"
        case [_, _]:
            return "vec2"
        case list() if "min" in declaration or "max" in declaration:
            return "vector"
        case str() | list():
            return "color"
    return "float"  # even for a whole number, as released presets have `n = 3` for an f32


def _choices(declaration: Mapping[str, Any]) -> tuple[str, ...]:
    """Validates the words of a choice, and returns them in lower case."""
    if ends := declaration.keys() & {"min", "max"}:
        raise ValueError(f"a choice has no {min(ends)}.")
    words = declaration.get("choices")
    if not isinstance(words, list) or not 1 <= len(words) <= MAX_CHOICES:
        raise ValueError(f'expected from 1 to {MAX_CHOICES} words, as in choices = ["add", "multiply"].')
    for word in words:
        if not isinstance(word, str) or not re.fullmatch(r"[A-Za-z0-9]+(?:[ _-][A-Za-z0-9]+)*", word):
            raise ValueError(f"{quoted(word)} cannot be a choice, which is letters and digits in quotes.")
    if len({re.sub(r"\W", "_", word).lower() for word in words}) < len(words):
        raise ValueError("two of the choices are the same.")
    return tuple(word.lower() for word in words)
