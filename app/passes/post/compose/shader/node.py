"""The shader node's type, and the subtypes that its declared parameters and ports give."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, ClassVar

from .....graph.nodes.keyframes import KEYFRAMES
from .....graph.nodes.labels import Section
from .....graph.nodes.params import source_code, table
from .....graph.nodes.symbols import Symbols
from .....paths import version_of
from .....sdk import (
    COLOR,
    Builder,
    Categories,
    FileError,
    Frame,
    Input,
    Node,
    Output,
    PixelNode,
    file,
    param,
    section,
    switch,
)
from .....wgsl import glsl, user_code
from .declarations import choice_constants, declared_params, declared_ports
from .glsl_code import build_glsl
from .stage import Stage
from .wgsl_code import build_wgsl, depends_only_on_color, digest

_EXAMPLE = """\
fn shade(color: vec3f, pixel: Pixel, params: Params) -> vec3f {
    return color;
}
"""
# Release 0.1 let a shader declare parameters with these names. One that does so keeps them, and goes without these.
_YIELDING = ("ports", "history", "scale")


class Shader(
    PixelNode,
    type="shader",
    category=Categories.COMPOSE,
    follows_viewport=True,
    title="Custom Shader",
    keywords=("wgsl", "glsl", "shadertoy", "code", "script", "dctl", "blinkscript", "custom effect"),
):
    """A custom shader: runs your own WGSL, or Shadertoy-style GLSL, with parameters and ports that you declare.

    See docs/shaders.md.
    """

    animated = True
    derived: ClassVar[dict[str, str]] = {"time": "f32"}

    color = Input(COLOR, "The picture that the code is given. Code that reads none needs no wire.", optional=True)
    result = Output(COLOR, like=color, name="color")

    code: str = source_code(_EXAMPLE, file_param="path", doc="The shader's WGSL or GLSL, used if `path` is empty.")
    path: str = file(
        suffixes=(".wgsl", *glsl.SUFFIXES),
        label="Shader file",
        doc="A WGSL or GLSL file to use in place of `code`. The editor reloads it when it changes.",
    )
    parameters: Mapping[str, Any] = table(
        example="amount = { default = 0.5, min = 0, max = 1 }",
        doc="Declares the shader's own parameters, as in amount = { default = 0.5, min = 0, max = 1 }.",
    )
    ports: Mapping[str, Any] = table(
        example='far = "depth"',
        label="Extra inputs",
        doc='Declares further inputs, as in far = "depth". The kinds are color, depth, normal, velocity, mask and '
        "camera.",
    )
    history: bool = switch(
        False,
        structural=True,
        label="Previous frame",
        doc="Gives the code `previous`, this node's result in the frame before. It is black after a cut.",
    )
    scale: float = param(
        1.0,
        range=(1 / 64, 1),
        structural=True,
        label="Render scale",
        doc="The share of the width and the height at which the code runs. Its result is enlarged bilinearly.",
    )

    sections: ClassVar[Sequence[Section]] = (
        section("Declarations", "parameters", "ports"),
        section("Advanced", "history", "scale", folded=True),
    )

    @classmethod
    def specialised(cls, values: Mapping[str, Any]) -> type[Node]:
        parameters = values.get("parameters")
        parameters = parameters if isinstance(parameters, dict) else {}
        ports, history = (None if name in parameters else values.get(name) for name in ("ports", "history"))
        ports = ports if isinstance(ports, dict) else {}
        if not (parameters or ports or history is True):
            return cls
        declared = json.dumps(parameters, default=str), json.dumps(ports, default=str), history is True
        try:
            return _subtype(*declared)
        except ValueError as error:
            raise ValueError(*error.args, _valid_subtype(*declared)) from error

    @classmethod
    def wgsl_constants(cls) -> Symbols:
        return {}  # each shader's choices get names of their own, as two in one pass may differ

    def source(self) -> str:
        """Returns the user's code, from the file if there is one."""
        return _read(self.path, version_of(self.path)) if self.path else self.code

    def embedded_values(self) -> dict[str, Any]:
        # An export writes out the defaults of the plain type, which must not reach a declared parameter.
        own = {name: self.value_of(name) for name in _YIELDING if name in self._added_params}
        written = {name: list(value) if isinstance(value, tuple) else value for name, value in own.items()}
        return {"path": "", "code": self.source(), **written}

    def is_color_only(self) -> bool:
        if len(self.inputs) > 1 or self.traits.has_feedback or self._scale() != 1 or self._is_glsl():
            return False
        try:
            return depends_only_on_color(self.source())
        except ValueError as error:
            raise FileError(f"{self.path or 'code'}: {error}") from error

    def build(self, passes: Builder) -> None:
        ports = {name: port for name, port in self.inputs.items() if port is not self.color}
        stage = Stage(passes, self.color, self.result, ports, self.traits.has_feedback, Stage.extent_of(self._scale()))
        declared = {name: spec for name, spec in self.params.items() if name in self._added_params}
        try:
            if self._is_glsl():
                switches = frozenset(name for name, spec in declared.items() if spec.kind == "bool")
                build_glsl(stage, self.source(), choice_constants(declared), switches)
            else:
                build_wgsl(stage, self.source(), choice_constants(declared))
        except ValueError as error:
            raise FileError(f"{self.path or 'code'}: {error}") from error

    def uniforms(self, frame: Frame) -> dict[str, Any]:
        return {**super().uniforms(frame), "time": frame.time}

    def _scale(self) -> float:
        return 1 if "scale" in self._added_params else self.scale

    def _is_glsl(self) -> bool:
        return glsl.is_glsl(self.source(), self.path)


@lru_cache(maxsize=4096)
def _subtype(parameters: str, ports: str, has_history: bool) -> type[Node]:
    """Returns the node type for declarations in JSON. It is cached, so that equal declarations share one type."""
    toml_keys = "type", "inputs", "bypass", KEYFRAMES
    taken = {*Shader.params, *Shader.struct.fields, *toml_keys}.difference(_YIELDING)
    added = declared_params(json.loads(parameters), taken)
    subtype = Shader.with_params(added, user_code.scoped_name("Parameters", digest(parameters)))
    # The declared parameters come first, so that the inspector shows their sliders above the tall text fields.
    subtype.params = added | {name: spec for name, spec in Shader.params.items() if name not in added}
    subtype.struct = subtype._struct_of(subtype.struct.name, subtype.params)
    # A declared parameter may have taken the name of one that a section lists.
    kept = (replace(each, params=tuple(name for name in each.params if name not in added)) for each in Shader.sections)
    subtype.sections = tuple(each for each in kept if each.params)
    subtype.inputs = Shader.inputs | declared_ports(json.loads(ports))
    subtype.traits = replace(Shader.traits, has_feedback=has_history)
    return subtype


def _valid_subtype(parameters: str, ports: str, has_history: bool) -> type[Node]:
    """Returns the node type for those of the declarations that are valid, so that their values and wires still are."""
    tables = {"parameters": json.loads(parameters), "ports": json.loads(ports)}
    while True:
        try:
            return _subtype(json.dumps(tables["parameters"]), json.dumps(tables["ports"]), has_history)
        except ValueError as error:
            key, dot, name = error.args[0].partition(".")  # without a name, the whole table is at fault
            tables[key] = {other: each for other, each in tables[key].items() if dot and other != name}


@lru_cache(maxsize=64)
def _read(path: str, version: object) -> str:
    """Reads a shader's file. `version` is only a cache key, which changes when the file does."""
    try:
        if not Path(path).is_file():
            raise FileError(f"{path}: there is no such file.")
        with Path(path).open(encoding="utf-8-sig") as opened:
            return opened.read(user_code.MAX_BYTES + 1)
    except (OSError, UnicodeDecodeError) as error:
        raise FileError(
            f"{path}: cannot read it as UTF-8 text: {getattr(error, 'strerror', None) or error}."
        ) from error
