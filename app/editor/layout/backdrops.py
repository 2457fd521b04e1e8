"""Keeps each backdrop around the nodes that lie on it, when those move."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import replace

from ...graph.document.group import Rect
from ...graph.document.model import Document
from .placement import BACKDROP_HEADER, PITCH, Shape, shapes_of

MARGIN = 14  # the least gap inside a backdrop's edge


def around(bounds: Rect) -> Rect:
    """The rectangle of a backdrop that just holds these bounds."""
    left, top, width, height = map(round, bounds)
    return left - MARGIN, top - BACKDROP_HEADER, width + 2 * MARGIN, height + BACKDROP_HEADER + MARGIN


def bounds_of(view: Document, node_ids: Collection[str], shapes: Mapping[str, Shape]) -> Rect:
    """The rectangle that these nodes take, with room for their thumbnails."""
    boxes = [(*view.positions[name], shapes[name].width, shapes[name].room) for name in node_ids]
    left, top = min(box[0] for box in boxes), min(box[1] for box in boxes)
    return left, top, max(x + w for x, _, w, _ in boxes) - left, max(y + h for _, y, _, h in boxes) - top


def nodes_on(view: Document, rect: Rect, shapes: Mapping[str, Shape], reach: float = 0) -> set[str]:
    """The nodes whose centres lie on a backdrop, or within `reach` of it."""
    left, top, width, height = rect
    return {
        node_id
        for node_id, (x, y) in view.positions.items()
        if node_id in shapes
        if -reach <= x + shapes[node_id].width / 2 - left <= width + reach
        if -reach <= y + shapes[node_id].height / 2 - top <= height + reach
    }


def with_backdrops_following(before: Document, after: Document, *, dragged: bool = False) -> Document:
    """Moves or resizes each backdrop that an edit has left alone, so that it still holds its nodes.

    A backdrop moves with nodes that all moved alike. Otherwise it is fitted around them, and around any node that was
    spliced in between them. Nodes that were `dragged` only stretch it, and leave it once they are well clear.
    """
    if not after.backdrops or (before.positions, before.nodes) == (after.positions, after.nodes):
        return after
    backdrops, old_shapes, shapes = dict(after.backdrops), shapes_of(before), shapes_of(after)
    for label, rect in after.backdrops.items():
        held = nodes_on(before, rect, old_shapes) & after.nodes.keys() if before.backdrops.get(label) == rect else set()
        moves = {tuple(b - a for a, b in zip(before.positions[n], after.positions[n], strict=True)) for n in held}
        spliced = _spliced_between(before, after, held)
        if len(moves) == 1 and not spliced:
            ((dx, dy),) = moves
            backdrops[label] = rect[0] + dx, rect[1] + dy, rect[2], rect[3]
        elif held and dragged:
            near = held & nodes_on(after, rect, shapes, PITCH)
            moved = [name for name in near if before.positions[name] != after.positions[name]]
            backdrops[label] = _union(rect, around(bounds_of(after, moved, shapes))) if moved else rect
        elif held:
            backdrops[label] = around(bounds_of(after, held | spliced, shapes))
    return replace(after, backdrops=backdrops)


def _spliced_between(before: Document, after: Document, held: set[str]) -> set[str]:
    """The nodes that had no wires in, and now lie on a wire between two of the `held` nodes."""
    read = {wire.node for name in held for wire in after.nodes[name].inputs.values()}
    fresh = (name for name in read & after.nodes.keys() if name not in before.nodes or not before.nodes[name].inputs)
    return {name for name in fresh if any(wire.node in held for wire in after.nodes[name].inputs.values())}


def _union(a: Rect, b: Rect) -> Rect:
    left, top = min(a[0], b[0]), min(a[1], b[1])
    return left, top, max(a[0] + a[2], b[0] + b[2]) - left, max(a[1] + a[3], b[1] + b[3]) - top
