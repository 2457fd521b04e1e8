"""The canvas's graphics scene: keeps its items in step with the document, and does hit testing."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from qtpy.QtCore import QPointF, QRectF
from qtpy.QtGui import QPainter, QPainterPath, QPainterPathStroker, QTransform
from qtpy.QtWidgets import QGraphicsScene

from ...editor.layout.idle_stage import plate_inputs
from ...editor.layout.placement import BACKDROP_HEADER, shapes_of
from ...editor.layout.routing import Box, Router
from ...editor.layout.scope import Scope
from ...editor.preview.timing_log import NodeTime
from ...graph.document.drawn import tone_mapped_twice
from ...graph.document.model import Document
from ...graph.faults import Fault
from ...graph.nodes.ports import COLOR, NORMAL, Socket
from ...graph.nodes.traits import Role
from .. import theme
from .decorations import GRIP, Band, Decorations
from .items import NodeItem, NodeLook, WireItem, extent_of, kind_of, port_of
from .painting import NodePainter, paint_wires
from .tooltips import about_node, about_port

_TELLING = {COLOR: 0, NORMAL: 1}  # the kinds of image that best show what a group does
_PORTS_REACH = 7  # how far ports stand out from a node's sides


class End(NamedTuple):
    """A port on the canvas, as one end of a wire. An input and an output may share a name, hence `is_input`."""

    socket: Socket
    is_input: bool


class Diagram(QGraphicsScene):
    """The graphics scene of nodes, wires and decorations. It paints them itself: only a drag adds Qt items."""

    def __init__(self) -> None:
        super().__init__(-1e7, -1e7, 2e7, 2e7)
        self.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.nodes: dict[str, NodeItem] = {}
        self.wires: dict[Socket, WireItem] = {}  # by the input that each ends at
        self.runs: tuple[tuple[str, ...], ...] = ()  # the node ids in each fused pass
        self.histories: Collection[str] = ()  # the nodes that read their own result from the previous frame
        self._scope = Scope(Document())
        self._document = Document()  # the scope's view
        self._decorations = Decorations({}, (), ())
        self._bands: dict[tuple[object, ...], Band] = {}  # by their wires, and the places and heights of their nodes
        self._painter = NodePainter()
        self._lifted: Socket | None = None
        self._thumbnails: object = None
        self._illustrated: set[str] = set()  # the nodes that have been given their thumbnails

    def show_scope(self, scope: Scope, faults: Iterable[Fault], warnings: Iterable[Fault]) -> None:
        """Shows one level of a document. A closed group shows the problems of all the nodes inside it."""
        self._scope, self._document = scope, scope.view
        document, shapes, states = scope.document, shapes_of(scope.view), _states(scope.document)
        for node_id, port in scope.sealed:
            shapes[node_id] = replace(shapes[node_id], inputs=tuple(p for p in shapes[node_id].inputs if p != port))
        notes: dict[str | None, list[tuple[str, str]]] = defaultdict(list)
        for color, word, found in ((theme.FAULT, "Error", faults), (theme.WARNING, "Warning", warnings)):
            for fault in found:
                holder = scope.holder_of(fault.node)
                place = "" if holder == fault.node else f" in {fault.node}"
                notes[holder].append((color, f"{word}{place}: {fault.brief}"))
        keyed = scope.holders_of(where.node for where in document.tracks())

        for node_id in self.nodes.keys() - scope.view.nodes.keys():
            del self.nodes[node_id]
        for node_id, entry in scope.view.nodes.items():
            if node_id not in self.nodes:
                self.nodes[node_id] = NodeItem(node_id, NodeLook(node_id, entry.node_type, shapes[node_id]))
            state = states.get(node_id, "")
            self._restyle(
                node_id,
                title=scope.title_of(node_id),
                node_type=entry.node_type,
                shape=shapes[node_id],
                state=state,
                mark=notes[node_id][0][0] if notes[node_id] else None,
                tooltip=about_node(scope, node_id, state, [text for _, text in notes[node_id]]),
                keyed=node_id in keyed,
                is_group=node_id in document.groups,
            )
            self.nodes[node_id].position = scope.view.positions[node_id]
        self._route_wires()

    def show_selection(self, selection: Collection[str], viewed: object) -> None:
        """Highlights the selected nodes, their wires, and the port that the viewport shows."""
        selected = set(selection)
        holder = self._scope.holder_of(viewed.node) if isinstance(viewed, Socket) else None
        outputs = self.nodes[holder].look.shape.outputs if holder else ()
        port = next((name for name in outputs if self._scope.real_source(Socket(holder or "", name)) == viewed), None)
        for node_id in self.nodes:
            self._restyle(node_id, selected=node_id in selected, viewed=port if node_id == holder else None)
        self.show_drop_target(None)

    def show_drop_target(self, target: Socket | None) -> None:
        """Highlights the wire into `target`, where a dragged preset would go, or else the selected nodes' wires."""
        for sink, wire in self.wires.items():
            source = self._document.nodes[sink.node].inputs[sink.port]
            is_selected = self.nodes[source.node].look.selected or self.nodes[sink.node].look.selected
            wire.is_strong = sink == target if target else is_selected
        self.update()

    def lift_wire(self, sink: Socket | None) -> None:
        """Hides the wire into `sink` while it is being dragged, or with None shows every wire again."""
        self._lifted = sink
        self.update()

    def show_times(self, times: Mapping[str, NodeTime], tinted: bool) -> None:
        """Shows the nodes' GPU times and, if `tinted`, colours each node by its cost."""
        costliest = max((time.ms for node_id, time in times.items() if node_id in self.nodes), default=0)
        for node_id, item in self.nodes.items():
            time = times.get(node_id)
            heat = round(time.ms / costliest, 2) if tinted and time and costliest else 0
            if (time, heat) != (item.look.time, item.look.heat):
                before, item.look = item.look, replace(item.look, time=time, heat=heat)
                if (before.footer, before.heat) != (item.look.footer, heat):
                    self.update()

    def show_plan(self, runs: tuple[tuple[str, ...], ...], histories: Collection[str]) -> None:
        """Marks the fused passes, and the nodes that read their own result from the previous frame."""
        if (runs, histories) != (self.runs, self.histories):
            self.runs, self.histories = runs, histories
            self._show_decorations()

    def show_thumbnails(self, thumbnails: Mapping[str, NDArray[np.uint8]] | None) -> bool:
        """Shows the nodes' thumbnails, and returns whether that changed any node's size."""
        if thumbnails is self._thumbnails and self.nodes.keys() <= self._illustrated:
            return False
        self._thumbnails, self._illustrated, resized = thumbnails, set(self.nodes), False
        for node_id, item in self.nodes.items():
            pixels = thumbnails.get(self._pictured_by(node_id)) if thumbnails else None
            resized |= item.look.has_thumbnail != (pixels is not None)
            if item.show_thumbnail(pixels):
                self.update()
        if resized:
            self._route_wires()
        return resized

    def paint(self, painter: QPainter, area: QRectF, view: QTransform) -> None:
        """Paints what lies within `area` of the diagram. `view` leads from the diagram to the painter's pixels."""
        lifted = self.wires.get(self._lifted) if self._lifted else None
        self._decorations.paint(painter, area.adjusted(0, 0, 0, 20 / view.m11()), view)
        paint_wires(painter, [wire for wire in self.wires.values() if wire is not lifted], area, view)
        self._decorations.paint_captions(painter, area, view)
        self._painter.paint(painter, self.nodes.values(), area, view)

    def about(self, point: QPointF, reach: float) -> str:
        """Returns the tooltip text for the port within `reach` of a point, or else for whatever lies there."""
        if end := self.end_at(point, reach):
            node_id, name = end.socket
            port = port_of(self.nodes[node_id].look.node_type, name, is_input=end.is_input)
            is_edge = node_id not in self._scope.document.nodes
            return about_port(Socket(self._scope.title_of(node_id) if is_edge else node_id, name), port)
        hovered = self.node_at(point)
        return self._decorations.about(point) if hovered is None else self.nodes[hovered].look.tooltip

    def body_of(self, node_id: str) -> QRectF:
        return self.nodes[node_id].body()

    def backdrop_at(self, point: QPointF) -> tuple[str, bool] | None:
        """Returns the label of the backdrop whose header or resize grip is at `point`, and whether it is the grip."""
        for label, place in sorted(self._document.backdrops.items(), key=lambda item: item[1][2] * item[1][3]):
            rect = QRectF(*place)
            on_grip = point.x() > rect.right() - GRIP and point.y() > rect.bottom() - GRIP
            if rect.contains(point) and (on_grip or point.y() < rect.top() + BACKDROP_HEADER):
                return label, on_grip
        return None

    def point_of(self, end: End) -> QPointF:
        return QPointF(*self.nodes[end.socket.node].port_at(end.socket.port, is_input=end.is_input))

    def bounds(self, node_ids: Iterable[str]) -> QRectF:
        bounds = QRectF()
        for node_id in node_ids:
            bounds = bounds.united(self.body_of(node_id).adjusted(-_PORTS_REACH, -3, _PORTS_REACH, 3))
        return bounds

    def nodes_in(self, area: QRectF) -> list[str]:
        """Returns the ids of the nodes that intersect `area`, topmost first."""
        left, top, right, bottom = extent_of(area.adjusted(-_PORTS_REACH, -3, _PORTS_REACH, 3))
        found = [
            item
            for item in reversed(self.nodes.values())
            if left - item.look.shape.width < item.position[0] < right
            if top - item.look.height < item.position[1] < bottom
        ]
        return [item.node_id for item in sorted(found, key=lambda item: not item.look.selected)]

    def node_at(self, point: QPointF) -> str | None:
        return next(iter(self.nodes_in(_around(point, 0.5))), None)

    def end_at(self, point: QPointF, reach: float) -> End | None:
        """Returns the nearest port within about `reach` of `point`, if there is one."""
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
        """Returns the wires within `reach` of `point`, the nearer first, each as the input that it ends at."""
        area, closer = _around(point, reach), [_around(point, reach / 2**step) for step in (1, 2, 3)]
        near = (sink for sink, wire in self.wires.items() if wire.crosses(area))
        return sorted(near, key=lambda sink: -sum(map(self.wires[sink].crosses, closer)))

    def wires_across(self, stroke: QPainterPath) -> list[Socket]:
        """Returns the wires that `stroke` crosses, each as the input that it ends at."""
        area = QPainterPathStroker().createStroke(stroke)
        return [sink for sink, wire in self.wires.items() if wire.crosses(area)]

    def _pictured_by(self, node_id: str) -> str:
        """The node whose thumbnail a node shows: for a closed group, the one behind its most telling output."""
        look = self.nodes[node_id].look
        outputs = look.node_type.outputs.values() if look.is_group and look.node_type else ()
        images = sorted((port for port in outputs if port.kind.format), key=lambda port: _TELLING.get(port.kind, 2))
        sources = (self._scope.real_source(Socket(node_id, port.name)) for port in images)
        return next((source.node for source in sources if source), node_id)

    def _shown_in(self, run: tuple[str, ...]) -> tuple[str, ...]:
        """The nodes to mark as one fused pass. A closed group is among them only if it has no node outside the run."""
        document = self._scope.document

        def is_within(node_id: str) -> bool:
            inside = document.contents.get(node_id, ())
            return all(name in run or document.nodes[name].traits.is_wiring for name in inside)

        return tuple(filter(is_within, self._scope.holders_of(run)))

    def _restyle(self, node_id: str, **changes: Any) -> None:
        item = self.nodes[node_id]
        if any(getattr(item.look, name) != value for name, value in changes.items()):
            item.look = replace(item.look, **changes)

    def _route_wires(self) -> None:
        nodes = self._document.nodes
        wires = {
            Socket(node_id, port): source
            for node_id, entry in nodes.items()
            for port, source in entry.inputs.items()
            if source.node in nodes
        }
        router = Router(Box(*item.extent()) for item in self.nodes.values())
        old, self.wires = self.wires, {}
        for sink, source in wires.items():
            start = self.nodes[source.node].port_at(source.port, is_input=False)
            points = router.route(source, start, self.nodes[sink.node].port_at(sink.port, is_input=True))
            kind, wire = kind_of(nodes[source.node].node_type, source.port, is_input=False), old.get(sink)
            wire = self.wires[sink] = (
                wire if wire and wire.points == points and wire.kind is kind else WireItem(points, kind)
            )
            wire.is_strong = self.nodes[source.node].look.selected or self.nodes[sink.node].look.selected
        self._show_decorations()

    def _show_decorations(self) -> None:
        old, self._bands = self._bands, {}
        for run in (run for run in map(self._shown_in, self.runs) if len(run) > 1):
            inputs = [(node_id, *wire) for node_id in run for wire in self._document.nodes[node_id].inputs.items()]
            links = [self.wires[Socket(node_id, port)] for node_id, port, source in inputs if source.node in run]
            key = (*links, *((self.nodes[node_id].position, self.nodes[node_id].look.height) for node_id in run))
            self._bands[key] = old.get(key) or Band([self.body_of(node_id) for node_id in run], links)
        looped = [self.body_of(node_id) for node_id in self._scope.holders_of(self.histories)]
        self._decorations = Decorations(self._document.backdrops, list(self._bands.values()), looped)
        self.update()


def _around(point: QPointF, reach: float) -> QRectF:
    return QRectF(point.x() - reach, point.y() - reach, 2 * reach, 2 * reach)


def _states(document: Document) -> dict[str, str]:
    """Says of each node that adds nothing to the picture why that is. With a plate, the scene stage is unused."""
    wired = document
    for node_id in plate_inputs(document):
        for port in document.nodes[node_id].inputs:
            wired = wired.without_wire(Socket(node_id, port))
    bypassed = [node_id for node_id, entry in document.nodes.items() if entry.bypass]
    live = wired.upstream(document.ids_of(Role.OUTPUT)) - set(document.with_members(bypassed))
    live = live.union(*map(document.around, live))
    unused = dict.fromkeys(document.nodes.keys() - live, "unused")
    return dict.fromkeys(tone_mapped_twice(document), "skipped") | unused | dict.fromkeys(bypassed, "bypassed")
