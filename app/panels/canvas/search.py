"""The pop-up that finds a node type by name."""

from __future__ import annotations

from collections.abc import Callable

from qtpy.QtCore import Qt
from qtpy.QtGui import QKeyEvent
from qtpy.QtWidgets import QFrame, QLineEdit, QListWidget, QVBoxLayout, QWidget

from ...graph.node import NODE_TYPES, node_types
from .. import theme


def matches(query: str) -> list[str]:
    """Names that start with the query, then those that contain it, then those whose family or description does."""
    query = query.strip().lower()
    ranks = {
        node_type.type_name: (
            not node_type.type_name.startswith(query),
            query not in node_type.type_name,
            query not in f"{node_type.family} {node_type.description()}".lower(),
        )
        for node_type in node_types()
    }
    return sorted((name for name, rank in ranks.items() if not all(rank)), key=lambda name: ranks[name][:2])


class NodeSearch(QFrame):
    def __init__(self, parent: QWidget, on_chosen: Callable[[str], None]) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.setFixedSize(270, 330)
        self._on_chosen = on_chosen
        self.query = QLineEdit(placeholderText="Add a node…")
        self.results = QListWidget()
        self.results.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._about = theme.label(muted=True, wrap=True)
        self._about.setFixedHeight(4 * self.fontMetrics().lineSpacing())
        self._about.setAlignment(Qt.AlignmentFlag.AlignTop)
        layout = QVBoxLayout(self)
        for widget in (self.query, self.results, self._about):
            layout.addWidget(widget)
        self.query.textChanged.connect(self._filter)
        self.query.returnPressed.connect(self._choose)
        self.results.itemClicked.connect(self._choose)
        self.results.currentTextChanged.connect(self._describe)
        self._filter("")
        self.query.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) and self.results.count():
            step = 1 if event.key() == Qt.Key.Key_Down else -1
            self.results.setCurrentRow((self.results.currentRow() + step) % self.results.count())
        else:
            super().keyPressEvent(event)

    def _filter(self, query: str) -> None:
        self.results.clear()
        self.results.addItems(matches(query))
        self.results.setCurrentRow(0)

    def _describe(self, name: str) -> None:
        self._about.setText(NODE_TYPES[name].description() if name else "No node matches.")

    def _choose(self) -> None:
        if item := self.results.currentItem():
            name = item.text()
            self.close()
            self._on_chosen(name)
