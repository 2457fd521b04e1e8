"""Finds the node that lies next in a direction, for moving about a graph with the arrow keys."""

from __future__ import annotations

from ...graph.document.model import Document

Direction = tuple[int, int]  # a step along x or y, as (-1, 0) is to the left

_ASIDE_COST = 2  # a node that is off to one side counts as this much further away than one straight ahead


def neighbour(view: Document, node_id: str, direction: Direction) -> str | None:
    """The nearest node in a direction, or None if there is none."""
    (x, y), (dx, dy), order = view.positions[node_id], direction, list(view.nodes)
    own, costs = order.index(node_id), {}
    for index, name in enumerate(order):
        across, down = view.positions[name][0] - x, view.positions[name][1] - y
        ahead, aside = across * dx + down * dy, abs(across * dy + down * dx)
        # Nodes at one place follow one another in the document's order.
        turn = (index - own) * (dx + dy)
        if ahead > 0 or (ahead == aside == 0 and turn > 0):
            costs[name] = ahead + _ASIDE_COST * aside, turn
    return min(costs, key=costs.__getitem__, default=None)
