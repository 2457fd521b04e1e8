"""The browser's items, which are a tile for each preset and the headings, and how they are painted."""

from __future__ import annotations

from qtpy.QtCore import QModelIndex, QPersistentModelIndex, QRect, QRectF, QSize, Qt
from qtpy.QtGui import QColor, QIcon, QImage, QPainter, QPen, QPixmap
from qtpy.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from ...editor.session.catalog import Listing
from ...editor.session.library import Thumbnail
from ...graph.formats.frames import STANDARD
from .. import theme
from ..icons import SIDE, icon

GAP = 3  # around a tile, within its cell
LABEL_PADDING = 6  # above and below a name, together

_RADIUS, _BADGE, _INSET = 5, 22, 6
_SHADE = QColor(0, 0, 0, 165)  # behind whatever is drawn over a picture
_PLACEHOLDERS = {"look": "image-outline", "frame": "cube-outline", "group": "group"}
_CLICKS = {
    "look": "Click to use this look in place of the current one, or drag it onto a wire to add it.",
    "frame": "Click to replace the whole graph with this one. Your scene and viewpoint stay.",
    "group": "Click to add this group after the current look, or drag it onto a wire.",
}
_CLICK_ON_STANDARD = "Click to return to the standard look. In the studio, that replaces the whole graph."


class Item(QListWidgetItem):
    """An item of the grid, which sorts them by `place`."""

    place = 0

    def __lt__(self, other: QListWidgetItem) -> bool:
        return isinstance(other, Item) and self.place < other.place


class Heading(Item):
    """A category's name, on a row of its own."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.setFlags(Qt.ItemFlag.NoItemFlags)
        self.setToolTip(theme.tooltip(text))


class Tile(Item):
    """A preset's picture, name, GPU time and star."""

    def __init__(self, listing: Listing) -> None:
        super().__init__()
        self.listing = listing
        self.thumbnail = Thumbnail(listing.path)
        self.is_favourite = False
        self.is_applied = False
        self._picture: QPixmap | None = None
        self._describe()

    @property
    def cost(self) -> str:
        """The GPU time as text, or nothing if it is not known."""
        return "" if self.thumbnail.ms is None else f"{theme.milliseconds(self.thumbnail.ms)} ms"

    def show(self, thumbnail: Thumbnail) -> None:
        self.thumbnail, self._picture = thumbnail, None
        self._describe()

    def mark(self, *, favourite: bool, applied: bool) -> None:
        if (favourite, applied) != (self.is_favourite, self.is_applied):
            self.is_favourite, self.is_applied = favourite, applied
            self._describe()

    def picture(self, size: QSize, scale: float) -> QPixmap:
        """Returns the thumbnail or a placeholder, with round top corners, for a screen of this scale."""
        if self._picture is None or self._picture.size() != size * scale:
            self._picture = QPixmap(size * scale)
            self._picture.fill(Qt.GlobalColor.transparent)
            with QPainter(self._picture) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(self._filled(size * scale, scale))
                radius = _RADIUS * scale
                painter.drawRoundedRect(QRectF(self._picture.rect()).adjusted(0, 0, 0, radius), radius, radius)
            self._picture.setDevicePixelRatio(scale)
        return self._picture

    def _filled(self, size: QSize, scale: float) -> QImage:
        filled, thumbnail = QImage(size, QImage.Format.Format_RGB32), self.thumbnail
        filled.fill(QColor(theme.BACKDROP))
        if thumbnail.pixels is None:
            name, color = _PLACEHOLDERS[self.listing.kind], theme.DISABLED
            glyph = icon("alert-outline", theme.FAULT) if thumbnail.fault else icon(name, color)
            image = glyph.pixmap(QSize(2 * SIDE, 2 * SIDE), scale).toImage()
            image.setDevicePixelRatio(1)
        else:
            image = theme.image_of(thumbnail.pixels)
            fitted = image.size().scaled(size, Qt.AspectRatioMode.KeepAspectRatio)
            is_near = max(size.width() - fitted.width(), size.height() - fitted.height()) <= 3 * scale
            image = image.scaled(size if is_near else fitted, mode=Qt.TransformationMode.SmoothTransformation)
        with QPainter(filled) as painter:
            painter.drawImage((size.width() - image.width()) // 2, (size.height() - image.height()) // 2, image)
        return filled

    def _describe(self) -> None:
        """Brings the texts up to date, which also has the tile painted again."""
        listing, fault, (width, height) = self.listing, self.thumbnail.fault, self.thumbnail.size
        cost, keywords = "faulty" if fault else self.cost, ", ".join(listing.about.keywords)
        facts = (
            " · ".join(filter(None, (listing.name, listing.about.category))),
            listing.summary,
            keywords and f"Keywords: {keywords}",
            self.cost and f"GPU time: {self.cost} at {width} × {height}",
            f"Name in commands: {listing.path.stem}" if listing.is_shipped else f"File: {listing.path}",
        )
        is_standard = listing.is_shipped and listing.path.stem == STANDARD
        action = fault or (_CLICK_ON_STANDARD if is_standard else _CLICKS[listing.kind])
        states = "favourite" * self.is_favourite, "applied" * self.is_applied
        self.setText(f"{listing.name}\n{cost}".strip())
        self.setToolTip(theme.tooltip("\n".join([*filter(None, facts), "", action])))
        self.setData(Qt.ItemDataRole.AccessibleTextRole, ", ".join(filter(None, (listing.name, *states, cost))))
        self.setData(Qt.ItemDataRole.AccessibleDescriptionRole, f"{listing.summary} {action}".strip())
        if grid := self.listWidget():
            grid.viewport().update()


def star_in(cell: QRect) -> QRect:
    """Returns the part of a tile's cell that its star takes."""
    return QRect(cell.right() - GAP - 2 - _BADGE, cell.top() + GAP + 3, _BADGE, _BADGE)


class TilePainter(QStyledItemDelegate):
    """Paints a grid's tiles and headings."""

    def __init__(self, grid: QListWidget) -> None:
        super().__init__(grid)
        self._grid = grid

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        item = self._grid.item(index.row())
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if isinstance(item, Tile):
            self._paint_tile(painter, option, item)
        else:
            painter.setFont(theme.font(11, bold=True))
            _write(painter, option.rect.adjusted(GAP + 1, 5, -GAP, 0), item.text(), theme.MUTED)
        painter.restore()

    def _paint_tile(self, painter: QPainter, option: QStyleOptionViewItem, tile: Tile) -> None:
        is_hovered = bool(option.state & QStyle.StateFlag.State_MouseOver)
        is_focused = bool(option.state & QStyle.StateFlag.State_HasFocus)
        card = option.rect.adjusted(GAP, GAP, -GAP, -GAP)
        picture = card.adjusted(0, 0, 0, -option.fontMetrics.height() - LABEL_PADDING)
        label = card.adjusted(_INSET, picture.height(), -_INSET + 2, 0)
        _fill(painter, card, QColor(theme.FILL if tile.is_applied else theme.LINE if is_hovered else theme.RAISED))
        painter.drawPixmap(picture.topLeft(), tile.picture(picture.size(), self._grid.devicePixelRatioF()))
        _write(painter, label, tile.listing.name, theme.TEXT)

        star = star_in(option.rect)
        if tile.is_favourite or is_hovered or is_focused:
            _badge(painter, star, icon("star", theme.ACCENT) if tile.is_favourite else icon("star-outline"), _SHADE)
        if tile.is_applied:
            tick = QRect(card.left() + 3, star.top(), _BADGE, _BADGE)
            _badge(painter, tick, icon("check-bold"), QColor(theme.FILL))
        if tile.cost:
            painter.setFont(theme.font(10))
            size = painter.fontMetrics().size(0, tile.cost) + QSize(8, 1)
            plate = QRect(picture.left() + 3, picture.bottom() - 2 - size.height(), size.width(), size.height())
            _fill(painter, plate, _SHADE, 3)
            painter.setPen(QColor(theme.TEXT))
            painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, tile.cost)
        if is_focused or is_hovered:
            width = 2 if is_focused else 1
            painter.setPen(QPen(QColor(theme.ACCENT if is_focused else theme.TEXT), width))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            ring = QRectF(card).adjusted(-width / 2, -width / 2, width / 2, width / 2)
            painter.drawRoundedRect(ring, _RADIUS + width / 2, _RADIUS + width / 2)


def _fill(painter: QPainter, area: QRect, color: QColor, radius: float = _RADIUS) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(color)
    painter.drawRoundedRect(area, radius, radius)


def _badge(painter: QPainter, area: QRect, glyph: QIcon, color: QColor) -> None:
    _fill(painter, area.adjusted(1, 1, -1, -1), color, _BADGE / 2 - 1)
    margin = (_BADGE - SIDE) // 2
    glyph.paint(painter, area.adjusted(margin, margin, -margin, -margin))


def _write(painter: QPainter, area: QRect, text: str, color: str) -> None:
    painter.setPen(QColor(color))
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, area.width())
    painter.drawText(area, Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter, shown)
