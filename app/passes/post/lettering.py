"""The base of the nodes that draw text: their shared parameters, and the pass that draws glyphs onto a canvas."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from ...graph.nodes.params import Param
from ...graph.nodes.resources import UniformBlock
from ...graph.nodes.symbols import Symbols
from ...media.fonts import FONT_SUFFIXES, Font, fonts_from
from ...media.timecode import Clock
from ...media.typesetting import Glyph, Span, TextBlock, typeset
from ...sdk import Builder, FileError, Frame, PixelNode, Struct, Texture, file, param, switch
from .glyphs import GlyphStyle, atlas_with

MAX_GLYPHS = 2000  # this many fill WebGPU's 64 KiB uniform buffer

_FIELD = re.compile(r"\{(timecode|time|frame|value)\}")
_NUMERALS = "0123456789-.:;"
_GLYPHS_PER_FIELD = 24  # glyphs reserved for each field, such as {time}
_MAX_LISTED = 20  # missing characters that a warning lists
# The bounds of what was drawn on the canvas, and the size of the text block, all in texels.
_LETTERED = Struct("Lettered", low="vec2f", high="vec2f", size="vec2f")

# Gives the top left corner of a node's text block on its canvas, in texels.
Corner = Callable[[Any, Frame, TextBlock], tuple[float, float]]


class Lettering(PixelNode):
    """The base of the node types that draw text, which may include a timecode, the time, the frame or a value."""

    text: Any = Param(
        "text",
        "Frameloom",
        "The text to draw. In it, {timecode}, {time}, {frame} and {value} are replaced by those numbers.",
    )
    value: float = param(0.0, range=(-1e12, 1e12), slider=(0, 100), doc="The number that {value} shows in the text.")
    decimals: int = param(0, range=(0, 9), doc="The number of decimal places in {value} and {time}.")
    rate: int = param(
        60,
        range=(1, 1000),
        slider=(1, 120),
        unit="fps",
        doc="The frame rate at which {timecode} and {frame} count from 0.",
    )
    follow_plate: bool = switch(
        True,
        structural=True,
        doc="Makes {timecode} and {frame} those of the plate, if it is a sequence or a video and `rate` is left at 60.",
    )
    font: str = file(suffixes=FONT_SUFFIXES, doc="The font file. If empty, DejaVu Sans is used.")
    fallback: str = file(
        suffixes=FONT_SUFFIXES,
        doc="A font file for characters that `font` lacks. After it, DejaVu Sans and the system's fonts are tried.",
    )

    def is_animated(self) -> bool:
        return not self.is_identity() and bool({*_FIELD.findall(self.text)} - {"value"})

    def alignment(self) -> float:
        """Returns how the lines are aligned: 0 is left, 0.5 centred and 1 right."""
        return 0.5

    def block(self, fonts: tuple[Font, ...], time: float, clock: Clock | None = None) -> TextBlock:
        """Typesets the text with its fields filled in for this time. `clock` is the plate's, if it is footage."""
        frames = math.floor(abs(time) * self.rate + 1e-6)
        seconds, sign = frames // self.rate, "-" * (time < 0)
        numbers = {
            "timecode": f"{sign}{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}:{frames % self.rate:02}",
            "time": f"{time:z.{self.decimals}f}",
            "frame": f"{sign}{frames}",
            "value": f"{self.value:z.{self.decimals}f}",
        }
        if clock and self.follow_plate and self.rate == self.params["rate"].default:
            numbers |= {"timecode": clock.timecode(clock.frame_at(time)), "frame": str(clock.frame_at(time))}
        pieces = enumerate(_FIELD.split(self.text))
        spans = tuple(Span(numbers[piece], is_figure=True) if odd % 2 else Span(piece) for odd, piece in pieces)
        return typeset(spans, fonts, self.alignment())

    def embedded_values(self) -> dict[str, Any]:
        if self.font or self.fallback:
            raise ValueError("names a font file, which a preset cannot hold. Ship that file beside the preset instead.")
        return {}

    def lettered(self, passes: Builder, canvas: Texture, style: GlyphStyle, corner: Corner) -> UniformBlock:
        """Declares the pass that draws the text onto `canvas`, and returns the uniform block `Lettered`.

        The canvas is valid only between that block's `low` and `high`.
        """
        fonts = fonts_from(self.font, self.fallback)
        glyphs, count, missing = self._required_glyphs(fonts)
        _report_fonts(passes, {font for font, _ in glyphs} - set(fonts), missing)
        if passes.clock and passes.specialise_on(_overrides_plate):
            passes.report("As its rate is not 60, it counts from 0 at that rate, and does not follow the plate.")
        atlas = atlas_with(glyphs, fonts, style, passes.settings.max_texture_side)
        capacity = min(max(2 ** count.bit_length(), 32), MAX_GLYPHS)

        def fits(node: Lettering, _: Frame) -> bool:
            wanted, needed, now_missing = node._required_glyphs(fonts)
            return needed <= capacity and wanted <= atlas.cells.keys() and now_missing == missing

        def placements(node: Lettering, frame: Frame) -> dict[str, Any]:
            block = node.block(fonts, frame.time, frame.clock)
            return placed_at(block, *corner(node, frame, block))

        @lru_cache(maxsize=1)
        def placed_at(block: TextBlock, left: float, top: float) -> dict[str, Any]:
            rows = np.zeros((capacity, 8))
            for row, (glyph, x, y) in zip(rows, block.glyphs, strict=False):
                cell = atlas.cells[glyph]
                start = round(style.phases * (left + style.em * x)) + cell.left, round(top + style.em * y) - cell.top
                row[:6] = *start, cell.width, cell.height, cell.x, cell.y
            used = rows[rows[:, 2] > 0] if rows[:, 2].any() else rows[:1]
            scale = style.phases, 1
            low, high = (
                np.floor(used[:, :2].min(axis=0) / scale),
                np.ceil((used[:, :2] + used[:, 2:4]).max(axis=0) / scale),
            )
            return {
                "size": (style.em * block.width, style.em * block.height),
                "low": low,
                "high": high,
                "phases": style.phases,
                "count": min(len(block.glyphs), capacity),
                "glyphs": rows,
            }

        passes.specialise_on(fits)
        struct = Struct(
            f"Glyphs{capacity}",
            low="vec2f",
            high="vec2f",
            phases="i32",
            count="u32",
            glyphs=f"array<vec4f, {2 * capacity}>",
        )
        reads: Symbols = {"atlas": atlas.picture, "lettering": passes.uniform(struct, placements)}
        passes.compute(
            "post/compose/letters", reads=[reads, passes.redrawing()], writes={"result": canvas}, label="letters"
        )
        return passes.uniform(_LETTERED, placements)

    def _required_glyphs(self, fonts: tuple[Font, ...]) -> tuple[set[Glyph], int, str]:
        """Returns the glyphs that the text may ever show, the most shown at once, and the characters in no font."""
        fields = len(_FIELD.findall(self.text))
        if len(self.text) + _GLYPHS_PER_FIELD * fields > MAX_GLYPHS:
            raise FileError(f"text: it is over the limit of {MAX_GLYPHS:,} characters.")
        block = self.replace(value=0, decimals=0).block(fonts, 0)
        figures = typeset((Span(_NUMERALS, is_figure=True),), fonts).glyphs if re.search(r"[\d{]", self.text) else ()
        count = min(len(block.glyphs) + _GLYPHS_PER_FIELD * fields, MAX_GLYPHS)
        return {each.glyph for each in (*block.glyphs, *figures)}, count, block.missing


def _overrides_plate(node: Lettering, _: Frame) -> bool:
    """Returns whether a changed `rate` keeps the node's {timecode} or {frame} from following the plate."""
    counts = bool({"timecode", "frame"} & {*_FIELD.findall(node.text)})
    return counts and node.follow_plate and node.rate != node.params["rate"].default


def _report_fonts(passes: Builder, system_fonts: set[Font], missing: str) -> None:
    if system_fonts:
        names = ", ".join(sorted(font.path.name for font in system_fonts))
        passes.report(f"Some characters come from this system's {names}, and may differ on another.")
    if missing:
        named = ", ".join(
            f"{each if each.isprintable() else ''} U+{ord(each):04X}".strip() for each in missing[:_MAX_LISTED]
        )
        more = f" and {len(missing) - _MAX_LISTED} more" if len(missing) > _MAX_LISTED else ""
        passes.warn(f"{passes.node_id}: no font has {named}{more}, so boxes are drawn. Name one in its fallback.")
