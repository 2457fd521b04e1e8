"""Measures the FLIP error between the two pictures of a comparison, and shows it with its map."""

from __future__ import annotations

import numpy as np
from qtpy.QtCore import QMargins, QRect, Qt, QTimer, Signal
from qtpy.QtGui import QHideEvent, QImage, QMouseEvent, QPainter, QPaintEvent, QPalette, QShowEvent
from qtpy.QtWidgets import QSizePolicy, QWidget

from ..editor.preview.preview import Preview
from ..profiling.flip import Block, Pixels, block_errors, blocks_of, heat_map, why_no_flip
from . import theme

_BLOCK = 72  # pixels a side. FLIP holds the GIL, so a thread would not help: one block is done in each turn of the loop
_WAITING_MS, _WORKING_MS = 100, 1
_MOST_HEIGHT = 180
_MARGINS = QMargins(8, 2, 8, 2)


class FlipMeter(QWidget):
    """Works through the pictures once both have settled, and starts again when they change."""

    map_changed = Signal()
    map_clicked = Signal()

    def __init__(self, preview: Preview) -> None:
        super().__init__()
        self.mean: float | None = None  # of the present pictures, once every block is done
        self.map: Pixels | None = None  # likewise
        self.caption, self._thumbnail = theme.note(), _Thumbnail()
        self.caption.setForegroundRole(QPalette.ColorRole.WindowText)
        self._preview = preview
        self._is_needed = False  # the map is in the viewport, so the work goes on while the panel is hidden
        self._seen: object = None  # the `Preview.pictures` that are being measured
        self._pictures: list[Pixels] = []
        self._blocks: list[Block] = []
        self._partial_map: Pixels = np.zeros((0, 0, 4), np.uint8)
        self._sum = 0.0
        self._timer = QTimer(self, interval=_WAITING_MS)
        self._timer.timeout.connect(self._step)
        self._thumbnail.clicked.connect(self.map_clicked)
        theme.stack(self, self.caption, self._thumbnail).setStretchFactor(self._thumbnail, 1)
        self.setMaximumHeight(_MOST_HEIGHT)

    def set_needed(self, is_needed: bool) -> None:
        """Sets whether to measure even while this widget is hidden."""
        self._is_needed = is_needed
        if self._timer.isActive() != (is_needed or self.isVisible()):
            self._timer.stop() if self._timer.isActive() else self._timer.start()

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        if not self._is_needed:
            self._timer.stop()

    def _step(self) -> None:
        if self._preview.pictures is not self._seen:
            self._begin()
        elif self._blocks:
            self._measure_block()
        self._timer.setInterval(_WORKING_MS if self._blocks else _WAITING_MS)

    def _begin(self) -> None:
        """Drops the result for earlier pictures, and starts on the present ones if they are final."""
        preview, pictures = self._preview, self._preview.pictures
        self._seen, self._blocks = None, []
        self._finish(None)
        if preview.busy:
            self.caption.setText("FLIP is measured once both pictures have settled…")
            return
        self._seen = pictures
        if why := why_no_flip() or self._why_not_comparable():
            self.caption.setText(why)
            return
        self._pictures = [picture.copy() for picture in pictures]  # their memory is used again for later frames
        self._blocks, self._sum = blocks_of(pictures[0], _BLOCK), 0
        self._partial_map = np.empty_like(pictures[0])
        self.caption.setText("Measuring FLIP…")

    def _why_not_comparable(self) -> str:
        other, pictures = self._preview.other, self._preview.pictures
        if other and other.gain:
            return "FLIP is not measured in the Difference modes."
        if len(pictures) != 2 or pictures[0].shape != pictures[1].shape:
            return "FLIP needs two pictures of one size."
        return ""

    def _measure_block(self) -> None:
        (b, a), block = self._pictures, self._blocks.pop()
        errors = block_errors(a, b, block)
        self._partial_map[block] = heat_map(errors)
        self._sum += float(errors.sum())
        if not self._blocks:
            height, width, _ = b.shape
            self._finish(self._sum / (width * height))
            self.caption.setText(f"The mean FLIP error is {self.mean:.4f}, at {width} × {height}.")

    def _finish(self, mean: float | None) -> None:
        if mean is not None or self.mean is not None:
            self.mean, self.map, self._pictures = mean, None if mean is None else self._partial_map, []
            self._thumbnail.show_map(self.map)
            self.map_changed.emit()


class _Thumbnail(QWidget):
    """The error map, reduced to fit. It keeps its place while there is none, so that the panel does not jump."""

    clicked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._image = self._reduced = QImage()
        self.setMinimumHeight(_MOST_HEIGHT // 4)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip(theme.tooltip("The FLIP map: brighter is a more visible difference. Click for the full size."))

    def show_map(self, pixels: Pixels | None) -> None:
        self._image, self._reduced = QImage() if pixels is None else theme.image_of(pixels).copy(), QImage()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._image.isNull():
            return
        size = self._image.size().scaled(self.size().shrunkBy(_MARGINS), Qt.AspectRatioMode.KeepAspectRatio)
        if self._reduced.size() != (pixels := size * self.devicePixelRatioF()):
            self._reduced = self._image.scaled(pixels, mode=Qt.TransformationMode.SmoothTransformation)
        place = QRect(0, 0, size.width(), size.height())
        place.moveCenter(self.rect().center())
        QPainter(self).drawImage(place, self._reduced)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit()
