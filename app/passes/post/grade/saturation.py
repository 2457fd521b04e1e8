from __future__ import annotations

from ....scene.model import Vec3
from ....sdk import Categories, Maskable, param, vector


class Saturation(
    Maskable,
    type="saturation",
    category=Categories.GRADE,
    keywords=("desaturate", "colourfulness", "vivid", "chroma", "hue/saturation"),
):
    """Adjusts saturation, by moving each colour toward its grey or away from it."""

    color_only = True

    amount: float = param(
        1.0, range=(0, 8), slider=(0, 2), doc="The saturation factor. 0 gives greyscale, and 1 changes nothing."
    )
    weights: Vec3 = vector(
        (0.2126, 0.7152, 0.0722),
        range=(0, 1),
        label="RGB weights",
        doc="The relative contributions of red, green and blue to a colour's grey.",
    )

    def is_identity(self) -> bool:
        return self.amount == 1
