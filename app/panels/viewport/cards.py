"""Paints the overlays on the viewport's picture. Their text is never read as markup."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from qtpy.QtCore import QPointF, QRectF, Qt
from qtpy.QtGui import QColor, QFont, QPainter, QPen

from ...editor.preview.loading import Loading
from ...graph.faults import Fault
from ...inspection.view import CLIPPED_COLORS, FALSE_COLORS, NAN_COLOR
from ...media.color import linear_to_srgb
from ...progress import count_text
from ...scene.picking import Picked
from .. import theme

_PADDING, _GAP, _BAR = 10, 14, 4
_WIDEST = 300
_CARD = QColor(22, 24, 28, 225)
_VEIL, _TRACK = QColor(14, 15, 18, 150), QColor(255, 255, 255, 30)
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
_LEGENDS: dict[str, Sequence[tuple[Any, ...]]] = {
    "false colour": FALSE_COLORS,
    "clipping": CLIPPED_COLORS,
    "NaN": [NAN_COLOR],
}


def paint_picked(painter: QPainter, area: QRectF, picked: Picked) -> None:
    """Paints the card that describes the picked object and its material."""
    rows = [("triangles", f"{picked.triangles:,}"), ("material", picked.material or "unnamed"), *picked.properties]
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


def paint_progress(painter: QPainter, area: QRectF, loading: Loading) -> None:
    """Paints what the renderer is busy with. A scene that is being opened dims the last one, and is named."""
    metrics, line = painter.fontMetrics(), painter.fontMetrics().height() + 4
    card = QRectF(0, 0, min(area.width(), 340), line * (2 if loading.scene else 1) + 2 * _PADDING + 2 * _BAR)
    card.moveCenter(area.center())
    if loading.scene:
        painter.fillRect(painter.window(), _VEIL)
    elif loading.has_picture:
        card.moveTop(area.top())  # an edit's result is about to appear, so the picture stays in view
    _paint_card(painter, card)
    inside = card.adjusted(_PADDING + 2, _PADDING, -_PADDING - 2, -_PADDING)

    def write(row: int, text: str, color: str, figure: str) -> None:
        place = QRectF(inside.left(), inside.top() + row * line, inside.width(), line - 4)
        room = int(place.width()) - metrics.horizontalAdvance(figure) - _GAP
        painter.setPen(QColor(color))
        painter.drawText(place, _LEFT, metrics.elidedText(text[:200], Qt.TextElideMode.ElideMiddle, room))
        painter.setPen(QColor(theme.MUTED))
        painter.drawText(place, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, figure)

    count = count_text(loading.done, loading.total)
    if loading.scene:
        write(0, f"Opening {loading.scene}", theme.TEXT, f"{int(loading.seconds)} s" if loading.seconds >= 2 else "")
    write(bool(loading.scene), loading.activity, theme.MUTED if loading.scene else theme.TEXT, count)
    bar = QRectF(inside.left(), inside.bottom() - _BAR, inside.width(), _BAR)
    painter.fillRect(bar, _TRACK)
    # Work with no count has a short bar that sweeps to and fro.
    start = 0 if count else 0.75 * abs((loading.seconds + 1) % 2 - 1)
    share = (loading.done + 0.5) / loading.total if count else 0.25
    painter.fillRect(
        QRectF(bar.left() + start * bar.width(), bar.top(), share * bar.width(), _BAR), QColor(theme.ACCENT)
    )


def paint_faults(painter: QPainter, area: QRectF, faults: Sequence[Fault], has_picture: bool) -> None:
    """Paints the banner that says why the document cannot be rendered."""
    text = "\n".join([*(str(fault)[:400] for fault in faults[:3]), *["This is the last good picture."][:has_picture]])
    flags = Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap
    banner = painter.boundingRect(area, flags, text)
    painter.fillRect(QRectF(0, 0, area.right() + area.left(), banner.bottom() + 10), QColor(90, 24, 24, 225))
    painter.setPen(QColor(theme.TEXT))
    painter.drawText(area, flags, text)


def paint_legend(painter: QPainter, area: QRectF, overlay: str, findings: Sequence[str]) -> None:
    """Paints the colour key of an overlay, followed by the render process's notes about this frame."""
    rows = [(mark[0], mark[-1]) for mark in reversed(_LEGENDS.get(overlay, ()))] + [
        (line[:300], "") for line in findings
    ]
    if not rows:
        return
    metrics = painter.fontMetrics()
    line = metrics.height() + 2
    width = min(
        max(metrics.horizontalAdvance(text) + line * bool(color) for text, color in rows) + 4, area.width() - _PADDING
    )
    card = QRectF(0, 0, width + _PADDING, line * len(rows) + _PADDING)
    card.moveBottomRight(area.bottomRight())
    _paint_card(painter, card)
    painter.setPen(QColor(theme.TEXT))
    for row, (text, color) in enumerate(rows):
        place = QRectF(card.left() + _PADDING / 2, card.top() + _PADDING / 2 + row * line, width, line)
        if color:
            painter.fillRect(QRectF(place.left() + 1, place.top() + 3, line - 6, line - 6), QColor(color))
            place.setLeft(place.left() + line)
        painter.drawText(place, _LEFT, metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(place.width())))


def paint_divider(painter: QPainter, bounds: QRectF, x: float, has_grip: bool) -> None:
    """Paints the line between sides A and B of a comparison."""
    painter.fillRect(QRectF(x - 0.5, 0, 1.5, bounds.height()), QColor(theme.TEXT))
    for letter, left in (("A", x - 28), ("B", x + 6)):
        card = QRectF(left, 8, 22, 22)
        _paint_card(painter, card)
        painter.setPen(QColor(theme.TEXT))
        painter.drawText(card, Qt.AlignmentFlag.AlignCenter, letter)
    if has_grip:
        painter.setBrush(_CARD)
        painter.drawRoundedRect(QRectF(x - 4, bounds.center().y() - 16, 8, 32), 4, 4)


def paint_hint(painter: QPainter, area: QRectF, text: str) -> None:
    """Paints an instruction at the top of the picture."""
    flags = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
    place = painter.boundingRect(area.adjusted(_PADDING, _PADDING / 2, -_PADDING, 0), flags, text)
    _paint_card(painter, place.adjusted(-_PADDING, -_PADDING / 2, _PADDING, _PADDING / 2))
    painter.setPen(QColor(theme.TEXT))
    painter.drawText(place, flags, text)


def paint_crosshair(painter: QPainter, at: QPointF) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for color, width in ((theme.BACKDROP, 3.5), (theme.TEXT, 1.5)):
        painter.setPen(QPen(QColor(color), width))
        painter.drawEllipse(at, 6, 6)


def _paint_card(painter: QPainter, card: QRectF) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(_CARD)
    painter.drawRoundedRect(card, 5, 5)
