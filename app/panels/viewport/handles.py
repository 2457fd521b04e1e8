"""Paints the handles of the selected node and of its masks over the picture, and lets them be dragged."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from qtpy.QtCore import QLineF, QPointF, QRectF, Qt
from qtpy.QtGui import QColor, QMouseEvent, QPainter, QPainterPath, QPainterPathStroker, QPen, QPolygonF

from ...editor.preview.preview import Preview
from ...editor.session.gizmo import Gizmo, Grip
from ...editor.session.masks import masks_of
from ...editor.session.session import Session
from ...graph.nodes.node import Node
from ...graph.nodes.redrawing import Rect
from .. import theme
from .tool import Placing

_REACH = 9  # how near to a handle a press must be, in pixels
_MARGIN = 8  # a handle that would be out of sight waits this far inside the widget's edge
_SHADOW = QColor(0, 0, 0, 170)


@dataclass
class _Drag:
    node_id: str
    gizmo: Gizmo  # as it was at the press
    grip: Grip
    last: QPointF
    moved: complex = 0


class Handles:
    """The viewport's tool for the parameters that declare a `handle`. A drag is one undo step, and sets keys."""

    def __init__(self, session: Session, preview: Preview) -> None:
        self.are_shown = True
        self._session = session
        self._preview = preview
        self._drag: _Drag | None = None

    def state(self) -> list[tuple[str, Node, Rect | None]]:
        """The nodes whose handles are shown: each one's id, its present values, and where it was last drawn."""
        session, last_frame = self._session, self._preview.last_frame
        if not (self.are_shown and session.selection and last_frame) or self._preview.showing.override:
            return []
        ids = session.selection[-1], *masks_of(session.document, session.selection[-1])
        entries = ((node_id, session.document.nodes[node_id]) for node_id in ids)
        return [
            (node_id, entry.node.at(session.time), last_frame.bounds.get(node_id))
            for node_id, entry in entries
            if entry.node and not entry.bypass and any(spec.handle for spec in entry.node.params.values())
        ]

    def gizmos(self, placing: Placing) -> dict[str, Gizmo]:
        aspect = placing.picture.width() / placing.picture.height()
        return {node_id: Gizmo(node, aspect, bounds) for node_id, node, bounds in self.state()}

    def press(self, event: QMouseEvent, placing: Placing) -> bool:
        found = self._found_at(event.position(), placing)
        if found and event.button() == Qt.MouseButton.LeftButton:
            self._drag = _Drag(*found, event.position())
            return True
        if found and event.button() == Qt.MouseButton.RightButton and (values := found[1].without(found[2])):
            self._set(found[0], values)
            return True
        return False

    def move(self, event: QMouseEvent, placing: Placing) -> None:
        if drag := self._drag:
            step, drag.last = (event.position() - drag.last) * theme.drag_speed(event), event.position()
            drag.moved += complex(step.x(), step.y()) / placing.picture.height()
            snap = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
            self._set(drag.node_id, drag.gizmo.dragged(drag.grip, drag.moved, snap=snap))

    def release(self) -> None:
        self._drag = None
        self._session.commit()

    def cancel(self) -> None:
        self._drag = None
        self._session.cancel()

    def cursor_at(self, point: QPointF, placing: Placing) -> Qt.CursorShape | None:
        if (found := self._found_at(point, placing)) is None:
            return None
        return Qt.CursorShape.SizeAllCursor if found[2].kind == "move" else Qt.CursorShape.PointingHandCursor

    def paint(self, painter: QPainter, placing: Placing) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipRect(placing.room)
        painter.setFont(theme.font(11))
        for gizmo in self.gizmos(placing).values():
            for index, outline in enumerate(gizmo.outlines):
                _paint_line(painter, [*map(placing.to_widget, outline)], is_dashed=index > 0)
            for grip in reversed(gizmo.grips):
                at = point_of(grip, placing)
                if grip.kind in ("angle", "feather"):
                    _paint_line(painter, [placing.to_widget(gizmo.origin), at], is_dashed=True, opacity=0.45)
                    _paint_label(painter, at, gizmo.describe(grip), placing.room)
                _paint_grip(painter, at, grip.kind)
        painter.restore()

    def _found_at(self, point: QPointF, placing: Placing) -> tuple[str, Gizmo, Grip] | None:
        """Returns the nearest handle within reach or, on or inside an outline, the one that moves it."""
        gizmos = self.gizmos(placing)
        near = [
            (distance, order, node_id, grip)
            for node_id, gizmo in gizmos.items()
            for order, grip in enumerate(gizmo.grips)
            if (distance := QLineF(point_of(grip, placing), point).length()) <= _REACH
        ]
        if near:
            _, _, node_id, grip = min(near, key=lambda each: each[:2])
            return node_id, gizmos[node_id], grip
        for node_id, gizmo in gizmos.items():
            if gizmo.is_movable and gizmo.outlines and _is_on(gizmo.outlines[0], point, placing):
                return node_id, gizmo, gizmo.grips[-1]
        return None

    def _set(self, node_id: str, values: dict[str, Any]) -> None:
        session = self._session
        if node_id in session.committed.nodes:
            session.preview(session.committed.with_values_at(node_id, session.time, **values))


def point_of(grip: Grip, placing: Placing) -> QPointF:
    """Returns where a handle is painted in the widget."""
    at, room = placing.to_widget(grip.at), placing.room.adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
    return QPointF(min(max(at.x(), room.left()), room.right()), min(max(at.y(), room.top()), room.bottom()))


def _is_on(outline: list[complex], point: QPointF, placing: Placing) -> bool:
    path, stroker = QPainterPath(), QPainterPathStroker()
    path.addPolygon(QPolygonF([*map(placing.to_widget, outline)]))
    stroker.setWidth(2 * _REACH)
    return path.contains(point) or stroker.createStroke(path).contains(point)


def _paint_line(painter: QPainter, points: list[QPointF], *, is_dashed: bool, opacity: float = 1) -> None:
    painter.setOpacity(opacity)
    painter.setPen(QPen(QColor(0, 0, 0, 90), 3))
    painter.drawPolyline(QPolygonF(points))
    painter.setPen(QPen(QColor("white"), 1, Qt.PenStyle.DashLine if is_dashed else Qt.PenStyle.SolidLine))
    painter.drawPolyline(QPolygonF(points))
    painter.setOpacity(1)


def _paint_grip(painter: QPainter, at: QPointF, kind: str) -> None:
    """Paints a handle: a ring to move, a disc to rotate, a diamond to feather, and a square for a size or a corner."""
    painter.setPen(QPen(_SHADOW, 1.5))
    painter.setBrush(QColor(theme.ACCENT if kind in ("angle", "feather") else "white"))
    match kind:
        case "move":
            painter.drawEllipse(at, 6.5, 6.5)
            painter.setBrush(_SHADOW)
            painter.drawEllipse(at, 2, 2)
        case "angle":
            painter.drawEllipse(at, 5.5, 5.5)
        case "feather":
            painter.drawPolygon(theme.diamond(at, 7))
        case "edge":
            painter.drawEllipse(at, 3, 3)
        case _:
            painter.drawRect(QRectF(at - QPointF(4, 4), at + QPointF(4, 4)))


def _paint_label(painter: QPainter, at: QPointF, text: str, room: QRectF) -> None:
    place = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(text) + 8, 16)
    place.moveCenter(at + QPointF((place.width() / 2 + 10) * (1 if at.x() < room.right() - 90 else -1), 0))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(_SHADOW)
    painter.drawRoundedRect(place, 3, 3)
    painter.setPen(QColor(theme.TEXT))
    painter.drawText(place, Qt.AlignmentFlag.AlignCenter, text)
