"""Paints a node's card: all of it but its title, time and thumbnail. Nodes that look alike share one picture of it."""

from __future__ import annotations

from functools import lru_cache
from math import ceil
from typing import NamedTuple

from qtpy.QtCore import QPointF, QRectF, Qt
from qtpy.QtGui import QColor, QPainter, QPixmap

from ...editor.layout.placement import Shape
from ...graph.nodes.labels import label_of
from ...graph.nodes.ports import Kind
from .. import theme
from .items import NodeLook, blank, kind_of
from .lettering import Face, font_of, one_line, rise_of, scaled, typeset, width_of
from .sockets import color_of, paint_socket

DETAIL_ZOOM = 0.62  # below this zoom, ports have no names, and the title takes their room

_PORT_RADIUS, _CORNER = 4.5, 5
_HOT = QColor("#c2412d")
_HEAT_STEPS = 12


class Card(NamedTuple):
    """What a card shows, at any zoom."""

    shape: Shape
    height: float
    kinds: tuple[tuple[Kind | None, ...], tuple[Kind | None, ...]]  # of the inputs, and of the outputs
    header: str  # a colour, as are `body`, `ink` and `mark`
    body: str
    ink: str
    mark: str | None
    is_selected: bool
    is_group: bool
    viewed: str | None

    def __hash__(self) -> int:
        return hash((self.shape.inputs, self.shape.outputs, self.header, self.body))  # kinds are slow to hash


def card_of(look: NodeLook) -> Card:
    """Returns a node's card. Equal cards are one object, so they are quick to look up."""
    shape, node_type = look.shape, look.node_type
    kinds = (
        tuple(kind_of(node_type, name, is_input=True) for name in shape.inputs),
        tuple(kind_of(node_type, name, is_input=False) for name in shape.outputs),
    )
    header = theme.RAISED if look.state else node_type.traits.category.color if node_type else theme.LINE
    body, ink = (theme.PANEL, theme.MUTED) if look.state else (theme.RAISED, theme.TEXT)
    if shape.is_point:
        header = body = QColor(color_of(kinds[1][0])).darker(220).name()
    elif look.state == "unused":
        header, body = (mixed(color, theme.BACKDROP, 0.4) for color in (header, body))
    elif look.heat:
        share = 0.9 * round(look.heat * _HEAT_STEPS) / _HEAT_STEPS
        header, body = (mixed(color, _HOT.name(), share) for color in (header, body))
    return _shared(
        Card(shape, look.height, kinds, header, body, ink, look.mark, look.selected, look.is_group, look.viewed)
    )


@lru_cache(maxsize=1024)
def _shared(card: Card) -> Card:
    return card


@lru_cache(maxsize=1024)
def mixed(color: str, other: str, share: float) -> str:
    """Returns `color` with a share of `other` in it."""
    first, second = (bytes.fromhex(code[1:]) for code in (color, other))
    return "#" + bytes(round(a + (b - a) * share) for a, b in zip(first, second, strict=True)).hex()


def margin_at(zoom: float) -> int:
    """The pixels by which a card's ports and outline reach beyond its body."""
    return ceil(7 * zoom) + 3


def picture_of(card: Card, zoom: float, bar: tuple[int, int], scale: float) -> QPixmap:
    """Returns a picture of a card, with a margin, for a display of this scale. `bar` is as for `paint_card`."""
    margin = margin_at(zoom)
    width, height = card.shape.width * zoom + 2 * margin, card.height * zoom + 2 * margin - bar[0]
    picture = blank(width, height, scale)
    painter = QPainter(picture)
    painter.translate(margin, margin - bar[0])
    paint_card(painter, card, zoom, bar)
    painter.end()
    return picture


def paint_card(painter: QPainter, card: Card, zoom: float, bar: tuple[int, int]) -> None:
    """Paints a card at the origin. `bar` is the top and the bottom of its title bar, which may start higher."""
    width, corner = round(card.shape.width * zoom), _CORNER * zoom
    body = QRectF(0, bar[0], width, round(card.height * zoom) - bar[0])
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for depth, color in ((2, theme.LINE), (1, theme.MUTED)) if card.is_group else ():
        offset = depth * max(round(3 * zoom), 2)
        painter.setPen(QColor(color))
        painter.setBrush(QColor(theme.PANEL))
        painter.drawRoundedRect(
            QRectF(offset + 0.5, bar[0] - offset + 0.5, width - 2 * offset - 1, 2 * offset), corner, corner
        )
    painter.setPen(Qt.PenStyle.NoPen)
    # Each edge is a larger rectangle behind the next, as filling is far quicker than stroking.
    rings = [(2 + bool(card.mark), theme.TEXT)] if card.is_selected else []
    rings += [(2 - card.is_selected, card.mark)] if card.mark else [(1 - card.is_selected, theme.LINE)]
    for reach, color in (*rings, (0, card.body)):
        painter.setBrush(QColor(color))
        painter.drawRoundedRect(body.adjusted(-reach, -reach, reach, reach), corner + reach, corner + reach)
    if not card.shape.is_point:
        painter.setBrush(QColor(card.header))
        painter.drawRoundedRect(QRectF(0, bar[0], width, min(4 * corner, bar[1] - bar[0])), corner, corner)
        lower = bar[0] + ceil(corner)
        painter.fillRect(0, lower, width, bar[1] - lower, QColor(card.header))
    _paint_ports(painter, card, zoom)
    if zoom >= DETAIL_ZOOM and not card.shape.is_point:
        _name_ports(painter, card, zoom)


def _paint_ports(painter: QPainter, card: Card, zoom: float) -> None:
    shape, radius = card.shape, max(_PORT_RADIUS * zoom, min(3.2, 7 * zoom))
    aside = QPointF(0 if zoom >= DETAIL_ZOOM else radius / 2, 0)  # clear of the title's second line
    for name, kind in zip(shape.inputs, card.kinds[0], strict=True):
        paint_socket(painter, QPointF(*shape.input_at(name)) * zoom - aside, radius, kind, is_viewed=False)
    for name, kind in zip(shape.outputs, card.kinds[1], strict=True):
        paint_socket(
            painter, QPointF(*shape.output_at(name)) * zoom + aside, radius, kind, is_viewed=name == card.viewed
        )


def _name_ports(painter: QPainter, card: Card, zoom: float) -> None:
    shape, pixels, inset = card.shape, scaled(11, zoom), round(8.5 * zoom)
    room = shape.width * zoom - 2 * inset
    rows = range(max(len(shape.inputs), len(shape.outputs)))
    for row in rows:
        left, right = (_port_label(names[row]) if row < len(names) else "" for names in (shape.inputs, shape.outputs))
        face = Face(pixels)
        if width_of(f"{left} {right}", face) > room:
            face = Face(scaled(10, zoom), is_narrow=True)
        painter.setFont(font_of(face))
        y = round(
            (shape.input_at(shape.inputs[row]) if left else shape.output_at(shape.outputs[row]))[1] * zoom
            - rise_of(face)
        )
        for label, facing, is_input in ((left, right, True), (right, left, False)):
            line = one_line(label, face, max(room - width_of(facing, face) - 3 * bool(facing), room / 2 - 1))
            painter.setPen(QColor(card.ink))
            painter.drawStaticText(inset if is_input else round(inset + room - line.width), y, typeset(line.text, face))


@lru_cache(maxsize=1024)
def _port_label(name: str) -> str:
    return label_of(name[:80]) or " "
