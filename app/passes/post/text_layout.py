"""Lays out a text with fields, such as {timecode}: what is fixed once, and what moves with the numbers in each frame.

The glyphs are grouped into *runs*, each of which moves as one. A frame therefore only has to place the runs, and does
so by arithmetic that an export can turn into formulas. Each figure of a field is a run of its own.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache, reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...media.fonts import Font
from ...media.typesetting import Glyph, Run, Span, shaped_lines
from .figures import MAX_FIGURES, NUMERALS, Figure

FIELD = re.compile(r"\{(timecode|time|frame|value)\}")
HIDDEN = -1  # in place of a numeral, for a figure that is not shown

Box = tuple[float, float, float, float]  # left, top, right and bottom
# How a run is drawn: its shift across and down, in ems; for a figure, which of `NUMERALS` it is; and a spare number.
RunState = tuple[float, float, int, int]


class Slot(NamedTuple):
    """A place for a glyph, in ems from the block's top left corner, as if lines were flush left and fields empty."""

    glyph: Glyph | None  # None for a figure
    x: float
    y: float
    run: int
    line_width: float


class _Line(NamedTuple):
    width: float  # without its fields
    fields: list[Run]  # from left to right


class _Metric:
    """One measure of each numeral, such as its advance."""

    def __init__(self, values: Sequence[float]) -> None:
        self._marks = dict(zip(NUMERALS, values, strict=True))
        self._zero = values[0]
        # In most fonts all digits are alike, so that this is empty.
        self._others = [(digit, value - values[0]) for digit, value in enumerate(values[:10]) if value != values[0]]

    def of(self, figure: Figure) -> float:
        value = self._marks[figure.mark] if figure.mark else self._zero
        for digit, difference in () if figure.mark else self._others:
            value = value + (figure.digit == digit) * difference
        return value


class TextLayout:
    """A shaped text. All its measures are in ems, with y down."""

    def __init__(self, text: str, fonts: tuple[Font, ...]) -> None:
        pieces = enumerate(FIELD.split(text))
        # A digit stands in for each field, so that the bidirectional algorithm orders it as a number.
        lines, self.missing = shaped_lines(
            [Span("0", piece) if odd % 2 else Span(piece) for odd, piece in pieces], fonts
        )
        self.height = fonts[0].height_of(len(lines))
        self.fields = frozenset(FIELD.findall(text))
        self.slots: list[Slot] = []
        self.run_count = 0
        self._lines: list[_Line] = []
        for row, runs in enumerate(lines):
            if runs:
                self._add_line(runs, fonts[0].ascent + row * fonts[0].line_height)
        self.glyphs = frozenset(slot.glyph for slot in self.slots if slot.glyph)
        numerals = self._numerals = _numerals_in(fonts)
        self.numerals = tuple(run.glyphs[0].glyph for run in numerals)
        self.has_color = any(font.is_colored(glyph) for font, glyph in (*self.glyphs, *self.numerals))
        self._advance = _Metric([run.width for run in numerals])
        self._across, self._down = (_Metric([getattr(run.glyphs[0], axis) for run in numerals]) for axis in "xy")

    def placed(self, numbers: Mapping[str, list[Figure]], align: float) -> tuple[list[RunState], float]:
        """Returns the state of each run, and the block's width, given each field's figures.

        `align` is 0 for lines that are flush left, and 1 for flush right.
        """
        written = {
            key: self._written(numbers[key[0]], key[1])
            for key in dict.fromkeys(_key_of(field) for line in self._lines for field in line.fields)
        }
        widths = [sum((written[_key_of(field)][1] for field in line.fields), line.width) for line in self._lines]
        fixed = max((line.width for line in self._lines), default=0.0)
        widest = reduce(
            np.maximum, (width for width, line in zip(widths, self._lines, strict=True) if line.fields), fixed
        )
        runs: list[RunState] = []
        for line, width in zip(self._lines, widths, strict=True):
            shift = align * (widest - width)
            runs.append((shift, 0, 0, 0))
            for field in line.fields:
                figures, advance = written[_key_of(field)]
                runs += [(shift + x, y, numeral, 0) for x, y, numeral in figures]
                runs += [(0, 0, HIDDEN, 0)] * (MAX_FIGURES - len(figures))
                shift = shift + advance
                runs.append((shift, 0, 0, 0))
        return runs, widest

    def ink(self, boxes: Mapping[Glyph, Box]) -> NDArray[np.float64]:
        """Returns a box round the ink of each slot, whatever the numbers, given the box of each glyph.

        Its right side is measured from the block's right edge, and the others from the block's top left corner.
        """
        numerals = [
            np.add(boxes[glyph], (x, y, x - run.width, y)) for run in self._numerals for glyph, x, y in run.glyphs[:1]
        ]
        any_figure = *np.min(numerals, axis=0)[:2], *np.max(numerals, axis=0)[2:]
        own = [boxes[slot.glyph] if slot.glyph else any_figure for slot in self.slots]
        return np.add(own, [(x, y, x - line_width, y) for _, x, y, _, line_width in self.slots]).reshape(-1, 4)

    def _add_line(self, runs: list[Run], baseline: float) -> None:
        line, pen = _Line(sum(run.width for run in runs if not run.field), [run for run in runs if run.field]), 0.0
        for run in runs:
            if run.field:
                self.slots += [
                    Slot(None, pen, baseline, self.run_count + 1 + n, line.width) for n in range(MAX_FIGURES)
                ]
                self.run_count += MAX_FIGURES + 1
            else:
                self.slots += [
                    Slot(glyph, pen + x, baseline + y, self.run_count, line.width) for glyph, x, y in run.glyphs
                ]
                pen += run.width
        self.run_count += 1
        self._lines.append(line)

    def _written(self, figures: list[Figure], ends_with_sign: bool) -> tuple[list[tuple[float, float, int]], float]:
        """Returns the position and the numeral of each figure of a number, and the number's width."""
        placed, pen = [], 0.0
        for figure in [*figures[1:], figures[0]] if ends_with_sign else figures:
            numeral = NUMERALS.index(figure.mark) if figure.mark else figure.digit
            shown = (numeral - HIDDEN) * figure.is_shown + HIDDEN
            placed.append((pen + self._across.of(figure), self._down.of(figure), shown))
            pen = pen + figure.is_shown * self._advance.of(figure)
        return placed, pen


@lru_cache(maxsize=256)
def layout_of(text: str, fonts: tuple[Font, ...]) -> TextLayout:
    """Shapes a text, unless it is among the last few."""
    return TextLayout(text, fonts)


@lru_cache(maxsize=8)
def _numerals_in(fonts: tuple[Font, ...]) -> list[Run]:
    """Shapes each of `NUMERALS` on its own."""
    return [shaped_lines([Span(numeral, "value")], fonts)[0][0][0] for numeral in NUMERALS]


def _key_of(field: Run) -> tuple[str, bool]:
    """A field's name, and whether it is in right-to-left text, which has a minus sign on the right of its number."""
    return field.field, field.level > 0
