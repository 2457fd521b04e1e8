"""Opening and saving, with the prompts that keep work from being lost."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from qtpy.QtCore import QSettings
from qtpy.QtWidgets import QApplication, QWidget

from ..editor.session.appending import grade_files, with_grade_file
from ..editor.session.autosave import read_copy
from ..editor.session.environment import switched_on
from ..editor.session.library import as_look
from ..editor.session.scene_choices import model_files
from ..editor.session.session import Session, kind_of_file
from ..editor.session.staging import frame_of, is_panorama_for, plate_of, with_model, with_panorama
from ..editor.session.starting import on_file
from ..errors import FileError, FrameloomError
from ..export.cube import source_space_of
from ..graph.document.model import Document, free_name
from ..graph.document.scene_edits import scene_chain
from ..graph.formats import saving
from ..graph.formats.finish import as_finish, as_frame
from ..graph.formats.frames import STUDIO
from ..graph.formats.presets import open_preset
from ..graph.nodes.traits import Role
from ..media.footage import FOOTAGE_SUFFIXES, sequence_around
from ..media.numbering import Numbering
from ..outputs import made_folder
from ..paths import PRESETS
from ..scene.library import SCENE_SUFFIXES
from .dialogs import Button, ask, ask_for_file, ask_for_name, ask_for_sequence, reporting
from .exporting import proposed_stem
from .recovery import Recovery

_PRESETS = {"Presets": (".toml",)}
_OPENABLE = {
    "Presets, models, images and clips": (".toml", *SCENE_SUFFIXES, *FOOTAGE_SUFFIXES),
    **_PRESETS,
    "Models": SCENE_SUFFIXES,
    "Images and clips": FOOTAGE_SUFFIXES,
}
_RECENT_FILES = 12
_NOT_IN_FILE_NAMES = re.compile(r'[<>:"/\\|?*\x00-\x1f]|^\.')  # on Windows; and a first dot would hide the file


class Files:
    """The File menu's open and save commands for a session, and the list of recent files."""

    def __init__(self, session: Session, window: QWidget, notify: Callable[[str], None], settings: QSettings) -> None:
        self.edit_node: Callable[[str], None] = lambda node_id: session.select([node_id])
        self._session = session
        self._window = window
        self._notify = notify
        self._settings = settings
        self._ask, self._reporting = partial(ask, window), partial(reporting, window)
        if shown := session.path or plate_of(session.document) or next(iter(model_files(session.document)), ""):
            self.remember(Path(shown))

    def recent(self) -> list[Path]:
        """Returns the recently used files, newest first."""
        names = self._settings.value("recent", [], list)
        return [Path(name) for name in names if isinstance(name, str)] if isinstance(names, list) else []

    def folder(self) -> str:
        """Returns the folder that a file dialog starts in: the open file's, or else the last one's."""
        return next((str(path.parent) for path in (self._session.path, *self.recent()) if path), "")

    def check_disk(self) -> None:
        """Reloads the preset if another program has changed it, asking first if that would replace unsaved edits."""
        session = self._session
        if session.dragging or QApplication.activeModalWidget() or QApplication.activePopupWidget():
            return
        links = {name: session.document.groups[name].link for name in session.reload_links()}
        if reloaded := [name for name, link in links.items() if link and not link.fault]:  # a fault has its banner
            self._notify(f"Reloaded {', '.join(reloaded)}, whose source has changed on disk.")
        try:
            document = session.changed_on_disk()
        except FrameloomError as error:
            self._notify(f"The file has changed, but cannot be read: {error}")
            return
        question = f"{session.title} has changed on disk. Reload it?", "Undo brings your unsaved edits back."
        if document and (not session.modified or self._ask(*question, Button.Yes | Button.No) == Button.Yes):
            session.reload(document)
            self._notify(f"Reloaded {session.title}, as it has changed on disk.")

    def choose_and_open(self) -> None:
        if path := ask_for_file(self._window, "Open", self.folder(), _OPENABLE):
            self.open(path)

    def choose_and_open_sequence(self) -> None:
        if pattern := ask_for_sequence(self._window, self.folder()):
            self.open(pattern)

    def choose_and_apply_grade(self) -> None:
        if path := ask_for_file(self._window, "Apply a LUT or a CDL", self.folder(), {"Grades": sorted(grade_files())}):
            self.open(path)

    def choose_panorama(self) -> None:
        document = self._session.document
        entry = document.nodes[document.ids_of(Role.SUN)[0]]
        kinds = {"Panoramas": entry.node.params["environment"].suffixes if entry.node else ()}
        if path := ask_for_file(self._window, "Choose a Panorama", next(iter(entry.files), ""), kinds):
            with self._reporting("The file cannot be opened."):
                self._light_with(path)

    def open(self, *paths: Path) -> None:
        """Opens files by their type.

        A preset replaces the document. A model becomes its scene, and an image or a clip its plate. Consecutively
        numbered images are opened as their sequence. A panorama lights the scene. A LUT or a CDL is applied by a node.
        """
        plates = [path for path in paths if kind_of_file(path) == "plate"]
        has_preset = any(kind_of_file(path) == "preset" for path in paths)  # a model that comes with it is meant for it
        with self._reporting("The file cannot be opened."):
            for path in sorted(paths, key=lambda path: path in plates):  # a panorama needs its scene first
                if (kind := kind_of_file(path)) == "preset":
                    self._open_preset(path)
                elif path.suffix.lower() in grade_files():
                    self._apply_grade(path)
                elif kind == "scene" and not has_preset and self._is_work_on_another_model(path):
                    if not self._ask_where_to_show(path):
                        return
                elif kind != "plate":
                    self._show(path)
                elif len(plates) == 1 and is_panorama_for(self._session.document, path):
                    self._light_with(path)
                elif path == plates[-1] and not has_preset and self._is_saved_work_on_another_plate(path):
                    self._ask_where_to_show_plates(plates)
                elif path == plates[-1]:
                    self._show_plates(plates)

    def save(self) -> bool:
        """Saves to the open file, or asks for a name if there is none. Returns whether the document was saved."""
        _finish_typing()
        path = self._session.path
        if path and self._session.would_overwrite_changes(path):
            question = f"{path.name} has been changed by another program. Save over those changes?"
            buttons = Button.Yes | Button.No | Button.Cancel
            answer = self._ask(question, "No lets you save under another name.", buttons, default=Button.No)
            if answer != Button.Yes:
                return answer == Button.No and self.save_as()
        return self._write(path, None) if path else self.save_as()

    def save_as(self, document: Document | None = None) -> bool:
        start = self._session.path or f"{proposed_stem(self._session)}.toml"
        path = ask_for_file(self._window, "Save As", str(start), _PRESETS, saving=True)
        return path is not None and self._write(path, document)

    def save_frame_as(self) -> None:
        """Saves the whole graph, with its scene passes written out, under a new name."""
        self.save_as(as_frame(self._session.committed))

    def save_finish_as(self) -> None:
        """Saves the finish alone under a new name, asking first if that would drop custom scene passes."""
        finish = self._the_finish()
        if finish is None:
            return
        question = "A finish runs in a shipped frame.", "This frame's own nodes and wiring will be left out of it."
        if (
            _wires(finish) == _wires(self._session.committed)
            or self._ask(*question, Button.Ok | Button.Cancel) == Button.Ok
        ):
            self.save_as(finish)

    def save_to_library(self, folder: Path) -> None:
        """Saves a copy of the finish for use on any scene or plate. The open document and its file stay as they are."""
        with self._reporting("The look was not saved. Your work is still here."):
            finish = self._the_finish()
            taken = [path.stem for path in made_folder(folder).iterdir()]
            about = "The look will be in the Presets panel, for any picture or scene. Your document stays as it is."
            name = finish and ask_for_name(self._window, "Save to My Presets", about, free_name("My look", taken))
            if not (finish and name):
                return
            path = folder / f"{_NOT_IN_FILE_NAMES.sub('_', name)}.toml"
            question = f"Replace {path.stem}?", "You have a preset of that name already."
            if not path.exists() or self._ask(*question, Button.Yes | Button.No, Button.No) == Button.Yes:
                saving.save(as_look(finish, name), path)
                self._notify(f"Saved the look to My Presets, as {path}")

    def note_group_saved(self, path: Path) -> None:
        """Lists a group's new file among the recent ones, which the preset browser shows."""
        self.remember(path)
        self._notify(f"Saved the group as {path}. It is among the presets now, to drag onto a wire.")

    def may_discard(self) -> bool:
        """Offers to save any unsaved work, and returns whether the document may now be replaced."""
        _finish_typing()
        if not self._session.modified:
            return True
        title = self._session.title
        question = f"Save the changes to {title}?", "They will be lost if you do not."
        if not self._session.path and (plate_of(self._session.document) or model_files(self._session.document)):
            question = (
                f"Save your work on {title}?",
                f"Your work goes into a .toml file. {title} is not changed.",
            )
        answer = self._ask(*question, Button.Save | Button.Discard | Button.Cancel, Button.Save)
        return self.save() if answer == Button.Save else answer == Button.Discard

    def offer_abandoned_work(self, recovery: Recovery) -> None:
        """Offers to open each autosave copy that was left by an editor that did not close properly."""
        for copy in recovery.abandoned():
            with self._reporting("Unsaved work was found, but it is damaged."):
                # The copy is renamed while it is read, so that a damaged one is kept but not offered at every start.
                found = read_copy(copy.replace(copy.with_suffix(".damaged")))
                copy.with_suffix(".damaged").replace(copy)
                name = found.path.name if found.path else found.document.name or "an untitled preset"
                question = f"Open the unsaved changes to {name}?", "Frameloom did not close properly last time."
                answer = self._ask(*question, Button.Open | Button.Discard | Button.Ignore)
                if answer == Button.Open:
                    self._session.adopt(found.document, found.path, unsaved=True)
                    self._session.text_on_disk = found.text_on_disk
                    if recovery.save_now().exception() is None:
                        copy.unlink(missing_ok=True)
                    return
                if answer == Button.Discard:
                    copy.unlink(missing_ok=True)

    def _open_preset(self, path: Path) -> None:
        open_preset(path)  # so that nobody is asked to give up work for a file that will not open
        if self.may_discard():
            self._session.open(path)
            self.remember(path)

    def _apply_grade(self, path: Path) -> None:
        document, node_id = with_grade_file(self._session.document, path, self._session.selection)
        self._session.apply(document)
        self._session.select([node_id])
        self._notify(f"The node {node_id} now applies {path.name}")

    def _light_with(self, panorama: Path) -> None:
        self._session.apply(switched_on(with_panorama(self._session.document, panorama)))
        self.remember(panorama)
        self.edit_node(self._session.document.ids_of(Role.SUN)[0])
        self._notify(f"{panorama.name} now lights the scene. Ctrl+Shift+drag in the picture turns it.")

    def _is_work_on_another_model(self, model: Path) -> bool:
        """Whether the document shows another model's file, and is saved or has lights, materials or other edits."""
        document = self._session.document
        shown = [Path(name).resolve() for name in model_files(document)]
        is_work = self._session.path is not None or len(scene_chain(document)) > 1
        return is_work and bool(shown) and model.resolve() not in shown

    def _ask_where_to_show(self, model: Path) -> bool:
        """Opens a model in a new document or in place of this one's, as the user chooses. False if they cancel."""
        session = self._session
        old = Path(model_files(session.document)[0]).name
        details = f"Swapping puts it in place of {old}, and keeps the lights, the materials and the finish."
        details += f" Saving then changes {session.path.name}." if session.path else ""
        labels = {Button.Yes: "&New Studio Document", Button.No: "&Swap the Model"}
        buttons = Button.Yes | Button.No | Button.Cancel
        answer = self._ask(f"Open {model.name} in a new document?", details, buttons, Button.Yes, labels)
        if answer == Button.No:
            self._show(model)
            return True
        if answer != Button.Yes:
            return False
        document = with_model(open_preset(STUDIO), model)
        if not self.may_discard():
            return False
        session.adopt(document, None)
        self.remember(model)
        return True

    def _is_saved_work_on_another_plate(self, plate: Path) -> bool:
        shown = plate_of(self._session.document)
        return self._session.path is not None and bool(shown) and Path(shown).resolve() != plate.resolve()

    def _ask_where_to_show_plates(self, plates: list[Path]) -> None:
        """Opens a plate in a new document or under this one's look, as the user chooses."""
        session = self._session
        details = f"Keeping the look puts it in place of {Path(plate_of(session.document)).name}."
        details += f" Saving then changes {session.title}."
        labels, buttons = (
            {Button.Yes: "&New Document", Button.No: "&Keep the Look"},
            Button.Yes | Button.No | Button.Cancel,
        )
        answer = self._ask(f"Open {plates[-1].name} in a new document?", details, buttons, Button.Yes, labels)
        if answer == Button.Yes and self.may_discard():
            session.adopt(on_file(plates[-1]), None)
        elif answer != Button.No:
            return
        self._show_plates(plates)

    def _show(self, path: Path) -> None:
        session, frame = self._session, frame_of(self._session.document)
        holds_work, had_plate = session.modified or session.path is not None, plate_of(session.document)
        session.show_file(path)
        self.remember(path)
        if not holds_work:
            session.count_as_saved()
        elif had_plate and kind_of_file(path) == "plate":
            self._notify(f"{path.name} has taken the place of {Path(had_plate).name}, under the same look.")
        if frame_of(self._session.document) != frame:
            self._notify(
                f"{path.name} is in the studio, with its own camera and light. Scene > Scene Stage changes that."
            )
        if kind_of_file(path) == "plate" and (space := source_space_of(self._session.document)):
            self._notify(
                f"{path.name} is read as {space}, as the last plate was. If it is not, clear input.color_space."
            )

    def _show_plates(self, plates: list[Path]) -> None:
        """Opens consecutively numbered images as their sequence, and otherwise only the last of the plates."""
        last, numbering = plates[-1], None
        with suppress(FileError):
            numbering = Numbering.of(sequence_around(last), expected=True)
        numbers = numbering.numbers_in({plate.name for plate in plates}) if numbering else []
        if numbering and len(numbers) == len(plates) > 1 and numbers[-1] - numbers[0] < len(numbers):
            self._show(numbering.pattern)
            return
        self._show(last)
        if len(plates) > 1:
            self._notify(f"Only {last.name} was opened, as a graph has one plate.")
        elif numbering:
            self._notify(
                f"{last.name} is open as a still. File > Open a Sequence plays it with its numbered neighbours."
            )

    def _the_finish(self) -> Document | None:
        """Returns the document's finish, or tells the user that there is none and returns None."""
        _finish_typing()
        finish = as_finish(self._session.committed)
        if finish is None:
            self._ask(
                "There is no finish to save.", "A finish starts at an input node, and needs exactly one.", Button.Ok
            )
        return finish

    def _write(self, path: Path, document: Document | None) -> bool:
        with self._reporting("The preset was not saved. Your work is still here."):
            change = self._session.save(path, document)
            self._notify(f"Saved {path} {change}." if change else f"Saved {path}")
            self.remember(path)
            return True
        return False

    def remember(self, path: Path) -> None:
        """Puts a file first among the recent ones."""
        if path.parent != PRESETS:
            names = dict.fromkeys(str(each) for each in (path.absolute(), *self.recent()))
            self._settings.setValue("recent", list(names)[:_RECENT_FILES])


def _finish_typing() -> None:
    """Applies any text still being typed, by briefly taking the focus from its field."""
    if field := QApplication.focusWidget():
        field.clearFocus()
        if field.isVisible():
            field.setFocus()


def _wires(document: Document) -> dict[str, object]:
    return {node_id: entry.inputs for node_id, entry in document.nodes.items()}
