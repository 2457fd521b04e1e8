"""Searches for the changes with the least image error that bring a frame under its budget.

A trial takes about half a second, and fifteen parameters have millions of combinations. So each parameter is measured
alone at its cheapest value, and a `Model` proposes the best combination. A value between is measured only once a
proposal counts on it. Proposals are then measured as a whole, and the best is verified as `check` would time it.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Protocol

from ...errors import FrameloomError
from ...progress import as_one_step
from ..flip import Errors
from .model import Cost, Model, Prediction
from .options import Change, Changes, Ladder, finer_around

_LEAST_SAVING = 0.004  # a share of the frame; an option that saves less is not worth a change
_REFINEMENTS = 14, 2  # the most values between that are measured for the first proposal, and for each later one
_MOST_REFINEMENTS = 20
_PROPOSALS = 4  # the most combinations that are measured for one aim, while the model's times are corrected
_RIVALS = 2  # further combinations, each without one of the best's most visible changes
_RIVAL_ERROR = 1.25  # a rival is measured if its predicted error is under this many times the best's
_VERIFICATIONS = 5
_BISECTED = 7  # how many higher values of a parameter are searched with the spare time, in three verifications
# A time between these shares of the target and the target itself is not worth bettering: at first, and at a later try.
_CLOSE = 0.99, 0.96
_WAYPOINTS = 1 / 3, 2 / 3  # parts of the way to the budget at which a combination is measured too, for the plot

NOTHING: Changes = frozenset()


class Meter(Protocol):
    """What the search measures with. `Trials` is the real one."""

    def cost(self, changes: Changes) -> Cost: ...
    def errors(self, changes: Changes) -> Errors: ...


class Search:
    """One search, and everything that it has measured. A time is a share of the unchanged frame's."""

    def __init__(self, meter: Meter, verify: Callable[[Changes], float]) -> None:
        """`verify` measures a set of changes as `check` does, which is slower than `meter.cost`."""
        self.costs: dict[Changes, Cost] = {NOTHING: Cost(1, {})}
        self.errors: dict[Changes, float] = {NOTHING: 0}
        self.verified: dict[Changes, float] = {NOTHING: 1}
        self.refused: dict[Changes, str] = {}  # the sets with which the document cannot be drawn, and why
        self._meter, self._verify = meter, verify
        self._alone: dict[Change, tuple[Cost, Errors]] = {}  # the single changes that save time
        self._tried: set[Change] = set()
        self._ladders: Sequence[Ladder] = ()
        self._refinements = 0

    def run(self, ladders: Sequence[Ladder], target: float) -> Changes:
        """Returns the verified changes with the least error within `target`, or else the fastest."""
        for done, ladder in enumerate(ladders):
            with as_one_step("Trying each option", done, len(ladders)):
                self._measure_cheapest(ladder)
        self._ladders = ladders
        best, front = self._best_verified(target), Model(self._alone).front()
        for done, part in enumerate(_WAYPOINTS):
            with as_one_step("Trying smaller savings", done, len(_WAYPOINTS)):
                self._measure(_least_error(front, 1 - part * (1 - self.costs[best].share)).changes)
        return best

    def _measure_cheapest(self, ladder: Ladder) -> None:
        """Measures a parameter's cheapest value that can be drawn. If that saves nothing, no other will."""
        for change in reversed(ladder):
            self._measure_alone(change)
            if frozenset([change]) not in self.refused:
                return

    def _proposal(self, aim: float) -> Prediction:
        """The best prediction within `aim`, after measuring the guesses that it would rely on."""
        limit = min(self._refinements + _REFINEMENTS[self._refinements > 0], _MOST_REFINEMENTS)
        while self._refinements < limit and (guess := self._promising_guess(aim)):
            with as_one_step("Trying values between", self._refinements, _MOST_REFINEMENTS):
                self._measure_alone(guess)
            self._refinements += 1
        return _least_error([each for each in Model(self._alone).front() if each.changes not in self.refused], aim)

    def _promising_guess(self, aim: float) -> Change | None:
        """The unmeasured value that saves most in the best prediction, if that has any.

        Once it has none, the steps around its most visible change are made finer, so that no time is left unused.
        """
        model = Model(self._alone, map(self._without_useless, self._ladders))
        changes = _least_error(model.front(), aim).changes
        if guesses := changes - self._alone.keys():
            return min(guesses, key=lambda each: (model.predict(frozenset([each])).share, each.name))
        for change in self._by_visibility(changes)[:1]:
            if (finer := [finer_around(change, ladder) for ladder in self._ladders]) != list(self._ladders):
                self._ladders = finer
                return self._promising_guess(aim)
        return None

    def _by_visibility(self, changes: Changes) -> list[Change]:
        return sorted(changes, key=lambda change: (-self.errors[frozenset([change])], change.name))

    def _without_useless(self, ladder: Ladder) -> Ladder:
        """Drops the values that were found to save nothing, and those that are costlier still."""
        useless = [index for index, change in enumerate(ladder) if change in self._tried and change not in self._alone]
        first_useful = next((index for index, change in enumerate(ladder) if change in self._alone), len(ladder))
        start = max((index + 1 for index in useless if index < first_useful), default=0)
        return tuple(change for index, change in enumerate(ladder) if index >= start and index not in useless)

    def _best_verified(self, target: float) -> Changes:
        """Verifies the best combination, and moves the aim by how far that is from the target, until it is close."""
        aim, within = target, list[Changes]()
        for done in range(_VERIFICATIONS):
            self._measure_combinations(aim, with_rivals=not done)
            if (best := self._best(aim)) in self.verified:
                break
            with as_one_step("Verifying", done, _VERIFICATIONS):
                share = self.verified[best] = self._verify(best)
            within += [best] if share <= target else []
            if any(self.verified[each] >= _CLOSE[done > 0] * target for each in within):
                break
            # The p95 of all frames need not fall as the median of a few does. Each miss aims a little lower.
            aim = target * self.costs[best].share / share * (1 - 0.01 * (done + 1) * (share > target))
        if within:
            return self._spend_spare_time(min(within, key=self.errors.__getitem__), target)
        return min(self.verified, key=lambda changes: self.costs[changes].share)

    def _spend_spare_time(self, best: Changes, target: float) -> Changes:
        """Returns `best` with its most visible change, if continuous, at the highest quality that meets `target`.

        It bisects on verified times, as a trial's few frames cannot rank values whose times differ by a percent.
        """
        if not best or self.verified[best] >= _CLOSE[0] * target:
            return best
        change = self._by_visibility(best)[0]
        ladder = next(ladder for ladder in self._ladders if change in ladder)
        if not any(each.is_continuous for each in ladder):
            return best
        others, better = best - {change}, ladder[: ladder.index(change)][-_BISECTED:]
        while better:
            middle = len(better) // 2
            alone, tried = frozenset([better[middle]]), others | {better[middle]}
            # The report gives each change's effect alone, so that is measured too.
            if tried not in self.verified and self._measure(alone) and self._measure(tried):
                with as_one_step("Using the time that is left", 0, 1):
                    self.verified[tried] = self._verify(tried)
            if self.verified.get(tried, math.inf) <= target:
                best, better = min(best, tried, key=self.errors.__getitem__), better[:middle]
            else:
                better = better[middle + 1 :]
        return best

    def _measure_alone(self, change: Change) -> None:
        """Measures one change's time and, if it saves any, its error."""
        changes = frozenset([change])
        self._tried.add(change)
        try:
            if (cost := self._meter.cost(changes)).saving < _LEAST_SAVING:
                return
            errors = self._meter.errors(changes)
            # A saving that costs no error at all would always be chosen, so it must show twice not to be noise.
            if errors.any() or self._meter.cost(changes).saving > cost.saving / 2:
                self._alone[change] = cost, errors
                self.costs[changes], self.errors[changes] = cost, float(errors.sum())
        except FrameloomError as error:
            self.refused[changes] = str(error)

    def _measure_combinations(self, aim: float, *, with_rivals: bool) -> None:
        """Measures what the model holds to be best within `aim`, correcting its times by each result."""
        correction, seen = 1.0, set[Changes]()
        for done in range(_PROPOSALS):
            if (proposal := self._proposal(aim / correction)).changes in seen:
                break
            seen.add(proposal.changes)
            with as_one_step("Trying combinations", done, _PROPOSALS):
                if cost := self._measure(proposal.changes):
                    correction = cost.share / proposal.share
                    if _CLOSE[0] * aim <= cost.share <= aim:
                        break
        # Errors do not add up quite as predicted, so a wholly different set may be the better.
        best, model = self._best(aim), Model(self._alone)
        visible = self._by_visibility(best)[: _RIVALS * with_rivals]
        for done, change in enumerate(visible):
            rival = _least_error(model.front(without=change.name), aim / correction)
            if rival.share * correction <= aim and rival.error < _RIVAL_ERROR * model.predict(best).error:
                with as_one_step("Trying alternatives", done, len(visible)):
                    self._measure(rival.changes)

    def _measure(self, changes: Changes) -> Cost | None:
        """Measures a set of changes, unless that has been done. Returns None if it cannot be drawn."""
        if changes not in self.costs and changes not in self.refused:
            try:
                cost, errors = self._meter.cost(changes), self._meter.errors(changes)
                self.costs[changes], self.errors[changes] = cost, float(errors.sum())
            except FrameloomError as error:
                self.refused[changes] = str(error)
        return self.costs.get(changes)

    def _best(self, aim: float) -> Changes:
        """The measured set with the least error within `aim`, or else the fastest."""
        if within := [changes for changes, cost in self.costs.items() if cost.share <= aim]:
            return min(within, key=lambda changes: (self.errors[changes], len(changes)))
        return min(self.costs, key=lambda changes: self.costs[changes].share)


def _least_error(front: Sequence[Prediction], share: float) -> Prediction:
    """The prediction with the least error that takes no longer than `share`, or else the fastest."""
    return next((each for each in reversed(front) if each.share <= share), front[0])
