"""The preset browser: shipped and user presets, each rendered on the open scene or plate, with its GPU time."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from qtpy.QtCore import QEvent, QMimeData, QObject, QPoint, QSize, Qt, QTimer, Signal
from qtpy.QtGui import QColor, QDrag, QIcon, QPainter, QPalette, QPixmap, QResizeEvent
from qtpy.QtWidgets import QFrame, QLineEdit, QListWidget, QListWidgetItem, QMenu, QWidget

from ..editor.preview.background_job import BackgroundJob
from ..editor.preview.preview import Preview
from ..editor.preview.stopwatch import scene_side
from ..editor.session.library import THUMBNAIL_SIZE, Thumbnail, render_thumbnails, tried_on
from ..editor.session.session import Session
from ..errors import FrameloomError
from ..graph.document.model import Document, free_name
from ..graph.formats.presets import open_preset
from ..paths import shipped_presets, version_of
from . import theme

PRESET_MIME_TYPE = "application/x-frameloom-preset"  # of a dragged preset's path

_POLL_MS, _HOVER_MS = 250, 160
_NARROWEST_CELL, _MARGIN = 112, 10
_MAX_USER_PRESETS = 200
_HINT = "Point to preview, click to apply, or drag onto a wire to add."


def mime_data_of(path: Path) -> QMimeData:
    """What a drag of the preset at `path` carries."""
    data = QMimeData()
    data.setData(PRESET_MIME_TYPE, os.fsencode(path))
    return data


def _summary_of(path: Path) -> str:
    """Returns a preset's first line if that is a comment, as it is in the shipped ones."""
    with suppress(OSError), path.open(encoding="utf-8-sig", errors="replace") as file:
        return line if (line := file.readline(200)).startswith("#") else ""
    return ""


def _path_of(item: QListWidgetItem) -> Path:
    return Path(item.data(Qt.ItemDataRole.UserRole)[1])


class _Grid(QListWidget):
    """An icon grid whose cells are resized to fill its width, and whose presets can be dragged out."""

    drag_started = Signal()

    def startDrag(self, actions: Qt.DropAction) -> None:
        if item := self.currentItem():
            self.drag_started.emit()
            drag = QDrag(self)
            drag.setMimeData(mime_data_of(_path_of(item)))
            drag.setPixmap(item.icon().pixmap(self.iconSize() / 2))
            drag.exec(Qt.DropAction.CopyAction)

    def resizeEvent(self, event: QResizeEvent) -> None:
        room = self.width() - self.verticalScrollBar().sizeHint().width() - 4
        cell = room // max(min(room // _NARROWEST_CELL, max(room // 190, 2)), 1)
        picture = QSize(cell - _MARGIN, (cell - _MARGIN) * THUMBNAIL_SIZE[1] // THUMBNAIL_SIZE[0])
        self.setIconSize(picture)
        self.setGridSize(QSize(cell, picture.height() + 2 * self.fontMetrics().lineSpacing() + _MARGIN))
        super().resizeEvent(event)


class Browser(QWidget):
    """The Presets panel. Pointing at a preset previews it in the viewport, and clicking applies it.

    Dragged onto a wire of the canvas, a preset is added as a group. The user's presets are those in `folder` and the
    `recent` files.
    """

    applied = Signal()
    group_wanted = Signal(object)  # the path of a preset to add at the end of the finish, as a group

    def __init__(self, session: Session, preview: Preview, folder: Path, recent: Callable[[], list[Path]]) -> None:
        super().__init__()
        self.folder = folder
        self.items: dict[Path, QListWidgetItem] = {}
        self.thumbnails: dict[Path, Thumbnail] = {}
        self.job: BackgroundJob | None = None
        self._session, self._preview, self._recent = session, preview, recent
        self._cache_key: object = None  # what the thumbnails depend on: the scene, the time and the adapter
        self._versions: Mapping[Path, object] = {}
        self._hovered: Path | None = None
        self.query = QLineEdit(placeholderText="Filter…", clearButtonEnabled=True)
        self.caption = theme.note(_HINT)
        self.grid = _Grid()
        self.grid.setViewMode(QListWidget.ViewMode.IconMode)
        self.grid.setMovement(QListWidget.Movement.Static)
        self.grid.setDragDropMode(QListWidget.DragDropMode.DragOnly)
        self.grid.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.grid.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.grid.setFrameShape(QFrame.Shape.NoFrame)
        self.grid.setMouseTracking(True)
        self.grid.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.grid.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        theme.tint(self.grid, QPalette.ColorRole.Base, theme.PANEL)
        self._poller = QTimer(self, interval=_POLL_MS)
        self._poller.timeout.connect(self._poll)
        self._hover = QTimer(self, singleShot=True, interval=_HOVER_MS)
        self._hover.timeout.connect(self._preview_hovered)
        self.query.textChanged.connect(self._filter)
        self.grid.itemEntered.connect(self._point)
        self.grid.viewportEntered.connect(self._point)
        self.grid.itemClicked.connect(self._apply)
        self.grid.itemActivated.connect(self._apply)
        self.grid.drag_started.connect(self._point)
        self.grid.customContextMenuRequested.connect(self._open_menu)
        self.grid.installEventFilter(self)
        theme.stack(self, theme.line_of(self.query, margins=(4, 1, 4, 2)), self.grid, self.caption)
        self.setMinimumWidth(150)

    @property
    def busy(self) -> bool:
        """Whether the panel is active and some thumbnails are still missing."""
        return self._poller.isActive() and not (self.items and self.items.keys() <= self.thumbnails.keys())

    def presets(self) -> dict[str, Path]:
        """Returns all presets' paths by unique display name, with the user's first."""
        own = [*sorted(self.folder.glob("[!.]*.[tT][oO][mM][lL]")), *self._recent()]
        named: dict[str, Path] = {}
        for path in dict.fromkeys(path for path in own[:_MAX_USER_PRESETS] if path.suffix.lower() == ".toml"):
            named[free_name(path.name, named)] = path
        return {name: path for name, path in named.items() if version_of(str(path))} | shipped_presets()

    def set_active(self, active: bool) -> None:
        """Starts or stops rendering thumbnails, which is done only while the panel is visible."""
        if active:
            self._poller.start()
            self._list()
        else:
            self._poller.stop()
            self._stop_rendering()
            self._point()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._point()
        return False

    def _poll(self) -> None:
        """Drops stale thumbnails, collects finished ones, and starts a job for the rest once the viewport is idle."""
        preview, session = self._preview, self._session
        self._list()
        if preview.playing or session.dragging or preview.showing.measuring:
            self._stop_rendering()
            return
        cache_key = (
            scene_side(session.document),
            round(session.time, 3)
            if preview.last_frame and (preview.last_frame.camera or preview.last_frame.timeline)
            else 0,
            preview.adapter,
        )
        if cache_key != self._cache_key:
            self._stop_rendering()
            self._cache_key, self.thumbnails = cache_key, {}
        self.thumbnails = {
            path: thumbnail
            for path, thumbnail in self.thumbnails.items()
            if all(version_of(name) == version for name, version in thumbnail.links)
        }
        if self.job:
            self._collect_thumbnails(self.job)
        elif (
            preview.last_frame
            and not (preview.busy or preview.faults)
            and (missing := [path for path in self.items if path not in self.thumbnails])
        ):
            self.job = BackgroundJob(
                render_thumbnails, replace(session.document, time=session.time), preview.adapter_name, missing
            )

    def _list(self) -> None:
        """Rebuilds the grid if preset files have been added, removed or changed."""
        presets = self.presets()
        versions = {path: version_of(str(path)) for path in presets.values()}
        if versions == self._versions:
            return
        self.thumbnails = {
            path: thumbnail for path, thumbnail in self.thumbnails.items() if versions.get(path) == self._versions[path]
        }
        self._stop_rendering()
        self._versions, self.items = versions, {}
        self.grid.clear()
        for name, path in presets.items():
            self.items[path] = QListWidgetItem(self.grid)
            self.items[path].setData(Qt.ItemDataRole.UserRole, [name, str(path)])
            self._show(self.thumbnails.get(path, Thumbnail(path)))
        self._filter()

    def _collect_thumbnails(self, job: BackgroundJob) -> None:
        job.poll()
        for thumbnail in job.results:
            self.thumbnails[thumbnail.path] = thumbnail
            self._show(thumbnail)
        job.results.clear()
        failed = next((path for path in self.items if path not in self.thumbnails), None)
        if job.failure and failed:  # the preset that the job failed on is not tried again
            self.thumbnails[failed] = Thumbnail(failed, fault=job.failure)
            self._show(self.thumbnails[failed])
        self.job = job if job.running else None

    def _stop_rendering(self) -> None:
        if self.job:
            self.job.cancel()
            self.job = None

    def _show(self, thumbnail: Thumbnail) -> None:
        item, picture = self.items[thumbnail.path], QPixmap(*THUMBNAIL_SIZE)
        picture.fill(QColor(theme.BACKDROP))
        if thumbnail.pixels is not None:
            painter, image = QPainter(picture), theme.image_of(thumbnail.pixels)
            painter.drawImage(
                (THUMBNAIL_SIZE[0] - image.width()) // 2, (THUMBNAIL_SIZE[1] - image.height()) // 2, image
            )
            painter.end()
            self.caption.setText(f"{_HINT} GPU times are at {thumbnail.size[0]} × {thumbnail.size[1]}.")
        icon = QIcon(picture)
        icon.addPixmap(picture, QIcon.Mode.Selected)  # otherwise Qt tints the selected icon
        item.setIcon(icon)
        cost = (
            "faulty"
            if thumbnail.fault
            else "…"
            if thumbnail.pixels is None
            else f"{theme.milliseconds(thumbnail.ms)} ms"
        )
        item.setText(f"{item.data(Qt.ItemDataRole.UserRole)[0]}\n{cost}")
        item.setToolTip(theme.tooltip(thumbnail.fault))

    def _filter(self) -> None:
        query = self.query.text().strip().casefold()
        for item in self.items.values():
            name, path = item.data(Qt.ItemDataRole.UserRole)
            text = f"{name} {_summary_of(Path(path))}".casefold() if query else ""
            item.setHidden(not all(word in text for word in query.split()))

    def _point(self, item: QListWidgetItem | None = None) -> None:
        """Notes the preset under the pointer, or none, and debounces its preview."""
        self._hovered = _path_of(item) if item else None
        self._hover.start()

    def _preview_hovered(self) -> None:
        tried = self._tried(self._hovered) if self._hovered else None
        if tried != self._preview.showing.override:
            self._preview.show(override=tried)

    def _apply(self, item: QListWidgetItem) -> None:
        name, path = item.data(Qt.ItemDataRole.UserRole)
        self._hover.stop()
        if tried := self._tried(Path(path)):
            self._session.apply(tried)
            self._preview.notify(f"Applied {name}. Undo returns.")
        self._preview.show(override=None)
        self.applied.emit()

    def _open_menu(self, at: QPoint) -> None:
        if item := self.grid.itemAt(at):
            self._point()
            menu, path = QMenu(self), _path_of(item)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addAction("Add After the Finish, as a Group", lambda: self.group_wanted.emit(path))
            menu.popup(self.grid.viewport().mapToGlobal(at))

    def _tried(self, path: Path) -> Document | None:
        """Returns the open document with a preset applied, or reports the error and returns None."""
        try:
            return tried_on(self._session.document, open_preset(path))
        except FrameloomError as error:
            self._preview.notify(str(error))
            return None
