"""Shared dialogs: forms, questions, error reports and file choosers. Their text is never read as markup."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from qtpy.QtCore import Qt
from qtpy.QtGui import QIcon, QPalette, QShowEvent
from qtpy.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QHeaderView,
    QLabel,
    QLineEdit,
    QMessageBox,
    QPushButton,
    QToolButton,
    QTreeView,
    QWidget,
)

from ..errors import FrameloomError
from ..media.footage import sequence_around
from ..media.plates import PLATE_SUFFIXES
from . import icons, theme
from .keyboard import name_controls

Button = QMessageBox.StandardButton

MARGIN = 2 * theme.MARGIN  # around a dialog's contents

_MOST_LOSSES = 12
_FILE_DIALOG_ICONS = {  # for Qt's own file dialog, which stands in where the desktop has none
    "backButton": "arrow-left",
    "forwardButton": "arrow-right",
    "toParentButton": "arrow-up",
    "newFolderButton": "folder-plus-outline",
    "listModeButton": "view-grid-outline",
    "detailModeButton": "view-list-outline",
}


def button_row(dialog: QDialog, accept: str, reject: str) -> QDialogButtonBox:
    """Creates a dialog's buttons, in the platform's order. `accept` may be empty, and is otherwise the default."""
    row = QDialogButtonBox(dialog)
    row.addButton(reject, QDialogButtonBox.ButtonRole.RejectRole)
    row.rejected.connect(dialog.reject)
    if accept:
        _make_default(row.addButton(accept, QDialogButtonBox.ButtonRole.AcceptRole))
        row.accepted.connect(dialog.accept)
    return row


def lay_out_page(dialog: QDialog, title: str, about: str, *contents: QWidget) -> QDialogButtonBox:
    """Fills a dialog that only informs: a heading, a line `about` it, the contents, and the Close button returned."""
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    buttons = button_row(dialog, "", "Close")
    column = theme.stack(dialog, theme.heading(title), theme.label(about, muted=True, wrap=True), *contents, buttons)
    column.setContentsMargins(*[MARGIN] * 4)
    column.setSpacing(theme.MARGIN)
    return buttons


def fit_to_screen(dialog: QWidget, width: int, height: int) -> None:
    """Gives a dialog this size, or as much of it as its screen has room for."""
    room = dialog.screen().availableSize()
    dialog.resize(min(width, room.width() - 40), min(height, room.height() - 80))


def _make_default(button: QPushButton) -> None:
    button.setDefault(True)
    theme.tint(button, QPalette.ColorRole.Button, theme.FILL)


def _restyle(dialog: QDialog) -> None:
    """Takes the desktop's icons off a stock dialog's buttons, or swaps them for the editor's own."""
    for tool in dialog.findChildren(QToolButton):
        if name := _FILE_DIALOG_ICONS.get(tool.objectName()):
            tool.setIcon(icons.icon(name))
    for files in dialog.findChildren(QTreeView, "treeView"):
        files.header().setStretchLastSection(False)
        files.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        files.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    for button in dialog.findChildren(QPushButton):
        button.setIcon(QIcon())


class Form(QDialog):
    """A dialog of labelled fields, with a line that says why their contents were refused."""

    def __init__(self, parent: QWidget, title: str, about: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(380)
        self.refusal = theme.label(wrap=True)
        theme.tint(self.refusal, QPalette.ColorRole.WindowText, theme.FAULT)
        self._rows = QFormLayout(self)
        self._rows.setContentsMargins(*[MARGIN] * 4)
        self._rows.setSpacing(theme.MARGIN)
        self._rows.setLabelAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._rows.addRow(theme.heading(title))
        if about:
            self._rows.addRow(theme.label(about, muted=True, wrap=True))

    def lay_out(self, fields: Iterable[tuple[str, QWidget]], *notes: QWidget, verb: str = "OK") -> None:
        """Adds the labelled fields, then the notes, the error line, and the buttons `verb` and Cancel."""
        for name, field in fields:
            name_controls(field, name)
            self._rows.addRow(theme.label(name[:40]), field)
        for widget in (*notes, self.refusal, button_row(self, verb, "Cancel")):
            self._rows.addRow(widget)
        self.show_field(self.refusal, False)

    def showEvent(self, event: QShowEvent) -> None:
        self.resize(self.width(), self.heightForWidth(self.width()))  # Qt's first size suits a narrower dialog
        super().showEvent(event)

    def show_field(self, field: QWidget, shown: bool) -> None:
        """Shows or hides a field with its label."""
        self._rows.setRowVisible(field, shown)

    def refuse(self, cause: str) -> None:
        """Shows why the input was refused, or clears the line if `cause` is empty, and resizes the dialog to fit."""
        self.refusal.setText(cause)
        self.show_field(self.refusal, bool(cause))
        self.resize(self.width(), self.heightForWidth(self.width()))


class LossList(QLabel):
    """Lists what an export lacks, a sentence to a line, in the colour of warnings."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        theme.tint(self, QPalette.ColorRole.WindowText, theme.WARNING)

    def show_losses(self, losses: Sequence[str]) -> None:
        more = [f"… and {len(losses) - _MOST_LOSSES} more."] if len(losses) > _MOST_LOSSES else []
        self.setText("\n".join([*(sentence(loss[:400]) for loss in losses[:_MOST_LOSSES]), *more]))
        if self.parentWidget() or not losses:  # without a parent, showing it would make it a window
            self.setVisible(bool(losses))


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
    box.setOption(QMessageBox.Option.DontUseNativeDialog)
    box.setText(headline)
    box.setInformativeText(details)
    for label in box.findChildren(QLabel):
        label.setTextFormat(Qt.TextFormat.PlainText)
        label.setFont(theme.heading("").font() if label.objectName() == "qt_msgbox_label" else box.font())
    box.setDefaultButton(default)
    for button, text in (labels or {}).items():
        box.button(button).setText(text)
    _restyle(box)
    if box.defaultButton():
        _make_default(box.defaultButton())
    answer = box.exec()
    box.deleteLater()
    return answer


def ask_for_name(parent: QWidget, title: str, about: str, proposed: str) -> str:
    """Asks for a name to save something under, and returns "" if the user cancels."""
    form, field, names = Form(parent, title, about), QLineEdit(proposed, maxLength=60), [""]
    field.selectAll()
    form.lay_out([("Name", field)], verb="Save")
    form.accepted.connect(lambda: names.append(field.text().strip() or proposed))
    form.exec()
    return names[-1]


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
    _restyle(dialog)
    fit_to_screen(dialog, 820, 520)
    chosen = dialog.selectedFiles() if dialog.exec() else []
    dialog.deleteLater()
    return Path(chosen[0]) if chosen else None


def ask_for_sequence(parent: QWidget, start: str) -> Path | None:
    """Asks for any frame of an image sequence, and returns the sequence's pattern, such as shot.####.png."""
    with reporting(parent, "There is no sequence to open."):
        frame = ask_for_file(parent, "Choose Any Frame of the Sequence", start, {"Images": PLATE_SUFFIXES})
        return frame and sequence_around(frame)
    return None
