from __future__ import annotations

from ....sdk import Builder, Categories, param
from .mask import Mask


class RadialMask(Mask, type="radial_mask", category=Categories.COMPOSE):
    """A mask that selects a circle or an ellipse, with a soft edge."""

    x: float = param(
        0.5,
        range=(-1, 2),
        slider=(0, 1),
        doc="The horizontal position of the centre, from 0 at the picture's left edge to 1 at its right.",
    )
    y: float = param(
        0.5,
        range=(-1, 2),
        slider=(0, 1),
        doc="The vertical position of the centre, from 0 at the picture's top edge to 1 at its bottom.",
    )
    radius: float = param(
        0.25,
        range=(0, 4),
        slider=(0, 1),
        doc="The vertical radius of the fully selected area, as a fraction of the picture's height.",
    )
    softness: float = param(
        0.25,
        range=(0, 4),
        slider=(0, 1),
        doc="The distance over which the mask fades out beyond `radius`, in the same units.",
    )
    stretch: float = param(
        1.0, range=(0.05, 20), slider=(0.3, 3), doc="The ellipse's width divided by its height. 1 is a circle."
    )

    def build(self, passes: Builder) -> None:
        self.make(passes, {})
