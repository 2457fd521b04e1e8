from __future__ import annotations

from ....scene.model import Vec3
from ....sdk import Categories, DisplayNode, choice, color, param


class Halftone(
    DisplayNode,
    type="halftone",
    category=Categories.SCREEN,
    keywords=("dots", "print", "newspaper", "cmyk", "ben-day", "screentone"),
):
    """A halftone print: a screen of dots, in one ink or in four (CMYK)."""

    gathers = True

    dot: float = param(
        9.0,
        range=(2, 128),
        slider=(4, 32),
        unit="px",
        label="Dot spacing",
        doc="The distance from one dot to the next.",
    )
    angle: float = param(
        45.0,
        range=(-360, 360),
        slider=(0, 90),
        unit="°",
        doc="The angle of the dot screen. With cmyk, this is the black screen's angle.",
    )
    inks: str = choice(
        "one",
        "cmyk",
        labels=("Single ink", "CMYK"),
        doc="The inks to print with. cmyk adds cyan, magenta and yellow screens, at their usual angles to the black.",
    )
    ink: Vec3 = color("#17151c", label="Ink colour", doc="The colour of the single ink, or of the black ink with cmyk.")
    paper: Vec3 = color("#f6f0e0", label="Paper colour", doc="The colour of the paper.")

    def gather_radius(self) -> float:
        return 0.22 * self.dot
