"""The canvas's editing commands, with their shortcuts and context menu."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from qtpy.QtCore import QPoint, QPointF, QRectF, Qt
from qtpy.QtWidgets import QApplication, QMenu

from ...editor.layout.arrange import arranged
from ...editor.layout.placement import BACKDROP_HEADER, HEADER, POINT, WIDTH
from ...editor.layout.scope import Scope
from ...editor.session import edits
from ...editor.session.setups import set_up
from ...editor.session.splicing import fed, inserted, with_scene_edit
from ...errors import FrameloomError
from ...graph.document.model import Document
from ...graph.document.scene_edits import edited_scene_of, scene_chain
from ...graph.document.techniques import with_technique_wired
from ...graph.document.validate import why_no_bypass
from ...graph.nodes.node import Node, node_types
from ...graph.nodes.ports import Socket
from ...graph.nodes.traits import Role
from ...graph.nodes.wiring import GroupNode, Reroute
from ..actions import literal, make_action
from ..chooser import Chooser, Option
from .catalogue import options_for_presets, options_for_types
from .diagram import End
from .editing import Editing
from .group_commands import GroupCommands
from .items import port_of
from .keyboard_commands import KeyboardCommands
from .view import GraphView

_CHOOSER_WIDTH = 380


class Commands:
    """The actions that edit the graph. When an edit is refused, the canvas shows the reason."""

    def __init__(self, canvas: GraphView) -> None:
        self._canvas, self._session, self._diagram = canvas, canvas.session, canvas.diagram
        self.editing = editing = Editing(canvas)
        self.groups, self.name_editor, self._apply = GroupCommands(editing), editing.name_editor, editing.apply
        self.keyboard, self.write, self.cut_wires = KeyboardCommands(editing), editing.write, editing.cut_wires

        here, on_selected = partial(make_action, canvas, local=True), editing.on_selected
        self.add = here("&Add Node…", lambda: self.search(editing.free_spot()), "Tab", "Shift+A", icon="plus")
        self.paste = here("&Paste", self._paste, "Ctrl+V")
        self.clipboard_actions = [
            on_selected("Cu&t", self._cut, "Ctrl+X"),
            on_selected("&Copy", self._copy, "Ctrl+C"),
            self.paste,
            on_selected("&Duplicate", self._duplicate, "Ctrl+D"),
        ]
        self.node_actions = [
            on_selected("&Delete", lambda ids: self.write(edits.deleted(self._view, ids)), "Del", "Backspace"),
            on_selected(
                "Delete and Re&join",
                lambda ids: self.write(edits.dissolved(self._view, ids)),
                "Ctrl+Del",
                "Ctrl+Backspace",
            ),
            *self.keyboard.wiring_actions,
            on_selected("B&ypass", self._bypass, "M"),
            on_selected("Re&name…", lambda ids: self.rename(ids[-1]), "F2"),
            on_selected("&View Its Output", lambda ids: self.view(ids[-1]), "V"),
            on_selected("Put on a Bac&kdrop", self._add_backdrop, "Ctrl+J"),
        ]
        self.arrange = here("Lay &Out Automatically", self._arrange, "L", icon="sitemap-outline")
        self.graph_actions = [
            here("Select A&ll", lambda: self._session.select(self._scope.members), "Ctrl+A"),
            make_action(canvas, "&Find a Node…", self._find, "Ctrl+F"),
            self.keyboard.menu.menuAction(),
            self.arrange,
        ]

    @property
    def _scope(self) -> Scope:
        return self._session.scope

    @property
    def _view(self) -> Document:
        return self._session.scope.view

    def search(self, point: QPointF, held: End | None = None) -> None:
        """Opens the pop-up that adds a node at `point`. With a `held` wire end, it lists only the types that fit it."""
        ports = dict.fromkeys(node_types(), "")
        if held:
            port = port_of(self._view.nodes[held.socket.node].node_type, held.socket.port, is_input=held.is_input)
            if port is None:
                return
            ports = edits.fitting_ports(port.kind, inputs=not held.is_input, name=port.name)

        def choose(kind: type[Node]) -> None:
            self.groups.choose_preset(point) if kind is GroupNode else self.add_node(
                kind.type_name, point, held, ports[kind]
            )

        def foresee(kind: type[Node]) -> None:
            self._foresee_node(kind.type_name, point, held, ports[kind])

        options = options_for_types(ports, choose, foresee, has_plate=self._scope.has_plate)
        if not held:
            options += options_for_presets(self.groups.list_presets(), lambda path: self.groups.add_preset(path, point))
        prompt = "Add a node that fits…" if held else "Add a node or a preset…"
        canvas = self._canvas
        at = canvas.on_screen(point) if held or canvas.has_pointer() else canvas.footer.mapToGlobal(QPoint())
        Chooser(canvas, prompt, options, at, _CHOOSER_WIDTH)

    def add_node(self, type_name: str, point: QPointF, held: End | None = None, port: str = "") -> None:
        """Adds a node at `point`, and connects its `port` to the `held` wire end.

        Without a held wire, the node is spliced into a wire under it or else after the selected node, where it fits.
        Failing that, one that edits a scene goes after the last such node, unless it would be hidden there.
        """
        with self._canvas.explaining():
            document, node_id = self._with_node(type_name, point, held, port)
            self._apply(set_up(document, node_id, self._session.shot), [node_id])
            self._canvas.reveal_selection()

    def _foresee_node(self, type_name: str, point: QPointF, held: End | None, port: str) -> None:
        with suppress(FrameloomError):  # `add_node` explains it, if the type is chosen
            document, node_id = self._with_node(type_name, point, held, port)
            self._canvas.edit_foreseen.emit(set_up(document, node_id, self._session.shot))

    def _with_node(self, type_name: str, point: QPointF, held: End | None, port: str) -> tuple[Document, str]:
        """Returns the document that `add_node` would make, and the new node's id."""
        x = point.x() - (WIDTH / 2 if held is None else WIDTH if held.is_input else 0)
        document, node_id = edits.added(self._scope, type_name, (round(x), round(point.y() - HEADER - 10)))
        scope = self._scope.at(document, self._scope.group_id)
        view = scope.view
        if held is None and document.nodes[node_id].traits.is_technique:
            with suppress(FrameloomError):  # it is then added like any other node
                return with_technique_wired(document, node_id), node_id
        if held is None:
            view = self.editing.wired_in(view, node_id, point)
            entry = view.nodes[node_id]
            chain = scene_chain(document) if not entry.inputs and edited_scene_of(entry.node_type) else ()
            if chain and chain[-1].node not in scope.hidden:
                return with_scene_edit(self._session.document, type_name)
        elif held.is_input:
            view = view.with_wire(Socket(node_id, port), held.socket)
        else:
            view = fed(view, held.socket, Socket(node_id, port))
        return scope.written(view), node_id

    def add_reroute(self, sink: Socket, point: QPointF) -> None:
        """Puts a reroute point on the wire that ends at `sink`."""
        with self._canvas.explaining():
            corner = round(point.x() - POINT[0] / 2), round(point.y() - POINT[1] / 2)
            document, node_id = edits.added(self._scope, Reroute.type_name, corner)
            scope = self._scope.at(document, self._scope.group_id)
            self._apply(scope.written(inserted(scope.view, node_id, sink) or scope.view), [node_id])

    def view(self, node_id: str, port: str | None = None) -> None:
        """Shows a node's output in the viewport, or returns to the final output if `port` is already shown.

        Without a `port` that carries an image, repeated calls cycle through the node's image outputs.
        """
        node_type, viewed = self._view.nodes[node_id].node_type, self._canvas.viewed
        names = [name for name, each in node_type.outputs.items() if each.kind.format] if node_type else []
        by_name = {name: found for name in names if (found := self._scope.real_source(Socket(node_id, name)))}
        images = list(dict.fromkeys(by_name.values()))
        if node_id in self._view.ids_of(Role.OUTPUT):
            self._canvas.view_wanted.emit(None)
        elif not images:
            self._canvas.explain(f"{self._scope.title_of(node_id)} has no output that is an image.")
        elif port in by_name:
            self._canvas.view_wanted.emit(None if viewed == by_name[port] else by_name[port])
        else:
            turn = images.index(viewed) + 1 if isinstance(viewed, Socket) and viewed in images else 0
            self._canvas.view_wanted.emit([*images, None][turn])

    def rename(self, node_id: str) -> None:
        """Opens an inline editor for a node's id."""

        def named(typed: str) -> None:
            document, name = edits.renamed(self._scope, node_id, typed)
            self._apply(document, [name])

        self.editing.ask_name(node_id, self._diagram.body_of(node_id), named)

    def relabel(self, label: str) -> None:
        """Opens an inline editor for a backdrop's label."""
        left, top, width, _ = self._view.backdrops[label]
        place = QRectF(left, top, width, BACKDROP_HEADER)
        self.editing.ask_name(label, place, lambda typed: self.write(edits.relabelled(self._view, label, typed)))

    def open_menu(self, point: QPointF) -> None:
        """Opens the context menu for the node, the backdrop or the empty space at `point`."""
        menu = QMenu(self._canvas)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if (node_id := self._diagram.node_at(point)) in (self._scope.entrance, self._scope.exit):
            self.groups.fill_edge_menu(menu, node_id or "")
        elif node_id is not None:
            self._session.select(self._session.selection if node_id in self._session.selection else [node_id])
            self.groups.fill_menu(menu, node_id)
            menu.addSeparator()
            menu.addActions([*self.node_actions, *self.clipboard_actions])
        elif backdrop := self._diagram.backdrop_at(point):
            menu.addAction("Rename the Backdrop…", partial(self.relabel, backdrop[0]))
            menu.addAction(
                "Remove the Backdrop",
                lambda: self.write(edits.with_backdrop_at(self._view, backdrop[0], None)),
            )
        else:
            menu.addAction("Add Node…", lambda: self.search(point))
            menu.addAction(self.paste)
            wires = self._diagram.wires_near(point, self._canvas.reach / 2)[:4]
            for sink in wires[:1]:
                menu.addAction("Add a Reroute Point", partial(self.add_reroute, sink, point))
            for sink in wires:
                menu.addAction(
                    literal(f"Cut the Wire into {self._scope.title_of(sink.node)}.{sink.port}"),
                    partial(self.cut_wires, [sink]),
                )
        menu.addSeparator()
        menu.addActions(self._canvas.view_actions[:2])
        menu.popup(self._canvas.on_screen(point))

    def _copy(self, node_ids: Sequence[str]) -> None:
        QApplication.clipboard().setText(edits.copied(self._scope, node_ids))

    def _cut(self, node_ids: Sequence[str]) -> None:
        self._copy(node_ids)
        self.write(edits.dissolved(self._view, node_ids))

    def _paste(self) -> None:
        point, folder = self.editing.free_spot(), self._session.path.parent if self._session.path else Path()
        with self._canvas.explaining():
            corner = point.x() - WIDTH / 2, point.y() - HEADER - 10
            document, node_ids = edits.pasted(self._scope, QApplication.clipboard().text(), corner, folder)
            scope = self._scope.at(document, self._scope.group_id)
            self._apply(
                scope.written(self.editing.spliced(scope.view, node_ids[0])) if len(node_ids) == 1 else document,
                node_ids,
            )

    def _duplicate(self, node_ids: Sequence[str]) -> None:
        self._apply(*edits.duplicated(self._scope, node_ids))

    def _bypass(self, node_ids: Sequence[str]) -> None:
        document = self._session.document
        bypass = not all(document.nodes[node_id].bypass for node_id in node_ids)
        for node_id in node_ids:
            if bypass and (refusal := why_no_bypass(document.nodes[node_id])):
                self._canvas.explain(refusal)
            else:
                document = document.with_bypass(node_id, bypass)
        self._session.apply(document)

    def _add_backdrop(self, node_ids: Sequence[str]) -> None:
        bounds = self._diagram.bounds(node_ids)
        whole = self._scope.whole  # a hidden backdrop's label is taken too
        view, label = edits.with_backdrop(whole.view, (bounds.x(), bounds.y(), bounds.width(), bounds.height()))
        self._apply(whole.written(view), ())
        self.relabel(label)

    def _arrange(self) -> None:
        selection = self._canvas.selection
        with self._canvas.explaining():
            if members := self._scope.members:
                self._apply(
                    self._scope.written(arranged(self._view, selection if len(selection) > 1 else members)), selection
                )

    def _find(self) -> None:
        def go_to(node_id: str) -> None:
            self._session.select([node_id])
            self._canvas.fit([node_id])
            self._canvas.setFocus()

        self._canvas.show_wanted.emit()
        scope, document = self._scope, self._session.document
        options = [
            Option(
                scope.title_of(node_id),
                partial(go_to, node_id),
                " in ".join([entry.type, *document.around(node_id)[:1]]),
                name=node_id,
            )
            for node_id, entry in document.nodes.items()
            if node_id != document.controls_id and node_id not in scope.hidden
        ]
        Chooser(self._canvas, "Find a node…", options, self._canvas.on_screen(self._canvas.pointer()), _CHOOSER_WIDTH)
