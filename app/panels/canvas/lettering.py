"""Fits text into the room that a node has on the screen.

Text is set in whole pixel sizes at the screen's own scale, so it is sharp at every zoom, and one layout serves many.
"""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from qtpy.QtCore import Qt
from qtpy.QtGui import QFont, QFontMetricsF, QStaticText

from .. import theme

SMALLEST = 9  # the least size that can be read, in pixels

_CACHED = 8192
_NARROW = 84  # the width of a condensed face, in percent


class Face(NamedTuple):
    """A size and style of the application's font."""

    pixels: int
    is_bold: bool = False
    is_narrow: bool = False

    @property
    def line_height(self) -> int:
        return self.pixels + (self.pixels + 4) // 8


class Line(NamedTuple):
    """A line of text that has been fitted, and its width in pixels."""

    text: str
    width: float


def scaled(pixels: float, zoom: float) -> int:
    """The size at `zoom` of text that has `pixels` at a zoom of 1, or else the least that can be read."""
    return max(round(pixels * zoom), SMALLEST)


@lru_cache(maxsize=256)
def font_of(face: Face) -> QFont:
    font = theme.font(face.pixels, bold=face.is_bold)
    if face.is_narrow:
        font.setStretch(_NARROW)
    return font


@lru_cache(maxsize=_CACHED)
def typeset(text: str, face: Face) -> QStaticText:
    """Returns text that keeps its layout from one repaint to the next, if it is always drawn in `face`."""
    static = QStaticText(text)
    static.setTextFormat(Qt.TextFormat.PlainText)
    return static


@lru_cache(maxsize=256)
def rise_of(face: Face) -> float:
    """How far the top of a line of text lies above the middle of its capitals."""
    metrics = _widths(face).metrics
    return metrics.ascent() - metrics.capHeight() / 2


@lru_cache(maxsize=_CACHED)
def width_of(text: str, face: Face) -> float:
    """The width of text without kerning, which is many times quicker to find than by shaping it."""
    widths = _widths(face)
    return sum(map(widths.__getitem__, text)) if text.isascii() else widths.metrics.horizontalAdvance(text)


def one_line(text: str, face: Face, room: float) -> Line:
    """Returns text, cut short with an ellipsis if it is wider than `room`."""
    if (width := width_of(text, face)) <= room:
        return Line(text, width)
    widths = _widths(face)
    width, count = widths["…"], 0
    while count < len(text) and width + widths[text[count]] <= room:
        width, count = width + widths[text[count]], count + 1
    return Line(f"{text[:count]}…", width) if count else Line("", 0)


@lru_cache(maxsize=_CACHED)
def fitted(title: str, pixels: int, is_bold: bool, room: int) -> tuple[Face, tuple[Line, ...]]:
    """Fits a title into one line or two. It is made a little smaller, then wrapped, then condensed, and then cut."""
    title, (unwrapped, wrapped) = " ".join(title[:200].split()), _faces(pixels, is_bold)
    for face in unwrapped:
        if (width := width_of(title, face)) <= room:
            return face, (Line(title, width),)
    parts = _halves(title)
    for face in wrapped:
        if max([width_of(part, face) for part in parts]) <= room:
            break
    return face, tuple([one_line(part, face, room) for part in parts])


@lru_cache(maxsize=128)
def _faces(pixels: int, is_bold: bool) -> tuple[list[Face], list[Face]]:
    """The faces to try for a title on one line, and then on two."""
    sizes = dict.fromkeys(max(round(pixels * share), SMALLEST) for share in (1, 0.85, 0.72))
    faces = [Face(size, is_bold) for size in sizes]
    return faces[:2], [*(faces[1:] or faces), Face(min(sizes), is_narrow=True)]


@lru_cache(maxsize=_CACHED)
def _halves(title: str) -> tuple[str, ...]:
    """Breaks a title between words, if it has several, so that the longer line is as short as can be."""
    breaks = [index + 1 for index, letter in enumerate(title[:-1]) if letter in " _-/"]
    ways: list[tuple[str, ...]] = [(title[:at].rstrip(), title[at:]) for at in breaks] or [(title,)]
    widths = _widths(Face(SMALLEST))
    return min(ways, key=lambda parts: max(sum(map(widths.__getitem__, part)) for part in parts))


class _Widths(dict[str, float]):
    """The width of each character of a face, measured when it is first asked for."""

    def __init__(self, face: Face) -> None:
        self.metrics = QFontMetricsF(font_of(face))

    def __missing__(self, letter: str) -> float:
        width = self[letter] = self.metrics.horizontalAdvance(letter)
        return width


_widths = lru_cache(maxsize=256)(_Widths)
