"""A text editor for code, with line numbers, indentation and a mark on a faulty line."""

from __future__ import annotations

import re
from collections.abc import Callable

from qtpy.QtCore import QEvent, QRect, Qt, Signal
from qtpy.QtGui import (
    QColor,
    QFocusEvent,
    QFontDatabase,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextCursor,
    QTextFormat,
)
from qtpy.QtWidgets import QPlainTextEdit, QTextEdit, QWidget

from .. import theme
from .highlighter import Highlighter

INDENT = 4  # spaces

_MARKED_LINE = {theme.FAULT: "#4a2427", theme.WARNING: "#463b1e"}  # the background that goes with each colour of mark
_MARGIN = 8  # pixels on each side of the line numbers
_Key, _Modifier, _Move = Qt.Key, Qt.KeyboardModifier, QTextCursor.MoveOperation


class _Gutter(QWidget):
    """The strip of line numbers, which its editor paints."""

    def __init__(self, editor: CodeEdit) -> None:
        super().__init__(editor)
        self._editor = editor

    def paintEvent(self, event: QPaintEvent) -> None:
        self._editor.paint_line_numbers(event.rect())


class CodeEdit(QPlainTextEdit):
    """Edits WGSL or GLSL. Tab and Shift+Tab indent, Enter keeps the indentation, and Ctrl+/ comments lines out."""

    left = Signal()  # the focus has gone elsewhere
    find_wanted = Signal()
    interrupted = Signal()  # a key was pressed that may be a command, such as Save, which must see what was typed

    def __init__(self) -> None:
        super().__init__()
        self.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setTabStopDistance(INDENT * self.fontMetrics().horizontalAdvance(" "))
        self.setAcceptDrops(False)  # so that a dropped file reaches the window
        self.highlighter = Highlighter(self.document())
        self.gutter = _Gutter(self)
        self._fault: QTextCursor | None = None  # a cursor, so that the mark stays on its line as others are added
        self._mark_color = theme.FAULT
        self.blockCountChanged.connect(self._fit_gutter)
        self.updateRequest.connect(self._scroll_gutter)
        self.cursorPositionChanged.connect(self.gutter.update)
        self._fit_gutter()

    @property
    def text(self) -> str:
        """The text exactly as it is held. `toPlainText` would replace no-break spaces."""
        return self.document().toRawText().replace("\u2029", "\n")

    @property
    def faulty_line(self) -> int | None:
        """The number of the marked line, counting from 1."""
        return None if self._fault is None else self._fault.blockNumber() + 1

    def replace_text(self, text: str) -> None:
        """Replaces all the text as one step that can be undone, and keeps the cursor and the view where they are."""
        cursor, position, scrolled = self.textCursor(), self.textCursor().position(), self.verticalScrollBar().value()
        cursor.select(QTextCursor.SelectionType.Document)
        cursor.insertText(text)
        cursor.setPosition(min(position, cursor.position()))
        self.setTextCursor(cursor)
        self.verticalScrollBar().setValue(scrolled)

    def mark_line(self, number: int | None, color: str = theme.FAULT) -> None:
        """Marks a line in the colour of a fault or of a warning, or with None no line."""
        self._fault, self._mark_color, selections = None, color, []
        if number:
            self._fault = QTextCursor(self.document().findBlockByNumber(min(number, self.blockCount()) - 1))
            selection = QTextEdit.ExtraSelection()
            selection.cursor = self._fault
            selection.format.setBackground(QColor(_MARKED_LINE[color]))
            selection.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
            selections.append(selection)
        self.setExtraSelections(selections)
        self.gutter.update()

    def go_to_fault(self) -> None:
        if self._fault is not None:
            self.setTextCursor(QTextCursor(self._fault))
            self.centerCursor()
            self.setFocus()

    def find_next(self, text: str) -> None:
        """Selects the next place that has this text, going on from the top at the end."""
        found = self.document().find(text, self.textCursor())
        found = self.document().find(text, 0) if found.isNull() else found
        if not found.isNull():
            self.setTextCursor(found)

    def paint_line_numbers(self, area: QRect) -> None:
        painter, block = QPainter(self.gutter), self.firstVisibleBlock()
        painter.fillRect(area, QColor(theme.PANEL))
        painter.setFont(self.font())
        colors = {self.textCursor().blockNumber() + 1: theme.TEXT, self.faulty_line: self._mark_color}
        while block.isValid():
            box = self.blockBoundingGeometry(block).translated(self.contentOffset()).toRect()
            if box.top() > area.bottom():
                break
            number = block.blockNumber() + 1
            painter.setPen(QColor(colors.get(number, theme.MUTED)))
            place = QRect(0, box.top(), self.gutter.width() - _MARGIN, box.height())
            painter.drawText(place, Qt.AlignmentFlag.AlignRight, str(number))
            block = block.next()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            is_command = event.modifiers() & (_Modifier.ControlModifier | _Modifier.MetaModifier)
            handled = super().event(event)
            if event.matches(QKeySequence.StandardKey.Find):  # which would otherwise look for a node
                event.accept()
            if is_command and not event.isAccepted() and event.key() not in (_Key.Key_Control, _Key.Key_Meta):
                self.interrupted.emit()
            return handled
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        cursor, key = self.textCursor(), event.key()
        has_control = bool(event.modifiers() & _Modifier.ControlModifier)
        ahead = self._ahead_of(cursor)
        in_indentation = bool(ahead) and not ahead.strip(" ") and not cursor.hasSelection()
        if event.matches(QKeySequence.StandardKey.Find):
            self.find_wanted.emit()
        elif self.isReadOnly():
            super().keyPressEvent(event)
        elif key == _Key.Key_Backtab or (key == _Key.Key_Tab and event.modifiers() & _Modifier.ShiftModifier):
            self._edit_lines(lambda line: re.sub(rf"^(?: {{1,{INDENT}}}|\t)", "", line))
        elif key == _Key.Key_Tab and cursor.hasSelection():
            self._edit_lines(lambda line: line and " " * INDENT + line)
        elif key == _Key.Key_Tab:
            self.insertPlainText(" " * (INDENT - len(ahead) % INDENT))
        elif key == _Key.Key_Slash and has_control:
            self._toggle_comments()
        elif key in (_Key.Key_Return, _Key.Key_Enter):
            self.interrupted.emit() if has_control else self._break_line(cursor)
        elif in_indentation and (event.text() == "}" or (key == _Key.Key_Backspace and not has_control)):
            cursor.movePosition(_Move.Left, QTextCursor.MoveMode.KeepAnchor, (len(ahead) - 1) % INDENT + 1)
            cursor.insertText("}" if event.text() == "}" else "")
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.left.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_gutter()

    @staticmethod
    def _ahead_of(cursor: QTextCursor) -> str:
        """The text between the start of a line and the cursor, or its selection."""
        start = QTextCursor(cursor)
        start.setPosition(cursor.selectionStart())
        start.movePosition(_Move.StartOfBlock, QTextCursor.MoveMode.KeepAnchor)
        return start.selectedText()

    def _break_line(self, cursor: QTextCursor) -> None:
        ahead = self._ahead_of(cursor)
        indentation, opens = ahead[: len(ahead) - len(ahead.lstrip())], ahead.rstrip().endswith(("{", "("))
        cursor.beginEditBlock()
        cursor.insertText(f"\n{indentation}{' ' * INDENT * opens}")
        if opens and self.document().characterAt(cursor.position()) in ("}", ")"):
            cursor.insertText(f"\n{indentation}")
            cursor.movePosition(_Move.Left, n=len(indentation) + 1)
        cursor.endEditBlock()
        self.setTextCursor(cursor)

    def _selected_lines(self) -> QTextCursor:
        """A cursor over the whole of each line that the selection touches."""
        cursor, keep = self.textCursor(), QTextCursor.MoveMode.KeepAnchor
        start, end = cursor.selectionStart(), cursor.selectionEnd()
        cursor.setPosition(start)
        cursor.movePosition(_Move.StartOfBlock)
        cursor.setPosition(end - (end > start and self.document().findBlock(end).position() == end), keep)
        cursor.movePosition(_Move.EndOfBlock, keep)
        return cursor

    def _edit_lines(self, edit: Callable[[str], str]) -> None:
        cursor, was = self._selected_lines(), self.textCursor()
        start, end, position, had_selection = cursor.anchor(), cursor.position(), was.position(), was.hasSelection()
        cursor.insertText("\n".join(map(edit, cursor.selectedText().split("\u2029"))))
        new_end = cursor.position()
        cursor.setPosition(start if had_selection else max(position + new_end - end, start))
        if had_selection:
            cursor.setPosition(new_end, QTextCursor.MoveMode.KeepAnchor)
        self.setTextCursor(cursor)

    def _toggle_comments(self) -> None:
        lines = [line for line in self._selected_lines().selectedText().split("\u2029") if line.strip()]
        column = min((len(line) - len(line.lstrip()) for line in lines), default=0)
        if all(line.lstrip().startswith("//") for line in lines):
            self._edit_lines(lambda line: re.sub("// ?", "", line, count=1))
        else:
            self._edit_lines(lambda line: f"{line[:column]}// {line[column:]}" if line.strip() else line)

    def _fit_gutter(self) -> None:
        width = self.fontMetrics().horizontalAdvance("9" * max(len(str(self.blockCount())), 2)) + 2 * _MARGIN
        self.setViewportMargins(width, 0, 0, 0)
        area = self.contentsRect()
        self.gutter.setGeometry(area.left(), area.top(), width, area.height())

    def _scroll_gutter(self, area: QRect, scrolled: int) -> None:
        self.gutter.scroll(0, scrolled) if scrolled else self.gutter.update(
            0, area.y(), self.gutter.width(), area.height()
        )
