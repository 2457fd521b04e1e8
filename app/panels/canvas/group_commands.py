"""The canvas's commands for groups: making, entering, dissolving and linking them, and naming their ports."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from qtpy.QtCore import QPointF, QRectF
from qtpy.QtGui import QAction
from qtpy.QtWidgets import QMenu

from ...editor.layout.placement import HEADER, ROW, WIDTH
from ...editor.layout.scope import SPARE
from ...editor.session import groups
from ...editor.session.catalog import Listing
from ...errors import FrameloomError
from ...graph.document.grouping import check_own, made_local
from ...graph.nodes.ports import Socket
from ..actions import literal, make_action
from ..dialogs import ask_for_file
from .diagram import End
from .editing import Editing

_PRESET_FILES = {"Presets": (".toml",)}


class GroupCommands:
    """The actions on groups. When one is refused, the canvas shows the reason."""

    def __init__(self, editing: Editing) -> None:
        self._editing, self._canvas, self._session = editing, editing.canvas, editing.canvas.session
        self.list_presets: Callable[[], Sequence[Listing]] = list  # those that the browser shows
        on_group = self._on_group
        self.group = editing.on_selected("&Group", self._group, "Ctrl+G")
        self.enter = editing.on_selected("&Enter the Group", on_group(self._session.enter), "Return", "Enter")
        self.ungroup = editing.on_selected("Ungroup", on_group(self._ungroup), "Ctrl+Shift+G")
        self.to_file = editing.on_selected("Save the Group as a Linked File…", on_group(self._move_to_file))
        self.make_local = editing.on_selected("&Make the Group Local", on_group(self._make_local))
        self.leave = make_action(self._canvas, "Leave the Group", self.go_up)
        self.actions = [self.group, self.ungroup, self.enter, self.leave, self.to_file, self.make_local]

    def go_up(self) -> None:
        """Opens the level around the open group."""
        self._session.enter(self._session.document.parents.get(self._session.scope.group_id or ""))

    def choose_preset(self, point: QPointF) -> None:
        """Asks for a preset's file, and adds it as a linked group at `point`."""
        folder = self._session.path.parent if self._session.path else Path()
        if path := ask_for_file(self._canvas, "Add a Preset as a Group", str(folder), _PRESET_FILES):
            self.add_preset(path, point)

    def add_preset(self, path: Path, point: QPointF, *, is_dropped: bool = False) -> None:
        """Adds a preset as a linked group at `point`, wired in as a new node is. A drop ignores the selection."""
        with self._canvas.explaining():
            scope, corner = self._session.scope, (round(point.x() - WIDTH / 2), round(point.y() - HEADER - 10))
            document, group_id = groups.with_linked_group(scope, path, corner, self._session.path)
            scope = scope.at(document, scope.group_id)
            editing, view = self._editing, scope.view
            view = editing.spliced(view, group_id) if is_dropped else editing.wired_in(view, group_id, point)
            editing.apply(scope.written(view), [group_id])
            self._canvas.reveal_selection()

    def append_preset(self, path: Path) -> None:
        """Adds a preset as a linked group at the end of the finish."""
        with self._canvas.explaining():
            self._editing.apply(*groups.with_preset_appended(self._session.document, path, self._session.path))

    def fill_menu(self, menu: QMenu, node_id: str) -> None:
        """Adds the entries that suit a node to its context menu."""
        group = self._session.document.groups.get(node_id)
        menu.addAction(self.group)
        if group:
            menu.addActions([self.enter, self.ungroup, self.make_local if group.link else self.to_file])

    def buttons_for(self, group_id: str) -> list[QAction]:
        """The actions that the inspector offers for a selected group."""
        return [self.enter, self.make_local if self._session.document.groups[group_id].link else self.to_file]

    def fill_edge_menu(self, menu: QMenu, node_id: str) -> None:
        """Adds the entries for the node that shows the open group's inputs, or for the one that shows its outputs."""
        scope, shape = self._session.scope, self._canvas.diagram.nodes[node_id].look.shape
        if scope.link:
            return
        for port in (name for name in (*shape.inputs, *shape.outputs) if name != SPARE):
            end = End(Socket(node_id, port), is_input=node_id == scope.exit)
            menu.addAction(literal(f"Rename the Port {port}…"), partial(self.rename_port, end))
        menu.addAction(
            "Remove the Unused Ports",
            lambda: self._session.apply(groups.without_unused_ports(self._session.document, scope.group_id or "")),
        )

    def rename_port(self, end: End) -> None:
        """Opens an inline editor for one of the open group's ports."""
        port, at = Socket(self._session.scope.group_id or "", end.socket.port), self._canvas.diagram.point_of(end)

        def named(typed: str) -> None:
            self._session.apply(
                groups.with_port_renamed(self._session.document, port, typed, is_input=not end.is_input)
            )

        self._editing.ask_name(
            port.port, QRectF(at.x() - WIDTH * (not end.is_input), at.y() - ROW / 2, WIDTH, ROW), named
        )

    def _on_group(self, run: Callable[[str], None]) -> Callable[[Sequence[str]], None]:
        def with_the_group(node_ids: Sequence[str]) -> None:
            found = [node_id for node_id in node_ids if node_id in self._session.document.groups]
            if len(found) != 1:
                raise FrameloomError("Select one group first. Ctrl+G makes a group of the selected nodes.")
            run(found[0])

        return with_the_group

    def _group(self, node_ids: Sequence[str]) -> None:
        document, group_id = groups.grouped(self._session.scope, node_ids)
        self._editing.apply(document, [group_id])

    def _ungroup(self, group_id: str) -> None:
        self._editing.apply(*groups.ungrouped(self._session.scope, group_id))

    def _make_local(self, group_id: str) -> None:
        if self._session.document.groups[group_id].link is None:
            raise FrameloomError(f"{group_id} is local already: its nodes are saved in this preset.")
        self._session.apply(made_local(self._session.document, group_id))

    def _move_to_file(self, group_id: str) -> None:
        session = self._session
        check_own(session.document, group_id)
        if session.document.groups[group_id].link:
            raise FrameloomError(f"{group_id} is linked to a file already. Make it local to save another copy.")
        start = (session.path.parent if session.path else Path()) / f"{group_id.replace('/', '_')}.toml"
        if path := ask_for_file(self._canvas, "Save the Group", str(start), _PRESET_FILES, saving=True):
            session.apply(groups.moved_to_file(session.document, group_id, path, session.path))
            self._canvas.file_saved.emit(path)
