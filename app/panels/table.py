"""The table widget that the panels share."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from qtpy.QtCore import QModelIndex, QPersistentModelIndex, QSize, Qt
from qtpy.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent, QPalette
from qtpy.QtWidgets import QFrame, QHeaderView, QStyleOptionViewItem, QTreeWidget, QTreeWidgetItem

from . import theme

_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True)
class Row:
    """One row of a `Table`. Its text is never read as markup."""

    cells: Sequence[str]
    key: object = field(default=None, kw_only=True)  # the object that the row represents
    ranks: Sequence[float] = field(default=(), kw_only=True)  # a sort key for each column
    color: str = field(default=theme.TEXT, kw_only=True)
    swatch: str = field(default="", kw_only=True)  # the colour of a square before the first cell
    hollow: bool = field(default=False, kw_only=True)  # the swatch is only an outline
    about: str = field(default="", kw_only=True)  # the tooltip
    share: float = field(default=0, kw_only=True)  # the length of a bar behind the row, from 0 to 1


class Table(QTreeWidget):
    """A read-only table that shows `hint` while it is empty. With an accessible `name`, Tab reaches it.

    The last columns are right-aligned and as wide as their `samples`. The columns before them share the remaining
    width. Return does what a click on the current row does, and Shift+Return what a double click does.
    """

    def __init__(
        self, headers: Sequence[str], samples: Sequence[str], hint: str = "", *, sortable: bool = False, name: str = ""
    ) -> None:
        super().__init__()
        self.rows: list[Row] = []  # in display order
        self.hint = hint
        self._given: Sequence[Row] = ()
        self._texts = len(headers) - len(samples)
        self.sorting = 0, Qt.SortOrder.AscendingOrder
        self.setHeaderLabels(headers)
        self.setIndentation(theme.GAP)  # as a margin, since no row has children
        self.setIconSize(QSize(10, 10))
        self.setUniformRowHeights(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if name else Qt.FocusPolicy.NoFocus)
        self.setAccessibleName(name)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # names often differ only at their ends
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        theme.tint(self, QPalette.ColorRole.Base, theme.PANEL)
        header = self.header()
        header.setStretchLastSection(False)
        header.setSectionsMovable(False)
        header.setMinimumSectionSize(24)
        for column in range(self._texts):
            header.setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)
        for column, sample in enumerate(samples, self._texts):
            header.resizeSection(column, self.fontMetrics().horizontalAdvance(sample) + 10)
            self.headerItem().setTextAlignment(column, _RIGHT)
        header.setSectionsClickable(sortable)
        header.sectionClicked.connect(self.sort_by)

    def row_of(self, item: QTreeWidgetItem) -> Row:
        return self.rows[self.indexOfTopLevelItem(item)]

    def items(self) -> list[QTreeWidgetItem]:
        return [item for index in range(self.topLevelItemCount()) if (item := self.topLevelItem(index))]

    def show_rows(self, rows: Sequence[Row]) -> None:
        """Replaces the rows, updating only the cells that have changed."""
        column, order = self.sorting
        self._given, before = rows, self.rows
        self.rows = sorted(
            rows, key=lambda row: row.ranks[column] if row.ranks else 0, reverse=order == Qt.SortOrder.DescendingOrder
        )
        while self.topLevelItemCount() > len(rows):
            self.takeTopLevelItem(self.topLevelItemCount() - 1)
        self.addTopLevelItems([QTreeWidgetItem() for _ in rows[self.topLevelItemCount() :]])
        for index, (item, row) in enumerate(zip(self.items(), self.rows, strict=True)):
            if index >= len(before) or row != before[index]:
                self._fill(item, row, before[index] if index < len(before) else None)
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentItem() and self.hasFocus():
            is_double = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            (self.itemDoubleClicked if is_double else self.itemClicked).emit(self.currentItem(), 0)
        else:
            super().keyPressEvent(event)

    def drawRow(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        if index.row() < len(self.rows) and (share := self.rows[index.row()].share):
            bar = option.rect.adjusted(0, 1, 0, -1)
            bar.setWidth(round(share * self.viewport().width()))
            painter.fillRect(bar, QColor(theme.RAISED))
        super().drawRow(painter, option, index)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.rows:
            theme.paint_hint(QPainter(self.viewport()), self.viewport().rect(), self.hint)

    def _fill(self, item: QTreeWidgetItem, row: Row, old: Row | None) -> None:
        for column, text in enumerate(row.cells):
            if old is None or (text, row.color, row.about) != (old.cells[column], old.color, old.about):
                item.setText(column, " ".join(text[:300].split()))
                item.setForeground(column, QColor(row.color))
                item.setToolTip(column, theme.tooltip(row.about or text))
            if old is None and column >= self._texts:
                item.setTextAlignment(column, _RIGHT)
        if row.swatch and (old is None or (row.swatch, row.hollow) != (old.swatch, old.hollow)):
            item.setIcon(0, theme.swatch(row.swatch, hollow=row.hollow))

    def sort_by(self, column: int) -> None:
        """Sorts by a column, largest first, and reverses on a second click. Column 0 restores the given order."""
        down = column > 0 and self.sorting != (column, Qt.SortOrder.DescendingOrder)
        self.sorting = column, Qt.SortOrder.DescendingOrder if down else Qt.SortOrder.AscendingOrder
        for each in range(self.columnCount()):
            font = self.font()
            font.setUnderline(each == column > 0)
            self.headerItem().setFont(each, font)
        self.show_rows(self._given)
