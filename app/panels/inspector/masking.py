"""The inspector's buttons for a node's mask, and for a node that is a mask."""

from __future__ import annotations

import html
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from qtpy.QtCore import Qt, Signal
from qtpy.QtWidgets import QMenu, QPushButton, QWidget

from ...editor.layout.scope import Scope
from ...editor.preview.preview import Preview
from ...editor.session import edits, masks
from ...editor.session.session import Session
from ...errors import FrameloomError
from ...graph.document.model import Document
from ...graph.nodes.node import Node, node_types
from ...graph.nodes.ports import Socket
from .. import theme
from ..actions import literal

_MOST_LINKS = 6

Wiring = Callable[[Document, str], Document | None]  # wires a new node, given by its id, into a view


class MaskRow(QWidget):
    """Links to a node's masks and to the nodes that it limits, with menus to add either, and a view of its matte."""

    mask_added = Signal()  # and selected

    def __init__(self, session: Session, preview: Preview, node_id: str, on_refused: Callable[[str], None]) -> None:
        super().__init__()
        self._session, self._preview, self._node_id, self._on_refused = session, preview, node_id, on_refused
        port = masks.matte_of(session.document.nodes[node_id].node_type)
        self._matte = Socket(node_id, port) if port else None
        self._linked: list[str] = []
        self._turned_on_view = False
        self.links = theme.label(muted=True, wrap=True)
        self.links.setTextFormat(Qt.TextFormat.RichText)
        self.links.setMinimumWidth(1)
        self.links.linkActivated.connect(lambda index: session.select([self._linked[int(index)]]))
        self.add = self._menu_button("Intersect" if port else "Add a Mask", "Limits this node to part of the picture.")
        for label, each, values in masks.mask_choices():
            _offer(self.add, label, each, partial(self._add_mask, each.type_name, values))
        buttons = [self.add]
        if port:
            self.apply = self._menu_button("Grade", "Adds a node that applies only where this mask selects.")
            for each in node_types():
                if each.masked_by and not masks.matte_of(each):
                    _offer(self.apply, each.type_name, each, partial(self._add_grade, each.type_name))
            self.matte = QPushButton("Matte")
            self.matte.setCheckable(True)
            self.matte.setToolTip(theme.tooltip("Shows the mask in place of the picture: white where it selects."))
            self.matte.clicked.connect(self._show_matte)
            theme.light_when_checked(self.matte)
            buttons = [self.matte, self.apply, self.add]
        for button in buttons:
            button.setMinimumWidth(50)
        theme.stack(self, theme.line_of(*buttons, margins=(0, 0, 0, 2)), self.links)

    def refresh(self) -> None:
        document = self._session.document
        limited = masks.limited_by(document, self._node_id) if self._matte else []
        lists = {"Limits": limited[:_MOST_LINKS], "Masked by": masks.masks_of(document, self._node_id)[:_MOST_LINKS]}
        self._linked = [name for names in lists.values() for name in names]
        lines = [f"{title} {', '.join(map(self._link, names))}." for title, names in lists.items() if names]
        self.links.setText(
            " ".join(["It limits no node yet: choose one under Grade."] * bool(self._matte and not limited) + lines)
        )
        self.links.setVisible(bool(self.links.text()))
        self.show_view()

    def show_view(self) -> None:
        if self._matte:
            self.matte.setChecked(self._preview.showing.view.source == self._matte)

    def leave(self) -> None:
        """Brings the picture back if this row's button replaced it, as the button is about to go."""
        if self._turned_on_view and self.matte.isChecked():
            self._show_matte(False)

    def _show_matte(self, on: bool) -> None:
        self._turned_on_view = on
        self._preview.view(source=self._matte if on else None, range=None)

    def _link(self, node_id: str) -> str:
        label = html.escape(self._session.document.label_of(node_id))
        return f'<a href="{self._linked.index(node_id)}" style="color: {theme.ACCENT}">{label}</a>'

    def _menu_button(self, text: str, about: str) -> QPushButton:
        button = QPushButton(text)
        button.setToolTip(theme.tooltip(about))
        button.setMenu(QMenu(button, toolTipsVisible=True))
        return button

    def _add_mask(self, type_name: str, values: Mapping[str, Any]) -> None:
        if self._add(type_name, values, lambda view, added: masks.with_mask(view, self._node_id, added)):
            self.mask_added.emit()

    def _add_grade(self, type_name: str) -> None:
        self._add(type_name, {}, lambda view, added: masks.through_mask(view, added, self._node_id))

    def _add(self, type_name: str, values: Mapping[str, Any], wiring: Wiring) -> bool:
        """Adds, wires and selects a node as one undo step, or says why it cannot and returns False."""
        session = self._session
        try:
            document, added = edits.added(session.scope, type_name, (0, 0))
            scope = Scope(document.with_values(added, **values), session.scope.group_id)
            if (view := wiring(scope.view, added)) is None:
                raise FrameloomError(f"There is no chain of colour here to put {type_name} in.")
            session.apply(scope.written(view))
        except FrameloomError as error:
            self._on_refused(str(error))
            return False
        session.select([added])
        return True


def _offer(button: QPushButton, label: str, node_type: type[Node], add: Callable[[], None]) -> None:
    button.menu().addAction(literal(label), add).setToolTip(theme.tooltip(node_type.description()))
