"""A list of colours as uniforms."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import numpy as np

from ..graph.params import MAX_ROWS
from ..media.color import linear_to_srgb
from ..scene.model import Vec3

PALETTE = {"color_count": "u32", "colors": f"array<vec4f, {MAX_ROWS}>"}  # sRGB-encoded


@lru_cache(maxsize=64)
def palette_uniforms(palette: tuple[Vec3, ...]) -> dict[str, Any]:
    rows = np.zeros((MAX_ROWS, 4))
    rows[: len(palette), :3] = linear_to_srgb(np.reshape(palette, (-1, 3)))
    return {"color_count": len(palette), "colors": rows}
