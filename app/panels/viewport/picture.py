"""The widget that displays the live picture and handles the mouse on it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from qtpy.QtCore import QEvent, QPointF, QRectF, QSizeF, Qt, QTimer, Signal
from qtpy.QtGui import (
    QAction,
    QColor,
    QContextMenuEvent,
    QHelpEvent,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QRegion,
    QResizeEvent,
    QWheelEvent,
)
from qtpy.QtWidgets import QSizePolicy, QToolTip, QWidget

from ...editor.preview.preview import Preview
from ...editor.session import environment, orbit
from ...editor.session.session import Session
from ...inspection.frame_inspector import Pixels
from ...scene.model import Viewpoint
from .. import keyboard, theme
from . import cards
from .eyedropper import Eyedropper
from .handles import Handles
from .painting import paint_checkerboard
from .scene_handles import SceneHandles
from .tool import CLICK_PIXELS, Placing, Tool

ZOOMS = (1, 2, 4, 8, 16)  # screen pixels per picture pixel

_WHEEL_REST_MS = 400  # turns of the wheel closer together than this are one undo step
_WIPE_REACH = 10
_TURN_DEGREES = 360  # of the environment, for a drag across the whole width
_MOST_FILTERED_PIXELS = 1920 * 1080  # during playback; a core filters about 100 million in a second
_ORBIT_KEYS = {
    Qt.Key.Key_Left: (-0.05, 0),
    Qt.Key.Key_Right: (0.05, 0),
    Qt.Key.Key_Up: (0, -0.05),
    Qt.Key.Key_Down: (0, 0.05),
}
_ZOOM_KEYS = {Qt.Key.Key_Plus: 1.12, Qt.Key.Key_Equal: 1.12, Qt.Key.Key_Minus: 1 / 1.12}
_Modifier, _Button = Qt.KeyboardModifier, Qt.MouseButton


class Picture(QWidget):
    """Displays the picture, alone or in an A/B comparison. The mouse moves the camera, pans, zooms and picks.

    A press goes to the eyedropper or to a node's handles first, if one of them takes it.
    """

    pointed = Signal(object)  # the pointer's position in the picture, from 0 to 1
    clicked = Signal()
    edit_wanted = Signal(str)  # the id of a node that an action in the picture has added or set
    menu_wanted = Signal(QPointF)  # for a right click that no tool took, or the menu key

    def __init__(self, session: Session, preview: Preview) -> None:
        super().__init__()
        self.images: list[QImage] = []  # the open document's picture (B), then any comparison side (A)
        self.zoom: int | None = None  # None fits the picture to the widget
        self.wipe = 0.5  # the divider's position, from 0 to 1, with A to its left
        self.side_by_side = False
        self.crosshair: tuple[float, float] | None = None
        self.keys: dict[Qt.Key, QAction] = {}  # they are no shortcuts, so a widget with the focus comes first
        self.mark: QImage | None = None  # the selection's outline, which is laid over the picture
        self.is_card_brief = False  # the picked object's card leaves its material's properties to the inspector
        self.eyedropper = Eyedropper(session, preview)
        self.handles = Handles(session, preview)
        self.scene_handles = SceneHandles(session, preview)
        self._tools: tuple[Tool, ...] = self.eyedropper, self.handles, self.scene_handles
        self._tool: Tool | None = None  # the one that took the press in progress
        self._session = session
        self._preview = preview
        self._pictures: object = None  # keeps alive the memory that `images` point into
        self._instead: list[Pixels] = []
        self._reduced: dict[int, QImage] = {}
        self._overlaid: object = None
        self._center = QPointF(0.5, 0.5)  # the picture's point at the centre when zoomed in
        self._click: QPointF | None = None  # a press that has not yet become a drag
        self._pointer: QPointF | None = None
        self._wiping = False
        self._wheel_turn = 0.0
        self._wheel_timer = QTimer(self, singleShot=True, interval=_WHEEL_REST_MS)
        self._wheel_timer.timeout.connect(session.commit)
        self.eyedropper.changed.connect(self._eyedropper_changed)
        keyboard.make_reachable(self, "Picture")
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def refresh(self) -> None:
        preview = self._preview
        preview.pacer.refresh_rate = self.screen().refreshRate()
        self.eyedropper.refresh()
        handles = self.handles.state(), self.scene_handles.state()
        overlaid = preview.faults, preview.found("pick"), preview.progress, handles
        if (pictures := self._instead or preview.pictures) is not self._pictures:
            self.images, self._pictures, self._reduced = [*map(theme.image_of, pictures)], pictures, {}
        elif overlaid == self._overlaid:
            return
        self._overlaid = overlaid
        self.update()

    def show_instead(self, pixels: Pixels | None) -> None:
        """Shows an image of the picture's size in its place, such as an error map. None brings the picture back."""
        if pixels is not next(iter(self._instead), None):
            self._instead = [] if pixels is None else [pixels]
            self.refresh()

    def set_zoom(self, zoom: int | None) -> None:
        self.zoom = zoom
        self._preview.show(actual_pixels=zoom is not None)
        self.update()

    def set_side_by_side(self, on: bool) -> None:
        self.side_by_side = on
        self.update()

    def place_of(self, index: int) -> QRectF:
        """Returns the rectangle that an image is painted in.

        It starts on a whole device pixel, and an image that was rendered to fit is not scaled at all.
        """
        ratio, cell = self.devicePixelRatioF(), self._cell_of(index)
        room, size = cell.size() * ratio, QSizeF(self.images[index].size()) * self._preview.divisor
        scale = self.zoom or min(room.width() / size.width(), room.height() / size.height())
        size *= 1 if 1 <= scale < 1.01 else scale

        def start(room: float, side: float, center: float) -> float:
            return (room - side) // 2 if side <= room else min(max(room / 2 - center * side, room - side), 0) // 1

        corner = QPointF(
            start(room.width(), size.width(), self._center.x()), start(room.height(), size.height(), self._center.y())
        )
        return QRectF((corner + QPointF(round(cell.left() * ratio), 0)) / ratio, size / ratio)

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, preview = QPainter(self), self._preview
        if not self.images:
            painter.fillRect(self.rect(), QColor(theme.BACKDROP))
        for index in range(len(self.images)):
            self._paint_image(painter, index)
        if self.mark and len(self.images) == 1:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(self.place_of(0), self.mark)
        area = QRectF(self.rect()).adjusted(12, 10, -12, -10)
        if len(self.images) > 1:
            cards.paint_divider(painter, QRectF(self.rect()), self._divider(), has_grip=not self.side_by_side)
        if self.images and self.crosshair:
            place = self.place_of(0)
            cards.paint_crosshair(
                painter,
                place.topLeft() + QPointF(self.crosshair[0] * place.width(), self.crosshair[1] * place.height()),
            )
        if preview.progress:  # beneath the handles, which stay in use meanwhile
            cards.paint_progress(painter, area, preview.progress)
        tools: list[Tool] = [self.eyedropper] if self.eyedropper.hint else [self.scene_handles, self.handles]
        for tool in tools if self.images else ():
            tool.paint(painter, self.placing())
        if self.eyedropper.hint:
            cards.paint_hint(painter, area, self.eyedropper.hint)
        self._paint_cards(painter, area)

    def _paint_cards(self, painter: QPainter, area: QRectF) -> None:
        preview = self._preview
        cards.paint_legend(
            painter, area, preview.showing.view.overlay, preview.last_frame.findings if preview.last_frame else ()
        )
        if picked := preview.found("pick"):
            cards.paint_picked(painter, area, replace(picked, properties=()) if self.is_card_brief else picked)
        if preview.progress:
            return
        if preview.faults:
            cards.paint_faults(painter, area, preview.faults, has_picture=bool(self.images))
        elif not self.images:
            theme.paint_hint(painter, self.rect(), "Drawing the first frame…")

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._report_size()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DevicePixelRatioChange:
            self._report_size()
        elif isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self._zoom(1 + event.value(), event)
            return True
        elif isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip and self.images:
            tip = self.scene_handles.tip_at(QPointF(event.pos()), self.placing())
            QToolTip.showText(event.globalPos(), theme.tooltip(tip), self)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._tool:
            return
        if self.images and (self.eyedropper.hint or not self._is_on_wipe(event.position())):
            self._tool = next((tool for tool in self._tools if tool.press(event, self.placing())), None)
            if self._tool:
                return
        self._pointer, is_left = event.position(), event.button() == _Button.LeftButton
        self._wiping = is_left and self._is_on_wipe(event.position())
        self._click = None if self._wiping else self._pointer

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        if self._tool:
            self._tool.move(event, self.placing())
            self.update()
        elif self._pointer is None:
            self.setCursor(self._cursor_at(at))
            if place := self._within(at):
                self.pointed.emit(place)
        elif self._click is None or (at - self._click).manhattanLength() >= CLICK_PIXELS:
            moved, self._pointer, self._click = at - self._pointer, at, None
            self._drag(event, moved)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._tool:
            tool, self._tool = self._tool, None
            tool.release()
            self.update()
        elif self._pointer is not None:
            self._pointer = None
            self._session.commit()
            if self._click is not None and event.button() == _Button.RightButton:
                self.menu_wanted.emit(self._click)
            elif self._click is not None and event.button() == _Button.LeftButton:
                place = self._within(self._click)
                self._preview.want("pick", place, wanted=place is not None)
                self.clicked.emit()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        """Ignores the mouse's, which some platforms send at the press, before it is known not to be a pan."""
        if event.reason() != QContextMenuEvent.Reason.Mouse:
            self.menu_wanted.emit(QPointF(event.pos()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and (self._tool or self.eyedropper.hint):
            tool, self._tool = self._tool or self.eyedropper, None
            tool.cancel()
        elif event.key() == Qt.Key.Key_Escape and self._pointer is not None:
            self._pointer = None
            self._session.cancel()
        elif event.key() == Qt.Key.Key_Escape and self._preview.found("pick"):
            self._preview.want("pick", wanted=False)
        elif event.modifiers() & _Modifier.AltModifier and (step := _ORBIT_KEYS.get(Qt.Key(event.key()))):
            self._nudge(*step, pans=bool(event.modifiers() & _Modifier.ShiftModifier))
        elif factor := _ZOOM_KEYS.get(Qt.Key(event.key())):
            self._move_camera(lambda view: orbit.zoomed(view, factor))
            self._session.commit()
        else:
            event.setAccepted(self.run_key(event))

    def _nudge(self, x: float, y: float, *, pans: bool) -> None:
        """Does what a short drag does, for the keyboard. The distance is in the widget's heights."""
        if self._preview.camera:
            self._move_camera(lambda view: (orbit.panned if pans else orbit.orbited)(view, x, y))
            self._session.commit()
        elif self.images:
            self._pan(QPointF(x, y) * -self.height())
            self.update()

    def run_key(self, event: QKeyEvent) -> bool:
        """Triggers the action that `keys` has for a key press, and returns whether there is one."""
        action = None if event.modifiers() & ~_Modifier.KeypadModifier else self.keys.get(Qt.Key(event.key()))
        if action:
            action.trigger()
        return action is not None

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom(1.12 ** (event.angleDelta().y() / 120), event)

    def placing(self) -> Placing:
        """Returns where the open document's picture is seen, for the tools."""
        room = self._cell_of(0)
        room.setLeft(self._divider() if len(self.images) > 1 else 0)
        return Placing(self.place_of(0), room, is_idle=not (self._preview.camera or self.zoom))

    def shows(self, point: QPointF) -> bool:
        """Returns whether a point in the widget lies in a picture."""
        return self._within(point) is not None

    def _cursor_at(self, point: QPointF) -> Qt.CursorShape:
        if self._is_on_wipe(point) and not self.eyedropper.hint:
            return Qt.CursorShape.SplitHCursor
        cursors = (tool.cursor_at(point, self.placing()) for tool in self._tools if self.images)
        return next((cursor for cursor in cursors if cursor is not None), Qt.CursorShape.ArrowCursor)

    def _eyedropper_changed(self) -> None:
        if self.eyedropper.hint:
            self.setFocus()  # so that Escape ends it
        else:
            self.unsetCursor()
        self.update()

    def _paint_image(self, painter: QPainter, index: int) -> None:
        image, place = self.images[index], self.place_of(index)
        size = (place.size() * self.devicePixelRatioF()).toSize()
        scale = size.width() / image.width()
        # The painter's bilinear filter skips pixels, and so aliases, but only it is fast enough for playback.
        if scale < 0.7 and not self._preview.playing:
            if index not in self._reduced or self._reduced[index].size() != size:
                self._reduced[index] = image.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
            image = self._reduced[index]
        painter.save()
        clip = self._cell_of(index) if self.side_by_side or not index else QRectF(0, 0, self._divider(), self.height())
        last_frame, backdrop = self._preview.last_frame, QRegion(clip.toRect() if index else self.rect())
        if not index and last_frame and not last_frame.is_transparent:  # filling 4K takes half as long as drawing it
            backdrop -= QRegion(place.intersected(clip).toAlignedRect().adjusted(1, 1, -1, -1))
        painter.setClipRegion(backdrop)
        painter.fillRect(self.rect(), QColor(theme.BACKDROP))
        painter.setClipRect(clip)
        if last_frame and last_frame.is_transparent:
            paint_checkerboard(painter, place)
        is_smooth = self._preview.divisor > 1 or not (self.zoom or scale >= 2)
        is_too_slow = self._preview.playing and scale < 1 and size.width() * size.height() > _MOST_FILTERED_PIXELS
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, is_smooth and not is_too_slow)
        painter.drawImage(place, image)
        painter.restore()

    def _cell_of(self, index: int) -> QRectF:
        """Returns the part of the widget that an image may use: half when side by side, and otherwise all."""
        if self.side_by_side and len(self.images) > 1:
            return QRectF(0 if index else self.width() // 2, 0, max(self.width() // 2, 1), self.height())
        return QRectF(self.rect())

    def _divider(self) -> float:
        return self.width() // 2 if self.side_by_side else round(self.wipe * self.width())

    def _is_on_wipe(self, point: QPointF) -> bool:
        return len(self.images) > 1 and not self.side_by_side and abs(point.x() - self._divider()) <= _WIPE_REACH

    def _within(self, point: QPointF) -> tuple[float, float] | None:
        """Converts a point in the widget to a position in the picture, from 0 to 1, or None if it is outside."""
        if not self.images:
            return None
        place = self.place_of(0 if self._cell_of(0).contains(point) else -1)
        x, y = (point.x() - place.left()) / place.width(), (point.y() - place.top()) / place.height()
        return (x, y) if 0 <= x < 1 and 0 <= y < 1 else None

    def _drag(self, event: QMouseEvent, moved: QPointF) -> None:
        if self._wiping:
            self.wipe = min(max(event.position().x() / self.width(), 0), 1)
        elif self._preview.camera and event.modifiers() == _Modifier.ControlModifier | _Modifier.ShiftModifier:
            session = self._session
            session.preview(
                environment.turned(session.document, _TURN_DEGREES * moved.x() / self.width(), session.time)
            )
        elif self.images and (event.modifiers() & _Modifier.ControlModifier or not self._preview.camera):
            self._pan(moved)
        else:
            pans = event.buttons() != _Button.LeftButton or bool(event.modifiers() & _Modifier.ShiftModifier)
            step = moved / max(self.height(), 1)
            self._wheel_timer.stop()
            self._move_camera(lambda view: (orbit.panned if pans else orbit.orbited)(view, step.x(), step.y()))
        self.update()

    def _pan(self, moved: QPointF) -> None:
        def slid(center: float, by: float, room: float, side: float) -> float:
            edge = min(room / side, 1) / 2
            return min(max(center, edge), 1 - edge) - by / side

        place, cell, center = self.place_of(0), self._cell_of(0), self._center
        self._center = QPointF(
            slid(center.x(), moved.x(), cell.width(), place.width()),
            slid(center.y(), moved.y(), cell.height(), place.height()),
        )

    def _zoom(self, factor: float, event: QWheelEvent | QNativeGestureEvent) -> None:
        """Dollies the camera or, with Ctrl or without a camera, magnifies the picture around the pointer."""
        if self._preview.camera and not event.modifiers() & _Modifier.ControlModifier:
            self._move_camera(lambda view: orbit.zoomed(view, factor))
            if self._pointer is None:
                self._wheel_timer.start()
            return
        self._wheel_turn += factor - 1
        if abs(self._wheel_turn) > 0.1 and self.images:
            zooms, under = [None, *ZOOMS], self._within(event.position())
            step, self._wheel_turn = 1 if self._wheel_turn > 0 else -1, 0
            self.set_zoom(zooms[min(max(zooms.index(self.zoom) + step, 0), len(ZOOMS))])
            if under:
                place, offset = self.place_of(0), self._cell_of(0).center() - event.position()
                self._center = QPointF(under[0] + offset.x() / place.width(), under[1] + offset.y() / place.height())

    def _move_camera(self, move: Callable[[Viewpoint], Viewpoint]) -> None:
        session, camera = self._session, self._preview.camera
        if camera and session.shot:
            shown = session.document, camera[0], session.shot
            session.preview(
                orbit.with_camera_moved(*shown, move(orbit.current_viewpoint(*shown, session.time)), session.time)
            )

    def _report_size(self) -> None:
        ratio = self.devicePixelRatioF()
        self._preview.resize((int(self.width() * ratio), int(self.height() * ratio)))
