"""Shared dialogs: forms, questions, error reports and file choosers. Their text is never read as markup."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from qtpy.QtCore import Qt
from qtpy.QtGui import QIcon, QPalette
from qtpy.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QFormLayout, QLabel, QMessageBox, QWidget

from ..errors import FrameloomError
from ..media.footage import sequence_around
from ..media.plates import PLATE_SUFFIXES
from . import theme

Button = QMessageBox.StandardButton

_MOST_LOSSES = 12


class Form(QDialog):
    """A dialog of labelled fields, with a line that says why their contents were refused."""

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
        """Adds the labelled fields, then the notes, and then the error line and the OK and Cancel buttons."""
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        for name, field in fields:
            self._rows.addRow(theme.label(name[:40]), field)
        for widget in (*notes, self.refusal, buttons):
            self._rows.addRow(widget)

    def show_field(self, field: QWidget, shown: bool) -> None:
        """Shows or hides a field with its label."""
        self._rows.setRowVisible(field, shown)

    def refuse(self, cause: str) -> None:
        """Shows why the input was refused, or clears the line if `cause` is empty, and resizes the dialog to fit."""
        self.refusal.setText(cause)
        self.resize(self.width(), self.heightForWidth(self.width()))


class LossList(QLabel):
    """Lists what an export lacks, a sentence to a line, in the colour of warnings."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        theme.tint(self, QPalette.ColorRole.WindowText, theme.WARNING)

    def show_losses(self, losses: Sequence[str]) -> None:
        more = [f"… and {len(losses) - _MOST_LOSSES} more."] if len(losses) > _MOST_LOSSES else []
        self.setText("\n".join([*(sentence(loss[:400]) for loss in losses[:_MOST_LOSSES]), *more]))


def sentence(text: str) -> str:
    """Gives a message a capital first letter, unless it starts with a name such as `tape.strength`."""
    return text[:1].upper() + text[1:] if text.partition(" ")[0].isalpha() else text


def ask(
    parent: QWidget,
    headline: str,
    details: str,
    buttons: QMessageBox.StandardButton,
    default: QMessageBox.StandardButton = Button.NoButton,
    labels: Mapping[QMessageBox.StandardButton, str] | None = None,
) -> int:
    """Shows a modal message box, and returns the button that was pressed. `labels` rename buttons."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Frameloom", "", buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"{headline}\n\n{details}")
    box.setDefaultButton(default)
    for button, label in (labels or {}).items():
        box.button(button).setText(label)
        box.button(button).setIcon(QIcon())
    answer = box.exec()
    box.deleteLater()
    return answer


@contextmanager
def reporting(parent: QWidget, headline: str) -> Iterator[None]:
    """Catches a FrameloomError, and shows it in a message box under `headline`."""
    try:
        yield
    except FrameloomError as error:
        ask(parent, headline, str(error), Button.Ok)


def ask_for_file(
    parent: QWidget, title: str, start: str, kinds: Mapping[str, Sequence[str]], *, saving: bool = False
) -> Path | None:
    """Asks for a file to open or save, and returns None if the user cancels.

    `kinds` maps each filter's name to its suffixes. The very first suffix is added to a name saved without one.
    """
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
    """Asks for any frame of an image sequence, and returns the sequence's pattern, such as shot.####.png."""
    with reporting(parent, "There is no sequence to open."):
        frame = ask_for_file(parent, "Choose Any Frame of the Sequence", start, {"Images": PLATE_SUFFIXES})
        return frame and sequence_around(frame)
    return None
