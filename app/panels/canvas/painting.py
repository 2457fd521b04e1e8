"""Paints the nodes and wires of a diagram, with less detail when it is zoomed out.

There is no graphics item for each node, as a zoom would discard every item's cache. Instead, each repaint draws one
layer after another at the screen's own scale, from a few shared pictures and from text that keeps its layout.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

from qtpy.QtCore import QRect, QRectF, Qt
from qtpy.QtGui import QColor, QPainter, QPen, QPixmap, QTransform

from ...editor.layout.placement import FOOTER, HEADER, THUMBNAIL_ROW, WIDTH
from ...graph.nodes.ports import Kind
from ...graph.nodes.traits import Role
from .. import theme
from ..icons import icon
from .cards import DETAIL_ZOOM, Card, card_of, margin_at, mixed, paint_card, picture_of
from .items import NodeItem, NodeLook, WireItem, blank, extent_of
from .lettering import SMALLEST, Face, Line, fitted, font_of, one_line, rise_of, scaled, typeset, width_of
from .sockets import color_of, is_mask

LEGIBLE_ZOOM = 0.44  # the least zoom at which titles can be read in full
_PORTS_ZOOM = 0.38  # below this zoom, nodes are plain blocks
_TITLE_ZOOM = 0.33  # below this zoom, only a few nodes have their names, beside them

_UNSHARED_ZOOM = 1.3  # above this zoom, so few nodes are in view that pictures of cards would not pay
_SMALL_GRAPH = 100  # with more nodes or wires, a graph that is zoomed out has coarse thumbnails or hairlines
_MOST_TAGS, _TAG_WIDTH = 8, 120
_MOST_PICTURES = 256


class _Placed(NamedTuple):
    """A node in view, with its top left corner in pixels."""

    item: NodeItem
    card: Card
    x: int
    y: int


class NodePainter:
    """Paints nodes, and keeps the pictures of their cards for as long as the zoom stays the same."""

    def __init__(self) -> None:
        self._cards: dict[str, tuple[NodeLook, Card]] = {}  # by node id
        self._pictures: dict[tuple[Card, tuple[int, int]], QPixmap] = {}
        self._zoom = self._scale = 0.0

    def paint(self, painter: QPainter, nodes: Collection[NodeItem], area: QRectF, view: QTransform) -> None:
        """Paints the nodes within `area` of the diagram. `view` leads from the diagram to the screen."""
        zoom, scale = view.m11(), painter.device().devicePixelRatioF()
        if (zoom, scale) != (self._zoom, self._scale) or len(self._pictures) > _MOST_PICTURES:
            self._zoom, self._scale, self._pictures = zoom, scale, {}
        if len(self._cards) > 2 * len(nodes):
            self._cards = {}
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        placed = self._placed(nodes, area, view)
        for layer in _layers(placed, zoom):
            self._paint_blocks(painter, layer) if zoom < _PORTS_ZOOM else self._paint_cards(painter, layer)
            self._paint_thumbnails(painter, layer, is_small=len(nodes) <= _SMALL_GRAPH)
            if zoom >= _TITLE_ZOOM:
                self._write(painter, layer)
        self._paint_badges(painter, placed)
        if zoom < _TITLE_ZOOM:
            self._paint_tags(painter, nodes, view)

    def _placed(self, nodes: Collection[NodeItem], area: QRectF, view: QTransform) -> list[_Placed]:
        zoom, dx, dy = self._zoom, round(view.dx()), round(view.dy())
        reach = 20 + 20 / zoom  # for ports, badges and a raised title bar
        left, top, right, bottom = area.left() - reach, area.top() - reach, area.right() + reach, area.bottom() + reach
        placed = []
        for item in nodes:
            (x, y), look = item.position, item.look
            if left - WIDTH < x < right and top - look.height < y < bottom:
                known = self._cards.get(item.node_id)
                if known is None or known[0] is not look:
                    known = self._cards[item.node_id] = look, card_of(look)
                placed.append(_Placed(item, known[1], round(x * zoom) + dx, round(y * zoom) + dy))
        return placed

    def _paint_blocks(self, painter: QPainter, placed: Sequence[_Placed]) -> None:
        zoom, layers = self._zoom, [defaultdict[str, list[QRect]](list) for _ in range(4)]
        outlines, marks, bodies, headers = layers
        bar = _tall_bar(zoom) if zoom >= _TITLE_ZOOM else max(round(1.7 * HEADER * zoom), 2)
        for _, card, x, y in placed:
            width, height = max(round(card.shape.width * zoom), 2), max(round(card.height * zoom), 2)
            bodies[card.body].append(QRect(x, y, width, height))
            headers[card.header].append(QRect(x, y, width, min(bar, height)))
            if card.is_selected:
                outlines[theme.TEXT].append(QRect(x - 2, y - 2, width + 4, height + 4))
            if card.mark:
                marks[card.mark].append(QRect(x - 1, y - 1, width + 2, height + 2))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(Qt.PenStyle.NoPen)
        for color, rects in (each for layer in layers for each in layer.items()):
            painter.setBrush(QColor(color))
            painter.drawRects(rects)

    def _paint_cards(self, painter: QPainter, placed: Sequence[_Placed]) -> None:
        zoom, margin = self._zoom, margin_at(self._zoom)
        for item, card, x, y in placed:
            bar = (0, 0) if card.shape.is_point else _title(item.look.title, zoom)[1]
            if zoom > _UNSHARED_ZOOM:
                painter.translate(x, y)
                paint_card(painter, card, zoom, bar)
                painter.resetTransform()
                continue
            if (picture := self._pictures.get((card, bar))) is None:
                picture = self._pictures[card, bar] = picture_of(card, zoom, bar, self._scale)
            painter.drawPixmap(x - margin, y - margin + bar[0], picture)

    def _write(self, painter: QPainter, placed: Sequence[_Placed]) -> None:
        """Writes titles and footers, all those of one face and colour together."""
        zoom, footer = self._zoom, Face(scaled(11 if self._zoom >= DETAIL_ZOOM else 17, self._zoom))
        texts: dict[tuple[Face, str], list[tuple[int, int, str]]] = defaultdict(list)
        for item, card, x, y in (each for each in placed if not each.card.shape.is_point):
            face, _, lines = _title(item.look.title, zoom)
            texts[face, card.ink] += [(x + left, y + top, text) for left, top, text in lines]
            if zoom >= LEGIBLE_ZOOM and item.look.footer:
                left, top, text = _footer(item.look, footer, zoom)
                texts[footer, _footer_ink(item.look)].append((x + left, y + top, text))
        for (face, ink), written in texts.items():
            painter.setFont(font_of(face))
            painter.setPen(QColor(ink))
            for x, y, text in written:
                painter.drawStaticText(x, y, typeset(text, face))

    def _paint_thumbnails(self, painter: QPainter, placed: Sequence[_Placed], *, is_small: bool) -> None:
        zoom = self._zoom
        bar = _tall_bar(zoom) / zoom if _TITLE_ZOOM <= zoom < LEGIBLE_ZOOM else 0
        rise = THUMBNAIL_ROW / 2 + (FOOTER if zoom >= LEGIBLE_ZOOM else 2)  # far out, the title needs the footer's room
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        # Smoothing takes three times as long for a picture that is under half its size, which tells in a large graph.
        is_smooth = zoom * self._scale > 0.5 or is_small
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, is_smooth)
        for item, card, x, y in placed:
            if (thumbnail := item.thumbnail) is not None:
                width, height = item.thumbnail_size
                top = card.height - rise - height / 2
                if top < bar < top + height:
                    width, height, top = width * (top + height - bar) / height, top + height - bar, bar
                left = (WIDTH - width) / 2
                painter.drawPixmap(
                    x + round(left * zoom), y + round(top * zoom), round(width * zoom), round(height * zoom), thumbnail
                )
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)

    def _paint_badges(self, painter: QPainter, placed: Sequence[_Placed]) -> None:
        """Paints each node's badges along its top edge, from the right. Far out, there is room for only one."""
        zoom, side = self._zoom, max(round(20 * self._zoom), 16)
        for item, card, x, y in placed:
            if badges := item.look.badges:
                width = round(card.shape.width * zoom)
                top = _title(item.look.title, zoom)[1][0] if zoom >= DETAIL_ZOOM and not card.shape.is_point else 0
                for index, (name, color) in enumerate(badges[: max(width // side, 1)], 1):
                    picture = _badge(name, color, side, self._scale)
                    painter.drawPixmap(x + width + 2 - index * side, y + top - round(0.8 * side), picture)

    def _paint_tags(self, painter: QPainter, nodes: Collection[NodeItem], view: QTransform) -> None:
        """Names the nodes that are worth finding, above them: the selected ones, faulty ones, and the two ends."""
        tagged = sorted((item for item in nodes if _is_landmark(item.look)), key=lambda item: not item.look.selected)
        face, taken = Face(11), list[QRect]()
        painter.setFont(font_of(face))
        painter.setPen(QColor(theme.TEXT))
        for item in tagged[:_MOST_TAGS]:
            line, corner = one_line(" ".join(item.look.title[:80].split()), face, _TAG_WIDTH), view.map(item.pos())
            tag = QRect(
                round(corner.x()) - 2, round(corner.y()) - 18 - 10 * bool(item.look.badges), round(line.width) + 8, 15
            )
            if not any(map(tag.intersects, taken)):
                taken.append(tag)
                painter.fillRect(tag, QColor(theme.LINE))
                painter.drawStaticText(tag.x() + 4, round(tag.y() + 7.5 - rise_of(face)), typeset(line.text, face))


def paint_wires(painter: QPainter, wires: Collection[WireItem], area: QRectF, view: QTransform) -> None:
    """Paints the wires within `area` of the diagram, the highlighted ones on top."""
    zoom, scale = view.m11(), painter.device().devicePixelRatioF()
    left, top, right, bottom = extent_of(area.adjusted(-4 / zoom, -4 / zoom, 4 / zoom, 4 / zoom))
    batches: dict[tuple[bool, int], list[WireItem]] = defaultdict(list)
    for wire in wires:
        x0, y0, x1, y1 = wire.extent
        if x0 < right and x1 > left and y0 < bottom and y1 > top:
            batches[wire.is_strong, id(wire.kind)].append(wire)
    painter.setTransform(view)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for (is_strong, _), batch in sorted(batches.items(), key=lambda item: (item[0][0], color_of(item[1][0].kind))):
        pen = wire_pen(batch[0].kind, zoom, is_strong=is_strong)
        if zoom < DETAIL_ZOOM and len(wires) > _SMALL_GRAPH:
            pen.setWidthF(0.999 / (zoom * scale))  # Qt has a far quicker way to draw lines of a pixel or less
        for wire in batch:
            painter.strokePath(wire.path(), pen)
    painter.resetTransform()


def wire_pen(kind: Kind | None, zoom: float, *, is_strong: bool) -> QPen:
    """The pen for a wire, in the diagram's coordinates. A mask's wire is dashed."""
    color = color_of(kind) if is_strong else mixed(color_of(kind), theme.BACKDROP, 0.3)
    pen = QPen(QColor(color), max(2.6, 2 / zoom) if is_strong else max(1.6, 1 / zoom))
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    if is_mask(kind):
        pen.setDashPattern([4, 2])
    return pen


def _layers(placed: Sequence[_Placed], zoom: float) -> list[list[_Placed]]:
    """Sorts nodes into layers in which none overlap, as a layer's text and thumbnails lie over all of its cards."""
    layers: list[list[_Placed]] = [[]]
    if zoom < _TITLE_ZOOM:
        return [[each for each in placed if each.card.is_selected is selected] for selected in (False, True)]
    columns: dict[int, list[tuple[float, float, float, int]]] = defaultdict(list)  # left, top, bottom and layer
    for each in sorted(placed, key=lambda each: each.card.is_selected):
        (x, y), depth = each.item.position, 0
        column, bottom = int(x // WIDTH), y + each.card.height
        for near in (column - 1, column, column + 1):
            for left, top, end, layer in columns[near]:
                if top < bottom and y < end and abs(left - x) < WIDTH and layer >= depth:
                    depth = layer + 1
        columns[column].append((x, y, bottom, depth))
        layers += [[]] * (depth == len(layers))
        layers[depth].append(each)
    return layers


@lru_cache(maxsize=1024)
def _title(title: str, zoom: float) -> tuple[Face, tuple[int, int], list[tuple[int, int, str]]]:
    """Lays a title out. Returns its face, the top and the bottom of its bar, and each line's place and text."""
    pixels, is_bold, width, inset, bottom = _title_style(zoom)
    face, lines = fitted(title, pixels, is_bold, width - 2 * (inset or 1))
    pitch, places = face.line_height, []
    top = min(bottom - len(lines) * pitch - 3, 0) if inset else 0  # a second line raises the bar
    y = round((top + bottom - (len(lines) - 1) * pitch) / 2 - rise_of(face))
    for text, taken in lines:
        places.append((inset or round((width - taken) / 2), y, text))
        y += pitch
    return face, (top, bottom), places


@lru_cache(maxsize=1)
def _title_style(zoom: float) -> tuple[int, bool, int, int, int]:
    """A title's size and whether it is bold; and its bar's width, inset (0 for centred text) and bottom."""
    width = round(WIDTH * zoom)
    if zoom >= DETAIL_ZOOM:
        return max(scaled(13, zoom), 10), zoom >= 0.9, width, round(6 * zoom), round((HEADER - 2) * zoom)
    return 11 if zoom >= 0.5 else SMALLEST, False, width, 0, _tall_bar(zoom)


def _tall_bar(zoom: float) -> int:
    """The height of a title bar that holds two lines, in the room of the first port's name."""
    return max(round(1.7 * HEADER * zoom), 2 * Face(SMALLEST).line_height + 1)


def _footer(look: NodeLook, face: Face, zoom: float) -> tuple[int, int, str]:
    """The place and the text of a node's footer, which is brief if it has little room."""
    is_full = zoom >= DETAIL_ZOOM and (width := width_of(look.footer, face)) <= (WIDTH - 12) * zoom
    line = Line(look.footer, width) if is_full else one_line(look.brief_footer, face, WIDTH * zoom)
    left = (WIDTH - 7) * zoom - line.width if zoom >= DETAIL_ZOOM else (WIDTH * zoom - line.width) / 2
    return round(left), round((look.height - FOOTER / 2 - 1) * zoom - rise_of(face)), line.text


def _footer_ink(look: NodeLook) -> str:
    is_over = look.time is not None and look.time.over_budget
    return theme.FAULT if is_over and look.heat < 0.3 else theme.TEXT if look.heat else theme.MUTED


def _is_landmark(look: NodeLook) -> bool:
    role = look.node_type and look.node_type.traits.role
    return look.selected or look.mark is not None or role is Role.INPUT or role is Role.OUTPUT


@lru_cache(maxsize=32)
def _badge(name: str, color: str, side: int, scale: float) -> QPixmap:
    """An icon on a dark disc."""
    picture = blank(side, side, scale)
    painter = QPainter(picture)
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.BACKDROP))
    painter.drawEllipse(0, 0, side, side)
    icon(name, color).paint(painter, 1, 1, side - 2, side - 2)
    painter.end()
    return picture
