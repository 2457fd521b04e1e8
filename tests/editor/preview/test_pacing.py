"""When frames are requested, and at which resolution."""

import random

import pytest

from frameloom.editor.preview.moving_resolution import MovingResolution
from frameloom.editor.preview.pacing import Pacer


@pytest.mark.parametrize(("refresh_rate", "expected"), [(60, 60), (144, 144), (0, 60)])
def test_requests_keep_the_displays_rate_though_the_timer_is_uneven(refresh_rate, expected):
    pacer, now, sent, uneven = Pacer(), 0.0, 0, random.Random(1)
    pacer.refresh_rate = refresh_rate
    while now < 10:
        if pacer.is_due(now):
            pacer.sent(now)
            sent += 1
        now += uneven.uniform(0.001, 0.005)
    assert sent == pytest.approx(10 * expected, abs=2)


def test_a_rest_is_not_made_up_for_with_a_burst():
    pacer = Pacer()
    pacer.sent(0)
    pacer.sent(5)
    pacer.sent(5.001)
    assert not pacer.is_due(5.002)


def play(resolution, seconds_at, frames, now=0.0):
    """Feeds it moving frames, whose time depends on the divisor. Returns each one's divisor."""
    divisors = []
    for _ in range(frames):
        divisors.append(resolution.divisor)
        now += (seconds := seconds_at(resolution.divisor))
        resolution.record(resolution.divisor, True, seconds, now)
    return divisors


def test_one_slow_frame_does_not_lower_the_resolution():
    resolution = MovingResolution()
    play(resolution, lambda _: 0.004, 5)
    play(resolution, lambda _: 0.5, 1)
    assert set(play(resolution, lambda _: 0.004, 20)) == {1}


def test_the_resolution_drops_under_a_load_and_recovers_after_it():
    resolution = MovingResolution()
    assert play(resolution, lambda divisor: 0.3 / divisor**2, 10)[-1] == 3
    assert play(resolution, lambda divisor: 0.004 / divisor**2, 5, now=10)[-1] == 1


def test_a_resolution_that_does_not_fit_is_tried_ever_more_rarely():
    divisors = play(MovingResolution(), lambda divisor: 0.08 / divisor**2, 3000)  # about a minute
    assert set(divisors) == {1, 2}
    assert divisors.count(1) <= 10
