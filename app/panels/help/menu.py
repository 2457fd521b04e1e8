"""The Help menu's commands."""

from __future__ import annotations

from functools import cached_property, partial

from qtpy.QtGui import QAction
from qtpy.QtWidgets import QMainWindow

from ...distribution import VERSION
from ...editor.preview.preview import Preview
from ..actions import make_action
from ..dialogs import Button, ask
from .keys import KeySheet
from .manual import Manual
from .report import SystemReport

_ABOUT = (
    "A desktop editor for a GPU render graph.\n\n"
    "It is built on wgpu and Qt. The icons are Material Design Icons, by Pictogrammers, under the Apache License 2.0."
)


class Help:
    """Opens the manual, the sheet of keys and the system report. `start` is the action that shows the start screen."""

    def __init__(self, window: QMainWindow, preview: Preview, start: QAction) -> None:
        self._window, action = window, partial(make_action, window)
        self.open_manual = action("&Manual", lambda: self.manual.read(), "F1", icon="book-open-variant")
        self.entries = (
            self.open_manual,
            action("&Keys and Mouse", lambda: KeySheet(window).show(), "Shift+F1", icon="keyboard-outline"),
            start,
            None,
            action("System &Report", lambda: SystemReport(window, preview.adapter_name).show(), icon="stethoscope"),
            action("&About Frameloom", lambda: ask(window, f"Frameloom {VERSION}", _ABOUT, Button.Ok)),
        )

    @cached_property
    def manual(self) -> Manual:
        return Manual(self._window)
