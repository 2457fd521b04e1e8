"""The browser's grid of tiles: its layout, and what the mouse and the keys do in it."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from qtpy.QtCore import QEvent, QMimeData, QModelIndex, QPoint, QSize, Qt, QTimer, Signal
from qtpy.QtGui import (
    QContextMenuEvent,
    QDrag,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPalette,
    QResizeEvent,
)
from qtpy.QtWidgets import QFrame, QListWidget

from .. import theme
from .tiles import GAP, LABEL_PADDING, Heading, Item, Tile, TilePainter, star_in

PRESET_MIME_TYPE = "application/x-frameloom-preset"  # of a dragged preset's path

_NARROWEST_CELL, _WIDEST_CELL, _HEADING_HEIGHT = 104, 170, 24
_WIDEST_SHAPE, _TALLEST_SHAPE = 9 / 16, 3 / 4  # of a picture, as its height over its width
_Move = QListWidget.CursorAction


def mime_data_of(path: Path) -> QMimeData:
    """What a drag of the preset at `path` carries."""
    data = QMimeData()
    data.setData(PRESET_MIME_TYPE, os.fsencode(path))
    return data


class Grid(QListWidget):
    """Tiles under headings, in as many columns as fit. A tile can be dragged out."""

    pointed = Signal(object)  # the tile that the mouse or the keys have reached, or None
    chosen = Signal(object)  # a tile to apply
    starred = Signal(object)  # a tile to add to the favourites, or to take from them
    menu_wanted = Signal(object, QPoint)  # a tile, and the place on the screen
    left_upward = Signal()  # Up was pressed in the first row

    def __init__(self) -> None:
        super().__init__()
        self.shown: list[Tile] = []  # in reading order
        self.message = ""  # says why no tile is shown
        self._headings: dict[str, Heading] = {}
        self._shape = _WIDEST_SHAPE
        self._picture = QSize()
        self._is_on_star = False  # the mouse went down on a star, so it neither applies nor drags
        self.setAccessibleName("Presets")
        self.setItemDelegate(TilePainter(self))
        self.setViewMode(QListWidget.ViewMode.IconMode)
        self.setMovement(QListWidget.Movement.Static)
        self.setDragDropMode(QListWidget.DragDropMode.DragOnly)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setSelectionRectVisible(False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setViewportMargins(GAP, 0, 0, 0)
        self.setMouseTracking(True)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().setSingleStep(24)
        theme.tint(self, QPalette.ColorRole.Base, theme.PANEL)
        self.itemEntered.connect(lambda item: self.pointed.emit(item if isinstance(item, Tile) else None))
        self.viewportEntered.connect(lambda: self.pointed.emit(None))
        self.itemClicked.connect(lambda item: self.chosen.emit(item) if isinstance(item, Tile) else None)

    def arrange(self, shelves: Mapping[str, Sequence[Tile]], message: str) -> None:
        """Shows these tiles under their headings, and hides all others. `message` stands in if there are none."""
        order: list[Item] = []
        for text, tiles in shelves.items():
            if text and text not in self._headings:
                self._headings[text] = Heading(text)
                self.addItem(self._headings[text])
            order += [self._headings[text], *tiles] if text else tiles
        places = {id(item): place for place, item in enumerate(order)}
        for item in self._items():
            item.place = places.get(id(item), len(order))
            item.setHidden(id(item) not in places)
        self.shown = [item for item in order if isinstance(item, Tile)]
        self.message = "" if order else message
        self.setAccessibleDescription(self.message)
        self.sortItems()
        if self.currentItem() and self.currentItem().isHidden():
            self.setCurrentRow(-1)
        self._size_cells()
        self.viewport().update()

    def suit(self, width: int, height: int) -> None:
        """Gives the tiles' pictures the shape of one of this size, within limits."""
        shape = min(max(height / width, _WIDEST_SHAPE), _TALLEST_SHAPE)
        if shape != self._shape:
            self._shape = shape
            self._size_cells()

    def enter(self) -> None:
        """Takes the focus, and points at the first tile."""
        if self.shown:
            self.setCurrentItem(self.shown[0])
            self.setFocus()
            self.scrollToTop()
            self.pointed.emit(self.shown[0])

    def nearest_first(self) -> list[Tile]:
        """Returns the tiles that are shown: those in sight, and then the rest by their distance from those."""
        height = self.viewport().height()
        cells = ((self.visualItemRect(tile), tile) for tile in self.shown)
        return [tile for _, tile in sorted(cells, key=lambda at: max(-at[0].bottom(), at[0].top() - height, 0))]

    def moveCursor(self, action: QListWidget.CursorAction, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        """Moves over headings and into short rows, which Qt would skip."""
        if not self.shown:
            return QModelIndex()
        current = self.currentItem()
        if not isinstance(current, Tile) or current.isHidden():
            return self.indexFromItem(self.nearest_first()[0])
        place, last, page = self.shown.index(current), len(self.shown) - 1, self.viewport().height()
        steps = {_Move.MoveLeft: -1, _Move.MoveRight: 1, _Move.MoveHome: -last, _Move.MoveEnd: last}
        drops = {_Move.MoveUp: -1, _Move.MoveDown: 1, _Move.MovePageUp: -page, _Move.MovePageDown: page}
        if action not in drops:
            return self.indexFromItem(self.shown[min(max(place + steps.get(action, 0), 0), last)])
        start, drop = self.visualItemRect(current).topLeft(), drops[action]
        offsets = ((self.visualItemRect(tile).topLeft() - start, tile) for tile in self.shown)
        beyond = {(abs(at.y() - drop), abs(at.x())): tile for at, tile in offsets if at.y() * drop > 0}
        return self.indexFromItem(beyond[min(beyond)] if beyond else current)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before, key = self.currentItem(), event.key()
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if before and not event.isAutoRepeat():
                self.chosen.emit(before)
        elif key == Qt.Key.Key_F and not event.modifiers():
            if before and not event.isAutoRepeat():
                self.starred.emit(before)
        elif key == Qt.Key.Key_Escape:
            self.pointed.emit(None)
        elif event.text().isalnum():
            event.ignore()  # the window has keys of its own, and Qt's search by initial would move without a preview
        else:
            super().keyPressEvent(event)
            if self.currentItem() is not before:
                self.pointed.emit(self.currentItem())
            elif key == Qt.Key.Key_Up:
                self.left_upward.emit()
            if key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
                event.accept()  # or, at either end, the window would step the time

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        tile, is_left = self.itemAt(at), event.button() == Qt.MouseButton.LeftButton
        self._is_on_star = is_left and isinstance(tile, Tile) and star_in(self.visualItemRect(tile)).contains(at)
        if self._is_on_star:
            self.starred.emit(tile)
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if not self._is_on_star:  # the first click has moved that tile, and another lies here now
            super().mouseDoubleClickEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not (self._is_on_star and event.buttons()):
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._is_on_star:
            super().mouseReleaseEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        tile = self.currentItem() if by_key else self.itemAt(event.pos())
        if isinstance(tile, Tile):
            self.scrollToItem(tile)
            at = self.viewport().mapToGlobal(self.visualItemRect(tile).center()) if by_key else event.globalPos()
            self.menu_wanted.emit(tile, at)

    def startDrag(self, actions: Qt.DropAction) -> None:
        if isinstance(tile := self.currentItem(), Tile):
            self.pointed.emit(None)
            drag = QDrag(self)
            drag.setMimeData(mime_data_of(tile.listing.path))
            drag.setPixmap(tile.picture(self._picture * 0.6, self.devicePixelRatioF()))
            drag.exec(Qt.DropAction.CopyAction)
            # A drag swallows this event, and the tile would stay lit.
            QTimer.singleShot(0, self, lambda: self.viewportEvent(QEvent(QEvent.Type.Leave)))

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(None)
        super().leaveEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.pointed.emit(None)
        super().focusOutEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._size_cells()
        super().resizeEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.message:
            with QPainter(self.viewport()) as painter:
                area = self.viewport().rect()
                area.setHeight(min(area.height(), 160))
                theme.paint_hint(painter, area, self.message)

    def _items(self) -> list[Item]:
        return [item for row in range(self.count()) if isinstance(item := self.item(row), Item)]

    def _size_cells(self) -> None:
        # Qt wraps a row as if the scroll bar were always there.
        room = self.width() - self.verticalScrollBar().sizeHint().width() - GAP - 2
        columns = max(min(room // _NARROWEST_CELL, max(-(-room // _WIDEST_CELL), 2)), 1)
        width = max(room // columns - 2 * GAP, 1)
        self._picture = QSize(width, round(width * self._shape))
        cell = self._picture + QSize(2 * GAP, 2 * GAP + self.fontMetrics().height() + LABEL_PADDING)
        for item in self._items():
            item.setSizeHint(cell if isinstance(item, Tile) else QSize(room, _HEADING_HEIGHT))
        self.scheduleDelayedItemsLayout()
