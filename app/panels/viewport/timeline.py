"""A ruler of time to scrub along, with the keys of the selected nodes or, if those have none, of all."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

from qtpy.QtCore import QPointF, QRectF, Qt
from qtpy.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from qtpy.QtWidgets import QMenu, QSizePolicy, QWidget

from ...editor.session import Session
from ...graph.document import Document
from ...graph.keyframes import EASES, Key, Track
from ...graph.ports import Socket
from .. import theme

_INSET, _REACH = 10, 7
_SPANS = 0.25, 100_000  # seconds
_TICK_PIXELS = 56


class Timeline(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.start, self.span = 0.0, 10.0
        self._session = session
        self._scrubbing = False
        self._held: float | None = None  # the time that the dragged keys had
        self._pressed_x = 0.0
        self._painted: object = None
        self.setFixedHeight(30)
        self.setMinimumWidth(80)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setToolTip(theme.tooltip("Drag to scrub; the wheel zooms. Drag a key to move it, or right-click it."))

    def key_times(self, document: Document | None = None) -> list[float]:
        return sorted({key.time for track in self._tracks(document).values() for key in track.keys})

    def x_of(self, time: float) -> float:
        return _INSET + (time - self.start) / self.span * (self.width() - 2 * _INSET)

    def go_to_key(self, direction: int) -> None:
        ahead = [time for time in self.key_times() if direction * (time - self._session.time) > 1e-4]
        if ahead:
            self._session.seek(ahead[0 if direction > 0 else -1])

    def refresh(self) -> None:
        time = self._session.time
        if not self.start <= time <= self.start + self.span:
            self.start = time // self.span * self.span
        shown = time, self._session.document.tracks(), self._session.selection
        if shown != self._painted:
            self._painted = shown
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        painter = QPainter(self)
        painter.fillRect(self.rect(), QColor(theme.BACKDROP))
        painter.setFont(theme.font(10))
        step = _round_step(self.span * _TICK_PIXELS / self.width())
        for index in range(math.ceil(self.start / step), math.floor((self.start + self.span) / step) + 1):
            x, label = round(self.x_of(index * step)), f"{index * step:.8g}"
            painter.fillRect(x, 0, 1, self.height(), QColor(theme.RAISED))
            painter.setPen(QColor(theme.MUTED))
            if x + 3 + painter.fontMetrics().horizontalAdvance(label) < self.width():
                painter.drawText(x + 3, 11, label)
        painter.fillRect(QRectF(round(self.x_of(self._session.time)) - 1, 0, 2, self.height()), QColor("#6aa5f5"))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(theme.BACKDROP), 1))
        every = {key.time for track in self._session.document.tracks().values() for key in track.keys}
        for times, color, radius in ((every, "#6d727c", 4), (self.key_times(), theme.ACCENT, 6)):
            painter.setBrush(QColor(color))
            for x in {round(self.x_of(time)) for time in times if 0 <= self.x_of(time) <= self.width()}:
                painter.drawPolygon(theme.diamond(QPointF(x, self.height() - 9), radius))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_x = x = event.position().x()
        near = [time for time in self.key_times() if abs(self.x_of(time) - x) <= _REACH]
        key = min(near, key=lambda time: abs(self.x_of(time) - x), default=None)
        if event.button() == Qt.MouseButton.RightButton and key is not None:
            self._open_menu(key, event)
        elif event.button() == Qt.MouseButton.LeftButton:
            self._held = key if event.position().y() > self.height() - 18 else None
            self._scrubbing = self._held is None
            self._session.seek(self._time_at(x) if self._held is None else self._held)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        time, held = self._time_at(event.position().x()), self._held
        if held is not None and (self._session.dragging or abs(event.position().x() - self._pressed_x) > 2):
            self._session.preview(
                self._edited(held, lambda track, key: track.without_key(held).with_key(time, key.value, key.ease))
            )
            self._session.seek(time)
        elif self._scrubbing:
            self._session.seek(time)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._held, self._scrubbing = None, False
        if self._session.dragging:
            self._session.commit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._held is not None:
            self._held = None
            self._session.cancel()
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._remove(self._session.time)
        else:
            event.ignore()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Around the playhead, so that it stays in view."""
        time, span = (
            self._session.time,
            min(max(self.span * 0.8 ** (event.angleDelta().y() / 120), _SPANS[0]), _SPANS[1]),
        )
        self.start, self.span = max(time - (time - self.start) * span / self.span, min(time, 0)), span
        self.update()

    def _time_at(self, x: float) -> float:
        """A round number within a few pixels."""
        along = min(max((x - _INSET) / (self.width() - 2 * _INSET), 0), 1)
        step = max(_round_step(3 * self.span / self.width()), 0.001)
        return min(
            max(round(round((self.start + along * self.span) / step) * step, 3), self.start), self.start + self.span
        )

    def _tracks(self, document: Document | None = None) -> dict[Socket, Track]:
        tracks = (document or self._session.document).tracks()
        return {where: track for where, track in tracks.items() if where.node in self._session.selection} or tracks

    def _edited(self, time: float, edit: Callable[[Track, Key], Track]) -> Document:
        document = self._session.committed
        for where, track in self._tracks(document).items():
            if key := track.key_at(time):
                edited = edit(track, key)
                document = document.with_track(*where, edited)
                document = document if edited.keys else document.with_values(where.node, **{where.port: key.value})
        return document

    def _remove(self, time: float) -> None:
        self._session.apply(self._edited(time, lambda track, _: track.without_key(time)))

    def _ease(self, time: float, ease: str) -> None:
        self._session.apply(self._edited(time, lambda track, key: track.with_key(time, key.value, ease)))

    def _open_menu(self, time: float, event: QMouseEvent) -> None:
        menu, eases = QMenu(self), {key.ease for track in self._tracks().values() if (key := track.key_at(time))}
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for ease in EASES:
            action = menu.addAction(f"{ease.capitalize()} to the Next Key", partial(self._ease, time, ease))
            action.setCheckable(True)
            action.setChecked(ease in eases)
        menu.addSeparator()
        menu.addAction("Remove the Key", partial(self._remove, time))
        menu.popup(event.globalPosition().toPoint())


def _round_step(least: float) -> float:
    """1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * digit for digit in (1, 2, 5, 10) if power * digit >= least * 0.999)
