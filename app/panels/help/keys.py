"""The sheet of keys and mouse gestures."""

from __future__ import annotations

import re
import sys

from qtpy.QtCore import Qt
from qtpy.QtGui import QKeyEvent
from qtpy.QtWidgets import QDialog, QLineEdit, QMainWindow

from ..actions import commands_in, keys_of
from ..dialogs import fit_to_screen, lay_out_page
from ..table import Row, Table

# What no menu holds. The rest of the sheet is read from the menus, so that it cannot go out of date.
_GESTURES = {
    "Graph › Wire two ports": "Drag from one to the other",
    "Graph › Cut wires": "Ctrl+right-drag across them",
    "Graph › View a port": "Ctrl+Shift+click it",
    "Graph › Pan": "Right-drag or middle-drag",
    "Graph › Zoom": "Wheel or pinch",
    "Picture › Orbit": "Drag, or Alt+arrows",
    "Picture › Pan": "Shift+drag, or Alt+Shift+arrows",
    "Picture › Move closer": "Wheel, or + and -",
    "Picture › Magnify": "Ctrl+wheel",
    "Picture › Turn the environment": "Ctrl+Shift+drag",
    "Picture › Edit an object's material": "Click it",
    "Inspector › Change a value": "Drag, or the arrow keys",
    "Inspector › Change it finely": "Shift+drag",
    "Inspector › Type a value": "Click, or Return",
    "Inspector › Reset a value": "Backspace",
    "Inspector › Publish as a control": "Right-click, or the menu key",
    "Lists › Choose the row": "Return",
    "Lists › View the row's picture": "Double click, or Shift+Return",
}


class KeySheet(QDialog):
    """Lists every command that has a key, and the mouse's gestures, with a field to filter them."""

    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        control = "Cmd" if sys.platform == "darwin" else "Ctrl"
        keyed = {path: keys for path, action in commands_in(window.menuBar()) if (keys := keys_of(action))}
        keyed = {re.sub(r"(› (Undo|Redo)) .*", r"\1", path): keys for path, keys in keyed.items()}  # without the step
        self._keys = {name: how.replace("Ctrl", control) for name, how in _GESTURES.items()} | keyed
        self.query = QLineEdit(placeholderText="Filter by command or key", clearButtonEnabled=True)
        self.query.setAccessibleName("Filter")
        self.table = Table(["To", "Do this"], [], "Nothing matches.", name="Keys")
        self.table.setAlternatingRowColors(True)
        about = (
            "F4 goes from panel to panel, and Tab from control to control. The graph's keys work while it has the "
            "focus, which it also takes when the mouse is over it."
        )
        lay_out_page(self, "Keys and Mouse", about, self.query, self.table)
        fit_to_screen(self, 860, 760)
        self.query.textChanged.connect(self._filter)
        self._filter("")
        self.query.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Scrolls the list by the keys that the filter has no use for."""
        if event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Up, Qt.Key.Key_PageDown, Qt.Key.Key_PageUp):
            self.table.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _filter(self, query: str) -> None:
        words = query.casefold().split()
        lines = [line for line in self._keys.items() if all(word in " ".join(line).casefold() for word in words)]
        self.table.show_rows([Row(line) for line in lines])
