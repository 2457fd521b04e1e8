from __future__ import annotations

from ....sdk import Categories, PixelNode, param


class Curvature(
    PixelNode,
    type="curvature",
    category=Categories.SCREEN,
    title="CRT Curvature",
    keywords=("tv", "tube", "bulge", "barrel", "monitor", "retro"),
):
    """CRT screen curvature: the bulging glass of a picture tube, with its rounded corners."""

    gathers = True

    amount: float = param(
        0.12,
        range=(0, 1),
        slider=(0, 0.4),
        doc="How much the screen bulges. 0 turns the effect off, including the rounded corners.",
    )
    corners: float = param(
        40.0,
        range=(0, 400),
        slider=(0, 120),
        unit="px",
        label="Corner radius",
        doc="The radius of the rounded corners.",
    )

    def is_identity(self) -> bool:
        return self.amount == 0
