"""The widgets for text of several lines, such as a shader's code, for tables of declarations, and for listed names."""

from __future__ import annotations

import tomllib
from functools import partial
from typing import Any

from qtpy.QtCore import QPoint, Qt, Signal
from qtpy.QtGui import QColor, QFocusEvent, QFontDatabase, QKeyEvent, QPaintEvent, QTextCursor
from qtpy.QtWidgets import (
    QComboBox,
    QPlainTextEdit,
    QPushButton,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QVBoxLayout,
)

from ...errors import FileError
from ...graph.formats.patching import one_line_each
from ...graph.nodes.labels import label_of
from ...graph.nodes.names import NameParam
from ...media.ocio import Listed, letters_of
from .. import theme
from ..actions import Choices
from ..chooser import Chooser, Option
from .fields import Field

_HOW_TO_APPLY = "Ctrl+Enter applies it."
_SHORT = 60  # in characters; a single line shorter than this gets a small editor
_LONGEST_SHOWN = 70_000  # in characters; longer text is an embedded file, which nobody edits by hand
_CHOOSER_WIDTH = 460  # in pixels; wide enough for a camera's colour space beside its maker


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
        self.editor.setTabChangesFocus(True)  # the Code panel is the place to indent
        self.editor.finished.connect(self.apply_text)
        self.hint = theme.note()
        self.hint.setText(_HOW_TO_APPLY)
        self.hint.hide()
        self.editor.modificationChanged.connect(self.hint.setVisible)
        column = QVBoxLayout()
        self.row.addLayout(column)
        if self.target.spec.is_code:
            self.open_panel = QPushButton("Edit in the Code Panel")
            self.open_panel.clicked.connect(self.panel_wanted)
            column.addWidget(self.open_panel)
        column.addWidget(self.editor)
        column.addWidget(self.hint)
        self.setFocusProxy(self.editor)
        if placeholders := self.target.spec.placeholders:
            labels = {label_of(each.strip("{}")): each for each in placeholders}
            self.inserts = Choices(self, "Insert", labels, self._insert)
            line = theme.line_of(self.inserts.button("timer-outline"), None, margins=(0, 0, 0, 0))
            self.inserts.show_current(f"Insert {next(iter(labels))}")
            column.addLayout(line)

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

    def _insert(self, placeholder: str) -> None:
        """Types a placeholder at the cursor or at the end, or in place of the text if that is still the default."""
        if self.editor.toPlainText() == self.target.spec.default:
            self.editor.selectAll()
        elif not self.editor.hasFocus():
            self.editor.moveCursor(QTextCursor.MoveOperation.End)
        self.editor.insertPlainText(placeholder)
        self.apply_text()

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


class _NameBox(QComboBox):
    """Looks like a drop-down list of one name, but asks for a searchable one when it is clicked or typed into."""

    list_wanted = Signal(str)  # with what has been typed

    def showPopup(self) -> None:
        self.list_wanted.emit("")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text().isalnum() and not event.modifiers() & Qt.KeyboardModifier.AltModifier:
            self.list_wanted.emit(event.text())
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Draws a long name with its middle left out, as names often differ only at their ends."""
        option, painter = QStyleOptionComboBox(), QStylePainter(self)
        self.initStyleOption(option)
        box = QStyle.ComplexControl.CC_ComboBox
        painter.drawComplexControl(box, option)
        room = self.style().subControlRect(box, option, QStyle.SubControl.SC_ComboBoxEditField, self)
        text = self.currentText() or self.placeholderText()
        muted = not (self.currentText() and self.isEnabled())
        painter.setPen(QColor(theme.MUTED if muted else theme.TEXT))
        text = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, room.width() - 2)
        painter.drawText(room.adjusted(2, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, text)


class Name(Field):
    """Edits a name, such as a colour space's, with a searchable list. The names are looked up only as that opens."""

    def build(self) -> None:
        assert isinstance(self.target.spec, NameParam)
        self._spec = self.target.spec
        self.box = _NameBox()
        self.box.setPlaceholderText(self._spec.if_empty)
        self.box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.box.setMinimumWidth(60)  # or its placeholder would squeeze the caption
        self.box.list_wanted.connect(self._open_list)
        self.row.addWidget(self.box)
        self.setFocusProxy(self.box)

    def show_value(self, value: Any) -> None:
        if value != self.box.currentText():
            self.box.clear()
            self.box.addItems([value] if value else [])
            self.box.setCurrentIndex(0)

    def _open_list(self, typed: str) -> None:
        target = self.target
        try:
            names = self._spec.names(target.session.document.nodes[target.node_id].node)
        except FileError as error:
            names = ()
            target.on_refused(str(error))
        options = [Option(self._spec.if_empty, partial(target.set, "")), *map(self._option_for, names)]
        options.sort(key=lambda option: option.label != target.value)  # so that Enter alone changes nothing
        corner = self.box.mapToGlobal(QPoint(self.box.width() - _CHOOSER_WIDTH, self.box.height()))
        corner.setX(max(corner.x(), self.screen().availableGeometry().left()))
        chooser = Chooser(self, "Type to search", options, corner, _CHOOSER_WIDTH)
        chooser.results.hint = "Nothing matches. Enter uses the text as it is typed."
        chooser.query.setText(typed)
        chooser.query.returnPressed.connect(partial(self._use_typed, chooser))

    def _option_for(self, listed: Listed) -> Option:
        spellings = (listed.name, listed.family, *listed.aliases)
        keywords = " ".join((*spellings, *map(letters_of, spellings)))
        about = " ".join(listed.description.partition("\n\n")[0].split())
        return Option(
            listed.name, partial(self.target.set, listed.name), listed.family.removeprefix("Input/"), about, keywords
        )

    def _use_typed(self, chooser: Chooser) -> None:
        """Applies text that the list lacks, such as a role or several looks."""
        if not chooser.shown:
            chooser.close()
            self.target.set(chooser.query.text().strip())
