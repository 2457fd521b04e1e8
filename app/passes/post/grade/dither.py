from __future__ import annotations

from collections.abc import Sequence

from ....graph.nodes.textures import blue_noise
from ....sdk import Argument, Builder, Categories, DisplayNode, Maskable, param


class Dither(
    Maskable,
    DisplayNode,
    type="dither",
    category=Categories.GRADE,
    keywords=("banding", "deband", "blue noise", "8-bit"),
):
    """Blue-noise dithering, which hides the banding of an 8-bit output. Place it last."""

    amplitude: float = param(
        1.0, range=(0, 32), slider=(0, 4), unit="steps", doc="The peak-to-peak amplitude of the noise, in 8-bit steps."
    )

    def is_identity(self) -> bool:
        return self.amplitude == 0

    def prepare(self, passes: Builder) -> Sequence[Argument]:
        return [blue_noise()]
