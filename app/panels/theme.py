"""The editor's colours and style, and helpers that make and paint widgets in that style."""

from __future__ import annotations

import html

import numpy as np
from numpy.typing import NDArray
from qtpy.QtCore import QPointF, QRect, Qt
from qtpy.QtGui import (
    QColor,
    QFont,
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
    QAbstractButton,
    QApplication,
    QCheckBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QToolTip,
    QVBoxLayout,
    QWidget,
)

BACKDROP = "#17181b"
PANEL = "#232529"
RAISED = "#31343a"
LINE = "#43474f"
TEXT = "#e2e4e8"
MUTED = "#989da7"
DISABLED = "#686d76"
ACCENT = "#e8a33d"
FILL = "#3d5f82"
FAULT = "#ef6461"
WARNING = "#e3c15a"
GOOD = "#6fcf97"
FUSED = "#1d3a40"

PASS_COLORS = (
    "#5b8fd6", "#8ab4ec", "#3f6aa8", "#4fb99f", "#9adbc4", "#e0b252", "#e2794f", "#c877b4", "#9584d9", "#a6bd5a",
)  # fmt: skip


def apply(application: QApplication) -> None:
    """Applies the dark theme by palette alone: a style sheet makes widgets several times slower to make and paint."""
    application.setStyle("Fusion")
    role = QPalette.ColorRole
    palette = QPalette(QColor(RAISED), QColor(PANEL))
    colors = {
        TEXT: (role.WindowText, role.Text, role.ButtonText, role.HighlightedText, role.ToolTipText),
        RAISED: (role.ToolTipBase,),
        BACKDROP: (role.Base,),
        FILL: (role.Highlight,),
        MUTED: (role.PlaceholderText,),
    }
    for color, roles in colors.items():
        for each in roles:
            palette.setColor(each, QColor(color))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(DISABLED))
    application.setPalette(palette)
    QToolTip.setPalette(palette)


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


def check_box() -> QCheckBox:
    """Creates a check box with a lighter fill, as Fusion's is almost invisible on a dark panel when unchecked."""
    box = QCheckBox()
    tint(box, QPalette.ColorRole.Base, LINE)
    return box


def light_when_checked(button: QAbstractButton) -> None:
    """Highlights a button while it is checked, since Fusion only darkens it a little."""
    button.toggled.connect(lambda on: tint(button, QPalette.ColorRole.Button, FILL if on else RAISED))
    tint(button, QPalette.ColorRole.Button, FILL if button.isChecked() else RAISED)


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


def line_of(*members: QWidget | None, margins: tuple[int, int, int, int] = (6, 3, 6, 3)) -> QHBoxLayout:
    """Creates a horizontal layout of widgets, in which None is a stretching space."""
    row = QHBoxLayout()
    row.setContentsMargins(*margins)
    row.setSpacing(4)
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
    widget.setContentsMargins(8, 2, 8, 4)
    widget.setMinimumWidth(1)
    return widget


def tooltip(text: str) -> str:
    """Converts plain text to escaped rich text for a tooltip, since Qt wraps only rich text."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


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
