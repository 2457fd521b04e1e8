"""The plots that edit a curve over tone or over hue, with a histogram of the node's picture behind it."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from qtpy.QtCore import QPointF, QRectF, Qt
from qtpy.QtGui import QColor, QKeyEvent, QLinearGradient, QPainter, QPaintEvent, QPen, QPolygonF

from ...editor.session.target import Target
from ...graph.nodes.curves import Points, evaluate, evaluate_over_hue
from ...graph.nodes.params import MAX_ROWS
from ...media.color import linear_to_srgb
from ...media.hsv import hue_saturation_luma
from ...scene.model import Floats
from .. import theme
from .pad import ARROWS
from .plots import Plot

CHANNEL_COLORS = {"red": "#ef6461", "green": "#6fcf97", "blue": "#6aa5f5"}

_BINS = 96
_FIRST_HUE = -75  # at the plot's left edge, so that red and its neighbours lie together
_PICKED_DEGREES = 25  # how far the points that pin a curve lie on each side of a picked hue
_ABOUT = "Drag a point, with Shift for fine steps. Click to add one, and right-click to remove one. The arrows nudge."


class CurvePlot(Plot):
    """Edits the control points of a tone curve."""

    def __init__(self, target: Target) -> None:
        super().__init__(target, 200, f"{target.spec.doc}\n{_ABOUT}")
        self.selected = 0
        self.others: list[CurvePlot] = []  # the node's other curves, which are painted faintly if they are changed
        self.histogram: Floats | None = None  # heights from 0 to 1
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(f"{target.name} curve")

    @property
    def color(self) -> QColor:
        return QColor(CHANNEL_COLORS.get(self.target.name, theme.TEXT))

    def handles(self) -> list[QPointF]:
        return [self._place(*self.shares_of(*point)) for point in self.target.value]

    def added(self, rows: list[Any], x: float, y: float) -> int:
        point = self.point_at(x, y)
        rows[:] = sorted([*rows, point])
        return rows.index(point)

    def moved(self, rows: list[Any], index: int, x: float, y: float) -> int:
        del rows[index]
        return self.added(rows, x, y)

    def shares_of(self, x: float, y: float) -> tuple[float, float]:
        """Returns a point's place in the plot, from 0 to 1 along each side."""
        return x, y

    def point_at(self, across: float, up: float) -> tuple[float, float]:
        return round(across, 3), round(up, 3)

    def heights_at(self, across: Floats) -> Floats:
        """Evaluates the curve, in the plot's shares."""
        return evaluate(self.target.value, across)

    def places_of(self, colors: NDArray[Any]) -> tuple[Floats, Floats]:
        """Returns where linear colours lie across the plot, and how much each counts."""
        channel = list(CHANNEL_COLORS).index(self.target.name) if self.target.name in CHANNEL_COLORS else None
        levels = hue_saturation_luma(colors)[:, 2] if channel is None else linear_to_srgb(colors[:, channel])
        return levels.clip(0, 1), np.ones(len(colors))

    def show_colors(self, pixels: NDArray[Any] | None) -> None:
        """Counts the histogram from linear RGBA, leaving out what is transparent."""
        self.histogram = None
        if pixels is not None:
            rows = np.nan_to_num(pixels.reshape(-1, 4)).clip(0, 65504)
            places, weights = self.places_of(rows[:, :3])
            counts = np.histogram(places, _BINS, (0, 1), weights=weights * np.minimum(rows[:, 3], 1))[0]
            # A square root keeps small populations in sight, and a spike of clipping does not set the scale.
            heights = np.sqrt(np.convolve(np.pad(counts, 1, "edge"), (0.25, 0.5, 0.25), "valid"))
            self.histogram = np.minimum(heights / max(heights[2:-2].max(), 1), 1)
        self.update()

    def with_picked(self, colors: Floats) -> tuple[Points, int]:
        """Returns the curve with a point on it where these colours lie, and that point's index."""
        across = round(float(np.median(self.places_of(colors)[0])), 3)
        rows = [point for point in self.target.value if abs(point[0] - across) > 0.02 or point[0] in (0, 1)]
        index = self.added(rows, across, self.heights_at(np.array([across])).item())
        return tuple(rows), index

    def keyPressEvent(self, event: QKeyEvent) -> None:
        rows = list(self.target.value)
        index = min(self.selected, len(rows) - 1)
        if step := ARROWS.get(Qt.Key(event.key())):
            index = self.moved(rows, index, *self._within(self.handles()[index] + QPointF(*step)))
            self.target.set(tuple(rows))
            self.grabbed.emit(index)
        elif event.key() in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            self.grabbed.emit((index + (1 if event.key() == Qt.Key.Key_PageDown else -1)) % len(rows))
        elif event.key() == Qt.Key.Key_Delete:
            self.target.remove_row(index)
        elif event.key() == Qt.Key.Key_Insert and len(rows) < MAX_ROWS:
            edges = np.unique([0, 1, *(self.shares_of(*point)[0] for point in rows)])
            across = edges[np.diff(edges).argmax() :][:2].mean().item()
            index = self.added(rows, across, self.heights_at(np.array([across])).item())
            self.target.set(tuple(rows))
            self.grabbed.emit(index)
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        painter = QPainter(self)
        painter.fillRect(self.rect(), QColor(theme.BACKDROP))
        self.paint_background(painter)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self.histogram is not None:
            tops = map(self._place, ((np.arange(_BINS) + 0.5) / _BINS).tolist(), (0.8 * self.histogram).tolist())
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self.color)
            painter.setOpacity(0.18)
            painter.drawPolygon(QPolygonF([self._place(0, 0), *tops, self._place(1, 0)]))
        across = np.linspace(0, 1, 160)
        for plot in (*(other for other in self.others if other.target.is_changed), self):
            painter.setOpacity(1 if plot is self else 0.4)
            painter.setPen(QPen(plot.color, 1.6 if plot is self else 1))
            painter.drawPolyline(QPolygonF([*map(self._place, across.tolist(), plot.heights_at(across).tolist())]))
        for index, (handle, point) in enumerate(zip(self.handles(), self.target.value, strict=True)):
            painter.setPen(QPen(QColor(theme.ACCENT) if index == self.selected else self.color, 1.6))
            painter.setBrush(self.fill_of(point))
            painter.drawEllipse(handle, *[5 if index == self.selected else 4] * 2)

    def paint_background(self, painter: QPainter) -> None:
        painter.setPen(QColor(theme.RAISED))
        for along in (0, 0.25, 0.5, 0.75, 1):
            painter.drawLine(self._place(along, 0), self._place(along, 1))
            painter.drawLine(self._place(0, along), self._place(1, along))
        painter.drawLine(self._place(0, 0), self._place(1, 1))

    def fill_of(self, point: tuple[float, float]) -> QColor:
        return QColor(theme.BACKDROP)

    def _place(self, x: float, y: float) -> QPointF:
        area = self.area
        return QPointF(area.left() + x * area.width(), area.bottom() - y * area.height())


class HuePlot(CurvePlot):
    """Edits a curve over hue. Behind a curve that turns hues, each place has the hue that a point there would give."""

    @property
    def _range(self) -> tuple[float, float]:
        return self.target.spec.range or (0, 1)

    @property
    def _turns(self) -> bool:
        return self.target.spec.unit == "°"

    def shares_of(self, x: float, y: float) -> tuple[float, float]:
        low, high = self._range
        return (x - _FIRST_HUE) % 360 / 360, (y - low) / (high - low)

    def point_at(self, across: float, up: float) -> tuple[float, float]:
        low, high = self._range
        hue = round(min(360 * across, 359.5) + _FIRST_HUE, 1) % 360
        return round(hue, 1), round(low + up * (high - low), 1 if self._turns else 3)

    def heights_at(self, across: Floats) -> Floats:
        low, high = self._range
        return (evaluate_over_hue(self.target.value, 360 * across + _FIRST_HUE) - low) / (high - low)

    def places_of(self, colors: NDArray[Any]) -> tuple[Floats, Floats]:
        hues, saturations, _ = hue_saturation_luma(colors).T
        return (hues - _FIRST_HUE / 360) % 1, saturations

    def with_picked(self, colors: Floats) -> tuple[Points, int]:
        """Also pins the curve on both sides of the hue, so that moving the new point changes only its neighbours."""
        places, weights = self.places_of(colors)
        if weights.mean() < 0.04:
            raise ValueError("That spot is grey, so it has no hue. Pick a colour.")
        middle, reach = np.angle(weights @ np.exp(2j * np.pi * places)) / (2 * np.pi), _PICKED_DEGREES / 360
        rows = [
            each for each in self.target.value if abs((self.shares_of(*each)[0] - middle + 0.5) % 1 - 0.5) > 1.3 * reach
        ]
        for across in ((middle + np.array([-reach, reach, 0])) % 1).tolist():
            index = self.added(rows, across, self.heights_at(np.array([across])).item())
        return tuple(rows), index

    def paint_background(self, painter: QPainter) -> None:
        area, (low, high), bands = self.area, self._range, 47 if self._turns else 1
        for band in range(bands):
            turn = low + (band + 0.5) / bands * (high - low) if self._turns else 0
            hues = QLinearGradient(area.topLeft(), area.topRight())
            hues.setStops(
                [(n / 24, QColor.fromHsvF((n / 24 + (_FIRST_HUE + turn) / 360) % 1, 0.6, 0.3)) for n in range(25)]
            )
            painter.fillRect(QRectF(self._place(0, (band + 1) / bands), self._place(1, band / bands)), hues)
        painter.setPen(QColor(255, 255, 255, 50))
        painter.drawLine(self._place(0, 0.5), self._place(1, 0.5))

    def fill_of(self, point: tuple[float, float]) -> QColor:
        return QColor.fromHsvF(point[0] / 360 % 1, 0.85, 1)
