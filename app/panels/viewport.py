"""The live picture, the mouse on its camera, and the transport below it."""

from __future__ import annotations

from collections.abc import Callable

from qtpy.QtCore import QEvent, QPointF, QRectF, Qt, QTimer
from qtpy.QtGui import (
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from qtpy.QtWidgets import QHBoxLayout, QPushButton, QSizePolicy, QVBoxLayout, QWidget

from ..editor import orbit
from ..editor.preview import Preview
from ..editor.session import Session
from ..graph.params import Param
from ..graph.preset_file import TIME
from ..graph.presets import with_scene_camera
from ..scene.model import Viewpoint
from . import theme
from .cards import paint_picked, paint_progress
from .number_field import NumberField

_TIME = Param("float", 0.0, TIME.doc, TIME.range, slider=(0, 24), unit="s")
_WHEEL_REST_MS = 400  # turns of the wheel closer together than this are one undo step
_CLICK_PIXELS = 3  # that a hand slips by
_Modifier = Qt.KeyboardModifier


class Picture(QWidget):
    def __init__(self, session: Session, preview: Preview) -> None:
        super().__init__()
        self.image: QImage | None = None
        self._session = session
        self._preview = preview
        self._pixels: object = None  # keeps alive the memory that `image` points into
        self._overlaid: object = None
        self._click: QPointF | None = None  # a press that has not yet become a drag
        self._pointer: QPointF | None = None
        self._wheel_timer = QTimer(self, singleShot=True, interval=_WHEEL_REST_MS)
        self._wheel_timer.timeout.connect(session.commit)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def refresh(self) -> None:
        preview = self._preview
        pixels, overlaid = preview.pixels, (preview.faults, preview.picked, preview.progress)
        if pixels is self._pixels and overlaid == self._overlaid:
            return
        self._overlaid = overlaid
        if pixels is not None and pixels is not self._pixels:
            height, width, _ = pixels.shape
            self.image, self._pixels = (
                QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_RGBA8888),
                pixels,
            )
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        painter = QPainter(self)
        painter.fillRect(self.rect(), QColor(theme.BACKDROP))
        if self.image:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(self._place_of(self.image), self.image)
        area = QRectF(self.rect()).adjusted(12, 10, -12, -10)
        if self._preview.picked:
            paint_picked(painter, area, self._preview.picked)
        if self._preview.progress:
            paint_progress(painter, area, self._preview.progress)
        elif faults := self._preview.faults:
            lines = [str(fault)[:400] for fault in faults[:3]] + (
                ["This is the last good picture."] if self.image else []
            )
            flags = Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap
            bottom = painter.boundingRect(area, flags, "\n".join(lines)).bottom() + 10
            painter.fillRect(QRectF(0, 0, self.width(), bottom), QColor(90, 24, 24, 225))
            painter.setPen(QColor(theme.TEXT))
            painter.drawText(area, flags, "\n".join(lines))
        elif not self.image:
            painter.setPen(QColor(theme.MUTED))
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter, "Drawing the first frame…")

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._report_size()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DevicePixelRatioChange:
            self._report_size()
        elif isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self._zoom(1 + event.value())
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        self._click = self._pointer if event.button() == Qt.MouseButton.LeftButton else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pointer is None:
            return
        if self._click is not None and (event.position() - self._click).manhattanLength() < _CLICK_PIXELS:
            return
        self._click = None
        moved, self._pointer = (event.position() - self._pointer) / max(self.height(), 1), event.position()
        pans = event.buttons() != Qt.MouseButton.LeftButton or bool(event.modifiers() & _Modifier.ShiftModifier)
        self._wheel_timer.stop()
        self._move_camera(lambda view: (orbit.panned if pans else orbit.orbited)(view, moved.x(), moved.y()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pointer is not None:
            self._pointer = None
            self._session.commit()
            if self._click is not None and self.image:
                place = self._place_of(self.image)
                at = self._click - place.topLeft()
                inside = place.contains(self._click)
                self._preview.pick((at.x() / place.width(), at.y() / place.height()) if inside else None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._pointer is not None:
            self._pointer = None
            self._session.cancel()
        elif event.key() == Qt.Key.Key_Escape and self._preview.picked:
            self._preview.pick(None)
        else:
            event.ignore()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom(1.12 ** (event.angleDelta().y() / 120))

    def _zoom(self, factor: float) -> None:
        self._move_camera(lambda view: orbit.zoomed(view, factor))
        if self._pointer is None:
            self._wheel_timer.start()

    def _move_camera(self, move: Callable[[Viewpoint], Viewpoint]) -> None:
        document, camera = self._session.document, self._preview.camera
        if camera:
            view = orbit.viewpoint_of(document, *camera)
            self._session.preview(orbit.with_viewpoint(document, camera[0], move(view)))

    def _report_size(self) -> None:
        ratio = self.devicePixelRatioF()
        self._preview.resize((int(self.width() * ratio), int(self.height() * ratio)))

    def _place_of(self, image: QImage) -> QRectF:
        """Centred on whole device pixels, and not scaled at all if it was drawn to fit."""
        ratio = self.devicePixelRatioF()
        room = self.width() * ratio, self.height() * ratio
        scale = min(room[0] / image.width(), room[1] / image.height())
        scale = 1 if 1 <= scale < 1.01 else scale
        width, height = scale * image.width(), scale * image.height()
        return QRectF((room[0] - width) // 2 / ratio, (room[1] - height) // 2 / ratio, width / ratio, height / ratio)


class Viewport(QWidget):
    def __init__(self, session: Session, preview: Preview) -> None:
        super().__init__()
        self._session = session
        self._preview = preview
        self.picture = Picture(session, preview)
        self.play = QPushButton("Play")
        self.play.setToolTip("Space")
        self.play.clicked.connect(self.toggle_playing)
        self.time = NumberField(_TIME)
        self.time.setToolTip(theme.tooltip("The moment shown. Drag to scrub; it is saved with the preset."))
        self.time.dragged.connect(session.seek)
        self.time.entered.connect(session.seek)
        self.reset = QPushButton("Reset Camera")
        self.reset.setToolTip(
            theme.tooltip(
                "Back to the scene's own camera.\nDrag orbits, Shift-drag pans, the wheel zooms, a click picks."
            )
        )
        self.reset.clicked.connect(self.reset_camera)
        self._resolution = theme.label(muted=True)
        self._resolution.setMinimumWidth(self.fontMetrics().horizontalAdvance("8888 × 8888"))
        self._resolution.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)

        transport = QHBoxLayout()
        transport.setContentsMargins(6, 4, 8, 4)
        transport.setSpacing(6)
        for widget in (self.play, self.time, self.reset, self._resolution):
            transport.addWidget(widget)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.picture)
        column.addLayout(transport)

    def toggle_playing(self) -> None:
        self._preview.play(not self._preview.playing)

    def reset_camera(self) -> None:
        self._session.apply(with_scene_camera(self._session.document))

    def refresh(self) -> None:
        drawn, document = self._preview.drawn, self._session.document
        self.picture.refresh()
        self.play.setText("Pause" if self._preview.playing else "Play")
        self.time.show_value(round(self._session.time, 2))
        self.reset.setEnabled(with_scene_camera(document) != document)
        self._resolution.setText(f"{drawn.size[0]} × {drawn.size[1]}" if drawn else "")
