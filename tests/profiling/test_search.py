"""The search, on made-up frames whose best changes can be found by trying every combination."""

import math
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from frameloom.errors import GpuError
from frameloom.profiling.fitting.fitter import headroom_for
from frameloom.profiling.fitting.model import Cost
from frameloom.profiling.fitting.options import Change
from frameloom.profiling.fitting.search import Search


class MadeUpFrame:
    """Each node has one pass and one parameter. Errors add up by another norm than the search assumes."""

    def __init__(self, seed, count, values=(0.75, 0.5, 0.25), refused=()):
        random = np.random.default_rng(seed)
        self.times = dict(zip(map(str, range(count)), 0.9 * random.dirichlet(np.full(count, 2)), strict=True))
        self.tiles = {node: random.random(16) ** 3 * 10 ** random.uniform(-3.5, -2) for node in self.times}
        self.powers = {node: random.uniform(0.7, 2, 2) for node in self.times}
        self.ladders = [tuple(Change(node, "samples", 1.0, value) for value in values) for node in self.times]
        self.refused, self.timed = refused, []

    def cost(self, changes):
        if any((change.node, change.after) in self.refused for change in changes):
            raise GpuError("it is too large.")
        self.timed.append(changes)
        factors = {change.node: change.after ** self.powers[change.node][0] for change in changes}
        works = {(node,): (time, time * factors.get(node, 1)) for node, time in self.times.items()}
        return Cost(0.1 + sum(after for _, after in works.values()), works)

    def errors(self, changes):
        each = (self.tiles[change.node] * (1 - change.after) ** self.powers[change.node][1] for change in changes)
        return (sum((tiles**1.6 for tiles in each), np.zeros(16)) ** (1 / 1.6)).astype(np.float32)

    def share(self, changes):
        return self.cost(changes).share


@pytest.mark.parametrize("seed", range(4))
def test_the_error_is_near_the_least_of_all_combinations(seed):
    frame = MadeUpFrame(seed, 5)
    found = Search(frame, frame.share).run(frame.ladders, 0.7)
    every = (frozenset(filter(None, each)) for each in product(*((None, *ladder) for ladder in frame.ladders)))
    least = min(frame.errors(changes).sum() for changes in every if frame.share(changes) <= 0.7)
    assert frame.share(found) <= 0.7
    assert frame.errors(found).sum() <= 1.1 * least


def test_twenty_parameters_take_fewer_trials_than_they_have_values():
    frame = MadeUpFrame(0, 20)
    found = Search(frame, frame.share).run(frame.ladders, 0.7)
    assert len(frame.timed) < 55
    assert 0.67 <= frame.share(found) <= 0.7


def test_the_budget_is_met_as_verified_though_slow_frames_gain_less():
    frame = MadeUpFrame(1, 8)
    search = Search(frame, lambda changes: math.sqrt(frame.share(changes)))
    assert 0.65 <= search.verified[search.run(frame.ladders, 0.75)] <= 0.75


def test_an_impossible_budget_gives_the_fastest_that_can_be_drawn():
    frame = MadeUpFrame(2, 3, refused=[("1", 0.25)])
    search = Search(frame, frame.share)
    found = search.run(frame.ladders, 0.01)
    assert {change.node: change.after for change in found} == {"0": 0.25, "1": 0.5, "2": 0.25}
    assert list(search.refused.values()) == ["it is too large."]


def test_a_continuous_parameter_is_tuned_between_its_listed_values():
    frame = MadeUpFrame(3, 1)
    ladder = tuple(replace(change, is_continuous=True) for change in frame.ladders[0])
    target = frame.share([Change("0", "samples", 1.0, 0.68)])
    assert [change.after for change in Search(frame, frame.share).run([ladder], target)] == [0.675]


@pytest.mark.parametrize("seed", range(6))
def test_noisy_trials_leave_no_time_unused(seed):
    frame, noisy, random = MadeUpFrame(3, 1), MadeUpFrame(3, 1), np.random.default_rng(seed)
    noisy.cost = lambda changes: replace(frame.cost(changes), share=frame.share(changes) * random.uniform(0.95, 1.08))
    ladder = tuple(replace(change, is_continuous=True) for change in frame.ladders[0])
    target = frame.share([Change("0", "samples", 1.0, 0.68)])
    assert [change.after for change in Search(noisy, frame.share).run([ladder], target)] == [0.675]


@pytest.mark.parametrize(("second_ms", "share"), [(4.0, 0.01), (4.08, 0.04), (3.92, 0.04), (6.0, 0.1)])
def test_a_noisier_adapter_gets_more_headroom(second_ms, share):
    assert headroom_for(4.0, second_ms) == pytest.approx(share)
