"""The editor's colours, spacing and type, and helpers that make and paint widgets with them."""

from __future__ import annotations

import html

import numpy as np
from numpy.typing import NDArray
from qtpy.QtCore import QPointF, QRect, QRectF, Qt
from qtpy.QtGui import (
    QColor,
    QFont,
    QFontInfo,
    QIcon,
    QImage,
    QLinearGradient,
    QMouseEvent,
    QPainter,
    QPalette,
    QPixmap,
    QPolygonF,
)
from qtpy.QtWidgets import (
    QApplication,
    QHBoxLayout,
    QLabel,
    QLayout,
    QVBoxLayout,
    QWidget,
)

GUTTER = "#101113"
BACKDROP = "#17181b"
PANEL = "#232529"
STRIPE = "#2a2c31"
RAISED = "#363940"
LINE = "#43474f"
TEXT = "#e2e4e8"
MUTED = "#989da7"
DISABLED = "#686d76"
ACCENT = "#e8a33d"
FILL = "#3d5f82"
LINK = "#8ab4ec"
FAULT = "#ef6461"
WARNING = "#e3c15a"
GOOD = "#6fcf97"
FUSED = "#1d3a40"

GAP, MARGIN, RADIUS = 4, 8, 4  # between controls; around text; of corners
BAR_MARGINS = GAP, 3, GAP, 3  # around a row of controls

PASS_COLORS = (
    "#5b8fd6", "#8ab4ec", "#3f6aa8", "#4fb99f", "#9adbc4", "#e0b252", "#e2794f", "#c877b4", "#9584d9", "#a6bd5a",
)  # fmt: skip


def font(pixels: int, *, bold: bool = False) -> QFont:
    sized = QApplication.font()
    sized.setPixelSize(pixels)
    sized.setBold(bold)
    return sized


def label(text: str = "", *, muted: bool = False, wrap: bool = False) -> QLabel:
    """Creates a plain-text label, so that markup from a user's file is never interpreted."""
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setWordWrap(wrap)
    if muted:
        widget.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return widget


def tint(widget: QWidget, role: QPalette.ColorRole, color: str | QColor) -> None:
    """Sets one colour of a widget's palette."""
    palette = widget.palette()
    palette.setColor(role, QColor(color))
    widget.setPalette(palette)


def heading(text: str, scale: float = 1.15) -> QLabel:
    """Creates a bold label, `scale` times the size of other text."""
    widget = label(text)
    widget.setFont(font(round(scale * widget.fontInfo().pixelSize()), bold=True))
    return widget


def small_font() -> QFont:
    """Returns the smaller type of hints and descriptions."""
    return font(max(round(0.9 * QFontInfo(QApplication.font()).pixelSize()), 11))


def paint_box(painter: QPainter, box: QRectF, fill: str | QColor | None, edge: str | None = None) -> None:
    """Paints the rounded rectangle of a button, a field or a card."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QColor(edge) if edge else Qt.PenStyle.NoPen)
    painter.setBrush(Qt.BrushStyle.NoBrush if fill is None else QColor(fill))
    painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5) if edge else box, RADIUS, RADIUS)
    painter.restore()


def image_of(pixels: NDArray[np.uint8]) -> QImage:
    """Wraps an RGBA array in a QImage without copying. The array must outlive the image."""
    height, width, _ = pixels.shape
    return QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_RGBA8888)


def paint_hint(painter: QPainter, area: QRect, text: str) -> None:
    """Paints an empty panel's placeholder text, centred and muted."""
    painter.setPen(QColor(MUTED))
    painter.drawText(area.adjusted(14, 8, -14, -8), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, text)


def swatch(color: str | QColor, *, hollow: bool = False, side: int = 10) -> QIcon:
    """Creates a square icon of one colour."""
    pixmap = QPixmap(2 * side, 2 * side)
    pixmap.fill(QColor(color))
    if hollow:
        painter = QPainter(pixmap)
        painter.fillRect(pixmap.rect().adjusted(3, 3, -3, -3), QColor(PANEL))
        painter.end()
    pixmap.setDevicePixelRatio(2)
    return QIcon(pixmap)


def hues(width: float, *, saturation: float = 1, value: float = 1) -> QLinearGradient:
    """Returns a gradient through all hues, from red at the left to red at `width`."""
    gradient = QLinearGradient(0, 0, width, 0)
    gradient.setStops([(step / 6, QColor.fromHsvF(step / 6 % 1, saturation, value)) for step in range(7)])
    return gradient


def diamond(center: QPointF, radius: float) -> QPolygonF:
    """Returns the diamond shape that marks a keyframe."""
    return QPolygonF([center + QPointF(x, y) * radius for x, y in ((0, -1), (1, 0), (0, 1), (-1, 0))])


def line_of(*members: QWidget | None, margins: tuple[int, int, int, int] = BAR_MARGINS) -> QHBoxLayout:
    """Creates a horizontal layout of widgets, in which None is a stretching space."""
    row = QHBoxLayout()
    row.setContentsMargins(*margins)
    row.setSpacing(GAP)
    for member in members:
        row.addWidget(member) if member else row.addStretch()
    return row


def stack(panel: QWidget, *members: QWidget | QLayout) -> QVBoxLayout:
    """Gives a panel a vertical layout of the members, without margins or spacing."""
    column = QVBoxLayout(panel)
    column.setContentsMargins(0, 0, 0, 0)
    column.setSpacing(0)
    for member in members:
        column.addLayout(member) if isinstance(member, QLayout) else column.addWidget(member)
    return column


def note(text: str = "") -> QLabel:
    """Creates a muted, word-wrapped label in which a long word does not widen the panel."""
    widget = label(text, muted=True, wrap=True)
    widget.setFont(small_font())
    widget.setContentsMargins(MARGIN, 2, MARGIN, GAP)
    widget.setMinimumWidth(1)
    return widget


def allow_links(widget: QLabel, name: str) -> None:
    """Makes a label read its text as HTML, with links that the keyboard reaches. `name` is its accessible name."""
    widget.setTextFormat(Qt.TextFormat.RichText)
    widget.setTextInteractionFlags(
        Qt.TextInteractionFlag.LinksAccessibleByMouse | Qt.TextInteractionFlag.LinksAccessibleByKeyboard
    )
    widget.setAccessibleName(name)


def tooltip(text: str, *, key: str = "") -> str:
    """Converts plain text to escaped rich text for a tooltip, since Qt wraps only rich text.

    `key` is what a preset calls the thing, and follows in the type of code.
    """
    code = f"<br><code style='color: {LINK}'>{html.escape(key)}</code>" if key else ""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}{code}</qt>" if text or key else ""


def drag_speed(event: QMouseEvent) -> float:
    """Returns the share of the pointer's movement that a drag follows, which is a tenth while Shift is held."""
    return 0.1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1


def milliseconds(value: float | None) -> str:
    """Formats the magnitude of a time with two or three significant digits and no unit, or a dash for None."""
    if value is None:
        return "–"
    value = abs(value)
    return f"{value:.{0 if value >= 100 else 1 if value >= 10 else 2 if value >= 0.1 else 3}f}"


def change_in_ms(value: float) -> str:
    """Formats a difference in time like `milliseconds`, with a sign."""
    return f"{'−' if value < 0 else '+'}{milliseconds(value)}"
