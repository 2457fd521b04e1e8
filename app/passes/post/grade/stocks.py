"""The generic stocks of the film_stock node. They are designed by eye, and are not measurements of any real film."""

from __future__ import annotations

from typing import NamedTuple

from ....scene.model import Vec3

Matrix = tuple[Vec3, Vec3, Vec3]  # rows; here each adds up to 1, so that grey is left alone


def _mixing(red: tuple[float, float], green: tuple[float, float], blue: tuple[float, float]) -> Matrix:
    """Returns a matrix from the shares that each of red, green and blue takes of the other two, in that order."""
    return (1 - sum(red), *red), (green[0], 1 - sum(green), green[1]), (*blue, 1 - sum(blue))


class Stock(NamedTuple):
    """A camera film and the print made from it. Triples are for the red, green and blue-sensitive layers.

    The defaults are those of a medium-speed colour negative.
    """

    # The share of red, green and blue light that exposes each layer.
    sensitivity: Matrix = _mixing((0.09, 0.02), (0.05, 0.05), (0.015, 0.075))
    # The characteristic (H&D) curves: their slope, and where they bend, in stops from mid grey.
    gamma: Vec3 = (0.6, 0.6, 0.6)
    toe: Vec3 = (-5.5, -5.5, -5.5)
    shoulder: Vec3 = (8.0, 8.0, 8.0)
    # How each layer's density counts in printing. Negative shares are inhibition between layers, which adds saturation.
    interlayer: Matrix = _mixing((-0.08, -0.02), (-0.05, -0.05), (-0.02, -0.08))
    # The print's slope at mid grey, and its greatest density.
    print_gamma: float = 2.3
    print_black: Vec3 = (2.8, 2.8, 2.8)
    # The density in red, green and blue light that comes from each of the print's cyan, magenta and yellow dyes.
    dyes: Matrix = _mixing((0.05, 0.01), (0.04, 0.03), (0.01, 0.05))
    # The grain at mid grey: the standard deviation of the negative's density, its width in pixels at 1080p, and the
    # share of its variance that each layer has to itself.
    granularity: float = 0.012
    grain_width: float = 1.2
    grain_chroma: float = 0.12


_PANCHROMATIC = (0.3, 0.5, 0.2)
_UNMIXED = _mixing((0, 0), (0, 0), (0, 0))

STOCKS = {
    "daylight": Stock(
        sensitivity=_mixing((0.1, 0.0), (0.07, 0.07), (0.0, 0.12)),
        gamma=(0.615, 0.6, 0.575),
        toe=(-5.8, -5.5, -5.3),
        shoulder=(8.5, 8.0, 7.0),
        interlayer=_mixing((-0.06, -0.1), (-0.08, -0.02), (-0.04, -0.1)),
    ),
    "portrait": Stock(
        sensitivity=_mixing((0.13, 0.01), (0.08, 0.04), (0.02, 0.1)),
        gamma=(0.56, 0.55, 0.535),
        toe=(-5.4, -5.8, -5.8),
        shoulder=(9.0, 9.0, 8.0),
        interlayer=_mixing((-0.05, -0.07), (-0.05, -0.03), (-0.03, -0.06)),
        print_gamma=2.15,
        print_black=(2.5, 2.55, 2.55),
        granularity=0.009,
        grain_width=1.1,
    ),
    "fast": Stock(
        sensitivity=_mixing((0.11, 0.01), (0.06, 0.12), (0.0, 0.18)),
        gamma=(0.63, 0.59, 0.565),
        toe=(-5.0, -4.3, -4.0),
        shoulder=(7.5, 7.5, 7.0),
        interlayer=_mixing((-0.02, -0.14), (-0.07, -0.02), (-0.08, -0.05)),
        granularity=0.026,
        grain_width=1.6,
        grain_chroma=0.2,
    ),
    "slide": Stock(
        sensitivity=_mixing((0.06, 0.01), (0.03, 0.04), (0.01, 0.04)),
        gamma=(0.62, 0.62, 0.6),
        toe=(-6.5, -6.5, -6.0),
        shoulder=(7.0, 7.0, 7.0),
        interlayer=_mixing((-0.12, -0.03), (-0.07, -0.07), (-0.02, -0.12)),
        print_gamma=2.65,
        print_black=(3.4, 3.4, 3.2),
        granularity=0.007,
        grain_width=1.0,
    ),
    # The print keeps its silver, which absorbs all colours alike.
    "bleach_bypass": Stock(
        gamma=(0.6, 0.6, 0.59),
        print_gamma=3.0,
        print_black=(3.6, 3.55, 3.5),
        dyes=_mixing((0.27, 0.08), (0.18, 0.08), (0.18, 0.27)),
        granularity=0.017,
        grain_width=1.4,
        grain_chroma=0.05,
    ),
    # The cyan dye fades first, which leaves red in the shadows.
    "faded": Stock(
        sensitivity=_mixing((0.16, 0.03), (0.1, 0.1), (0.03, 0.17)),
        gamma=(0.62, 0.585, 0.53),
        toe=(-4.2, -4.8, -4.6),
        shoulder=(7.0, 6.0, 4.8),
        print_gamma=2.05,
        print_black=(1.8, 2.1, 2.1),
        dyes=_mixing((0.08, 0.02), (0.06, 0.05), (0.03, 0.1)),
        granularity=0.02,
        grain_width=1.6,
    ),
    "monochrome": Stock(
        sensitivity=(_PANCHROMATIC,) * 3,
        gamma=(0.65, 0.65, 0.65),
        interlayer=_UNMIXED,
        print_gamma=2.35,
        print_black=(2.9, 2.9, 2.9),
        dyes=_UNMIXED,
        granularity=0.022,
        grain_width=1.3,
        grain_chroma=0.0,
    ),
}
