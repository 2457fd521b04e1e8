"""The glyph table: the textures from which shaders/post/compose/glyph.wgsl draws glyphs at any size.

`shapes` is a list of vec4f, wrapped into rows. It starts with two for each glyph: its box in ems, and where the rest of
it is. For an outline, the rest is the range of edges in each of its bands, and those edges. For a bitmap, it is a cell
of `atlas`. A texel's first channel there is coverage or distance. The other three hold a colour glyph's sRGB, which is
never quite 0, and are 0 for any other glyph.
"""

from __future__ import annotations

import math
from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...graph.nodes.settings import Settings
from ...graph.nodes.symbols import Symbols
from ...media.fonts import Bitmap
from ...media.outlines import BANDS, Outline
from ...media.typesetting import Glyph
from ...sdk import FileError, Function, StaticTexture, constants
from .text_layout import Box

_MAX_KEPT_GLYPHS = 512  # past this many glyphs, a table starts again with only those that are needed
_MAX_TEXELS = 2**25  # of an atlas
_SHAPES_WIDTH = 1024


class GlyphStyle(NamedTuple):
    """Which glyphs are kept as bitmaps, and at what size. All others are kept as outlines."""

    em: int  # the font size of the bitmaps, in texels
    field: bool = False  # if set, every glyph is a signed distance field; if not, only colour glyphs are bitmaps


@dataclass(frozen=True, eq=False)
class GlyphTable:
    """The textures that hold some glyphs, and each glyph's number in them and its box in ems."""

    style: GlyphStyle
    shapes: StaticTexture
    atlas: StaticTexture | None
    numbers: dict[Glyph, int]
    boxes: dict[Glyph, Box]

    @property
    def canvas_format(self) -> str:
        """The format to draw these glyphs into. Coverage needs floats, as 1/255 of white is 13/255 in sRGB."""
        return "rgba8unorm" if self.style.field else "rgba16float" if self.atlas else "r32float"

    def symbols(self) -> Symbols:
        """All that shaders/post/compose/glyph.wgsl reads."""
        load = "textureLoad(atlas, texel, 0)" if self.atlas else "vec4f()"
        return {
            "shapes": self.shapes,
            **({"atlas": self.atlas} if self.atlas else {}),
            "atlas_at": Function("(texel: vec2i) -> vec4f", f"return {load};"),
            **constants(
                BANDS=BANDS, SHAPES_WIDTH=_SHAPES_WIDTH, HAS_OUTLINES=not self.style.field, HAS_BITMAPS=bool(self.atlas)
            ),
        }


def glyph_table(first: tuple[Glyph, ...], wanted: Set[Glyph], style: GlyphStyle, settings: Settings) -> GlyphTable:
    """Returns a table that starts with the glyphs `first`, in order, and also holds the `wanted` ones.

    While a graph is edited, a table keeps the glyphs that it has held before, so text that keeps changing soon needs no
    new one. Colour glyphs are made smaller if they do not fit in a texture; for any others, this raises FileError.
    """
    latest = _latest(first, style, settings.max_texture_side) if settings.is_edited else []
    if not latest or not wanted <= latest[0].numbers.keys():
        grown = {*wanted, *(latest[0].numbers if latest else ())}
        table = _table_of(first, grown, style, settings.max_texture_side) if len(grown) <= _MAX_KEPT_GLYPHS else None
        table = table or _table_of(first, wanted, style, settings.max_texture_side)
        if table is None and (style.field or style.em <= 1):
            raise FileError(f"{len(wanted)} different characters do not fit in a texture.")
        latest[:] = [table or glyph_table(first, wanted, style._replace(em=style.em // 2), settings)]
    return latest[0]


@lru_cache(maxsize=8)
def _latest(first: tuple[Glyph, ...], style: GlyphStyle, max_side: int) -> list[GlyphTable]:
    """Returns a mutable slot that holds the most recent table for these arguments, and starts empty."""
    return []


def _table_of(first: tuple[Glyph, ...], others: Set[Glyph], style: GlyphStyle, max_side: int) -> GlyphTable | None:
    """Makes a table. Returns None if the glyphs do not fit."""
    glyphs = [*first, *sorted(others - set(first), key=lambda glyph: (glyph[0].path, glyph[1]))]
    as_bitmaps = [glyph for glyph in glyphs if style.field or (style.em and glyph[0].is_colored(glyph[1]))]
    if len(as_bitmaps) * style.em**2 > _MAX_TEXELS:
        return None
    bitmaps = {glyph: _bitmap(glyph, style) for glyph in as_bitmaps}
    texels, cells = _packed([*bitmaps.values()], max_side)
    cell_of, boxes = dict(zip(bitmaps, cells, strict=True)), dict[Glyph, Box]()
    rows, count = [np.zeros((2 * len(glyphs), 4))], 2 * len(glyphs)
    for number, glyph in enumerate(glyphs):
        if bitmap := bitmaps.get(glyph):
            (height, width), left, top = bitmap.texels.shape[:2], bitmap.left, -bitmap.top
            boxes[glyph] = left / style.em, top / style.em, (left + width) / style.em, (top + height) / style.em
            rest = *cell_of[glyph], width, height
        else:
            outline = _outline(glyph)
            boxes[glyph], rest = outline.box, (count, 0, 0, 0)
            rows.append(_rows_of(outline, count))
            count += len(rows[-1])
        rows[0][2 * number : 2 * number + 2] = boxes[glyph], rest
    shapes = np.concatenate([*rows, np.zeros((-count % _SHAPES_WIDTH, 4))], dtype=np.float32)
    if max(*texels.shape[:2], len(shapes) // _SHAPES_WIDTH) > max_side:
        return None
    return GlyphTable(
        style,
        StaticTexture("glyph shapes", "rgba32float", (shapes.reshape(1, -1, _SHAPES_WIDTH, 4),)),
        StaticTexture("glyphs", "rgba8unorm" if texels.shape[2] > 1 else "r8unorm", (texels[None],))
        if bitmaps
        else None,
        {glyph: number for number, glyph in enumerate(glyphs)},
        boxes,
    )


def _rows_of(outline: Outline, start: int) -> NDArray[np.float64]:
    """An outline's part of `shapes`, which begins at index `start`. An edge has its ends, then its control point."""
    bands, edges = np.zeros((BANDS, 4)), np.zeros((len(outline.edges), 8))
    starts = start + BANDS + 2 * outline.starts
    bands[:, 0], bands[:, 1] = starts[:-1], starts[1:]
    edges[:, :6] = outline.edges[:, (0, 2, 1)].reshape(-1, 6)
    return np.concatenate([bands, edges.reshape(-1, 4)])


def _packed(bitmaps: Sequence[Bitmap], max_side: int) -> tuple[NDArray[np.uint8], list[tuple[int, int]]]:
    """Packs bitmaps on shelves, the tallest first. Returns the atlas, and the top left corner of each one's cell."""
    sizes = [bitmap.texels.shape[:2] for bitmap in bitmaps]
    width = max(min(int(1.3 * sum(map(math.prod, sizes)) ** 0.5), max_side), *(size[1] for size in sizes), 1)
    cells, x, y, bottom = [(0, 0)] * len(bitmaps), 0, 0, 1
    for index, (rows, columns) in sorted(enumerate(sizes), key=lambda pair: -pair[1][0]):
        cells[index] = x, y = (0, bottom) if x + columns > width else (x, y)
        x, bottom = x + columns, max(bottom, y + rows)
    texels = np.zeros((bottom, width, 4 if any(bitmap.texels.ndim == 3 for bitmap in bitmaps) else 1), np.uint8)
    for bitmap, (x, y), (rows, columns) in zip(bitmaps, cells, sizes, strict=True):
        channels = np.atleast_3d(bitmap.texels)
        texels[y : y + rows, x : x + columns, : channels.shape[2]] = channels
    return texels, cells


@lru_cache(maxsize=_MAX_KEPT_GLYPHS)
def _bitmap(glyph: Glyph, style: GlyphStyle) -> Bitmap:
    return glyph[0].bitmap(glyph[1], style.em, field=style.field)


@lru_cache(maxsize=4 * _MAX_KEPT_GLYPHS)
def _outline(glyph: Glyph) -> Outline:
    return glyph[0].outline(glyph[1])
