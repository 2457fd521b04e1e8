"""The base of the widgets in which one mark is dragged about, such as a colour wheel."""

from __future__ import annotations

from typing import Any

from qtpy.QtCore import QPointF, Qt
from qtpy.QtGui import QKeyEvent, QMouseEvent
from qtpy.QtWidgets import QWidget

from ...editor.session.target import Target
from .. import theme

ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}


class Pad(QWidget):
    """Sets a parameter from the place of a mark. A drag is one undo step, Escape cancels it, and arrows nudge."""

    jumps = True  # a press moves the mark to the pointer; otherwise the mark only follows the pointer's movement

    def __init__(self, target: Target, name: str) -> None:
        super().__init__()
        self.target = target
        self._pointer: QPointF | None = None
        self._mark = QPointF()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(name)

    def mark(self) -> QPointF:
        """Returns the mark's place in the widget."""
        raise NotImplementedError

    def value_at(self, point: QPointF) -> Any:
        """Returns the parameter's value for a mark at this place, which may be outside the widget."""
        raise NotImplementedError

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pointer, self._mark = event.position(), event.position() if self.jumps else self.mark()
            if self.jumps:
                self.target.preview(self.value_at(self._mark))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pointer is not None:
            self._mark = self._mark + (event.position() - self._pointer) * theme.drag_speed(event)
            self._pointer = event.position()
            self.target.preview(self.value_at(self._mark))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pointer is not None:
            self._pointer = None
            self.target.session.commit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._pointer is not None:
            self._pointer = None
            self.target.session.cancel()
        elif step := ARROWS.get(Qt.Key(event.key())):
            self.target.set(self.value_at(self.mark() + QPointF(*step)))
        elif event.key() == Qt.Key.Key_Backspace:
            self.target.reset()
        else:
            event.ignore()
