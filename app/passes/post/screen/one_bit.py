from __future__ import annotations

from collections.abc import Sequence

from ....graph.nodes.textures import blue_noise
from ....scene.model import Vec3
from ....sdk import Argument, Builder, Categories, DisplayNode, choice, color, param


class OneBit(
    DisplayNode,
    type="one_bit",
    category=Categories.SCREEN,
    title="1-Bit Dither",
    keywords=("bayer", "ordered dither", "bitmap", "two colour", "e-ink", "retro"),
):
    """1-bit dithering: reduces the picture to two colours, with blue noise or ordered (Bayer) dithering."""

    gathers = True

    pattern: str = choice(
        "blue",
        "ordered",
        labels=("Blue noise", "Ordered (Bayer)"),
        doc="The dither pattern. blue is blue noise, and ordered is the regular crosshatch of a Bayer matrix.",
    )
    size: float = param(
        2.0, range=(1, 32), slider=(1, 8), unit="px", label="Dot size", doc="The side of one dither dot."
    )
    contrast: float = param(
        1.25,
        range=(0.1, 8),
        slider=(0.5, 3),
        doc="The contrast applied before dithering. Values above 1 leave solid dark and light areas.",
    )
    dark: Vec3 = color("#000000", label="Dark colour", doc="The colour of the dark dots.")
    light: Vec3 = color("#ffffff", label="Light colour", doc="The colour of the light dots.")

    def prepare(self, passes: Builder) -> Sequence[Argument]:
        return [blue_noise()]

    def gather_radius(self) -> float:
        return self.size
