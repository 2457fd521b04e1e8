"""The canvas's mouse gestures: one class for each thing that a drag can do."""

from __future__ import annotations

from qtpy.QtCore import QPointF, QRectF, Qt
from qtpy.QtGui import QColor, QPainterPath, QPen

from ...editor.layout.placement import BACKDROP_HEADER
from ...editor.session.edits import with_backdrop_at
from ...graph.nodes.ports import Socket
from .. import theme
from .commands import Commands
from .diagram import End
from .items import WireItem, kind_of
from .painting import wire_pen
from .view import GraphView


class Drag:
    """A gesture from mouse press to release, with points in the diagram's coordinates.

    If the mouse never moves, only `end` is called.
    """

    def __init__(self, canvas: GraphView, start: QPointF) -> None:
        self.canvas = canvas
        self.session = canvas.session
        self.diagram = canvas.diagram
        self.start = start
        self.scope = self.session.scope  # as it was before the gesture

    def move(self, point: QPointF) -> None:
        raise NotImplementedError

    def drop(self, point: QPointF) -> None:
        """Completes the gesture when the button is released after at least one move."""

    def end(self) -> None:
        """Cleans up, and cancels any edit that `drop` did not commit. It is always called last."""
        if self.session.dragging:
            self.session.cancel()


class Pan(Drag):
    """Pans the view."""

    def move(self, point: QPointF) -> None:
        self.canvas.pan_by(self.start - point)


class BoxSelect(Drag):
    """Adds the nodes under a rubber band to the selection."""

    def __init__(self, canvas: GraphView, start: QPointF) -> None:
        super().__init__(canvas, start)
        self._kept = self.session.selection
        tint = QColor(theme.ACCENT)
        tint.setAlpha(30)
        self._box = self.diagram.addRect(QRectF(), QPen(QColor(theme.ACCENT), 0), tint)
        self._box.setZValue(3)

    def move(self, point: QPointF) -> None:
        self._box.setRect(QRectF(self.start, point).normalized())
        self.session.select([*self._kept, *self.diagram.nodes_in(self._box.rect())])

    def end(self) -> None:
        self.diagram.removeItem(self._box)


class Move(Drag):
    """Moves the selected nodes. A single unwired node that is dropped on a wire is spliced into it."""

    def __init__(self, canvas: GraphView, start: QPointF, commands: Commands) -> None:
        super().__init__(canvas, start)
        self._commands = commands
        self._before = self.scope.view

    def move(self, point: QPointF) -> None:
        dx, dy = round(point.x() - self.start.x()), round(point.y() - self.start.y())
        positions = {node_id: self._before.positions[node_id] for node_id in self.canvas.selection}
        moved = self._before.with_positions({name: (x + dx, y + dy) for name, (x, y) in positions.items()})
        self.session.preview(self.scope.written(moved, dragged=True))

    def drop(self, point: QPointF) -> None:
        scope, selection = self.session.scope, self.canvas.selection
        view = self._commands.editing.spliced(scope.view, selection[0]) if len(selection) == 1 else scope.view
        self.session.commit() if view is scope.view or scope.link else self._commands.write(view)


class Backdrop(Drag):
    """Moves a backdrop by its header, with the nodes and backdrops inside it, or resizes it by its corner."""

    def __init__(self, canvas: GraphView, start: QPointF, label: str, resizes: bool) -> None:
        super().__init__(canvas, start)
        self._before, self._label, self._resizes = self.scope.view, label, resizes
        rect = QRectF(*self._before.backdrops[label])
        self._nodes = [name for name in self.diagram.nodes if rect.contains(self.diagram.body_of(name).center())]
        self._labels = [name for name, place in self._before.backdrops.items() if rect.contains(QRectF(*place))]

    def move(self, point: QPointF) -> None:
        dx, dy = round(point.x() - self.start.x()), round(point.y() - self.start.y())
        document, least = self._before, 2 * BACKDROP_HEADER
        if self._resizes:
            x, y, width, height = document.backdrops[self._label]
            document = with_backdrop_at(document, self._label, (x, y, max(width + dx, least), max(height + dy, least)))
        else:
            places = {name: document.positions[name] for name in self._nodes}
            document = document.with_positions({name: (x + dx, y + dy) for name, (x, y) in places.items()})
            for label in self._labels:
                x, y, width, height = document.backdrops[label]
                document = with_backdrop_at(document, label, (x + dx, y + dy, width, height))
        with self.canvas.explaining():
            self.session.preview(self.scope.written(document))

    def drop(self, point: QPointF) -> None:
        self.session.commit()


class Knife(Drag):
    """Cuts the wires that the stroke crosses."""

    def __init__(self, canvas: GraphView, start: QPointF, commands: Commands) -> None:
        super().__init__(canvas, start)
        self._commands = commands
        self._stroke = QPainterPath(start)
        self._item = self.diagram.addPath(
            self._stroke, QPen(QColor(theme.FAULT), 1.5 / canvas.zoom, Qt.PenStyle.DashLine)
        )
        self._item.setZValue(3)

    def move(self, point: QPointF) -> None:
        self._stroke.lineTo(point)
        self._item.setPath(self._stroke)

    def drop(self, point: QPointF) -> None:
        self._commands.cut_wires(self.diagram.wires_across(self._stroke))

    def end(self) -> None:
        self.diagram.removeItem(self._item)


class Wire(Drag):
    """Drags a wire from an input or an output.

    Dropped on empty space, a new wire opens the search for a node to add, and a wire lifted off an input is cut.
    """

    def __init__(self, canvas: GraphView, start: QPointF, commands: Commands, pressed: End) -> None:
        super().__init__(canvas, start)
        self._commands = commands
        self._before = self.scope.view
        self._held = pressed
        self._pressed = pressed
        source = self._before.nodes[pressed.socket.node].inputs.get(pressed.socket.port) if pressed.is_input else None
        if source:
            self._before = self._before.without_wire(pressed.socket)
            self._held = End(source, is_input=False) if source.node in self._before.nodes else pressed
        self._is_lifted = source is not None and pressed.socket in self.diagram.wires
        self._anchor = self.diagram.point_of(self._held)
        self._wire = self.diagram.addPath(QPainterPath())

    def move(self, point: QPointF) -> None:
        if self._is_lifted:
            self.diagram.lift_wire(self._pressed.socket)
        other = self._other_end(point)
        refusal = self._refusal(other) if other else None
        self.canvas.explain(refusal or "")
        node_type = self._before.nodes[self._held.socket.node].node_type
        kind = None if refusal else kind_of(node_type, self._held.socket.port, is_input=self._held.is_input)
        ends = self._anchor, self.diagram.point_of(other) if other else point
        start, end = ends[::-1] if self._held.is_input else ends
        self._wire.setPen(wire_pen(kind, self.canvas.zoom, is_strong=True))
        self._wire.setPath(WireItem([(start.x(), start.y()), (end.x(), end.y())], kind).path())

    def drop(self, point: QPointF) -> None:
        other = self._other_end(point)
        if other and (refusal := self._refusal(other)):
            self.canvas.explain(refusal)
            return
        if other is None and not self._is_lifted and self.diagram.node_at(point) is None:
            self._commands.search(point, self._held)
            return
        document = self._before.with_wire(*self._source_and_sink(other)) if other else self._before
        if document.nodes != self.scope.view.nodes:
            self._commands.write(document)

    def end(self) -> None:
        self.diagram.removeItem(self._wire)
        self.diagram.lift_wire(None)

    def _other_end(self, point: QPointF) -> End | None:
        """Returns the port at `point` or, over a node's body, that node's first port that accepts the wire."""
        near = self.diagram.end_at(point, self.canvas.reach)
        if near and near != self._held:
            return near
        node_id = self.diagram.node_at(point)
        if node_id is None or node_id in (self._held.socket.node, self._pressed.socket.node):
            return None
        shape = self.diagram.nodes[node_id].look.shape
        ends = [
            End(Socket(node_id, port), not self._held.is_input)
            for port in (shape.outputs if self._held.is_input else shape.inputs)
        ]
        return next((end for end in ends if not self._refusal(end)), ends[0] if ends else None)

    def _source_and_sink(self, other: End) -> tuple[Socket, Socket]:
        return (other.socket, self._held.socket) if self._held.is_input else (self._held.socket, other.socket)

    def _refusal(self, other: End) -> str | None:
        """Returns why the held wire cannot be connected to `other`, or None if it can."""
        if other.is_input == self._held.is_input:
            return f"A wire joins an output to an input, and these are both {'in' if other.is_input else 'out'}puts."
        return self.scope.why_refused(self._before, *self._source_and_sink(other))
