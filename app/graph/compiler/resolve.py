"""The first stages of a compile: validate, drop bypassed nodes, cull from the output, and order."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from ..document.drawn import as_drawn
from ..document.entry import Entry
from ..document.hierarchy import behind_port
from ..document.model import Document
from ..document.order import in_order
from ..document.validate import find_faults, missing_output
from ..faults import Fault, PresetError
from ..nodes.node import Node
from ..nodes.ports import Socket
from ..nodes.settings import Settings
from ..nodes.traits import Role


@dataclass(frozen=True)
class Graph:
    """The valid nodes that the picture needs, each after those that feed it."""

    nodes: Mapping[str, Node]
    wires: Mapping[Socket, Socket]  # from each wired input to its source
    result: Socket  # what is shown: the viewed port, or the output node with an empty port name
    also: tuple[Socket | None, ...] = ()  # the ports of `Settings.also` after bypassing; None for an empty one
    depends_on: frozenset[str] = frozenset()  # the document's nodes that it was made from, bypassed or not

    @cached_property
    def keyed(self) -> list[str]:
        """The ids of the nodes that have keyframes."""
        return [node_id for node_id, node in self.nodes.items() if node.keyframes]

    def at(self, time: float) -> Graph:
        """Returns the graph with the values that its keyframes give at this time."""
        moved = {node_id: self.nodes[node_id].at(time) for node_id in self.keyed}
        return replace(self, nodes={**self.nodes, **moved}) if moved else self

    def edited(self, before: Document, after: Document) -> Graph:
        """Turns the graph of `before` into that of `after`, unvalidated. The two must have the `same_structure`."""
        edited = {
            name: _node_of(after.nodes[name]) for name in self.nodes if after.nodes[name] is not before.nodes[name]
        }
        return replace(self, nodes={**self.nodes, **edited})

    def droppable(self) -> list[str]:
        """The ids of the nodes that get plans both with and without them, to be dropped at their identity.

        Each doubles the number of plans, so there are at most three. Any further such node stays in every plan.
        """
        return [node_id for node_id, node in self.nodes.items() if node.drops_at_identity][:3]

    def without(self, node_ids: Collection[str]) -> Graph:
        """The graph with these nodes bypassed."""
        return _cull(_reroute(self, node_ids))


def resolve(document: Document, settings: Settings) -> Graph:
    """Turns a document into the graph of the nodes that the picture needs.

    Raises PresetError for blocking faults in those nodes or in the file as a whole. Faults in other nodes are ignored.
    """
    shown = settings.port and behind_port(document, settings.port)
    if shown and (cause := missing_output(document, shown)):
        raise PresetError([Fault(cause)], document.origin)
    roots = [shown.node] if shown else document.ids_of(Role.OUTPUT)
    also = tuple(None if missing_output(document, port) else port for port in settings.also)
    ends, drawn = [*roots, *(port.node for port in also if port)], as_drawn(document)
    reachable = drawn.upstream(ends)
    needed = reachable.union(*map(document.around, reachable))
    if faults := [f for f in find_faults(document) if f.blocks and (f.node is None or f.node in needed)]:
        raise PresetError(faults, document.origin)

    nodes: dict[str, Node] = {}
    wires: dict[Socket, Socket] = {}
    dropped = set()
    for node_id in in_order(drawn, reachable):
        entry = drawn.nodes[node_id]
        nodes[node_id] = _node_of(entry)
        if entry.traits.is_wiring or (entry.bypass and entry.stand_in is None):
            dropped.add(node_id)
        if nodes[node_id].reads_inputs(settings):
            wires.update({Socket(node_id, port): source for port, source in entry.inputs.items()})
    depends_on = frozenset((*document.upstream(ends), *document.groups, *(port.node for port in settings.also)))
    return Graph(nodes, wires, shown or Socket(roots[0], ""), also, depends_on).without(dropped).at(document.time)


def _node_of(entry: Entry) -> Node:
    node = entry.stand_in or entry.node
    assert node is not None
    return node


def _reroute(graph: Graph, dropped: Collection[str]) -> Graph:
    """Wires each reader of a dropped node to the source that the node passes on, or unwires it if there is none."""
    stands_for: dict[Socket, Socket | None] = {}
    for node_id, node in graph.nodes.items():
        if node_id in dropped:
            for name, output in node.outputs.items():
                source = graph.wires.get(Socket(node_id, output.like.name)) if output.like else None
                stands_for[Socket(node_id, name)] = source and stands_for.get(source, source)
    shown = stands_for.get(graph.result, graph.result)
    if shown is None:
        raise PresetError([Fault("the node is bypassed, so this output is empty.", *graph.result)])
    rerouted = {sink: stands_for.get(source, source) for sink, source in graph.wires.items()}
    also = tuple(port and stands_for.get(port, port) for port in graph.also)
    return replace(graph, wires={sink: source for sink, source in rerouted.items() if source}, result=shown, also=also)


def _cull(graph: Graph) -> Graph:
    """Removes the nodes that feed neither the result nor one of the `also` ports."""
    nodes, wires = graph.nodes, graph.wires
    reachable = {port.node for port in (graph.result, *graph.also) if port}
    for node_id in reversed(list(nodes)):
        if node_id in reachable:
            sinks = (Socket(node_id, port) for port in nodes[node_id].inputs)
            reachable.update(wires[sink].node for sink in sinks if sink in wires)
    kept = {node_id: node for node_id, node in nodes.items() if node_id in reachable}
    return replace(graph, nodes=kept, wires={sink: source for sink, source in wires.items() if sink.node in reachable})
