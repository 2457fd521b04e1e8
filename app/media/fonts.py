"""Loads fonts, shapes text and reads outlines with HarfBuzz, and rasterises glyphs with FreeType or color_glyphs.py."""

from __future__ import annotations

import io
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import FileError, UnsupportedError, require
from ..paths import FONTS, version_of
from .color_glyphs import color_glyph, distance_field, has_color
from .outlines import Outline, Pen, outline_of

FONT_SUFFIXES = (".ttf", ".otf", ".ttc")
FIELD_SPREAD = 8  # the range of a signed distance field, in texels from the edge; FreeType's default

_SHIPPED = FONTS / "DejaVuSans.ttf"
_MAX_FILE_BYTES = 2**28
_TABULAR_FIGURES = {"tnum": True}  # tabular figures, so that a changing number keeps its width
_CONTEXT_FREE = {**_TABULAR_FIGURES, "kern": False, "liga": False, "calt": False, "clig": False}


class Shaped(NamedTuple):
    """A glyph as HarfBuzz shaped it: its index in the font, its offset and its advance, in ems with y up."""

    glyph: int
    x: float
    y: float
    advance: float


@dataclass(frozen=True, eq=False)
class Bitmap:
    """A rasterised glyph, and its position in texels."""

    texels: NDArray[np.uint8]  # coverage or distance; a colour glyph has three more channels, of sRGB
    left: int  # the left edge's offset from the pen position
    top: int  # the top edge's height above the baseline


class Font:
    """A TrueType or OpenType font. Its `ascent`, `descent` and `line_height` are in ems."""

    def __init__(self, path: Path) -> None:
        require("freetype", "text", "freetype-py")
        require("uharfbuzz", "text")
        import freetype  # imported late, as most programs draw no text
        import uharfbuzz

        try:
            if not path.is_file() or path.stat().st_size > _MAX_FILE_BYTES:
                raise FileError(f"{path}: there is no such font file of up to {_MAX_FILE_BYTES // 2**20} MB.")
            data = path.read_bytes()
            self._face = freetype.Face(io.BytesIO(data))
        except OSError as error:
            raise FileError(f"{path}: cannot read: {error.strerror}.") from error
        except freetype.FT_Exception as error:
            raise FileError(f"{path}: this is not a TrueType or OpenType font.") from error
        self._shaper = uharfbuzz.Font(uharfbuzz.Face(data))
        face = self._shaper.face
        if not ((self._face.is_scalable or face.has_color_png) and face.glyph_count):
            raise UnsupportedError(f"{path}: this kind of font is unsupported: it has no outlines that can be drawn.")
        self.path, self._em = path, face.upem
        if self._face.is_scalable:
            ascent, descent, height = self._face.ascender, self._face.descender, self._face.height
        else:
            ascent, descent, gap = self._shaper.get_font_extents("ltr")
            height = ascent - descent + gap
        self.ascent, self.descent, self.line_height = ascent / self._em, -descent / self._em, height / self._em

    def has(self, character: str) -> bool:
        """Returns whether the font has a glyph for the character."""
        return self._shaper.get_nominal_glyph(ord(character)) is not None

    def height_of(self, lines: int) -> float:
        """Returns the height of so many lines, in ems."""
        return float(self.ascent + self.descent + (lines - 1) * self.line_height)

    def is_colored(self, glyph: int) -> bool:
        """Returns whether a glyph has colours of its own, as an emoji has."""
        return has_color(self._shaper, glyph)

    def outline(self, glyph: int) -> Outline:
        """Returns a glyph's outline, which is empty for a space or for a glyph that is only an image."""
        pen = Pen(self._em)
        self._shaper.draw_glyph_with_pen(glyph, pen)
        return outline_of(pen.curves())

    def shape(self, text: str, *, right_to_left: bool = False, apart: bool = False) -> list[Shaped]:
        """Shapes a run of text, and returns its glyphs from left to right.

        With `apart`, kerning, ligatures and contextual alternates are off, so that a character's glyph does not depend
        on its neighbours.
        """
        import uharfbuzz

        buffer = uharfbuzz.Buffer()
        buffer.add_codepoints([ord(character) for character in text])
        buffer.direction, buffer.language = "rtl" if right_to_left else "ltr", "und"  # or it would follow the locale
        buffer.guess_segment_properties()
        uharfbuzz.shape(self._shaper, buffer, _CONTEXT_FREE if apart else _TABULAR_FIGURES)
        pairs = zip(buffer.glyph_infos, buffer.glyph_positions, strict=True)
        return [
            Shaped(g.codepoint, at.x_offset / self._em, at.y_offset / self._em, at.x_advance / self._em)
            for g, at in pairs
        ]

    def bitmap(self, glyph: int, em: float, *, field: bool = False) -> Bitmap:
        """Rasterises a glyph at `em` pixels.

        The bitmap holds coverage or, with `field`, a signed distance field that is 128 at the edge.
        """
        import freetype

        if drawn := color_glyph(self._shaper, glyph, em):
            texels, left, top = drawn
            if field:
                return Bitmap(distance_field(texels, FIELD_SPREAD), left - FIELD_SPREAD, top + FIELD_SPREAD)
            return Bitmap(texels, left, top)
        face = self._face
        if not face.is_scalable:  # a glyph without an image, such as a space, in a bitmap-only font
            return Bitmap(np.zeros((0, 0), np.uint8), 0, 0)
        try:
            face.set_char_size(max(round(64 * em), 64))
            face.load_glyph(glyph, freetype.FT_LOAD_RENDER | freetype.FT_LOAD_NO_HINTING | freetype.FT_LOAD_NO_BITMAP)
            # The field is made from the bitmap, as FreeType's outline method fails where contours overlap.
            if field and face.glyph.bitmap.rows:
                face.glyph.render(freetype.FT_RENDER_MODES["FT_RENDER_MODE_SDF"])
        except freetype.FT_Exception as error:
            raise FileError(f"{self.path}: its glyph {glyph} cannot be drawn.") from error
        plain = face.glyph.bitmap
        texels = np.array(plain.buffer, np.uint8).reshape(plain.rows, plain.pitch)[:, : plain.width]
        return Bitmap(texels, face.glyph.bitmap_left, face.glyph.bitmap_top)


def fonts_from(*paths: str) -> tuple[Font, ...]:
    """Returns the fonts at `paths`, skipping empty paths, followed by the shipped font as a fallback."""
    return tuple(font_at(path) for path in (*filter(None, paths), str(_SHIPPED)))


def font_at(path: str) -> Font:
    """Returns the font at `path`, which is cached until its file changes."""
    return _load(path, version_of(path))


@lru_cache(maxsize=32)
def _load(path: str, version: object) -> Font:
    return Font(Path(path))
