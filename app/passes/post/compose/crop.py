from __future__ import annotations

from ....sdk import Categories, param, section
from .blanking import Blanking
from .outlines import Outline


class Crop(Blanking, type="crop", category=Categories.COMPOSE, keywords=("trim", "border", "margins", "garbage matte")):
    """Crops the picture's edges, and fills them with a colour or leaves them transparent."""

    left: float = param(0.05, range=(0, 1), doc="The share of the width that is cut from the left.", handle="left")
    top: float = param(0.05, range=(0, 1), doc="The share of the height that is cut from the top.", handle="top")
    right: float = param(0.05, range=(0, 1), doc="The share of the width that is cut from the right.", handle="right")
    bottom: float = param(
        0.05, range=(0, 1), doc="The share of the height that is cut from the bottom.", handle="bottom"
    )
    softness: float = param(
        0.0, range=(0, 1), slider=(0, 0.2), doc="The width of a fade inside the edges, as a fraction of the height."
    )

    sections = (section("Fill", "fill", "opacity", "transparent", "softness"),)

    def is_identity(self) -> bool:
        return self.opacity == 0 or not any((self.left, self.top, self.right, self.bottom, self.softness))

    def outlines(self, aspect: float) -> list[Outline]:
        left, right = (self.left - 0.5) * aspect, (0.5 - self.right) * aspect
        top, bottom = self.top - 0.5, 0.5 - self.bottom
        return [[(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]]
