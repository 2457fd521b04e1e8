"""Symbolic texture sizes, after Granite's size classes. A node gives a rule, and the compiler works out the pixels."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

Size = tuple[int, int]  # a width and a height, in pixels


@dataclass(frozen=True)
class Fixed:
    """A size that does not depend on the output's, such as a shadow map's."""

    width: int
    height: int

    def at(self, output: Size) -> Size:
        return self.width, self.height


@dataclass(frozen=True)
class Screen:
    """A size in proportion to the output's: a `block` of texels for every square of `divisor` pixels, rounded up.

    `Screen()` is the output's own size, `Screen(2)` is half resolution, and `Screen(Fraction(4, 3))` is 75%.
    """

    divisor: int | Fraction = 1
    block: Size = (1, 1)

    def at(self, output: Size) -> Size:
        across, down = (-(-side // self.divisor) for side in output)
        return self.block[0] * across, self.block[1] * down


@dataclass(frozen=True)
class Rows:
    """The output's shape at a fixed number of rows, or its own size if that is smaller.

    A wide filter that works at this size costs the same, and looks the same, at any resolution.
    """

    rows: int

    def at(self, output: Size) -> Size:
        width, height = output
        return (max(round(width * self.rows / height), 1), self.rows) if height > self.rows else output


@dataclass(frozen=True)
class Scaled:
    """An image's size once it is scaled to a `share` of the output's height.

    With `keeps_width`, only its height is scaled, as by the first pass of a separable filter.
    """

    image: Size
    share: float
    keeps_width: bool = False

    def at(self, output: Size) -> Size:
        (width, height), rows = self.image, max(round(self.share * output[1]), 1)
        return width if self.keeps_width else max(round(rows * width / height), 1), rows


Extent = Fixed | Screen | Rows | Scaled
FULL_SCREEN = Screen()
