"""Keeps the canvas's items equal to the document, and says what is at a point."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from qtpy.QtCore import QPointF, QRectF
from qtpy.QtWidgets import QGraphicsScene

from ...editor.layout import positions_of, shapes_of
from ...editor.routing import Box, Router
from ...editor.timing_log import NodeTime
from ...graph.document import Document, Entry
from ...graph.faults import Fault
from ...graph.ports import Socket
from .. import theme
from .items import NodeItem, NodeLook, WireItem, port_color


class End(NamedTuple):
    socket: Socket
    is_input: bool


class Diagram(QGraphicsScene):
    def __init__(self) -> None:
        super().__init__(-1e7, -1e7, 2e7, 2e7)
        self.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.nodes: dict[str, NodeItem] = {}
        self.wires: dict[Socket, WireItem] = {}  # by the input that each ends at

    def show_document(
        self,
        document: Document,
        selection: Iterable[str],
        faults: Iterable[Fault],
        doubts: Iterable[Fault],
        times: Mapping[str, NodeTime],
    ) -> None:
        selected, positions, shapes = set(selection), positions_of(document), shapes_of(document)
        live = _needed(document)
        notes: dict[str | None, list[tuple[str, str]]] = defaultdict(list)
        for color, found in ((theme.FAULT, faults), (theme.DOUBT, doubts)):
            for fault in found:
                notes[fault.node].append((color, fault.brief))

        for node_id in self.nodes.keys() - document.nodes.keys():
            self.removeItem(self.nodes.pop(node_id))
        for node_id, entry in document.nodes.items():
            description = entry.node_type.description() if entry.node_type else ""
            look = NodeLook(
                title=node_id,
                node_type=entry.node_type,
                shape=shapes[node_id],
                footer=_footer(entry, node_id in live, times.get(node_id)),
                selected=node_id in selected,
                idle=entry.bypass or node_id not in live,
                mark=notes[node_id][0][0] if notes[node_id] else None,
                tooltip="\n".join(text for _, text in notes[node_id][:8]) or description,
            )
            if node_id not in self.nodes:
                self.nodes[node_id] = NodeItem(node_id, look)
                self.addItem(self.nodes[node_id])
            self.nodes[node_id].show_look(look)
            self.nodes[node_id].setPos(*positions[node_id])
        self._show_wires(document, selected)

    def point_of(self, end: End) -> QPointF:
        item = self.nodes[end.socket.node]
        shape = item.look.shape
        return item.pos() + QPointF(*(shape.input_at if end.is_input else shape.output_at)(end.socket.port))

    def bounds(self, node_ids: Iterable[str]) -> QRectF:
        bounds = QRectF()
        for node_id in node_ids:
            bounds = bounds.united(self.nodes[node_id].sceneBoundingRect())
        return bounds

    def nodes_in(self, area: QRectF) -> list[str]:
        """The topmost first."""
        return [item.node_id for item in self.items(area) if isinstance(item, NodeItem)]

    def node_at(self, point: QPointF) -> str | None:
        return next(iter(self.nodes_in(_around(point, 0.5))), None)

    def end_at(self, point: QPointF, reach: float) -> End | None:
        ends = [
            End(Socket(node_id, port), is_input)
            for node_id in self.nodes_in(_around(point, reach))
            for is_input, ports in (
                (True, self.nodes[node_id].look.shape.inputs),
                (False, self.nodes[node_id].look.shape.outputs),
            )
            for port in ports
        ]
        distances = {end: (self.point_of(end) - point).manhattanLength() for end in ends}
        return min((end for end in ends if distances[end] <= 1.3 * reach), key=distances.__getitem__, default=None)

    def wires_near(self, point: QPointF, reach: float) -> list[Socket]:
        area = _around(point, reach)
        return [
            sink for sink, wire in self.wires.items() if wire.boundingRect().intersects(area) and wire.crosses(area)
        ]

    def _show_wires(self, document: Document, selected: set[str]) -> None:
        wires = {
            Socket(node_id, port): source
            for node_id, entry in document.nodes.items()
            for port, source in entry.inputs.items()
            if source.node in document.nodes
        }
        bodies = [item.body().translated(item.pos()) for item in self.nodes.values()]
        router = Router(Box(body.left(), body.top(), body.right(), body.bottom()) for body in bodies)
        for sink in self.wires.keys() - wires.keys():
            self.removeItem(self.wires.pop(sink))
        for sink, source in wires.items():
            if sink not in self.wires:
                self.wires[sink] = WireItem()
                self.addItem(self.wires[sink])
            start, end = self.point_of(End(source, is_input=False)), self.point_of(End(sink, is_input=True))
            self.wires[sink].show_wire(
                router.route(source, (start.x(), start.y()), (end.x(), end.y())),
                port_color(document.nodes[source.node].node_type, source.port, is_input=False),
                strong=source.node in selected or sink.node in selected,
            )


def _around(point: QPointF, reach: float) -> QRectF:
    return QRectF(point.x() - reach, point.y() - reach, 2 * reach, 2 * reach)


def _needed(document: Document) -> set[str]:
    """The nodes that reach the output. A plate cuts off all before the input node."""
    for node_id in document.ids_of("input"):
        for port in document.nodes[node_id].inputs if document.nodes[node_id].values.get("plate") else ():
            document = document.without_wire(Socket(node_id, port))
    return document.upstream(document.ids_of("output"))


def _footer(entry: Entry, live: bool, time: NodeTime | None) -> str:
    if entry.bypass or not live:
        return "bypassed" if entry.bypass else "unused"
    return f"{'fused · ' if time.shared else ''}{theme.milliseconds(time.ms)} ms" if time else ""
