"""The start screen, which offers a few things to try and the recent files."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from qtpy.QtCore import QRect, QRectF, QSettings, QSize, Qt, Signal
from qtpy.QtGui import QColor, QPainter, QPaintEvent
from qtpy.QtWidgets import QAbstractButton, QApplication, QCheckBox, QHBoxLayout, QLabel, QVBoxLayout, QWidget

from ..editor.session import starting
from ..editor.session.session import Change, Session, kind_of_file
from ..graph.document.model import Document
from ..graph.formats.frames import STANDARD, STUDIO
from ..graph.formats.presets import open_preset
from ..media.footage import FOOTAGE_SUFFIXES
from ..media.numbering import Numbering
from ..paths import version_of
from ..scene.library import SCENE_SUFFIXES
from . import icons, theme
from .actions import button_for, make_action
from .dialogs import ask_for_file, reporting
from .files import Files
from .layouts import layout_for
from .overlay import Card

_SETTING = "start_screen"
_MOST_RECENT = 5
_HOW_TO_LIGHT = "Add Light and Environment are on the left. Drag to orbit, and Ctrl+Shift+drag to turn the environment."
_FILE_ICONS = {
    "preset": "file-tree-outline",
    "scene": "cube-outline",
    "plate": "image-outline",
    None: "palette-outline",
}


class _Tile(QAbstractButton):
    """A flat button with an icon and a title, and any `about` on a second line."""

    def __init__(self, icon: str, title: str, about: str, run: Callable[[], object]) -> None:
        super().__init__()
        self.title, self._icon, self._about = title, icon, about
        self.setAccessibleName(title)
        self.setAccessibleDescription(about)
        self.setToolTip(theme.tooltip(about))
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFixedHeight(self.fontMetrics().height() * (2 if about else 1) + (14 if about else 10))
        self.clicked.connect(lambda: run())

    def sizeHint(self) -> QSize:
        return QSize(120, self.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, side, line = QPainter(self), 24 if self._about else icons.SIDE, self.fontMetrics().height()
        if self.underMouse() or self._about:
            theme.paint_box(
                painter, QRectF(self.rect()), QColor(theme.RAISED).lighter(125 if self.underMouse() else 100)
            )
        icon = icons.icon(self._icon, theme.ACCENT if self._about else theme.MUTED)
        icon.paint(painter, theme.MARGIN, 0, side, self.height())
        room = self.width() - side - 3 * theme.MARGIN
        place = QRect(side + 2 * theme.MARGIN, 7 if self._about else 5, room, line)
        painter.drawText(place, self.fontMetrics().elidedText(self.title, Qt.TextElideMode.ElideMiddle, room))
        painter.setFont(theme.small_font())
        painter.setPen(QColor(theme.MUTED).lighter(115))
        about = painter.fontMetrics().elidedText(self._about, Qt.TextElideMode.ElideRight, room)
        painter.drawText(place.translated(0, line + 1), about)


class StartScreen(Card):
    """Lies over the picture until the user chooses something on it, or starts to work. Its tasks make new documents."""

    layout_wanted = Signal(str)
    profiling_wanted = Signal()
    task_started = Signal(str)  # a sentence on what to do next

    def __init__(self, host: QWidget, session: Session, files: Files, settings: QSettings) -> None:
        super().__init__(host, 560)
        self._session, self._files, self._settings = session, files, settings
        self._recent = QVBoxLayout()
        self._recent.setSpacing(0)
        self.recent_tiles: list[_Tile] = []
        self.at_start = QCheckBox("Show this at the start")
        self.at_start.setChecked(settings.value(_SETTING) not in ("false", False))
        self.at_start.toggled.connect(partial(settings.setValue, _SETTING))
        self.tasks: dict[str, _Tile] = {}  # by title
        self.samples: list[QAbstractButton] = []
        session.subscribe(self._session_changed)

    def offer(self) -> None:
        """Shows the screen with the recent files as they now are, and gives it the keyboard."""
        if not self.tasks:
            self._build()
        for tile in self.recent_tiles:
            tile.hide()
            tile.deleteLater()
        paths = [path for path in self._files.recent() if version_of(str(path)) or Numbering.of(path)][:_MOST_RECENT]
        self.recent_tiles = [self._tile_for(path) for path in paths]
        self._none.setVisible(not paths)
        for tile in self.recent_tiles:
            self._recent.addWidget(tile)
        self.show()
        self.place()
        self.setFocus()

    def new(self) -> None:
        """Starts a new document on the room, after offering to save the open one."""
        if self._files.may_discard():
            self._session.adopt(open_preset(STANDARD), None)
            self.offer() if self.at_start.isChecked() else None

    def _build(self) -> None:
        logo = QLabel(pixmap=QApplication.windowIcon().pixmap(QSize(28, 28), self.devicePixelRatioF()))
        top = theme.line_of(logo, theme.heading("Frameloom", 1.4), None, self.close_button, margins=(0, 0, 0, 0))
        top.setSpacing(theme.MARGIN)
        tasks, recent, columns = QVBoxLayout(), QVBoxLayout(), QHBoxLayout()
        tasks.setSpacing(theme.GAP)
        tasks.addWidget(theme.label("Try", muted=True))
        for icon, title, about, run, sample in (
            ("image-edit-outline", "Grade a Photograph or a Clip…", "Give it a look, and export it", self._grade, None),
            ("lightbulb-on-outline", "Light a Model…", "A glTF, in the studio", self._light, self._light_the_sample),
            ("speedometer", "Profile the Town", "Find the costliest pass, and fit a budget", self._profile, None),
            ("code-braces", "Write a Shader", "WGSL or GLSL, compiled as you type", self._write_a_shader, None),
        ):
            tile = self.tasks[title] = _Tile(icon, title, about, run)
            line = theme.line_of(margins=(0, 0, 0, 0))
            line.addWidget(tile, 1)
            if sample:
                self.samples.append(button_for(make_action(self, "Light the Sample Model", sample), "Sample"))
                self.samples[-1].setFixedHeight(tile.height())
                line.addWidget(self.samples[-1])
            tasks.addLayout(line)
        self._none = theme.label("Files that you open or save are listed here.", muted=True, wrap=True)
        self._none.setFont(theme.small_font())
        recent.setSpacing(theme.GAP)
        recent.addWidget(theme.label("Recent", muted=True))
        recent.addWidget(self._none)
        recent.addLayout(self._recent)
        recent.addStretch()
        recent.addWidget(_Tile("folder-open-outline", "Open…", "", self._open))
        columns.setSpacing(2 * theme.MARGIN)
        columns.addLayout(tasks, 3)
        columns.addLayout(recent, 2)
        column = QVBoxLayout()
        column.setContentsMargins(14, 10, 12, 10)
        column.setSpacing(theme.MARGIN)
        column.addLayout(top)
        column.addLayout(columns)
        hint = theme.note("Or drop a file on the window.")
        hint.setWordWrap(False)
        column.addLayout(theme.line_of(self.at_start, None, hint, margins=(0, 0, 0, 0)))
        self.lay_out(column)

    def _tile_for(self, path: Path) -> _Tile:
        tile = _Tile(_FILE_ICONS[kind_of_file(path)], path.name, "", partial(self._open, path))
        tile.setToolTip(theme.tooltip(str(path)))
        return tile

    def _session_changed(self, change: Change) -> None:
        if change in ("opened", "document", "scope") or (change == "selection" and self._session.selection):
            self.hide()

    def _open(self, path: Path | None = None) -> None:
        """Opens a file as File > Open does, in the layout that suits it."""
        before = self._session.document
        self._files.open(path) if path else self._files.choose_and_open()
        if self._session.document is not before:
            self.layout_wanted.emit(layout_for(self._session.document))

    def _begin(self, make: Callable[[], Document], layout: str, advice: str, path: Path | None = None) -> bool:
        with reporting(self.window(), "The file cannot be opened."):
            document = make()
            if self._files.may_discard():
                self._session.adopt(document, None)
                self._files.remember(path) if path else None
                self.layout_wanted.emit(layout)
                self.task_started.emit(advice)
                return True
        return False

    def _grade(self) -> None:
        if path := ask_for_file(
            self.window(), "Grade a Photograph or a Clip", self._files.folder(), {"Images and clips": FOOTAGE_SUFFIXES}
        ):
            advice = "Click a look on the left, or add a node to the graph. Export is at the top right."
            self._begin(partial(starting.on_file, path), "artist", advice, path)

    def _light(self) -> None:
        if path := ask_for_file(self.window(), "Light a Model", self._files.folder(), {"Models": SCENE_SUFFIXES}):
            self._begin(partial(starting.on_file, path), "lighting", _HOW_TO_LIGHT, path)

    def _light_the_sample(self) -> None:
        self._begin(partial(open_preset, STUDIO), "lighting", _HOW_TO_LIGHT)

    def _profile(self) -> None:
        advice = "Measure is on, so every pass runs and is timed. Click one for its settings, or press Fit to Budget."
        if self._begin(starting.on_the_town, "engineer", advice):
            self.profiling_wanted.emit()

    def _write_a_shader(self) -> None:
        document, node_id = starting.with_a_shader(open_preset(STANDARD))
        if self._begin(lambda: document, "shader", "Edit the code: it compiles whenever you pause."):
            self._session.select([node_id])
