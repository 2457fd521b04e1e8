"""The Graph panel, which turns mouse and key events into drags and commands."""

from __future__ import annotations

import os
from pathlib import Path

from qtpy.QtCore import QEvent, QPointF, QRectF, Qt
from qtpy.QtGui import (
    QContextMenuEvent,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QEnterEvent,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
)
from qtpy.QtWidgets import QApplication, QComboBox, QLineEdit, QPlainTextEdit

from ...editor.session.session import Change, Session
from ...graph.nodes.ports import COLOR, Socket
from ..browser import PRESET_MIME_TYPE
from .commands import Commands
from .diagram import End
from .drags import Backdrop, BoxSelect, Drag, Knife, Move, Pan, Wire
from .editing import WIRE_REACH
from .view import GraphView

_Button, _Modifier, _Reason = Qt.MouseButton, Qt.KeyboardModifier, Qt.FocusReason
_MOST_DESCRIBED = 8


class Canvas(GraphView):
    """The editable node canvas: a `GraphView` that starts the drag or the command that each mouse event calls for."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.commands = Commands(self)
        self._drag: Drag | None = None
        self._pressed_at = QPointF()
        self._moved = False
        self._is_passed_through = False  # Tab brought the focus here, so the next Tab takes it onward
        self.footer.add_button(self.commands.add, "Add Node")
        self.footer.add_button(self.show_all)
        self.footer.add_button(self.commands.arrange)
        session.subscribe(self._describe_selection)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab):
            if event.type() == QEvent.Type.KeyPress:
                is_back = event.key() == Qt.Key.Key_Backtab or bool(event.modifiers() & _Modifier.ShiftModifier)
                return self.focusNextPrevChild(not is_back)
            if event.type() == QEvent.Type.ShortcutOverride and self._is_passed_through:
                event.accept()
                return True
        return super().event(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() not in (_Reason.PopupFocusReason, _Reason.ActiveWindowFocusReason):
            self._is_passed_through = event.reason() in (_Reason.TabFocusReason, _Reason.BacktabFocusReason)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        """Opens the context menu for the Menu key. The right button opens it on release, as it also pans."""
        if event.reason() == QContextMenuEvent.Reason.Keyboard:
            self.reveal_selection()
            selected = self.selection
            self.commands.open_menu(
                self.diagram.body_of(selected[-1]).center() if selected else self.commands.editing.free_spot()
            )

    def enterEvent(self, event: QEnterEvent) -> None:
        """Takes the keyboard focus when the mouse enters, unless a text field or a combo box has it."""
        self._is_passed_through = False
        if self.isActiveWindow() and not isinstance(QApplication.focusWidget(), QLineEdit | QPlainTextEdit | QComboBox):
            self.setFocus()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setFocus()
        self._is_passed_through = False
        self.pressed.emit()
        if self._drag:
            return
        point, self._pressed_at, self._moved = self.to_diagram(event.position()), event.position(), False
        held = event.modifiers()
        adding = bool(held & (_Modifier.ShiftModifier | _Modifier.ControlModifier))
        end, node_id = self.diagram.end_at(point, self.reach), self.diagram.node_at(point)
        if event.button() == _Button.RightButton and held & _Modifier.ControlModifier:
            self._drag = Knife(self, point, self.commands)
        elif event.button() != _Button.LeftButton or held & _Modifier.AltModifier:
            self._drag = Pan(self, point)
        elif held & _Modifier.ControlModifier and held & _Modifier.ShiftModifier:
            self._view(end, node_id)
        elif end:
            self._drag = Wire(self, point, self.commands, end)
        elif node_id is not None:
            self._select_by_click(node_id, adding)
            self._drag = Move(self, point, self.commands)
        elif backdrop := self.diagram.backdrop_at(point):
            self._drag = Backdrop(self, point, *backdrop)
        else:
            self.session.select(self.session.selection if adding else ())
            self._drag = BoxSelect(self, point)
        self.is_dragging = self._drag is not None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = self.to_diagram(event.position())
        if event.button() != _Button.LeftButton or event.modifiers() != _Modifier.NoModifier:
            self.mousePressEvent(event)
        elif (node_id := self.diagram.node_at(point)) in self.session.document.groups:
            self.session.enter(node_id)
        elif node_id in self.session.document.nodes:
            self.commands.rename(node_id or "")
        elif node_id is not None:  # the open group's inputs or outputs
            self.commands.groups.go_up()
        elif wires := self.diagram.wires_near(point, self.reach / 3):
            self.commands.add_reroute(wires[0], point)
        elif backdrop := self.diagram.backdrop_at(point):
            self.commands.relabel(backdrop[0])
        else:
            self.commands.search(point)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._moved |= (event.position() - self._pressed_at).manhattanLength() >= QApplication.startDragDistance() / 2
        if self._drag and self._moved:
            self._drag.move(self.to_diagram(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._drag is None or event.buttons() != _Button.NoButton:
            return
        drag, point = self._drag, self.to_diagram(event.position())
        if self._moved:
            drag.drop(point)
        self._end_drag()
        if not self._moved and event.button() == _Button.RightButton:
            self.commands.open_menu(point)
        elif not self._moved and isinstance(drag, Move) and event.modifiers() == _Modifier.NoModifier:
            self.session.select(self.diagram.nodes_in(QRectF(point, point + QPointF(1, 1)))[:1])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._end_drag() if self._drag else self.commands.groups.go_up()
        else:
            event.ignore()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        """Accepts a preset from the browser. Files are left to the window, which opens them."""
        event.setAccepted(event.mimeData().hasFormat(PRESET_MIME_TYPE))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        self.diagram.show_drop_target(self._colour_wire_near(event.position()))
        event.acceptProposedAction()

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self.diagram.show_drop_target(None)

    def dropEvent(self, event: QDropEvent) -> None:
        self.diagram.show_drop_target(None)
        path = Path(os.fsdecode(bytes(event.mimeData().data(PRESET_MIME_TYPE).data())))
        self.commands.groups.add_preset(path, self.to_diagram(event.position()), is_dropped=True)
        event.acceptProposedAction()

    def _describe_selection(self, change: Change) -> None:
        """Tells a screen reader which nodes are selected."""
        if change != "time":
            titles = ", ".join(map(self.session.scope.title_of, self.session.selection[:_MOST_DESCRIBED]))
            self.setAccessibleDescription(f"Selected: {titles}" if titles else "No node is selected.")

    def _colour_wire_near(self, position: QPointF) -> Socket | None:
        view, wires = self.session.scope.view, self.diagram.wires_near(self.to_diagram(position), WIRE_REACH)
        return next((sink for sink in wires if view.kind_at(sink, is_input=True).fits(COLOR)), None)

    def _view(self, end: End | None, node_id: str | None) -> None:
        """Shows a port or a node in the viewport. An input shows its source, and empty space the final output."""
        port = end.socket if end else None
        if end and end.is_input:
            port = self.session.scope.view.nodes[end.socket.node].inputs.get(end.socket.port)
        if port and port.node in self.diagram.nodes:
            self.commands.view(*port)
        elif node_id is not None:
            self.commands.view(node_id)
        else:
            self.view_wanted.emit(None)

    def _select_by_click(self, node_id: str, adding: bool) -> None:
        selection = self.session.selection
        if adding:
            self.session.select(
                [name for name in selection if name != node_id] if node_id in selection else [*selection, node_id]
            )
        elif node_id not in selection:
            self.session.select([node_id])

    def _end_drag(self) -> None:
        if self._drag:
            drag, self._drag, self.is_dragging = self._drag, None, False
            drag.end()
