from __future__ import annotations

from ....scene.model import Vec3
from ....sdk import Categories, Maskable, param, vector


class Bw(
    Maskable,
    type="bw",
    category=Categories.GRADE,
    title="Black and White",
    keywords=("monochrome", "greyscale", "grayscale", "desaturate", "b&w", "mono"),
):
    """Converts to black and white (greyscale), with channel weights that act as a coloured lens filter."""

    color_only = True

    amount: float = param(1.0, range=(0, 1), doc="The strength of the conversion. 1 removes all colour.")
    weights: Vec3 = vector(
        (0.2126, 0.7152, 0.0722),
        range=(0, 1),
        label="RGB weights",
        doc="The relative contributions of red, green and blue to the grey.",
    )

    def is_identity(self) -> bool:
        return self.amount == 0
