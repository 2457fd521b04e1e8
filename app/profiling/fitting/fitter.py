"""Runs a whole fit, for the command, the Python API and the editor."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...errors import FrameloomError
from ...gpu.device import Device
from ...graph.document.model import Budget, Document
from ...graph.nodes.settings import Settings
from ...graph.nodes.sizes import Size
from ...progress import as_one_step, counted
from ...runtime.engine import DEFAULT_SIZE, Engine
from ...runtime.source import source_size
from ..budgets import Limit, measure_limits, require_timestamps
from ..comparison import CostChange
from ..flip import require_flip
from ..interleaving import at_fixed_scale
from .options import Changes, in_order, options_of, with_changes
from .outcome import Obstacle, Outcome, Point
from .search import NOTHING, Search
from .trials import Trials

# The shares of the budget that may be left unused, so that a later `check` passes although no two runs measure alike.
_LEAST_HEADROOM, _MOST_HEADROOM = 0.01, 0.1
_REDUCED = 0.9  # a pass counts as reduced if it takes less than this share of its former time


def fit_to_budget(document: Document, device: Device, budget_ms: float, size: Size | None = None) -> Outcome:
    """Finds the changes with the least image error that bring the document's frame within `budget_ms`.

    `size` is by default that of the document's budget, or else of its plate.
    """
    require_flip("Fitting a preset to a budget")
    engine, old = Engine(device), document.budget or Budget(None, None)
    require_timestamps(engine, "a preset cannot be fitted to a budget")
    size = size or old.size or source_size(document, engine.settings()) or DEFAULT_SIZE
    try:
        return _fit(engine, document, engine.settings(size=size), replace(old, size=size, frame_ms=budget_ms))
    finally:
        engine.close_files()


def fit_to_share(document: Document, device: Device, share: float, size: Size) -> Outcome:
    """Fits as `fit_to_budget` does, to a share of the time that the frame now takes at this size."""
    engine = Engine(device)
    require_timestamps(engine, "a preset cannot be fitted to a budget")
    try:
        now = measure_limits(engine, document, engine.settings(size=size), Budget(size, 1), _reporting)[0]
    finally:
        engine.close_files()
    if now.ms is None:
        raise FrameloomError(f"the frame cannot be timed, as {now.why_missing}.")
    return fit_to_budget(document, device, float(f"{share * now.ms:.3g}"), size)


def _fit(engine: Engine, document: Document, settings: Settings, budget: Budget) -> Outcome:
    limits: dict[Changes, list[Limit]] = {}

    def frame_ms(changes: Changes, drawn: Document) -> float:
        limits[changes] = measure_limits(engine, with_changes(drawn, changes), settings, budget, _reporting)
        if (ms := limits[changes][0].ms) is None:
            raise FrameloomError(f"the frame cannot be timed, as {limits[changes][0].why_missing}.")
        return ms

    before = frame_ms(NOTHING, document)
    start = Point((), before, 0, is_verified=True)
    outcome = Outcome(
        document, budget, settings.size, engine.adapter.name, before, start, (start,), (*limits[NOTHING],)
    )
    if limits[NOTHING][0].is_met:
        return outcome

    ladders, notes = options_of(document, settings)
    if (fixed := at_fixed_scale(document)) is not document:
        notes.append("Dynamic resolution was held at its highest scale. It stays on, for frames that take longer.")
        before = frame_ms(NOTHING, fixed)
    headroom = _MOST_HEADROOM if engine.adapter.is_cpu else headroom_for(before, frame_ms(NOTHING, fixed))
    allowed = limits[NOTHING][0].allowed * (1 - headroom)
    with as_one_step("Drawing the unchanged preset", 0, 1):
        trials = Trials(engine, document, settings)
    try:
        search = Search(trials, lambda changes: frame_ms(changes, fixed) / before)
        best = search.run(ladders, allowed / before)
        passes = () if limits[best][0].is_met else trials.passes(best)
    finally:
        trials.close_files()

    points = {
        changes: Point(
            tuple(in_order(changes)),
            before * search.verified.get(changes, cost.share if len(changes) > 1 else 1 - cost.saving),
            search.errors[changes],
            changes in search.verified,
        )
        for changes, cost in search.costs.items()
    }
    notes += [f"With {_listed(changes)}, the preset cannot be drawn: {why}" for changes, why in search.refused.items()]
    notes += [f"With {_listed(changes)}: {warning}" for warning, changes in trials.warnings.items()]
    if document.look and best:
        notes.append("The picture has changed. If `check` finds that the look has drifted, record it again.")
    return replace(
        outcome,
        before_ms=before,
        best=points[best],
        points=tuple(sorted(points.values(), key=lambda point: -point.ms)),
        limits=tuple(limits[best]),
        moments=tuple(trials.moments),
        obstacles=_obstacles(passes),
        notes=tuple(notes),
    )


def headroom_for(first_ms: float, second_ms: float) -> float:
    """Returns the share of a budget to leave unused, given two measurements of one frame: twice their disagreement."""
    return min(max(2 * abs(second_ms / first_ms - 1), _LEAST_HEADROOM), _MOST_HEADROOM)


def _obstacles(passes: Sequence[CostChange]) -> tuple[Obstacle, ...]:
    found = (
        Obstacle(step.name, step.nodes, step.b, is_reduced=step.a is not None and step.b < _REDUCED * step.a)
        for step in passes
        if step.b
    )
    return tuple(sorted(found, key=lambda obstacle: -obstacle.ms))


def _listed(changes: Changes) -> str:
    return ", ".join(map(str, in_order(changes)))


def _reporting(numbers: Sequence[int]) -> Iterator[int]:
    return counted("Timing frames", numbers, len(numbers))
