"""Paints an icon for each node that has a position in the 3D scene, such as a light, and the selected one's handles."""

from __future__ import annotations

import cmath
import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from qtpy.QtCore import QLineF, QPointF, QRectF, Qt
from qtpy.QtGui import QColor, QMouseEvent, QPainter, QPen, QPolygonF

from ...editor.preview.preview import Preview
from ...editor.session.orbit import current_viewpoint
from ...editor.session.scene_gizmo import Constraint, Projection, SceneGizmo, SceneGrip
from ...editor.session.session import Session
from ...graph.nodes.node import Node
from ...media.color import linear_to_srgb
from ...scene.model import Viewpoint
from .. import theme
from . import cards
from .painting import REACH, SHADOW, paint_grip, paint_label, paint_line
from .tool import CLICK_PIXELS, Placing

_ICON_RADIUS = 11  # in pixels
_MARGIN = 16  # a handle that would be out of sight waits this far inside the picture's edge
_AXIS_COLORS = "#f0645f", "#7bd06a", "#5f9df0"
_HINT = "Ctrl keeps to an axis. Alt or the right button orbits the target. Shift is finer."
_Modifier, _Button = Qt.KeyboardModifier, Qt.MouseButton


class Marker(NamedTuple):
    """A handle as it is shown."""

    node_id: str
    gizmo: SceneGizmo
    grip: SceneGrip
    at: QPointF  # in the widget
    is_at_edge: bool  # it is really out of sight


@dataclass
class _Drag:
    marker: Marker  # as it was at the press
    last: QPointF
    by: complex = 0
    constraint: Constraint | None = None  # None until the pointer has moved


class SceneHandles:
    """The viewport's tool for handles in the 3D scene. A press selects, and a drag is one undo step and sets keys."""

    def __init__(self, session: Session, preview: Preview) -> None:
        self.are_shown = True
        self._session = session
        self._preview = preview
        self._drag: _Drag | None = None

    def state(self) -> tuple[Viewpoint, dict[str, Node], tuple[str, ...]] | None:
        """What is painted, if anything: the viewpoint, the present values of each node by id, and the selection."""
        session, preview = self._session, self._preview
        document, camera, shot = session.document, preview.camera, session.shot
        if not (self.are_shown and camera and shot) or preview.showing.override:
            return None
        nodes = {
            node_id: entry.node.at(session.time)
            for node_id, entry in document.nodes.items()
            if entry.node and entry.inputs and entry.node.param_with("position")
            if not any(document.nodes[each].bypass for each in (node_id, *document.around(node_id)))
        }
        if not nodes:
            return None
        # In playback the time runs ahead of the picture, whereas an orbit shows at once, if need be as a warp.
        view = shot.viewpoint if preview.playing else current_viewpoint(document, camera[0], shot, session.time)
        return view, nodes, session.selection

    def markers(self, placing: Placing) -> list[Marker]:
        """Every node's position and the selected nodes' other handles, in the order in which they are painted."""
        if (state := self.state()) is None:
            return []
        (view, nodes, selection), own = state, self._own(placing)
        projection, markers = Projection(view, placing.aspect), list[Marker]()
        room = (placing.picture & placing.room).adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
        for node_id in sorted(nodes, key=selection.__contains__):
            gizmo = SceneGizmo(nodes[node_id], projection)
            position, *others = gizmo.grips
            for grip in (*(others if node_id in selection else ()), position):
                at = own.to_widget(projection.place_of(grip.point))
                if room.contains(at):
                    markers.append(Marker(node_id, gizmo, grip, at, False))
                elif grip.kind in ("position", "target"):
                    taken = [each.at for each in markers if each.is_at_edge]
                    markers.append(Marker(node_id, gizmo, grip, _at_edge(at, room, taken), True))
        return markers

    def press(self, event: QMouseEvent, placing: Placing) -> bool:
        marker = self._found_at(event.position(), placing)
        if marker is None or event.button() not in (_Button.LeftButton, _Button.RightButton):
            return False
        self._drag = _Drag(marker, event.position())
        if marker.node_id not in self._session.selection:
            self._session.select([marker.node_id])
        return True

    def move(self, event: QMouseEvent, placing: Placing) -> None:
        session, drag, at, own = self._session, self._drag, event.position(), self._own(placing)
        if drag is None or (drag.constraint is None and (at - drag.last).manhattanLength() < CLICK_PIXELS):
            return
        drag.by += (own.from_widget(at) - own.from_widget(drag.last)) * theme.drag_speed(event)
        orbits = event.modifiers() & _Modifier.AltModifier or event.buttons() & _Button.RightButton
        drag.constraint = "axis" if event.modifiers() & _Modifier.ControlModifier else "orbit" if orbits else "plane"
        drag.last, (node_id, gizmo, grip, *_) = at, drag.marker
        if node_id in session.committed.nodes:
            values = gizmo.dragged(grip, drag.by, drag.constraint)
            session.preview(session.committed.with_values_at(node_id, session.time, **values))

    def release(self) -> None:
        self._drag = None
        self._session.commit()

    def cancel(self) -> None:
        self._drag = None
        self._session.cancel()

    def cursor_at(self, point: QPointF, placing: Placing) -> Qt.CursorShape | None:
        if (marker := self._found_at(point, placing)) is None:
            return None
        moves = marker.grip.kind in ("position", "target")
        return Qt.CursorShape.SizeAllCursor if moves else Qt.CursorShape.PointingHandCursor

    def tip_at(self, point: QPointF, placing: Placing) -> str:
        """Returns the tooltip of the icon or the target at a point, or nothing if there is none."""
        marker = self._found_at(point, placing)
        if marker is None or marker.grip.kind not in ("position", "target"):
            return ""
        name = marker.node_id if marker.grip.kind == "position" else f"The target of {marker.node_id}"
        return f"{name} is outside the picture, in this direction. Zoom out to see it." if marker.is_at_edge else name

    def paint(self, painter: QPainter, placing: Placing) -> None:
        if (state := self.state()) is None:
            return
        (view, nodes, selection), own, markers = state, self._own(placing), self.markers(placing)
        room, drag = placing.picture & placing.room, self._drag if self._drag and self._drag.constraint else None
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipRect(room)
        painter.setFont(theme.font(11))
        for gizmo in (each.gizmo for each in markers if each.node_id in selection and each.grip.kind == "position"):
            for segments, is_dashed in ((gizmo.aim, True), (gizmo.outline, False)):
                for line in _polylines(segments, own):
                    paint_line(painter, line, is_dashed=is_dashed, opacity=0.6 if is_dashed else 0.85)
        if drag and drag.constraint == "axis" and drag.marker.grip.kind in ("position", "target"):
            _paint_axis(painter, drag, Projection(view, placing.aspect), own)
        for marker in markers:
            node_id, gizmo, grip, at, _ = marker
            if grip.kind == "position":
                _paint_icon(painter, marker, _color_of(nodes[node_id]), room, is_selected=node_id in selection)
            else:
                paint_grip(painter, at, {"target": "move", "roll": "angle"}.get(grip.kind, "size"))
            if grip.kind == "position" and node_id in selection and not drag:
                label = f"{node_id} (out of view)" if marker.is_at_edge else node_id
                paint_label(painter, at, label, room, gap=_ICON_RADIUS + 5)
            elif drag and node_id == drag.marker.node_id and grip.kind == drag.marker.grip.kind != "position":
                paint_label(painter, at, gizmo.describe(grip), room)
        if drag and drag.marker.grip.kind == "position":
            cards.paint_hint(painter, room.adjusted(12, 10, -12, -10), _HINT)
        painter.restore()

    def _own(self, placing: Placing) -> Placing:
        """The placing of the camera's picture, which later nodes may have moved."""
        camera = self._preview.camera
        return placing.of_node(self._session, self._preview, camera[0]) if camera else placing

    def _found_at(self, point: QPointF, placing: Placing) -> Marker | None:
        """Returns the handle that a press would take. Of two in one place, it is the one that is painted on top."""
        near = [
            (round(distance / 3), -order, marker)
            for order, marker in enumerate(self.markers(placing))
            if (distance := QLineF(marker.at, point).length()) <= max(REACH, _ICON_RADIUS + 1)
        ]
        return min(near, key=lambda each: each[:2])[2] if near else None


def _at_edge(at: QPointF, room: QRectF, taken: list[QPointF]) -> QPointF:
    """Returns where the line from the middle of the room to a point leaves it, or the nearest free place."""
    offset = complex(at.x() - room.center().x(), at.y() - room.center().y())
    for step in range(64):
        way = offset * cmath.rect(1, 0.03 * step * (-1) ** step)
        way /= max(abs(way.real) / max(room.width(), 1), abs(way.imag) / max(room.height(), 1)) * 2 or 1
        at = room.center() + QPointF(way.real, way.imag)
        if all(QLineF(at, other).length() > 2 * _ICON_RADIUS for other in taken):
            break
    return at


def _polylines(segments: list[tuple[complex, complex]], placing: Placing) -> list[QPolygonF]:
    """Joins segments that follow on from each other, so that their shadows do not overlap."""
    lines: list[list[complex]] = []
    for start, end in segments:
        if lines and cmath.isclose(lines[-1][-1], start):
            lines[-1].append(end)
        else:
            lines.append([start, end])
    return [QPolygonF([*map(placing.to_widget, line)]) for line in lines]


def _color_of(node: Node) -> QColor:
    """Returns a node's first colour at full brightness, or white."""
    rgb = np.array(next((node.value_of(name) for name, spec in node.params.items() if spec.kind == "color"), (1, 1, 1)))
    return QColor.fromRgbF(*linear_to_srgb(rgb / rgb.max()).clip(0, 1).tolist()) if rgb.any() else QColor(theme.MUTED)


def _paint_axis(painter: QPainter, drag: _Drag, projection: Projection, placing: Placing) -> None:
    _, gizmo, grip, *_ = drag.marker
    axis = gizmo.axis_for(grip, drag.by)
    painter.setPen(QPen(QColor(_AXIS_COLORS[axis.argmax()]), 1.5))
    ends = grip.point + np.outer([-20, 20], axis) * projection.height_at(grip.point)
    for line in _polylines(projection.lines(ends), placing):
        painter.drawPolyline(line)


def _paint_icon(painter: QPainter, marker: Marker, color: QColor, room: QRectF, *, is_selected: bool) -> None:
    """Paints a disc with a sign of the node's shape. At the picture's edge it has a tip that points outward."""
    rim = QColor(theme.ACCENT) if is_selected else QColor(255, 255, 255, 110)
    painter.save()
    painter.translate(marker.at)
    if marker.is_at_edge:
        painter.save()
        painter.rotate(-QLineF(room.center(), marker.at).angle())
        painter.setPen(QPen(SHADOW, 1))
        painter.setBrush(QColor(theme.ACCENT if is_selected else "white"))
        painter.drawPolygon([QPointF(_ICON_RADIUS + x, y) for x, y in ((0, -4), (5, 0), (0, 4))])
        painter.restore()
    painter.setPen(QPen(rim, 1.8 if is_selected else 1))
    painter.setBrush(SHADOW)
    painter.drawEllipse(QPointF(), _ICON_RADIUS, _ICON_RADIUS)
    painter.setPen(QPen(color, 1.2, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
    painter.setBrush(color)
    match marker.gizmo.shape:
        case "point":
            painter.drawEllipse(QPointF(), 2.2, 2.2)
            rays = [cmath.rect(1, turn * math.pi / 4) for turn in range(8)]
            painter.drawLines([QLineF(5 * ray.real, 5 * ray.imag, 7 * ray.real, 7 * ray.imag) for ray in rays])
        case "cone":
            painter.drawPolygon([QPointF(*corner) for corner in ((-1, -6), (1, -6), (3.5, 0), (-3.5, 0))])
            painter.drawLines([QLineF(3.5 * x, 2.8, 4.8 * x, 6) for x in (-1, 0, 1)])
        case "rectangle":
            painter.drawRect(QRectF(-5, -5, 10, 4.5))
            painter.drawLines([QLineF(x, 2.5, x, 6) for x in (-4, 0, 4)])
        case "arrow":
            painter.drawLines([QLineF(x + 2, -5, x - 2, 5) for x in (-4, 0, 4)])
    painter.restore()
