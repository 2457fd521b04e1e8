"""The main window, which docks the panels and passes changes in the session and the preview on to them."""

from __future__ import annotations

import gc
from collections.abc import Callable
from functools import partial
from pathlib import Path

from qtpy.QtCore import QSettings, Qt, QTimer
from qtpy.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QShowEvent
from qtpy.QtWidgets import QSizePolicy, QWidget

from ..editor.preview.preview import Preview
from ..editor.session.appending import grade_files
from ..editor.session.draft import Draft
from ..editor.session.scene_choices import model_files
from ..editor.session.session import Change, Session, kind_of_file
from ..graph.document.changes import only_values_differ
from ..graph.document.model import Document
from ..graph.document.validate import find_faults, find_warnings
from ..graph.faults import Fault
from . import menus, theme
from .actions import keys_of, literal, make_action, make_toggle
from .background_jobs import BackgroundJobs
from .browser import Browser
from .canvas.panel import Canvas
from .code.panel import CodePanel
from .compare import Compare
from .docked_window import DockedWindow
from .files import Files
from .fit.panel import FitPanel
from .help.menu import Help
from .inspector.panel import Inspector
from .layouts import LAYOUTS, layout_for
from .matching import Matching
from .object_selection import ObjectSelection
from .outliner.panel import Outliner
from .overlay import Outcome
from .probe import Probe
from .recovery import Recovery
from .resources import ResourcesPanel, SourcePanel
from .scopes import ScopesPanel
from .start import StartScreen
from .timings.panel import TimingPanel
from .toolbar import Toolbar
from .viewport.panel import Viewport

_SOON_MS = 3
_TIMINGS_EVERY_MS = 250
_CANVAS_AFTER_MS = 40
_DISK_EVERY_MS = 500
_NOTICE_MS, _OUTCOME_MS = 10_000, 120_000  # a job's outcome stays longer, as the user may be away when it ends
_LONG_WAIT = 3  # seconds


class Window(DockedWindow):
    """The editor's main window. `data_folder` holds its settings, the user's presets and autosave copies.

    It opens in the built-in `layout`, or else as it was left, or else in the layout that suits the document.
    """

    def __init__(self, session: Session, preview: Preview, data_folder: Path, layout: str | None = None) -> None:
        super().__init__(QSettings(str(data_folder / "window.ini"), QSettings.Format.IniFormat))
        self.session = session
        self.preview = preview
        self.files = Files(session, self, self.notify, self.settings)
        self.recovery = Recovery(session, data_folder / "unsaved", self)
        self.jobs = BackgroundJobs(session, preview)
        self.viewport = Viewport(session, preview)
        self.canvas = Canvas(session)
        self.inspector = Inspector(
            session, preview, self.viewport.picture.eyedropper, self.canvas.commands.groups.buttons_for
        )
        self.timings = TimingPanel(session, preview)
        self.browser = Browser(session, preview, data_folder / "presets", self.files.recent, self.settings)
        self.compare = Compare(session, preview, self.viewport.picture, self.browser)
        self.matching = Matching(session, preview, self.jobs, self.compare)
        self.compare.add_bar(self.matching)
        self.fit = FitPanel(session, preview, self.jobs)
        self.probe = Probe(session, preview, self.viewport.picture)
        self.objects = ObjectSelection(self, session, preview, self.viewport.picture)
        self.outliner = Outliner(session, preview, self.objects)
        self.scopes = ScopesPanel(preview, self.settings)
        self.resources = ResourcesPanel(preview)
        self.source = SourcePanel(session, preview)
        self.code = CodePanel(session)
        self.start = StartScreen(self.viewport, session, self.files, self.settings)
        self.outcome = Outcome(self.viewport.picture)
        self.remarks = theme.label(muted=True)
        self._remarks_color = theme.MUTED
        self.waiting = theme.label()
        self._adapter = theme.label(muted=True)
        self._shown = Document()
        self._models: list[str] = []  # the files that the scene nodes last named
        self._shown_faults = preview.faults
        self._notes: tuple[list[Fault], list[Fault]] = [], []  # the document's errors and warnings

        self._ticker = self._timer(_SOON_MS, self._tick)
        self._ticker.setTimerType(Qt.TimerType.PreciseTimer)
        self._disk_watch = self._timer(_DISK_EVERY_MS, self.files.check_disk)
        self._timings_due = self._timer(_TIMINGS_EVERY_MS, self.show_timings, once=True)
        # The canvas updates in a later turn of the event loop, so that two repaints do not add up to one long stall.
        self._canvas_due = self._timer(_CANVAS_AFTER_MS, self.show_costs, once=True)
        self._build_actions()
        self._build_docks()
        self._build_status_bar()
        self._build_menus()
        self._connect()
        self.setAcceptDrops(True)
        self._session_changed("opened")
        if failure := self.restore_layout(layout, layout_for(session.document)):
            self.statusBar().showMessage(failure, _OUTCOME_MS)
        self.thumbnails.setChecked(self.settings.value("thumbnails") not in ("false", False))
        gc.freeze()  # a full garbage collection of all that Qt and numpy import would stall the window for 50 ms
        self.canvas.setFocus()
        self._ticker.start()
        self._disk_watch.start()

    def notify(self, message: str) -> None:
        """Shows a message in the status bar for a few seconds."""
        self.statusBar().showMessage(message, _NOTICE_MS)

    def show_timings(self) -> None:
        """Refreshes the Timings, Compare and Fit panels, and schedules `show_costs`."""
        self.timings.refresh()
        self.compare.refresh()
        self.fit.refresh()
        self._canvas_due.start()

    def show_costs(self) -> None:
        """Updates the canvas with what the renderer reported: node times, fused passes and thumbnails."""
        last_frame, diagram = self.preview.last_frame, self.canvas.diagram
        diagram.show_times(self.timings.node_times, self.tinted.isChecked())
        if last_frame and not self.preview.showing.override:
            diagram.show_plan(
                tuple(nodes for _, nodes in last_frame.workload.passes if len(nodes) > 1), last_frame.histories
            )
            if diagram.show_thumbnails(self.preview.found("thumbnails")):
                self.canvas.refit()

    def show_document(self) -> None:
        """Validates the document, and shows it and its problems on the canvas, the inspector and the status bar."""
        document = self._shown = self.session.document
        self._shown_faults = self.preview.faults
        self._notes = list(dict.fromkeys([*find_faults(document), *self.preview.faults])), find_warnings(document)
        self.canvas.show_document(*self._notes)
        self._show_selection()
        self._show_remarks()

    def shut_down(self, *, keep_unsaved_work: bool = False) -> None:
        """Stops the timers, jobs and render process without any prompt. `keep_unsaved_work` keeps the autosave copy."""
        if not self._ticker.isActive():
            return
        for timer in (self._ticker, self._timings_due, self._disk_watch):
            timer.stop()
        for dock in self.docks.values():
            dock.blockSignals(True)  # they report being hidden while the window is destroyed
        self.jobs.cancel()
        self.browser.set_active(False)
        self.preview.close()
        self.recovery.close(keep=keep_unsaved_work)

    def showEvent(self, event: QShowEvent) -> None:
        self._show_outliner_for_new_model()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._ticker.isActive():
            return
        if self.code.may_close() and self.files.may_discard():
            self.save_layout()
            self.settings.setValue("thumbnails", self.thumbnails.isChecked())
            self.settings.sync()
            self.shut_down()
        else:
            event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.setAccepted(self.viewport.transport.step_by_key(event) or self.viewport.picture.run_key(event))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        known = [path for path in paths if kind_of_file(path) or path.suffix.lower() in grade_files()]
        known.sort(key=lambda path: kind_of_file(path) != "preset")
        event.acceptProposedAction()
        # Deferred, as a prompt shown during the drop would freeze the program that the files came from.
        QTimer.singleShot(0, self, lambda: self.files.open(*known or paths[:1]))

    def _timer(self, interval: int, run: Callable[[], None], *, once: bool = False) -> QTimer:
        timer = QTimer(self, singleShot=once, interval=interval)
        timer.timeout.connect(run)
        return timer

    def _build_actions(self) -> None:
        action = partial(make_action, self)
        self.file_actions = (
            action("&New", self.start.new, "Ctrl+N", icon="file-outline"),
            action("&Open…", self.files.choose_and_open, "Ctrl+O", icon="folder-open-outline"),
            action("&Save", self.files.save, "Ctrl+S", icon="content-save-outline"),
        )
        self.undo = action("&Undo", self.session.undo, "Ctrl+Z", icon="undo")
        self.redo = action("&Redo", self.session.redo, "Ctrl+Shift+Z", "Ctrl+Y", icon="redo")
        self.search = action(
            "S&earch the Commands…", partial(menus.open_palette, self), "F3", "Ctrl+Shift+P", icon="magnify"
        )
        self.help = Help(self, self.preview, action("&Start Screen", self._offer_start, icon="home-outline"))
        self.thumbnails = make_toggle(
            self, "&Thumbnails", lambda on: self.preview.want("thumbnails", wanted=on), "Ctrl+T"
        )
        self.tinted = make_toggle(self, "Tint by &Cost", lambda _: self.show_costs(), "Ctrl+Shift+T")

    def _build_docks(self) -> None:
        want = self.preview.want
        # Each panel has an optional callback for when it is shown or hidden.
        panels: dict[str, tuple[QWidget, Callable[[bool], object] | None]] = {
            "Viewport": (self.viewport, None),
            "Graph": (self.canvas, None),
            "Inspector": (self.inspector, None),
            "Presets": (self.browser, self.browser.set_active),
            "Outliner": (self.outliner, self.outliner.set_active),
            "Compare": (self.compare, lambda _: self._timings_soon()),
            "Scopes": (self.scopes, self.scopes.set_active),
            "Probe": (self.probe, self.probe.set_active),
            "Timings": (self.timings, self._timings_shown),
            "Resources": (self.resources, lambda on: want("resources", wanted=on)),
            "WGSL": (self.source, lambda on: want("sources", wanted=on)),
            "Code": (self.code, None),
            "Fit to Budget": (self.fit, None),
        }
        for name, (panel, on_shown) in panels.items():
            self.add_panel(name, panel)
            if on_shown:
                self.docks[name].visibilityChanged.connect(on_shown)

    def _build_status_bar(self) -> None:
        self.remarks.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.statusBar().addWidget(self.remarks, 1)
        self.statusBar().setFont(theme.small_font())
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().setContentsMargins(theme.GAP, 0, theme.GAP, 0)
        for widget in (self.waiting, self.jobs, self._adapter):
            self.statusBar().addPermanentWidget(widget)

    def _build_menus(self) -> None:
        session, preview, jobs = self.session, self.preview, self.jobs
        layout_actions = (
            *self.layouts.values(),
            self.reset_layout,
            None,
            self.only_picture,
            self.title_bars,
            *self.panel_steps,
        )
        export = menus.export_menu(self, session, preview, jobs, self.settings)
        environment = menus.environment_menu(self, session, self.files, self.objects)
        entries = {
            "&File": menus.file_menu(self, preview, self.files, self.file_actions, export, self.browser.folder),
            "&Edit": menus.edit_menu(self.undo, self.redo, self.canvas, (self.browser.no_look, self.search)),
            "&Graph": menus.graph_menu(self.canvas, (self.thumbnails, self.tinted)),
            "&View": menus.view_menu(self.viewport, self.scopes.menu),
            "&Playback": self.viewport.transport.menu_entries,
            "&Scene": menus.scene_menu(self, session, preview, jobs, environment, self.viewport.camera.menu_entries),
            "&Object": menus.object_menu(self.objects),
            "&Compare": menus.compare_menu(self.compare, self.matching),
            "&Timings": menus.timings_menu(self.timings, self.fit.ask),
            "&Window": menus.window_menu(self, layout_actions, self.docks, self.go_to_panel),
            "&Help": self.help.entries,
        }
        for title, members in entries.items():
            menus.filled(self.menuBar().addMenu(title), members)
        left, right = (*self.file_actions, self.undo, self.redo), (self.search, self.help.open_manual)
        self.toolbar = Toolbar(left, self.layouts, right, export)
        self.addToolBar(self.toolbar)
        self.outliner.add_menus(*self.viewport.camera.lighting, environment=environment)
        self.timings.add_button(self.fit.ask)

    def _connect(self) -> None:
        self.session.subscribe(self._session_changed)
        self.laid_out.connect(self._fit_graph)
        preview = self.preview
        preview.on_change, preview.on_notice, preview.on_work = self._preview_changed, self.notify, self._tick_fast
        for signal in (self.inspector.refused, self.recovery.failed):
            signal.connect(self.notify)
        for outcome in (self.jobs.notice, self.jobs.exported):
            outcome.connect(self._report)
        self.start.task_started.connect(self._report)
        for action in (self.timings.measure, self.timings.by_cost):
            self.start.profiling_wanted.connect(partial(action.setChecked, True))
        self.timings.nodes_chosen.connect(self.inspector.open_quality)
        self.start.layout_wanted.connect(self.use_layout)
        self.viewport.picture.clicked.connect(self.start.hide)
        self.inspector.manual_wanted.connect(lambda node_type: self.help.manual.read(node_type))
        for signal in (self.canvas.view_wanted, self.probe.view_wanted, self.resources.view_wanted):
            signal.connect(self.viewport.show_source)
        self.inspector.action_wanted.connect(self.jobs.run_action)
        self.inspector.code_panel_wanted.connect(partial(self.show_panel, "Code"))
        self.inspector.code_panel_wanted.connect(self.code.editor.setFocus)
        self.canvas.show_wanted.connect(partial(self.show_panel, "Graph"))
        self.compare.started.connect(partial(self.show_panel, "Compare"))
        self.scopes.wanted.connect(partial(self.show_panel, "Scopes"))
        self.fit.wanted.connect(partial(self.show_panel, "Fit to Budget"))
        self.fit.started.connect(self._leave_the_gpu_idle)
        self.timings.nodes_chosen.connect(self.canvas.reveal_selection)
        for signal in (self.browser.applied, self.matching.applied):
            signal.connect(self.canvas.refit)
        self.browser.group_wanted.connect(self.canvas.commands.groups.append_preset)
        self.canvas.commands.groups.list_presets = self.browser.listings
        self.viewport.picture.clicked.connect(self._size_pick_card)
        self.viewport.camera.object_actions += self.objects.actions
        self.objects.click_edits = lambda: not self.probe.takes_clicks
        self.files.edit_node = self.objects.edit_node
        self.objects.draft_changed.connect(self._show_draft)
        self.objects.editing_started.connect(partial(self.bring_forward, "Inspector"))
        self.objects.editing_started.connect(self.canvas.reveal_selection)
        self.canvas.pressed.connect(self.objects.give_way)
        self.canvas.edit_foreseen.connect(self.preview.expect)
        self.canvas.file_saved.connect(self.files.note_group_saved)

    def _report(self, outcome: str, written: Path | None = None) -> None:
        self.statusBar().showMessage(outcome, _OUTCOME_MS)
        self.outcome.report(outcome, written)

    def _offer_start(self) -> None:
        self.show_panel("Viewport")
        self.start.offer()

    def _show_outliner_for_new_model(self) -> None:
        if not self.isVisible():  # a layout may still be chosen
            return
        before, self._models = self._models, model_files(self.session.document)
        if self._models and self._models != before:
            self.bring_forward("Outliner")

    def _show_draft(self, draft: Draft | None) -> None:
        self.inspector.draft = draft
        self.inspector.refresh(*self._notes)

    def _fit_graph(self) -> None:
        fits_finish = any(LAYOUTS[name].fits_finish for name, action in self.layouts.items() if action.isChecked())
        self.canvas.fit_finish() if fits_finish else self.canvas.fit_all()

    def _tick_fast(self) -> None:
        """Switches to the short polling interval, because the preview may have work to do."""
        if self._ticker.isActive() and self._ticker.interval() > _SOON_MS:
            self._ticker.setInterval(_SOON_MS)

    def _tick(self) -> None:
        self.preview.tick()
        self._show_waiting()
        if (interval := self.preview.tick_ms) != self._ticker.interval():
            self._ticker.setInterval(interval)

    def _show_waiting(self) -> None:
        """Says so when the renderer has long been busy with one request, as with a very slow shader."""
        seconds = int(self.preview.link.busy_seconds) if self.preview.link else 0
        text = f"Waiting for the renderer: {seconds} s" if seconds >= _LONG_WAIT and self.preview.pictures else ""
        if text != self.waiting.text():
            self.waiting.setText(text)

    def _session_changed(self, change: Change) -> None:
        session = self.session
        if change == "opened":
            self.timings.measure.setChecked(False)
        if change == "opened" or (change == "document" and session.document is not self._shown):
            self.outcome.hide()  # the user has moved on
        self.objects.prepare_for(change)
        self.viewport.refresh()
        if change == "selection":
            self._show_selection()
        elif change == "time" or (change == "document" and only_values_differ(self._shown, session.document)):
            self._shown = session.document
            self.inspector.show_values()
        else:
            self.show_document()
            self._timings_soon()
        if change == "scope":
            self.show_costs()
        if change in ("opened", "scope") and not self.canvas.return_to_level(is_new_document=change == "opened"):
            self._fit_graph()
        if change not in ("time", "selection"):
            self._show_history()
            self.setWindowTitle(f"{session.title.replace('[*]', '[*][*]')}[*] – Frameloom")
            self.setWindowModified(session.modified)
            self._show_outliner_for_new_model()
        self.objects.follow(change)

    def _show_history(self) -> None:
        session = self.session
        self.undo.setEnabled(session.can_undo)
        self.redo.setEnabled(session.can_redo)
        if not session.dragging:
            for action, verb, step in (
                (self.undo, "Undo", session.name_of_undo),
                (self.redo, "Redo", session.name_of_redo),
            ):
                text = f"{verb} {step()[:40]}".strip()
                action.setText(f"&{literal(text)}")
                action.setToolTip(theme.tooltip(f"{text} ({keys_of(action)})"))

    def _preview_changed(self) -> None:
        preview = self.preview
        for panel in (self.viewport, self.probe, self.scopes, self.matching, self.resources, self.source):
            panel.refresh()
        self.outliner.refresh()
        self.objects.refresh()
        self.inspector.show_picture()
        if adapter := preview.adapter:
            self._adapter.setText(f"Rendering on the CPU: {adapter.name}" if adapter.is_cpu else adapter.name)
        if preview.faults != self._shown_faults and not preview.showing.override:
            self.show_document()
        elif preview.showing.view.source != self.canvas.viewed:
            self._show_selection()
        self._show_remarks()
        self._timings_soon()

    def _leave_the_gpu_idle(self) -> None:
        self.preview.play(False)
        self.timings.measure.setChecked(False)

    def _size_pick_card(self) -> None:
        """Keeps the picked object's card small if the inspector is about to show its material."""
        self.viewport.picture.is_card_brief = not (self.docks["Inspector"].isHidden() or self.probe.takes_clicks)

    def _timings_shown(self, shown: bool) -> None:
        self.preview.stopwatch.want_totals(shown)
        self._tick_fast()
        self._timings_soon()

    def _timings_soon(self) -> None:
        """Schedules `show_timings`, throttled so that it does not run for every frame."""
        if self._ticker.isActive() and not self._timings_due.isActive():
            self._timings_due.start()

    def _show_selection(self) -> None:
        self.canvas.viewed = self.preview.showing.view.source
        self.canvas.diagram.show_selection(self.session.selection, self.canvas.viewed)
        self.inspector.refresh(*self._notes)
        self.code.show_faults(self._notes[0])
        self.timings.show_selection()
        self.source.show_selection()
        self._show_remarks()

    def _show_remarks(self) -> None:
        """Shows errors and warnings in the status bar, and the renderer's node reports in the inspector."""
        last_frame, (faults, warnings) = self.preview.last_frame, self._notes
        self.inspector.show_reports(*((last_frame.states, last_frame.options) if last_frame else ({}, {})))
        self.code.show_warnings(last_frame.warnings if last_frame else ())
        remarks = [*map(str, faults[:8]), *map(str, warnings[:8]), *(last_frame.warnings if last_frame else ())]
        remarks[:0] = self.preview.plugin_failures
        if (color := theme.FAULT if faults or self.preview.plugin_failures else theme.MUTED) != self._remarks_color:
            self._remarks_color = color
            theme.tint(self.remarks, self.remarks.foregroundRole(), color)
        kind = "Error: " if color == theme.FAULT else ""
        self.remarks.setText(kind + "    ".join(remarks).replace("\n", " ")[:400])
        self.remarks.setToolTip(theme.tooltip("\n".join(remarks)))
