"""The inspector's buttons for a node's mask, and for a node that is a mask."""

from __future__ import annotations

import html
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from qtpy.QtCore import Signal
from qtpy.QtWidgets import QMenu, QPushButton, QWidget

from ...editor.layout.scope import Scope, title_of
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
    matte_wanted = Signal(object)  # the port to show in the viewport, or None for the output

    def __init__(self, session: Session, node_id: str, on_refused: Callable[[str], None]) -> None:
        super().__init__()
        self._session, self._node_id, self._on_refused = session, node_id, on_refused
        port = masks.matte_of(session.document.nodes[node_id].node_type)
        self.own = Socket(node_id, port) if port else None  # the node's output, if it is a mask
        self.port = self.own  # the matte: the node's own, or else the one that limits it
        self._linked: list[str] = []
        self.links = theme.label(muted=True, wrap=True)
        theme.allow_links(self.links, "Masks and masked nodes")
        self.links.setMinimumWidth(1)
        self.links.linkActivated.connect(lambda index: session.select([self._linked[int(index)]]))
        self.add = self._menu_button("Intersect" if port else "Add a Mask", "Limits this node to part of the picture.")
        for label, each, values in masks.mask_choices():
            _offer(self.add, label, each, partial(self._add_mask, each.type_name, values))
        self.matte = QPushButton("Show Mask")
        self.matte.setCheckable(True)
        self.matte.setToolTip(theme.tooltip("Shows the mask in place of the picture: white where it selects."))
        self.matte.clicked.connect(lambda on: self.matte_wanted.emit(self.port if on else None))
        buttons = [self.matte, self.add]
        if port:
            self.apply = self._menu_button("Grade", "Adds a node that applies only where this mask selects.")
            for each in node_types():
                if each.masked_by and not masks.matte_of(each):
                    _offer(self.apply, each.type_title(), each, partial(self._add_grade, each.type_name))
            buttons.insert(1, self.apply)
        for button in buttons:
            button.setMinimumWidth(50)
        theme.stack(self, theme.line_of(*buttons, margins=(0, 0, 0, 2)), self.links)

    def refresh(self) -> None:
        document = self._session.document
        self.port = self.own or masks.mask_arriving(document, self._node_id)
        limited = masks.limited_by(document, self._node_id) if self.own else []
        lists = {"Limits": limited[:_MOST_LINKS], "Masked by": masks.masks_of(document, self._node_id)[:_MOST_LINKS]}
        self._linked = [name for names in lists.values() for name in names]
        lines = ["It limits no node yet: choose one under Grade."] if self.own and not limited else []
        lines += [f"{title} {', '.join(map(self._link, names))}." for title, names in lists.items() if names]
        self.links.setText(" ".join(lines))
        self.links.setVisible(bool(lines))
        self.matte.setVisible(self.port is not None)

    def show_view(self, source: object) -> None:
        """Lights the matte's button if the viewport shows this source."""
        self.matte.setChecked(source is not None and source == self.port)

    def _link(self, node_id: str) -> str:
        label = html.escape(title_of(self._session.document, node_id))
        return f'<a href="{self._linked.index(node_id)}">{label}</a>'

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
