"""The editor's icons, which are all from Material Design Icons, by qtawesome."""

from __future__ import annotations

from functools import cache
from pathlib import Path

import qtawesome
from qtpy.QtGui import QIcon

from . import theme

SIDE = 16  # of an icon in a button or a menu

_FONTS = Path(qtawesome.__file__).with_name("fonts")
_DRAWN_SIDES = SIDE, 20, 2 * SIDE, 40, 64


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
