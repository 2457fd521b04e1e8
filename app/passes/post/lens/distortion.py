from __future__ import annotations

from ....sdk import Categories, PixelNode, param


class Distortion(
    PixelNode,
    type="distortion",
    category=Categories.LENS,
    title="Lens Distortion",
    keywords=("barrel", "pincushion", "fisheye", "warp"),
):
    """Barrel or pincushion lens distortion, which bows straight lines as a wide or a long lens does.

    The picture is enlarged just enough to fill the frame.
    """

    gathers = True

    amount: float = param(
        0.06,
        range=(-1, 1),
        slider=(-0.3, 0.3),
        doc="The strength of the distortion. Above 0 is barrel distortion, and below 0 is pincushion.",
    )

    def is_identity(self) -> bool:
        return self.amount == 0
