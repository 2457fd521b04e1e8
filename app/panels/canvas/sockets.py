"""How each kind of port looks. Kinds differ in shape as well as in colour."""

from __future__ import annotations

from functools import lru_cache
from math import ceil
from typing import Literal

from qtpy.QtCore import QPointF, QRectF, Qt
from qtpy.QtGui import QColor, QPainter, QPen, QPixmap, QPolygonF

from ...graph.nodes.ports import ANY, COLOR, MASK, MATTE, Kind
from .. import theme
from .items import blank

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
    """Paints a port, on whole pixels of the display."""
    scale, reach = painter.device().devicePixelRatioF(), ceil(1.6 * radius)
    corner = QPointF(round(center.x() * scale), round(center.y() * scale)) / scale - QPointF(reach, reach)
    painter.drawPixmap(corner, _picture(color_of(kind), symbol_of(kind), radius, reach, scale, is_viewed))


@lru_cache(maxsize=128)
def _picture(color: str, symbol: Symbol, radius: float, reach: int, scale: float, is_viewed: bool) -> QPixmap:
    picture, center = blank(2 * reach, 2 * reach, scale), QPointF(reach, reach)
    painter = QPainter(picture)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(QColor(theme.TEXT), radius / 2.5) if is_viewed else QPen(QColor(theme.BACKDROP), 1))
    painter.setBrush(QColor(color))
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
    painter.end()
    return picture
