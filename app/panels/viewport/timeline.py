"""The timeline's ruler."""

from __future__ import annotations

import math

from qtpy.QtCore import QPointF, QRectF, Qt, Signal
from qtpy.QtGui import QColor, QPainter, QPaintEvent, QPen, QResizeEvent, QWheelEvent
from qtpy.QtWidgets import QSizePolicy

from ...editor.session.playhead import Playhead
from ...editor.session.session import Session
from ...graph.document.cameras import turn_seconds
from .. import theme
from .key_strip import Handle, KeyStrip

_INSET = 10
_SPANS = 0.25, 100_000  # the shortest and longest visible span, in seconds
_FIRST_SPAN = 10.0
_TICK_PIXELS = 56


class Timeline(KeyStrip):
    """A ruler to scrub along, in a plate's frames or else in seconds, with the in and out points and the keys."""

    moved = Signal()  # the visible span, or what is shown on it, has changed

    def __init__(self, session: Session, playhead: Playhead) -> None:
        super().__init__(session)
        self.start, self.span = 0.0, _FIRST_SPAN
        self._playhead = playhead
        self._whole: tuple[float, float] | None = None  # the times of a plate's first and last frames
        self._turn = 0.0  # the seconds of the turntable's turn
        self._painted: object = None
        self.setFixedHeight(30)
        self.setMinimumWidth(80)
        self.setAccessibleName("Timeline")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        about = "Drag to scrub; the arrow keys step, and the wheel zooms. Drag a key to move it, or right-click it."
        self.setToolTip(theme.tooltip(about))

    def key_times(self) -> list[float]:
        return sorted({key.time for track in self.tracks().values() for key in track.keys})

    def x_of(self, time: float) -> float:
        return _INSET + (time - self.start) / self.span * (self.width() - 2 * _INSET)

    def time_at(self, x: float) -> float:
        """Returns the time at `x`, snapped to the plate's nearest frame or else to a round number a few pixels away."""
        along = min(max((x - _INSET) / (self.width() - 2 * _INSET), 0), 1)
        time, clock = self.start + along * self.span, self._playhead.clock
        if self._whole:
            return min(clock.time_of(round(time * clock.rate)), self._whole[1])
        step = max(_round_step(3 * self.span / self.width()), 0.001)
        return min(max(round(round(time / step) * step, 3), self.start), self.start + self.span)

    def handles(self) -> list[Handle]:
        params = tuple(self.tracks())
        return [Handle(params, time, QPointF(self.x_of(time), self.height() - 9)) for time in self.key_times()]

    def go_to_key(self, direction: int) -> None:
        """Seeks to the next key if `direction` is positive, and otherwise to the previous key."""
        ahead = [time for time in self.key_times() if direction * (time - self._session.time) > 1e-4]
        if ahead:
            self._session.seek(ahead[0 if direction > 0 else -1])

    def refresh(self) -> None:
        playhead, time = self._playhead, self._session.time
        frames, time_of = playhead.timeline and playhead.timeline.frames, playhead.clock.time_of
        whole = (time_of(frames[0]), time_of(frames[-1])) if frames else None
        turn = 0 if whole else turn_seconds(self._session.document)
        if (whole, turn) != (self._whole, self._turn):
            self._whole, self._turn = whole, turn
            self._show(0, math.inf if whole else max(turn, _SPANS[0]) if turn else _FIRST_SPAN)
        if not self.start <= time <= self.start + self.span:
            self._show(time // self.span * self.span, self.span)
        playhead.open_span = (0, turn) if turn else (self.start, self.start + self.span)
        shown = time, self._session.document.tracks(), self._session.selection, playhead.in_point, playhead.out_point
        if shown != self._painted:
            self._painted = shown
            self.update()
            self.moved.emit()

    def ticks(self) -> list[tuple[float, str]]:
        """Returns the time and the label of each tick, at round numbers of frames or of seconds."""
        unit = float(1 / self._playhead.clock.rate) if self._whole else 1
        step = max(_round_step(self.span / unit * _TICK_PIXELS / self.width()), 1 if self._whole else 0)
        first, last = self.start / unit / step, (self.start + self.span) / unit / step
        return [
            (n * step * unit, f"{n * step:.9g}") for n in range(math.ceil(first - 1e-6), math.floor(last + 1e-6) + 1)
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        painter = QPainter(self)
        painter.fillRect(self.rect(), QColor(theme.BACKDROP))
        self._paint_points(painter)
        painter.setFont(theme.font(10))
        painter.setPen(QColor(theme.MUTED))
        for time, label in self.ticks():
            x = round(self.x_of(time))
            painter.fillRect(x, 0, 1, self.height(), QColor(theme.RAISED))
            if x + 3 + painter.fontMetrics().horizontalAdvance(label) < self.width():
                painter.drawText(x + 3, 11, label)
        self.paint_playhead(painter)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(theme.BACKDROP), 1))
        every = {key.time for track in self._session.document.tracks().values() for key in track.keys}
        for times, color, radius in ((every, "#6d727c", 4), (self.key_times(), theme.ACCENT, 6)):
            painter.setBrush(QColor(color))
            for x in {round(self.x_of(time)) for time in times if 0 <= self.x_of(time) <= self.width()}:
                painter.drawPolygon(theme.diamond(QPointF(x, self.height() - 9), radius))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.moved.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Zooms around the playhead, so that it stays in view."""
        time, span = self._session.time, self.span * 0.8 ** (event.angleDelta().y() / 120)
        span = min(max(span, _SPANS[0]), _SPANS[1])
        self._show(max(time - (time - self.start) * span / self.span, min(time, 0)), span)

    def _show(self, start: float, span: float) -> None:
        if self._whole:
            first, last = self._whole
            span = min(span, max(last - first, float(1 / self._playhead.clock.rate)))
            start = max(min(start, last - span), first)
        self.start, self.span = start, span
        self.update()
        self.moved.emit()

    def _paint_points(self, painter: QPainter) -> None:
        """Paints the range between the in and out points."""
        playhead = self._playhead
        if (playhead.in_point, playhead.out_point) == (None, None):
            return
        ends = ((playhead.in_point, -_INSET), (playhead.out_point, self.width() + _INSET))
        left, right = (
            edge
            if frame is None
            else min(max(self.x_of(playhead.clock.time_of(frame)), -_INSET), self.width() + _INSET)
            for frame, edge in ends
        )
        painter.fillRect(QRectF(left, 0, right - left, self.height()), QColor(theme.FUSED))
        painter.setPen(QPen(QColor(theme.TEXT), 1, Qt.PenStyle.SolidLine))
        for x, inward in ((round(left), 5), (round(right), -5)):
            corners = (x + inward, 0), (x, 0), (x, self.height() - 1), (x + inward, self.height() - 1)
            painter.drawPolyline([QPointF(*corner) for corner in corners])


def _round_step(least: float) -> float:
    """Returns the smallest step of 1, 2 or 5 times a power of ten that is at least `least`."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * digit for digit in (1, 2, 5, 10) if power * digit >= least * 0.999)
