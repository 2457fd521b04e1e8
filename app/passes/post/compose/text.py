from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, ClassVar

from .... import sdk
from ....graph.nodes.redrawing import Rect
from ....graph.nodes.sizes import Size
from ....media.fonts import fonts_from
from ....scene.model import Vec3
from ....sdk import Argument, Builder, Categories, Frame, param, section
from ..glyphs import GlyphStyle
from ..lettering import Lettering, Placement
from .anchors import Anchored

_SUBPIXEL_BELOW = 96  # the font size, in pixels, from which glyphs look evenly spaced without subpixel positioning
# Colour glyphs are rasterised at twice their size or more, within these font sizes, so that scaling hardly blurs them.
_LEAST_BITMAP_EM, _OVERSAMPLED_UP_TO = 32, 512


class Text(
    Anchored,
    Lettering,
    type="text",
    category=Categories.COMPOSE,
    keywords=("timecode", "caption", "subtitle", "title", "burn-in", "lower third", "frame counter", "font"),
):
    """Draws text, such as a caption or a timecode burn-in, at the picture's own resolution.

    Wire it before a finish's effects to have them apply to it, or after them to keep it clean.
    """

    size: float = param(
        48.0,
        range=(4, 540),
        slider=(12, 200),
        unit="px",
        doc="The font size (the em), in pixels at 1080p.",
        handle="scale",
    )
    tint: Vec3 = sdk.color("#ffffff", label="Colour", doc="The colour of the text.")
    shadow: float = param(
        0.6,
        range=(0, 1),
        label="Drop shadow",
        doc="The opacity of the drop shadow, which makes the text stand out on a bright picture.",
    )

    sections = (
        section("Appearance", "font", "shadow", "opacity"),
        section("Placement", "x", "y", "anchor"),
        section("Numbers", "value", "decimals", "rate", "follow_plate", folded=True),
        section("Advanced", "fallback", folded=True),
    )

    derived: ClassVar = {"drop": "i32"}  # the shadow's offset, in pixels

    def uniforms(self, frame: Frame) -> dict[str, Any]:
        return {**super().uniforms(frame), "drop": self._drop(frame)}

    def placement_in(self, frame: Frame, width: float, height: float) -> Placement:
        em = self._em(frame.size)
        return Placement(em, *self.corner_in(frame.size, em * width, em * height), em < _SUBPIXEL_BELOW)

    def prepare(self, passes: Builder) -> Sequence[Argument]:
        def bounds(node: Text, frame: Frame) -> Rect:
            drawn, drop, (width, height) = lettered.fill(node, frame), node._drop(frame), frame.size
            (left, top), (right, bottom) = drawn["low"], drawn["high"]
            return left / width, top / height, (right + drop) / width, (bottom + drop) / height

        passes.confine(self.color, bounds)
        canvas, lettered = self.lettered(passes, GlyphStyle(self._bitmap_em(passes)))
        return [canvas, lettered]

    def _em(self, picture: Size) -> float:
        return self.size * picture[1] / 1080

    def _drop(self, frame: Frame) -> int:
        pixels = round(self._em(frame.size) / 20)
        return pixels + (pixels == 0)

    def _bitmap_em(self, passes: Builder) -> int:
        """The font size at which to rasterise colour glyphs, or 0 if there are none. The GPU scales them from that."""
        fonts = fonts_from(self.font, self.fallback)

        def needed(node: Text, picture: Size) -> int:
            if not node.layout(fonts).has_color:
                return 0
            keys = node.keyframes["size"].keys if "size" in node.keyframes else ()
            em = max(each._em(picture) for each in (node, *(node.replace(size=key.value) for key in keys)))
            return 1 << math.ceil(math.log2(max(em, min(2 * em, _OVERSAMPLED_UP_TO), _LEAST_BITMAP_EM)))

        if passes.settings.is_exported:  # it has no way to rasterise again, so any other size gets these scaled
            return needed(self, passes.likely_pixels())
        return passes.specialise_on(lambda node, frame: needed(node, frame.size))
