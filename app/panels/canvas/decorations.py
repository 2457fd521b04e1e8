"""What lies behind the nodes: backdrops, the bands around fused passes, and feedback loops."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from zlib import crc32

from qtpy.QtCore import QPointF, QRectF, Qt
from qtpy.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF, QTransform

from ...editor.layout.placement import BACKDROP_HEADER
from ...graph.document.group import Rect
from ...graph.nodes.ports import COLOR
from .. import theme
from .items import WireItem
from .lettering import Face, font_of, one_line, rise_of, scaled, typeset, width_of

GRIP = 18  # the side of the corner by which a backdrop is resized

_BAND = 7
_LONGEST_BAND = 400  # a band along a longer wire would pass behind the nodes of other passes
_CAPTION_ZOOM = 0.44  # below this zoom, bands and loops have no captions, and bands have square corners
_LOOP = 22  # the height of a feedback loop


class Band:
    """The band that encloses the nodes and wires of one fused pass."""

    def __init__(self, bodies: Sequence[QRectF], wires: Iterable[WireItem]) -> None:
        self.rects = [body.adjusted(-_BAND, -_BAND, _BAND, _BAND) for body in bodies]
        self.links = [wire.path() for wire in wires if wire.extent[2] - wire.extent[0] < _LONGEST_BAND]
        self.bounds = QRectF()
        for rect in (*self.rects, *(link.controlPointRect() for link in self.links)):
            self.bounds = self.bounds.united(rect.adjusted(-2 * _BAND, -40, 60, 2 * _BAND))


class Decorations:
    """The decorations of one level of a graph, in the diagram's coordinates."""

    def __init__(self, backdrops: Mapping[str, Rect], bands: Sequence[Band], looped: Sequence[QRectF]) -> None:
        """`looped` are the bodies of the nodes that read their own result from the previous frame."""
        by_size = sorted(backdrops.items(), key=lambda item: -item[1][2] * item[1][3])
        self.backdrops = [(label, QRectF(*place)) for label, place in by_size]  # smaller ones lie on top
        self.bands, self.looped = bands, looped

    def about(self, point: QPointF) -> str:
        """The tooltip at a point."""
        if any(QRectF(body.left(), body.top() - 36, body.width(), 36).contains(point) for body in self.looped):
            return "This node reads its own result of the last frame."
        if any(rect.contains(point) for band in self.bands for rect in band.rects):
            return "These nodes are fused into one pass."
        headers = (
            label
            for label, rect in reversed(self.backdrops)
            if rect.contains(point) and point.y() < rect.top() + BACKDROP_HEADER
        )
        return next(headers, "")

    def paint(self, painter: QPainter, area: QRectF, view: QTransform) -> None:
        """Paints those within `area` of the diagram. `view` leads from the diagram to the screen."""
        zoom = view.m11()
        bands = [band for band in self.bands if band.bounds.intersects(area)]
        looped = [body for body in self.looped if body.adjusted(0, -40, 0, 0).intersects(area)]
        for label, rect in self.backdrops:
            if rect.intersects(area):
                _paint_backdrop(painter, label, view.mapRect(rect), zoom)
        painter.setTransform(view)
        _paint_bands(painter, bands, zoom)
        for body in looped:
            _paint_loop(painter, body, zoom)
        painter.resetTransform()

    def paint_captions(self, painter: QPainter, area: QRectF, view: QTransform) -> None:
        """Paints the captions of bands and loops, which go over the wires."""
        if (zoom := view.m11()) >= _CAPTION_ZOOM:
            face = Face(scaled(12, zoom))
            for band in (band for band in self.bands if band.bounds.intersects(area)):
                _write(
                    painter, "one fused pass", face, "#6fb5c0", view.map(band.rects[0].topLeft() + QPointF(_BAND, -13))
                )
            width = width_of("last frame", face)
            for body in (body for body in self.looped if body.adjusted(0, -40, 0, 0).intersects(area)):
                at = view.map(QPointF(body.center().x(), body.top() - _LOOP - 7)) - QPointF(width / 2, 0)
                ground = QRectF(at.x() - 2, at.y() - face.pixels / 2, width + 4, face.pixels)
                painter.fillRect(ground.toRect(), QColor(theme.BACKDROP))
                _write(painter, "last frame", face, theme.MUTED, at)


def _paint_backdrop(painter: QPainter, label: str, rect: QRectF, zoom: float) -> None:
    """Paints a labelled rectangle with a resize grip, in a hue hashed from the label."""
    hue, corner, grip = crc32(label.encode(errors="replace")) % 360, rect.bottomRight(), 0.7 * GRIP * zoom
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(QPen(QColor.fromHsv(hue, 70, 84), 0))
    painter.setBrush(QColor.fromHsv(hue, 70, 44))
    painter.drawRect(rect)
    painter.setBrush(painter.pen().color())
    painter.drawPolygon(QPolygonF([corner, corner - QPointF(grip, 0), corner - QPointF(0, grip)]))
    face, header = Face(max(scaled(20, zoom), 11)), BACKDROP_HEADER * zoom
    line = one_line(" ".join(label[:200].split()), face, rect.width() - 20 * zoom)
    # Far out, the label has no room in the header, and stands above it.
    middle = header / 2 if header >= face.pixels else -0.7 * face.pixels
    _write(painter, line.text, face, theme.TEXT, rect.topLeft() + QPointF(10 * zoom, middle))


def _paint_bands(painter: QPainter, bands: Sequence[Band], zoom: float) -> None:
    # The bands are so faint that their edges need no antialiasing, which would take five times as long.
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.FUSED))
    pen = QPen(QColor(theme.FUSED), 4 * _BAND)
    for band in bands:
        if zoom < _CAPTION_ZOOM:
            painter.drawRects(band.rects)
            continue
        for rect in band.rects:
            painter.drawRoundedRect(rect, 10, 10)
        for link in band.links:
            painter.strokePath(link, pen)


def _paint_loop(painter: QPainter, body: QRectF, zoom: float) -> None:
    start, end = body.topRight() - QPointF(14, 0), body.topLeft() + QPointF(14, -2)
    loop = QPainterPath(start)
    loop.cubicTo(start - QPointF(0, _LOOP), end - QPointF(0, _LOOP), end)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.strokePath(loop, QPen(QColor(COLOR.color), max(1.6, 0.8 / zoom), Qt.PenStyle.DashLine))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(COLOR.color))
    painter.drawPolygon(QPolygonF([end + QPointF(x, y) for x, y in ((0, 2), (-3, -8), (7, -5))]))


def _write(painter: QPainter, text: str, face: Face, color: str, left_middle: QPointF) -> None:
    painter.setFont(font_of(face))
    painter.setPen(QColor(color))
    painter.drawStaticText(round(left_middle.x()), round(left_middle.y() - rise_of(face)), typeset(text, face))
