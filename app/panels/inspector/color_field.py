"""The inspector's widget for a colour, with a colour picker that unfolds beneath it."""

from __future__ import annotations

from typing import Any

import numpy as np
from qtpy.QtCore import QPointF, QRectF
from qtpy.QtGui import QColor, QLinearGradient, QPainter, QPaintEvent, QPen
from qtpy.QtWidgets import QLineEdit, QPushButton, QWidget

from ...editor.session.target import Target
from ...media.color import srgb_to_linear
from ...scene.model import Floats
from .. import theme
from .fields import Numbers, as_qt_color
from .pad import Pad
from .picking import PickButton


class Color(Numbers):
    """Edits a colour as three linear RGB numbers, with a swatch that unfolds a colour picker."""

    def build(self) -> None:
        self.picker: ColorPicker | None = None
        self.swatch = QPushButton()
        self.swatch.setFixedWidth(22)
        self.swatch.setAccessibleName("Colour picker")
        self.swatch.clicked.connect(self.pick)
        self.row.addWidget(self.swatch)
        super().build()

    def show_value(self, value: Any) -> None:
        super().show_value(value)
        self.swatch.setIcon(theme.swatch(as_qt_color(value), side=16))
        if self.picker:
            self.picker.show_color(as_qt_color(value))

    def pick(self) -> None:
        """Unfolds the colour picker, or folds it away."""
        if self.picker:
            self.picker.setVisible(self.picker.isHidden())
            return
        hint = "Click the colour to use."
        target = self.target
        button = PickButton(self.eyedropper, target.node_id, hint, self._picked)
        if target.draft:  # the eyedropper works for a node that exists
            button.pressed.connect(lambda: target.session.apply(target.document))
        self.picker = ColorPicker(target, button)
        self.column.addWidget(self.picker)
        self.show_value(self.target.value)

    def _picked(self, colors: Floats) -> None:
        color = colors.mean(axis=0).clip(0)
        self.target.set(tuple((color / max(color.max(), 1)).round(4).tolist()))


class ColorPicker(QWidget):
    """A square of saturation and value, a strip of hue, a field for a hex code and an eyedropper."""

    def __init__(self, target: Target, eyedropper: QWidget) -> None:
        super().__init__()
        self.hsv = [0.0, 0.0, 0.0]  # kept here, as a grey has no hue and black no saturation
        self.target = target
        self.square, self.strip, self.code = _Square(self), _Strip(self), QLineEdit()
        self.code.setAccessibleName("Hex code")
        self.code.setToolTip(theme.tooltip("The colour in sRGB, as #rrggbb, or a name such as teal."))
        self.code.setMinimumWidth(40)
        self.code.editingFinished.connect(self._typed)
        column = theme.stack(self, self.square, self.strip, theme.line_of(self.code, eyedropper, margins=(0, 0, 0, 0)))
        column.setContentsMargins(0, 3, 0, 3)
        column.setSpacing(3)

    def show_color(self, color: QColor) -> None:
        if QColor.fromHsvF(*self.hsv).rgb() != color.rgb():
            hue, saturation, _ = self.hsv
            has_hue = color.hsvHueF() >= 0
            self.hsv = [
                color.hsvHueF() if has_hue else hue,
                color.hsvSaturationF() if color.value() else saturation,
                color.valueF(),
            ]
        if not self.code.isModified():
            self.code.setText(color.name())
        self.update()

    def linear(self) -> tuple[float, ...]:
        return _linear(QColor.fromHsvF(*self.hsv))

    def _typed(self) -> None:
        if self.code.isModified():
            self.code.setModified(False)
            typed = self.code.text().strip()
            color = next(filter(QColor.isValid, map(QColor, (typed, f"#{typed}"))), None)
            if color is None or color.alpha() < 255 or len(typed.lstrip("#")) == 8:
                self.target.on_refused(f"{self.target.name}: '{typed}' is not a colour, as #ff8000 is.")
                self.show_color(as_qt_color(self.target.value))
            else:
                self.target.set(_linear(color))


class _HsvPad(Pad):
    """The base of the picker's two pads, which jump to where they are pressed."""

    def __init__(self, picker: ColorPicker, height: int, name: str) -> None:
        super().__init__(picker.target, name)
        self.picker = picker
        self.setFixedHeight(height)

    def paint_mark(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for color, width in ((theme.BACKDROP, 3.5), ("white", 1.5)):
            painter.setPen(QPen(QColor(color), width))
            painter.drawEllipse(self.mark(), 4.5, 4.5)

    def share_at(self, point: QPointF) -> list[float]:
        return [*np.clip([point.x() / self.width(), 1 - point.y() / self.height()], 0, 1).tolist()]


class _Square(_HsvPad):
    def __init__(self, picker: ColorPicker) -> None:
        super().__init__(picker, 100, "Saturation and value")

    def mark(self) -> QPointF:
        return QPointF(self.picker.hsv[1] * self.width(), (1 - self.picker.hsv[2]) * self.height())

    def value_at(self, point: QPointF) -> Any:
        self.picker.hsv[1:] = self.share_at(point)
        return self.picker.linear()

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, area = QPainter(self), QRectF(self.rect())
        across, down = QLinearGradient(0, 0, area.width(), 0), QLinearGradient(0, 0, 0, area.height())
        across.setStops([(0, QColor("white")), (1, QColor.fromHsvF(self.picker.hsv[0], 1, 1))])
        down.setStops([(0, QColor(0, 0, 0, 0)), (1, QColor("black"))])
        painter.fillRect(area, across)
        painter.fillRect(area, down)
        self.paint_mark(painter)


class _Strip(_HsvPad):
    def __init__(self, picker: ColorPicker) -> None:
        super().__init__(picker, 14, "Hue")

    def mark(self) -> QPointF:
        return QPointF(self.picker.hsv[0] * self.width(), self.height() / 2)

    def value_at(self, point: QPointF) -> Any:
        self.picker.hsv[0] = self.share_at(point)[0]
        return self.picker.linear()

    def paintEvent(self, event: QPaintEvent) -> None:
        painter = QPainter(self)
        painter.fillRect(self.rect(), theme.hues(self.width()))
        self.paint_mark(painter)


def _linear(color: QColor) -> tuple[float, ...]:
    return tuple(srgb_to_linear(np.array([color.redF(), color.greenF(), color.blueF()])).round(5).tolist())
