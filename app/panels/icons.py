"""The application's icon, and the editor's other icons, which are Material Design Icons from qtawesome."""

from __future__ import annotations

from functools import cache
from pathlib import Path

import qtawesome
from qtpy.QtCore import QPointF, QRectF, Qt
from qtpy.QtGui import QColor, QIcon, QPainter, QPainterPath, QPen, QPixmap

from . import theme

SIDE = 16  # of an icon in a button or a menu

_FONTS = Path(qtawesome.__file__).with_name("fonts")
_DRAWN_SIDES = SIDE, 20, 24, 2 * SIDE, 40, 48


@cache
def _font() -> qtawesome.IconicFont:
    """Loads one font. `qtawesome.icon` would take 0.1 s over all twelve, and install them for the user on Windows."""
    font, names = (next(_FONTS.glob(f"materialdesignicons6-*.{suffix}")).name for suffix in ("ttf", "json"))
    return qtawesome.IconicFont(("mdi6", font, names, str(_FONTS)))


@cache
def icon(name: str, color: str = theme.TEXT) -> QIcon:
    """Returns an icon by its name at pictogrammers.com/library/mdi, such as "play"."""
    # Pixmaps are drawn once, as qtawesome's own icon would call into Python at every repaint.
    glyph, drawn = _font().icon(f"mdi6.{name}", color=color, color_disabled=theme.DISABLED), QIcon()
    for side in _DRAWN_SIDES:
        for mode in (QIcon.Mode.Normal, QIcon.Mode.Disabled):
            drawn.addPixmap(glyph.pixmap(side, side, mode), mode)
    return drawn


def application_icon() -> QIcon:
    """Draws Frameloom's icon: a picture's frame, woven from three wires."""
    pixmap = QPixmap(256, 256)
    pixmap.fill(Qt.GlobalColor.transparent)
    painter = QPainter(pixmap)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.scale(8, 8)
    painter.setPen(QPen(QColor(theme.LINE), 0.6))
    painter.setBrush(QColor(theme.BACKDROP))
    painter.drawRoundedRect(QRectF(1, 1, 30, 30), 7, 7)
    for color, start, end in (("#4fb99f", 23, 16), (theme.LINK, 16, 9), (theme.ACCENT, 9, 23)):
        wire = QPainterPath(QPointF(8, start))
        wire.cubicTo(17, start, 15, end, 24, end)
        painter.strokePath(wire, QPen(QColor(theme.BACKDROP), 4.4, c=Qt.PenCapStyle.FlatCap))  # so that it passes over
        painter.strokePath(wire, QPen(QColor(color), 2.4))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(color))
        for port in (QPointF(7.5, start), QPointF(24.5, end)):
            painter.drawEllipse(port, 2.5, 2.5)
    painter.end()
    return QIcon(pixmap)
