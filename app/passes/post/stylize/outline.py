from __future__ import annotations

from ....scene.model import Vec3
from ....sdk import Categories, color, param
from .edges import EdgeNode


class Outline(EdgeNode, type="outline", category=Categories.STYLIZE):
    """Draws ink outlines on silhouettes and creases, by edge detection on depth and normals, or else on luma."""

    thickness: float = param(2.5, range=(0, 32), slider=(0, 8), unit="px", doc="The width of the lines.")
    ink: Vec3 = color("#120e12", doc="The colour of the lines.")
    alpha: float = param(1.0, range=(0, 1), doc="The opacity of the lines.")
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
        doc="How much the lines take on the picture's colour. At 1 a line is a darker shade of what it lies on.",
    )

    def is_identity(self) -> bool:
        return self.alpha == 0 or self.thickness == 0

    def gather_radius(self) -> float:
        return 0.6 * self.thickness
