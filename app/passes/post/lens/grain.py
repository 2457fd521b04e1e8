from __future__ import annotations

from collections.abc import Sequence

from ....graph.nodes.textures import white_noise
from ....sdk import Argument, Builder, Categories, DisplayNode, param, switch


class Grain(
    DisplayNode,
    type="grain",
    category=Categories.LENS,
    title="Film Grain",
    keywords=("noise", "add noise", "iso", "texture"),
):
    """Film grain: random noise that is different in every frame."""

    animated = True

    strength: float = param(
        0.04, range=(0, 1), slider=(0, 0.2), doc="The grain's standard deviation in the midtones, where white is 1."
    )
    size: float = param(1.5, range=(0.5, 16), slider=(1, 5), unit="px", doc="The width of one grain.")
    response: float = param(
        0.8,
        range=(0, 4),
        slider=(0, 1),
        label="Midtone bias",
        doc="How much the grain is confined to the midtones. At 0 it is even, and at 1 it fades out in black and "
        "white.",
    )
    chroma: float = param(
        0.2,
        range=(0, 1),
        label="Colour amount",
        doc="How coloured the grain is. At 0 the three channels share one grain, and at 1 each has its own.",
    )
    clamp: bool = switch(True, doc="Clamps the result so that it does not exceed white.")

    def is_identity(self) -> bool:
        return self.strength == 0

    def prepare(self, passes: Builder) -> Sequence[Argument]:
        return [white_noise()]
