"""One level of a grouped document, as the canvas shows it, and the way back from an edit of that to the document."""

from __future__ import annotations

import builtins
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from string import digits

from ...errors import FrameloomError
from ...graph.document.entry import Entry, omit
from ...graph.document.group import SEPARATOR, Group
from ...graph.document.grouping import linked_positions, refusal_of_link, with_members_added
from ...graph.document.hierarchy import inlined, through_ports
from ...graph.document.model import Document, Position, free_name
from ...graph.document.validate import why_cyclic, why_mismatched
from ...graph.nodes.node import Node
from ...graph.nodes.params import quoted
from ...graph.nodes.ports import ANY, Input, Kind, Output, Socket
from ...graph.nodes.wiring import GroupNode, Reroute
from .backdrops import with_backdrops_following
from .idle_stage import idle_stage, plate_inputs, sealed_inputs, with_stage_wired, without_stage
from .placement import PITCH, positions_of

SPARE = "+"  # the port of a group's inputs and outputs that a wire makes a new port from

Ports = tuple[tuple[str, Kind], ...]


@dataclass(frozen=True)
class _Shown(Entry):
    """An entry whose ports are made up for the canvas: a closed group, a reroute point, or an open group's edge."""

    shown_type: builtins.type[Node] = Node

    def _unspecialised_type(self) -> builtins.type[Node]:
        return self.shown_type


class Scope:
    """The nodes directly inside one group, or at the top level, as a flat document: the `view`.

    In the view, each inner group is one node with ports, and an open group's own ports are two further nodes. Every
    node has a position. Edit the view's wires, positions and backdrops, or remove nodes, and pass it to `written`.

    With `hides_idle_stage`, as on the canvas, the view lacks a scene stage that a plate has made idle. That stays in
    the document, and no edit of the view removes it or its wires.
    """

    def __init__(self, document: Document, group_id: str | None = None, *, hides_idle_stage: bool = False) -> None:
        self.document, self.group_id, self._hides_idle_stage = document, group_id, hides_idle_stage
        self.entrance, self.exit = (document.free_id(f"{group_id}{SEPARATOR}({side})") for side in ("in", "out"))
        # The linked group whose source fixes the nodes and wires here, if one does.
        is_linked = group_id and document.groups[group_id].link
        self.link = (document.link_around(group_id) if group_id else None) or (group_id if is_linked else None)

    def at(self, document: Document, group_id: str | None) -> Scope:
        """Returns a scope of another document or level, which hides an idle scene stage if this one does."""
        return Scope(document, group_id, hides_idle_stage=self._hides_idle_stage)

    @cached_property
    def whole(self) -> Scope:
        """The same level with nothing hidden."""
        return Scope(self.document, self.group_id)

    @cached_property
    def has_plate(self) -> bool:
        return bool(plate_inputs(self.document))

    @cached_property
    def hidden(self) -> frozenset[str]:
        """The ids of the nodes that are hidden, at every level."""
        return idle_stage(self.document) if self._hides_idle_stage else frozenset()

    @cached_property
    def sealed(self) -> frozenset[Socket]:
        """The inputs of the view's nodes that are hidden with the scene stage, and take no wire."""
        inputs = plate_inputs(self.document) if self._hides_idle_stage else ()
        return sealed_inputs(self._whole_view, self.hidden, inputs) if inputs else frozenset()

    @cached_property
    def members(self) -> list[str]:
        """The ids of the document's nodes that lie at this level, and are not hidden."""
        return [node_id for node_id in self._all_members if node_id not in self.hidden]

    @cached_property
    def view(self) -> Document:
        whole = self._whole_view
        return without_stage(whole, self.hidden, self.sealed) if self.hidden or self.sealed else whole

    @cached_property
    def _all_members(self) -> list[str]:
        if self.group_id:
            return list(self.document.groups[self.group_id].members)
        elsewhere = {*self.document.parents, self.document.controls_id}
        return [node_id for node_id in self.document.nodes if node_id not in elsewhere]

    @cached_property
    def _whole_view(self) -> Document:
        document, nodes = self.document, {node_id: self._shown(node_id) for node_id in self._all_members}
        known = {**linked_positions(document), **document.positions} if self.link else document.positions
        view = Document(
            nodes,
            positions={node_id: known[node_id] for node_id in nodes if node_id in known},
            backdrops=document.groups[self.group_id].backdrops if self.group_id else document.backdrops,
            borrowed={node_id: name for node_id, name in document.borrowed.items() if node_id in nodes},
            frame=document.frame,
        )
        unplaced = (group_id for group_id in document.groups if group_id in nodes and group_id not in known)
        inner = {name: [known[n] for n in document.contents[name] if n in known] for name in unplaced}
        view = replace(view, positions=positions_of(view, {name: max(at) for name, at in inner.items() if at}))
        return self._with_edges(view, self.group_id) if self.group_id else view

    def title_of(self, node_id: str) -> str:
        """The name that a node of the view is shown under."""
        if node_id in (self.entrance, self.exit):
            return "Inputs" if node_id == self.entrance else "Outputs"
        return title_of(self.document, node_id)

    def holder_of(self, node_id: str | None) -> str | None:
        """The node of the view that is, or that holds, a node of the document; None if that lies outside."""
        chain = [node_id, *self.document.around(node_id)] if node_id is not None else []
        return next((name for name in chain if name in self.view.nodes), None)

    def holders_of(self, node_ids: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, map(self.holder_of, node_ids))))

    def real_source(self, source: Socket) -> Socket | None:
        """The output of the document that an output of the view shows, or None if nothing feeds it."""
        nodes, found, is_input = self._ported.nodes, source, False
        if source.node == self.entrance:
            found, is_input = Socket(self.group_id or "", source.port), True
        for _ in range(2 * len(nodes)):  # reroute points may form a cycle
            if (entry := nodes.get(found.node)) is None or not (is_input or entry.traits.is_wiring):
                return found if entry else None
            if not is_input and entry.group is None:
                found, is_input = Socket(found.node, Reroute.entry.name), True
            onward = entry.inputs.get(found.port) if is_input else entry.group and entry.group.outputs.get(found.port)
            if onward is None and is_input and (parent := self.document.parents.get(found.node)):
                ports = self._ported.groups[parent].inputs
                onward = next((Socket(parent, name) for name, sinks in ports.items() if found in sinks), None)
            else:
                is_input = False
            if not onward:
                break
            found = onward
        return None

    def why_refused(self, view: Document, source: Socket, sink: Socket) -> str | None:
        """Returns the reason why this wire cannot be added to an edited view, or None if it can."""
        if self.link:
            return refusal_of_link(self.link)
        if sink in self.sealed:
            return "While there is a plate, the picture comes from that. Clear the plate to wire a scene in."
        if cause := why_mismatched(view, source, sink):
            return cause.replace(self.entrance, "inputs").replace(self.exit, "outputs")
        if not self.document.groups and sink.node not in view.upstream([source.node]):
            return None
        # A wire out of a closed group and back into it need not be a cycle, so the document decides.
        return None if why_cyclic(self.document) else why_cyclic(self.written(view.with_wire(source, sink)))

    def pinned(self) -> Document:
        """Returns the document with the view's positions stored, so that an edit to the wiring moves no node."""
        return self.written(self.view)

    def written(self, view: Document, *, dragged: bool = False) -> Document:
        """Returns the document with the changes that turned this scope's view into `view`.

        Backdrops follow their nodes, unless those were `dragged` well clear. Raises FrameloomError if the wiring of a
        linked group has changed.
        """
        before, document = self.view, self.document
        removed = [node_id for node_id in self.members if node_id not in view.nodes]
        if removed or any(entry.inputs != before.nodes[name].inputs for name, entry in view.nodes.items()):
            if self.link:
                raise FrameloomError(refusal_of_link(self.link))
            is_whole = before is self._whole_view
            document = self._rewired(
                view if is_whole else with_stage_wired(view, self._whole_view, self.hidden, self.sealed)
            )
        places = {name: at for name, at in view.positions.items() if name in document.nodes and name in view.nodes}
        moved = {name: at for name, at in places.items() if not self.link or at != before.positions[name]}
        document = document.with_positions(moved)
        if self.link:
            if view.backdrops != before.backdrops:
                raise FrameloomError(refusal_of_link(self.link))
            return document
        backdrops = with_backdrops_following(before, view, dragged=dragged).backdrops
        unseen = omit(self._whole_view.backdrops, before.backdrops)
        if taken := unseen.keys() & backdrops.keys():
            raise FrameloomError(f"The name {quoted(min(taken))} is taken, by a backdrop of the hidden scene stage.")
        backdrops = {**unseen, **backdrops}
        if self.group_id:
            entry, group = document.nodes[self.group_id], document.groups[self.group_id]
            document = document.with_entry(self.group_id, entry.with_group(replace(group, backdrops=backdrops)))
        else:
            document = replace(document, backdrops=backdrops)
        return document.without_nodes(set(document.with_members(removed)) - self.hidden) if removed else document

    @cached_property
    def _ported(self) -> Document:
        return through_ports(self.document)

    def _shown(self, node_id: str) -> Entry:
        entry = self._ported.nodes[node_id]
        if entry.group:
            inputs, outputs = self._ports_of(node_id)
            about = _about(entry.group)
            return _Shown(
                entry.type, {}, entry.inputs, entry.bypass, None, _type_with(GroupNode, inputs, outputs, about)
            )
        if entry.node_type is Reroute:
            kind = self.document.kind_at(Socket(node_id, Reroute.exit.name), is_input=False)
            shown = _type_with(Reroute, ((Reroute.entry.name, ANY),), ((Reroute.exit.name, kind),), Reroute.__doc__)
            return _Shown(entry.type, {}, entry.inputs, entry.bypass, None, shown)
        return entry

    def _ports_of(self, group_id: str) -> tuple[Ports, Ports]:
        group, kind_at = self._leaves[group_id], self.document.kind_at
        parked = self.document.nodes[group_id].inputs
        inputs = tuple(
            (name, kind_at(sinks[0], is_input=True) if sinks else kind_at(parked.get(name), is_input=False))
            for name, sinks in group.inputs.items()
        )
        return inputs, tuple((name, kind_at(source, is_input=False)) for name, source in group.outputs.items())

    @cached_property
    def _leaves(self) -> Mapping[str, Group]:
        """Each group with all its ports, which name the inner nodes' own ports."""
        return inlined(self._ported).groups

    def _with_edges(self, view: Document, group_id: str) -> Document:
        """Adds the nodes that stand for the open group's inputs and outputs, on either side of its members."""
        group, (inputs, outputs) = self._ported.groups[group_id], self._ports_of(group_id)
        spare, advice = ((), "") if self.link else (((SPARE, ANY),), f" Wire {SPARE} to add one.")
        first = _Shown(
            GroupNode.type_name, shown_type=_type_with(GroupNode, (), inputs + spare, f"The group's inputs.{advice}")
        )
        wires = {name: source for name, source in group.outputs.items() if source}
        last = _Shown(
            GroupNode.type_name,
            {},
            wires,
            shown_type=_type_with(GroupNode, outputs + spare, (), f"The group's outputs.{advice}"),
        )
        nodes = {self.entrance: first, **view.nodes, self.exit: last}
        for name, sinks in group.inputs.items():
            for sink in (sink for sink in sinks if sink.node in view.nodes):
                entry = nodes[sink.node]
                nodes[sink.node] = replace(entry, inputs={**entry.inputs, sink.port: Socket(self.entrance, name)})
        places: list[Position] = list(view.positions.values()) or [(0, 0)]
        (left, y), (right, end_y) = min(places), max(places)
        edges = {self.entrance: (left - PITCH - 30, y), self.exit: (right + PITCH + 30, end_y)}
        return replace(view, nodes=nodes, positions={**view.positions, **edges})

    def _rewired(self, view: Document) -> Document:
        """Returns the document with the wires of an edited view."""
        ported = self._ported
        if self.group_id:
            ported, view = self._with_edges_written(view, self.group_id)
        nodes = dict(ported.nodes)
        for node_id in view.nodes.keys() & nodes.keys():
            wires = {port: wire for port, wire in view.nodes[node_id].inputs.items() if wire.node != self.entrance}
            if wires != nodes[node_id].inputs:
                values = {key: value for key, value in nodes[node_id].values.items() if key != "inputs"}
                nodes[node_id] = replace(nodes[node_id], inputs=wires, values=values)
        return _with_few_ports_declared(inlined(replace(ported, nodes=nodes)), self.document)

    def _with_edges_written(self, view: Document, group_id: str) -> tuple[Document, Document]:
        """Gives the open group the ports that the view's wires show. Returns that document, and the view."""
        ported = self._ported
        group = ported.groups[group_id]
        for name, source in view.nodes[self.exit].inputs.items():
            if source.node == self.entrance:  # a port leads to a node, never straight to another port
                point, (x, y) = ported.free_id(Reroute.type_name), view.positions[self.exit]
                ported = with_members_added(ported.with_entry(point, Entry(Reroute.type_name)), group_id, [point])
                view = view.with_entry(point, Entry(Reroute.type_name, inputs={Reroute.entry.name: source}))
                view = view.with_wire(Socket(point, Reroute.exit.name), Socket(self.exit, name))
                ported = ported.with_positions({point: (x - PITCH, y - 50)})
        inputs = {name: tuple(view.readers_of(Socket(self.entrance, name))) for name in group.inputs}
        for sink in view.readers_of(Socket(self.entrance, SPARE)):
            inputs[free_name(sink.port, inputs)] = (sink,)
        wires = view.nodes[self.exit].inputs
        outputs = {name: wires.get(name) for name in group.outputs}
        if SPARE in wires:
            outputs[free_name(wires[SPARE].port, outputs)] = wires[SPARE]
        group = replace(ported.groups[group_id], inputs=inputs, outputs=outputs)
        return ported.with_entry(group_id, ported.nodes[group_id].with_group(group)), view


def _with_few_ports_declared(edited: Document, original: Document) -> Document:
    """Stops declaring the ports that a group would have anyway, and shares the unchanged entries with the original."""

    def undeclared(group_ids: Iterable[str]) -> Document:
        bare = {name: replace(edited.groups[name], inputs={}, outputs={}) for name in group_ids}
        return replace(edited, nodes={**edited.nodes, **{n: edited.nodes[n].with_group(g) for n, g in bare.items()}})

    def names(group: Group) -> object:
        return list(group.inputs), list(group.outputs)

    plain = [name for name, group in original.groups.items() if not (group.inputs or group.outputs)]
    implied = through_ports(undeclared(plain)).groups
    edited = undeclared(name for name in plain if names(implied[name]) == names(edited.groups[name]))
    nodes = {name: old if (old := original.nodes.get(name)) == entry else entry for name, entry in edited.nodes.items()}
    return replace(edited, nodes=nodes)


def _about(group: Group) -> str:
    source = f", from {group.link.source}" if group.link else ""
    return f"A group of {len(group.members)} nodes{source}. Double-click to enter it."


@lru_cache(maxsize=1024)
def _type_with(base: type[Node], inputs: Ports, outputs: Ports, about: str | None) -> type[Node]:
    """A node type with these ports. An output passes on the input of its name, or a reroute point's only one."""
    shown: type[Node] = type(base.__name__, (base,), {"__doc__": about, "__module__": base.__module__})
    shown.params = {}
    shown.inputs = {name: Input(kind, name=name, optional=name == SPARE) for name, kind in inputs}
    only = shown.inputs.get(Reroute.entry.name) if base is Reroute else None
    shown.outputs = {name: Output(kind, like=shown.inputs.get(name, only), name=name) for name, kind in outputs}
    return shown


def title_of(document: Document, node_id: str) -> str:
    """The name that a node is shown under: its type's title, unless the user has given it a name."""
    label, node_type = document.label_of(node_id), document.nodes[node_id].node_type
    stem, number = label.rstrip(digits).removesuffix("_"), label[len(label.rstrip(digits)) :]
    if node_type is None or node_type.type_name not in (label, stem if number else label):
        return label
    return node_type.type_title() if label == node_type.type_name else f"{node_type.type_title()} {number}"
