"""The base of the plots that edit a list by its handles, and the plot for a gradient's colours."""

from __future__ import annotations

from typing import Any

import numpy as np
from qtpy.QtCore import QPointF, QRectF, Qt, Signal
from qtpy.QtGui import (
    QColor,
    QContextMenuEvent,
    QKeyEvent,
    QLinearGradient,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
)
from qtpy.QtWidgets import QWidget

from ...editor.session.target import Target
from ...graph.nodes.params import MAX_ROWS
from ...media.color import linear_to_srgb, srgb_to_linear
from .. import theme
from ..keyboard import make_reachable
from .fields import as_qt_color

_INSET, _REACH = 6, 9


class Plot(QWidget):
    """The base of the plots that show a handle for each row of a list parameter.

    A press grabs the nearest handle or adds one, a drag moves it, and a right click removes it.
    """

    clicked = Signal(int)  # the index of a handle that was clicked without being dragged
    grabbed = Signal(int)  # the index of the handle that is held, which a drag may change

    def __init__(self, target: Target, height: int, about: str) -> None:
        super().__init__()
        self.target = target
        self._held: int | None = None
        self._pressed_at = self._last = self._dragged_to = QPointF()
        self.setFixedHeight(height)
        make_reachable(self, "Plot")
        self.setToolTip(theme.tooltip(about))

    @property
    def area(self) -> QRectF:
        return QRectF(self.rect()).adjusted(_INSET, _INSET, -_INSET, -_INSET)

    def handles(self) -> list[QPointF]:
        """Returns the position of each row's handle, in the widget's coordinates."""
        raise NotImplementedError

    def added(self, rows: list[Any], x: float, y: float) -> int:
        """Inserts a row into `rows` at x and y, which run from 0 to 1, and returns its index."""
        raise NotImplementedError

    def moved(self, rows: list[Any], index: int, x: float, y: float) -> int:
        """Moves one of `rows` to x and y, which run from 0 to 1, and returns its new index."""
        raise NotImplementedError

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at, rows = event.position(), list(self.target.value)
        distances = [(handle - event.position()).manhattanLength() for handle in self.handles()]
        near = int(np.argmin(distances)) if min(distances, default=np.inf) <= _REACH * 1.3 else None
        if event.button() == Qt.MouseButton.RightButton and near is not None:
            self.target.remove_row(near)
        elif event.button() == Qt.MouseButton.LeftButton:
            self._held = near
            self._last, self._dragged_to = event.position(), event.position() if near is None else self.handles()[near]
            if near is None and len(rows) < MAX_ROWS:
                self._held = self.added(rows, *self._within(event.position()))
                self.target.preview(tuple(rows))
            if self._held is not None:
                self.grabbed.emit(self._held)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held is not None and (
            self.target.session.dragging or (event.position() - self._pressed_at).manhattanLength() > 2
        ):
            rows = list(self.target.value)
            self._dragged_to = self._dragged_to + (event.position() - self._last) * theme.drag_speed(event)
            self._last = event.position()
            self._held = self.moved(rows, self._held, *self._within(self._dragged_to))
            self.target.preview(tuple(rows))
            self.grabbed.emit(self._held)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        event.accept()  # a right click removes a handle, and so opens no menu

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        held, self._held = self._held, None
        if held is not None:
            self.target.session.commit() if self.target.session.dragging else self.clicked.emit(held)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._held is not None:
            self._held = None
            self.target.session.cancel()
        else:
            event.ignore()

    def _within(self, point: QPointF) -> tuple[float, float]:
        area = self.area
        x, y = (point.x() - area.left()) / area.width(), (area.bottom() - point.y()) / area.height()
        return min(max(x, 0), 1), min(max(y, 0), 1)


class GradientPlot(Plot):
    """Edits a gradient's colours. The stops are evenly spaced, so dragging one only changes their order."""

    def __init__(self, target: Target) -> None:
        about = "Click a colour to change it, drag it to reorder, right-click to remove it. Click between two to add."
        super().__init__(target, 30, about)

    def handles(self) -> list[QPointF]:
        area = self.area
        return [QPointF(area.left() + x * area.width(), area.center().y()) for x in self._stops(len(self.target.value))]

    def added(self, rows: list[Any], x: float, y: float) -> int:
        stops, encoded = self._stops(len(rows)), linear_to_srgb(np.reshape(rows, (-1, 3)))
        between = [np.interp(x, stops, channel) for channel in encoded.T] if rows else [0.5] * 3
        index = int(np.searchsorted(stops, x))
        rows.insert(index, tuple(srgb_to_linear(np.array(between)).round(4).tolist()))
        return index

    def moved(self, rows: list[Any], index: int, x: float, y: float) -> int:
        place = round(x * (len(rows) - 1))
        rows.insert(place, rows.pop(index))
        return place

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, colors = QPainter(self), [as_qt_color(color) for color in self.target.value]
        gradient = QLinearGradient(self.area.topLeft(), self.area.topRight())
        gradient.setStops(list(zip(self._stops(len(colors)), colors, strict=True)))
        painter.fillRect(self.rect(), gradient if colors else QColor(theme.BACKDROP))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for handle, color in zip(self.handles(), colors, strict=True):
            painter.setPen(QPen(QColor(theme.BACKDROP if color.lightness() > 150 else theme.TEXT), 1.5))
            painter.setBrush(color)
            painter.drawEllipse(handle, 4.5, 4.5)

    @staticmethod
    def _stops(count: int) -> list[float]:
        return [index / max(count - 1, 1) for index in range(count)]
