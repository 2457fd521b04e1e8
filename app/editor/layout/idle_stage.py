"""Finds the scene stage that a plate has made idle, takes it out of a view, and puts it back after an edit."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import replace

from ...graph.document.entry import omit
from ...graph.document.model import Document
from ...graph.nodes.ports import Socket
from ...graph.nodes.settings import Settings
from ...graph.nodes.traits import Role
from .backdrops import nodes_on
from .placement import shapes_of


def plate_inputs(document: Document) -> list[str]:
    """The ids of the input nodes that ignore their wires, as they have a plate."""
    nodes = ((node_id, document.nodes[node_id].node) for node_id in document.ids_of(Role.INPUT))
    return [node_id for node_id, node in nodes if node and not node.reads_inputs(Settings())]


def idle_stage(document: Document) -> frozenset[str]:
    """The ids of the nodes that feed nothing but an input node with a plate, and of the groups that hold only those."""
    inputs = plate_inputs(document)
    stage = document.upstream(inputs).difference(inputs)
    if not stage:
        return frozenset()
    others = document.nodes.keys() - stage - document.groups.keys() - set(inputs)
    pending = [source.node for node_id in others for source in document.nodes[node_id].inputs.values()]
    for node_id in pending:
        if node_id in stage:
            stage.remove(node_id)
            pending += (source.node for source in document.nodes[node_id].inputs.values())
    for group_id in sorted(document.groups, key=lambda name: -len(document.around(name))):
        if (members := document.groups[group_id].members) and group_id != document.controls_id:
            stage.add(group_id) if stage.issuperset(members) else stage.discard(group_id)
    return frozenset(stage)


def sealed_inputs(whole: Document, hidden: Collection[str], inputs: Collection[str]) -> frozenset[Socket]:
    """The input ports of a view's other nodes that go with the `hidden` ones: those that they feed, and a plate's."""
    sealed = {
        Socket(node_id, port)
        for node_id, entry in whole.nodes.items()
        if node_id not in hidden
        for port, source in entry.inputs.items()
        if source.node in hidden or node_id in inputs
    }
    types = ((node_id, whole.nodes[node_id].node_type) for node_id in inputs if node_id in whole.nodes)
    return frozenset(sealed.union(Socket(node_id, port) for node_id, kind in types if kind for port in kind.inputs))


def without_stage(whole: Document, hidden: Collection[str], sealed: Collection[Socket]) -> Document:
    """Returns a view without the hidden nodes, the backdrops that hold only those, and the wires into sealed ports."""
    nodes, shapes = dict(omit(whole.nodes, hidden)), shapes_of(whole) if whole.backdrops else {}
    for node_id, port in sealed:
        nodes[node_id] = replace(nodes[node_id], inputs=omit(nodes[node_id].inputs, [port]))
    held = {label: nodes_on(whole, rect, shapes) for label, rect in whole.backdrops.items()}
    backdrops = omit(whole.backdrops, [label for label, names in held.items() if names and names.isdisjoint(nodes)])
    return replace(whole, nodes=nodes, positions=omit(whole.positions, hidden), backdrops=backdrops)


def with_stage_wired(view: Document, whole: Document, hidden: Collection[str], sealed: Collection[Socket]) -> Document:
    """Returns an edited view with the nodes and the wires that `without_stage` took out of `whole`."""

    def rejoined(wires: Mapping[str, Socket]) -> dict[str, Socket]:
        return {port: past_removed(source) for port, source in wires.items()}

    def past_removed(source: Socket) -> Socket:
        """Leads a wire around any removed nodes that would pass it on, as the user cannot wire it again."""
        for _ in whole.nodes:
            entry = whole.nodes.get(source.node)
            if entry is None or entry.node_type is None or source.node in view.nodes or source.node in hidden:
                break
            output = entry.node_type.outputs.get(source.port)
            source = entry.inputs.get(output.like.name, source) if output and output.like else source
        return source

    nodes = dict(view.nodes)
    for node_id, entry in whole.nodes.items():
        if node_id in hidden:
            nodes[node_id] = replace(entry, inputs=rejoined(entry.inputs))
        elif node_id in nodes and (ports := [port for name, port in sealed if name == node_id]):
            kept = rejoined({port: source for port, source in entry.inputs.items() if port in ports})
            nodes[node_id] = replace(nodes[node_id], inputs={**omit(nodes[node_id].inputs, ports), **kept})
    return replace(view, nodes=nodes)
