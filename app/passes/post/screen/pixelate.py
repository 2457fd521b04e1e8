from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import ClassVar

from ....graph.nodes.params import colors
from ....graph.nodes.sizes import FULL_SCREEN
from ....scene.model import Vec3
from ....sdk import Argument, Builder, Categories, DisplayNode, choice, param
from ..filters import Filters
from ..lookups import palette_lookup


class Pixelate(
    DisplayNode,
    type="pixelate",
    category=Categories.SCREEN,
    keywords=("mosaic", "pixel art", "8-bit", "blocks", "palette", "censor", "retro"),
):
    """Pixelation (mosaic), as in pixel art: large square blocks, quantised to a few levels or to a palette."""

    initial_values: ClassVar[Mapping[str, object]] = {"method": "art"}
    gathers = True

    size: float = param(
        8.0, range=(1, 256), slider=(2, 32), unit="px", label="Block size", doc="The side of one block."
    )
    palette: tuple[Vec3, ...] = colors(
        fewest=0,
        doc="The colours to quantise to. Each block takes the nearest. If the list is empty, `levels` applies.",
    )
    levels: int = param(
        256,
        range=(2, 256),
        slider=(2, 16),
        doc="The number of levels in each channel or, with the method `art`, of lightness. A palette replaces it.",
    )
    dither: float = param(
        0.0,
        range=(0, 1),
        doc="The strength of ordered (Bayer) dithering, which mixes similar colours in a regular pattern.",
    )
    method: str = choice(
        "mosaic",
        "art",
        structural=True,
        labels=("Mosaic", "Pixel art"),
        doc="`art` takes each block's dominant colour, and quantises it in Oklab so that it keeps its hue. `mosaic` "
        "takes the mean, and quantises red, green and blue.",
    )

    def inactive(self) -> dict[str, str]:
        return {"levels": "The palette takes its place."} if self.palette else {}

    def prepare(self, passes: Builder) -> Sequence[Argument]:
        # Each block is computed once, into one texel. The texture is full size, since a block may be a single pixel.
        images = {"source": passes.image(self.color), "palette": palette_lookup(passes, "palette")}
        suffix = "_art" if self.method == "art" else ""
        value = f"pixelate{suffix}_block(source, palette, pixel, u.params)"
        return [Filters(passes, self.shader_name() + suffix).computed("blocks", FULL_SCREEN, value, **images)]
