"""The commands that do by keyboard what the mouse does by dragging: selecting, moving, connecting and disconnecting."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from qtpy.QtWidgets import QMenu

from ...editor.layout.neighbours import Direction, neighbour
from ...errors import FrameloomError
from ...graph.document.model import Document
from ...graph.nodes.labels import label_of
from ...graph.nodes.ports import Socket
from ..actions import make_action
from ..chooser import Chooser, Option
from .editing import Editing
from .sockets import is_mask

_DIRECTIONS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, -1), "Down": (0, 1)}
_PLACES = {"Left": "to the Left", "Right": "to the Right", "Up": "Above", "Down": "Below"}
_STEP = 25  # of a move, in the diagram's coordinates
_CHOOSER_WIDTH = 520


class KeyboardCommands:
    """The actions that stand in for drags."""

    def __init__(self, editing: Editing) -> None:
        self._editing, self._canvas, self._session = editing, editing.canvas, editing.canvas.session
        here, on_selected = partial(make_action, self._canvas, local=True), editing.on_selected
        self.wiring_actions = [
            on_selected("Connect…", self._connect, "W"),
            on_selected("Disconnect…", self._disconnect, "Shift+W"),
        ]
        self.menu = QMenu("Select and Move", self._canvas)
        for key, direction in _DIRECTIONS.items():
            self.menu.addAction(here(f"Select the Node {_PLACES[key]}", partial(self._step, direction), f"Ctrl+{key}"))
        self.menu.addAction(on_selected("Add the Nodes Before to the Selection", self._select_sources, "["))
        self.menu.addAction(on_selected("Add the Nodes After to the Selection", self._select_readers, "]"))
        self.menu.addAction(here("Select Nothing", lambda: self._session.select(()), "Ctrl+Shift+A"))
        self.menu.addSeparator()
        for key, direction in _DIRECTIONS.items():
            self.menu.addAction(on_selected(f"Move Nodes {key}", partial(self._move, direction), f"Ctrl+Shift+{key}"))

    def _step(self, direction: Direction) -> None:
        """Selects the next node in a direction or, if none is selected, the one nearest to the middle of the view."""
        canvas, scope = self._canvas, self._session.scope
        if canvas.is_dragging or not scope.members:
            return
        if canvas.selection:
            members = scope.view.without_nodes([scope.entrance, scope.exit])
            found = neighbour(members, canvas.selection[-1], direction) or canvas.selection[-1]
        else:
            middle = canvas.visible_area().center()
            found = min(
                scope.members, key=lambda name: (canvas.diagram.body_of(name).center() - middle).manhattanLength()
            )
        self._select([found])

    def _select_sources(self, node_ids: Sequence[str]) -> None:
        nodes = self._session.scope.view.nodes
        self._select([*node_ids, *(source.node for name in node_ids for source in nodes[name].inputs.values())])

    def _select_readers(self, node_ids: Sequence[str]) -> None:
        self._select([*node_ids, *(sink.node for source, sink in _wires(self._view) if source.node in node_ids)])

    def _select(self, node_ids: Sequence[str]) -> None:
        self._session.select(node_ids)
        self._canvas.reveal_selection()

    def _move(self, direction: Direction, node_ids: Sequence[str]) -> None:
        (dx, dy), places = direction, {node_id: self._view.positions[node_id] for node_id in node_ids}
        moved = self._view.with_positions({name: (x + _STEP * dx, y + _STEP * dy) for name, (x, y) in places.items()})
        self._session.apply(self._session.scope.written(moved, dragged=True))
        self._canvas.reveal_selection()

    @property
    def _view(self) -> Document:
        return self._session.scope.view

    def _connect(self, node_ids: Sequence[str]) -> None:
        """Lists the wires that the last selected node could have: to the other selected nodes, or else to any."""
        view, shown, node_id = self._view, self._canvas.diagram.nodes, node_ids[-1]
        before, here = view.upstream([node_id]), shown[node_id].pos()
        others = sorted(
            node_ids[:-1] or shown.keys() - {node_id},
            key=lambda name: ((shown[name].pos() - here).manhattanLength(), name),
        )
        after = _downstream(view, node_id)
        pairs = [(other, node_id) for other in others if other not in after]
        pairs += [(node_id, other) for other in others if other not in before]
        wires = [
            (source, sink)
            for first, second in pairs
            for sink in (Socket(second, port) for port in shown[second].look.shape.inputs)
            for source in (Socket(first, port) for port in shown[first].look.shape.outputs)
            if view.nodes[second].inputs.get(sink.port) != source
            if view.kind_at(source, is_input=False).fits(view.kind_at(sink, is_input=True))
        ]
        if not wires:
            raise FrameloomError(f"No other port fits those of {self._session.scope.title_of(node_id)}.")

        def oddness(wire: tuple[Socket, Socket]) -> tuple[bool, bool]:
            """Whether a wire would join a picture and a mask, and whether it would replace another."""
            source, sink = wire
            kinds = view.kind_at(source, is_input=False), view.kind_at(sink, is_input=True)
            return is_mask(kinds[0]) != is_mask(kinds[1]), sink.port in view.nodes[sink.node].inputs

        options = []
        for source, sink in sorted(wires, key=oddness):
            aside = "replaces a wire" if sink.port in view.nodes[sink.node].inputs else ""
            options.append(Option(self._name_of(source, sink), partial(self._add_wire, source, sink), aside))
        self._ask("Connect: type a node or a port…", options, node_id)

    def _disconnect(self, node_ids: Sequence[str]) -> None:
        wires = [
            (source, sink) for source, sink in _wires(self._view) if source.node in node_ids or sink.node in node_ids
        ]
        if not wires:
            raise FrameloomError("The selection has no wires.")
        options = [Option(self._name_of(*wire), partial(self._editing.cut_wires, [wire[1]])) for wire in wires]
        if len(wires) > 1:
            options.append(Option("All of these", partial(self._editing.cut_wires, [sink for _, sink in wires])))
        self._ask("Disconnect a wire…", options, node_ids[-1])

    def _add_wire(self, source: Socket, sink: Socket) -> None:
        if not {source.node, sink.node} <= self._view.nodes.keys():  # the file was reloaded meanwhile
            return
        if refusal := self._session.scope.why_refused(self._view, source, sink):
            self._canvas.explain(refusal)
        else:
            self._editing.write(self._view.with_wire(source, sink))

    def _name_of(self, source: Socket, sink: Socket) -> str:
        shown = self._canvas.diagram.nodes  # a faulty wire may come from no node
        titles = [shown[end.node].look.title if end.node in shown else end.node for end in (source, sink)]
        return f"{titles[0]}: {label_of(source.port)}  →  {titles[1]}: {label_of(sink.port)}"

    def _ask(self, prompt: str, options: Sequence[Option], node_id: str) -> None:
        self._canvas.reveal_selection()
        corner = self._canvas.on_screen(self._canvas.diagram.body_of(node_id).topRight())
        Chooser(self._canvas, prompt, options, corner, _CHOOSER_WIDTH)


def _wires(view: Document) -> Iterator[tuple[Socket, Socket]]:
    """Yields the source and the sink of every wire."""
    return ((source, Socket(name, port)) for name, entry in view.nodes.items() for port, source in entry.inputs.items())


def _downstream(view: Document, node_id: str) -> set[str]:
    """The ids of a node and of every node that it feeds, directly or not."""
    readers: dict[str, list[str]] = {}
    for source, sink in _wires(view):
        readers.setdefault(source.node, []).append(sink.node)
    found, pending = set(), [node_id]
    for name in pending:
        if name not in found:
            found.add(name)
            pending += readers.get(name, ())
    return found
