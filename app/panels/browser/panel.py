"""The preset browser: shipped and user presets, each rendered on the open scene or plate, with its GPU time."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path

from qtpy.QtCore import QPoint, QSettings, Qt, QTimer, Signal
from qtpy.QtGui import QKeyEvent, QKeySequence, QResizeEvent
from qtpy.QtWidgets import QComboBox, QLineEdit, QMenu, QToolButton, QWidget

from ...editor.preview.background_job import BackgroundJob
from ...editor.preview.preview import Preview
from ...editor.session.catalog import Catalog, Listing
from ...editor.session.library import Thumbnail, brought_by, shown_in, tried_on
from ...editor.session.session import Change, Session
from ...editor.session.staging import plain_finish
from ...errors import FrameloomError
from ...graph.document.entry import Entry
from ...graph.document.model import Document, free_name
from ...graph.formats.presets import open_preset
from .. import theme
from ..actions import button_for, make_action
from ..icons import icon
from .favourites import Favourites
from .grid import Grid
from .shelves import ALL, FAVOURITES, MINE, categories_of, shelves_of
from .thumbnails import Thumbnails
from .tiles import Tile

_WATCH_MS, _POLL_MS, _HOVER_MS = 1000, 150, 160
_HINT = "Point to preview, click to apply."
_LONG_HINT = (
    f"{_HINT} Drag a preset onto a wire to add it to the current look.\n"
    "The arrow keys preview too, Enter applies, and F stars a favourite."
)
_NO_LOOK = "Removes the look: leaves only exposure and tone mapping in the finish."
_WHEN_EMPTY = {
    FAVOURITES: "No favourites yet. Point at a preset, and click its star.",
    MINE: "No presets of your own yet. File > Save the Look to My Presets adds the current one.",
}


class _SearchField(QLineEdit):
    """A search field in which Down leads on to the results, and Esc clears the text."""

    left_downward = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setPlaceholderText("Search")
        self.setAccessibleName("Search the presets")
        self.setToolTip(theme.tooltip("Search by name or by what a look does, such as glitch, glow or cartoon."))
        self.setClearButtonEnabled(True)
        for button in self.findChildren(QToolButton):
            button.setAccessibleName("Clear the search")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.left_downward.emit()
        elif event.key() == Qt.Key.Key_Escape and self.text():
            self.clear()
        else:
            super().keyPressEvent(event)


class Browser(QWidget):
    """The Presets panel. Pointing at a preset previews it in the viewport, and clicking applies it.

    Dragged onto a wire of the canvas, a preset is added as a group. The user's presets are those in `folder`, and the
    `recent` files that name no model or plate. Favourites are kept in `settings`.
    """

    applied = Signal()
    group_wanted = Signal(object)  # the path of a preset to add at the end of the finish, as a group

    def __init__(
        self, session: Session, preview: Preview, folder: Path, recent: Callable[[], list[Path]], settings: QSettings
    ) -> None:
        super().__init__()
        self.folder = folder
        self.items: dict[Path, Tile] = {}
        self._session, self._preview, self._recent = session, preview, recent
        self._catalog, self._favourites = Catalog(folder), Favourites(settings)
        self._thumbnails = Thumbnails(session, preview)
        self._listed: list[Listing] = []
        self._starred: list[Path] = []
        self._shown_files = shown_in(session.document)
        self._brought: dict[Path, Mapping[str, Entry]] = {}  # the nodes that each preset gave when it was applied
        self._pointed: Listing | None = None

        self.query, self.category, self.grid = _SearchField(), QComboBox(), Grid()
        self.category.setAccessibleName("Category of presets")
        self.category.setMaxVisibleItems(20)
        self.category.addItem(ALL)
        self.caption = theme.note(_HINT)
        self.no_look = make_action(self, "Remove the Loo&k", self._remove_look, icon="image-off-outline")
        foot = theme.line_of(self.caption, button_for(self.no_look, "No Look", _NO_LOOK), margins=(0, 2, theme.GAP, 2))
        foot.setStretch(0, 1)
        self.caption.setToolTip(theme.tooltip(_LONG_HINT))
        self.setAccessibleName("Preset browser")
        theme.stack(self, theme.line_of(self.query, self.category, margins=(6, 3, 6, 3)), self.grid, foot)
        self.setTabOrder(self.query, self.category)
        self.setTabOrder(self.category, self.grid)
        self.setFocusProxy(self.query)
        self.setMinimumWidth(150)

        self._watcher = QTimer(self, interval=_WATCH_MS)  # runs while the panel is visible
        self._poller = QTimer(self, interval=_POLL_MS)  # and this one only while thumbnails are on their way
        self._hover = QTimer(self, singleShot=True, interval=_HOVER_MS)
        self._watcher.timeout.connect(self._watch)
        self._poller.timeout.connect(self._poll)
        self._hover.timeout.connect(self._preview_pointed)
        self.query.textChanged.connect(self._filter)
        self.query.left_downward.connect(self.grid.enter)
        self.category.currentIndexChanged.connect(self._filter)
        self.grid.pointed.connect(self._point)
        self.grid.chosen.connect(lambda tile: self._apply(tile.listing))
        self.grid.starred.connect(lambda tile: self._star(tile.listing.path))
        self.grid.menu_wanted.connect(self._open_menu)
        self.grid.left_upward.connect(self.query.setFocus)
        session.subscribe(self._session_changed)

    @property
    def thumbnails(self) -> dict[Path, Thumbnail]:
        """The thumbnails that are up to date."""
        return self._thumbnails.done

    @property
    def job(self) -> BackgroundJob | None:
        """The job that is rendering thumbnails, if there is one."""
        return self._thumbnails.job

    @property
    def busy(self) -> bool:
        """Whether the panel is active and some thumbnails are still missing."""
        return self._watcher.isActive() and any(path not in self.thumbnails for path in self._drawable())

    def presets(self) -> dict[str, Path]:
        """Returns all presets' paths, with the user's first, by a unique name: the file's, or a shipped one's stem."""
        named: dict[str, Path] = {}
        for listing in self.listings():
            named[free_name(listing.path.stem if listing.is_shipped else listing.path.name, named)] = listing.path
        return named

    def set_active(self, active: bool) -> None:
        """Starts or stops watching files and rendering thumbnails, which is done only while the panel is visible."""
        if active:
            self._watcher.start()
            self._follow_document()
            self._watch()
        else:
            self._watcher.stop()
            self._poller.stop()
            self._thumbnails.stop()
            self._point(None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_category()

    @property
    def _expects_thumbnails(self) -> bool:
        """Whether some are being rendered, or will be as soon as the viewport is idle."""
        preview = self._preview
        can_start = preview.busy or (preview.last_frame is not None and not preview.faults)
        return self.job is not None or (can_start and not self._thumbnails.must_wait and self.busy)

    def listings(self) -> list[Listing]:
        return self._catalog.listings([*self._recent(), *self._favourites.paths()])

    def _offered(self) -> list[Listing]:
        """The presets that suit what is open. A plate takes the place of any scene stage, so it is offered none."""
        return [listing for listing in self._listed if not (listing.kind == "frame" and self._shown_files.plates)]

    def _drawable(self) -> list[Path]:
        return [listing.path for listing in self._offered() if listing.kind != "group"]

    def _by_urgency(self) -> list[Path]:
        places = {tile.listing.path: place for place, tile in enumerate(self.grid.nearest_first())}
        return sorted(self._drawable(), key=lambda path: places.get(path, len(places)))

    def _session_changed(self, change: Change) -> None:
        if change == "opened":
            self._brought = {}
        if self._watcher.isActive() and change in ("opened", "document", "time"):
            if change != "time" and not self._session.dragging:
                self._follow_document()
            if not self._poller.isActive() and not self._thumbnails.must_wait:
                self._poller.start()

    def _follow_document(self) -> None:
        if (files := shown_in(self._session.document)) != self._shown_files:
            self._shown_files = files
            self._thumbnails.drop_outdated()
            for path, tile in self.items.items():  # after a lesser change, old pictures stay until new ones come
                tile.show(Thumbnail(path))
            self._list_categories()
        self._mark()

    def _watch(self) -> None:
        """Follows changes to the user's presets and favourites, and sees that missing thumbnails are rendered."""
        listings, starred = self.listings(), self._favourites.paths()
        if (listings, starred) != (self._listed, self._starred):
            self._listed, self._starred = listings, starred
            self._make_tiles()
            self._mark()
            self._list_categories()
        if not self._poller.isActive():
            self._thumbnails.drop_outdated()
            if self._expects_thumbnails:
                self._poller.start()

    def _poll(self) -> None:
        self._thumbnails.drop_outdated()
        for thumbnail in self._thumbnails.poll(self._by_urgency):
            self.items[thumbnail.path].show(thumbnail)
            if thumbnail.pixels is not None:
                self.grid.suit(*thumbnail.size)
        if not self._expects_thumbnails:
            self._poller.stop()

    def _make_tiles(self) -> None:
        """Gives each listing a tile, keeping those whose files have not changed."""
        listings = {listing.path: listing for listing in self._listed}
        for path, tile in list(self.items.items()):
            if listings.get(path) != tile.listing:
                self._thumbnails.forget(path)
                self._brought.pop(path, None)
                self.grid.takeItem(self.grid.row(self.items.pop(path)))
        for path in listings.keys() - self.items.keys():
            self.items[path] = Tile(listings[path])
            self.grid.addItem(self.items[path])
        self.items = {path: self.items[path] for path in listings}

    def _mark(self) -> None:
        """Marks the favourites, and any preset whose nodes are in the document just as it brought them."""
        nodes = self._session.document.nodes.items()
        for path, tile in self.items.items():
            is_applied = path in self._brought and all(each in nodes for each in self._brought[path].items())
            tile.mark(favourite=path in self._starred, applied=is_applied)

    def _list_categories(self) -> None:
        box, names = self.category, categories_of(self._offered())
        if names != [box.itemText(index) for index in range(box.count())]:
            chosen = box.currentText()
            box.blockSignals(True)
            box.clear()
            box.addItems(names)
            box.setCurrentText(chosen)
            box.blockSignals(False)
            box.view().setMinimumWidth(min(box.view().sizeHintForColumn(0) + 32, 400))
        self._arrange()

    def _remove_look(self) -> None:
        document = self._session.document
        try:
            self._session.apply(tried_on(document, plain_finish(document)))
        except FrameloomError as error:
            self._preview.notify(str(error))
        self.applied.emit()

    def _filter(self) -> None:
        self._arrange()
        self.grid.setCurrentRow(-1)
        self.grid.scrollToTop()

    def _arrange(self) -> None:
        category, query = self.category.currentText(), self.query.text()
        shelves = shelves_of(self._offered(), self._starred, category, query)
        tiles = {heading: [self.items[each.path] for each in members] for heading, members in shelves.items()}
        self.grid.arrange(tiles, "" if tiles else self._why_empty(category, query))
        self._fit_category()

    def _fit_category(self) -> None:
        """Makes the filter as wide as its present choice, so that the search field has the rest."""
        text = self.category.currentText()
        self.category.setFixedWidth(min(self.fontMetrics().horizontalAdvance(text) + 34, self.width() // 2))
        self.category.setToolTip(theme.tooltip(f"Category: {text}"))

    def _why_empty(self, category: str, query: str) -> str:
        if not query.strip():
            return _WHEN_EMPTY.get(category, "")
        words = f"“{query.strip()[:40]}”"
        if shelves_of(self._offered(), (), ALL, query):
            return f"Nothing in {category} matches {words}. Choose {ALL} to search every category."
        if shelves_of(self._listed, (), ALL, query):
            return f"Only presets for a 3D scene match {words}, and a photograph or a clip is open."
        return f"No preset matches {words}."

    def _star(self, path: Path) -> None:
        self._favourites.toggle(path)
        self._point(None)
        self._watch()
        if (tile := self.items.get(path)) is self.grid.currentItem() and tile and not self.grid.underMouse():
            self.grid.scrollToItem(tile)

    def _point(self, tile: Tile | None) -> None:
        """Notes the preset that is pointed at, or none, and debounces its preview."""
        self._pointed = tile.listing if tile and tile.listing.kind != "group" else None
        self._hover.start()

    def _preview_pointed(self) -> None:
        tried = self._tried(self._pointed.path) if self._pointed else None
        if tried != self._preview.showing.override:
            self._preview.show(override=tried)

    def _apply(self, listing: Listing) -> None:
        self._hover.stop()
        if listing.kind == "group":
            self.group_wanted.emit(listing.path)
        elif tried := self._tried(listing.path):
            self._brought[listing.path] = brought_by(tried, whole=listing.kind == "frame")
            self._session.apply(tried)
            undo = QKeySequence("Ctrl+Z").toString(QKeySequence.SequenceFormat.NativeText)
            self._preview.notify(f"Applied “{listing.name}”. Press {undo} to undo.")
        self._preview.show(override=None)
        self.applied.emit()

    def _open_menu(self, tile: Tile, at: QPoint) -> None:
        self._point(None)
        menu, listing = QMenu(self), tile.listing
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.setAccessibleName(listing.name)
        if listing.kind != "group":
            menu.addAction(icon("check"), "&Apply\tEnter", lambda: self._apply(listing))
        menu.addAction(icon("plus"), "Add After the Finish, as a &Group", lambda: self.group_wanted.emit(listing.path))
        text = "Remove from &Favourites\tF" if tile.is_favourite else "Add to &Favourites\tF"
        menu.addAction(icon("star-outline"), text, lambda: self._star(listing.path))
        menu.popup(at)

    def _tried(self, path: Path) -> Document | None:
        """Returns the open document with a preset applied, or reports the error and returns None."""
        try:
            return tried_on(self._session.document, open_preset(path))
        except FrameloomError as error:
            self._preview.notify(str(error))
            return None
