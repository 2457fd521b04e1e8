"""Paints the lines, grips and labels that the viewport's handles are made of, and its checkerboard."""

from __future__ import annotations

from qtpy.QtCore import QPointF, QRectF, Qt
from qtpy.QtGui import QBrush, QColor, QImage, QPainter, QPen, QPolygonF

from .. import theme

REACH = 9  # how near to a handle a press must be, in pixels
SHADOW = QColor(0, 0, 0, 170)
_SQUARE = 10  # the side of the checkerboard's, in pixels


def paint_checkerboard(painter: QPainter, place: QRectF) -> None:
    """Paints what shows through a transparent picture. Both shadows and highlights stand out from its mid greys."""
    tile = QImage(2, 2, QImage.Format.Format_RGB32)
    tile.fill(QColor("#787878"))
    for corner in (0, 1):
        tile.setPixelColor(corner, corner, QColor("#989898"))
    painter.setBrushOrigin(place.topLeft())
    painter.fillRect(place, QBrush(tile.scaled(2 * _SQUARE, 2 * _SQUARE)))


def paint_line(painter: QPainter, line: QPolygonF, *, is_dashed: bool, opacity: float = 1) -> None:
    painter.setOpacity(opacity)
    painter.setPen(QPen(QColor(0, 0, 0, 90), 3))
    painter.drawPolyline(line)
    painter.setPen(QPen(QColor("white"), 1, Qt.PenStyle.DashLine if is_dashed else Qt.PenStyle.SolidLine))
    painter.drawPolyline(line)
    painter.setOpacity(1)


def paint_grip(painter: QPainter, at: QPointF, kind: str) -> None:
    """Paints a handle: a ring to move, a disc to rotate, a diamond to feather, and a square for a size or a corner."""
    painter.setPen(QPen(SHADOW, 1.5))
    painter.setBrush(QColor(theme.ACCENT if kind in ("angle", "feather") else "white"))
    match kind:
        case "move":
            painter.drawEllipse(at, 6.5, 6.5)
            painter.setBrush(SHADOW)
            painter.drawEllipse(at, 2, 2)
        case "angle":
            painter.drawEllipse(at, 5.5, 5.5)
        case "feather":
            painter.drawPolygon(theme.diamond(at, 7))
        case "edge":
            painter.drawEllipse(at, 3, 3)
        case _:
            painter.drawRect(QRectF(at - QPointF(4, 4), at + QPointF(4, 4)))


def paint_label(painter: QPainter, at: QPointF, text: str, room: QRectF, gap: float = 10) -> None:
    """Paints text beside a handle: to its right, if there is room."""
    place = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(text) + 8, 16)
    side = 1 if at.x() + gap + max(place.width(), 80) < room.right() else -1
    place.moveCenter(at + QPointF(side * (place.width() / 2 + gap), 0))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(SHADOW)
    painter.drawRoundedRect(place, 3, 3)
    painter.setPen(QColor(theme.TEXT))
    painter.drawText(place, Qt.AlignmentFlag.AlignCenter, text)
