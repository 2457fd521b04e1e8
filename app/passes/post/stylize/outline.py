from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import ClassVar

import numpy as np

from ....scene.model import Vec3
from ....sdk import DISPLAY_COLOR, Argument, Builder, Categories, Input, choice, color, param
from .flow import structure_of
from .lines import InkNode, Pen
from .methods import MethodNode


class Outline(
    InkNode,
    MethodNode,
    type="outline",
    category=Categories.STYLIZE,
    keywords=("edge detect", "line art", "ink", "contour", "toon outline", "find edges", "freestyle", "sobel"),
):
    """Draws ink outlines on silhouettes and creases, by edge detection on depth and normals, or else on luma."""

    initial_values: ClassVar[Mapping[str, object]] = {"method": "flow", "thickness": 4.0}

    guide = Input(
        DISPLAY_COLOR,
        "The picture whose edges the method `flow` traces, if not `color`. Take it from before any banding.",
        optional=True,
    )

    thickness: float = param(
        2.5, range=(0, 32), slider=(0, 8), unit="px", label="Line width", doc="The width of the lines."
    )
    ink: Vec3 = color("#120e12", label="Colour", doc="The colour of the lines.")
    alpha: float = param(1.0, range=(0, 1), label="Opacity", doc="The opacity of the lines.")
    crease_angle: float = param(
        50.0,
        range=(1, 180),
        unit="°",
        doc="The angle between surfaces above which a crease gets a line. Without depth or normals, as on a plate, it "
        "sets how strong an edge must be.",
    )
    local_color: float = param(
        0.0,
        range=(0, 1),
        label="Picture colour",
        doc="How much the lines take on the picture's colour. At 1 a line is a darker shade of what it lies on.",
    )
    method: str = choice(
        "gradient",
        "flow",
        structural=True,
        labels=("Gradient (fast)", "Flow (smooth)"),
        doc="`flow` draws smooth, tapering lines along the edges, by a flow-based difference of Gaussians (Kang et al. "
        "2007). `gradient` is cheaper, and marks each pixel by itself.",
    )

    def is_identity(self) -> bool:
        return self.alpha == 0 or self.thickness == 0

    def inactive(self) -> dict[str, str]:
        return {"ink": "The lines take the picture's colour instead."} if self.stays_at(local_color=1) else {}

    def gather_radius(self) -> float:
        return 0.6 * self.thickness

    def prepare(self, passes: Builder) -> Sequence[Argument]:
        if passes.optional_image(self.guide):
            passes.warn(f'{passes.node_id}: its guide input has no effect unless its method is "flow".')
        return super().prepare(passes)

    def prepare_second(self, passes: Builder) -> Sequence[Argument]:
        traced = passes.optional_image(self.guide) or passes.image(self.color)
        return [self.lines(passes, structure_of(passes, traced))]

    def pen(self) -> Pen:
        contrast = 0.16 * np.sin(np.radians(self.crease_angle / 2))
        return Pen((self.thickness, self.thickness), (contrast, contrast), self.crease_angle)
