"""What is painted over the viewport's picture: the picked object, and a load's progress. All text is drawn plain."""

from __future__ import annotations

import numpy as np
from qtpy.QtCore import QRectF, Qt
from qtpy.QtGui import QColor, QFont, QPainter

from ..editor.messages import Progress
from ..media.color import linear_to_srgb
from ..scene.picking import Picked
from . import theme

_PADDING, _GAP = 10, 14
_WIDEST = 300
_CARD = QColor(22, 24, 28, 225)
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine


def paint_picked(painter: QPainter, area: QRectF, picked: Picked) -> None:
    rows = [("triangles", f"{picked.triangles:,}"), ("material", picked.material or "unnamed"), *picked.facts]
    metrics = painter.fontMetrics()
    line = metrics.height() + 2
    labels = max(metrics.horizontalAdvance(label) for label, _ in rows) + _GAP
    values = min(
        max(metrics.horizontalAdvance(text[:200]) for text in (picked.name, *dict(rows).values())) + 4, _WIDEST
    )
    card = QRectF(0, 0, labels + values + 2 * _PADDING, line * (len(rows) + 1) + 2 * _PADDING)
    card.moveBottomLeft(area.bottomLeft())
    _paint_card(painter, card)

    def write(column: float, row: int, width: float, text: str, color: str) -> None:
        painter.setPen(QColor(color))
        place = QRectF(card.left() + _PADDING + column, card.top() + _PADDING + row * line, width, line)
        painter.drawText(
            place, _LEFT, painter.fontMetrics().elidedText(text[:200], Qt.TextElideMode.ElideRight, int(width))
        )

    for row, (label, value) in enumerate(rows, 1):
        write(0, row, labels, label, theme.MUTED)
        write(labels, row, values, value, theme.TEXT)
    red, green, blue = linear_to_srgb(np.clip(picked.base_color, 0, 1)).tolist()
    swatch = QRectF(card.left() + _PADDING, card.top() + _PADDING + 2, line - 4, line - 4)
    painter.fillRect(swatch, QColor.fromRgbF(red, green, blue))
    painter.save()
    bold = QFont(painter.font())
    bold.setBold(True)
    painter.setFont(bold)
    write(line + 2, 0, labels + values - line - 2, picked.name, theme.TEXT)
    painter.restore()


def paint_progress(painter: QPainter, area: QRectF, progress: Progress) -> None:
    line = painter.fontMetrics().height()
    card = QRectF(0, 0, min(area.width(), 320), line + 3 * _PADDING + 4)
    card.moveCenter(area.center())
    _paint_card(painter, card)
    inside = card.adjusted(_PADDING, _PADDING, -_PADDING, -_PADDING)
    painter.setPen(QColor(theme.TEXT))
    painter.drawText(inside, Qt.AlignmentFlag.AlignTop, f"{progress.activity}: {progress.done + 1} of {progress.total}")
    bar = QRectF(inside.left(), inside.bottom() - 4, inside.width(), 4)
    painter.fillRect(bar, QColor(theme.BACKDROP))
    bar.setWidth(bar.width() * (progress.done + 1) / progress.total)
    painter.fillRect(bar, QColor(theme.ACCENT))


def _paint_card(painter: QPainter, card: QRectF) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(_CARD)
    painter.drawRoundedRect(card, 5, 5)
