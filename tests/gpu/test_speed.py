"""The slowdown of a GPU whose clock follows its load."""

import numpy as np
import pytest

import frameloom
from frameloom.gpu import speed, timestamps
from frameloom.gpu.device import open_device
from frameloom.gpu.speed import Speed
from frameloom.runtime.engine import Engine
from support.graphs import chain, draw

FRAME_MS, REFERENCE_MS = 4, 0.03  # at the highest clock


class Gpu:
    """Runs frames at a given clock, and tells a `Speed` of them."""

    def __init__(self):
        self.speed, self.now = Speed(), 1e6

    def run(self, seconds, clock, rest_ms=0.1, stretch=1):
        """`clock` is a share of the highest, or a function of the seconds so far."""
        start = self.now
        while self.now < start + 1000 * seconds:
            share = clock((self.now - start) / 1000) if callable(clock) else clock
            self.speed.note(self.now, self.now + FRAME_MS / share, stretch * REFERENCE_MS / share)
            self.now += FRAME_MS / share + rest_ms
        return self.speed.slowdown


def test_an_idle_gpu_is_compared_with_the_fastest_that_it_has_been():
    gpu = Gpu()
    assert gpu.run(0.1, clock=1, rest_ms=16) == 1
    assert gpu.run(2, clock=0.4, rest_ms=16) == pytest.approx(2.5)
    assert not gpu.speed.is_calibrated


def test_full_speed_is_where_a_busy_gpu_settles_and_not_where_it_starts():
    gpu = Gpu()
    assert gpu.run(1, clock=0.25, rest_ms=50) == 1
    gpu.run(0.9, clock=lambda seconds: 0.25 + 0.15 * (seconds // 0.2))
    assert not gpu.speed.is_calibrated
    gpu.run(0.8, clock=1)
    assert gpu.speed.is_calibrated
    assert gpu.run(1, clock=0.25, rest_ms=50) == pytest.approx(4)


def test_a_busy_gpu_that_is_held_back_by_heat_is_at_its_full_speed():
    """Or else a budget would pass, and dynamic resolution rest, while frames are late."""
    gpu = Gpu()
    gpu.run(1, clock=1)
    assert gpu.run(1, clock=0.7) == 1
    gpu.run(1, clock=1, rest_ms=50)
    assert gpu.run(1, clock=0.35, rest_ms=50) == pytest.approx(2)


@pytest.mark.parametrize("stretch", [0.1, 10])
def test_one_wrong_sample_makes_no_frame_look_faster(stretch):
    gpu = Gpu()
    gpu.run(0.1, clock=1, rest_ms=16)
    assert gpu.run(0.001, clock=1, rest_ms=16, stretch=stretch) == 1
    assert gpu.run(0.1, clock=1, rest_ms=16) == 1


@pytest.fixture
def as_a_gpu(monkeypatch):
    """Runs the reference pass beside every frame, even on a CPU adapter, with a speed of the test's own."""
    monkeypatch.setattr(timestamps, "_changes_speed", lambda _: True)
    monkeypatch.setattr(timestamps, "_REFERENCE_EVERY_SECONDS", 0)
    monkeypatch.setattr(speed, "_speeds", {})


def test_a_slower_reference_pass_is_reported_and_is_no_part_of_the_frame(as_a_gpu, photo):
    engine = Engine(open_device())
    pixels = draw(chain("vignette"), photo, engine=engine)
    assert np.array_equal(pixels, frameloom.render(chain("vignette"), plate=photo))
    for _ in range(5):
        engine.draw_and_wait(0, 0, everything=True)
    reference = engine.executor._timer._reference
    reference.steps = reference.steps[0], reference.load(1 if engine.adapter.is_cpu else 4096)
    frames = [engine.draw_and_wait(0, 0, everything=True) for _ in range(3)]
    assert frames[-1].slowdown > 5
    assert [step.name for step in frames[-1].passes] == ["vignette + output"]
    assert frames[-1].gpu_ms == pytest.approx(frames[-1].passes[0].ms)
    assert frames[-1].at_full_speed().gpu_ms == pytest.approx(frames[-1].gpu_ms / frames[-1].slowdown)


def test_calibrating_can_be_stopped_ends_by_itself_and_leaves_no_timings(as_a_gpu, monkeypatch, photo):
    monkeypatch.setattr(timestamps, "_CALIBRATION_SECONDS", 0.2)
    engine = Engine(open_device())
    draw(chain("vignette"), photo, engine=engine)
    engine.executor.calibrate(lambda: False)
    assert engine.executor._timer.needs_calibration
    engine.executor.calibrate()
    assert not engine.executor._timer.needs_calibration
    assert [timings.passes[-1].name for timings in engine.executor.take_timings()] == ["vignette + output"]
