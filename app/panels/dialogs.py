"""Questions and errors, in plain text."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from qtpy.QtCore import Qt
from qtpy.QtWidgets import QFileDialog, QMessageBox, QWidget

from ..errors import FrameloomError

Button = QMessageBox.StandardButton


def ask(parent: QWidget, headline: str, details: str, buttons: QMessageBox.StandardButton) -> int:
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Frameloom", "", buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"{headline}\n\n{details}")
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
