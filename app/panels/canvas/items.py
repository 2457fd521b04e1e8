"""The graphics items for nodes and wires. They handle no input, and hold only what they were last told to show."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from qtpy.QtCore import QPointF, QRectF, Qt
from qtpy.QtGui import QColor, QPainter, QPainterPath, QPainterPathStroker, QPen, QPixmap
from qtpy.QtWidgets import (
    QGraphicsItem,
    QGraphicsPathItem,
    QGraphicsPixmapItem,
    QGraphicsRectItem,
    QStyleOptionGraphicsItem,
    QWidget,
)

from ...editor.layout.placement import FOOTER, HEADER, ROW, THUMBNAIL_ROW, WIDTH, Shape
from ...editor.preview.timing_log import NodeTime
from ...graph.document.model import Position
from ...graph.nodes.node import Node
from ...graph.nodes.ports import Port
from .. import theme

_PORT_RADIUS = 4.5
_OVERVIEW_ZOOM = 0.62  # below this zoom, port names would be unreadable, and a larger title takes their room
_SMALLEST_TEXT_ZOOM = 0.2
_HOT = QColor("#c2412d")
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_CENTER = Qt.AlignmentFlag.AlignCenter


@dataclass(frozen=True)
class NodeLook:
    """Everything that determines how a node is painted."""

    title: str
    node_type: type[Node] | None
    shape: Shape
    selected: bool = False
    state: str = ""  # "bypassed", "unused", "skipped" or empty
    mark: str | None = None  # the colour that flags an error or a warning, if the node has one
    tooltip: str = ""
    keyed: bool = False  # the node has keyframes
    viewed: str | None = None  # the output that the viewport shows
    time: NodeTime | None = None
    heat: float = 0  # the node's cost as a fraction of the costliest node's, or 0 if tinting is off
    has_thumbnail: bool = False
    is_group: bool = False  # a closed group, which is drawn as a stack of cards

    @property
    def footer(self) -> str:
        """The text at the bottom of the node: its state, or else its GPU time."""
        if self.state or self.time is None:
            return self.state
        kind = (
            "over · "
            if self.time.over_budget
            else "fused · "
            if self.time.shared
            else "cached · "
            if self.time.cached
            else ""
        )
        return f"{kind}{theme.milliseconds(self.time.ms)} ms"


def port_of(node_type: type[Node] | None, name: str, *, is_input: bool) -> Port | None:
    return (node_type.inputs if is_input else node_type.outputs).get(name) if node_type else None


def port_color(node_type: type[Node] | None, name: str, *, is_input: bool) -> QColor:
    port = port_of(node_type, name, is_input=is_input)
    return QColor(port.kind.color if port else theme.FAULT)


class NodeItem(QGraphicsRectItem):
    """Paints one node, with less detail when zoomed out.

    It is a QGraphicsRectItem so that Qt knows its bounds: a call into Python for each of 500 items would slow panning.
    """

    def __init__(self, node_id: str, look: NodeLook) -> None:
        super().__init__()
        self.node_id = node_id
        self.look = look
        self.thumbnail = QGraphicsPixmapItem(self)  # a child item, so that a new image does not repaint the node
        self.thumbnail.setTransformationMode(Qt.TransformationMode.SmoothTransformation)
        self.thumbnail.setShapeMode(QGraphicsPixmapItem.ShapeMode.BoundingRectShape)
        self.thumbnail.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self._pixels: NDArray[np.uint8] | None = None
        self.setPen(Qt.PenStyle.NoPen)
        self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self._restyle()

    def show_look(self, look: NodeLook) -> None:
        if look != self.look:
            self.look = look
            self._restyle()

    def show_thumbnail(self, pixels: NDArray[np.uint8] | None) -> None:
        if pixels is not None and not (self._pixels is not None and np.array_equal(pixels, self._pixels)):
            self._pixels = pixels
            self.thumbnail.setPixmap(QPixmap.fromImage(theme.image_of(pixels).copy()))
            self.thumbnail.setOffset(-(pixels.shape[1] // 2), -(pixels.shape[0] // 2))
        if self.look.has_thumbnail != (pixels is not None):
            self.show_look(replace(self.look, has_thumbnail=pixels is not None))

    def body(self) -> QRectF:
        """Returns the node's rectangle in its own coordinates."""
        return QRectF(0, 0, self.look.shape.width, self.look.shape.height + THUMBNAIL_ROW * self.look.has_thumbnail)

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        look, body = self.look, self.body()
        zoom = painter.worldTransform().m11()
        outline = QPainterPath()
        outline.addRoundedRect(body, 6, 6)
        if look.shape.is_point:
            self._paint_point(painter, outline)
            return
        for offset in (6, 3) if look.is_group else ():
            painter.setPen(QPen(QColor(theme.MUTED if offset == 3 else theme.LINE), 1))
            painter.setBrush(QColor(theme.PANEL))
            painter.drawRoundedRect(body.adjusted(offset, -offset, -offset, -offset), 6, 6)
        title_color = look.node_type.traits.category.color if look.node_type else theme.LINE
        painter.fillPath(outline, QColor(theme.PANEL if look.state else theme.RAISED))
        painter.save()
        painter.setClipRect(QRectF(0, 0, WIDTH, HEADER - 2 if zoom >= _OVERVIEW_ZOOM else HEADER + 8))
        painter.fillPath(outline, QColor(theme.RAISED if look.state else title_color))
        painter.restore()
        painter.fillPath(outline, QColor(_HOT.red(), _HOT.green(), _HOT.blue(), round(230 * look.heat)))
        edge = look.mark or (theme.ACCENT if look.selected else None)
        painter.strokePath(
            outline, QPen(QColor(edge or theme.LINE), 3 if look.mark and look.selected else 2 if edge else 1)
        )
        ink = theme.MUTED if look.state else theme.TEXT
        is_over = look.time is not None and look.time.over_budget
        time_ink = theme.FAULT if is_over and look.heat < 0.3 else theme.TEXT if look.heat else theme.MUTED
        if zoom < _SMALLEST_TEXT_ZOOM:
            return
        (self._write_in_full if zoom >= _OVERVIEW_ZOOM else self._write_large)(painter, ink, time_ink)
        self._paint_ports(painter, ink if zoom >= _OVERVIEW_ZOOM else None)

    def _paint_point(self, painter: QPainter, outline: QPainterPath) -> None:
        look = self.look
        edge = look.mark or (theme.ACCENT if look.selected else None)
        painter.fillPath(outline, port_color(look.node_type, look.shape.outputs[0], is_input=False).darker(220))
        painter.strokePath(outline, QPen(QColor(edge or theme.LINE), 2 if edge else 1))
        self._paint_ports(painter, None)

    def _write_in_full(self, painter: QPainter, ink: str, time_ink: str) -> None:
        look = self.look
        painter.setFont(theme.font(13, bold=True))
        _write(
            painter, QRectF(9, 0, WIDTH - (30 if look.mark or look.keyed else 16), HEADER - 2), look.title, ink, _LEFT
        )
        if look.mark:
            _write(painter, QRectF(0, 0, WIDTH - 9, HEADER - 2), "!", look.mark, _RIGHT)
        elif look.keyed:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.ACCENT))
            painter.drawPolygon(theme.diamond(QPointF(WIDTH - 12, HEADER / 2 - 1), 4.5))
        painter.setFont(theme.font(11))
        _write(painter, QRectF(6, self.body().bottom() - FOOTER, WIDTH - 14, FOOTER - 2), look.footer, time_ink, _RIGHT)

    def _write_large(self, painter: QPainter, ink: str, time_ink: str) -> None:
        look = self.look
        painter.setFont(theme.font(22))
        _write(painter, QRectF(2, 0, WIDTH - 4, HEADER + 8), look.title, look.mark or ink, _CENTER)
        painter.setFont(theme.font(20))
        brief = look.state or (f"{theme.milliseconds(look.time.ms)} ms" if look.time else "")
        _write(painter, QRectF(6, self.body().bottom() - FOOTER - 2, WIDTH - 12, FOOTER + 2), brief, time_ink, _CENTER)

    def _paint_ports(self, painter: QPainter, ink: str | None) -> None:
        shape, metrics = self.look.shape, painter.fontMetrics()
        for is_input, names, facing in ((True, shape.inputs, shape.outputs), (False, shape.outputs, shape.inputs)):
            for row, name in enumerate(names):
                x, y = shape.input_at(name) if is_input else shape.output_at(name)
                is_viewed = not is_input and name == self.look.viewed
                if ink:
                    opposite = metrics.horizontalAdvance(facing[row]) + 4 if row < len(facing) else 0
                    room = max(WIDTH - 18 - opposite, WIDTH / 2 - 11)
                    area = QRectF(9 if is_input else WIDTH - 9 - room, y - ROW / 2, room, ROW)
                    _write(painter, area, name, theme.ACCENT if is_viewed else ink, _LEFT if is_input else _RIGHT)
                painter.setPen(QPen(QColor(theme.TEXT), 2) if is_viewed else QPen(QColor(theme.BACKDROP), 1))
                painter.setBrush(port_color(self.look.node_type, name, is_input=is_input))
                painter.drawEllipse(QPointF(x, y), _PORT_RADIUS + is_viewed, _PORT_RADIUS + is_viewed)

    def _restyle(self) -> None:
        self.setRect(self.body().adjusted(-7, -8 if self.look.is_group else -3, 7, 3))
        self.thumbnail.setVisible(self.look.has_thumbnail)
        self.thumbnail.setPos(WIDTH // 2, self.look.shape.height - FOOTER + THUMBNAIL_ROW // 2)
        self.setZValue(2 if self.look.selected else 1)
        self.setOpacity(0.6 if self.look.state == "unused" and not (self.look.selected or self.look.mark) else 1)
        self.setToolTip(theme.tooltip(self.look.tooltip))
        self.update()


def _write(painter: QPainter, area: QRectF, text: str, color: str, alignment: Qt.AlignmentFlag) -> None:
    painter.setPen(QColor(color))
    line = " ".join(text[:200].split())
    painter.drawText(
        area, alignment, painter.fontMetrics().elidedText(line, Qt.TextElideMode.ElideRight, int(area.width()))
    )


class WireItem(QGraphicsPathItem):
    """Paints one wire as a chain of Bézier curves through its waypoints."""

    def __init__(self) -> None:
        super().__init__()
        self.points: list[Position] = []
        self._shown: tuple[object, ...] = ()

    def show_wire(self, points: list[Position], color: QColor, *, strong: bool) -> None:
        if (points, color, strong) == self._shown:
            return
        self._shown, self.points = (points, color, strong), points
        path = QPainterPath(QPointF(*points[0]))
        for (x0, y0), (x1, y1) in pairwise(points):
            pull = (x1 - x0) / 2.5 if x1 > x0 else 60
            path.cubicTo(x0 + pull, y0, x1 - pull, y1, x1, y1)
        self.setPath(path)
        self.setPen(QPen(color, 2.4 if strong else 1.6))
        self.setOpacity(1 if strong else 0.62)

    def crosses(self, area: QRectF | QPainterPath) -> bool:
        """Returns whether the wire's line intersects `area`. Qt's own test would count the area under the curve too."""
        return QPainterPathStroker().createStroke(self.path()).intersects(area)
