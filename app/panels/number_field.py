"""A number field that is dragged like a slider, or clicked and typed into."""

from __future__ import annotations

import math

from qtpy.QtCore import QPointF, QRectF, QSize, Qt, Signal
from qtpy.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen
from qtpy.QtWidgets import QSizePolicy, QWidget

from ..graph.nodes.params import Param
from . import theme
from .inline_editor import InlineEditor

_PROPORTIONAL_STEP = 0.015  # of a logarithmic number, so that it doubles in about 50 pixels
_WIDEST_BAR = 1e6  # a wider range counts as unbounded: it has no bar, and a drag moves by fixed steps
_UNBOUNDED_STEP, _UNBOUNDED_WHOLE_STEP = 0.01, 0.25


def typed_number(typed: str, unit: str) -> float:
    """Parses a number with an optional unit, and a decimal comma or point in any locale. Raises ValueError."""
    try:
        return float(typed.strip().removesuffix(unit).replace(",", ".").replace("−", "-"))
    except ValueError:
        raise ValueError(f"'{typed}' is not a number.") from None


class NumberField(QWidget):
    """Edits a number within a parameter's range. It only emits signals; the owner calls `show_value`."""

    dragged = Signal(object)  # emitted throughout a drag, which ends with `released` or `cancelled`
    released = Signal()
    cancelled = Signal()
    entered = Signal(object)  # a value that was typed, or stepped to with an arrow key
    refused = Signal(str)  # why typed text was refused
    reset = Signal()

    def __init__(self, spec: Param, *, show_unit: bool = True, widths: int = 1, prefix: str = "") -> None:
        """A drag across the whole slider takes `widths` times the field's width, as one of several is narrow.

        `prefix` names the number within the field, as "X" does.
        """
        super().__init__()
        assert spec.range is not None
        self.value: float = 0
        self._spec = spec
        self._widths, self._prefix = widths, prefix
        self._unit = spec.unit if show_unit else ""
        self._range = spec.range
        low, high = spec.slider or spec.range
        self._bar = (low, high) if high - low < _WIDEST_BAR and not spec.is_logarithmic else None
        self._last_x: float | None = None
        self._dragged_to: float | None = None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(32)
        self.setAccessibleName(prefix)
        self.editor = InlineEditor(self)
        self.editor.hide()
        self.editor.editingFinished.connect(self._finish_typing)

    def show_value(self, value: float) -> None:
        if value != self.value:
            self.value = value
            self.setAccessibleDescription(f"{value:g} {self._spec.unit}")
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(90, self.fontMetrics().height() + 8)

    def paintEvent(self, event: QPaintEvent) -> None:
        painter = QPainter(self)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setOpacity(1 if self.isEnabled() else 0.35)
        outline = QPainterPath()
        outline.addRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), theme.RADIUS, theme.RADIUS)
        painter.fillPath(outline, QColor(theme.BACKDROP))
        if (self._spec.kind, self._spec.axis) == ("float", "hue"):
            painter.fillPath(outline, theme.hues(self.width(), saturation=0.7, value=0.45))
            painter.fillRect(
                QRectF(self.value % 360 / 360 * (self.width() - 2), 1, 2, self.height() - 2), QColor("white")
            )
        elif self._bar:
            low, high = self._bar
            ends = [self.width() * (min(max(value, low), high) - low) / (high - low) for value in (0, self.value)]
            bar = QPainterPath()
            bar.addRect(QRectF(QPointF(min(ends), 0), QPointF(max(ends), self.height())))
            painter.fillPath(outline.intersected(bar), QColor(theme.FILL))
        painter.strokePath(outline, QPen(QColor(theme.ACCENT if self.hasFocus() else theme.LINE)))
        place = self.rect()
        if self._prefix:
            painter.setFont(theme.font(10))
            painter.setPen(QColor(theme.MUTED).lighter(115))
            painter.drawText(place.adjusted(5, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, self._prefix)
            place.setLeft(painter.fontMetrics().horizontalAdvance(self._prefix) + 4)
            painter.setFont(self.font())
        painter.setPen(QColor(theme.TEXT))
        painter.drawText(place, Qt.AlignmentFlag.AlignCenter, self.text(place.width()))

    def text(self, room: int) -> str:
        """Returns the value and its unit, with as many digits as suit `room` pixels."""
        value = self.value
        if value == 0 and self._spec.at_zero:
            return self._spec.at_zero
        number = f"{value:.{5 if room > 70 or abs(value) >= 100 else 2 if abs(value) < 1 else 3}g}"
        number = f"{value:.0f}" if abs(value) < 1e7 and (self._spec.kind == "int" or abs(value) >= 1e5) else number
        if self._widths > 1 and len(number) > 6 and abs(value) < 100:  # as for a position that a drag has set
            number = f"{value:.3f}"
        if self.fontMetrics().horizontalAdvance(number) > room - 6:  # as for a dark colour's channels
            number = f"{value:.3f}".replace("0.", ".") if abs(value) < 1 else number
        return f"{number}{'' if self._unit == '°' else ' '}{self._unit}".strip()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._last_x, self._dragged_to = event.position().x(), None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._last_x is None or (self._dragged_to is None and abs(event.position().x() - self._last_x) < 3):
            return
        step = self._step() * theme.drag_speed(event)
        start = self.value if self._dragged_to is None else self._dragged_to
        low, high = self._bar or self._range
        change = step * (event.position().x() - self._last_x)
        if self._spec.is_logarithmic and start:
            change = start * math.expm1(change / start)
        self._dragged_to = min(max(start + change, min(low, start)), max(high, start))
        self._last_x = event.position().x()
        self.dragged.emit(self._rounded(self._dragged_to, step))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._last_x is not None and event.button() == Qt.MouseButton.LeftButton:
            self._last_x = None
            self._start_typing() if self._dragged_to is None else self.released.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        arrows = {Qt.Key.Key_Left: -1, Qt.Key.Key_Down: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Up: 1}
        if event.key() == Qt.Key.Key_Escape and self._last_x is not None:
            self._last_x = None
            self.cancelled.emit()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._start_typing()
        elif event.key() == Qt.Key.Key_Backspace:
            self.reset.emit()
        elif event.text() and event.text() in "0123456789-.,":
            self._start_typing(event.text())
        elif direction := arrows.get(Qt.Key(event.key())):
            step = 1 if self._spec.kind == "int" else 10 ** math.ceil(math.log10(self._step()))
            self.entered.emit(self._rounded(self.value + direction * step, step))
        else:
            event.ignore()

    def _step(self) -> float:
        """Returns the change in value for one pixel of dragging."""
        if self._spec.is_logarithmic:
            return _PROPORTIONAL_STEP * ((self._last_x is not None and self._dragged_to) or self.value or 1)
        if self._bar:
            return (self._bar[1] - self._bar[0]) / max(self.width() * self._widths, 1)
        return _UNBOUNDED_WHOLE_STEP if self._spec.kind == "int" else _UNBOUNDED_STEP

    def _rounded(self, value: float, step: float) -> float:
        """Rounds a value to the precision of `step`, so that the saved file reads well, and clamps it to the range."""
        value = round(value) if self._spec.kind == "int" else round(value, -math.floor(math.log10(step))) + 0.0
        return type(value)(min(max(value, self._range[0]), self._range[1]))

    def _start_typing(self, first: str = "") -> None:
        self.editor.setGeometry(self.rect())
        self.editor.setText(first or f"{self.value:.10g}")
        self.editor.setModified(bool(first))
        self.editor.show()
        self.editor.setFocus()
        self.editor.deselect() if first else self.editor.selectAll()

    def _finish_typing(self) -> None:
        typed, changed = self.editor.text(), self.editor.isModified()
        self.editor.setModified(False)
        if self.editor.hasFocus():
            self.setFocus()
        self.editor.hide()
        if not changed:
            return
        try:
            self.entered.emit(self._spec.parse_number(typed_number(typed, self._spec.unit)))
        except ValueError as error:
            self.refused.emit(str(error))
