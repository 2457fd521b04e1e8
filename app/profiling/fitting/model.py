"""Predicts the time and the error of several changes together from those of each alone, and finds the best sets."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import groupby
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from ..flip import Errors
from .options import BYPASS, Change, Changes, Ladder, in_order, position_of

Work = tuple[str, ...]  # the passes of one node or of one fused run, named by their nodes

_TIME_STEP = 0.003  # of the sets whose times are this close, only the one with the least error is kept
# A guess between two measured values has most of the saving and little of the error, by curves of this power.
_OPTIMISM = 1.5


@dataclass(frozen=True)
class Cost:
    """What a set of changes does to the frame's GPU time. Every time is a share of the unchanged frame's."""

    share: float  # the whole frame
    works: Mapping[Work, tuple[float, float]]  # without and with the changes; equal if they are within noise

    @property
    def saving(self) -> float:
        """The time saved where it can be told from noise, which for a small saving is surer than `share`."""
        return sum(before - after for before, after in self.works.values())


@dataclass(frozen=True, eq=False)
class Prediction:
    """A set of changes, with its predicted time and error.

    Changes multiply each work's time: halving the pixels and the steps of a ray march leaves a quarter. Their errors
    add up in each tile as independent noise does, in quadrature.
    """

    changes: Changes
    times: NDArray[np.float64]  # of each work, without any change
    factors: NDArray[np.float64]
    added: float  # the time of the work that only the changes bring in
    squares: Errors  # of each tile's error

    @cached_property
    def share(self) -> float:
        return 1 - float(self.times @ (1 - self.factors)) + self.added

    @cached_property
    def error(self) -> float:
        return float(np.sqrt(self.squares).sum())

    def __add__(self, other: Prediction) -> Prediction:
        factors, added = self.factors * other.factors, self.added + other.added
        return Prediction(self.changes | other.changes, self.times, factors, added, self.squares + other.squares)


class Model:
    """Holds what single changes were measured to do, and predicts any set of them."""

    def __init__(self, measured: Mapping[Change, tuple[Cost, Errors]], guessed: Iterable[Ladder] = ()) -> None:
        """The unmeasured values of the ladders in `guessed` are interpolated, too favourably rather than too little."""
        costs = [cost for cost, _ in measured.values()]
        works = list(dict.fromkeys(work for cost in costs for work, (before, _) in cost.works.items() if before))
        times = np.array([fmean(cost.works.get(work, (0, 0))[0] for cost in costs) for work in works])

        def alone(change: Change, cost: Cost, errors: Errors) -> Prediction:
            pairs = (cost.works.get(work, (0, 0)) for work in works)
            factors = np.array([after / before if before else 1 for before, after in pairs])
            added = sum(after for before, after in cost.works.values() if not before)
            return Prediction(frozenset([change]), times, factors, added, errors**2)

        self._nothing = Prediction(frozenset(), times, np.ones(len(works)), 0, np.zeros(1, np.float32))
        self._alone = {change: alone(change, *each) for change, each in measured.items()}
        self._alone |= {change: guess for ladder in guessed for change, guess in self._guesses(ladder)}

    def predict(self, changes: Changes) -> Prediction:
        return sum((self._alone[change] for change in changes), self._nothing)

    def front(self, without: str = "") -> list[Prediction]:
        """Returns the Pareto front, the fastest first: the sets that no other betters in both time and error.

        It is built up by dynamic programming, a parameter at a time, as for a multiple-choice knapsack problem.
        `without` names a parameter to leave as it is.
        """
        changes = in_order(change for change in self._alone if change.name != without)
        nodes = [self._front_of_node([*members]) for _, members in groupby(changes, lambda change: change.node)]
        return reduce(_combined, nodes, [self._nothing])

    def _front_of_node(self, changes: Sequence[Change]) -> list[Prediction]:
        by_key = {key: [self._alone[each] for each in same] for key, same in groupby(changes, lambda each: each.key)}
        bypass = by_key.pop(BYPASS, [])  # it leaves the node's parameters nothing to do
        ladders = ([self._nothing, *ladder] for ladder in by_key.values())
        return _undominated([*reduce(_combined, ladders, [self._nothing]), *bypass])

    def _guesses(self, ladder: Ladder) -> Iterator[tuple[Change, Prediction]]:
        """Yields a prediction for each unmeasured change that has a measured, cheaper one."""
        start, better, between = 0.0, self._nothing, list[Change]()
        for change in ladder:
            if (cheaper := self._alone.get(change)) is None:
                between.append(change)
                continue
            end = position_of(change, ladder)
            for each in between:
                yield each, _between(each, better, cheaper, (position_of(each, ladder) - start) / (end - start))
            start, better, between = end, cheaper, []


def _between(change: Change, better: Prediction, cheaper: Prediction, part: float) -> Prediction:
    """Guesses at a change that lies `part` of the way from one prediction to another."""
    saved, lost = 1 - (1 - part) ** _OPTIMISM, part**_OPTIMISM
    factors = better.factors + saved * (cheaper.factors - better.factors)
    errors = (1 - lost) * np.sqrt(better.squares) + lost * np.sqrt(cheaper.squares)
    added = better.added + saved * (cheaper.added - better.added)
    return Prediction(frozenset([change]), better.times, factors, added, errors**2)


def _combined(first: list[Prediction], second: list[Prediction]) -> list[Prediction]:
    return _undominated(a + b for a in first for b in second)


def _undominated(predictions: Iterable[Prediction]) -> list[Prediction]:
    def rank(each: Prediction) -> tuple[float, ...]:
        return math.ceil(each.share / _TIME_STEP), each.error, len(each.changes), each.share

    kept: list[Prediction] = []
    for prediction in sorted(predictions, key=rank):
        if not kept or prediction.error < kept[-1].error:
            kept.append(prediction)
    return kept
