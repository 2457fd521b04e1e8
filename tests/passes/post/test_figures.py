"""The numbers in a text, against Python's own formatting."""

import math
import random
from fractions import Fraction

import pytest

from frameloom.media.timecode import Clock
from frameloom.passes.post import figures


def read(written):
    assert len(written) <= figures.MAX_FIGURES
    return "".join(figure.mark or str(figure.digit) for figure in written if figure.is_shown)


@pytest.mark.parametrize("decimals", range(figures.MAX_DECIMALS + 1))
def test_a_decimal_has_pythons_digits(decimals):
    chance, step = random.Random(decimals), 10**-decimals
    halves = [float(f"{tens}5e-{decimals + 1}") for tens in (*range(60), 99, 999, 10**decimals - 1, 123456789)]
    ties = [whole + odd / 2 ** (decimals + 1) for whole in (0, 1, 2, 999) for odd in (1, 3, 5, 7)]
    beside = [math.nextafter(each, towards) for each in (*halves, *ties) for towards in (0, math.inf)]
    others = [0, 5e-324, 0.4 * step, 1e12, 1e12 - 2**-13, *(10 ** chance.uniform(-10, 12) for _ in range(100))]
    for number in (sign * each for each in (*halves, *ties, *beside, *others) for sign in (1, -1)):
        assert read(figures.decimal(number, decimals)) == f"{number:z.{decimals}f}"


@pytest.mark.parametrize("rate", [1, 24, 60, 120, 1000])
def test_frames_are_counted_as_a_clock_does(rate):
    for frame in (
        0,
        1,
        rate - 1,
        rate,
        60 * rate - 1,
        3600 * rate - 1,
        3600 * rate,
        86399 * rate + rate // 2,
        -rate - 1,
    ):
        assert read(figures.frame_number(frame / rate, rate)) == str(frame)
        assert read(figures.timecode(frame / rate, rate)) == Clock(Fraction(rate)).timecode(frame)


def test_hours_do_not_wrap():
    assert read(figures.timecode(1234 * 3600 + 61.5, 24)) == "1234:01:01:12"


@pytest.mark.parametrize("text", ["01:00:59;29", "-00:00:01:05", "7"])
def test_a_written_number_is_kept(text):
    assert read(figures.spelled(text)) == text
