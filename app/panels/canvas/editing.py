"""What the canvas's commands share: acting on the selection, applying an edit, and asking for a name in place."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from qtpy.QtCore import QPointF, QRectF
from qtpy.QtGui import QAction

from ...editor.layout.placement import HEADER, WIDTH, shapes_of
from ...editor.session import masks
from ...editor.session.splicing import following, inserted, place_for
from ...graph.document.model import Document
from ...graph.nodes.node import PixelNode
from ...graph.nodes.ports import Socket
from ..actions import make_action
from ..inline_editor import InlineEditor
from .view import GraphView

WIRE_REACH = 30  # a node that is dropped this near a wire is spliced into it

_ROOM, _MOST_TRIES = 160, 200  # the height of a usual node; the places that are tried for a new one


class Editing:
    """Helpers for commands that edit the level of the graph that a canvas shows."""

    def __init__(self, canvas: GraphView) -> None:
        self.canvas, self._session = canvas, canvas.session
        self.name_editor = InlineEditor(canvas)
        self.name_editor.setAccessibleName("Name")
        self.name_editor.hide()
        self.name_editor.editingFinished.connect(self._finish_naming)
        self._named: Callable[[str], None] | None = None

    def on_selected(self, text: str, run: Callable[[tuple[str, ...]], None], *keys: str) -> QAction:
        """Creates an action that calls `run` with the selected node ids, and does nothing during a drag."""

        def if_possible() -> None:
            if not self.canvas.selection:
                self.canvas.explain("Select a node first.")
            elif not self.canvas.is_dragging:
                with self.canvas.explaining():
                    run(self.canvas.selection)

        return make_action(self.canvas, text, if_possible, *keys, local=True)

    def apply(self, document: Document, selection: Sequence[str]) -> None:
        """Makes a document current, with these nodes selected."""
        self._session.apply(document)
        self._session.select(selection)
        self.canvas.refit()

    def write(self, view: Document) -> None:
        """Applies an edit of the scope's view to the document."""
        with self.canvas.explaining():
            self._session.apply(self._session.scope.written(view))

    def cut_wires(self, sinks: Sequence[Socket]) -> None:
        view = self._session.scope.view
        for sink in sinks:
            view = view.without_wire(sink) if sink.node in view.nodes else view
        if sinks:
            self.write(view)

    def free_spot(self) -> QPointF:
        """Where a new node goes: under the mouse or, if that is elsewhere, clear of nodes and wires near the middle."""
        if self.canvas.has_pointer():
            return self.canvas.pointer()
        diagram, point = self.canvas.diagram, self.canvas.visible_area().center()
        room = QRectF(-WIDTH / 2, -HEADER - 10, WIDTH, _ROOM)
        for _ in range(_MOST_TRIES):
            if not (diagram.nodes_in(room.translated(point)) or diagram.wires_near(point, 2 * WIRE_REACH)):
                break
            point += QPointF(0, _ROOM / 4)
        return point

    def spliced(self, view: Document, node_id: str) -> Document:
        """Splices an unwired node of a view into a wire that it lies on and fits. Otherwise the view is unchanged."""
        (x, y), shape = view.positions[node_id], shapes_of(view)[node_id]
        point = QPointF(x + shape.width / 2, y + min(HEADER + 10, shape.height / 2))
        for sink in self.canvas.diagram.wires_near(point, WIRE_REACH):
            if result := inserted(view, node_id, sink):
                return result
        return view

    def wired_in(self, view: Document, node_id: str, point: QPointF) -> Document:
        """Splices a node that was added at `point` into a wire there, after the selected node, or into the finish."""
        view = view if self.canvas.diagram.node_at(point) else self.spliced(view, node_id)
        selection = self.canvas.selection
        if view.nodes[node_id].inputs:
            return view
        selected, node = selection[0] if len(selection) == 1 else None, view.nodes[node_id].node
        if wired := masks.wired_beside(view, node_id, selected):
            return wired
        if selected and (
            wired := following(view.with_positions({node_id: view.positions[selected]}), node_id, selected)
        ):
            return wired
        if isinstance(node, PixelNode) and not node.traits.needs_scene and (sink := place_for(view, node)):
            return inserted(view.with_positions({node_id: view.positions[sink.node]}), node_id, sink) or view
        return view

    def ask_name(self, name: str, place: QRectF, named: Callable[[str], None]) -> None:
        """Opens an inline editor over a place in the diagram, and passes what is typed there to `named`."""
        canvas = self.canvas
        editor, corner = self.name_editor, canvas.mapFromScene(place.topLeft()) + canvas.viewport().pos()
        editor.resize(max(round(place.width() * canvas.zoom), 160), editor.sizeHint().height())
        editor.move(
            max(min(corner.x(), canvas.width() - editor.width()), 0),
            max(min(corner.y(), canvas.height() - editor.height()), 0),
        )
        self._named = named
        editor.setText(name)
        editor.selectAll()
        editor.show()
        editor.setFocus()

    def _finish_naming(self) -> None:
        named, self._named = self._named, None
        if named:
            self.name_editor.hide()
            self.canvas.setFocus()
            if self.name_editor.isModified():
                with self.canvas.explaining():
                    named(self.name_editor.text())
