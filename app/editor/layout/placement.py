"""The sizes and positions of nodes and ports on the canvas, with default positions for nodes that have none."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from ...graph.document.model import Document, Position
from ...graph.formats.frames import frame_preset
from ...graph.nodes.traits import Role
from ...graph.nodes.wiring import Reroute

WIDTH, HEADER, ROW, FOOTER = 124, 26, 18, 20
THUMBNAIL_ROW, BACKDROP_HEADER = 66, 34
PITCH = 150  # the distance from one column of nodes to the next
_GAP = 16
POINT = 44, 16  # wide enough to be dragged by, between its two ports


@dataclass(frozen=True)
class Shape:
    """A node's ports, from top to bottom, and the geometry that follows from them, relative to its top left corner."""

    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    has_image: bool = False  # the node can show a thumbnail
    is_point: bool = False  # the node is a reroute point, which has no title

    @property
    def width(self) -> float:
        return POINT[0] if self.is_point else WIDTH

    @property
    def height(self) -> float:
        return POINT[1] if self.is_point else HEADER + ROW * max(len(self.inputs), len(self.outputs)) + FOOTER

    @property
    def room(self) -> float:
        """The height to reserve for the node, including a thumbnail if it can show one."""
        return self.height + THUMBNAIL_ROW * self.has_image

    def input_at(self, port: str) -> Position:
        return 0, self._height_of(self.inputs.index(port))

    def output_at(self, port: str) -> Position:
        return self.width, self._height_of(self.outputs.index(port))

    def _height_of(self, row: int) -> float:
        return self.height / 2 if self.is_point else HEADER + ROW * (row + 0.6)


def shapes_of(document: Document) -> dict[str, Shape]:
    """Returns each node's shape, by node id.

    A port that a wire names is included even if the node's type lacks it, so that the wire can be pulled off.
    """
    read: dict[str, list[str]] = defaultdict(list)
    for entry in document.nodes.values():
        for source in entry.inputs.values():
            read[source.node].append(source.port)
    shapes = {}
    for node_id, entry in document.nodes.items():
        inputs, outputs = (entry.node_type.inputs, entry.node_type.outputs) if entry.node_type else ({}, {})
        is_point = isinstance(entry.node, Reroute)
        shapes[node_id] = Shape(
            tuple(dict.fromkeys([*inputs, *entry.inputs])),
            tuple(dict.fromkeys([*outputs, *read[node_id]])),
            has_image=not is_point and (not outputs or any(port.kind.format for port in outputs.values())),
            is_point=is_point,
        )
    return shapes


def positions_of(document: Document, wishes: Mapping[str, Position] | None = None) -> dict[str, Position]:
    """Returns a position for every node, by node id.

    Positions stored in the document come first. Any other node goes to its place among the `wishes`; or, if a finish
    borrows it from its frame, to its place there relative to the input node; or to the right of its
    sources. From there it moves down until it lies on no other node.
    """
    placed = {node_id: xy for node_id, xy in document.positions.items() if node_id in document.nodes}
    wished = dict(wishes or {})
    if document.borrowed:
        frame = frame_preset(document.frame)
        shipped = positions_of(frame)
        origin = shipped[frame.ids_of(Role.INPUT)[0]]
        anchor = next((placed[node_id] for node_id in document.ids_of(Role.INPUT) if node_id in placed), origin)
        dx, dy = anchor[0] - origin[0], anchor[1] - origin[1]
        for node_id, name in document.borrowed.items():
            wished.setdefault(node_id, (shipped[name][0] + dx, shipped[name][1] + dy))
        wished = dict.fromkeys(document.ids_of(Role.INPUT), anchor) | wished
    return placed if len(placed) == len(document.nodes) else _with_missing_placed(document, placed, wished)


def in_flow_order(document: Document, node_ids: Collection[str]) -> list[str]:
    """Sorts nodes along their wires. A wire that closes a loop, as one back into a closed group does, is ignored."""
    order: dict[str, None] = {}
    seen, wanted = set[str](), set(node_ids)
    pending = [(name, False) for name in reversed(list(document.nodes)) if name in wanted]
    while pending:
        name, is_fed = pending.pop()
        if is_fed:
            order[name] = None
        elif name not in seen:
            seen.add(name)
            sources = (wire.node for wire in document.nodes[name].inputs.values() if wire.node in wanted)
            pending += [(name, True), *((source, False) for source in sources)]
    return list(order)


def with_room_made(document: Document, before: str, node_id: str, after: Iterable[str]) -> Document:
    """Places `node_id` to the right of the node `before`, and shifts the `after` nodes and all beyond them to fit."""
    positions = positions_of(document)
    x, edge = max(positions[node_id][0], positions[before][0] + PITCH), min(positions[name][0] for name in after)
    shift = max(x + PITCH - edge, 0)
    moved = {name: (px + shift, py) for name, (px, py) in positions.items() if px >= edge}
    return document.with_positions(
        {**positions, **moved, before: positions[before], node_id: (x, positions[before][1])}
    )


def _with_missing_placed(
    document: Document, placed: dict[str, Position], wishes: Mapping[str, Position]
) -> dict[str, Position]:
    """Adds the other nodes to `placed`, each at its wish or right of its sources, and below any node in the way."""
    order = in_flow_order(document, document.nodes)
    shapes = shapes_of(document)
    # By column: (top, bottom, left) of each node.
    taken: dict[int, list[tuple[float, float, float]]] = defaultdict(list)

    def columns_at(x: float) -> set[int]:
        return {int(x // PITCH), int((x + WIDTH) // PITCH)}

    for node_id in sorted(order, key=lambda name: (name not in placed, name not in wishes)):
        if node_id not in placed:
            sources = [placed[wire.node] for wire in document.nodes[node_id].inputs.values() if wire.node in placed]
            x, y = wishes.get(node_id) or ((max(sources)[0] + PITCH, max(sources)[1]) if sources else (0, 0))
            gap = 0 if node_id in wishes else _GAP
            for top, bottom, left in sorted(span for column in columns_at(x) for span in taken[column]):
                if abs(left - x) < WIDTH and top < y + shapes[node_id].room + gap and y < bottom + gap:
                    y = bottom + _GAP
            placed[node_id] = x, y
        x, y = placed[node_id]
        for column in columns_at(x):
            taken[column].append((y, y + shapes[node_id].room, x))
    return placed
