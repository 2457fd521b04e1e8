from __future__ import annotations

from ....sdk import Categories, PixelNode, param


class Weave(
    PixelNode,
    type="weave",
    category=Categories.LENS,
    title="Gate Weave",
    keywords=("jitter", "shake", "wobble", "projector", "old film"),
):
    """Gate weave: the slight wandering of the picture as film runs through a projector."""

    gathers = True
    animated = True

    amount: float = param(
        2.0, range=(0, 64), slider=(0, 10), unit="px", doc="The furthest that the picture moves from its place."
    )

    def is_identity(self) -> bool:
        return self.amount == 0
