from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ...graph.builder import Argument, Builder
from ...graph.frame import Frame
from ...graph.node import DisplayNode
from ...graph.params import colors, param
from ...scene.model import Vec3
from ..filters import Filters
from ..palettes import PALETTE, palette_uniforms


class Pixelate(DisplayNode, type="pixelate"):
    """Large square pixels, in a few levels or in the colours of a palette."""

    gathers = True
    derived = PALETTE

    size: float = param(8.0, range=(1, 256), slider=(2, 32), unit="px", doc="The side of a block.")
    palette: tuple[Vec3, ...] = colors(
        fewest=0, doc="Each block takes the nearest of these. With none, `levels` applies."
    )
    levels: int = param(256, range=(2, 256), slider=(2, 16), doc="For each of red, green and blue.")
    dither: float = param(0.0, range=(0, 1), doc="Mixes neighbouring colours in a regular pattern.")

    def prepare(self, passes: Builder) -> Sequence[Argument]:
        # Each block is worked out once, into the corner of a texture that has room for blocks of one pixel.
        size = passes.settings.size
        value = "pixelate_block(source, pixel, u.params)"
        return [Filters(passes, self.shader_name()).computed("blocks", size, value, source=passes.image(self.color))]

    def uniforms(self, frame: Frame) -> dict[str, Any]:
        return {**super().uniforms(frame), **palette_uniforms(self.palette)}
