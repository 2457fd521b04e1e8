"""Menu entries with their keys."""

from __future__ import annotations

from collections.abc import Callable

from qtpy.QtCore import Qt
from qtpy.QtGui import QAction, QKeySequence
from qtpy.QtWidgets import QWidget


def make_action(owner: QWidget, text: str, run: Callable[[], object], *keys: str, local: bool = False) -> QAction:
    """The keys of a `local` action work only while its owner has the focus; others work in floating panels too."""
    action = QAction(text, owner)
    action.setShortcuts([QKeySequence(key) for key in keys])
    action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut if local else Qt.ShortcutContext.ApplicationShortcut)
    action.triggered.connect(lambda: run())
    owner.addAction(action)
    return action
