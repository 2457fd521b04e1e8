"""The widgets for text of several lines, such as a shader's code, and for tables of declarations."""

from __future__ import annotations

import tomllib
from typing import Any

from qtpy.QtCore import Qt, Signal
from qtpy.QtGui import QFocusEvent, QFontDatabase, QKeyEvent
from qtpy.QtWidgets import QPlainTextEdit, QPushButton, QVBoxLayout

from ...graph.formats.patching import one_line_each
from .. import theme
from .fields import Field

_HOW_TO_APPLY = "Ctrl+Enter applies it."
_SHORT = 60  # in characters; a single line shorter than this gets a small editor
_LONGEST_SHOWN = 70_000  # in characters; longer text is an embedded file, which nobody edits by hand


class _Editor(QPlainTextEdit):
    """A text editor that emits `finished` on Ctrl+Enter and on loss of focus."""

    finished = Signal()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (
            event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
            and event.modifiers() & Qt.KeyboardModifier.ControlModifier
        ):
            self.finished.emit()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.finished.emit()


class Code(Field):
    """Edits multi-line text, such as WGSL. The text is applied on Ctrl+Enter or on loss of focus."""

    panel_wanted = Signal()  # the user asks to edit the text in the Code panel

    def build(self) -> None:
        self.shown: object = None
        self.editor = _Editor()
        self.editor.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.editor.setPlaceholderText("Ctrl+Enter applies what is typed here.")
        self.editor.setTabStopDistance(4 * self.editor.fontMetrics().horizontalAdvance(" "))
        self.editor.setAcceptDrops(False)
        self.editor.finished.connect(self.apply_text)
        self.hint = theme.note()
        self.hint.setText(_HOW_TO_APPLY)
        self.hint.hide()
        self.editor.modificationChanged.connect(self.hint.setVisible)
        column = QVBoxLayout()
        if self.target.spec.is_code:
            self.open_panel = QPushButton("Edit in the Code Panel")
            self.open_panel.clicked.connect(self.panel_wanted)
            column.addWidget(self.open_panel)
        column.addWidget(self.editor)
        column.addWidget(self.hint)
        self.row.addLayout(column)
        self.setFocusProxy(self.editor)

    def show_value(self, value: Any) -> None:
        if value == self.shown:
            return
        self.shown, text = value, self.text_of(value)
        embedded = len(text) > _LONGEST_SHOWN
        self.editor.setReadOnly(embedded)
        if text != self.editor.toPlainText():
            self.editor.setPlainText(f"{len(text):,} characters are embedded here." if embedded else text)
        lines = 3 if embedded or ("\n" not in text and len(text) < _SHORT) else 10
        self.editor.setFixedHeight(lines * self.editor.fontMetrics().lineSpacing() + 12)

    def apply_text(self) -> None:
        if not self.editor.document().isModified():
            return
        try:
            value = self.value_of(self.editor.toPlainText())
        except ValueError as error:
            self._show_hint(f"Not applied: {error}.", theme.FAULT)
            return
        self._show_hint(_HOW_TO_APPLY, theme.MUTED)
        self.editor.document().setModified(False)
        self.target.set(value)

    @property
    def draft(self) -> str | None:
        """What has been typed but not applied, or None if there is nothing."""
        return self.editor.toPlainText() if self.editor.document().isModified() else None

    def restore_draft(self, text: str) -> None:
        """Shows text that an earlier widget for this parameter did not apply."""
        self.editor.setPlainText(text)
        self.editor.document().setModified(True)
        self._show_hint(f"Not applied yet. {_HOW_TO_APPLY}", theme.FAULT)

    def _show_hint(self, text: str, color: str) -> None:
        self.hint.setText(text)
        theme.tint(self.hint, self.hint.foregroundRole(), color)

    def text_of(self, value: Any) -> str:
        return str(value)

    def value_of(self, text: str) -> Any:
        """Converts the typed text to the parameter's value. Raises ValueError if it is invalid."""
        return text


class Declarations(Code):
    """Edits a table, such as a shader's parameters or ports, as TOML with one entry to a line."""

    def text_of(self, value: Any) -> str:
        self.editor.setPlaceholderText(f"Nothing yet. For example:\n{self.target.spec.example}")
        return one_line_each(value)

    def value_of(self, text: str) -> Any:
        return tomllib.loads(text)
