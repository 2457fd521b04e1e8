"""The outliner's tree. Its items hold only names; how each looks is asked for when it is painted."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from qtpy.QtCore import (
    QModelIndex,
    QPersistentModelIndex,
    QPointF,
    QRect,
    QRectF,
    QSize,
    QSortFilterProxyModel,
    Qt,
    Signal,
)
from qtpy.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPalette,
    QPen,
    QStandardItem,
    QStandardItemModel,
)
from qtpy.QtWidgets import QFrame, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTreeView

from .. import theme

AnyIndex = QModelIndex | QPersistentModelIndex
Listed = tuple[str, int | None]  # a name, and the index of its parent among the same section's

_SECTION = Qt.ItemDataRole.UserRole
_EYE, _SWATCH = 24, 18  # widths
_DEEPEST = 24  # deeper objects are listed at this depth, as Qt's tree recurses
_MOST_UNFOLDED = 24  # a longer section starts folded, so that those after it are in sight
_MOST_FOUND_UNFOLDED = 2000
_DIMMED = "#686d76"


class Place(NamedTuple):
    """A row of the tree. A section's own has no name."""

    section: str
    name: str | None


class Looks(NamedTuple):
    """How a row is painted."""

    label: str
    swatch: QColor | None = None
    is_visible: bool | None = None  # the state of its eye, if it has one
    is_marked: bool = False  # it is overridden, or is the camera or the variant in use


class Tree(QTreeView):
    """Sections of names, some of them nested, which a filter narrows."""

    chosen = Signal(object)  # the `Place` that the user has clicked or moved to
    eye_clicked = Signal(object)

    def __init__(self, sections: Sequence[str], looks_of: Callable[[Place], Looks]) -> None:
        super().__init__()
        self.looks_of, self.hint = looks_of, ""
        self._source, self._proxy = QStandardItemModel(self), QSortFilterProxyModel(self)
        self._headings = {section: _item("", section) for section in sections}
        self._listed: dict[str, Sequence[Listed]] = dict.fromkeys(sections, ())
        self._items: dict[str, dict[str, QStandardItem]] = {section: {} for section in sections}
        self._folded: dict[str, Collection[str]] = {}
        self._filter = ""
        for heading in self._headings.values():
            heading.setSelectable(False)
            self._source.appendRow(heading)
        self._proxy.setSourceModel(self._source)
        self._proxy.setRecursiveFilteringEnabled(True)
        self._proxy.setFilterCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.setModel(self._proxy)
        self.setItemDelegate(_Delegate(self))
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setIndentation(12)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setEditTriggers(QTreeView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        theme.tint(self, QPalette.ColorRole.Base, theme.PANEL)
        self._hide_empty_sections()

    def count_in(self, section: str) -> int:
        return len(self._listed[section])

    def show_section(self, section: str, listed: Sequence[Listed], folded: Collection[str] = ()) -> None:
        """Replaces a section's rows, if they have changed. A parent comes before its children.

        The rows that are named in `folded` start folded.
        """
        if listed == self._listed[section]:
            return
        heading, items = self._headings[section], [_item(name, section) for name, _ in listed]
        roots, holders = [], list[tuple[QStandardItem, int]]()  # for each item: what holds its children, how deep
        for item, (_, parent) in zip(items, listed, strict=True):
            holder, depth = (None, 0) if parent is None else holders[parent]
            holder.appendRow(item) if holder else roots.append(item)
            holders.append((holder, depth) if holder and depth == _DEEPEST else (item, depth + 1))
        self.collapse(self.index_of(Place(section, None)))
        heading.removeRows(0, heading.rowCount())
        heading.appendRows(roots)
        self._listed[section], self._folded[section] = listed, folded
        self._items[section] = {name: item for (name, _), item in zip(listed, items, strict=True)}
        self._unfold(section)
        self._hide_empty_sections()

    def set_filter(self, text: str) -> None:
        """Shows only the rows whose names hold this text, and those above them."""
        self._filter = text.strip()
        self.collapseAll()
        self._proxy.setFilterFixedString(self._filter)
        for section in self._headings:
            self._unfold(section)
        self._hide_empty_sections()

    def place_at(self, index: AnyIndex) -> Place | None:
        return (
            Place(index.data(_SECTION), index.data() if index.parent().isValid() else None) if index.isValid() else None
        )

    def index_of(self, place: Place) -> QModelIndex:
        """The index of a row, which is invalid if it is not listed or the filter hides it."""
        item = self._headings[place.section] if place.name is None else self._items[place.section].get(place.name)
        return self._proxy.mapFromSource(item.index()) if item else QModelIndex()

    def show_current(self, place: Place | None) -> None:
        """Highlights a row and brings it into view, without emitting `chosen`."""
        index = self.index_of(place) if place else QModelIndex()
        self.setCurrentIndex(index)
        self.scrollTo(index) if index.isValid() else self.clearSelection()

    def eye_of(self, index: AnyIndex) -> QRect:
        row = self.visualRect(index)
        return QRect(self.viewport().width() - _EYE, row.top(), _EYE, row.height())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        index, is_left = self.indexAt(at), event.button() == Qt.MouseButton.LeftButton
        place = self.place_at(index)
        if place and is_left and self.eye_of(index).contains(at) and self.looks_of(place).is_visible is not None:
            self.eye_clicked.emit(place)
        elif place and is_left and place.name is None:
            self.setExpanded(index, not self.isExpanded(index))
        else:
            is_on_name = self.visualRect(index).contains(at)  # and not on the arrow that folds it
            super().mousePressEvent(event)
            if place and is_left and is_on_name:
                self.chosen.emit(place)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """Ignores a drag, which would move the highlight without choosing."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex()
        if event.key() == Qt.Key.Key_F:
            event.ignore()  # so that the window frames the selection
            return
        super().keyPressEvent(event)
        is_return = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if (is_return or self.currentIndex() != before) and (place := self.place_at(self.currentIndex())):
            self.chosen.emit(place)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.indexAt(self.viewport().rect().topLeft()).isValid():
            hint = "No name holds that text." if self._filter and any(self._listed.values()) else self.hint
            theme.paint_hint(QPainter(self.viewport()), self.viewport().rect(), hint)

    def _unfold(self, section: str) -> None:
        """Unfolds a section as far as it stays short, or else to show what the filter has found."""
        index, listed = self.index_of(Place(section, None)), self._listed[section]
        if not index.isValid():
            return
        sought = self._filter.casefold()
        if sought and sum(sought in name.casefold() for name, _ in listed) <= _MOST_FOUND_UNFOLDED:
            self.expandRecursively(index)
            return
        level, shown = [index], 0
        while level and (shown := shown + sum(map(self._proxy.rowCount, level))) <= _MOST_UNFOLDED:
            for each in level:
                self.expand(each)
            level = [self._proxy.index(row, 0, each) for each in level for row in range(self._proxy.rowCount(each))]
            level = [each for each in level if each.data() not in self._folded.get(section, ())]

    def _hide_empty_sections(self) -> None:
        for section, listed in self._listed.items():
            if (index := self.index_of(Place(section, None))).isValid():
                self.setRowHidden(index.row(), QModelIndex(), not listed)


def _item(name: str, section: str) -> QStandardItem:
    item = QStandardItem(name)
    item.setData(section, _SECTION)
    return item


class _Delegate(QStyledItemDelegate):
    """Paints a row from its `Looks`. A name is never read as markup."""

    def __init__(self, tree: Tree) -> None:
        super().__init__(tree)
        self._tree = tree

    def sizeHint(self, option: QStyleOptionViewItem, index: AnyIndex) -> QSize:
        return QSize(60, self._tree.fontMetrics().height() + 5)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: AnyIndex) -> None:
        tree, place = self._tree, self._tree.place_at(index)
        assert place is not None
        looks, area, font = tree.looks_of(place), QRectF(option.rect), tree.font()
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(area, QColor(theme.FILL))
        area.adjust(3, 0, -3, 0)
        if looks.swatch is not None:
            painter.setPen(QColor(theme.LINE))
            painter.setBrush(looks.swatch)
            painter.drawEllipse(QPointF(area.left() + 6.5, area.center().y()), 6, 6)
            area.setLeft(area.left() + _SWATCH)
        if looks.is_visible is not None:
            _paint_eye(painter, QRectF(tree.eye_of(index)).center(), looks.is_visible)
            area.setRight(area.right() - _EYE + 3)
        font.setBold(place.name is None or looks.is_marked)
        painter.setFont(font)
        color = _DIMMED if looks.is_visible is False else theme.ACCENT if looks.is_marked else theme.TEXT
        painter.setPen(QColor(theme.MUTED if place.name is None else color))
        text = " ".join(looks.label[:300].split())
        text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, int(area.width()))
        painter.drawText(area, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, text)
        painter.restore()


def _paint_eye(painter: QPainter, center: QPointF, is_open: bool) -> None:
    color = QColor(theme.MUTED if is_open else theme.ACCENT)
    lids = QPainterPath(center + QPointF(-6, 0))
    lids.quadTo(center + QPointF(0, 7), center + QPointF(6, 0))
    if is_open:
        lids.quadTo(center + QPointF(0, -7), center + QPointF(-6, 0))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(color)
        painter.drawEllipse(center, 1.9, 1.9)
    for x in () if is_open else (-3.5, 0, 3.5):
        lids.moveTo(center + QPointF(x, 3.5 - x * x / 10))
        lids.lineTo(center + QPointF(1.35 * x, 5.8 - x * x / 10))
    painter.strokePath(lids, QPen(color, 1.1))
