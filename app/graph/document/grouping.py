"""Makes and dissolves groups. None of these edits changes a wire, so none changes the plan or the picture."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import replace

from ...errors import FrameloomError
from ..nodes.node import InputNode
from ..nodes.params import quoted
from ..nodes.ports import COLOR, Socket
from ..nodes.wiring import SOURCE, GroupNode
from .controls import with_controls_handed_up
from .drawn import tone_mapped_twice
from .entry import Entry
from .group import CONTROLS, MAX_DEPTH, SEPARATOR, Group
from .hierarchy import inlined, through_ports
from .model import MAX_NODES, Document, Position, free_name


def check_room(document: Document, count: int) -> None:
    """Raises FrameloomError unless the document can take this many more nodes."""
    if len(document.nodes) + count > MAX_NODES:
        raise FrameloomError(f"A preset holds at most {MAX_NODES:,} nodes, counting those inside its groups.")


def check_own(document: Document, node_id: str) -> None:
    """Raises FrameloomError if a node comes from a linked file, and so cannot be rewired, renamed or removed here."""
    if group_id := document.link_around(node_id):
        raise FrameloomError(refusal_of_link(group_id))


def refusal_of_link(group_id: str) -> str:
    return f"The nodes in {group_id} come from its source, and only their values can be set here. Make it local first."


def with_members_added(document: Document, group_id: str | None, node_ids: Collection[str]) -> Document:
    """Puts nodes that are at the top level into a group. With a `group_id` of None they stay there."""
    if group_id is None:
        return document
    group = document.groups[group_id]
    document = _with_group(document, group_id, replace(group, members=(*group.members, *node_ids)))
    if any(len(document.around(inner)) >= MAX_DEPTH for inner in document.groups):
        raise FrameloomError(f"Groups can be nested at most {MAX_DEPTH} deep.")
    return document


def grouped(document: Document, node_ids: Collection[str], group_id: str) -> Document:
    """Returns the document with a new group around these nodes, which keep their ids."""
    parents = {document.parents.get(node_id) for node_id in node_ids}
    if len(parents) != 1 or document.controls_id in node_ids:
        raise FrameloomError(
            "A group is made of one or more nodes that lie side by side in the same group, or in none."
        )
    if group_id in document.nodes:
        raise FrameloomError(f"The name {quoted(group_id)} is taken.")
    check_own(document, next(iter(node_ids)))
    check_room(document, 1)
    (parent,), members = parents, [node_id for node_id in document.nodes if node_id in node_ids]
    if parent:
        others = tuple(name for name in document.groups[parent].members if name not in node_ids)
        document = _with_group(document, parent, replace(document.groups[parent], members=(*others, group_id)))
    return with_members_added(
        document.with_entry(group_id, Entry(GroupNode.type_name, group=Group())), group_id, members
    )


def ungrouped(document: Document, group_id: str) -> tuple[Document, dict[str, str]]:
    """Dissolves a group, whose controls pass to the group or the preset around it.

    Returns the document, and each member's id in it by its old id: `look/tape` becomes `tape`.
    """
    if document.nodes[group_id].bypass:
        raise FrameloomError(f"{group_id} is bypassed, which its nodes would not be. Switch that off first.")
    document = with_controls_handed_up(made_local(document, group_id), group_id)
    members, names = document.groups[group_id].members, _short_names(document, group_id, document.nodes)
    return document.without_nodes([group_id]).renamed(names), {name: names.get(name, name) for name in members}


def made_local(document: Document, group_id: str) -> Document:
    """Cuts a group's link to its source, so that its nodes are saved in the preset and can be rewired."""
    check_own(document, group_id)
    entry, group = document.nodes[group_id], document.groups[group_id]
    if group.link is None:
        return document
    if group.link.fault:
        raise FrameloomError(f"{group_id} has no nodes, as {group.link.fault}")
    values = {key: value for key, value in entry.values.items() if key != SOURCE}
    local = document.with_entry(group_id, replace(entry, values=values, group=replace(group, link=None)))
    for node_id in tone_mapped_twice(document) - tone_mapped_twice(local):
        local = local.with_bypass(node_id, True)
    return replace(local, positions={**linked_positions(document), **document.positions})


def linked_positions(document: Document) -> dict[str, Position]:
    """The positions that the nodes of linked groups have in their own files."""
    return {
        f"{group_id}{SEPARATOR}{node_id}": position
        for group_id, group in reversed(list(document.groups.items()))
        if group.link and group.link.original
        for node_id, position in group.link.original.positions.items()
    }


def with_ports_declared(document: Document, group_ids: Collection[str]) -> Document:
    """Declares all the ports that these groups now have, so that each stays when its wire is cut."""
    every = inlined(through_ports(document)).nodes
    return replace(document, nodes={**document.nodes, **{group_id: every[group_id] for group_id in group_ids}})


def group_alone(document: Document, group_id: str) -> tuple[Document, dict[str, str]]:
    """Returns a local group as a preset of its own, and the id in it of each node inside the group."""
    document = with_ports_declared(document, [group_id])
    entry, group = document.nodes[group_id], document.groups[group_id]
    inner = document.with_members(group.members)
    names = _short_names(document, group_id, inner)
    names = {node_id: names.get(node_id, node_id) for node_id in inner if not document.link_around(node_id)}
    root = Entry(entry.type, entry.values, group=replace(group, members=(), backdrops={}, is_preset=True))
    nodes = {
        node_id: replace(each, inputs={port: wire for port, wire in each.inputs.items() if wire.node in inner})
        for node_id, each in document.nodes.items()
        if node_id in inner
    }
    positions = {node_id: position for node_id, position in document.positions.items() if node_id in nodes}
    alone = Document(nodes, name=document.label_of(group_id), positions=positions, backdrops=group.backdrops)
    root_id = free_name(CONTROLS, {*inner, *names.values()})
    alone = alone.with_entry(root_id, root).renamed(names)
    return _as_finish_if_possible(alone, root_id), names


def _as_finish_if_possible(alone: Document, root_id: str) -> Document:
    """Replaces the ports of a group's preset with an input and an output node, if they are those of a finish."""
    group = alone.groups[root_id]
    is_finish = (
        "color" in group.inputs
        and all(name in InputNode.outputs for name in group.inputs)
        and all(
            alone.kind_at(sink, is_input=True).fits(InputNode.outputs[name].kind)
            for name, sinks in group.inputs.items()
            for sink in sinks
        )
        and list(group.outputs) == ["color"]
        and alone.kind_at(group.outputs["color"], is_input=False).fits(COLOR)
    )
    if not is_finish or not (result := group.outputs["color"]):
        return alone
    start, end = alone.free_id("input"), alone.free_id("output")
    finish = replace(
        alone, nodes={start: Entry("input"), **alone.nodes, end: Entry("output", inputs={"color": result})}
    )
    for name, sinks in group.inputs.items():
        for sink in sinks:
            finish = finish.with_wire(Socket(start, name), sink)
    finish = _with_group(finish, root_id, replace(group, inputs={}, outputs={}))
    return finish if group.controls else finish.without_nodes([root_id])


def _short_names(document: Document, group_id: str, taken: Collection[str]) -> Mapping[str, str]:
    """New ids for the nodes inside a group whose ids start with the group's. A linked group's nodes follow it."""
    names, used = {}, set(taken)
    for node_id in document.with_members(document.groups[group_id].members):
        if node_id.startswith(group_id + SEPARATOR) and not document.link_around(node_id):
            names[node_id] = free_name(node_id.removeprefix(group_id + SEPARATOR), used)
            used.add(names[node_id])
    return names


def _with_group(document: Document, group_id: str, group: Group) -> Document:
    return document.with_entry(group_id, document.nodes[group_id].with_group(group))
