"""Questions and errors, in plain text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from qtpy.QtCore import Qt
from qtpy.QtGui import QPalette
from qtpy.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QFormLayout, QMessageBox, QWidget

from ..errors import FrameloomError
from ..media.footage import sequence_around
from ..media.plates import PLATE_SUFFIXES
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

    def refuse(self, cause: str) -> None:
        """Shows the cause, or none if it is empty, and makes room for it."""
        self.refusal.setText(cause)
        self.resize(self.width(), self.heightForWidth(self.width()))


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


def ask_for_sequence(parent: QWidget, start: str) -> Path | None:
    """Asks for one frame, and gives the name of its sequence, as in shot.####.png."""
    with reporting(parent, "There is no sequence to open."):
        frame = ask_for_file(parent, "Choose Any Frame of the Sequence", start, {"Images": PLATE_SUFFIXES})
        return frame and sequence_around(frame)
    return None
