"""Writes the changing numbers in a text, digit for digit as Python formats them, but by arithmetic alone.

An export turns this code into formulas for its host. So nothing here branches on a number, and each number has a fixed
row of places, some of which are hidden.
"""

from __future__ import annotations

import math
from typing import NamedTuple

NUMERALS = "0123456789-.:;"
MAX_FIGURES = 24  # in one number
MAX_DECIMALS = 9


class Figure(NamedTuple):
    """One place in a written number. The first of a number is always that of its minus sign."""

    mark: str = ""  # a sign or a separator; if empty, the place holds `digit`
    digit: int = 0
    is_shown: bool = True


def decimal(number: float, decimals: int) -> list[Figure]:
    """Writes a number of less than 10^13 with so many decimal places, as the format `z.{decimals}f` does."""
    scale = math.prod(1 + 9 * (decimals > place) for place in range(MAX_DECIMALS))
    whole = math.floor(abs(number))
    product, error = _exact_product(abs(number) - whole, scale)
    fraction = math.floor(product)
    excess = product - fraction - 0.5 + error
    is_odd = (fraction + whole * (decimals == 0)) % 2
    fraction += (excess > 0) + (excess == 0) * is_odd  # only an exact tie goes to the even digit
    whole, fraction = whole + fraction // scale, fraction % scale * (10**MAX_DECIMALS // scale)
    places = enumerate(_digits(fraction, MAX_DECIMALS, MAX_DECIMALS))
    return [
        Figure("-", is_shown=number * (whole + fraction) < 0),
        *_digits(whole, 1, 13),
        Figure(".", is_shown=decimals > 0),
        *(Figure(digit=figure.digit, is_shown=decimals > place) for place, figure in places),
    ]


def frame_number(time: float, rate: int) -> list[Figure]:
    """Writes the number of whole frames between 0 and a time."""
    return [Figure("-", is_shown=time < 0), *_digits(_frames(time, rate), 1, 15)]


def timecode(time: float, rate: int) -> list[Figure]:
    """Writes a time as HH:MM:SS:FF. The hours and the frames take more digits where they need them."""
    frames = _frames(time, rate)
    seconds = frames // rate
    written = [Figure("-", is_shown=time < 0), *_digits(seconds // 3600, 2, 9)]
    for number, most in ((seconds // 60 % 60, 2), (seconds % 60, 2), (frames % rate, 3)):
        written += [Figure(":"), *_digits(number, 2, most)]
    return written


def spelled(text: str) -> list[Figure]:
    """The figures of a number that is already written, in `NUMERALS`."""
    rest = (Figure(digit=int(each)) if each.isdigit() else Figure(each) for each in text.removeprefix("-"))
    return [Figure("-", is_shown=text.startswith("-")), *rest][:MAX_FIGURES]


def _frames(time: float, rate: int) -> int:
    return math.floor(abs(time) * rate + 1e-6)


def _digits(number: int, least: int, most: int) -> list[Figure]:
    """The last `most` digits of a whole number. Leading zeros are hidden, except in the last `least` places."""
    return [Figure("", number // 10**at % 10, at < least or number >= 10**at) for at in reversed(range(most))]


def _exact_product(number: float, scale: int) -> tuple[float, float]:
    """Returns a product and its rounding error, by Dekker's two-product. `scale` has at most 26 significant bits.

    The error tells 0.15, which is stored as a little less, and 0.45, a little more, from true ties such as 0.25.
    """
    product, spread = number * scale, number * (2**27 + 1)
    high = spread - (spread - number)
    return product, high * scale - product + (number - high) * scale
