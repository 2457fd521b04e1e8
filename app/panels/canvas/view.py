"""The canvas's widget: it turns mouse and keys into edits of the session."""

from __future__ import annotations

from functools import partial

from qtpy.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, QTimer
from qtpy.QtGui import (
    QAction,
    QColor,
    QCursor,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from qtpy.QtWidgets import QApplication, QFrame, QGraphicsView, QMenu

from ...editor.layout import HEADER, WIDTH, inserted, pinned
from ...editor.session import Session
from ...graph.document import MAX_NODES, Document
from ...graph.ports import Socket
from ...graph.validate import why_no_bypass
from .. import theme
from ..actions import make_action
from .diagram import Diagram
from .drags import BoxSelect, Drag, Move, Pan, Wire
from .search import NodeSearch

_ZOOM_RANGE = 0.03, 3.0
_HINT = "Tab: add a node    Drag a wire's end away: cut it    Right-drag or Alt-drag: pan    Home: show all"
_Button, _Modifier = Qt.MouseButton, Qt.KeyboardModifier


class Canvas(QGraphicsView):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.diagram = Diagram()
        self.message = ""  # why something was refused
        self.setScene(self.diagram)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setBackgroundBrush(QColor(theme.BACKDROP))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.setAcceptDrops(False)  # files dropped here are the window's
        self._center = QPointF()
        self._follows_graph = True  # until the user pans or zooms
        self._drag: Drag | None = None
        self._pressed_at = QPointF()
        self._moved = False
        self._message_timer = QTimer(self, singleShot=True, interval=6000)
        self._message_timer.timeout.connect(partial(self.explain, ""))

        here = partial(make_action, self, local=True)
        self.edit_actions: list[QAction] = [
            here("&Add Node…", self.search, "Tab", "Shift+A"),
            here("&Delete", self.delete_selection, "Del", "Backspace"),
            here("&Bypass", self.bypass_selection, "M"),
            here("Select A&ll", lambda: session.select(session.document.nodes), "Ctrl+A"),
        ]
        self.view_actions: list[QAction] = [
            here("Show &All Nodes", self.frame_all, "Home"),
            here("Show &Selected Nodes", lambda: self._frame(session.selection or tuple(self.diagram.nodes)), "F"),
            here("Zoom &In", lambda: self.zoom_by(1.25, self._center), "+", "="),
            here("Zoom &Out", lambda: self.zoom_by(0.8, self._center), "-"),
        ]

    @property
    def zoom(self) -> float:
        return self.transform().m11()

    @property
    def reach(self) -> float:
        """How near counts as on a port."""
        return min(10 / self.zoom, 14)

    def explain(self, message: str) -> None:
        self.message = message
        self._message_timer.start() if message else self._message_timer.stop()
        self.viewport().update()

    def frame_all(self) -> None:
        self._frame(tuple(self.diagram.nodes))
        self._follows_graph = True

    def pan_by(self, offset: QPointF) -> None:
        self._look_at(self._center + offset, self.zoom)

    def zoom_by(self, factor: float, fixed: QPointF) -> None:
        zoom = min(max(self.zoom * factor, _ZOOM_RANGE[0]), _ZOOM_RANGE[1])
        self._look_at(fixed + (self._center - fixed) * (self.zoom / zoom), zoom)

    def search(self, at: QPoint | None = None) -> None:
        at = at or self.viewport().mapFromGlobal(QCursor.pos())
        at = at if self.viewport().rect().contains(at) else self.viewport().rect().center()
        popup = NodeSearch(self, partial(self.add_node, point=self.mapToScene(at)))
        corner, screen = self.viewport().mapToGlobal(at), self.screen().availableGeometry()
        popup.move(min(corner.x(), screen.right() - popup.width()), min(corner.y(), screen.bottom() - popup.height()))
        popup.show()

    def add_node(self, type_name: str, point: QPointF) -> None:
        document = pinned(self.session.document)
        if len(document.nodes) >= MAX_NODES:
            self.explain(f"A preset holds at most {MAX_NODES:,} nodes.")
            return
        node_id = document.free_id(type_name)
        corner = round(point.x() - WIDTH / 2), round(point.y() - HEADER - 10)
        self.session.apply(
            self.spliced(document.with_node(node_id, type_name).with_positions({node_id: corner}), node_id)
        )
        self.session.select([node_id])
        if self._follows_graph:
            self.frame_all()

    def spliced(self, document: Document, node_id: str) -> Document:
        """With the node wired in, if it is loose and lies on a wire that it fits."""
        x, y = document.positions[node_id]
        for sink in self.diagram.wires_near(QPointF(x + WIDTH / 2, y + HEADER + 10), 30):
            if result := inserted(document, node_id, sink):
                return result
        return document

    def delete_selection(self) -> None:
        if self.session.selection and not self._drag:
            self.session.apply(pinned(self.session.document).without_nodes(self.session.selection))

    def bypass_selection(self) -> None:
        document = self.session.document
        bypass = not all(document.nodes[node_id].bypass for node_id in self.session.selection)
        for node_id in () if self._drag else self.session.selection:
            if bypass and (refusal := why_no_bypass(document.nodes[node_id])):
                self.explain(refusal)
            else:
                document = document.with_bypass(node_id, bypass)
        if document is not self.session.document:
            self.session.apply(document)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setFocus()
        if self._drag:
            return
        point, self._pressed_at, self._moved = self._in_diagram(event.position()), event.position(), False
        adding = bool(event.modifiers() & (_Modifier.ShiftModifier | _Modifier.ControlModifier))
        if event.button() != _Button.LeftButton or event.modifiers() & _Modifier.AltModifier:
            self._drag = Pan(self, point)
        elif end := self.diagram.end_at(point, self.reach):
            self._drag = Wire(self, point, end)
        elif (node_id := self.diagram.node_at(point)) is not None:
            self._select_by_click(node_id, adding)
            self._drag = Move(self, point)
        else:
            self.session.select(self.session.selection if adding else ())
            self._drag = BoxSelect(self, point)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == _Button.LeftButton and self.diagram.node_at(self._in_diagram(event.position())) is None:
            self.search(event.position().toPoint())
        else:
            self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._moved |= (event.position() - self._pressed_at).manhattanLength() >= QApplication.startDragDistance() / 2
        if self._drag and self._moved:
            self._drag.move(self._in_diagram(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._drag is None or event.buttons() != _Button.NoButton:
            return
        drag, point = self._drag, self._in_diagram(event.position())
        if self._moved:
            drag.drop(point)
        self._end_drag()
        if not self._moved and event.button() == _Button.RightButton:
            self._open_menu(event.position().toPoint())
        elif not self._moved and isinstance(drag, Move) and event.modifiers() == _Modifier.NoModifier:
            self.session.select(self.diagram.nodes_in(QRectF(point, point + QPointF(1, 1)))[:1])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._end_drag()
        else:
            event.ignore()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """A wheel zooms. Two fingers pan, or zoom with Ctrl, which is also how Windows reports a pinch."""
        from_touchpad = event.phase() != Qt.ScrollPhase.NoScrollPhase or event.angleDelta().x() != 0
        if from_touchpad and not event.modifiers() & _Modifier.ControlModifier:
            pixels = QPointF(event.angleDelta()) / 4 if event.pixelDelta().isNull() else QPointF(event.pixelDelta())
            self.pan_by(-pixels / self.zoom)
        else:
            self.zoom_by(1.15 ** (event.angleDelta().y() / 120), self._in_diagram(event.position()))

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self.zoom_by(1 + event.value(), self._in_diagram(event.position()))
            return True
        return super().viewportEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.frame_all() if self._follows_graph else self.centerOn(self._center)

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:  # type: ignore[override]
        painter.resetTransform()
        painter.setFont(theme.font(13 if self.message else 11))
        area = QRectF(self.viewport().rect()).adjusted(10, 6, -10, -6)
        flags = Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignRight | Qt.TextFlag.TextWordWrap
        if self.message:
            painter.fillRect(
                painter.boundingRect(area, flags, self.message).adjusted(-6, -3, 6, 3), QColor(theme.PANEL)
            )
        painter.setPen(QColor(theme.FAULT if self.message else theme.MUTED))
        painter.drawText(area, flags, self.message or _HINT)

    def _in_diagram(self, position: QPointF) -> QPointF:
        return self.viewportTransform().inverted()[0].map(position)

    def _look_at(self, center: QPointF, zoom: float) -> None:
        self._center, self._follows_graph = center, False
        self.setTransform(QTransform.fromScale(zoom, zoom))
        self.centerOn(center)

    def _frame(self, node_ids: tuple[str, ...]) -> None:
        bounds = self.diagram.bounds(node_ids).adjusted(-14, -12, 14, 22)
        fitting = min(self.viewport().width() / bounds.width(), self.viewport().height() / bounds.height())
        self._look_at(bounds.center(), min(max(fitting, _ZOOM_RANGE[0]), 1.2))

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
            drag, self._drag = self._drag, None
            drag.end()

    def _open_menu(self, at: QPoint) -> None:
        point, menu = self.mapToScene(at), QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if (node_id := self.diagram.node_at(point)) is not None:
            self._select_by_click(node_id, adding=False)
            menu.addActions(self.edit_actions[1:3])
        else:
            menu.addAction("Add Node…", lambda: self.search(at))
            for sink in self.diagram.wires_near(point, self.reach / 2)[:4]:
                menu.addAction(f"Cut the Wire into {sink}".replace("&", "&&"), partial(self._cut, sink))
        menu.addSeparator()
        menu.addActions(self.view_actions[:2])
        menu.popup(self.viewport().mapToGlobal(at))

    def _cut(self, sink: Socket) -> None:
        self.session.apply(pinned(self.session.document).without_wire(sink))
