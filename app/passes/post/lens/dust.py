from __future__ import annotations

from ....sdk import Categories, DisplayNode, param


class Dust(
    DisplayNode,
    type="dust",
    category=Categories.LENS,
    title="Film Dust",
    keywords=("dirt", "specks", "hair", "film damage", "old film"),
):
    """Film dust: specks and hairs that change with each frame of film, 24 times a second."""

    animated = True

    amount: float = param(
        0.3, range=(0, 8), slider=(0, 2), doc="The density of the dust. At 1 there are about forty specks in a frame."
    )
    size: float = param(4.0, range=(1, 16), unit="px", doc="The radius of the largest specks.")

    def is_identity(self) -> bool:
        return self.amount == 0
