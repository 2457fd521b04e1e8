"""What the viewport's picture asks of a tool that can take the mouse, such as an eyedropper."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

from qtpy.QtCore import QPointF, QRectF, Qt
from qtpy.QtGui import QMouseEvent, QPainter


@dataclass(frozen=True)
class Placing:
    """Where the picture lies in the widget."""

    picture: QRectF
    room: QRectF  # the part of the widget that it may use

    def to_widget(self, place: complex) -> QPointF:
        """Converts a place in picture heights from the picture's top left corner."""
        return self.picture.topLeft() + QPointF(place.real, place.imag) * self.picture.height()


class Tool(Protocol):
    def press(self, event: QMouseEvent, placing: Placing) -> bool:
        """Returns whether the tool takes the press. It then gets each `move`, and a `release` or a `cancel`."""

    def move(self, event: QMouseEvent, placing: Placing) -> None: ...

    def release(self) -> None: ...

    def cancel(self) -> None: ...

    def cursor_at(self, point: QPointF, placing: Placing) -> Qt.CursorShape | None:
        """Returns the pointer's shape, or None where the tool would take no press."""

    def paint(self, painter: QPainter, placing: Placing) -> None: ...
