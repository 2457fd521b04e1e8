"""The inspector's widget for a list of colours or of a polygon's corners."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from qtpy.QtWidgets import QToolButton, QVBoxLayout, QWidget

from ...graph.nodes.params import MAX_ROWS
from .. import icons
from ..keyboard import name_controls
from .color_field import Color
from .fields import Field, Numbers
from .plots import GradientPlot


class Rows(Field):
    """Edits a list parameter with one row of numbers for each item, and a list of colours also as a gradient."""

    def build(self) -> None:
        self.rows: list[Numbers] = []
        self._column = QVBoxLayout()
        self._column.setSpacing(2)
        self._is_gradient = self.target.spec.kind == "colors"
        self.add = _button("Add a colour" if self._is_gradient else "Add a corner", self)
        self.add.clicked.connect(self._add)
        if self._is_gradient:
            self.plot = GradientPlot(self.target)
            self.plot.clicked.connect(self._pick)
            self._column.addWidget(self.plot)
        self._column.addWidget(self.add)
        self.row.addLayout(self._column)

    def show_value(self, value: Any) -> None:
        spec = self.target.spec
        while len(self.rows) > len(value):
            self.rows[-1].hide()
            self.rows.pop().deleteLater()
        for index in range(len(self.rows), len(value)):
            part = self.target.part(index, replace(spec, kind="color") if self._is_gradient else spec)
            row = (Color if self._is_gradient else Numbers)(part, self.eyedropper)
            remove = _button("Remove", row)
            remove.setIcon(icons.icon("close"))
            remove.clicked.connect(partial(self._remove, index))
            row.row.addWidget(remove)
            name_controls(row, f"{self.target.label} {index + 1}")
            self._column.insertWidget(index + self._is_gradient, row)
            self.rows.append(row)
        for row, member in zip(self.rows, value, strict=True):
            row.show_value(member)
        self.add.setEnabled(len(value) < MAX_ROWS)
        self.update()

    def _add(self) -> None:
        """Adds a copy of the last colour, or a corner between the last and the first."""
        rows = self.target.value
        if self._is_gradient:
            self.target.set((*rows, rows[-1] if rows else (0.5, 0.5, 0.5)))
            return
        self.target.set((*rows, tuple(np.mean([rows[0], rows[-1]], axis=0).round(4).tolist())))

    def _remove(self, index: int, *_: object) -> None:
        self.target.remove_row(index)

    def _pick(self, index: int) -> None:
        if isinstance(row := self.rows[index], Color):
            row.pick()


def _button(text: str, parent: QWidget) -> QToolButton:
    button = QToolButton(parent)
    button.setText(text)
    button.setAutoRaise(True)
    return button
