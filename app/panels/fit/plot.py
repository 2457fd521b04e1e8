"""The plot of frame time against image error."""

from __future__ import annotations

import math

import qtpy  # noqa: F401 (it chooses the Qt binding, which pyqtgraph then follows)
from pyqtgraph import InfiniteLine, PlotCurveItem, PlotWidget, ScatterPlotItem, mkPen
from qtpy.QtCore import QEvent, QPoint, QPointF, Qt, Signal
from qtpy.QtGui import QKeyEvent, QMouseEvent

from ...profiling.fitting.outcome import Outcome, Point
from .. import theme
from ..keyboard import make_reachable

_REACH = 14  # pixels from a point within which the pointer is on it


class TradeOffPlot(PlotWidget):  # type: ignore[misc]
    """Plots each measured set of changes, with a line through the best of them and a dashed one at the budget."""

    hovered = Signal(object)  # the point under the pointer, or None
    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__(background=theme.PANEL)
        self._points: tuple[Point, ...] = ()
        self._hovered: Point | None = None
        self._front = PlotCurveItem(pen=mkPen(theme.MUTED, width=1), antialias=True)
        self._dots = ScatterPlotItem(pen=None, antialias=True)
        self._ring = ScatterPlotItem(pen=mkPen(theme.ACCENT, width=2), brush=None, size=17, antialias=True)
        self._halo = ScatterPlotItem(pen=mkPen(theme.TEXT, width=1), brush=None, size=13, antialias=True)
        dashes, label = (
            mkPen(theme.FAULT, width=1, style=Qt.PenStyle.DashLine),
            {"position": 0.92, "color": theme.FAULT},
        )
        self._budget = InfiniteLine(pen=dashes, label="budget", labelOpts=label)
        make_reachable(self, "Time against error")
        self.setMenuEnabled(False)
        self.setMouseEnabled(x=False, y=False)
        self.setAcceptDrops(False)
        self.hideButtons()
        self.disableAutoRange()
        for side, title in (("bottom", "GPU ms at p95"), ("left", "FLIP error")):
            axis = self.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setLabel(title)
            axis.setPen(theme.LINE)
            axis.setTextPen(theme.MUTED)
            axis.setStyle(tickFont=theme.font(10), maxTickLevel=1)
        self.getPlotItem().setContentsMargins(4, 6, 10, 2)
        for item in (self._budget, self._front, self._dots, self._halo, self._ring):
            self.addItem(item)

    def show_outcome(self, outcome: Outcome) -> None:
        self._points, self._hovered = outcome.points, None
        front, budget = outcome.front, outcome.budget.frame_ms or 0
        times, errors = [point.ms for point in self._points], [point.flip for point in self._points]
        colors = [
            (theme.GOOD if point.ms <= budget else theme.TEXT) if point in front else theme.FILL
            for point in self._points
        ]
        self._dots.setData(times, errors, brush=colors, size=[9 if point in front else 7 for point in self._points])
        self._front.setData([point.ms for point in front], [point.flip for point in front])
        self._budget.setValue(budget)
        self.setXRange(min(*times, budget), max(*times, budget), padding=0.08)
        self.setYRange(0, max(errors) or 0.1, padding=0.1)

    def mark(self, point: Point | None) -> None:
        """Draws a ring around the point that the document has, if any."""
        self._ring.setData(*(([point.ms], [point.flip]) if point else ([], [])))

    def place_of(self, point: Point) -> QPoint:
        """Returns where a point is in the widget."""
        place: QPoint = self.mapFromScene(self.getViewBox().mapViewToScene(QPointF(point.ms, point.flip)))
        return place

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(self._point_at(event.position()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (point := self._point_at(event.position())):
            self.chosen.emit(point)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Goes from point to point with Left and Right, and applies one with Return."""
        points = sorted(self._points, key=lambda point: point.ms)
        if step := {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key())):
            index = points.index(self._hovered) + step if self._hovered else min(step, 0)
            self._hover(points[index % len(points)])
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._hovered:
            self.chosen.emit(self._hovered)
        else:
            event.ignore()

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self._hover(None)

    def _hover(self, point: Point | None) -> None:
        if point is not self._hovered:
            self._hovered = point
            self._halo.setData(*(([point.ms], [point.flip]) if point else ([], [])))
            self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if point else Qt.CursorShape.ArrowCursor)
            self.hovered.emit(point)

    def _point_at(self, position: QPointF) -> Point | None:
        def distance(point: Point) -> float:
            offset = QPointF(self.place_of(point)) - position
            return math.hypot(offset.x(), offset.y())

        return min((point for point in self._points if distance(point) <= _REACH), key=distance, default=None)
