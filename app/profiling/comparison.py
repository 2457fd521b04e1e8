"""A/B comparison of two documents, a baseline A and a candidate B: their parameters and their GPU times."""

from __future__ import annotations

import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ..gpu.timings import Timings
from ..graph.document.entry import Entry
from ..graph.document.model import Document
from ..graph.nodes.keyframes import Track
from ..graph.nodes.traits import Role

Pair = tuple[Timings, Timings]  # a frame of A and one of B, drawn one straight after the other

TOTAL = "in all"
LEAST_SHARE = 0.03  # a smaller relative change may only come from A and B using different memory
FEWEST_PAIRS_TO_JUDGE = 8  # with fewer, chance alone could make one side win every pair

# The parameters that choose what is shown, which `seen_alike` copies.
_SHARED = {
    Role.SCENE: ("source", "animation", "variant"),
    Role.CAMERA: (
        *("view", "name", "turntable", "position", "target", "fov", "interpolation"),
        *("yaw", "pitch", "zoom", "focal_length", "auto_angle"),
    ),
    Role.INPUT: ("plate", "fps"),
}
_SIGNIFICANCE = 0.01  # the accepted probability of calling a difference real where there is none


class Changed(NamedTuple):
    """One difference between A and B, with each side's value as text."""

    node: str
    key: str  # empty if the node was added, removed or given another type
    a: str
    b: str


@dataclass(frozen=True)
class CostChange:
    """The GPU time of one pass, or of all passes, in A and in B."""

    name: str  # a pass's name, or TOTAL
    nodes: tuple[str, ...]
    a: float | None  # the median, in ms; None where that side has no such pass
    b: float | None  # `a` times the median ratio within a pair
    within_noise: bool
    interval: tuple[float, float] | None = None  # the 99% confidence interval of B / A - 1, given enough pairs

    @property
    def ms(self) -> float:
        """The time that B takes more than A, in milliseconds."""
        return (self.b or 0) - (self.a or 0)


def seen_alike(pinned: Document, present: Document) -> Document:
    """Returns `pinned` with the scene, plate, viewpoint and seed of `present`, so that both show the same view."""
    for role, keys in _SHARED.items():
        for node_id, present_id in zip(pinned.ids_of(role), present.ids_of(role), strict=False):
            entry = present.nodes[present_id]
            for key in keys:
                if key in entry.values:
                    pinned = pinned.with_values(node_id, **{key: entry.values[key]})
                elif key in pinned.nodes[node_id].values:
                    pinned = pinned.without_value(node_id, key)
                pinned = pinned.with_track(
                    node_id, key, entry.node.keyframes.get(key, Track()) if entry.node else Track()
                )
    return replace(pinned, seed=present.seed)


def changes_between(a: Document, b: Document) -> Iterator[Changed]:
    """Yields each node, parameter, wire and bypass that differs between two documents."""
    for node_id in {**a.nodes, **b.nodes}:
        before, after = a.nodes.get(node_id), b.nodes.get(node_id)
        if before is None or after is None or before.type.lower() != after.type.lower():
            yield Changed(node_id, "", before.type if before else "–", after.type if after else "–")
        elif before is not after:
            old, new = _described(before), _described(after)
            for key in {**old, **new}:
                if old.get(key) != new.get(key):
                    yield Changed(node_id, key, _as_text(old.get(key)), _as_text(new.get(key)))


def _described(entry: Entry) -> dict[str, Any]:
    node = entry.node
    values = {name: node.keyframes.get(name) or node.value_of(name) for name in node.params} if node else entry.values
    wires = {f"{port} wire": str(source) for port, source in entry.inputs.items()}
    return {**values, "bypass": entry.bypass, **wires}


def _as_text(value: Any) -> str:
    match value:
        case None | "":
            return "–"
        case bool():
            return "on" if value else "off"
        case float() | int():
            return f"{value:.4g}" if abs(value) < 1e4 else f"{value:.0f}"
        case tuple():
            return f"({', '.join(map(_as_text, value))})"
        case str():
            return " ".join((Path(value).name if Path(value[:500]).is_absolute() else value)[:200].split())
        case Track():
            return "keys " + ", ".join(f"{_as_text(key.value)} at {key.time:g} s" for key in value.keys[:8])
    return str(value)[:200]


def cost_changes(pairs: Sequence[Pair], fewest: int = 3) -> list[CostChange]:
    """Compares GPU times at full speed, given pairs of frames of A and B that were drawn alternately.

    The total comes first, then the significant changes and then the rest, each largest first. The list is empty if
    fewer than `fewest` pairs were timed.
    """
    timed = [pair for pair in pairs if all(step.ms is not None for frame in pair for step in frame.passes)]
    if len(timed) < fewest:
        return []
    measured = [_at_full_speed(*pair) for pair in timed]
    sides = [[{step.name: step.ms or 0 for step in pair[side].passes} for pair in measured] for side in (0, 1)]
    nodes = {step.name: step.nodes for pair in measured for frame in pair for step in frame.passes}
    passes = [
        _change(name, nodes[name], *([frame.get(name, 0) for frame in frames] for frames in sides)) for name in nodes
    ]
    total = _change(TOTAL, (), *([sum(frame.values()) for frame in frames] for frames in sides))
    return [total, *sorted(passes, key=lambda change: (change.within_noise, -abs(change.ms)))]


def _at_full_speed(a: Timings, b: Timings) -> Pair:
    """Scales both frames alike. They ran at one speed, so any difference in their `slowdown` is only noise."""
    slowdown = (a.slowdown + b.slowdown) / 2
    return replace(a, slowdown=slowdown).at_full_speed(), replace(b, slowdown=slowdown).at_full_speed()


def _change(name: str, nodes: tuple[str, ...], a: list[float], b: list[float]) -> CostChange:
    median_a, median_b = statistics.median(a), statistics.median(b)
    if not (median_a and median_b):
        return CostChange(name, nodes, median_a or None, median_b or None, within_noise=median_a == median_b)
    # Only ratios within a pair are used, as a drift in speed can move one side's median and not the other's.
    changes = sorted(second / first - 1 for first, second in zip(a, b, strict=True) if first)
    change, outliers = statistics.median(changes), _most_outliers(len(changes))
    interval = (changes[outliers], changes[-1 - outliers]) if outliers >= 0 else None
    is_noise = interval is None or interval[0] <= 0 <= interval[1] or abs(change) <= LEAST_SHARE
    return CostChange(name, nodes, median_a, median_a * (1 + change), is_noise, interval)


@cache
def _most_outliers(count: int) -> int:
    """How many of `count` pairs may disagree while a change is still significant; -1 if none can be.

    This is the sign test (Dixon and Mood 1946), which is robust to a frame that another process delayed. Leaving out
    that many at each end gives the confidence interval of the median.
    """
    outliers, ways, tail, limit = -1, 1, 1, 2**count // round(2 / _SIGNIFICANCE)
    while tail <= limit:  # `tail` counts the outcomes in which at most `outliers + 1` pairs disagree
        outliers += 1
        ways = ways * (count - outliers) // (outliers + 1)
        tail += ways
    return outliers
