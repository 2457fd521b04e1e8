"""The open document, with its undo history, its file and its selection."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Literal

from ...errors import FileError
from ...graph.document.model import About, Document
from ...graph.faults import PresetError
from ...graph.formats import presets, saving
from ...graph.formats.finish import as_frame, split
from ...graph.formats.loading import Sources, is_outdated, relinked
from ...graph.formats.preset_file import read_text
from ...media.footage import FOOTAGE_SUFFIXES
from ...paths import PRESETS, version_of
from ...scene.library import SCENE_SUFFIXES
from ...scene.shot import Shot
from ..layout.scope import Scope
from .scene_choices import model_files
from .selected_object import SelectedObject
from .staging import plate_of, with_model, with_plate
from .steps import name_of_step

Change = Literal["opened", "document", "scope", "selection", "time", "file"]

UNDO_STEPS = 500


def kind_of_file(path: Path) -> Literal["preset", "scene", "plate"] | None:
    """Classifies a file by its suffix. Returns None for a type that the editor cannot open."""
    suffix = path.suffix.lower()
    if suffix == ".toml":
        return "preset"
    if suffix in SCENE_SUFFIXES:
        return "scene"
    return "plate" if suffix in FOOTAGE_SUFFIXES else None


class Session:
    """The state of one open document. Panels change it only through its methods, and refresh when it notifies them.

    A drag is any number of `preview` calls and then one `commit` or `cancel`, so that it is one undo step or none.
    """

    def __init__(self) -> None:
        self.document = Document()
        self.path: Path | None = None  # None if never saved, or for a shipped preset, which is never overwritten
        self.time = 0.0  # in seconds; saved with the document, but outside the undo history
        self.selection: tuple[str, ...] = ()
        self.selected_object = SelectedObject()
        self.shot: Shot | None = None  # what the camera saw in the last frame; the viewport keeps it up to date
        self._scope = Scope(self.document, hides_idle_stage=True)
        self._history = [self.document]
        self._step = 0
        self._saved: Document | None = self.document
        self._text = ""  # the text that saving patches, to keep comments and formatting
        self._about = About()  # the file's category and keywords, which no edit changes
        self.text_on_disk = ""  # the file's text as this session last read or wrote it
        self._version: object = None  # the file's version stamp when it was last checked
        self._listeners: list[Callable[[Change], None]] = []

    def subscribe(self, listener: Callable[[Change], None]) -> None:
        """Registers a callback that is told the kind of every change."""
        self._listeners.append(listener)

    @property
    def committed(self) -> Document:
        """The document as it was before the drag in progress."""
        return self._history[self._step]

    @property
    def scope(self) -> Scope:
        """The level of the document that is open on the canvas: the top, or the inside of a group."""
        return self._scope

    @property
    def dragging(self) -> bool:
        """Whether a previewed change has yet to be committed or cancelled."""
        return self.document is not self.committed

    @property
    def modified(self) -> bool:
        return self.document != self._saved

    @property
    def title(self) -> str:
        """The name of the document's file or, until it is saved, of the plate or the model that it shows."""
        shown = self.path or plate_of(self.document) or next(iter(model_files(self.document)), "")
        return Path(shown).name or self.document.name or "Untitled"

    def name_of_undo(self) -> str:
        return name_of_step(self._history[self._step - 1], self.committed) if self.can_undo else ""

    def name_of_redo(self) -> str:
        return name_of_step(self.committed, self._history[self._step + 1]) if self.can_redo else ""

    @property
    def can_undo(self) -> bool:
        return self._step > 0

    @property
    def can_redo(self) -> bool:
        return self._step + 1 < len(self._history)

    def adopt(self, document: Document, path: Path | None, *, unsaved: bool = False) -> None:
        """Replaces the open document and clears the undo history. With `unsaved`, the document starts as modified."""
        self.document, self._history, self._step = document, [document], 0
        self.path = None if path is None or path.parent == PRESETS else path.absolute()
        self.time, self.selection, self._text = document.time, (), document.text
        self.text_on_disk, self._scope = document.text, self._scope.at(document, None)
        self._about = document.about if self.path else About()  # new work is not the shipped preset that it began as
        self._saved = None if unsaved else document
        self._version = self.path and version_of(str(self.path))
        self._notify("opened")
        self.selected_object.choose(None)

    def open(self, path: Path) -> None:
        self.adopt(presets.open_preset(path), path)

    def changed_on_disk(self) -> Document | None:
        """Returns the file's new document, once for each change by another program, and otherwise None.

        Raises PresetError if the changed file cannot be read.
        """
        version = self.path and version_of(str(self.path))
        if self.path is None or version in (None, self._version):
            return None
        self._version = version
        document = presets.open_preset(self.path)
        return None if document.text == self._text else document

    def would_overwrite_changes(self, path: Path) -> bool:
        """Returns whether `path` is the open file and holds changes by another program that were not reloaded."""
        try:
            return self.path is not None and path.samefile(self.path) and read_text(path) != self.text_on_disk
        except OSError:  # there is no such file
            return False
        except PresetError:  # it was readable text when it was opened, so it has changed
            return True

    def reload(self, document: Document) -> None:
        """Applies the document that `changed_on_disk` returned, as a step that can be undone."""
        self._text, self.text_on_disk, self._saved = document.text, document.text, document
        self._about = document.about
        self.apply(document)
        self._notify("file")

    def reload_links(self) -> list[str]:
        """Reads again the linked groups whose files have changed on disk, and returns their ids."""
        groups = self.document.groups
        outdated = [name for name, group in groups.items() if group.link and is_outdated(group.link)]
        if outdated := [name for name in outdated if not self.document.link_around(name)]:
            self.rewrite_history(partial(relinked, sources=Sources()))
        return outdated

    def rewrite_history(self, change: Callable[[Document], Document]) -> None:
        """Passes the document, every undo step and the saved state through `change`. It counts as no edit."""
        documents = [self.document, *self._history, *filter(None, [self._saved])]
        changed = {key: change(document) for key, document in {id(each): each for each in documents}.items()}
        self._history = [changed[id(document)] for document in self._history]
        self._saved = self._saved and changed[id(self._saved)]
        self._show(changed[id(self.document)])

    def show_file(self, path: Path) -> None:
        """Makes a model file the document's scene, or an image or a clip its plate."""
        if kind_of_file(path) not in ("scene", "plate"):
            suffixes = ", ".join((".toml", *SCENE_SUFFIXES, *FOOTAGE_SUFFIXES))
            raise FileError(f"{path.name}: this type of file cannot be opened. These can: {suffixes}.")
        self.apply((with_model if kind_of_file(path) == "scene" else with_plate)(self.document, path))

    def as_saved(self, document: Document | None = None) -> Document:
        """Returns the document as it is to be saved: with the current time, and its file's text and [about]."""
        return replace(document or self.committed, time=round(self.time, 6), text=self._text, about=self._about)

    def save(self, path: Path, document: Document | None = None) -> str | None:
        """Saves to `path`, which becomes the session's file.

        `document`, if given, is the open document in another form, such as its finish alone. If a finish had to be
        saved with its scene stage, or a finish table as a graph, returns a phrase that says which and why.
        """
        document, change = document or self.committed, None
        if document.borrowed and split(document) is None:
            document, change = as_frame(document), "as a whole frame, since a finish cannot record the frame's wiring"
        elif cause := saving.why_not_a_table(self.as_saved(document), path.parent):
            change = f"as a graph, since {cause}"
        self._text = self.text_on_disk = saving.save(self.as_saved(document), path).text
        self.apply(document)
        self.path, self._saved, self._version = path.absolute(), document, version_of(str(path))
        self._notify("file")
        return change

    def count_as_saved(self) -> None:
        """Takes the document to hold no work, as when a file has only been put into a new one."""
        self._saved = self.document
        self._notify("file")

    def apply(self, document: Document) -> None:
        """Makes `document` current, as one undo step."""
        self.document = relinked(document)
        self.commit()

    def preview(self, document: Document) -> None:
        """Shows `document` as part of a drag, without adding an undo step."""
        self._show(relinked(document))

    def commit(self) -> None:
        """Ends a drag, and adds an undo step if the document has changed."""
        if self.document != self.committed:
            self._history[self._step + 1 :] = [self.document]
            del self._history[: -UNDO_STEPS - 1]
            self._step = len(self._history) - 1
        self._show(self.committed)

    def cancel(self) -> None:
        """Ends a drag, and restores the document from before it."""
        self._show(self.committed)

    def undo(self) -> None:
        self._step -= self.can_undo and not self.dragging
        self._show(self.committed)

    def redo(self) -> None:
        self._step += self.can_redo and not self.dragging
        self._show(self.committed)

    def enter(self, group_id: str | None) -> None:
        """Opens a group on the canvas, or the top level. On the way out, the group that was left is selected."""
        left = self._scope.group_id
        if group_id != left and group_id not in self._scope.hidden:
            self._scope = self._scope.at(self.document, group_id)
            self.selection = self._scope.holders_of([left] if left else [])
            self._notify("scope")

    def select(self, node_ids: Iterable[str]) -> None:
        """Selects nodes. If none of them lies in the open group, the group of the last is opened."""
        document = self.document
        selection = tuple(node_id for node_id in dict.fromkeys(node_ids) if node_id in document.nodes)
        unseen = {document.controls_id, *self._scope.hidden}
        levels = [document.parents.get(node_id) for node_id in selection if node_id not in unseen]
        if levels and self._scope.group_id not in levels:
            self.enter(levels[-1])
        if selection != self.selection:
            self.selection = selection
            self._notify("selection")

    def seek(self, time: float, *, exact: bool = False) -> None:
        """Sets the time, rounded to a microsecond unless `exact`.

        A frame's time must be exact, so that the picture matches an export of that frame.
        """
        self.time = time if exact else round(time, 6)
        self._notify("time")

    def _show(self, document: Document) -> None:
        before = self._scope
        levels = [before.group_id, *before.document.around(before.group_id)] if before.group_id else []
        if document is not before.document:
            hidden = before.at(document, None).hidden if levels else ()
            shown = (name for name in levels if name in document.groups and name not in hidden)
            self._scope = before.at(document, next(shown, None))
        self.document = document
        vanished = self._scope.hidden - before.hidden
        self.selection = tuple(name for name in self.selection if name in document.nodes and name not in vanished)
        if self._scope.group_id != before.group_id:
            self._notify("scope")
        self._notify("document")

    def _notify(self, change: Change) -> None:
        for listener in self._listeners:
            listener(change)
