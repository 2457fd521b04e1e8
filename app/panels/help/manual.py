"""A reader for the manual, which is installed with the editor."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from qtpy.QtCore import Qt, QUrl
from qtpy.QtGui import (
    QColor,
    QDesktopServices,
    QImage,
    QPalette,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextTable,
)
from qtpy.QtWidgets import QDialog, QFrame, QLineEdit, QSplitter, QTextBrowser, QWidget

from ...graph.nodes.node import Node
from ...graph.nodes.reference import markdown_of
from ...paths import DOCS
from .. import theme
from ..actions import button_for, make_action
from ..dialogs import fit_to_screen
from ..table import Row, Table

_GUIDES = "editor.md", "artists.md", "studio.md", "engineers.md", "products.md", "shaders.md"
_NODES = "nodes.md"
_MOST_PAGES_NAMED = 5


class _Reader(QTextBrowser):
    """Shows Markdown, with its pictures no wider than itself."""

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        image = QImage(str(DOCS / QUrl(name).path()))
        width = min(image.width(), self.viewport().width() - 4 * theme.MARGIN - 24)
        if image.isNull():
            return None
        image = image.scaledToWidth(round(width * self.devicePixelRatioF()), Qt.TransformationMode.SmoothTransformation)
        image.setDevicePixelRatio(self.devicePixelRatioF())
        return image

    def show_text(self, markdown: str) -> None:
        document, features = self.document(), QTextDocument.MarkdownFeature
        document.setUndoRedoEnabled(False)
        document.setLayoutEnabled(False)  # or each change of format would lay the whole page out again
        document.setDocumentMargin(2 * theme.MARGIN)
        document.setMarkdown(markdown, features.MarkdownDialectGitHub | features.MarkdownNoHTML)
        for block in _blocks(document):
            _space_out(block)
        for table in document.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                style = table.format()
                style.setCellPadding(5)
                style.setTopMargin(theme.MARGIN)
                style.setBottomMargin(theme.MARGIN)
                style.setBorderBrush(QColor(theme.LINE))
                style.setBorderCollapse(True)
                table.setFormat(style)
        document.setLayoutEnabled(True)
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def go_to_heading(self, anchor: str) -> bool:
        """Scrolls to a heading by the anchor that GitHub gives it, and returns whether there is one."""
        for block in _blocks(self.document()):
            if block.blockFormat().headingLevel() and anchor_of(block.text()) == anchor:
                top = self.document().documentLayout().blockBoundingRect(block).top()
                self.verticalScrollBar().setMaximum(round(self.document().size().height()))  # the layout may lag
                self.verticalScrollBar().setValue(round(top) - theme.MARGIN)
                return True
        return False


class Manual(QDialog):
    """The manual's pages beside the one being read. The search lists those that mention its words, most often first."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Frameloom Manual")
        texts = {path.name: path.read_text(encoding="utf-8") for path in DOCS.glob("*.md")}
        self.texts = {name: texts[name] for name in (*_GUIDES, *sorted(texts, key=lambda name: _title_of(texts[name])))}
        self.visited: list[str | type[Node]] = []
        self.query = QLineEdit(placeholderText="Search the manual", clearButtonEnabled=True)
        self.query.setAccessibleName("Search")
        self.pages = Table([""], [], "No page has those words.", name="Pages")
        self.pages.setHeaderHidden(True)
        self.pages.setTextElideMode(Qt.TextElideMode.ElideRight)
        self.reader = _Reader(openLinks=False)
        self.reader.setAccessibleName("Page")
        self.reader.setFrameShape(QFrame.Shape.NoFrame)
        theme.tint(self.reader, QPalette.ColorRole.Base, theme.BACKDROP)
        self.back = make_action(self, "Back", self._go_back, "Alt+Left", icon="arrow-left")
        self.back.setShortcutContext(Qt.ShortcutContext.WindowShortcut)
        contents, splitter = QWidget(), QSplitter(childrenCollapsible=False)
        theme.stack(contents, theme.line_of(button_for(self.back), self.query), self.pages)
        splitter.addWidget(contents)
        splitter.addWidget(self.reader)
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([290, 780])
        theme.stack(self, splitter)
        fit_to_screen(self, 1080, 860)
        self.query.textChanged.connect(self._list_pages)
        self.query.returnPressed.connect(partial(self._read_row, 0))
        self.pages.itemClicked.connect(lambda item: self._read_row(self.pages.indexOfTopLevelItem(item)))
        self.reader.anchorClicked.connect(self._follow)
        self._list_pages()

    def read(self, page: str | type[Node] = _GUIDES[0]) -> None:
        """Shows the window at a page, as in "editor.md#graph", or at the reference of a node type."""
        self.show()
        self.raise_()
        self.activateWindow()
        self.visited.append(page)
        self.back.setEnabled(len(self.visited) > 1)
        name, _, anchor = page.partition("#") if isinstance(page, str) else (_NODES, "", "")
        self.reader.show_text(self.texts[name] if isinstance(page, str) else self._about(page))
        self.reader.go_to_heading(anchor)
        for item, row in zip(self.pages.items(), self.pages.rows, strict=True):
            item.setSelected(row.key == name)

    def _about(self, node_type: type[Node]) -> str:
        """A node type's reference, which plug-ins have too, with links to the pages that mention it most."""
        counts = {name: text.count(f"`{node_type.type_name}`") for name, text in self.texts.items() if name != _NODES}
        pages = sorted(filter(counts.__getitem__, counts), key=lambda name: -counts[name])[:_MOST_PAGES_NAMED]
        links = [f"- [{_title_of(self.texts[name])}]({name})" for name in pages]
        reference = [f"# {node_type.type_title()}", *markdown_of(node_type)]
        return "\n".join([*reference, *(["", "### Also in the manual", "", *links] if links else [])])

    def _list_pages(self) -> None:
        words = self.query.text().casefold().split()
        counts = {name: [text.casefold().count(word) for word in words] for name, text in self.texts.items()}
        found = sorted((name for name in self.texts if all(counts[name])), key=lambda name: -sum(counts[name]))
        self.pages.show_rows([Row([_title_of(self.texts[name])], key=name) for name in found])

    def _read_row(self, index: int) -> None:
        for row in self.pages.rows[index : index + 1]:
            self.read(str(row.key))
            for word in self.query.text().split()[:1]:
                self.reader.find(word)

    def _follow(self, link: QUrl) -> None:
        present = self.visited[-1].partition("#")[0] if isinstance(self.visited[-1], str) else _NODES
        if (name := link.path() or present) in self.texts and link.isRelative():
            self.read(f"{name}#{link.fragment()}")
        elif link.scheme() in ("http", "https"):
            QDesktopServices.openUrl(link)
        elif link.isRelative():
            source = f"This is `{name.removeprefix('../')}` in Frameloom's source, which is not part of the manual."
            self.visited.append(self.visited[-1])
            self.back.setEnabled(True)
            self.reader.show_text(source)

    def _go_back(self) -> None:
        self.visited.pop()
        self.read(self.visited.pop())


def anchor_of(heading: str) -> str:
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


def _title_of(markdown: str) -> str:
    return markdown.partition("\n")[0].lstrip("# ").replace("`", "")


def _blocks(document: QTextDocument) -> Iterator[QTextBlock]:
    block = document.begin()
    while block.isValid():
        yield block
        block = block.next()


def _space_out(block: QTextBlock) -> None:
    """Gives headings room and code a panel, as Qt's own Markdown style is cramped."""
    style = block.blockFormat()
    if style.headingLevel():
        style.setTopMargin(18)
        style.setBottomMargin(6)
    elif style.hasProperty(QTextFormat.Property.BlockCodeLanguage):
        style.setBackground(QColor(theme.PANEL))
        style.setNonBreakableLines(False)
    else:
        return
    QTextCursor(block).setBlockFormat(style)
