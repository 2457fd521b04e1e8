"""Placement of an overlay or of text on the picture, by an anchor point."""

from __future__ import annotations

from ....graph.nodes.sizes import Size
from ....sdk import choice, param

_ANCHORS = "top_left", "top", "top_right", "left", "center", "right", "bottom_left", "bottom", "bottom_right"


class Anchored:
    """A mixin with the parameters that place an element, such as text or an image, on the picture."""

    x: float = param(
        0.05,
        range=(-1, 2),
        slider=(0, 1),
        label="Position X",
        doc="The anchor's distance from the picture's left edge, as a fraction of the picture's width.",
        handle="x",
    )
    y: float = param(
        0.05,
        range=(-1, 2),
        slider=(0, 1),
        label="Position Y",
        doc="The anchor's distance from the picture's top edge, as a fraction of the picture's height.",
        handle="y",
    )
    anchor: str = choice(*_ANCHORS, doc="The point of the text or image that is placed at `x` and `y`.")
    opacity: float = param(1.0, range=(0, 1), doc="The opacity of the text or image. 0 hides it.")

    def is_identity(self) -> bool:
        return self.opacity == 0

    def alignment(self) -> float:
        """Returns the anchor's horizontal position within the element: 0 is left, 0.5 the centre and 1 right."""
        return self._anchor_point()[0]

    def corner_in(self, picture: Size, width: float, height: float) -> tuple[float, float]:
        """Returns the top left corner, in pixels, of an element of this width and height."""
        across, down = self._anchor_point()
        return self.x * picture[0] - across * width, self.y * picture[1] - down * height

    def _anchor_point(self) -> tuple[float, float]:
        """The anchor's place in the element, as fractions of its sides. An export can trace this, unlike a lookup."""
        index = sum(index * (self.anchor == name) for index, name in enumerate(_ANCHORS))
        return index % 3 / 2, index // 3 / 2
