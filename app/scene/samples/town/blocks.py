"""The town's grid of blocks, and the hash behind every random choice.

A random value depends only on its position and its purpose, never on another value.
"""

from __future__ import annotations

from enum import IntEnum, auto
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...model import Floats

PITCH = 50.0  # metres from one street to the next
HALF_BLOCK = 19.0  # from a block's centre to its kerb, which leaves streets of 12 m
KERB = 0.15  # the kerb's height

_PARK_SHARE = 0.12


class Choice(IntEnum):
    """The purpose of a random value. Its number is hashed, so a new member must go at the end."""

    PARK = auto()
    STOREYS = auto()
    PLASTER = auto()
    PLANT = auto()
    PLANT_YAW = auto()
    STREET_TREE = auto()
    PARK_TREE = auto()
    CAR = auto()
    PAINT = auto()
    BOLLARDS = auto()
    BENCH = auto()
    BIN = auto()
    LAMP = auto()
    FLOCK = auto()
    BIRD = auto()
    HOUSEHOLD = auto()
    WINDOW = auto()


def hashed(*parts: ArrayLike) -> Floats:
    """Hashes integer arrays, broadcast together, to floats in [0, 1).

    The mixing function is SplitMix64's (Steele, Lea and Flood 2014).
    """
    state: NDArray[Any] = np.zeros(1, np.uint64)
    for part in parts:
        state = (state ^ np.asarray(part).astype(np.uint64)) + np.uint64(0x9E3779B97F4A7C15)
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
            state = (state ^ (state >> np.uint64(shift))) * np.uint64(factor)
        state = state ^ (state >> np.uint64(31))
    return np.asarray((state >> np.uint64(11)) / 2.0**53)


class Blocks:
    """The layout of the town's blocks. Each array but `lines` has a row for each block. The avenue runs along X = 0."""

    def __init__(self, side: int) -> None:
        self.side, self.half_side = side, PITCH * side / 2
        self.columns, self.rows = np.indices((side, side)).reshape(2, -1)
        self.lines = PITCH * (np.arange(side + 1) - side // 2)  # the streets' centre lines, in X and in Z alike
        middles = self.lines + PITCH / 2
        self.centers = np.column_stack([middles[self.columns], np.full(side * side, KERB), middles[self.rows]])
        self.is_park = self.randoms(Choice.PARK) < _PARK_SHARE

    def randoms(self, choice: Choice, *items: int) -> Floats:
        """Returns random values in [0, 1) for one purpose: an array of the shape `items` for each block."""
        numbers = np.arange(int(np.prod(items, dtype=int)))
        return hashed(self.columns[:, None], self.rows[:, None], choice, numbers).reshape(-1, *items)


def quartered(points: ArrayLike) -> Floats:
    """Returns n points rotated about Y by 0, 1, 2 and 3 quarter turns, as a 4 x n x 3 array."""
    x, y, z = np.atleast_2d(np.asarray(points, float)).T
    return np.stack([np.column_stack(each) for each in ((x, y, z), (z, y, -x), (-x, y, -z), (-z, y, x))])


QUARTERS = (np.pi / 2 * np.arange(4))[:, None]  # the angles of the four rotations of `quartered`
