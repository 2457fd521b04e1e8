from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from ....graph.nodes.names import listed_name
from ....media.cube import Lookup, parse_cube, read_cube_text
from ....media.ocio import Transform, current_config
from ....paths import version_of
from ....sdk import (
    Argument,
    Builder,
    Categories,
    FileError,
    Input,
    Maskable,
    StaticTexture,
    choice,
    file,
    param,
    section,
    switch,
    text,
)
from ...io.color_transform import add_step, color_function

_ROW = 2048  # entries in each row of a table's texture; must equal the shader's LUT_ROW
_PARAMETERS = "shaper: texture_2d<f32>, shaper_range: LutRange, lattice: texture_2d<f32>, lattice_range: LutRange"


class Lut(
    Maskable,
    type="lut",
    category=Categories.GRADE,
    keywords=("cube", "lookup table", "3d lut", "colour lookup", "color lookup", "look", "vectorfield"),
):
    """Applies a colour lookup table (LUT) from a .cube file.

    The file may hold a 1D LUT, a 3D LUT, or a 1D shaper followed by a 3D LUT. A 3D LUT uses tetrahedral interpolation.
    """

    color_only = True

    path: str = file(suffixes=(".cube",), label="LUT file", doc="The .cube file to load.")
    cube: str = text(label="Embedded LUT", doc="The text of an embedded .cube file, used if `path` is empty.")
    space: str = choice(
        "srgb",
        "linear",
        "log",
        label="Encoding",
        labels=("sRGB", "Linear", "Log (ACEScct)"),
        doc="The encoding of the LUT's input and output. log is the ACEScct curve.",
    )
    input_space: str = listed_name(
        lambda _: current_config().color_spaces(),
        if_empty="As Encoding says",
        doc="The OpenColorIO colour space that the LUT takes, such as a camera's log. If empty, `space` says.",
    )
    output_space: str = listed_name(
        lambda _: current_config().color_spaces(),
        if_empty="As Encoding says",
        doc="The OpenColorIO colour space that the LUT gives. If empty, `space` says, and srgb then writes the LUT's "
        "code values to a file unchanged.",
    )
    amount: float = param(
        1.0, range=(0, 1), doc="The strength of the LUT, from the original picture at 0 to the LUT's result at 1."
    )
    extend: bool = switch(
        False,
        label="Extend range",
        doc="Keeps the part of a colour that is outside the LUT's input range, instead of clipping it.",
    )

    sections = (
        section("Colour spaces", "space", "input_space", "output_space"),
        section("Advanced", "extend", "cube", folded=True),
    )

    def embedded_values(self) -> dict[str, Any]:
        return {"path": "", "cube": read_cube_text(Path(self.path))} if self.path else {}

    def is_identity(self) -> bool:
        return self.amount == 0 or not (self.path or self.cube)

    def replaces_tone_mapping(self) -> bool:
        """Whether the LUT is declared to take scene light and to give a display's, as a camera maker's does."""
        with suppress(FileError):  # compiling reports it
            if self.input_space and (self.path or self.cube):
                is_hdr = current_config().is_hdr
                gives_hdr = is_hdr(self.output_space) if self.output_space else self.space != "srgb"
                return is_hdr(self.input_space) and not gives_hdr
        return False

    def stage_of(self, port: Input) -> str | None:
        if port is not self.color:
            return None
        if self.input_space:
            return "scene" if self.replaces_tone_mapping() else None
        return "display" if self.space == "srgb" else None

    def inactive(self) -> Mapping[str, str]:
        unused = {"cube": "The LUT file is used instead."} if self.path else {}
        if self.input_space and self.output_space:
            unused["space"] = "Input space and Output space take its place."
        return unused

    def warnings(self) -> list[str]:
        return [] if self.path or self.cube else ["no .cube file is chosen, so this does nothing."]

    def prepare(self, passes: Builder) -> Sequence[Argument]:
        return _arguments(self.path, version_of(self.path) if self.path else None, "" if self.path else self.cube)

    def build(self, passes: Builder) -> None:
        if not (self.input_space or self.output_space):
            super().build(passes)
            return
        encode = self.input_space and color_function(Transform(destination=self.input_space))
        decode = self.output_space and color_function(Transform(source=self.output_space))
        value = f"{encode.name}(color)" if encode else "lut_encoded(color, params)"
        value = f"lut_applied({value}, params, shaper, shaper_range, lattice, lattice_range)"
        value = f"{decode.name}({value})" if decode else f"lut_decoded({value}, params)"
        functions, body = [each for each in (encode, decode) if each], f"return mix(color, {value}, params.amount);"
        add_step(
            passes, self.color, self.result, body, functions, self.shader_name(), _PARAMETERS, self.prepare(passes)
        )
        if self.replaces_tone_mapping():
            passes.report("The LUT takes the place of any tone node that is hdr_only.")
            passes.take_over_tone_mapping()


@lru_cache(maxsize=16)
def _arguments(path: str, version: object, cube_text: str) -> tuple[Argument, ...]:
    """Returns the shader arguments for the 1D and then the 3D table. `version` is only a cache key."""
    if not (path or cube_text):
        return (*_table(None), *_table(None))
    cube = parse_cube(read_cube_text(Path(path)) if path else cube_text, path or "cube")
    return (*_table(cube.shaper), *_table(cube.lattice))


def _table(lookup: Lookup | None) -> tuple[StaticTexture, str]:
    """Returns a table's entries as a texture, wrapped into rows, and the WGSL `LutRange` that describes it."""
    entries = lookup.values.reshape(-1, 3) if lookup else np.zeros((1, 3), np.float32)
    width = min(len(entries), _ROW)
    texels = np.pad(entries, ((0, -len(entries) % width), (0, 1))).reshape(1, -1, width, 4)
    size, low, high = (len(lookup.values), lookup.low, lookup.high) if lookup else (0, (0, 0, 0), (1, 1, 1))
    return StaticTexture("LUT", "rgba32float", (texels,)), f"LutRange({size}u, vec3f{low}, vec3f{high})"
