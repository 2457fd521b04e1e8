"""How each kind of port looks. Kinds differ in shape as well as in colour."""

from __future__ import annotations

from typing import Literal

from qtpy.QtCore import QPointF, QRectF, Qt
from qtpy.QtGui import QColor, QPainter, QPen, QPolygonF

from ...graph.nodes.ports import ANY, COLOR, MASK, MATTE, Kind
from .. import theme

Symbol = Literal["circle", "diamond", "triangle", "square", "ring"]


def is_mask(kind: Kind | None) -> bool:
    return kind is MATTE or kind is MASK


def color_of(kind: Kind | None) -> str:
    """The colour of a kind's ports and wires. None is a port that does not exist."""
    return kind.color if kind else theme.FAULT


def symbol_of(kind: Kind | None) -> Symbol:
    """A circle for colour, a diamond for a mask, a triangle for any other image, and a square for scene data."""
    if kind is None or kind is ANY:
        return "ring"
    if is_mask(kind):
        return "diamond"
    return "circle" if kind.family == COLOR.family else "triangle" if kind.format else "square"


def paint_socket(painter: QPainter, center: QPointF, radius: float, kind: Kind | None, *, is_viewed: bool) -> None:
    color, symbol = QColor(color_of(kind)), symbol_of(kind)
    painter.setPen(QPen(QColor(theme.TEXT), radius / 2.5) if is_viewed else QPen(QColor(theme.BACKDROP), 1))
    painter.setBrush(color)
    if symbol == "diamond":
        painter.drawPolygon(theme.diamond(center, 1.3 * radius))
    elif symbol == "triangle":
        painter.drawPolygon(
            QPolygonF([center + QPointF(x, y) * radius for x, y in ((1.3, 0), (-0.9, 1.2), (-0.9, -1.2))])
        )
    elif symbol == "square":
        painter.drawRect(QRectF(center - QPointF(radius, radius) * 0.9, center + QPointF(radius, radius) * 0.9))
    else:
        painter.drawEllipse(center, radius, radius)
    if symbol == "ring":
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.BACKDROP))
        painter.drawEllipse(center, radius / 2, radius / 2)
