"""Nodes and wires as they are painted. They take no input and keep no state but what they were last told to show."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

from qtpy.QtCore import QPointF, QRectF, Qt
from qtpy.QtGui import QColor, QPainter, QPainterPath, QPainterPathStroker, QPen
from qtpy.QtWidgets import QGraphicsItem, QGraphicsPathItem, QStyleOptionGraphicsItem, QWidget

from ...editor.layout import FOOTER, HEADER, ROW, WIDTH, Shape
from ...graph.document import Position
from ...graph.node import Node
from .. import theme

_PORT_RADIUS = 4.5
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True)
class NodeLook:
    title: str
    node_type: type[Node] | None
    shape: Shape
    footer: str
    selected: bool
    idle: bool  # bypassed, or not needed for the picture
    mark: str | None  # the colour of a fault or a doubt
    tooltip: str


def port_color(node_type: type[Node] | None, name: str, *, is_input: bool) -> QColor:
    port = (node_type.inputs if is_input else node_type.outputs).get(name) if node_type else None
    return QColor(theme.PORT_COLORS[port.kind.family] if port else theme.FAULT)


class NodeItem(QGraphicsItem):
    def __init__(self, node_id: str, look: NodeLook) -> None:
        super().__init__()
        self.node_id = node_id
        self.look = look
        self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self._restyle()

    def show_look(self, look: NodeLook) -> None:
        if look != self.look:
            self.prepareGeometryChange()
            self.look = look
            self._restyle()

    def body(self) -> QRectF:
        return QRectF(0, 0, WIDTH, self.look.shape.height)

    def boundingRect(self) -> QRectF:
        return self.body().adjusted(-7, -3, 7, 3)

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        look, body = self.look, self.body()
        outline = QPainterPath()
        outline.addRoundedRect(body, 6, 6)
        header = QPainterPath()
        header.addRect(0, 0, WIDTH, HEADER - 2)
        family = theme.FAMILY_COLORS.get(look.node_type.family, theme.LINE) if look.node_type else theme.LINE
        painter.fillPath(outline, QColor(theme.PANEL if look.idle else theme.RAISED))
        painter.fillPath(outline.intersected(header), QColor(theme.RAISED if look.idle else family))
        edge = look.mark or (theme.ACCENT if look.selected else None)
        painter.strokePath(
            outline, QPen(QColor(edge or theme.LINE), 3 if look.mark and look.selected else 2 if edge else 1)
        )

        ink = theme.MUTED if look.idle else theme.TEXT
        painter.setFont(theme.font(13, bold=True))
        _write(painter, QRectF(9, 0, WIDTH - (30 if look.mark else 16), HEADER - 2), look.title, ink, _LEFT)
        if look.mark:
            _write(painter, QRectF(0, 0, WIDTH - 9, HEADER - 2), "!", look.mark, _RIGHT)
        painter.setFont(theme.font(11))
        _write(painter, QRectF(8, body.bottom() - FOOTER, WIDTH - 16, FOOTER - 2), look.footer, theme.MUTED, _RIGHT)
        self._paint_ports(painter, ink)

    def _paint_ports(self, painter: QPainter, ink: str) -> None:
        shape, metrics = self.look.shape, painter.fontMetrics()
        for is_input, names, facing in ((True, shape.inputs, shape.outputs), (False, shape.outputs, shape.inputs)):
            for row, name in enumerate(names):
                x, y = shape.input_at(name) if is_input else shape.output_at(name)
                opposite = metrics.horizontalAdvance(facing[row]) + 4 if row < len(facing) else 0
                room = max(WIDTH - 18 - opposite, WIDTH / 2 - 11)
                area = QRectF(9 if is_input else WIDTH - 9 - room, y - ROW / 2, room, ROW)
                _write(painter, area, name, ink, _LEFT if is_input else _RIGHT)
                painter.setPen(QPen(QColor(theme.BACKDROP), 1))
                painter.setBrush(port_color(self.look.node_type, name, is_input=is_input))
                painter.drawEllipse(QPointF(x, y), _PORT_RADIUS, _PORT_RADIUS)

    def _restyle(self) -> None:
        self.setZValue(2 if self.look.selected else 1)
        self.setToolTip(theme.tooltip(self.look.tooltip))
        self.update()


def _write(painter: QPainter, area: QRectF, text: str, color: str, alignment: Qt.AlignmentFlag) -> None:
    painter.setPen(QColor(color))
    line = " ".join(text[:200].split())
    painter.drawText(
        area, alignment, painter.fontMetrics().elidedText(line, Qt.TextElideMode.ElideRight, int(area.width()))
    )


class WireItem(QGraphicsPathItem):
    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[object, ...] = ()

    def show_wire(self, points: list[Position], color: QColor, *, strong: bool) -> None:
        if (points, color, strong) == self._shown:
            return
        self._shown = points, color, strong
        path = QPainterPath(QPointF(*points[0]))
        for (x0, y0), (x1, y1) in pairwise(points):
            pull = (x1 - x0) / 2.5 if x1 > x0 else 60
            path.cubicTo(x0 + pull, y0, x1 - pull, y1, x1, y1)
        self.setPath(path)
        self.setPen(QPen(color, 2.4 if strong else 1.6))
        self.setOpacity(1 if strong else 0.62)

    def crosses(self, area: QRectF) -> bool:
        """Qt's own test would count the whole area under the curve."""
        return QPainterPathStroker().createStroke(self.path()).intersects(area)
