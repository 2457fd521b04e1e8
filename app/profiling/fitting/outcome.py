"""The result of a fit, as data, as JSON and in words."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from ...errors import FrameloomError
from ...graph.document.model import Budget, Document
from ...graph.nodes.sizes import Size
from ..budgets import Limit
from .options import Change, is_made_in, is_open_to, with_changes, without_changes

_PASSES_NAMED = 5


@dataclass(frozen=True)
class Point:
    """A set of changes that was measured."""

    changes: tuple[Change, ...]
    ms: float  # the frame's time at p95
    flip: float  # the mean FLIP error against the unchanged preset
    is_verified: bool  # `ms` was measured as `check` does, and not estimated from a few frames


@dataclass(frozen=True)
class Obstacle:
    """A pass that still takes time when the budget cannot be met."""

    name: str
    nodes: tuple[str, ...]
    ms: float
    is_reduced: bool  # the chosen changes made it cheaper


@dataclass(frozen=True)
class Outcome:
    """What a fit found."""

    original: Document
    budget: Budget
    size: Size
    adapter: str
    before_ms: float
    best: Point
    points: tuple[Point, ...]  # every set that was measured, the slowest first
    limits: tuple[Limit, ...]  # the budget's limits, as measured with the best changes
    moments: tuple[float, ...] = ()  # the times at which pictures were compared
    obstacles: tuple[Obstacle, ...] = ()  # the costliest first; empty if the frame is within its budget
    notes: tuple[str, ...] = ()  # what was left alone, and why

    @property
    def is_met(self) -> bool:
        return all(limit.is_met for limit in self.limits)

    @property
    def document(self) -> Document:
        """The original with the best changes and the budget."""
        return self.applied_to(self.original, self.best)

    @property
    def unchanged(self) -> Point:
        return next(point for point in self.points if not point.changes)

    @property
    def front(self) -> list[Point]:
        """The best point, and those that no other betters in both time and error. The slowest comes first."""

        def is_bettered(point: Point) -> bool:
            return any(other.ms < point.ms and other.flip <= point.flip for other in self.points)

        return [point for point in self.points if point is self.best or not point.changes or not is_bettered(point)]

    def applied_to(self, document: Document, point: Point) -> Document:
        """Returns a document with the budget and a point's changes, in place of those of any other point.

        The document may have been edited since the fit. Raises FrameloomError if that touched what the point changes.
        """
        document = self.taken_back(document)
        for change in point.changes:
            if not is_open_to(document, change):
                raise FrameloomError(f"{change.name} has been edited since the fit. Fit the preset again.")
        nodes = document.budget.nodes if document.budget else {}
        return replace(with_changes(document, point.changes), budget=replace(self.budget, nodes=nodes))

    def taken_back(self, document: Document) -> Document:
        """Returns a document without any point's changes."""
        return without_changes(document, self._changes_in(document), self.original)

    def point_of(self, document: Document) -> Point | None:
        """Returns the point whose changes a document has, if there is one."""
        made = self._changes_in(document)
        return next((point for point in self.points if made == set(point.changes)), None)

    def effects_of(self, point: Point) -> list[tuple[Change, float, float]]:
        """Returns each change of a point with the ms saved and the FLIP error of it alone, by falling saving."""
        alone = {each.changes[0]: each for each in self.points if len(each.changes) == 1}
        effects = ((change, self.before_ms - alone[change].ms, alone[change].flip) for change in point.changes)
        return sorted(effects, key=lambda effect: -effect[1])

    def summary(self) -> dict[str, Any]:
        """Returns the outcome, ready for JSON."""

        def changes(point: Point) -> list[dict[str, Any]]:
            return [{"name": each.name, "from": each.before, "to": each.after} for each in point.changes]

        return {
            "adapter": self.adapter,
            "size": list(self.size),
            "budget_ms": self.budget.frame_ms,
            "met": self.is_met,
            "before_ms": self.before_ms,
            "after_ms": self.best.ms,
            "flip": self.best.flip,
            "changes": changes(self.best),
            "moments": list(self.moments),
            "points": [
                {"ms": point.ms, "flip": point.flip, "verified": point.is_verified, "changes": changes(point)}
                for point in self.points
            ],
            "obstacles": [
                {"name": each.name, "nodes": list(each.nodes), "ms": each.ms, "reduced": each.is_reduced}
                for each in self.obstacles
            ],
            "notes": [*self.missed_node_limits(), *self.notes],
        }

    def headline(self) -> str:
        """Says in one sentence whether the frame is within its budget, and at what error."""
        budget, before, after = f"{self.budget.frame_ms:g} ms", f"{self.before_ms:.2f} ms", f"{self.best.ms:.2f} ms"
        if not self.best.changes:
            if self.limits[0].is_met:
                return f"The frame takes {before}, which is already within the budget of {budget}."
            return f"The budget of {budget} cannot be met: the frame takes {before}, and no option makes it faster."
        outcome = f"the frame goes from {before} to {after}, with a mean FLIP error of {self.best.flip:.4f}."
        return f"The budget of {budget} {'is met' if self.limits[0].is_met else 'cannot be met'}: {outcome}"

    def hindrances(self) -> list[str]:
        """Says what keeps the preset over its budget, in a sentence for each kind of cause."""
        lines = []
        for is_reduced, start in ((False, "No option reduces"), (True, "Even at their cheapest, others take")):
            if passes := [each for each in self.obstacles if each.is_reduced == is_reduced]:
                named = ", ".join(f"{each.name} ({each.ms:.2f})" for each in passes[:_PASSES_NAMED])
                rest = f", and {len(passes) - _PASSES_NAMED} more" * (len(passes) > _PASSES_NAMED)
                total = f"{sum(each.ms for each in passes):.2f} ms"
                lines.append(f"{start} {total}{'' if is_reduced else ' of passes'}: {named}{rest}.")
        return [*lines, *self.missed_node_limits()]

    def missed_node_limits(self) -> list[str]:
        where = "and only the whole frame's budget is fitted."
        return [limit.in_words(where) for limit in self.limits[1:] if not limit.is_met]

    def _changes_in(self, document: Document) -> set[Change]:
        every = {change for point in self.points for change in point.changes}
        return {change for change in every if is_made_in(document, change)}
