"""Opening and saving, with the questions that keep work from being lost."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from qtpy.QtCore import Qt
from qtpy.QtWidgets import QApplication, QFileDialog, QMessageBox, QWidget

from ..editor.autosave import read_copy
from ..editor.session import Session, kind_of_file
from ..errors import FrameloomError
from ..graph.document import Document
from ..graph.finish import as_finish, as_frame
from ..graph.presets import open_preset
from ..media.footage import FOOTAGE_SUFFIXES
from ..scene.library import SCENE_SUFFIXES
from .recovery import Recovery

_Button = QMessageBox.StandardButton


def _pattern(name: str, *suffixes: str) -> str:
    return f"{name} ({' '.join(f'*{suffix}' for suffix in suffixes)})"


_PRESETS = _pattern("Presets", ".toml")
_OPENABLE = ";;".join(
    [
        _pattern("Presets, models and images", ".toml", *SCENE_SUFFIXES, *FOOTAGE_SUFFIXES),
        _PRESETS,
        _pattern("Models", *SCENE_SUFFIXES),
        _pattern("Images", *FOOTAGE_SUFFIXES),
    ]
)


class Files:
    def __init__(self, session: Session, window: QWidget, notify: Callable[[str], None]) -> None:
        self._session = session
        self._window = window
        self._notify = notify

    def choose_and_open(self) -> None:
        folder = str(self._session.path.parent) if self._session.path else ""
        if chosen := QFileDialog.getOpenFileName(self._window, "Open", folder, _OPENABLE)[0]:
            self.open(Path(chosen))

    def open(self, *paths: Path) -> None:
        """A preset replaces the document; a model or an image goes into it."""
        with self._reporting("The file cannot be opened."):
            for path in paths:
                if kind_of_file(path) != "preset":
                    self._session.show_file(path)
                    continue
                open_preset(path)  # so that nobody is asked to give up work for a file that will not open
                if self.may_discard():
                    self._session.open(path)

    def save(self) -> bool:
        _finish_typing()
        return self._write(self._session.path, None) if self._session.path else self.save_as()

    def save_as(self, document: Document | None = None) -> bool:
        dialog = QFileDialog(self._window, "Save As", str(self._session.path or "untitled.toml"), _PRESETS)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix("toml")
        chosen = dialog.selectedFiles() if dialog.exec() else []
        dialog.deleteLater()
        return bool(chosen) and self._write(Path(chosen[0]), document)

    def save_frame_as(self) -> None:
        self.save_as(as_frame(self._session.committed))

    def save_finish_as(self) -> None:
        finish = as_finish(self._session.committed)
        if finish is None:
            self._ask(
                "There is no finish to save.", "A finish starts at an input node, and needs exactly one.", _Button.Ok
            )
            return
        question = "A finish runs in the standard frame.", "This frame's own nodes and wiring will be left out of it."
        if (
            _wires(finish) == _wires(self._session.committed)
            or self._ask(*question, _Button.Ok | _Button.Cancel) == _Button.Ok
        ):
            self.save_as(finish)

    def may_discard(self) -> bool:
        """True if there is no unsaved work, or it has now been saved or given up."""
        _finish_typing()
        if not self._session.modified:
            return True
        question = f"Save the changes to {self._session.title}?", "They will be lost if you do not."
        answer = self._ask(*question, _Button.Save | _Button.Discard | _Button.Cancel)
        return self.save() if answer == _Button.Save else answer == _Button.Discard

    def offer_abandoned_work(self, recovery: Recovery) -> None:
        for copy in recovery.abandoned():
            with self._reporting("Unsaved work was found, but it is damaged."):
                # Under another name meanwhile, so that a damaged copy is kept but not offered at every start.
                found = read_copy(copy.replace(copy.with_suffix(".damaged")))
                copy.with_suffix(".damaged").replace(copy)
                name = found.path.name if found.path else found.document.name or "an untitled preset"
                question = f"Open the unsaved changes to {name}?", "Frameloom did not close properly last time."
                answer = self._ask(*question, _Button.Open | _Button.Discard | _Button.Ignore)
                if answer == _Button.Open:
                    self._session.adopt(found.document, found.path, unsaved=True)
                    if recovery.save_now().exception() is None:
                        copy.unlink(missing_ok=True)
                    return
                if answer == _Button.Discard:
                    copy.unlink(missing_ok=True)

    def _write(self, path: Path, document: Document | None) -> bool:
        with self._reporting("The preset was not saved. Your work is still here."):
            change = self._session.save(path, document)
            self._notify(f"Saved {path} {change}." if change else f"Saved {path}")
            return True
        return False

    @contextmanager
    def _reporting(self, headline: str) -> Iterator[None]:
        try:
            yield
        except FrameloomError as error:
            self._ask(headline, str(error), _Button.Ok)

    def _ask(self, headline: str, details: str, buttons: QMessageBox.StandardButton) -> int:
        box = QMessageBox(QMessageBox.Icon.NoIcon, "Frameloom", "", buttons, self._window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(f"{headline}\n\n{details}")
        answer = box.exec()
        box.deleteLater()
        return answer


def _finish_typing() -> None:
    """A field applies what was typed in it when it loses the focus."""
    if field := QApplication.focusWidget():
        field.clearFocus()
        if field.isVisible():
            field.setFocus()


def _wires(document: Document) -> dict[str, object]:
    return {node_id: entry.inputs for node_id, entry in document.nodes.items()}
