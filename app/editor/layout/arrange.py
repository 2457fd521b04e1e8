"""Layered graph layout: nodes in columns, with few wire crossings (Sugiyama, Tagawa and Toda 1981)."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping
from statistics import mean

from ...graph.document.model import Document, Position
from .placement import in_flow_order, positions_of, shapes_of

_PITCH, _GAP = 170, 34  # column spacing and vertical gap, with room for wires to pass
_SWEEPS = 4  # round trips of the barycentre heuristic, which moves each node level with its neighbours


def arranged(document: Document, node_ids: Collection[str]) -> Document:
    """Returns the document with the given nodes laid out in columns. The group's top left corner stays in place."""
    document, order = document.with_positions(positions_of(document)), in_flow_order(document, node_ids)
    ranks = {name: rank for rank, name in enumerate(order)}
    wired = {name: {wire.node for wire in document.nodes[name].inputs.values()} for name in order}
    sources = {name: {each for each in wired[name] if ranks.get(each, len(order)) < ranks[name]} for name in order}
    readers: dict[str, set[str]] = {name: set() for name in order}
    for name in order:
        for source in sources[name]:
            readers[source].add(name)
    columns, shapes = _columns(order, sources, readers), shapes_of(document)

    tops = dict.fromkeys(order, 0.0)
    for sweep in range(2 * _SWEEPS + 1):
        neighbours = readers if sweep % 2 else sources
        for column in columns[:: -1 if sweep % 2 else 1]:
            wanted = {name: mean(tops[other] for other in neighbours[name] or [name]) for name in column}
            tops |= _stacked(wanted, {name: shapes[name].room + _GAP for name in column})

    left, top = (min(document.positions[name][axis] for name in order) for axis in (0, 1))
    top -= min(tops.values())
    places: dict[str, Position] = {
        name: (round(left + index * _PITCH), round(top + tops[name]))
        for index, column in enumerate(columns)
        for name in column
    }
    return document.with_positions(places)


def _columns(order: list[str], sources: Mapping[str, set[str]], readers: Mapping[str, set[str]]) -> list[list[str]]:
    """Assigns nodes to columns, from left to right.

    A node goes just right of its rightmost source or, if it has no sources, just left of its leftmost reader.
    """
    depth: dict[str, int] = {}
    for name in order:
        depth[name] = 1 + max((depth[source] for source in sources[name]), default=-1)
    columns = defaultdict(list)
    for name in order:
        columns[depth[name] if sources[name] else min((depth[each] - 1 for each in readers[name]), default=0)].append(
            name
        )
    return [columns[index] for index in sorted(columns)]


def _stacked(wanted: Mapping[str, float], heights: Mapping[str, float]) -> dict[str, float]:
    """Returns tops for one column's nodes that avoid overlaps and have the same mean as the `wanted` tops."""
    tops, bottom = {}, -float("inf")
    for name in sorted(wanted, key=wanted.__getitem__):
        tops[name] = max(wanted[name], bottom)
        bottom = tops[name] + heights[name]
    drift = mean(tops[name] - wanted[name] for name in wanted)
    return {name: top - drift for name, top in tops.items()}
