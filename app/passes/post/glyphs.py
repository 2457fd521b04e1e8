"""The glyph atlas: rasterised glyphs packed into one texture.

An atlas keeps the glyphs that it has held before, so text that keeps changing soon needs no new one. A texel's first
channel is coverage or distance. The other three hold a colour glyph's sRGB, which is never quite 0, and are 0 for any
other glyph.
"""

from __future__ import annotations

import math
from collections.abc import Set
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...media.fonts import Bitmap, Font
from ...media.typesetting import Glyph
from ...sdk import FileError, StaticTexture

_MAX_KEPT_GLYPHS = 512  # past this many glyphs, an atlas starts again with only those that are needed
_MAX_TEXELS = 2**25


class GlyphStyle(NamedTuple):
    """The size and form in which glyphs are rasterised."""

    em: float  # the font size, in pixels
    phases: int = 1  # the number of horizontal subpixel positions at which a glyph can start
    field: bool = False  # whether to store a signed distance field instead of coverage


class Cell(NamedTuple):
    """A glyph's rectangle in the atlas, and the offset of its `left` and `top` edges from the pen position."""

    x: int
    y: int
    width: int
    height: int
    left: int
    top: int


@dataclass(frozen=True, eq=False)
class Atlas:
    """A texture of glyphs, and the cell of each glyph in it."""

    picture: StaticTexture
    cells: dict[Glyph, Cell]


def atlas_with(wanted: Set[Glyph], fonts: tuple[Font, ...], style: GlyphStyle, max_side: int) -> Atlas:
    """Returns an atlas that holds the `wanted` glyphs, reusing the last one if it has them all.

    Raises FileError if they do not fit in a texture.
    """
    latest = _latest(fonts, style, max_side)
    if not latest or not wanted <= latest[0].cells.keys():
        grown = {*wanted, *(latest[0].cells if latest else ())}
        atlas = _packed(grown, style, max_side) if len(grown) <= _MAX_KEPT_GLYPHS else None
        atlas = atlas or _packed(wanted, style, max_side)
        if atlas is None:
            raise FileError(f"{len(wanted)} different characters of {style.em:.0f} pixels do not fit in a texture.")
        latest[:] = [atlas]
    return latest[0]


@lru_cache(maxsize=8)
def _latest(fonts: tuple[Font, ...], style: GlyphStyle, max_side: int) -> list[Atlas]:
    """Returns a mutable slot that holds the most recent atlas for these arguments, and starts empty."""
    return []


def _packed(glyphs: Set[Glyph], style: GlyphStyle, max_side: int) -> Atlas | None:
    """Packs glyphs into an atlas by shelf packing, the tallest first. Returns None if they do not fit."""
    if len(glyphs) * style.em**2 * style.phases > 2 * _MAX_TEXELS:
        return None
    bitmaps = sorted(
        ((_bitmap(glyph, style), glyph) for glyph in glyphs), key=lambda pair: (-len(pair[0].texels), pair[1][1])
    )
    area, widest = (
        sum(math.prod(b.texels.shape[:2]) for b, _ in bitmaps),
        max((b.texels.shape[1] for b, _ in bitmaps), default=0),
    )
    width, cells, x, y, bottom = max(min(int(1.3 * area**0.5), max_side), widest, 1), {}, 0, 0, 1
    for bitmap, glyph in bitmaps:
        rows, columns = bitmap.texels.shape[:2]
        x, y = (0, bottom) if x + columns > width else (x, y)
        cells[glyph] = Cell(x, y, columns, rows, bitmap.left, bitmap.top)
        x, bottom = x + columns, max(bottom, y + rows)
    if max(width, bottom) > max_side:
        return None
    has_color = any(bitmap.texels.ndim == 3 for bitmap, _ in bitmaps)
    texels = np.zeros((bottom, width, 4 if has_color else 1), np.uint8)
    for bitmap, glyph in bitmaps:
        x, y, columns, rows, *_ = cells[glyph]
        channels = np.atleast_3d(bitmap.texels)
        texels[y : y + rows, x : x + columns, : channels.shape[2]] = channels
    return Atlas(StaticTexture("glyphs", "rgba8unorm" if has_color else "r8unorm", (texels[None],)), cells)


@lru_cache(maxsize=_MAX_KEPT_GLYPHS)
def _bitmap(glyph: Glyph, style: GlyphStyle) -> Bitmap:
    """Rasterises a glyph.

    With subpixel phases it is oversampled horizontally, and each texel is the mean of the pixel-wide run of texels that
    ends at it.
    """
    bitmap = glyph[0].bitmap(glyph[1], style.em, style.phases, field=style.field)
    if style.phases == 1 or not bitmap.texels.size:
        return bitmap
    has_color = bitmap.texels.ndim == 3
    padded = np.pad(bitmap.texels[..., 0] if has_color else bitmap.texels, ((0, 0), (style.phases - 1,) * 2))
    means = np.lib.stride_tricks.sliding_window_view(padded, style.phases, axis=1).mean(axis=2)
    texels = np.rint(means).astype(np.uint8)
    if has_color:
        weighted = np.pad(
            bitmap.texels[..., 1:] * (bitmap.texels[..., :1] / 1.0), ((0, 0), (style.phases - 1,) * 2, (0, 0))
        )
        colors = np.lib.stride_tricks.sliding_window_view(weighted, style.phases, axis=1).mean(axis=3)
        texels = np.dstack(
            [texels, np.maximum(np.rint(colors / np.maximum(means, 1e-6)[..., None]), 1).astype(np.uint8)]
        )
    return Bitmap(texels, bitmap.left, bitmap.top)
