"""The row beneath the canvas: a few buttons to begin with, and hints."""

from __future__ import annotations

from qtpy.QtGui import QAction, QResizeEvent
from qtpy.QtWidgets import QSizePolicy, QToolButton, QWidget

from .. import theme
from ..actions import button_for

HEIGHT = 22

_HINTS = (
    "Drag between ports: connect",
    "Wheel: zoom",
    "Right-drag: pan",
    "Double-click: enter a group",
    "Ctrl+Shift+click: view",
    "Ctrl+G: group",
    "Ctrl+right-drag: cut",
    "Shift+Tab: leave the graph",
    "F3: all commands",
)
_BETWEEN_HINTS = "      "


class Footer(QWidget):
    """Buttons, and after them as many hints as fit."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.buttons: list[QToolButton] = []
        self._hint, self._advice = theme.label(muted=True), ""
        self._hint.setFont(theme.font(11))
        self._hint.setIndent(8)
        self._hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._row = theme.line_of(margins=(2, 0, 4, 0))
        self._row.setSpacing(0)
        self._row.addWidget(self._hint, 1)
        self.setLayout(self._row)
        self.setAutoFillBackground(True)

    def add_button(self, action: QAction, text: str = "") -> None:
        """Adds a button with the action's icon, and with a text if one is given."""
        button = button_for(action, text)
        button.setAutoRaise(True)
        button.setFixedHeight(HEIGHT)
        self._row.insertWidget(len(self.buttons), button)
        self.buttons.append(button)

    def advise(self, advice: str) -> None:
        """Puts a hint before the usual ones, or with an empty text removes it."""
        if advice != self._advice:
            self._advice = advice
            self._show_hints()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_hints()

    def _show_hints(self) -> None:
        hints, metrics = list(filter(None, (self._advice, *_HINTS))), self._hint.fontMetrics()
        while hints and metrics.horizontalAdvance(_BETWEEN_HINTS.join(hints)) > self._hint.width() - 8:
            hints.pop()
        self._hint.setText(_BETWEEN_HINTS.join(hints))
