"""Takes the effects of reroute points and groups into the wires, to give the graph that is really drawn."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from ..nodes.node import Node
from ..nodes.ports import Socket
from .entry import Entry
from .hierarchy import inlined, through_ports
from .model import Document
from .order import find_cycle, in_order


def as_drawn(document: Document) -> Document:
    """Returns the document wired past its reroute points and bypassed groups, with `tone_mapped_twice` bypassed.

    A document with a cycle, which cannot be drawn, is returned as it is.
    """
    if not any(entry.traits.is_wiring for entry in document.nodes.values()) or find_cycle(document):
        return document
    document = _past_wiring(document)
    skipped = {node_id: replace(document.nodes[node_id], bypass=True) for node_id in _mapped_twice(document)}
    return replace(document, nodes={**document.nodes, **skipped}) if skipped else document


def tone_mapped_twice(document: Document) -> set[str]:
    """The ids of the nodes that need HDR colour, but get colour that a node from another file has tone mapped.

    They are skipped, as they would be on an 8-bit plate, so that finishes stack although each has its own tone mapping.
    """
    return set() if find_cycle(document) else _mapped_twice(_past_wiring(document))


def file_of(document: Document, node_id: str) -> str | None:
    """The id of the linked group whose file defines a node, or None if the preset itself does."""
    return next((group_id for group_id in document.around(node_id) if document.groups[group_id].link), None)


def _past_wiring(document: Document) -> Document:
    return _wired_past(_past_bypassed_groups(document), _input_of_reroute)


def _past_bypassed_groups(document: Document) -> Document:
    bypassed = {group_id for group_id in document.groups if document.nodes[group_id].bypass}
    if not bypassed:
        return document
    # Without the groups around it, a bypassed group's own wires lead straight to its neighbours.
    outermost = (group_id for group_id in bypassed if bypassed.isdisjoint(document.around(group_id)))
    opened = document.without_nodes({outer for group_id in outermost for outer in document.around(group_id)})
    past = inlined(_wired_past(through_ports(opened), _input_of_bypassed_group))
    rewired = {
        node_id: replace(document.nodes[node_id], inputs=entry.inputs)
        for node_id, entry in past.nodes.items()
        if entry.inputs != opened.nodes[node_id].inputs
    }
    return replace(document, nodes={**document.nodes, **rewired})


def _input_of_bypassed_group(entry: Entry, port: str) -> str | None:
    return port if entry.group and entry.bypass and port in entry.group.outputs else None


def _input_of_reroute(entry: Entry, port: str) -> str | None:
    output = entry.node_type.outputs.get(port) if entry.traits.is_wiring and entry.node_type else None
    return output.like.name if output and output.like else None


def _wired_past(document: Document, passes_on: Callable[[Entry, str], str | None]) -> Document:
    """Rewires the readers of each output for which `passes_on` names an input, to whatever feeds that input."""
    found: dict[Socket, Socket | None] = {}

    def origin(start: Socket) -> Socket | None:
        path: dict[Socket, None] = {}
        source: Socket | None = start
        while source and source not in found and (entry := document.nodes.get(source.node)):
            if (port := passes_on(entry, source.port)) is None:
                break
            path[source] = None
            source = None if entry.inputs.get(port) in path else entry.inputs.get(port)
        source = found.get(source, source) if source else None
        found.update(dict.fromkeys(path, source))
        return source

    def rewired(entry: Entry) -> Entry:
        inputs = {port: source for port, wire in entry.inputs.items() if (source := origin(wire))}
        return entry if inputs == entry.inputs else replace(entry, inputs=inputs)

    return replace(document, nodes={node_id: rewired(entry) for node_id, entry in document.nodes.items()})


def _mapped_twice(document: Document) -> set[str]:
    if not any(group.link for group in document.groups.values()) or find_cycle(document):
        return set()
    skipped, mapped_by = set(), dict[Socket | None, str]()
    for node_id in in_order(document, set(document.nodes)):
        entry = document.nodes[node_id]
        for name, output in entry.node.outputs.items() if entry.node else ():
            assert isinstance(entry.node, Node)
            earlier = mapped_by.get(entry.inputs.get(output.like.name)) if output.like else None
            if earlier and entry.node.needs_hdr_source() and file_of(document, earlier) != file_of(document, node_id):
                skipped.add(node_id)
            maps = output.like and (output.like.kind.stage, output.kind.stage) == ("scene", "display")
            if mapper := earlier or (maps and not entry.bypass and node_id):
                mapped_by[Socket(node_id, name)] = mapper
    return skipped
