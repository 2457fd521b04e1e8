from __future__ import annotations

from collections.abc import Sequence

from .... import sdk
from ....graph.nodes.redrawing import Rect
from ....media.typesetting import TextBlock
from ....scene.model import Vec3
from ....sdk import Argument, Builder, Categories, Frame, param
from ..glyphs import GlyphStyle
from ..lettering import Lettering
from .anchors import Anchored

_SUBPIXEL_BELOW = 96  # the font size, in pixels, from which glyphs look evenly spaced without subpixel positioning


class Text(Anchored, Lettering, type="text", category=Categories.COMPOSE):
    """Draws text, such as a caption or a timecode burn-in, at the picture's own resolution.

    Wire it before a finish's effects to have them apply to it, or after them to keep it clean.
    """

    size: float = param(
        48.0,
        range=(4, 540),
        slider=(12, 200),
        unit="px",
        structural=True,
        doc="The font size (the em), in pixels at 1080p.",
        handle="scale",
    )
    tint: Vec3 = sdk.color("#ffffff", doc="The colour of the text.")
    shadow: float = param(
        0.6, range=(0, 1), doc="The opacity of the drop shadow, which makes the text stand out on a bright picture."
    )

    def prepare(self, passes: Builder) -> Sequence[Argument]:
        em = self.size * passes.pixels()[1] / 1080
        drop = max(round(em / 20), 1)

        def corner(node: Text, frame: Frame, block: TextBlock) -> tuple[float, float]:
            return node.corner_in(frame.size, em * block.width, em * block.height)

        def bounds(node: Text, frame: Frame) -> Rect:
            drawn, (width, height) = lettered.fill(node, frame), frame.size
            (left, top), (right, bottom) = drawn["low"].tolist(), (drawn["high"] + drop).tolist()
            return left / width, top / height, right / width, bottom / height

        passes.confine(self.color, bounds)
        canvas = passes.texture("canvas", "rgba8unorm")
        passes.keep(canvas)
        lettered = self.lettered(passes, canvas, GlyphStyle(em, 4 if em < _SUBPIXEL_BELOW else 1), corner)
        return [canvas, lettered, f"{drop}i"]
