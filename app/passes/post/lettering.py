"""The base of the nodes that draw text: their shared parameters, and the pass that draws glyphs onto a canvas."""

from __future__ import annotations

import math
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...graph.nodes.params import Param
from ...graph.nodes.resources import UniformBlock
from ...graph.nodes.sizes import FULL_SCREEN, Extent
from ...media.fonts import FONT_SUFFIXES, Font, fonts_from
from ...media.timecode import Clock
from ...sdk import Builder, FileError, Frame, PixelNode, Struct, Texture, file, param, switch
from . import figures
from .glyphs import GlyphStyle, GlyphTable, glyph_table
from .text_layout import FIELD, RunState, TextLayout, layout_of

MAX_GLYPHS = 2000  # this many, with as many runs, fill WebGPU's 64 KiB uniform buffer

_LEAST_ROWS = 64  # short texts get arrays of this length, so that they share a pipeline and have room for edits
_MAX_LISTED = 20  # missing characters that a warning lists
# The bounds of what was drawn on the canvas, and the width and height of the text block, all in texels.
_LETTERED = Struct("Lettered", low="vec2f", high="vec2f", extent="vec2f")


class Placement(NamedTuple):
    """Where a block of text goes on its canvas, in texels."""

    em: float  # the font size
    left: float
    top: float
    subpixel: bool = False  # whether a glyph may start at any quarter of a texel across


class Lettering(PixelNode):
    """The base of the node types that draw text, which may include a timecode, the time, the frame or a value."""

    text: Any = Param(
        "text",
        "Frameloom",
        "The text to draw. In it, {timecode}, {time}, {frame} and {value} are replaced by those numbers.",
        placeholders=("{timecode}", "{frame}", "{time}", "{value}"),
    )
    value: float = param(0.0, range=(-1e12, 1e12), slider=(0, 100), doc="The number that {value} shows in the text.")
    decimals: int = param(0, range=(0, figures.MAX_DECIMALS), doc="The number of decimal places in {value} and {time}.")
    rate: int = param(
        60,
        range=(1, 1000),
        slider=(1, 120),
        unit="fps",
        label="Frame rate",
        doc="The frame rate at which {timecode} and {frame} count from 0.",
    )
    follow_plate: bool = switch(
        True,
        structural=True,
        label="Clip timecode",
        doc="Makes {timecode} and {frame} those of the plate, if it is a sequence or a video and `rate` is left at 60.",
    )
    font: str = file(suffixes=FONT_SUFFIXES, doc="The font file. If empty, DejaVu Sans is used.")
    fallback: str = file(
        suffixes=FONT_SUFFIXES,
        label="Fallback font",
        doc="A font file for characters that `font` lacks. After it, DejaVu Sans and the system's fonts are tried.",
    )

    def inactive(self) -> dict[str, str]:
        fields, unused = set(FIELD.findall(self.text)), dict[str, str]()
        if "value" not in fields:
            unused["value"] = "Type {value} in the text to show it."
        if not fields & {"value", "time"}:
            unused["decimals"] = "The text has no {value} or {time}."
        if not fields & {"timecode", "frame"}:
            unused |= dict.fromkeys(("rate", "follow_plate"), "The text has no {timecode} or {frame}.")
        elif self.stays_at(rate=self.rate) and self.rate != self.params["rate"].default:
            unused["follow_plate"] = "It applies only while Frame rate is left at 60."
        return unused

    def is_animated(self) -> bool:
        return not self.is_identity() and bool({*FIELD.findall(self.text)} - {"value"})

    def alignment(self) -> float:
        """Returns how the lines are aligned: 0 is left, 0.5 centred and 1 right."""
        return 0.5

    def placement_in(self, frame: Frame, width: float, height: float) -> Placement:
        """Returns where a block of this width and height, in ems, goes on the canvas."""
        raise NotImplementedError

    def layout(self, fonts: tuple[Font, ...]) -> TextLayout:
        """Returns the shaped text. Raises FileError if it is too long."""
        if len(self.text) + figures.MAX_FIGURES * len(FIELD.findall(self.text)) > MAX_GLYPHS:
            raise FileError(f"text: it is over the limit of {MAX_GLYPHS:,} characters.")
        return layout_of(self.text, fonts)

    def runs_at(self, layout: TextLayout, time: float, clock: Clock | None = None) -> tuple[list[RunState], float]:
        """Places the layout's runs for this time, and gives its width in ems. `clock` is the plate's, if it has one."""
        return layout.placed({field: self._number(field, time, clock) for field in layout.fields}, self.alignment())

    def embedded_values(self) -> dict[str, Any]:
        if self.font or self.fallback:
            raise ValueError("names a font file, which a preset cannot hold. Ship that file beside the preset instead.")
        return {}

    def lettered(
        self, passes: Builder, style: GlyphStyle, extent: Extent = FULL_SCREEN
    ) -> tuple[Texture, UniformBlock]:
        """Declares the pass that draws the text, and returns its canvas and the uniform block `Lettered`.

        The canvas is valid only between that block's `low` and `high`.
        """
        fonts = fonts_from(self.font, self.fallback)
        layout = self.layout(fonts)
        _report_text(passes, layout, fonts)
        table = glyph_table(layout.numerals, layout.glyphs, style, passes.settings)
        glyph_rows, run_rows = _rows_for(len(layout.slots)), _rows_for(layout.run_count)

        def fits(node: Lettering, _: Frame) -> bool:
            now = node.layout(fonts)
            has_room = min(len(now.slots), MAX_GLYPHS) <= glyph_rows and now.run_count <= run_rows
            return has_room and now.glyphs <= table.numbers.keys() and now.missing == layout.missing

        @lru_cache(maxsize=1)
        def prepared(now: TextLayout) -> tuple[dict[str, Any], list[float]]:
            ink = now.ink(table.boxes)[:glyph_rows]
            return _glyph_rows(now, ink, table, glyph_rows), _box_round(ink)

        def glyphs(node: Lettering, _: Frame) -> dict[str, Any]:
            return prepared(node.layout(fonts))[0]

        def placed(node: Lettering, frame: Frame) -> dict[str, Any]:
            now = node.layout(fonts)
            runs, width = node.runs_at(now, frame.time, frame.clock)
            em, left, top, subpixel = node.placement_in(frame, width, now.height)
            _, ink = prepared(now)
            return {
                # A texel more on each side, as glyphs are moved to whole texels.
                "low": (left + em * ink[0] - 1, top + em * ink[1] - 1),
                "high": (left + em * (width + ink[2]) + 1, top + em * ink[3] + 1),
                "extent": (em * width, em * now.height),
                "corner": (left, top),
                "em": em,
                "subpixel": subpixel,
                "footprint": table.style.em / em,
                "runs": [*chain.from_iterable(runs), *[0] * (4 * (run_rows - len(runs)))],
            }

        def placed_once(_: Lettering, frame: Frame) -> dict[str, Any]:
            return frame.once(placed)

        passes.specialise_on(fits)
        fixed = Struct(
            f"Glyphs{glyph_rows}",
            count="u32",
            heights=f"array<vec4f, {math.ceil(glyph_rows / 32)}>",
            rows=f"array<vec4f, {glyph_rows}>",
        )
        moving = Struct(
            f"Runs{run_rows}",
            low="vec2f",
            high="vec2f",
            corner="vec2f",
            em="f32",
            subpixel="u32",
            footprint="f32",
            runs=f"array<vec4f, {run_rows}>",
        )
        canvas = passes.texture("canvas", table.canvas_format, extent)
        passes.keep(canvas)
        blocks = {"glyphs": passes.uniform(fixed, glyphs, steady=True), "text": passes.uniform(moving, placed_once)}
        reads = [table.symbols(), blocks, passes.redrawing()]
        passes.compute("post/compose/letters", reads=reads, writes={"result": canvas}, label="letters")
        return canvas, passes.uniform(_LETTERED, placed_once)

    def _number(self, field: str, time: float, clock: Clock | None) -> list[figures.Figure]:
        """Writes the number that a field shows."""
        if field in ("time", "value"):
            return figures.decimal(time if field == "time" else self.value, self.decimals)
        if clock and self.follow_plate and self.rate == self.params["rate"].default:
            frame = clock.frame_at(time)
            return figures.spelled(clock.timecode(frame) if field == "timecode" else str(frame))
        return (figures.timecode if field == "timecode" else figures.frame_number)(time, self.rate)


def _rows_for(count: int) -> int:
    """The length of a uniform array for so many items."""
    return min(max(1 << count.bit_length(), _LEAST_ROWS), MAX_GLYPHS)


def _glyph_rows(layout: TextLayout, ink: NDArray[np.float64], table: GlyphTable, rows: int) -> dict[str, Any]:
    """The uniforms that only an edit of the text changes. `heights` has the top and bottom of each 32 rows' ink."""
    slots = layout.slots[:rows]
    numbers = (each for glyph, x, y, run, _ in slots for each in (x, y, table.numbers[glyph] if glyph else 0, run))
    heights = np.zeros((math.ceil(rows / 32), 4))
    for row, start in zip(heights, range(0, len(ink), 32), strict=False):
        row[:2] = _box_round(ink[start : start + 32])[1::2]
    return {"count": len(slots), "heights": heights, "rows": (*numbers, *[0] * (4 * (rows - len(slots))))}


def _box_round(boxes: NDArray[np.float64]) -> list[float]:
    return [*boxes[:, :2].min(axis=0).tolist(), *boxes[:, 2:].max(axis=0).tolist()] if len(boxes) else [0] * 4


def _overrides_plate(node: Lettering, _: Frame) -> bool:
    """Returns whether a changed `rate` keeps the node's {timecode} or {frame} from following the plate."""
    counts = bool({"timecode", "frame"} & {*FIELD.findall(node.text)})
    return counts and node.follow_plate and node.rate != node.params["rate"].default


def _report_text(passes: Builder, layout: TextLayout, fonts: tuple[Font, ...]) -> None:
    if system_fonts := {font for font, _ in layout.glyphs} - set(fonts):
        names = ", ".join(sorted(font.path.name for font in system_fonts))
        passes.report(f"Some characters come from this system's {names}, and may differ on another.")
    if passes.clock and passes.specialise_on(_overrides_plate):
        passes.report("As its rate is not 60, it counts from 0 at that rate, and does not follow the plate.")
    if passes.specialise_on(lambda node, _: len(node.layout(fonts).slots) > MAX_GLYPHS):
        passes.warn(f"{passes.node_id}: its text takes over {MAX_GLYPHS:,} glyphs, so the last are left out.")
    if missing := layout.missing:
        named = ", ".join(
            f"{each if each.isprintable() else ''} U+{ord(each):04X}".strip() for each in missing[:_MAX_LISTED]
        )
        more = f" and {len(missing) - _MAX_LISTED} more" if len(missing) > _MAX_LISTED else ""
        passes.warn(f"{passes.node_id}: no font has {named}{more}, so boxes are drawn. Name one in its fallback.")
