"""The Scopes panel, which lays out the chosen video scopes of the output, and of side A in a comparison."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial

from qtpy.QtCore import QRectF, QSettings, QSize, Signal
from qtpy.QtGui import QColor, QPainter, QPaintEvent
from qtpy.QtWidgets import QMenu, QSizePolicy, QWidget

from ..editor.preview.preview import Preview
from ..inspection.scopes import Scopes
from . import theme
from .actions import button_for, make_toggle
from .scope_plots import paint_histogram, paint_parade, paint_vectorscope, paint_waveform

_GAP = 4
_SCOPES = {  # each one's menu entry, button, tooltip and painter
    "waveform": ("&Waveform", "Wave", "Waveform: the levels across the picture, channels overlaid", paint_waveform),
    "parade": ("RGB &Parade", "Parade", "RGB parade: the waveforms of red, green and blue in a row", paint_parade),
    "histogram": ("&Histogram", "Hist", "Histogram: how many pixels have each level", paint_histogram),
    "vectorscope": ("&Vectorscope", "Vector", "Vectorscope: hue by angle, and saturation outward", paint_vectorscope),
}
_TRACES = "waveform", "parade"  # these need the most width
_FIRST_SHOWN = "parade histogram vectorscope"


class ScopesPanel(QWidget):
    """Paints video scopes from the counts that the render process returns. `settings` remembers which are shown."""

    wanted = Signal()  # a scope was turned on, so the panel should be shown

    def __init__(self, preview: Preview, settings: QSettings) -> None:
        super().__init__()
        self.scopes: Scopes | None = None  # of the output, which is side B
        self.other: Scopes | None = None  # of side A
        self._preview, self._settings, self._is_active = preview, settings, False
        shown = str(settings.value("scopes", _FIRST_SHOWN)).split()
        toggle = partial(make_toggle, self)
        self.toggles = {name: toggle(entry[0], self._toggled, on=name in shown) for name, entry in _SCOPES.items()}
        self.both_sides = toggle("&Both Sides of a Comparison", self._sync, on=True)
        self.menu = QMenu("&Scopes", self)
        self.menu.addActions([*self.toggles.values(), self.menu.addSeparator(), self.both_sides])
        buttons = [button_for(self.toggles[name], *entry[1:3]) for name, entry in _SCOPES.items()]
        sides = button_for(self.both_sides, "A|B", "During a comparison, show the scopes of side A too")
        self._plots = QWidget()  # it only reserves the room that `paintEvent` draws in
        self._plots.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        bar = theme.line_of(*buttons, None, sides, margins=(_GAP, 1, _GAP, 0))
        bar.setSpacing(1)
        theme.stack(self, bar, self._plots)
        self.setMinimumSize(250, 180)

    def sizeHint(self) -> QSize:
        return QSize(280, 280)

    def set_active(self, is_active: bool) -> None:
        """Sets whether the panel is on display, and so whether the render process counts anything for it."""
        self._is_active = is_active
        self._preview.want("scopes", wanted=is_active)
        self._sync()

    def refresh(self) -> None:
        preview = self._preview
        scopes, other = preview.found("scopes"), preview.found("other scopes") if preview.other else None
        if scopes is not self.scopes or other is not self.other or scopes is None:
            self.scopes, self.other = scopes, other
            self.update()

    def areas(self) -> dict[str, QRectF]:
        """Returns the rectangle of each scope that is shown."""
        names = [name for name, action in self.toggles.items() if action.isChecked()]
        room = QRectF(self._plots.geometry()).adjusted(0, 2 - _GAP, -_GAP, -_GAP)
        return {name: cell.adjusted(_GAP, _GAP, 0, 0) for name, cell in _cells(names, room).items()}

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, areas = QPainter(self), self.areas()
        if self.scopes is None or not areas:
            theme.paint_hint(painter, self._plots.geometry(), self._why_empty() if areas else "Choose a scope above.")
            return
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.setFont(theme.font(10))
        for name, area in areas.items():
            painter.save()
            painter.setClipRect(area)
            painter.fillRect(area, QColor("#0c0d0f"))
            _SCOPES[name][3](painter, area, self.scopes, self.other)
            painter.restore()

    def _why_empty(self) -> str:
        is_measuring = self._preview.showing.measuring
        return "Scopes are off while measuring." if is_measuring else "Scopes appear once a frame is drawn."

    def _toggled(self, on: bool) -> None:
        self._settings.setValue("scopes", " ".join(self.areas()))
        self.update()
        if on:
            self.wanted.emit()

    def _sync(self, *_: object) -> None:
        self._preview.want("other scopes", wanted=self._is_active and self.both_sides.isChecked())


def _cells(names: Sequence[str], room: QRectF) -> dict[str, QRectF]:
    """Divides the room: into a row if it is wide, a column if it is tall, and otherwise with the traces on top."""
    rest = [name for name in names if name not in _TRACES]
    rows = [[name] for name in names if name in _TRACES] + ([rest] if rest else [])
    if room.width() > (0.4 + 0.6 * len(names)) * room.height():
        rows = [list(names)] if names else []
    elif len(rows) == 1 or room.height() > 0.6 * len(names) * room.width():
        rows = [[name] for name in names]
    elif len(rows) == 3 and room.width() > 1.3 * room.height():
        rows = [list(_TRACES), rest]
    cells, top = {}, room.top()
    for row in rows:
        height = room.height() / len(rows)
        widths = {name: 1.5 if name in _TRACES else 1.0 for name in row}
        if "vectorscope" in row and len(row) > 1:  # it is square, and leaves the rest to the others
            side = min(height, 1.1 * room.width() / len(row))
            widths["vectorscope"] = (sum(widths.values()) - 1) * side / (room.width() - side)
        left = room.left()
        for name, share in widths.items():
            width = room.width() * share / sum(widths.values())
            cells[name] = QRectF(*map(math.floor, (left, top, width, height)))
            left += width
        top += height
    return cells
