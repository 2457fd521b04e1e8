"""The inspector's colour wheels."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from qtpy.QtCore import QPointF, QRectF, Qt
from qtpy.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from qtpy.QtWidgets import QGridLayout, QWidget

from ...editor.session.target import Target
from ...media.hsv import rgb_from_cb_cr
from .. import theme
from .caption import Caption
from .fields import Field
from .pad import Pad

_HEIGHT = 92


class Wheel(Field):
    """Edits a shift of colour with a wheel."""

    def build(self) -> None:
        self.disc = _Disc(self.target)
        self.row.addWidget(self.disc)

    def show_value(self, value: Any) -> None:
        self.disc.update()


def wheel_grid(masters: Mapping[str, str], fields: Mapping[str, Field], captions: Mapping[str, Caption]) -> QWidget:
    """Lays out wheels two to a row, each above its master. `masters` names each wheel's master."""
    page = QWidget()
    grid = QGridLayout(page)
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setHorizontalSpacing(6)
    grid.setVerticalSpacing(2)
    for index, (name, master) in enumerate(masters.items()):
        captions[master].hide_name()
        fields[master].row.insertWidget(0, captions[master])
        fields[master].row.setStretch(1, 1)
        for row, widget in enumerate((captions[name], fields[name], fields[master])):
            grid.addWidget(widget, index // 2 * 3 + row, index % 2)
        grid.setColumnStretch(index % 2, 1)
    return page


class _Disc(Pad):
    """The wheel itself. Like a trackball, it follows the pointer's movement from wherever it is pressed."""

    jumps = False

    def __init__(self, target: Target) -> None:
        super().__init__(target, "Wheel")
        self.setFixedHeight(_HEIGHT)
        self.setToolTip(theme.tooltip(f"{target.spec.doc}\nDrag, with Shift for fine steps. Double-click to reset."))

    @property
    def _radius(self) -> float:
        return min(self.width(), self.height()) / 2 - 3

    def mark(self) -> QPointF:
        cb, cr = self.target.value
        return QRectF(self.rect()).center() + QPointF(cb, -cr) * self._radius

    def value_at(self, point: QPointF) -> Any:
        offset = (point - QRectF(self.rect()).center()) / self._radius
        shift = complex(offset.x(), -offset.y())
        shift /= max(abs(shift), 1)
        return round(shift.real, 3) + 0.0, round(shift.imag, 3) + 0.0

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.target.reset()

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, center, radius = QPainter(self), QRectF(self.rect()).center(), self._radius
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(
            QRectF(center - QPointF(radius, radius), center + QPointF(radius, radius)), theme.image_of(_face())
        )
        painter.setPen(QPen(QColor(255, 255, 255, 40), 1))
        for arm in (QPointF(radius, 0), QPointF(0, radius)):
            painter.drawLine(center - arm, center + arm)
        painter.setPen(QPen(QColor(theme.ACCENT if self.hasFocus() else theme.LINE), 1))
        painter.drawEllipse(center, radius + 1, radius + 1)
        painter.setPen(QPen(QColor(theme.BACKDROP), 1.5))
        painter.setBrush(QColor("white"))
        painter.drawEllipse(self.mark(), 4.5, 4.5)
        if any(shift := self.target.value):
            painter.setFont(theme.font(10))
            painter.setPen(QColor(theme.TEXT))
            side = Qt.AlignmentFlag.AlignBottom if shift[1] >= 0 else Qt.AlignmentFlag.AlignTop  # away from the mark
            painter.drawText(
                self.rect().adjusted(0, 17, 0, -17),
                Qt.AlignmentFlag.AlignHCenter | side,
                "{:.2f}, {:.2f}".format(*shift),
            )


@cache
def _face() -> NDArray[np.uint8]:
    """The wheel's picture: dim within a bright rim, with each hue where a vectorscope shows it."""
    side = 2 * _HEIGHT
    cb, cr = np.meshgrid(np.linspace(-1, 1, side), np.linspace(1, -1, side))
    radius = np.hypot(cb, cr)[..., None]
    tint = rgb_from_cb_cr(cb, cr)
    tint -= tint.min(axis=2, keepdims=True)
    rim = np.clip((radius - 0.88) * side / 2, 0, 1)
    color = (1 - rim) * (0.11 + 0.17 * tint) + rim * (0.15 + 0.8 * tint / tint.max(axis=2, keepdims=True))
    return np.asarray(255 * np.dstack([color, (1 - radius) * side / 2]).clip(0, 1), np.uint8)
