from __future__ import annotations

import numpy as np

from ....graph.nodes.curves import Points
from ....graph.nodes.params import MAX_ROWS, vertices
from ....scene.model import Floats
from ....sdk import Builder, Categories, choice, param, section
from ..lookups import lookup
from .mask import Mask
from .outlines import Outline, ellipse, rectangle

_USED_BY = {
    "width": ("ellipse", "rectangle"),
    "height": ("ellipse", "rectangle"),
    "roundness": ("rectangle",),
    "scale": ("polygon",),
    "points": ("polygon",),
}


class ShapeMask(
    Mask,
    type="shape_mask",
    category=Categories.COMPOSE,
    keywords=(
        "power window",
        "roto",
        "polygon",
        "rectangle",
        "ellipse",
        "linear gradient",
        "box mask",
        "garbage matte",
    ),
):
    """A mask: an ellipse, a rectangle, a gradient or a polygon (a power window). Draw it on the picture."""

    shape: str = choice(
        "ellipse", "rectangle", "gradient", "polygon",
        doc="The shape. A gradient selects everything above a line, and fades out below it.",
        structural=True,
    )  # fmt: skip
    x: float = param(
        0.5,
        range=(-1, 2),
        slider=(0, 1),
        label="Position X",
        doc="The shape's horizontal position, from 0 at the picture's left edge to 1 at its right.",
        handle="x",
    )
    y: float = param(
        0.4,
        range=(-1, 2),
        slider=(0, 1),
        label="Position Y",
        doc="The shape's vertical position, from 0 at the picture's top edge to 1 at its bottom.",
        handle="y",
    )
    width: float = param(
        0.6,
        range=(0, 8),
        slider=(0, 2),
        doc="The shape's width, as a fraction of the picture's height.",
        handle="width",
    )
    height: float = param(
        0.4,
        range=(0, 8),
        slider=(0, 2),
        doc="The shape's height, as a fraction of the picture's height.",
        handle="height",
    )
    rotation: float = param(
        0.0, range=(-3600, 3600), slider=(-180, 180), unit="°", doc="The shape's rotation, clockwise.", handle="angle"
    )
    feather: float = param(
        0.2,
        range=(0, 4),
        slider=(0, 1),
        doc="The distance over which the mask fades out beyond the shape's edge, in the same units.",
        handle="feather",
    )
    roundness: float = param(0.0, range=(0, 1), doc="How round a rectangle's corners are. At 1 they meet.")
    scale: float = param(1.0, range=(0.01, 100), slider=(0.25, 3), doc="A factor on a polygon's size.", handle="scale")
    points: Points = vertices(
        (0.0, -0.25), (0.3, -0.05), (0.18, 0.22), (-0.18, 0.22), (-0.3, -0.05),
        doc="A polygon's corners, right and down from the shape's position.",
    )  # fmt: skip

    sections = (
        section("Placement", "x", "y", "rotation"),
        section("Size", "width", "height", "roundness", "scale", "points"),
    )

    def inactive(self) -> dict[str, str]:
        unused = {name: map(str.title, shapes) for name, shapes in _USED_BY.items() if self.shape not in shapes}
        return {name: f"It applies only to the {' or '.join(shapes)} shape." for name, shapes in unused.items()}

    def outlines(self, aspect: float) -> list[Outline]:
        across, down, reaches = self.width / 2, self.height / 2, (0, self.feather)
        match self.shape:
            case "ellipse":
                return [ellipse(across + reach, down + reach) for reach in reaches]
            case "rectangle":
                radius = self.roundness * min(across, down)
                return [rectangle(across + reach, down + reach, radius + reach) for reach in reaches]
            case "gradient":
                return [[(-2 * aspect - 2, reach), (2 * aspect + 2, reach)] for reach in reaches]
        return [[(self.scale * x, self.scale * y) for x, y in (*self.points, self.points[0])]]

    def build(self, passes: Builder) -> None:
        edges = [lookup(passes, MAX_ROWS + 2, ShapeMask._edges)] if self.shape == "polygon" else []
        passes.per_pixel(self.shader_name(), None, self.mask, edges, function=f"shape_mask_{self.shape}")

    def _edges(self) -> Floats:
        """Returns the polygon's table: its bounds, its number of edges, and then each edge's start and end."""
        corners, rows = np.array(self.points), np.zeros((MAX_ROWS + 2, 4))
        rows[0] = *corners.min(axis=0), *corners.max(axis=0)
        rows[2 : len(corners) + 2] = np.hstack([corners, np.roll(corners, -1, axis=0)])
        rows = self.scale * rows
        rows[1] = len(corners)
        return rows
