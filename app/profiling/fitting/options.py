"""The changes that may be made to a document to save time, as its nodes declare them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

from ...graph.compiler.resolve import resolve
from ...graph.document.controls import drives_in
from ...graph.document.model import Document
from ...graph.nodes.ports import Socket
from ...graph.nodes.settings import Settings

BYPASS = "bypass"

_FINER_STEPS = 10


@dataclass(frozen=True)
class Change:
    """A cheaper value for a parameter, or the bypass of a node."""

    node: str
    key: str  # a parameter's name, or BYPASS
    before: Any
    after: Any
    is_continuous: bool = field(default=False, compare=False)  # values between it and the listed ones beside it do too

    @property
    def name(self) -> str:
        """The parameter, as `--set` names it."""
        return f"{self.node}.{self.key}"

    def __str__(self) -> str:
        if self.key == BYPASS:
            return f"{self.node} bypassed"
        return f"{self.name} {_as_text(self.before)} → {_as_text(self.after)}"


Changes = frozenset[Change]
Ladder = tuple[Change, ...]  # the changes to one parameter, from the best to the cheapest


def options_of(document: Document, settings: Settings) -> tuple[list[Ladder], list[str]]:
    """Returns what may be changed in the nodes that are drawn, and a sentence for each option that is left alone."""
    ladders: list[Ladder] = []
    notes, held = [], _held_in(document)
    for node_id in resolve(document, settings).nodes:
        entry = document.nodes[node_id]
        if (node := entry.node) is None or entry.bypass:
            continue
        for key, spec in node.params.items():
            value, why = node.value_of(key), held.get(Socket(node_id, key))
            if spec.quality and not (spec.range or value in spec.quality):
                why = why or f"is {_as_text(value)}, whose cost the node does not rank"
            if spec.quality and why:
                notes.append(f"{node_id}.{key} is left alone, as it {why}.")
            elif cheaper := spec.cheaper_than(value):
                is_continuous = spec.kind == "float" and not spec.structural and len(spec.quality) > 2
                ladders.append(tuple(Change(node_id, key, value, each, is_continuous) for each in cheaper))
        if node.traits.is_optional and node.can_bypass():
            if param := next((param for param in held if param.node == node_id), None):
                notes.append(f"{node_id} is not bypassed, as its {param.port} {held[param]}.")
            else:
                ladders.append((Change(node_id, BYPASS, False, True),))
    return ladders, notes


def with_changes(document: Document, changes: Iterable[Change]) -> Document:
    for change in in_order(changes):
        if change.key == BYPASS:
            document = document.with_bypass(change.node, True)
        else:
            document = document.with_values(change.node, **{change.key: change.after})
    return document


def without_changes(document: Document, changes: Iterable[Change], original: Document) -> Document:
    """Takes back changes that the document has, to how `original` wrote their values."""
    for change in changes:
        if change.key == BYPASS:
            document = document.with_bypass(change.node, False)
        elif change.key in (written := original.nodes[change.node].values):
            document = document.with_values(change.node, **{change.key: written[change.key]})
        else:
            document = document.without_value(change.node, change.key)
    return document


def is_made_in(document: Document, change: Change) -> bool:
    return bool(_value_in(document, change) == change.after)


def is_open_to(document: Document, change: Change) -> bool:
    """Whether a document still has the value that a change starts from, and nothing has come to animate it."""
    return bool(_value_in(document, change) == change.before)


def is_structural(document: Document, changes: Iterable[Change]) -> bool:
    """Whether each of these changes acts through the plan, and none only through a value."""
    nodes = ((document.nodes[change.node].node, change.key) for change in changes)
    return all(key == BYPASS or (node and node.params[key].structural) for node, key in nodes)


def position_of(change: Change, ladder: Ladder) -> float:
    """How far down its ladder a change lies, the present value being at 0: by size for numbers, and else by rank."""
    is_number = isinstance(change.after, int | float) and not isinstance(change.after, bool)
    return float(abs(change.after - change.before) if is_number else ladder.index(change) + 1)


def finer_around(change: Change, ladder: Ladder) -> Ladder:
    """Returns the ladder with further values on both sides of one of its changes, if that is continuous."""
    if not (change.is_continuous and change in ladder):
        return ladder
    spans = pairwise([change.before, *(each.after for each in ladder if each.is_continuous)])
    values = (
        float(f"{start + (end - start) * step / _FINER_STEPS:.4g}")
        for start, end in spans
        if change.after in (start, end)
        for step in range(1, _FINER_STEPS)
    )
    finer = {replace(change, after=value, is_continuous=False) for value in values if value != change.before}
    return tuple(sorted({*ladder, *finer}, key=lambda each: position_of(each, ladder)))


def in_order(changes: Iterable[Change]) -> list[Change]:
    return sorted(changes, key=lambda change: (change.node, change.key))


def _value_in(document: Document, change: Change) -> Any:
    """The value of the parameter that a change sets, or None if it is gone or is not free to be set."""
    entry = document.nodes.get(change.node)
    if entry is None or entry.node is None or Socket(change.node, change.key) in _held_in(document):
        return None
    if change.key == BYPASS:
        return entry.bypass
    return entry.node.value_of(change.key) if change.key in entry.node.params else None


def _held_in(document: Document) -> dict[Socket, str]:
    """The parameters whose values come from elsewhere, each with a phrase that says where."""
    driven = {drive.target: f"is driven by the control {drive.control}" for drive in drives_in(document)}
    return dict.fromkeys(document.tracks(), "has keyframes") | driven


def _as_text(value: Any) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value).lower()
