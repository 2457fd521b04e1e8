from __future__ import annotations

import math

import numpy as np

from ....media.alpha import Alpha
from ....scene.model import Floats
from ....sdk import Builder, Categories, PixelNode, choice, param, section, switch
from .outlines import Outline, rectangle


class Transform(
    PixelNode,
    type="transform",
    category=Categories.COMPOSE,
    keywords=("move", "scale", "rotate", "flip", "mirror", "zoom", "pan", "reframe", "sizing", "desqueeze"),
):
    """Moves, scales, rotates and flips the picture within the frame, to reframe it or to level a horizon."""

    gathers = True

    x: float = param(
        0.5,
        range=(-32, 32),
        slider=(0, 1),
        label="Position X",
        doc="Where the picture's centre goes, from 0 at the frame's left edge to 1 at its right.",
        handle="x",
    )
    y: float = param(
        0.5,
        range=(-32, 32),
        slider=(0, 1),
        label="Position Y",
        doc="Where the picture's centre goes, from 0 at the frame's top edge to 1 at its bottom.",
        handle="y",
    )
    scale: float = param(1.0, range=(0.05, 32), slider=(0.25, 3), doc="The factor of enlargement.", handle="scale")
    stretch: float = param(
        1.0, range=(0.25, 4), slider=(0.5, 2), doc="A further factor for the width, as to unsqueeze anamorphic footage."
    )
    rotation: float = param(
        0.0, range=(-3600, 3600), slider=(-180, 180), unit="°", doc="The picture's rotation, clockwise.", handle="angle"
    )
    flip_x: bool = switch(False, label="Flip horizontal", doc="Mirrors the picture from left to right.")
    flip_y: bool = switch(False, label="Flip vertical", doc="Mirrors the picture from top to bottom.")
    edges: str = choice(
        "black", "transparent", "extend", "mirror", "repeat",
        doc="What fills the frame beyond the picture's edges.",
        structural=True,
    )  # fmt: skip

    sections = (
        section("Flip and stretch", "flip_x", "flip_y", "stretch"),
        section("Borders", "edges"),
    )

    def is_identity(self) -> bool:
        is_in_place = (self.x, self.y, self.scale, self.stretch, self.rotation) == (0.5, 0.5, 1, 1, 0)
        return is_in_place and not (self.flip_x or self.flip_y)

    def outlines(self, aspect: float) -> list[Outline]:
        return [rectangle(aspect * self.scale * self.stretch / 2, self.scale / 2)]

    def placement(self, aspect: float) -> Floats:
        cos, sin = math.cos(math.radians(self.rotation)), math.sin(math.radians(self.rotation))
        across, down = self.scale * self.stretch * (-1 if self.flip_x else 1), self.scale * (-1 if self.flip_y else 1)
        turned = np.array([[cos, -sin, self.x * aspect], [sin, cos, self.y], [0, 0, 1]])
        return np.asarray(turned @ [[across, 0, -across * aspect / 2], [0, down, -down / 2], [0, 0, 1]])

    def build(self, passes: Builder) -> None:
        if self.edges == "transparent" and passes.alpha is Alpha.OPAQUE:
            passes = passes.with_alpha(Alpha.STRAIGHT)
        edges = f"TRANSFORM_EDGES_{self.edges.upper()}"
        passes.per_pixel(self.shader_name(), self.color, self.result, [edges], gathers=True)
