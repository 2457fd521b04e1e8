"""The panels that list the plan's textures and show its passes' WGSL."""

from __future__ import annotations

from qtpy.QtCore import QModelIndex, QPersistentModelIndex, QRectF, Qt, Signal
from qtpy.QtGui import QColor, QFontDatabase, QPainter, QTextCursor
from qtpy.QtWidgets import QComboBox, QLineEdit, QPlainTextEdit, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from ..editor.preview.preview import Preview
from ..editor.session.session import Session
from ..graph.compiler.listing import layout_of
from ..graph.nodes.resources import TEXEL_BYTES
from ..inspection.resources import Resources, TextureUse
from . import theme
from .table import Row, Table

_LIFETIME = 1  # the index of the lifetime column


class _Lifetimes(QStyledItemDelegate):
    """Paints a texture's lifetime as a bar across the passes, with a thin full-width line if it outlives the frame."""

    def __init__(self, panel: ResourcesPanel) -> None:
        super().__init__(panel)
        self._panel = panel

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().paint(painter, option, index)
        use, resources = self._panel.table.rows[index.row()].key, self._panel.resources
        assert isinstance(use, TextureUse)
        assert resources is not None
        area = QRectF(option.rect).adjusted(2, 3, -6, -3)
        step = area.width() / len(resources.passes)
        painter.fillRect(area, QColor(theme.BACKDROP))
        if use.kept:
            painter.fillRect(QRectF(area.left(), area.center().y() - 1, area.width(), 2), QColor(theme.FILL))
        span = QRectF(
            area.left() + use.first * step, area.top(), max((use.last - use.first + 1) * step, 1), area.height()
        )
        painter.fillRect(span, QColor(theme.GOOD if use.sharers else "#5b8fd6"))


class ResourcesPanel(QWidget):
    """Lists the plan's textures and buffers, with their lifetimes, their sizes and which of them are aliased."""

    view_wanted = Signal(str)  # the name of the texture to show in the viewport

    def __init__(self, preview: Preview) -> None:
        super().__init__()
        self.resources: Resources | None = None
        self._preview = preview
        headers = ["texture", "lifetime across the passes", "shares memory with", "format", "size", "MB"]
        self.table = Table(
            headers,
            ["depth32float ", "8888 × 8888 × 8", "888.8"],
            "Textures appear once a frame is drawn.",
            sortable=True,
            name="Textures",
        )
        self.table.setItemDelegateForColumn(_LIFETIME, _Lifetimes(self))
        self.table.itemDoubleClicked.connect(lambda item: self.view_wanted.emit(self.table.row_of(item).cells[0]))
        self.caption = theme.note()
        theme.stack(self, self.table, self.caption)

    def refresh(self) -> None:
        resources = self._preview.found("resources")
        if resources and resources != self.resources:
            self.resources = resources
            self.table.show_rows([_row(use, order, resources.passes) for order, use in enumerate(resources.textures)])
            unshared = sum(use.texture.bytes for use in resources.textures)
            self.caption.setText(
                f"{len(resources.textures)} textures and buffers take {resources.bytes / 1e6:,.1f} MB in a product, "
                f"where those that name another share memory, or {unshared / 1e6:,.1f} MB unshared. "
                "A double click views one."
            )


def _row(use: TextureUse, order: int, passes: tuple[str, ...]) -> Row:
    texture = use.texture
    format, shape = layout_of(texture)
    texel = TEXEL_BYTES.get(format, 1)
    sharers = ", ".join(use.sharers[:12])
    life = f"From {passes[use.first]} to {passes[use.last]}{', and kept for the next frame' if use.kept else ''}."
    return Row(
        [texture.name, "", sharers, format, shape.replace("x", " × "), f"{texture.bytes / 1e6:.1f}"],
        key=use,
        ranks=[
            order,
            use.last - use.first,
            len(use.sharers),
            texel,
            texture.bytes // texel,
            texture.bytes,
        ],
        about=f"{texture.name}\n{life}" + f"\nShares memory with {sharers}." * bool(sharers),
    )


class SourcePanel(QWidget):
    """Shows the generated WGSL of one pass, and switches to the selected node's pass."""

    def __init__(self, session: Session, preview: Preview) -> None:
        super().__init__()
        self._session, self._preview = session, preview
        self._sources: dict[str, str] = {}
        self.passes, self.query = QComboBox(), QLineEdit(placeholderText="Find…")
        self.passes.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.passes.setMinimumContentsLength(28)
        self.text = QPlainTextEdit(readOnly=True, placeholderText="A pass's WGSL appears once a frame is drawn.")
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.text.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.text.setAcceptDrops(False)
        for control, name in ((self.passes, "Pass"), (self.query, "Find"), (self.text, "WGSL")):
            control.setAccessibleName(name)
        self.passes.currentTextChanged.connect(self._show)
        self.query.returnPressed.connect(self._find)
        theme.stack(self, theme.line_of(self.passes, self.query, None), self.text)

    def refresh(self) -> None:
        sources = self._preview.found("sources")
        if sources and sources != self._sources:
            self._sources, shown = sources, self.passes.currentText()
            self.passes.clear()
            self.passes.addItems(list(sources))
            self.passes.setCurrentText(shown) if shown in sources else self.show_selection()

    def show_selection(self) -> None:
        selected = self._session.document.with_members(self._session.selection[-1:])
        passes = self._preview.stopwatch.log.workload.passes
        names = [name for name, nodes in passes if not set(nodes).isdisjoint(selected)]
        if names and self.passes.currentText() not in names:
            self.passes.setCurrentText(names[-1])

    def _show(self, name: str) -> None:
        self.text.setPlainText(self._sources.get(name, ""))

    def _find(self) -> None:
        if not self.text.find(self.query.text()):
            self.text.moveCursor(QTextCursor.MoveOperation.Start)
            self.text.find(self.query.text())
