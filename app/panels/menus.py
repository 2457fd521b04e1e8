"""The contents of the menu bar, which holds every action, and the command palette that searches it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from qtpy.QtCore import QPoint, QSettings
from qtpy.QtGui import QAction
from qtpy.QtWidgets import QMainWindow, QMenu, QWidget

from ..editor.preview.preview import Preview
from ..editor.session import environment
from ..editor.session.scene_choices import ANIMATION, CAMERA, VARIANT, SceneChoice
from ..editor.session.session import Session
from ..editor.session.splicing import keeping_scene_edits, without_scene_edits
from ..editor.session.staging import frame_of, in_frame_named, plate_of, with_model
from ..graph.formats.frames import STAGES, STANDARD
from ..graph.nodes.ports import Socket
from ..graph.nodes.traits import Role
from ..paths import shipped_presets
from ..scene.library import BUILT_IN
from . import icons
from .actions import Choices, commands_in, keys_of, make_action
from .background_jobs import BackgroundJobs
from .canvas.panel import Canvas
from .chooser import Chooser, Option
from .compare import Compare
from .exporting import ClipDialog, StillDialog
from .files import Files
from .folder_exporting import FolderDialog
from .grade_exporting import CdlDialog, LutDialog
from .matching import Matching
from .object_selection import ObjectSelection
from .preset_exporting import PresetDialog
from .timings.panel import TimingPanel
from .viewport.panel import Viewport

Entry = QAction | QMenu | None  # None is a separator

_PALETTE_WIDTH = 520
_PANEL_KEYS = {"Probe": "B", "Code": "D"}  # the key after Ctrl+K that shows a panel, where it is not its initial


def filled(menu: QMenu, entries: Iterable[Entry]) -> QMenu:
    """Adds entries to a menu, and returns it."""
    for entry in entries:
        if entry is None:
            menu.addSeparator()
        elif isinstance(entry, QMenu):
            menu.addMenu(entry)
        else:
            menu.addAction(entry)
    return menu


def open_palette(window: QMainWindow) -> None:
    """Opens the command palette: a searchable list of every enabled action in the window's menu bar."""
    commands = commands_in(window.menuBar())
    options = [Option(path, action.trigger, keys_of(action)) for path, action in commands if action.isEnabled()]
    at = window.mapToGlobal(QPoint((window.width() - _PALETTE_WIDTH) // 2, 60))
    Chooser(window, "Type a command…", options, at, _PALETTE_WIDTH)


def export_menu(
    window: QWidget, session: Session, preview: Preview, jobs: BackgroundJobs, settings: QSettings
) -> QMenu:
    action, report = partial(make_action, window), jobs.exported.emit

    def export(dialog: Callable[..., StillDialog | ClipDialog], *args: object) -> None:
        preview.play(False)  # playback would keep the plate open, and take time from the export
        dialog(window, session, preview, jobs.export, *args).open()

    def export_folder(*, web: bool) -> None:
        FolderDialog(window, session, preview, jobs.export_folder, web=web).open()

    entries = (
        action("A &Still…", partial(export, StillDialog), "Ctrl+E", icon="image-outline"),
        action("A &Clip…", partial(export, ClipDialog, settings), "Ctrl+Shift+E", icon="filmstrip"),
        None,
        action(
            "A &Preset for a Product…", lambda: PresetDialog(window, session, report).open(), icon="package-variant"
        ),
        action("A &Web Page…", partial(export_folder, web=True), icon="web"),
        action("W&GSL Shaders…", partial(export_folder, web=False), icon="code-braces"),
        None,
        action("A &LUT…", lambda: LutDialog(window, session, jobs.export_lut, settings).open(), icon="cube-outline"),
        action("A C&DL…", lambda: CdlDialog(window, session, report).open(), icon="tune-variant"),
    )
    menu = filled(QMenu("E&xport", window), entries)
    menu.setIcon(icons.icon("export-variant"))
    return menu


def file_menu(
    window: QWidget, preview: Preview, files: Files, main: Sequence[QAction], export: QMenu, library: Path
) -> Iterable[Entry]:
    """Returns the File menu's entries. `main` is New, Open and Save, and `library` the folder of the user's presets."""
    action, (new, open_file, save) = partial(make_action, window), main
    other_forms = action("The &Finish Alone…", files.save_finish_as), action("The &Whole Frame…", files.save_frame_as)
    return (
        new,
        open_file,
        action("Open a Seq&uence…", files.choose_and_open_sequence),
        Choices(window, "Open R&ecent", lambda: {str(path): path for path in files.recent()}, files.open),
        Choices(window, "Open Shi&pped Preset", shipped_presets, files.open),
        action("Apply a &LUT or a CDL as a Node…", files.choose_and_apply_grade),
        action("&Reload Files", preview.reread_files, "F5", icon="refresh"),
        None,
        save,
        action("Save &As…", files.save_as, "Ctrl+Shift+S"),
        filled(QMenu("Save in Another &Form", window), other_forms),
        action("Save the Look to &My Presets…", partial(files.save_to_library, library), icon="star-plus-outline"),
        None,
        export,
        None,
        action("&Quit", window.close, "Ctrl+Q"),
    )


def edit_menu(undo: QAction, redo: QAction, canvas: Canvas, others: Iterable[QAction]) -> Iterable[Entry]:
    return undo, redo, None, *canvas.commands.clipboard_actions, None, *others


def graph_menu(canvas: Canvas, toggles: Iterable[QAction]) -> Iterable[Entry]:
    commands = canvas.commands
    return (
        commands.add,
        *commands.node_actions,
        None,
        *commands.groups.actions,
        None,
        *commands.graph_actions,
        None,
        *canvas.view_actions,
        None,
        *toggles,
    )


def view_menu(view: Viewport, scopes: QMenu) -> Iterable[Entry]:
    return (
        view.source,
        view.channels,
        view.overlays,
        view.fit_range,
        view.plain,
        view.handles,
        None,
        view.zooms,
        view.sizes,
        None,
        scopes,
    )


def environment_menu(window: QWidget, session: Session, files: Files, selection: ObjectSelection) -> QMenu:
    """Returns the menu that chooses what lights the scene. It is disabled on a plate, or without a sun."""
    menu, action = QMenu("&Environment", window), partial(make_action, window)

    def edit() -> None:
        selection.edit_node(session.document.ids_of(Role.SUN)[0])

    def use(name: str) -> None:
        session.apply(environment.switched_on(environment.with_built_in(session.document, name)))
        edit()

    def follow(_: object = None) -> None:
        for each in (menu.menuAction(), *menu.actions()):
            each.setEnabled(bool(session.document.ids_of(Role.SUN)) and not plate_of(session.document))

    menu.addAction(action("Choose a &Panorama…", files.choose_panorama))
    menu.addAction(action("&Studio Softboxes", partial(use, environment.SOFTBOXES)))
    menu.addAction(action("Physical S&ky", partial(use, environment.PHYSICAL_SKY)))
    menu.addSeparator()
    menu.addAction(action("&Edit…", edit))
    session.subscribe(follow)
    follow()
    return menu


def scene_menu(
    window: QWidget,
    session: Session,
    preview: Preview,
    jobs: BackgroundJobs,
    environments: QMenu,
    camera_entries: Iterable[Entry],
) -> Iterable[Entry]:
    action = partial(make_action, window)

    def named(title: str, choice: SceneChoice) -> Choices:
        """Returns a menu of the names that the scene offers for a choice."""

        def options() -> dict[str, str]:
            node_id, last_frame = choice.node_in(session.document), preview.last_frame
            names = last_frame.options.get(Socket(node_id or "", choice.param), ()) if last_frame else ()
            return {choice.unnamed: "", **{name: name for name in names}} if node_id else {}

        def choose(name: str) -> None:
            session.apply(choice.chosen(session.document, name))

        return Choices(window, title, options, choose, lambda: choice.current(session.document))

    def adapters() -> dict[str, str]:
        return {name: name for name in preview.adapters}

    def built_in() -> dict[str, str]:
        return {name.title(): name for name in BUILT_IN} if session.document.ids_of(Role.SCENE) else {}

    def frames() -> dict[str, str]:
        return {name.title(): name for name in STAGES} if session.document.ids_of(Role.SCENE) else {}

    def frame_in_use() -> str | None:
        name = frame_of(without_scene_edits(session.document))
        return STANDARD if name == "" else name

    def use_frame(name: str) -> None:
        if name != frame_in_use():
            session.apply(keeping_scene_edits(session.document, partial(in_frame_named, name=name)))

    transparent = _switch_of(window, session, "Trans&parent Backdrop", Role.BACKDROP, "transparent")
    return (
        Choices(window, "B&uilt-in", built_in, lambda name: session.apply(with_model(session.document, name))),
        Choices(window, "Scene Sta&ge", frames, use_frame, frame_in_use),
        environments,
        transparent,
        None,
        named("Ca&mera", CAMERA),
        named("&Animation", ANIMATION),
        named("&Variant", VARIANT),
        None,
        *camera_entries,
        None,
        action("&Bake Light", jobs.bake, "Ctrl+B"),
        action("Compare Live with &Trace", jobs.compare),
        None,
        Choices(window, "A&dapter", adapters, preview.restart, lambda: preview.adapter and preview.adapter.name),
        action("&Restart Renderer", preview.restart),
    )


def _switch_of(window: QWidget, session: Session, title: str, role: Role, param: str) -> QAction:
    """Returns a checkable action for a switch of the node that has a role. It is disabled without such a node."""

    def flip() -> None:
        session.apply(session.document.with_values(session.document.ids_of(role)[0], **{param: action.isChecked()}))

    def follow(_: object = None) -> None:
        nodes = [node for node_id in session.document.ids_of(role) if (node := session.document.nodes[node_id].node)]
        action.setEnabled(bool(nodes))
        action.setChecked(bool(nodes and nodes[0].value_of(param)))

    action = make_action(window, title, flip)
    action.setCheckable(True)
    session.subscribe(follow)
    follow()
    return action


def object_menu(selection: ObjectSelection) -> Iterable[Entry]:
    return selection.edit, selection.edit_alone, None, selection.hide, selection.show_all, None, selection.deselect


def compare_menu(compare: Compare, matching: Matching) -> Iterable[Entry]:
    sides = compare.pin, compare.original, compare.picture, compare.presets, compare.ports
    return *sides, None, compare.modes, compare.stop, None, matching.to_file, matching.to_side, matching.strong


def timings_menu(timings: TimingPanel, fit: QAction) -> Iterable[Entry]:
    return timings.pause, timings.measure, timings.unfused, timings.by_cost, None, fit, *timings.file_actions


def window_menu(
    window: QWidget, layout_actions: Iterable[Entry], panel_names: Iterable[str], show_panel: Callable[[str], None]
) -> Iterable[Entry]:
    panels = [
        make_action(window, f"Show {name}", partial(show_panel, name), f"Ctrl+K, {_PANEL_KEYS.get(name, name[0])}")
        for name in panel_names
    ]
    return *layout_actions, None, *panels
