from __future__ import annotations

from ....sdk import COLOR, Builder, Categories, Input, param
from .mask import Mask


class LumaMask(
    Mask,
    type="luma_mask",
    category=Categories.COMPOSE,
    keywords=("luma key", "luminance key", "luminosity mask", "highlights", "shadows", "matte"),
):
    """A luma key: a mask that selects a range of lightness, from 0 for black to 1 for white."""

    color_only = True

    color = Input(COLOR)

    low: float = param(0.5, range=(0, 1), doc="The lowest lightness that is fully selected.")
    high: float = param(1.0, range=(0, 1), doc="The highest lightness that is fully selected.")
    softness: float = param(
        0.15, range=(0, 1), doc="The range of lightness over which the mask fades out beyond `low` and `high`."
    )

    def build(self, passes: Builder) -> None:
        self.make(passes, self.color)
