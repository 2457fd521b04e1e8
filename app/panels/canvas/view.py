"""The view onto the node diagram: panning, zooming, and the hints and messages along its bottom edge."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import partial

from qtpy.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, Qt, QTimer, Signal
from qtpy.QtGui import (
    QAction,
    QColor,
    QCursor,
    QHelpEvent,
    QNativeGestureEvent,
    QPainter,
    QPalette,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from qtpy.QtWidgets import QFrame, QGraphicsView, QToolTip

from ...editor.session.session import Session
from ...errors import FrameloomError
from ...graph.faults import Fault
from ...graph.formats.frames import frame_ids
from .. import theme
from ..actions import make_action
from .diagram import Diagram
from .path_bar import PathBar

_ZOOM_RANGE = 0.03, 3.0
_MAX_FIT_ZOOM = 1.2
_HINT_HEIGHT, _PATH_HEIGHT = 18, 26
_HINTS = (
    "Tab: add a node",
    "Double-click: enter a group",
    "Ctrl+G: group",
    "Ctrl+Shift+click: view",
    "Right-drag: pan",
    "Ctrl+right-drag: cut",
    "Home: show all",
    "F3: all commands",
)


class GraphView(QGraphicsView):
    """Shows a `Diagram` and navigates it. `Canvas` adds editing, through commands and drags that act on this view."""

    view_wanted = Signal(object)  # the port to show in the viewport, or None for the final output
    edit_foreseen = Signal(object)  # with the document that the user may be about to make
    show_wanted = Signal()  # a command needs the canvas, which may be behind another panel
    pressed = Signal()  # a mouse button has gone down on the canvas
    file_saved = Signal(object)  # the path of a preset that a group has been saved as

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.diagram = Diagram()
        self.viewed: object = None  # the port or texture that the viewport shows
        self.is_dragging = False  # a mouse drag is in progress
        self.message = ""  # why the last edit was refused
        self.setScene(self.diagram)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # Nothing is painted over the diagram, so that panning can shift its pixels and paint only the new edge.
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.SmartViewportUpdate)
        self.setViewportMargins(0, 0, 0, _HINT_HEIGHT)
        self._hint, self._refusal = theme.label(muted=True), theme.label(wrap=True)
        for label in (self._hint, self._refusal):
            label.setParent(self)
            label.setAutoFillBackground(True)
            label.setContentsMargins(8, 0, 8, 0)
        self._hint.setFont(theme.font(11))
        self._refusal.hide()
        theme.tint(self._refusal, QPalette.ColorRole.WindowText, theme.FAULT)
        self.path_bar = PathBar(session, self)
        self._center = QPointF()
        self._followed: Callable[[], Collection[str]] | None = None  # the nodes kept in view, until the user pans
        self._level: str | None = None  # the group that is shown
        self._views: dict[str | None, tuple[QPointF, float, Callable[[], Collection[str]] | None]] = {}  # by level
        self._message_timer = QTimer(self, singleShot=True, interval=6000)
        self._message_timer.timeout.connect(partial(self.explain, ""))

        here = partial(make_action, self, local=True)
        self.view_actions: list[QAction] = [
            here("Sho&w All Nodes", self.fit_all, "Home"),
            here("Show &Selected Nodes", lambda: self.fit(self.selection or self.diagram.nodes), "F"),
            here("Show the Finis&h", self.fit_finish, "End"),
            here("Zoom &In", lambda: self.zoom_by(1.25, self._center), "+", "="),
            here("Zoom O&ut", lambda: self.zoom_by(0.8, self._center), "-"),
        ]

    @property
    def zoom(self) -> float:
        return self.transform().m11()

    @property
    def selection(self) -> tuple[str, ...]:
        """The selected nodes that lie at the open level of the graph."""
        return tuple(node_id for node_id in self.session.selection if node_id in self.diagram.nodes)

    @property
    def reach(self) -> float:
        """The distance, in the diagram's coordinates, within which the pointer counts as on a port."""
        return min(10 / self.zoom, 14)

    def explain(self, message: str) -> None:
        """Shows for a few seconds why an edit was refused. An empty message hides the text."""
        self.message = message
        self._message_timer.start() if message else self._message_timer.stop()
        self._refusal.setText(message[:600])
        self._refusal.setVisible(bool(message))
        self._place_labels()

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Catches a FrameloomError, and shows its message on the canvas."""
        try:
            yield
        except FrameloomError as error:
            self.explain(str(error))

    def show_document(self, faults: Iterable[Fault], warnings: Iterable[Fault]) -> None:
        """Shows the open level of the session's document, with its problems, and the path to that level."""
        self.diagram.show_scope(self.session.scope, faults, warnings)
        self.path_bar.refresh()
        height = 0 if self.path_bar.isHidden() else _PATH_HEIGHT
        if height != self.viewportMargins().top():
            self.setViewportMargins(0, height, 0, _HINT_HEIGHT)

    def return_to_level(self, *, is_new_document: bool) -> bool:
        """Restores the view that the newly opened level had when it was last left. Returns whether it had one."""
        self._views[self._level] = self._center, self.zoom, self._followed
        self._level = self.session.scope.group_id
        if is_new_document:
            self._views.clear()
        if self._level not in self._views:
            return False
        center, zoom, followed = self._views[self._level]
        self._follow(followed) if followed else self._look_at(center, zoom)
        return True

    def fit_all(self) -> None:
        """Fits all nodes in view, and keeps them so until the user pans or zooms."""
        self._follow(lambda: self.diagram.nodes)

    def fit_finish(self) -> None:
        """Fits the finish's nodes in view, and keeps them so until the user pans or zooms."""
        self._follow(lambda: self.diagram.nodes.keys() - frame_ids(self.session.document) or self.diagram.nodes)

    def refit(self) -> None:
        """Repeats `fit_all` or `fit_finish` after the graph has changed, unless the user has moved the view since."""
        if self._followed and not self.is_dragging:
            self._follow(self._followed)

    def fit(self, node_ids: Collection[str]) -> None:
        """Pans and zooms so that the given nodes fill the view."""
        bounds = self.diagram.bounds(node_ids).adjusted(-14, -24, 14, 4)
        width, height = self.viewport().width(), self.viewport().height()
        zoom = min(max(min(width / bounds.width(), height / bounds.height()), _ZOOM_RANGE[0]), _MAX_FIT_ZOOM)
        self._look_at(bounds.center(), zoom)

    def reveal_selection(self) -> None:
        """Centres the view on the selected nodes, unless they are already fully visible."""
        bounds = self.diagram.bounds(self.selection)
        if self.selection and not self.mapToScene(self.viewport().rect()).boundingRect().contains(bounds):
            self._look_at(bounds.center(), self.zoom)

    def pointer(self) -> QPointF:
        """Returns the mouse position in the diagram's coordinates, or the view's centre if the mouse is elsewhere."""
        at = self.viewport().mapFromGlobal(QCursor.pos())
        return self.mapToScene(at if self.viewport().rect().contains(at) else self.viewport().rect().center())

    def to_diagram(self, position: QPointF) -> QPointF:
        """Converts a position in the widget to the diagram's coordinates, without rounding."""
        return self.viewportTransform().inverted()[0].map(position)

    def on_screen(self, point: QPointF) -> QPoint:
        """Converts a point in the diagram to global screen coordinates."""
        return self.viewport().mapToGlobal(self.mapFromScene(point))

    def pan_by(self, offset: QPointF) -> None:
        self._look_at(self._center + offset, self.zoom)

    def zoom_by(self, factor: float, fixed: QPointF) -> None:
        """Multiplies the zoom by `factor`, and keeps the diagram point `fixed` in place on screen."""
        zoom = min(max(self.zoom * factor, _ZOOM_RANGE[0]), _ZOOM_RANGE[1])
        self._look_at(fixed + (self._center - fixed) * (self.zoom / zoom), zoom)

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.fillRect(rect, QColor(theme.BACKDROP))
        self.diagram.paint(painter, QRectF(rect))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Zooms for a mouse wheel. A touchpad scroll pans, or zooms with Ctrl, as Windows reports a pinch that way."""
        from_touchpad = event.phase() != Qt.ScrollPhase.NoScrollPhase or event.angleDelta().x() != 0
        if from_touchpad and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            pixels = QPointF(event.angleDelta()) / 4 if event.pixelDelta().isNull() else QPointF(event.pixelDelta())
            self.pan_by(-pixels / self.zoom)
        else:
            self.zoom_by(1.15 ** (event.angleDelta().y() / 120), self.to_diagram(event.position()))

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self.zoom_by(1 + event.value(), self.to_diagram(event.position()))
            return True
        if isinstance(event, QHelpEvent):
            about = self.diagram.about(self.mapToScene(event.pos()), self.reach)
            QToolTip.showText(event.globalPos(), theme.tooltip(about), self)
            return True
        return super().viewportEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_labels()
        self._follow(self._followed) if self._followed else self.centerOn(self._center)

    def _place_labels(self) -> None:
        hints, room = list(_HINTS), self.width() - 16
        while hints and self._hint.fontMetrics().horizontalAdvance("     ".join(hints)) > room:
            hints.pop()
        self.path_bar.setGeometry(0, 0, self.width(), _PATH_HEIGHT)
        self._hint.setText("     ".join(hints))
        self._hint.setGeometry(0, self.height() - _HINT_HEIGHT, self.width(), _HINT_HEIGHT)
        height = max(self._refusal.heightForWidth(self.width()) + 4, _HINT_HEIGHT)
        self._refusal.setGeometry(0, self.height() - height, self.width(), height)

    def _look_at(self, center: QPointF, zoom: float) -> None:
        self._center, self._followed = center, None
        self.setTransform(QTransform.fromScale(zoom, zoom))
        self.centerOn(center)

    def _follow(self, node_ids: Callable[[], Collection[str]]) -> None:
        self.fit(node_ids())
        self._followed = node_ids
