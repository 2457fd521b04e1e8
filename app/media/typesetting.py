"""Lays text out in lines, with bidirectional ordering and font fallback.

Each character comes from the first of the given fonts that has it, or else from an installed font.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .fonts import Font
from .system_fonts import system_font_for

Glyph = tuple[Font, int]  # a font, and the index of a glyph in it

_EMOJI = re.compile("[\u2300-\u23ff\u2600-\u27bf\u2b00-\u2bff\ufe0f\U0001f000-\U0001faff]")


class Span(NamedTuple):
    """A piece of the text to lay out."""

    text: str
    field: str = ""  # names a changing number, which is shaped apart from its neighbours and without kerning


class Placed(NamedTuple):
    """A glyph and its position, in ems with y down: from a block's top left corner, or from the start of a run."""

    glyph: Glyph
    x: float
    y: float


class Run(NamedTuple):
    """Glyphs that were shaped together, and their width in ems."""

    glyphs: tuple[Placed, ...]
    width: float
    level: int  # the bidirectional embedding level
    field: str  # that of its span


@dataclass(frozen=True, eq=False)
class TextBlock:
    """Text that has been laid out: its positioned glyphs, and its size in ems."""

    glyphs: tuple[Placed, ...]
    width: float
    height: float
    missing: str  # the characters that no font has, which are drawn as boxes


class _Style(NamedTuple):
    """The properties that all the characters in one shaped run share."""

    font: Font
    level: int
    field: str
    span: int  # for a field, the index of its span, which keeps it apart from the next


def typeset(spans: Sequence[Span], fonts: tuple[Font, ...], align: float = 0) -> TextBlock:
    """Lays the spans out as a block, without word wrapping. `align` is 0 for flush left, and 1 for flush right."""
    (lines, missing), lead = shaped_lines(spans, fonts), fonts[0]
    pens = [list(accumulate((run.width for run in line), initial=0.0)) for line in lines]
    widest = max(starts[-1] for starts in pens)
    glyphs = tuple(
        Placed(glyph, start + x + align * (widest - starts[-1]), y + lead.ascent + row * lead.line_height)
        for row, (line, starts) in enumerate(zip(lines, pens, strict=True))
        for run, start in zip(line, starts, strict=False)
        for glyph, x, y in run.glyphs
    )
    return TextBlock(glyphs, widest, lead.height_of(len(lines)), missing)


def shaped_lines(spans: Sequence[Span], fonts: tuple[Font, ...]) -> tuple[list[list[Run]], str]:
    """Returns the runs of each line from left to right, and the characters that no font has."""
    lines: list[list[Span]] = [[]]
    for span in spans:
        pieces = re.split(r"\r\n|[\r\n]", span.text.expandtabs(4))
        lines[-1].append(span._replace(text=pieces[0]))
        lines += [[span._replace(text=piece)] for piece in pieces[1:]]
    shaped = [_shaped_line(line, fonts) for line in lines]
    missing = "".join(dict.fromkeys(character for _, lacking in shaped for character in lacking))
    return [runs for runs, _ in shaped], missing


def painted(block: TextBlock, em: float, size: tuple[int, int], corner: tuple[float, float]) -> NDArray[np.float32]:
    """Rasterises a text block at `em` pixels into an image of coverage from 0 to 1.

    The block's top left is at `corner`, and the image, of (width, height) `size`, must be large enough to hold it.
    """
    cover = np.zeros(size[::-1], np.float32)
    for (font, glyph), x, y in block.glyphs:
        bitmap = font.bitmap(glyph, em)
        top, left = round(corner[1] + em * y) - bitmap.top, round(corner[0] + em * x) + bitmap.left
        under = cover[top : top + len(bitmap.texels), left : left + bitmap.texels.shape[1]]
        np.maximum(under, bitmap.texels / np.float32(255), out=under)
    return cover


def _shaped_line(spans: list[Span], fonts: tuple[Font, ...]) -> tuple[list[Run], list[str]]:
    """Shapes one line. Returns its runs from left to right, and the characters that no font has."""
    characters = [
        (each, (span.field, index if span.field else 0))
        for index, span in enumerate(spans)
        for each in span.text
        if unicodedata.category(each) != "Cc"
    ]
    levels = _levels([character for character, _ in characters])
    chosen, missing = _fonts_for("".join(character for character, _ in characters), fonts)
    styles = [_Style(font, level, *field) for font, level, (_, field) in zip(chosen, levels, characters, strict=True)]
    grouped = groupby(zip(styles, characters, strict=True), lambda pair: pair[0])
    runs = [_shaped("".join(character for _, (character, _) in run), style) for style, run in grouped]
    for deepest in (2, 1):  # reorder the runs by rule L2 of Unicode's bidirectional algorithm
        stretches = groupby([(run.level >= deepest, run) for run in runs], lambda pair: pair[0])
        runs = [run for turned, stretch in stretches for _, run in list(stretch)[:: -1 if turned else 1]]
    return runs, missing


def _shaped(text: str, style: _Style) -> Run:
    placed, pen = [], 0.0
    for shaped in style.font.shape(text, right_to_left=style.level % 2 == 1, apart=bool(style.field)):
        placed.append(Placed((style.font, shaped.glyph), pen + shaped.x, -shaped.y))
        pen += shaped.advance
    return Run(tuple(placed), pen, style.level, style.field)


def _fonts_for(text: str, fonts: tuple[Font, ...]) -> tuple[list[Font], list[str]]:
    """Returns the font chosen for each character, and the characters that no font has."""
    chosen: list[Font] = []
    missing = []
    for cluster in _clusters(text):
        visible = [character for character in cluster if not _is_invisible(character)]
        lacking = [character for character in visible if not any(font.has(character) for font in fonts)]
        # A whole cluster uses one font, or an emoji sequence would fall apart.
        if lacking and (found := system_font_for("".join(visible), in_color=bool(_EMOJI.search(cluster)))):
            chosen += [found] * len(cluster)
            continue
        for character in cluster:
            clings = unicodedata.category(character) in ("Mn", "Me", "Cf") and chosen and chosen[-1].has(character)
            font = chosen[-1] if clings else next((font for font in fonts if font.has(character)), None)
            font = font or (system_font_for(character, in_color=False) if character in lacking else None)
            missing += [character] if font is None and character in lacking else []
            chosen.append(font or fonts[-1])
    return chosen, missing


def _clusters(text: str) -> list[str]:
    """Splits text into grapheme clusters: each character with the marks, skin tones and joined characters after it.

    This is a simplification of Unicode's UAX 29.
    """
    clusters: list[str] = []
    for character in text:
        extends = (
            unicodedata.category(character) in ("Mn", "Mc", "Me", "Cf") or "\U0001f3fb" <= character <= "\U0001f3ff"
        )
        if clusters and (extends or clusters[-1].endswith("\u200d")):
            clusters[-1] += character
        else:
            clusters.append(character)
    return clusters


def _is_invisible(character: str) -> bool:
    """Returns whether HarfBuzz draws the character as nothing, or as a space, when a font lacks it."""
    return unicodedata.category(character) in ("Cf", "Zs") or "VARIATION SELECTOR" in unicodedata.name(character, "")


def _levels(characters: list[str]) -> list[int]:
    """Returns each character's bidirectional embedding level, which is odd for right-to-left text.

    This is the core of Unicode's bidirectional algorithm (UAX 9), without bracket pairs or explicit embeddings.
    """
    kinds = [unicodedata.bidirectional(character) for character in characters]
    base = next((int(kind != "L") for kind in kinds if kind in ("L", "R", "AL")), 0)
    levels: list[int | None] = []
    last = base
    for index, kind in enumerate(kinds):
        joins_digits = kind in ("CS", "ES") and index > 0 and {*kinds[index - 1 : index + 2 : 2]} <= {"EN", "AN"}
        last = int(kind != "L") if kind in ("L", "R", "AL") else last
        if kind == "NSM" and levels:
            levels.append(levels[-1])
        elif kind in ("L", "R", "AL", "EN", "AN") or joins_digits:
            levels.append(1 if kind in ("R", "AL") else 2 * (base or last) if kind != "L" else 2 * base)
        else:
            levels.append(None)
    return _with_neutrals(levels, kinds, base)


def _with_neutrals(levels: list[int | None], kinds: list[str], base: int) -> list[int]:
    """Resolves the levels of neutral characters, such as spaces and punctuation, which are None in `levels`.

    They take the direction of the text on both sides if that agrees, or else the direction of the line.
    """
    resolved: list[int] = []
    for level, run in groupby(levels):
        start, count = len(resolved), len(list(run))
        if level is None:
            ends = (start - 1, start + count)
            ways = {base if not 0 <= at < len(levels) else int(bool(levels[at]) and kinds[at] != "L") for at in ends}
            level = base if len(ways) > 1 else 1 if ways == {1} else 2 * base
        resolved += [level] * count
    return resolved
