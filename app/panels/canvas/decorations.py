"""The graphics items behind the nodes: backdrops, the bands around fused passes, and feedback loops."""

from __future__ import annotations

from collections.abc import Iterable
from zlib import crc32

from qtpy.QtCore import QPointF, QRectF, Qt
from qtpy.QtGui import QColor, QFontMetrics, QPainterPath, QPainterPathStroker, QPen
from qtpy.QtWidgets import QGraphicsItem, QGraphicsPathItem, QGraphicsRectItem, QGraphicsSimpleTextItem

from ...editor.layout.placement import BACKDROP_HEADER
from ...graph.document.group import Rect
from ...graph.nodes.ports import COLOR
from .. import theme

GRIP = 18  # the side of the corner by which a backdrop is resized

_BAND = 7
_LONGEST_BAND = 400  # a band along a longer wire would pass behind the nodes of other passes


def _caption(parent: QGraphicsItem, text: str, pixels: int, color: str, at: QPointF) -> None:
    caption = QGraphicsSimpleTextItem(text, parent)
    caption.setFont(theme.font(pixels))
    caption.setBrush(QColor(color))
    caption.setPos(at)
    caption.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)


def backdrop_item(label: str, place: Rect) -> QGraphicsItem:
    """Creates a backdrop: a labelled rectangle with a resize grip, in a hue hashed from the label."""
    rect, hue = QRectF(*place), crc32(label.encode(errors="replace")) % 360
    item = QGraphicsRectItem(rect)
    item.setBrush(QColor.fromHsv(hue, 70, 44))
    item.setPen(QPen(QColor.fromHsv(hue, 70, 84), 0))
    item.setZValue(-2 - rect.width() * rect.height() / 1e14)  # smaller backdrops lie on top of larger ones
    shown = QFontMetrics(theme.font(20)).elidedText(
        " ".join(label[:200].split()), Qt.TextElideMode.ElideRight, int(rect.width() - 20)
    )
    _caption(item, shown, 20, theme.TEXT, rect.topLeft() + QPointF(10, (BACKDROP_HEADER - 24) / 2))
    grip = QPainterPath(rect.bottomRight())
    grip.lineTo(rect.bottomRight() - QPointF(GRIP * 0.7, 0))
    grip.lineTo(rect.bottomRight() - QPointF(0, GRIP * 0.7))
    corner = QGraphicsPathItem(grip, item)
    corner.setBrush(item.pen().color())
    corner.setPen(Qt.PenStyle.NoPen)
    return item


def run_item(bodies: list[QRectF], wires: Iterable[QPainterPath]) -> QGraphicsItem:
    """Creates the band that encloses the nodes and wires of one fused pass."""
    item = QGraphicsPathItem()
    stroker = QPainterPathStroker()
    stroker.setWidth(4 * _BAND)
    parts = [stroker.createStroke(wire) for wire in wires if wire.boundingRect().width() < _LONGEST_BAND]
    for body in bodies:
        parts.append(QPainterPath())
        parts[-1].addRoundedRect(body.adjusted(-_BAND, -_BAND, _BAND, _BAND), 10, 10)
    for part in parts:
        piece = QGraphicsPathItem(part, item)
        piece.setBrush(QColor(theme.FUSED))
        piece.setPen(Qt.PenStyle.NoPen)
        piece.setToolTip(theme.tooltip("These nodes are fused into one pass."))
    _caption(item, "one fused pass", 13, "#6fb5c0", bodies[0].topLeft() - QPointF(0, _BAND + 18))
    item.setZValue(-1)
    return item


def history_item(body: QRectF) -> QGraphicsItem:
    """Creates the looping arrow above a node that reads its own result from the previous frame."""
    start, end = body.topRight() - QPointF(14, 0), body.topLeft() + QPointF(14, -2)
    loop = QPainterPath(start)
    loop.cubicTo(start - QPointF(0, 22), end - QPointF(0, 22), end)
    item = QGraphicsPathItem(loop)
    item.setPen(QPen(QColor(COLOR.color), 1.6, Qt.PenStyle.DashLine))
    head = QPainterPath(end + QPointF(0, 2))
    head.lineTo(end + QPointF(-3, -8))
    head.lineTo(end + QPointF(7, -5))
    arrow = QGraphicsPathItem(head, item)
    arrow.setBrush(item.pen().color())
    arrow.setPen(Qt.PenStyle.NoPen)
    _caption(item, "last frame", 13, theme.MUTED, body.topLeft() + QPointF(30, -36))
    item.setToolTip(theme.tooltip("This node reads its own result of the last frame."))
    return item
