"""The main window: its docks and menus, and the flow of changes to its panels."""

from __future__ import annotations

import gc
from functools import partial
from pathlib import Path

from qtpy.QtCore import QSettings, Qt, QTimer
from qtpy.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from qtpy.QtWidgets import QDockWidget, QMainWindow, QSizePolicy, QWidget

from ..editor.preview import Preview
from ..editor.session import Change, Session, kind_of_file
from ..editor.timing_log import NodeTime
from ..graph.validate import find_doubts, find_faults
from ..paths import shipped_presets
from . import theme
from .actions import make_action
from .canvas.view import Canvas
from .errands import Errands
from .files import Files
from .inspector import Inspector
from .recovery import Recovery
from .timings import TimingPanel
from .viewport import Viewport

DEFAULT_SIZE = 1600, 940

_BUSY_TICK_MS, _IDLE_TICK_MS = 3, 250
_TIMINGS_EVERY_MS = 250
_CANVAS_AFTER_MS = 40
_NOTICE_MS = 10_000


class Window(QMainWindow):
    """`home` is the folder for its layout and for copies of unsaved work."""

    def __init__(self, session: Session, preview: Preview, home: Path) -> None:
        super().__init__()
        self.session = session
        self.preview = preview
        self.viewport = Viewport(session, preview)
        self.canvas = Canvas(session)
        self.inspector = Inspector(session)
        self.timings = TimingPanel()
        self.errands = Errands(session, preview)
        self.files = Files(session, self, self.notify)
        self.recovery = Recovery(session, home / "unsaved", self)
        self.docks: dict[str, QDockWidget] = {}
        self.remarks = theme.label(muted=True)
        self._adapter = theme.label(muted=True)
        self._settings = QSettings(str(home / "window.ini"), QSettings.Format.IniFormat)
        self._node_times: dict[str, NodeTime] = {}
        self._shown_faults = preview.faults

        self._ticker = QTimer(self, interval=_BUSY_TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._ticker.timeout.connect(self._tick)
        self._timings_due = QTimer(self, singleShot=True, interval=_TIMINGS_EVERY_MS)
        self._timings_due.timeout.connect(self.show_timings)
        # The canvas follows in a turn of its own, so that the two repaints do not add up to one long stall.
        self._document_due = QTimer(self, singleShot=True, interval=_CANVAS_AFTER_MS)
        self._document_due.timeout.connect(self.show_document)
        session.subscribe(self._session_changed)
        preview.on_change, preview.on_notice, preview.on_work = self._preview_changed, self.notify, self._hurry
        self.inspector.refused.connect(self.notify)
        self.inspector.bake_wanted.connect(self.errands.bake)
        self.errands.told.connect(self.notify)
        self.recovery.failed.connect(self.notify)

        self.setAcceptDrops(True)
        self._build_docks()
        self._build_menus()
        self.remarks.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.statusBar().addWidget(self.remarks, 1)
        self.statusBar().addPermanentWidget(self.errands)
        self.statusBar().addPermanentWidget(self._adapter)
        self._session_changed("opened")
        gc.freeze()  # a full collection of all that Qt and numpy have imported would stall the window for 50 ms
        self.canvas.setFocus()
        self._ticker.start()

    def notify(self, message: str) -> None:
        self.statusBar().showMessage(message, _NOTICE_MS)

    def reset_layout(self) -> None:
        timings, viewport, inspector, graph = (
            self.docks[name] for name in ("Timings", "Viewport", "Inspector", "Graph")
        )
        for dock in self.docks.values():
            self.removeDockWidget(dock)
            dock.setFloating(False)
        self.addDockWidget(Qt.DockWidgetArea.TopDockWidgetArea, timings)
        self.splitDockWidget(timings, graph, Qt.Orientation.Vertical)
        self.splitDockWidget(timings, viewport, Qt.Orientation.Horizontal)
        self.splitDockWidget(viewport, inspector, Qt.Orientation.Horizontal)
        for dock in self.docks.values():
            dock.show()
        self.resizeDocks([timings, viewport, inspector], [320, self.width() - 618, 290], Qt.Orientation.Horizontal)
        self.resizeDocks(
            [viewport, graph], [int(0.63 * self.height()), int(0.34 * self.height())], Qt.Orientation.Vertical
        )

    def show_timings(self) -> None:
        log, adapter = self.preview.timings, self.preview.adapter
        by_pass = log.by_pass()
        self._node_times = log.by_node(by_pass)
        self.timings.refresh(log, by_pass, adapter is None or adapter.has_timestamps)
        self._document_due.start()

    def shut_down(self, *, keep_unsaved_work: bool = False) -> None:
        if not self._ticker.isActive():
            return
        self._ticker.stop()
        self._timings_due.stop()
        self.errands.cancel()
        self.preview.close()
        self.recovery.close(keep=keep_unsaved_work)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._ticker.isActive():
            return
        if self.files.may_discard():
            self._settings.setValue("geometry", self.saveGeometry())
            self._settings.setValue("docks", self.saveState())
            self._settings.sync()
            self.shut_down()
        else:
            event.ignore()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        known = sorted(filter(kind_of_file, paths), key=lambda path: kind_of_file(path) != "preset")
        event.acceptProposedAction()
        # Later, as a question asked from within the drop would freeze the program that the files came from.
        QTimer.singleShot(0, self, lambda: self.files.open(*known or paths[:1]))

    def _build_docks(self) -> None:
        self.setDockNestingEnabled(True)
        panels: dict[str, QWidget] = {
            "Viewport": self.viewport,
            "Graph": self.canvas,
            "Inspector": self.inspector,
            "Timings": self.timings,
        }
        for name, panel in panels.items():
            self.docks[name] = QDockWidget(name, self)
            self.docks[name].setObjectName(name)
            self.docks[name].setWidget(panel)
        screen = self.screen().availableSize()
        self.resize(min(DEFAULT_SIZE[0], screen.width()), min(DEFAULT_SIZE[1], screen.height() - 40))
        self.reset_layout()
        if self._settings.contains("docks"):
            self.restoreGeometry(self._settings.value("geometry"))
            self.restoreState(self._settings.value("docks"))

    def _build_menus(self) -> None:
        action, files = partial(make_action, self), self.files
        file_menu, edit_menu, view_menu, light_menu = map(self.menuBar().addMenu, ("&File", "&Edit", "&View", "&Light"))
        file_menu.addAction(action("&Open…", files.choose_and_open, "Ctrl+O"))
        file_menu.addMenu("Open &Shipped Preset").addActions(
            [action(name, partial(files.open, path)) for name, path in shipped_presets().items()]
        )
        file_menu.addAction(action("&Reload Files", self.preview.reread_files, "F5"))
        file_menu.addSeparator()
        file_menu.addAction(action("&Save", files.save, "Ctrl+S"))
        file_menu.addAction(action("Save &As…", files.save_as, "Ctrl+Shift+S"))
        file_menu.addAction(action("Save &Finish Alone As…", files.save_finish_as))
        file_menu.addAction(action("Save &Whole Frame As…", files.save_frame_as))
        file_menu.addSeparator()
        file_menu.addAction(action("&Quit", self.close, "Ctrl+Q"))

        self._undo = action("&Undo", self.session.undo, "Ctrl+Z")
        self._redo = action("&Redo", self.session.redo, "Ctrl+Shift+Z", "Ctrl+Y")
        edit_menu.addActions([self._undo, self._redo])
        edit_menu.addSeparator()
        edit_menu.addActions(self.canvas.edit_actions)

        view_menu.addAction(action("&Play or Pause", self.viewport.toggle_playing, "Space"))
        view_menu.addAction(action("Reset &Camera", self.viewport.reset_camera))
        view_menu.addAction(action("Restart &Renderer", self.preview.restart))
        view_menu.addSeparator()
        view_menu.addActions(self.canvas.view_actions)
        view_menu.addSeparator()
        view_menu.addActions([dock.toggleViewAction() for dock in self.docks.values()])
        view_menu.addAction(action("Reset &Layout", self.reset_layout))

        light_menu.addAction(action("&Bake Probes", self.errands.bake, "Ctrl+B"))
        light_menu.addAction(action("&Compare Live with Trace", self.errands.compare))

    def _hurry(self) -> None:
        if self._ticker.isActive() and self._ticker.interval() != _BUSY_TICK_MS:
            self._ticker.setInterval(_BUSY_TICK_MS)

    def _tick(self) -> None:
        self.preview.tick()
        self._hurry() if self.preview.busy else self._ticker.setInterval(_IDLE_TICK_MS)

    def _session_changed(self, change: Change) -> None:
        self.viewport.refresh()
        if change != "time":
            self.show_document()
        if change == "opened":
            self.canvas.frame_all()

    def _preview_changed(self) -> None:
        self.viewport.refresh()
        if adapter := self.preview.adapter:
            self._adapter.setText(f"Rendering on the CPU: {adapter.name}" if adapter.is_cpu else adapter.name)
        if self.preview.faults != self._shown_faults:
            self.show_document()
        if not self._timings_due.isActive():
            self._timings_due.start()

    def show_document(self) -> None:
        session, document, drawn = self.session, self.session.document, self.preview.drawn
        self._shown_faults = self.preview.faults
        faults, doubts = list(dict.fromkeys([*find_faults(document), *self.preview.faults])), find_doubts(document)
        self.canvas.diagram.show_document(document, session.selection, faults, doubts, self._node_times)
        self.inspector.refresh(faults, doubts, drawn.states if drawn else {})
        remarks = [*map(str, faults[:8]), *map(str, doubts[:8]), *(drawn.warnings if drawn else ())]
        self.remarks.setText("    ".join(remarks).replace("\n", " ")[:400])
        self.remarks.setToolTip(theme.tooltip("\n".join(remarks)))
        self._undo.setEnabled(session.can_undo)
        self._redo.setEnabled(session.can_redo)
        self.setWindowTitle(f"{session.title.replace('[*]', '[*][*]')}[*] – Frameloom")
        self.setWindowModified(session.modified)
