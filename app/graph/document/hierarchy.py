"""Converts between the two forms of a grouped graph.

In the *inlined* form, which a `Document` normally has, each wire goes straight from one node to another. In the other,
which files and the canvas show, a wire that crosses a group's edge goes *through its ports*.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ..nodes.ports import Socket
from .entry import Entry
from .group import Group
from .model import Document, free_name


def inlined(document: Document) -> Document:
    """Returns the document with each wire to or from a group's port joined to the nodes behind that port."""
    groups = document.groups
    if not any(group.inputs or group.outputs for group in groups.values()):
        return document

    def inner_source(source: Socket) -> Socket:
        behind = groups[source.node].outputs.get(source.port) if source.node in groups else None
        return inner_source(behind) if behind else source

    def inner_sinks(sink: Socket) -> Iterator[Socket]:
        behind = groups[sink.node].inputs.get(sink.port) if sink.node in groups else None
        yield from (inner for each in behind for inner in inner_sinks(each)) if behind else [sink]

    wires: dict[str, dict[str, Socket]] = {node_id: {} for node_id in document.nodes}
    # Groups go last, so that a wire into a port replaces one that an inner node has of its own.
    for node_id, entry in sorted(document.nodes.items(), key=lambda item: item[0] in groups):
        for port, source in entry.inputs.items():
            for sink in inner_sinks(Socket(node_id, port)):
                wires.get(sink.node, {})[sink.port] = inner_source(source)
    tables = {
        group_id: replace(
            group,
            inputs={
                name: tuple(s for each in sinks for s in inner_sinks(each)) for name, sinks in group.inputs.items()
            },
            outputs={name: source and inner_source(source) for name, source in group.outputs.items()},
        )
        for group_id, group in groups.items()
    }
    return _with(document, wires, tables)


def through_ports(document: Document, *, only_declared: bool = False) -> Document:
    """Returns an inlined document with its wires going through the ports of the groups whose edges they cross.

    A wire that no declared port carries gets a new port, named after the inner node's, unless `only_declared` is set.
    """
    if not document.groups:
        return document
    ports = {group_id: _Ports(group, only_declared) for group_id, group in document.groups.items()}
    around = {node_id: document.around(node_id) for node_id in document.parents}

    def inside(node_id: str, others: Sequence[str]) -> list[tuple[str, _Ports]]:
        """The groups around a node, from the innermost out, that are not among the `others`."""
        return [(group_id, ports[group_id]) for group_id in around.get(node_id, ()) if group_id not in others]

    wires: dict[str, dict[str, Socket]] = {node_id: {} for node_id in document.nodes}
    for node_id, entry in document.nodes.items():
        for port, source in entry.inputs.items():
            sink = _entering(Socket(node_id, port), source, inside(node_id, around.get(source.node, ())))
            wires[sink.node][sink.port] = _leaving(source, inside(source.node, around.get(node_id, ())))

    # A declared port that is not wired outside is still joined to the nodes behind it.
    for group_id in sorted(ports, key=lambda name: len(around.get(name, ()))):
        group, outer = document.groups[group_id], [group_id, *around.get(group_id, ())]
        for name, sinks in group.inputs.items():
            for sink in sinks if name not in ports[group_id].sources else ():
                if sink.node in document.nodes and sink.port not in document.nodes[sink.node].inputs:
                    ports[group_id].join(name, _entering(sink, Socket(group_id, name), inside(sink.node, outer)))
        for name, behind in group.outputs.items():
            ports[group_id].outputs[name] = behind and _leaving(behind, inside(behind.node, outer))
    return _with(document, wires, {group_id: each.as_group() for group_id, each in ports.items()})


def behind_port(document: Document, source: Socket) -> Socket:
    """The output that really feeds `source`, which may name a group's port, or a node by its path."""
    source = Socket(document.find(source.node), source.port)
    groups = through_ports(document).groups if source.node in document.groups else {}
    while source.node in groups and (inner := groups[source.node].outputs.get(source.port)):
        source = inner
    return source


class _Ports:
    """The ports of one group, as `through_ports` collects them."""

    def __init__(self, group: Group, only_declared: bool) -> None:
        self.inputs: dict[str, list[Socket]] = {name: [] for name in group.inputs}
        self.outputs = dict(group.outputs)
        self.sources: dict[str, Socket] = {}  # what feeds each input that is in use
        self._group, self._only_declared = group, only_declared
        self._declared = {sink: name for name, sinks in group.inputs.items() for sink in sinks}
        self._input_of: dict[Socket, str] = {}  # by source
        self._output_of = {source: name for name, source in reversed(list(group.outputs.items()))}

    def input_for(self, sink: Socket, source: Socket) -> str | None:
        """The port by which a wire from `source` reaches the inner input `sink`."""
        name = self._declared.get(sink)
        if name is None or self.sources.get(name, source) != source:
            if self._only_declared:
                return None
            name = self._input_of.get(source) or free_name(_port_name(sink, source), self.inputs)
        self.sources[name] = source
        self._input_of.setdefault(source, name)
        return name

    def output_for(self, source: Socket) -> str | None:
        """The port by which the inner output `source` leaves."""
        if source not in self._output_of and not self._only_declared:
            self._output_of[source] = free_name(source.port, self.outputs)
        return self._output_of.get(source)

    def join(self, name: str, sink: Socket) -> None:
        if sink not in self.inputs.setdefault(name, []):
            self.inputs[name].append(sink)

    def as_group(self) -> Group:
        return replace(self._group, inputs={n: tuple(sinks) for n, sinks in self.inputs.items()}, outputs=self.outputs)


def _port_name(sink: Socket, source: Socket) -> str:
    return source.port if sink.port == "in" else sink.port  # a reroute point's own port says nothing


def _entering(sink: Socket, source: Socket, groups: Sequence[tuple[str, _Ports]]) -> Socket:
    """Leads a wire into `sink` through these groups' ports, and returns the outermost port."""
    outermost = sink
    for group_id, ports in groups:
        if (name := ports.input_for(sink, source)) is not None:
            ports.join(name, outermost)
            outermost = Socket(group_id, name)
    return outermost


def _leaving(source: Socket, groups: Sequence[tuple[str, _Ports]]) -> Socket:
    """Leads a wire out of `source` through these groups' ports, and returns the outermost port."""
    outermost = source
    for group_id, ports in groups:
        if (name := ports.output_for(source)) is not None:
            ports.outputs[name], outermost = outermost, Socket(group_id, name)
    return outermost


def _with(document: Document, wires: Mapping[str, Mapping[str, Socket]], groups: Mapping[str, Group]) -> Document:
    """Returns the document with these wires and groups. An entry that is unchanged stays the same object."""

    def changed(node_id: str, entry: Entry) -> Entry:
        inputs, group = wires[node_id], groups.get(node_id)
        return entry if (inputs, group) == (entry.inputs, entry.group) else replace(entry, inputs=inputs, group=group)

    return replace(document, nodes={node_id: changed(node_id, entry) for node_id, entry in document.nodes.items()})
