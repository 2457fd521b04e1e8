from __future__ import annotations

from ....scene.model import Vec3
from ....sdk import Categories, DisplayNode, color, param


class PaperGrain(
    DisplayNode,
    type="paper_grain",
    category=Categories.STYLIZE,
    title="Paper Texture",
    keywords=("canvas", "texturiser", "fibre", "parchment"),
):
    """A paper texture: puts the picture on rough, fibrous paper that is lit from the upper left."""

    strength: float = param(
        0.5, range=(0, 4), slider=(0, 1), doc="The strength of the paper's texture and tint. 0 is off."
    )
    scale: float = param(
        1.0, range=(0.05, 16), slider=(0.3, 3), doc="The relative size of the paper's grain, or tooth."
    )
    paper: Vec3 = color("#f7f0de", label="Paper colour", doc="The colour of the paper, which is what white becomes.")

    def is_identity(self) -> bool:
        return self.strength == 0
