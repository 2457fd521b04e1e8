from __future__ import annotations

from ....sdk import Builder, Categories, param
from .mask import Mask
from .outlines import Outline, ellipse


class RadialMask(
    Mask,
    type="radial_mask",
    category=Categories.COMPOSE,
    keywords=("circle", "ellipse", "power window", "radial gradient", "spot", "matte"),
):
    """A mask that selects a circle or an ellipse, with a soft edge."""

    x: float = param(
        0.5,
        range=(-1, 2),
        slider=(0, 1),
        label="Centre X",
        doc="The horizontal position of the centre, from 0 at the picture's left edge to 1 at its right.",
        handle="x",
    )
    y: float = param(
        0.5,
        range=(-1, 2),
        slider=(0, 1),
        label="Centre Y",
        doc="The vertical position of the centre, from 0 at the picture's top edge to 1 at its bottom.",
        handle="y",
    )
    radius: float = param(
        0.25,
        range=(0, 4),
        slider=(0, 1),
        doc="The vertical radius of the fully selected area, as a fraction of the picture's height.",
        handle="radius",
    )
    softness: float = param(
        0.25,
        range=(0, 4),
        slider=(0, 1),
        doc="The distance over which the mask fades out beyond `radius`, in the same units.",
        handle="feather",
    )
    stretch: float = param(
        1.0, range=(0.05, 20), slider=(0.3, 3), doc="The ellipse's width divided by its height. 1 is a circle."
    )

    def outlines(self, aspect: float) -> list[Outline]:
        return [ellipse(radius * self.stretch, radius) for radius in (self.radius, self.radius + self.softness)]

    def build(self, passes: Builder) -> None:
        self.make(passes)
