"""Paints the handles of the selected node and of its masks over the picture, and lets them be dragged."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

from qtpy.QtCore import QLineF, QPointF, Qt
from qtpy.QtGui import QMouseEvent, QPainter, QPainterPath, QPainterPathStroker, QPolygonF

from ...editor.preview.preview import Preview
from ...editor.session.gizmo import Gizmo, Grip
from ...editor.session.masks import masks_of
from ...editor.session.session import Session
from ...graph.nodes.node import Node
from ...graph.nodes.redrawing import Rect
from .. import theme
from .painting import REACH, paint_grip, paint_label, paint_line
from .tool import Placing

_MARGIN = 8  # a handle that would be out of sight waits this far inside the widget's edge
_Modifier = Qt.KeyboardModifier


class Shown(NamedTuple):
    """A node whose handles are shown."""

    node_id: str
    gizmo: Gizmo
    placing: Placing  # of the node's own picture


@dataclass
class _Drag:
    shown: Shown  # as it was at the press
    grip: Grip | None  # None while the shape is drawn anew
    last: QPointF
    stroke: list[complex]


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
            if entry.node and not entry.bypass and any(spec.has_picture_handle for spec in entry.node.params.values())
        ]

    def shown(self, placing: Placing) -> list[Shown]:
        return [
            Shown(node_id, Gizmo(node, placing.aspect, bounds), placing.of_node(self._session, self._preview, node_id))
            for node_id, node, bounds in self.state()
        ]

    def press(self, event: QMouseEvent, placing: Placing) -> bool:
        at, is_left = event.position(), event.button() == Qt.MouseButton.LeftButton
        shown, grip = self._found_at(at, placing, forces_drawing=bool(event.modifiers() & _Modifier.AltModifier))
        if shown and is_left:
            self._drag = _Drag(shown, grip, at, [shown.placing.from_widget(at)])
            return True
        if shown and grip and event.button() == Qt.MouseButton.RightButton and (values := shown.gizmo.without(grip)):
            self._set(shown.node_id, values)
            return True
        return False

    def move(self, event: QMouseEvent, placing: Placing) -> None:
        if (drag := self._drag) is None:
            return
        node_id, gizmo, own = drag.shown
        step = (own.from_widget(event.position()) - own.from_widget(drag.last)) * theme.drag_speed(event)
        drag.last = event.position()
        drag.stroke.append(drag.stroke[-1] + step)
        snap = bool(event.modifiers() & _Modifier.ControlModifier)
        if drag.grip:
            self._set(node_id, gizmo.dragged(drag.grip, drag.stroke[-1] - drag.stroke[0], snap=snap))
        elif values := gizmo.drawn(drag.stroke, snap=snap):
            self._set(node_id, values)

    def release(self) -> None:
        self._drag = None
        self._session.commit()

    def cancel(self) -> None:
        self._drag = None
        self._session.cancel()

    def cursor_at(self, point: QPointF, placing: Placing) -> Qt.CursorShape | None:
        shown, grip = self._found_at(point, placing)
        if grip is None:
            return Qt.CursorShape.CrossCursor if shown else None
        return Qt.CursorShape.SizeAllCursor if grip.kind == "move" else Qt.CursorShape.PointingHandCursor

    def paint(self, painter: QPainter, placing: Placing) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipRect(placing.room)
        painter.setFont(theme.font(11))
        for _, gizmo, own in self.shown(placing):
            lines = [QPolygonF([*map(own.to_widget, outline)]) for outline in gizmo.outlines]
            if len(lines) == 1 and gizmo.feather:
                lines += _widened(
                    lines[0], QLineF(own.to_widget(0), own.to_widget(gizmo.feather)).length()
                ).toSubpathPolygons()
            for index, line in enumerate(lines):
                paint_line(painter, line, is_dashed=index > 0)
            for grip in reversed(gizmo.grips):
                at = point_of(grip, own)
                if grip.kind in ("angle", "feather"):
                    paint_line(painter, QPolygonF([own.to_widget(gizmo.origin), at]), is_dashed=True, opacity=0.45)
                    paint_label(painter, at, gizmo.describe(grip), placing.room)
                painter.setOpacity(1 if at == own.to_widget(grip.at) else 0.6)  # so that one at the edge stands apart
                paint_grip(painter, at, grip.kind)
                painter.setOpacity(1)
        painter.restore()

    def _found_at(
        self, point: QPointF, placing: Placing, forces_drawing: bool = False
    ) -> tuple[Shown | None, Grip | None]:
        """Returns what a press would take: the nearest handle within reach, or an outline's handle that moves it.

        Away from those it is the selected node without a handle, if it can be drawn anew and a drag has no other use.
        """
        shown = self.shown(placing) if placing.room.contains(point) else []
        near = [
            (distance, order, each, grip)
            for each in shown
            for order, grip in enumerate(each.gizmo.grips)
            if (distance := QLineF(point_of(grip, each.placing), point).length()) <= REACH
        ]
        drawable = next(
            (each for each in shown[:1] if each.node_id == self._session.selection[-1] and each.gizmo.is_drawable), None
        )
        if drawable and forces_drawing:
            return drawable, None
        if near:
            return min(near, key=lambda each: each[:2])[2:]
        for each in (each for each in shown if each.gizmo.is_movable and each.gizmo.outlines):
            if _widened(QPolygonF([*map(each.placing.to_widget, each.gizmo.outlines[0])]), REACH).contains(point):
                return each, each.gizmo.grips[-1]
        return drawable if placing.is_idle else None, None

    def _set(self, node_id: str, values: dict[str, Any]) -> None:
        session = self._session
        if node_id in session.committed.nodes:
            session.preview(session.committed.with_values_at(node_id, session.time, **values))


def point_of(grip: Grip, placing: Placing) -> QPointF:
    """Returns where a handle is painted in the widget."""
    at, room = placing.to_widget(grip.at), placing.room.adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
    return QPointF(min(max(at.x(), room.left()), room.right()), min(max(at.y(), room.top()), room.bottom()))


def _widened(line: QPolygonF, by: float) -> QPainterPath:
    """Returns the area that is inside a line or within a distance of it."""
    path, stroker = QPainterPath(), QPainterPathStroker()
    path.addPolygon(line)
    stroker.setWidth(2 * by)
    stroker.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    stroker.setCapStyle(Qt.PenCapStyle.RoundCap)
    return stroker.createStroke(path).simplified().united(path)
