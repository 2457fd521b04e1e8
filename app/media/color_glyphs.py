"""Rasterises colour glyphs, such as emoji: embedded PNGs (CBDT and sbix), and layered or painted outlines (COLR)."""

from __future__ import annotations

import math
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .plates import decode_rgba8

Texels = NDArray[np.uint8]  # rows x columns x 4: coverage, then straight sRGB with each channel at least 1


def has_color(font: Any, glyph: int) -> bool:
    """Returns whether a glyph of a HarfBuzz font has colours of its own."""
    face = font.face
    return bool(_png_of(font, glyph) or face.glyph_has_color_paint(glyph) or face.get_glyph_color_layers(glyph))


def color_glyph(font: Any, glyph: int, em: float) -> tuple[Texels, int, int] | None:
    """Rasterises a colour glyph of a HarfBuzz font at `em` pixels.

    Returns its texels, and the offsets of their left and top edges from the pen position. Returns None if the glyph has
    no colour or is empty.
    """
    box, scale = font.get_glyph_extents(glyph), em / font.face.upem
    if box is None or not has_color(font, glyph):
        return None
    left, right = math.floor(box.x_bearing * scale), math.ceil((box.x_bearing + box.width) * scale)
    bottom, top = math.floor((box.y_bearing + box.height) * scale), math.ceil(box.y_bearing * scale)
    if right <= left or top <= bottom:
        return None
    if png := _png_of(font, glyph):
        picture = Image.fromarray(decode_rgba8(png, f"glyph {glyph}"))
        rgba = np.asarray(picture.resize((right - left, top - bottom), Image.Resampling.LANCZOS))
    else:
        rgba = _painted(font, glyph, (scale, 0, 0, scale, 0, 0), (left, bottom, right - left, top - bottom))
    return np.dstack([rgba[..., 3], np.maximum(rgba[..., :3], 1)]), left, top


def distance_field(texels: Texels, spread: int) -> Texels:
    """Converts a colour glyph's coverage to a signed distance field, which is 128 at the edge.

    The result is `spread` texels larger on each side, and the colours are dilated outwards.
    """
    padded = np.pad(texels, ((2 * spread,) * 2,) * 2 + ((0, 0),))
    rows, columns = texels.shape[0] + 2 * spread, texels.shape[1] + 2 * spread
    result = padded[spread:-spread, spread:-spread].copy()
    cover = result[..., 0] / 255
    inside, nearest = cover >= 0.5, np.full((rows, columns), float(spread))
    for y, x in product(range(2 * spread + 1), repeat=2):
        other = padded[y : y + rows, x : x + columns]
        # The other texel's coverage tells how far from its centre the edge lies.
        distance = math.hypot(y - spread, x - spread) - np.abs(other[..., 0] / 255 - 0.5)
        nearer = ((other[..., 0] >= 128) != inside) & (distance < nearest)
        nearest[nearer] = distance[nearer]
        result[nearer & ~inside, 1:] = other[nearer & ~inside, 1:]
    result[..., 0] = np.clip(128 + 128 * np.where(inside, nearest, -nearest) / spread, 0, 255)
    return result


def _png_of(font: Any, glyph: int) -> bytes:
    return font.get_glyph_color_png(glyph).data if font.face.has_color_png else b""


def _painted(
    font: Any, glyph: int, transform: tuple[float, ...], extents: tuple[int, int, int, int]
) -> NDArray[np.uint8]:
    """Paints a COLR glyph with HarfBuzz, and returns straight RGBA with the top row first."""
    import uharfbuzz

    paint = uharfbuzz.RasterPaint()
    paint.transform, paint.extents = transform, uharfbuzz.RasterExtents(*extents, 0)
    paint.paint_glyph(font, glyph)
    drawn = paint.render()
    if drawn is None:
        return np.zeros((extents[3], extents[2], 4), np.uint8)
    return np.asarray(
        Image.frombytes("RGBA", extents[2:], bytes(drawn.buffer), "raw", "BGRa", drawn.extents.stride, -1)
    )
