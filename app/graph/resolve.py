"""The first stages of a compile: validate, drop bypassed nodes, cull from the output, and order."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from .document import Document
from .faults import Fault, PresetError
from .node import Node
from .plan import Settings
from .ports import Socket
from .validate import find_faults, in_order, missing_output


@dataclass(frozen=True)
class Graph:
    """The valid nodes that the picture needs, each after those that feed it."""

    nodes: Mapping[str, Node]
    wires: Mapping[Socket, Socket]  # from each wired input to its source
    result: Socket  # what is shown: the viewed port, or the output node with an empty port name

    def structure(self) -> tuple[object, ...]:
        """Equal for two graphs that compile to the same plan."""
        fixed = [(node_id, type(node), _structural_values(node)) for node_id, node in self.nodes.items()]
        return fixed, self.wires, self.result

    def retuned(self, before: Document, after: Document) -> Graph | None:
        """For a graph resolved from `before`: that of `after` if only plain values differ, found without validating."""
        if before.nodes.keys() != after.nodes.keys() or before.file_faults != after.file_faults:
            return None
        nodes = dict(self.nodes)
        for node_id, new in after.nodes.items():
            old = before.nodes[node_id]
            if new is old:
                continue
            rewired = (new.type, new.inputs, new.bypass) != (old.type, old.inputs, old.bypass)
            if rewired or new.faults or new.bypass or not (new.node and old.node):
                return None
            if new.node_type is not old.node_type or _structural_values(new.node) != _structural_values(old.node):
                return None
            if node_id in nodes:
                nodes[node_id] = new.node
        return Graph(nodes, self.wires, self.result)

    def droppable(self) -> list[str]:
        """The nodes for which there are plans with and without. Each doubles the plans, so any more just idle."""
        return [node_id for node_id, node in self.nodes.items() if node.drops_at_identity][:3]

    def without(self, node_ids: Collection[str]) -> Graph:
        """The graph with these nodes bypassed."""
        wires, result = _reroute(self.nodes, self.wires, self.result, node_ids)
        return _cull(self.nodes, wires, result)


def resolve(document: Document, settings: Settings) -> Graph:
    """Raises PresetError for the faults that stand in the picture's way; others are no hindrance."""
    if settings.port and (cause := missing_output(document, settings.port)):
        raise PresetError([Fault(cause)], document.origin)
    roots = [settings.port.node] if settings.port else document.ids_of("output")
    live = document.upstream(roots)
    if faults := [f for f in find_faults(document) if f.blocks and (f.node is None or f.node in live)]:
        raise PresetError(faults, document.origin)

    nodes: dict[str, Node] = {}
    wires: dict[Socket, Socket] = {}
    dropped = set()
    for node_id in in_order(document, live):
        entry = document.nodes[node_id]
        assert entry.node is not None
        stand_in = entry.node.bypassed() if entry.bypass else None
        nodes[node_id] = stand_in or entry.node
        if entry.bypass and stand_in is None:
            dropped.add(node_id)
        if entry.node.reads_inputs(settings):
            wires.update({Socket(node_id, port): source for port, source in entry.inputs.items()})
    return Graph(nodes, wires, settings.port or Socket(roots[0], "")).without(dropped)


def _structural_values(node: Node) -> list[object]:
    return [getattr(node, name) for name, spec in node.params.items() if spec.structural]


def _reroute(
    nodes: Mapping[str, Node], wires: Mapping[Socket, Socket], result: Socket, dropped: Collection[str]
) -> tuple[dict[Socket, Socket], Socket]:
    stands_for: dict[Socket, Socket | None] = {}
    for node_id, node in nodes.items():
        if node_id in dropped:
            for name, output in node.outputs.items():
                source = wires.get(Socket(node_id, output.like.name)) if output.like else None
                stands_for[Socket(node_id, name)] = source and stands_for.get(source, source)
    shown = stands_for.get(result, result)
    if shown is None:
        raise PresetError([Fault("the node is bypassed, so this output is empty.", result.node, result.port)])
    rerouted = {sink: stands_for.get(source, source) for sink, source in wires.items()}
    return {sink: source for sink, source in rerouted.items() if source}, shown


def _cull(nodes: Mapping[str, Node], wires: Mapping[Socket, Socket], result: Socket) -> Graph:
    live = {result.node}
    for node_id in reversed(list(nodes)):
        if node_id in live:
            sinks = (Socket(node_id, port) for port in nodes[node_id].inputs)
            live.update(wires[sink].node for sink in sinks if sink in wires)
    kept = {node_id: node for node_id, node in nodes.items() if node_id in live}
    return Graph(kept, {sink: source for sink, source in wires.items() if sink.node in live}, result)
