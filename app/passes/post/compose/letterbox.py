from __future__ import annotations

from ....sdk import Categories, param, section
from .blanking import Blanking
from .outlines import Outline, rectangle


class Letterbox(
    Blanking,
    type="letterbox",
    category=Categories.COMPOSE,
    keywords=("black bars", "cinemascope", "widescreen", "aspect ratio", "pillarbox", "output blanking", "matte"),
):
    """Letterbox or pillarbox bars, which leave a window of a given aspect ratio, such as 2.39 for CinemaScope."""

    aspect: float = param(
        2.39,
        range=(0.1, 10),
        slider=(0.5, 3),
        label="Aspect ratio",
        doc="The window's width divided by its height.",
        handle="aspect",
    )

    sections = (section("Fill", "fill", "opacity", "transparent"),)

    def is_identity(self) -> bool:
        return self.opacity == 0

    def outlines(self, aspect: float) -> list[Outline]:
        return [rectangle(min(aspect, self.aspect) / 2, min(aspect / self.aspect, 1) / 2)]
