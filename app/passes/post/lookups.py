"""Small lookup tables, such as curves and palettes, which follow a node's parameters without a recompile."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from ...graph.nodes.params import MAX_ROWS
from ...media.color import linear_to_srgb
from ...scene.model import Floats, Vec3
from ...sdk import Builder, Fixed, Struct, Texture


def lookup(passes: Builder, length: int, rows_of: Callable[[Any], Floats], *, filtered: bool = False) -> Texture:
    """Returns a texture of `length` x 1 texels, which a tiny pass fills from a uniform buffer.

    `rows_of` gives the `length` x 4 numbers for a node. As an array among the node's parameters, the table would be
    copied for every pixel, and would take lavapipe a minute to compile. A `filtered` table is of half floats, for
    shaders/post/lookups.wgsl to interpolate in with one fetch.
    """
    rows = passes.uniform(Struct("Lookup", rows=f"array<vec4f, {length}>"), lambda node, _: {"rows": rows_of(node)})
    table = passes.texture("table", "rgba16float" if filtered else "rgba32float", Fixed(length, 1))
    passes.compute("post/filters/lookup", reads=[{"lookup": rows}], writes={"result": table}, label="table")
    return table


def palette_lookup(passes: Builder, param: str) -> Texture:
    """Returns a table of the sRGB-encoded colours in the parameter `param`. Every texel's alpha is their count."""
    return lookup(passes, MAX_ROWS, lambda node: _palette_rows(getattr(node, param)))


@lru_cache(maxsize=64)
def _palette_rows(palette: tuple[Vec3, ...]) -> Floats:
    rows = np.full((MAX_ROWS, 4), float(len(palette)))
    rows[: len(palette), :3] = linear_to_srgb(np.reshape(palette, (-1, 3)))
    return rows
