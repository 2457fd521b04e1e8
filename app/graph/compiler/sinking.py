"""Pass sinking: a pass whose result is not needed until much later runs later, so that more textures can be aliased."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence

from ..nodes.resources import Stored
from .plan import Pass


def sunk(passes: Sequence[Pass], kept: Collection[Stored]) -> list[Pass]:
    """Moves each node that has only one pass down to the first node that needs it, where that saves memory."""
    ordered, counts = list(passes), Counter(step.nodes for step in passes)
    for step in reversed(passes):
        if counts[step.nodes] > 1 or any(item in kept or item.earlier for item in step.writes):
            continue
        here = ordered.index(step)
        later = ordered[here + 1 :]
        needing = next((other.nodes for other in later if _must_follow(other, step)), None)
        if distance := next((at for at, other in enumerate(later) if other.nodes == needing), 0):
            alive = {item.first for other in later[distance:] for item in other.reads}
            prolonged = {item.first for item in step.reads if item not in kept} - alive
            if sum(item.bytes for item in prolonged) < sum(item.bytes for item in step.writes):
                ordered.insert(here + distance, ordered.pop(here))
    return ordered


def _must_follow(other: Pass, step: Pass) -> bool:
    """Whether a pass uses what `step` writes, or overwrites what `step` reads."""
    used = {item.first for item in (*other.reads, *other.writes)}
    return not used.isdisjoint(step.writes) or any(item.earlier in step.reads for item in other.writes)
