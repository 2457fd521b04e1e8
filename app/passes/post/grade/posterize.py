from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar

from ....sdk import Categories, DisplayNode, Maskable, choice, param


class Posterize(
    Maskable,
    DisplayNode,
    type="posterize",
    category=Categories.GRADE,
    title="Posterise",
    keywords=("posterize", "quantise", "quantize", "reduce colours", "bands"),
):
    """Posterisation: quantises each channel, or lightness alone, to a few levels."""

    initial_values: ClassVar[Mapping[str, object]] = {"method": "lightness"}
    color_only = True

    levels: int = param(6, range=(2, 256), slider=(2, 16), doc="The number of levels.")
    method: str = choice(
        "channels",
        "lightness",
        labels=("RGB channels", "Lightness"),
        doc="`lightness` quantises Oklab's lightness, and keeps each hue. `channels` quantises red, green and blue in "
        "sRGB, which shifts hues.",
    )
