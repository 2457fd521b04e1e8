"""The toolbar: the commands that every job needs, and the workspaces."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from qtpy.QtCore import QSize, Qt
from qtpy.QtGui import QAction, QPalette
from qtpy.QtWidgets import QGridLayout, QMenu, QToolBar, QToolButton, QWidget

from . import theme
from .actions import button_for, menu_button
from .layouts import LAYOUTS


class Toolbar(QToolBar):
    """Has the `left` and `right` actions as icons, the `layouts` between them, and a button for the `export` menu."""

    def __init__(
        self, left: Iterable[QAction], layouts: Mapping[str, QAction], right: Iterable[QAction], export: QMenu
    ) -> None:
        super().__init__("Toolbar", movable=False)
        self.setObjectName("Toolbar")
        self.toggleViewAction().setVisible(False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.workspaces = {
            name: button_for(action, name.capitalize(), LAYOUTS[name].about) for name, action in layouts.items()
        }
        for button in self.workspaces.values():
            button.setAutoRaise(True)
        self.export = menu_button(export, "Export", "export-variant")
        theme.tint(self.export, QPalette.ColorRole.Button, theme.FILL)
        parts = (*map(button_for, left), None), self.workspaces.values(), (None, *map(button_for, right), self.export)
        row = QWidget()
        grid = QGridLayout(row)
        grid.setContentsMargins(0, 0, 0, 2)
        for column, part in enumerate(parts):
            grid.addLayout(theme.line_of(*part, margins=(0, 0, 0, 0)), 0, column)
            grid.setColumnStretch(column, int(column != 1))
        for each in row.findChildren(QToolButton):
            each.setIconSize(QSize(20, 20))
            each.setFixedHeight(each.height() + 3)
        self.addWidget(row)
