"""Questions and errors, in plain text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from qtpy.QtCore import Qt
from qtpy.QtGui import QPalette
from qtpy.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QFormLayout, QMessageBox, QWidget

from ..errors import FrameloomError
from . import theme

Button = QMessageBox.StandardButton


class Form(QDialog):
    """Named fields, and a line that says why what is in them was refused."""

    def __init__(self, parent: QWidget, title: str, about: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(340)
        self.refusal = theme.label(wrap=True)
        theme.tint(self.refusal, QPalette.ColorRole.WindowText, theme.FAULT)
        self._rows = QFormLayout(self)
        if about:
            self._rows.addRow(theme.label(about, muted=True, wrap=True))

    def lay_out(self, fields: Iterable[tuple[str, QWidget]], *notes: QWidget) -> None:
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        for name, field in fields:
            self._rows.addRow(theme.label(name[:40]), field)
        for widget in (*notes, self.refusal, buttons):
            self._rows.addRow(widget)


def ask(
    parent: QWidget,
    headline: str,
    details: str,
    buttons: QMessageBox.StandardButton,
    default: QMessageBox.StandardButton = Button.NoButton,
) -> int:
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Frameloom", "", buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"{headline}\n\n{details}")
    box.setDefaultButton(default)
    answer = box.exec()
    box.deleteLater()
    return answer


@contextmanager
def reporting(parent: QWidget, headline: str) -> Iterator[None]:
    try:
        yield
    except FrameloomError as error:
        ask(parent, headline, str(error), Button.Ok)


def ask_for_file(
    parent: QWidget, title: str, start: str, kinds: Mapping[str, Sequence[str]], *, saving: bool = False
) -> Path | None:
    """`kinds` names lists of suffixes. The very first is added to a name that is saved without one."""
    patterns = [f"{name} ({' '.join(f'*{suffix}' for suffix in suffixes)})" for name, suffixes in kinds.items()]
    dialog = QFileDialog(parent, title, start, ";;".join(patterns))
    if saving:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(next(iter(kinds.values()))[0])
    else:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    chosen = dialog.selectedFiles() if dialog.exec() else []
    dialog.deleteLater()
    return Path(chosen[0]) if chosen else None
