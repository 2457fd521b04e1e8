from __future__ import annotations

from ....sdk import DEPTH, Builder, Categories, Input, param
from .mask import Mask


class DepthMask(
    Mask,
    type="depth_mask",
    category=Categories.COMPOSE,
    keywords=("z mask", "depth key", "distance", "depth range", "matte"),
):
    """A mask that selects a range of distance from the camera. If the source has no depth, it masks nothing."""

    depth = Input(DEPTH, optional=True)

    near: float = param(
        0.0, range=(0, 100_000), slider=(0, 10), unit="m", doc="The nearest distance that is fully selected."
    )
    far: float = param(
        2.5, range=(0, 100_000), slider=(0, 10), unit="m", doc="The furthest distance that is fully selected."
    )
    softness: float = param(
        0.5,
        range=(0, 100_000),
        slider=(0, 5),
        unit="m",
        doc="The distance over which the mask fades out beyond `near` and `far`.",
    )

    def build(self, passes: Builder) -> None:
        if depth := passes.optional_image(self.depth):
            self.make(passes, arguments=[depth])
        else:
            passes.warn(f"{passes.node_id} gets no depth, so it masks nothing.")
