"""What each kind of procedural detail is made of. Its WGSL is generated from these tables, and its atlas page baked.

A recipe is a pattern on a plane, in metres, with the grain along U. It is a sum of terms whose mean is 0, so a
material keeps its colour on average. Terms count their cells across one atlas page, so that a page can wrap.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .model import Floats, Vec3

Page = tuple[float, float]  # the metres that an atlas page spans along U and V

# The noise is a cubic B-spline over a lattice of uniform numbers from -1 to 1, scaled to a variance of 1. The spline's
# square integrates to 151/315, and its derivative's to 2/3.
NOISE_GAIN = math.sqrt(3) * 315 / 151
NOISE_SLOPE_VARIANCE = 2 / 3 * 315 / 151  # along one axis, in cells
NOISE_PERIOD = 256  # in cells; the hashes repeat as the tile does, so that both give one pattern

STRAND_LENGTHS = 0.2, 0.42  # the range of a strand's half-length, in cells
# A strand's cross-section is (1 - x²)², and it tapers as 1 - t². These integrals are over -1 to 1.
_SECTION, _SECTION_SLOPE_SQUARED, _TAPER, _TAPER_SQUARED = 16 / 15, 256 / 105, 4 / 3, 16 / 15


class Effect(NamedTuple):
    """How far a term changes a material: the standard deviation for noise, and the peak for bands and strands."""

    color: Vec3 = (0, 0, 0)  # as a fraction of the base colour
    roughness: float = 0
    bump: float = 0  # a slope


@dataclass(frozen=True)
class Octave:
    """Smooth noise on a lattice that `turn` rotates and shrinks, as multiplying by that complex number does."""

    cells: tuple[float, float]  # whole numbers, but in a recipe's `broad` octaves
    turn: tuple[int, int]
    effect: Effect

    def to_cells(self, page: Page) -> Floats:
        """The matrix from metres to lattice cells."""
        a, b = self.turn
        return np.asarray(np.array([[a, b], [-b, a]]) * np.array(self.cells)[:, None] / np.array(page))

    def slope_variance(self, page: Page) -> float:
        """The mean squared slope of the noise, were its values heights in metres."""
        return NOISE_SLOPE_VARIANCE * float(np.sum(self.to_cells(page) ** 2))

    def height(self, page: Page) -> float:
        """The standard deviation of the height, in metres, that gives the effect's bump."""
        return self.effect.bump / math.sqrt(self.slope_variance(page))


@dataclass(frozen=True)
class Bands:
    """A sawtooth along the contours of a ramp plus noise: wood's growth rings, or the ridges that a trowel leaves."""

    count: int  # that the ramp crosses in a page, along V
    warps: tuple[Octave, ...]  # the coarsest first; the red of each effect is its standard deviation, in bands
    sharpness: float  # from 0, a sine, toward 1
    peak: float  # how much of a narrow line the colour has at each edge, beside the sawtooth
    effect: Effect  # its bump is a height in metres, as the bands' spacing varies
    patches: Octave  # the bands' strength is a half plus the red of this, kept within 0 and 1
    beats: tuple[int, int] = (0, 0)  # the cycles in a page of two waves that crowd and spread the bands
    crowding: float = 0  # their amplitude, in bands
    streaks: Vec3 = (0, 0, 0)  # and in colour

    @property
    def beat_rates(self) -> tuple[float, float]:
        """The two waves' radians in a band."""
        first, second = (math.tau * beat / max(self.count, 1) for beat in self.beats)
        return first, second


@dataclass(frozen=True)
class Strands:
    """Curved, tapered lines, at most one in each cell of a grid: scratches, fibres, pores or pits."""

    cells: tuple[int, int]
    width: float  # half of it, in cells
    effect: Effect  # a bump below 0 is a groove
    share: float = 1  # of the cells that have one; their strengths are uniform from 0 to 1
    scatter: float = 1  # 0 runs them all along U, and 1 in any direction
    bend: float = 0  # the most that one bows, over its half-length

    @property
    def coverage(self) -> float:
        """The mean of the strands' strength over the plane."""
        return self.share / 2 * self._footprint * _TAPER * _SECTION

    @property
    def slope_variance(self) -> float:
        return self.effect.bump**2 * self.share / 3 * self._footprint * _TAPER_SQUARED * _SECTION_SLOPE_SQUARED

    @property
    def _footprint(self) -> float:
        return sum(STRAND_LENGTHS) / 2 * self.width


@dataclass(frozen=True)
class Recipe:
    """One kind of detail."""

    page: Page
    octaves: tuple[Octave, ...]
    broad: Octave  # too wide for a page, so it is never baked
    patchiness: float = 0  # how far the broad octave varies the strength of the other terms
    bands: Bands | None = None
    strands: tuple[Strands, ...] = ()
    has_grain: bool = False  # it has a direction, which must not be turned at random
    scuffs: bool = False  # its colour is paler damage, which shows on black too, and it leaves the rest untouched
    on_base: bool = True  # it changes the surface beneath a clearcoat; it does so anyway where there is no coat
    on_coat: bool = False

    @property
    def bias(self) -> Floats:
        """The mean of the colour and the roughness, which is 0 but for scuffs."""
        means = (each.coverage * np.array([*each.effect.color, each.effect.roughness]) for each in self.strands)
        return sum(means, np.zeros(4)) * self.scuffs


def _grey(amount: float) -> Vec3:
    return amount, amount, amount


def _brown(amount: float) -> Vec3:
    """A change of lightness in wood, whose darker parts are also redder."""
    return 0.72 * amount, amount, 1.25 * amount


def _warp(cells: tuple[int, int], turn: tuple[int, int], amount: float) -> Octave:
    return Octave(cells, turn, Effect(_grey(amount)))


_WOOD = Recipe(
    page=(2.0, 0.32),
    bands=Bands(
        count=38,
        warps=(_warp((4, 5), (1, 0), 3.8), _warp((17, 16), (1, 0), 0.2), _warp((100, 210), (1, 0), 0.045)),
        sharpness=0.8,
        peak=0.75,
        effect=Effect(_brown(-0.38), 0.08, -1.6e-5),
        patches=_warp((6, 26), (1, 0), 0.17),
        beats=(6, 11),
        crowding=0.2,
        streaks=_brown(0.06),
    ),
    octaves=(
        Octave((7, 60), (1, 0), Effect((0.035, 0.05, 0.07), -0.012, 0.012)),
        Octave((16, 140), (1, 0), Effect(_brown(0.04), -0.015, 0.016)),
        Octave((44, 380), (1, 0), Effect(_brown(0.06), -0.02, 0.025)),
    ),
    strands=(Strands((120, 210), 0.3, Effect(_brown(-0.5), 0.15, -0.14), share=0.6, scatter=0),),
    broad=Octave((3.1, 3.1), (1, 0), Effect((0.05, 0.07, 0.09), -0.015)),
    patchiness=0.12,
    has_grain=True,
)
_PLASTER = Recipe(
    page=(0.6, 0.6),
    bands=Bands(
        count=0,
        warps=(_warp((4, 5), (2, 1), 0.8), _warp((23, 23), (1, -1), 0.07), _warp((50, 50), (1, 2), 0.028)),
        sharpness=0.8,
        peak=0,
        effect=Effect(_grey(0.04), -0.05, 4.2e-4),
        patches=_warp((6, 6), (1, -2), 0.55),
    ),
    octaves=(
        Octave((9, 9), (2, -1), Effect(_grey(0.016), 0.015, 0.025)),
        Octave((45, 45), (1, 1), Effect(_grey(0.01), 0.01, 0.035)),
        Octave((72, 72), (2, 1), Effect(_grey(0.012), 0, 0.06)),
        Octave((160, 160), (1, -2), Effect(_grey(0.02), 0.02, 0.1)),
    ),
    strands=(Strands((70, 70), 0.13, Effect(_grey(-0.2), 0.1, -0.4), share=0.2, bend=0.3),),
    broad=Octave((1.6, 1.6), (2, 1), Effect((0.025, 0.028, 0.033), 0.02, 0.008)),
    patchiness=0.25,
)
_FIBRE = Recipe(
    page=(0.18, 0.18),
    octaves=(
        Octave((15, 15), (1, 1), Effect(_grey(0.014), 0.01, 0.02)),
        Octave((36, 36), (2, -1), Effect(_grey(0.018), 0.01, 0.035)),
        Octave((140, 140), (1, 2), Effect(_grey(0.022), 0.02, 0.065)),
    ),
    strands=(
        Strands((7, 7), 0.016, Effect((-0.55, -0.62, -0.72), 0, 0.1), share=0.6, bend=0.45),
        Strands((11, 11), 0.028, Effect(_grey(0.6), -0.1, 0.3), bend=0.4),
        Strands((17, 17), 0.04, Effect(_grey(0.5), -0.1, 0.3), bend=0.4),
        Strands((23, 23), 0.05, Effect((-0.28, -0.31, -0.36), 0.05, 0.2), bend=0.4),
        Strands((29, 29), 0.06, Effect(_grey(0.28), -0.1, 0.25), bend=0.3),
        Strands((41, 41), 0.08, Effect(_grey(0.2), -0.1, 0.25), bend=0.3),
    ),
    broad=Octave((2.2, 2.2), (2, 1), Effect(_grey(0.018), 0.01, 0.015)),
    patchiness=0.12,
)
_SCRATCHES = Recipe(
    page=(0.16, 0.16),
    octaves=(
        Octave((7, 7), (1, 1), Effect(roughness=0.01)),
        Octave((12, 150), (2, -1), Effect(roughness=0.008, bump=0.002)),
    ),
    strands=(
        Strands((2, 2), 0.007, Effect(_grey(1.1), 0.5, -0.2), bend=0.04),
        Strands((3, 2), 0.006, Effect(_grey(0.6), 0.4, -0.12), bend=0.1),
        Strands((3, 4), 0.008, Effect(_grey(0.8), 0.45, -0.14), bend=0.03),
        Strands((6, 6), 0.013, Effect(_grey(0.8), 0.45, -0.14), share=0.6, bend=0.03),
        Strands((5, 10), 0.017, Effect(_grey(0.3), 0.3, -0.07), bend=0.04),
        Strands((13, 8), 0.023, Effect(_grey(0.22), 0.25, -0.06), bend=0.04),
        Strands((28, 28), 0.07, Effect(_grey(0.7), 0.35, -0.15), share=0.06, bend=0.2),
    ),
    broad=Octave((1.1, 1.1), (2, 1), Effect(roughness=0.012)),
    patchiness=0.35,
    scuffs=True,
    on_coat=True,
)
_COAT_WOBBLE = Recipe(
    page=(0.3, 0.3),
    octaves=(
        Octave((13, 13), (2, 1), Effect(roughness=0.003, bump=0.011)),
        Octave((75, 75), (1, -2), Effect(bump=0.009)),  # orange peel
    ),
    broad=Octave((5, 5), (1, 1), Effect(roughness=0.005, bump=0.01)),
    on_base=False,
    on_coat=True,
)

RECIPES = {"wood": _WOOD, "plaster": _PLASTER, "fibre": _FIBRE, "scratches": _SCRATCHES, "coat_wobble": _COAT_WOBBLE}
