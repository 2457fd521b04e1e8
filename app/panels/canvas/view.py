"""The view onto the node diagram: panning, zooming, fitting, and the bars along its edges."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import cast

from qtpy.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, Qt, QTimer, Signal
from qtpy.QtGui import (
    QAction,
    QColor,
    QCursor,
    QFocusEvent,
    QHelpEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QPalette,
    QRegion,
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
from .footer import HEIGHT as FOOTER_HEIGHT
from .footer import Footer
from .painting import LEGIBLE_ZOOM
from .path_bar import PathBar

_ZOOM_RANGE = 0.03, 3.0
_MAX_FIT_ZOOM = 1.2
_PATH_HEIGHT = 26
_FIT_MARGINS = -8, -30, 8, 6  # with room above for captions and badges
_MOST_STRIPS = 3
_HEAD = 70
_REVEAL_MARGIN = 24  # in pixels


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
        self.setFrameStyle(QFrame.Shape.Box | QFrame.Shadow.Plain)  # room for the line that shows the focus
        self.setAccessibleName("Node graph")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # Nothing is painted over the diagram, so that panning can shift its pixels and paint only the new edge.
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.SmartViewportUpdate)
        self.setViewportMargins(0, 0, 0, FOOTER_HEIGHT)
        self.footer, self._refusal = Footer(self), theme.label(wrap=True)
        self._refusal.setParent(self)
        self._refusal.setAutoFillBackground(True)
        self._refusal.setContentsMargins(8, 0, 8, 0)
        self._refusal.hide()
        theme.tint(self._refusal, QPalette.ColorRole.WindowText, theme.FAULT)
        self.path_bar = PathBar(session, self)
        self._exposed: list[QRect] = []  # the parts of the viewport that are being painted
        self._center = QPointF()
        self._followed: Callable[[], Collection[str]] | None = None  # the nodes kept in view, until the user pans
        self._is_cropped = False  # the last fit left nodes out of view, to keep the others legible
        self._level: str | None = None  # the group that is shown
        self._views: dict[str | None, tuple[QPointF, float, Callable[[], Collection[str]] | None]] = {}  # by level
        self._message_timer = QTimer(self, singleShot=True, interval=6000)
        self._message_timer.timeout.connect(partial(self.explain, ""))

        here = partial(make_action, self, local=True)
        self.show_all = here("Sho&w All Nodes", self._show_all, "Home", icon="fit-to-screen-outline")
        self.view_actions: list[QAction] = [
            self.show_all,
            here("Show &Selected Nodes", lambda: self.fit(self.selection) if self.selection else self.fit_all(), "F"),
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
            self.setViewportMargins(0, height, 0, FOOTER_HEIGHT)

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
        """Fits all nodes in view, as far as they stay legible, and keeps them so until the user pans or zooms."""
        self._follow(lambda: self.diagram.nodes)

    def fit_finish(self) -> None:
        """Fits the finish's nodes in view, and keeps them so until the user pans or zooms."""
        self._follow(self._finish)

    def refit(self) -> None:
        """Repeats `fit_all` or `fit_finish` after the graph has changed, unless the user has moved the view since."""
        if self._followed and not self.is_dragging:
            self._follow(self._followed)

    def fit(self, node_ids: Collection[str], least_zoom: float = LEGIBLE_ZOOM) -> None:
        """Pans and zooms so that the given nodes fill the view.

        If that would need less than `least_zoom`, it shows as many as it can, with the selection and then the finish.
        """
        bounds = self.diagram.bounds(node_ids).adjusted(*_FIT_MARGINS)
        width, height = max(self.viewport().width(), 1), max(self.viewport().height(), 1)
        fitting = min(width / bounds.width(), height / bounds.height(), _MAX_FIT_ZOOM)
        zoom = max(fitting, least_zoom)
        area = QRectF(0, 0, width / zoom, height / zoom)
        area.moveCenter(bounds.center())
        if fitting < zoom:
            for wanted in self._worth_showing(node_ids, area.height()):
                area = _moved_over(area, wanted)
        self._look_at(area.center(), zoom)
        self._set_cropped(fitting < zoom)

    def reveal_selection(self) -> None:
        """Pans as little as brings the selected nodes into view, unless their titles can be seen already."""
        bounds, area, margin = self.diagram.bounds(self.selection), self.visible_area(), _REVEAL_MARGIN / self.zoom
        if not all(area.contains(self._head_of(node_id)) for node_id in self.selection):
            for wanted in (bounds.adjusted(-margin, -margin, margin, margin), self.diagram.bounds(self.selection[-1:])):
                area = _moved_over(area, wanted)
            self._look_at(area.center(), self.zoom)

    def visible_area(self) -> QRectF:
        """Returns the part of the diagram that is in view."""
        return self.viewportTransform().inverted()[0].mapRect(QRectF(self.viewport().rect()))

    def has_pointer(self) -> bool:
        return self.viewport().rect().contains(self.viewport().mapFromGlobal(QCursor.pos()))

    def pointer(self) -> QPointF:
        """Returns the mouse position in the diagram's coordinates, or the view's centre if the mouse is elsewhere."""
        at = self.viewport().mapFromGlobal(QCursor.pos())
        return self.mapToScene(at if self.has_pointer() else self.viewport().rect().center())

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

    def paintEvent(self, event: QPaintEvent) -> None:
        # A slanting pan uncovers two strips, whose bounding rectangle is the whole view.
        region = event.region()
        is_simple = region.rectCount() <= _MOST_STRIPS
        self._exposed = list(cast(Iterable[QRect], region)) if is_simple else [region.boundingRect()]
        super().paintEvent(event)

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        view = painter.worldTransform()
        painter.save()
        painter.resetTransform()
        for strip in self._exposed:
            painter.setClipRect(strip)
            painter.fillRect(strip, QColor(theme.BACKDROP))
            self.diagram.paint(painter, view.inverted()[0].mapRect(QRectF(strip)), view)
        painter.restore()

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

    def event(self, event: QEvent) -> bool:
        if event.type() != QEvent.Type.Paint:
            return super().event(event)
        QPainter(self).fillRect(self.rect(), QColor(theme.MUTED if self.hasFocus() else theme.BACKDROP))
        return True

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._repaint_frame()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._repaint_frame()

    def _repaint_frame(self) -> None:
        self.update(QRegion(self.rect()) - QRegion(self.contentsRect()))

    def _place_labels(self) -> None:
        inner = self.contentsRect()
        self.path_bar.setGeometry(inner.x(), inner.y(), inner.width(), _PATH_HEIGHT)
        height = max(self._refusal.heightForWidth(inner.width()) + 4, FOOTER_HEIGHT)
        for widget, rows in ((self.footer, FOOTER_HEIGHT), (self._refusal, height)):
            widget.setGeometry(inner.x(), inner.bottom() + 1 - rows, inner.width(), rows)

    def _finish(self) -> Collection[str]:
        return self.diagram.nodes.keys() - frame_ids(self.session.document) or self.diagram.nodes

    def _worth_showing(self, node_ids: Collection[str], height: float) -> Iterator[QRectF]:
        """Yields the parts of these nodes that a view of this height should show, the most important last."""

        def around(names: Iterable[str]) -> QRectF:
            return self.diagram.bounds(names).adjusted(*_FIT_MARGINS)

        if finish := [node_id for node_id in self._finish() if node_id in node_ids] or list(node_ids):
            start = around([min(finish, key=lambda node_id: self.diagram.nodes[node_id].position)])
            yield from (around(finish), start)
            if selected := [node_id for node_id in self.selection if node_id in node_ids]:
                head = self._head_of(selected[-1])
                yield around(selected)
                if head.united(start).height() <= height:  # the finish's titles, if need be without the thumbnail
                    yield QRectF(head.left(), start.top(), 0, 0)
                yield head

    def _head_of(self, node_id: str) -> QRectF:
        """The part of a node that has its title and its first ports."""
        bounds = self.diagram.bounds([node_id])
        bounds.setHeight(min(bounds.height(), _HEAD))
        return bounds

    def _show_all(self) -> None:
        """Fits the nodes legibly. If a fit has left some out already, it zooms out to them all."""
        was_cropped = self._is_cropped
        self.fit_all()
        if was_cropped and self._is_cropped:
            self.fit(self.diagram.nodes, _ZOOM_RANGE[0])

    def _set_cropped(self, is_cropped: bool) -> None:
        self._is_cropped = is_cropped
        self.footer.advise("More nodes lie out of view. Home zooms out to them." if is_cropped else "")

    def _look_at(self, center: QPointF, zoom: float) -> None:
        self._center, self._followed = center, None
        self._set_cropped(False)
        self.setTransform(QTransform.fromScale(zoom, zoom))
        self.centerOn(center)

    def _follow(self, node_ids: Callable[[], Collection[str]]) -> None:
        self.fit(node_ids())
        self._followed = node_ids


def _moved_over(area: QRectF, wanted: QRectF) -> QRectF:
    """Moves `area` as little as makes it cover `wanted`, or lie within that where it is the smaller."""

    def shift(to_start: float, to_end: float) -> float:
        return sorted((to_start, to_end, 0))[1]

    across = shift(wanted.left() - area.left(), wanted.right() - area.right())
    return area.translated(across, shift(wanted.top() - area.top(), wanted.bottom() - area.bottom()))
