from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from ....media.cube import Lookup, parse_cube, read_cube_text
from ....paths import version_of
from ....sdk import Argument, Builder, Categories, Input, PixelNode, StaticTexture, choice, file, param, switch, text

_ROW = 2048  # entries in each row of a table's texture; must equal the shader's LUT_ROW


class Lut(PixelNode, type="lut", category=Categories.GRADE):
    """Applies a colour lookup table (LUT) from a .cube file.

    The file may hold a 1D LUT, a 3D LUT, or a 1D shaper followed by a 3D LUT. A 3D LUT uses tetrahedral interpolation.
    """

    color_only = True

    path: str = file(suffixes=(".cube",), doc="The .cube file to load.")
    cube: str = text(doc="The text of an embedded .cube file, used if `path` is empty.")
    space: str = choice(
        "srgb", "linear", "log", doc="The encoding of the LUT's input and output. log is the ACEScct curve."
    )
    amount: float = param(
        1.0, range=(0, 1), doc="The strength of the LUT, from the original picture at 0 to the LUT's result at 1."
    )
    extend: bool = switch(
        False, doc="Keeps the part of a colour that is outside the LUT's input range, instead of clipping it."
    )

    def embedded_values(self) -> dict[str, Any]:
        return {"path": "", "cube": read_cube_text(Path(self.path))} if self.path else {}

    def is_identity(self) -> bool:
        return self.amount == 0 or not (self.path or self.cube)

    def stage_of(self, port: Input) -> str | None:
        return "display" if self.space == "srgb" else None

    def warnings(self) -> list[str]:
        return [] if self.path or self.cube else ["no .cube file is chosen, so this does nothing."]

    def prepare(self, passes: Builder) -> Sequence[Argument]:
        return _arguments(self.path, version_of(self.path) if self.path else None, "" if self.path else self.cube)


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
