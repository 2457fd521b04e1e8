"""A font file: shaped by HarfBuzz, and drawn by FreeType."""

from __future__ import annotations

import io
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import FileError
from ..paths import FONTS, version_of

FONT_SUFFIXES = (".ttf", ".otf", ".ttc")
FIELD_SPREAD = 8  # texels from an edge at which a distance field ends; FreeType's default

_SHIPPED = FONTS / "DejaVuSans.ttf"
_LARGEST_FILE = 2**28
_FIGURES = {"tnum": True}  # of one width, so that a changing number holds still
_APART = {**_FIGURES, "kern": False, "liga": False, "calt": False, "clig": False}


class Shaped(NamedTuple):
    """In ems, with y up."""

    glyph: int
    x: float
    y: float
    advance: float


@dataclass(frozen=True, eq=False)
class Bitmap:
    texels: NDArray[np.uint8]
    left: int  # from the pen
    top: int  # above the baseline


class Font:
    def __init__(self, path: Path) -> None:
        import freetype  # here, as most programs draw no text
        import uharfbuzz

        try:
            if not path.is_file() or path.stat().st_size > _LARGEST_FILE:
                raise FileError(f"{path}: there is no such font file of up to {_LARGEST_FILE // 2**20} MB.")
            data = path.read_bytes()
            self._face = freetype.Face(io.BytesIO(data))
        except OSError as error:
            raise FileError(f"{path}: cannot read: {error.strerror}.") from error
        except freetype.FT_Exception as error:
            raise FileError(f"{path}: this is not a TrueType or OpenType font.") from error
        self._shaper = uharfbuzz.Font(uharfbuzz.Face(data))
        if not (self._face.is_scalable and self._shaper.face.glyph_count):
            raise FileError(f"{path}: this font has no outlines that can be drawn.")
        self._path, self._em = path, self._face.units_per_EM
        self.ascent, self.descent = self._face.ascender / self._em, -self._face.descender / self._em
        self.line_height = self._face.height / self._em

    def has(self, character: str) -> bool:
        return self._shaper.get_nominal_glyph(ord(character)) is not None

    def shape(self, text: str, *, right_to_left: bool = False, apart: bool = False) -> list[Shaped]:
        """From left to right. Set `apart`, each character has one glyph whatever its neighbours."""
        import uharfbuzz

        buffer = uharfbuzz.Buffer()
        buffer.add_codepoints([ord(character) for character in text])
        buffer.direction, buffer.language = "rtl" if right_to_left else "ltr", "und"  # or it would follow the locale
        buffer.guess_segment_properties()
        uharfbuzz.shape(self._shaper, buffer, _APART if apart else _FIGURES)
        pairs = zip(buffer.glyph_infos, buffer.glyph_positions, strict=True)
        return [
            Shaped(g.codepoint, at.x_offset / self._em, at.y_offset / self._em, at.x_advance / self._em)
            for g, at in pairs
        ]

    def bitmap(self, glyph: int, em: float, stretch: int = 1, *, field: bool = False) -> Bitmap:
        """Its coverage at `em` pixels, `stretch` times as wide; or its distance `field`, which is 128 at an edge."""
        import freetype

        face = self._face
        try:
            face.set_char_size(max(round(64 * em * stretch), 64), max(round(64 * em), 64))
            face.load_glyph(glyph, freetype.FT_LOAD_RENDER | freetype.FT_LOAD_NO_HINTING | freetype.FT_LOAD_NO_BITMAP)
            if (
                field and face.glyph.bitmap.rows
            ):  # from the bitmap, since the outline's way fails where contours overlap
                face.glyph.render(freetype.FT_RENDER_MODES["FT_RENDER_MODE_SDF"])
        except freetype.FT_Exception as error:
            raise FileError(f"{self._path}: its glyph {glyph} cannot be drawn.") from error
        drawn = face.glyph.bitmap
        texels = np.array(drawn.buffer, np.uint8).reshape(drawn.rows, drawn.pitch)[:, : drawn.width]
        return Bitmap(texels, face.glyph.bitmap_left, face.glyph.bitmap_top)


def fonts_from(*paths: str) -> tuple[Font, ...]:
    """Those that are named, and last the one that is shipped."""
    return tuple(_load(path, version_of(path)) for path in (*filter(None, paths), str(_SHIPPED)))


@lru_cache(maxsize=16)
def _load(path: str, version: object) -> Font:
    return Font(Path(path))
