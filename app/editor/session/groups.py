"""The editor's edits of groups: the document's own, with the nodes placed on the canvas."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from ...errors import FrameloomError
from ...graph.document import grouping
from ...graph.document.entry import Entry, omit
from ...graph.document.group import SEPARATOR
from ...graph.document.hierarchy import through_ports
from ...graph.document.model import Document, Position
from ...graph.formats import saving
from ...graph.formats.links import with_links
from ...graph.formats.loading import Sources, relinked
from ...graph.nodes.params import quoted
from ...graph.nodes.ports import Socket
from ...graph.nodes.traits import Role
from ...graph.nodes.wiring import SOURCE, GroupNode
from ...paths import PRESETS
from ..layout.placement import positions_of
from ..layout.scope import Scope
from .edits import checked_name, placed
from .splicing import inserted


def grouped(scope: Scope, node_ids: Collection[str]) -> tuple[Document, str]:
    """Makes a group of these nodes, where the leftmost was, and closes any gap. Returns the document and its id."""
    group_id, places = scope.document.free_id(GroupNode.type_name), [scope.view.positions[name] for name in node_ids]
    (left, top), (right, _) = min(places), max(places)
    document = grouping.grouped(scope.pinned(), node_ids, group_id).with_positions({group_id: (left, top)})
    others = {name: scope.view.positions[name] for name in scope.members if name not in node_ids}
    if any(left < x <= right for x, _ in others.values()):
        return document, group_id
    outer = scope.at(document, scope.group_id)
    closed = {name: (x - right + left, y) for name, (x, y) in others.items() if x > right}
    return outer.written(outer.view.with_positions(closed)), group_id


def ungrouped(scope: Scope, group_id: str) -> tuple[Document, list[str]]:
    """Dissolves a group, and moves the nodes beyond it aside if its own need the room. Returns their ids too."""
    scope = scope.whole  # hidden nodes keep their room
    inner, (x, y) = Scope(scope.document, group_id), scope.view.positions[group_id]
    places = {node_id: inner.view.positions[node_id] for node_id in inner.members}
    document, names = grouping.ungrouped(scope.pinned(), group_id)
    left, top = min(places.values(), default=(x, y))
    wishes = {names[node_id]: (px - left + x, py - top + y) for node_id, (px, py) in places.items()}
    others = {name: at for name, at in scope.view.positions.items() if name != group_id}
    outer = Scope(document.with_positions(wishes), scope.group_id if scope.group_id in document.groups else None)
    fixed = {name: at for name, at in others.items() if name in outer.view.nodes}
    if positions_of(replace(outer.view, positions=fixed), wishes) != {**fixed, **wishes}:
        shift = max(px for px, _ in wishes.values()) - x
        fixed = {name: (px + shift * (px > x), py) for name, (px, py) in fixed.items()}
    view = replace(outer.view, positions=positions_of(replace(outer.view, positions=fixed), wishes))
    return outer.written(view), list(names.values())


def with_linked_group(scope: Scope, path: Path, corner: Position, own_file: Path | None) -> tuple[Document, str]:
    """Adds an unwired group of the preset at `path`. Raises FrameloomError if that cannot be a group here."""
    source, group_id = path.stem if path.parent == PRESETS else str(path.absolute()), scope.document.free_id(path.stem)
    document = relinked(placed(scope, {group_id: Entry(GroupNode.type_name, {SOURCE: source})}, {group_id: corner}))
    link = document.groups[group_id].link
    assert link is not None
    if link.fault:
        raise FrameloomError(f"{path.name} cannot be a group: {link.fault}")
    _check_not_among(own_file, link.versions, "A preset cannot be a group inside itself.")
    return document, group_id


def with_preset_appended(document: Document, path: Path, own_file: Path | None) -> tuple[Document, list[str]]:
    """Adds a linked group of the preset at `path` just before the output node. Returns its id too, in a list."""
    ends = [node_id for node_id in document.ids_of(Role.OUTPUT) if "color" in document.nodes[node_id].inputs]
    if not ends:
        raise FrameloomError("There is no wire into an output node for the group to go on.")
    scope = Scope(document, document.parents.get(ends[0]))
    document, group_id = with_linked_group(scope, path, scope.view.positions[ends[0]], own_file)
    scope = Scope(document, scope.group_id)
    view = inserted(scope.view, group_id, Socket(ends[0], "color"))
    if view is None:
        raise FrameloomError(f"{path.stem} takes no colour in, so it cannot go on a wire. Only a finish can.")
    return scope.written(view), [group_id]


def moved_to_file(document: Document, group_id: str, path: Path, own_file: Path | None) -> Document:
    """Saves a local group as a preset of its own, and returns the document with the group linked to that file."""
    inner = Scope(document, group_id)
    contents = document.contents[group_id]
    if any(document.nodes[name].traits.role in (Role.INPUT, Role.OUTPUT) for name in contents):
        raise FrameloomError("The input and output nodes belong to the preset. Group the nodes between them instead.")
    links = (group.link for name, group in document.groups.items() if name in contents and group.link)
    _check_not_among(path, [name for link in links for name in link.versions], "The group uses that file itself.")
    _check_not_among(own_file, [str(path)], "That is the open preset's own file. Choose another name.")

    alone, names = grouping.group_alone(inner.pinned(), group_id)
    for role, edge in ((Role.INPUT, inner.entrance), (Role.OUTPUT, inner.exit)):
        alone = alone.with_positions(dict.fromkeys(alone.ids_of(role), inner.view.positions[edge]))
    saving.save(replace(alone, name=path.stem), path)

    prefixed = {old: f"{group_id}{SEPARATOR}{new}" for old, new in names.items()}
    document = grouping.with_ports_declared(document, [group_id]).renamed(prefixed)
    places = {name: at for name, at in document.positions.items() if name not in document.contents[group_id]}
    document = through_ports(replace(document, positions=places), only_declared=True)
    entry, source = document.nodes[group_id], str(path.absolute())
    # The file has each control's value as its default, so the group follows any later change of that.
    values = {SOURCE: source, **omit(entry.values, document.groups[group_id].controls)}
    document = document.with_entry(group_id, replace(entry, values=values))
    return with_links(document, {group_id: {}}, lambda _: Sources().read(source))


def with_port_renamed(document: Document, port: Socket, typed: str, *, is_input: bool) -> Document:
    """Gives one of a local group's ports the name that the user typed."""
    document = grouping.with_ports_declared(document, [port.node])
    entry, group = document.nodes[port.node], document.groups[port.node]
    name = checked_name(typed, (group.inputs if is_input else group.outputs).keys() - {port.port})
    if "." in name:
        raise FrameloomError(f"A port's name has no dot, unlike {quoted(name)}.")
    if is_input:
        inputs = {name if old == port.port else old: wire for old, wire in entry.inputs.items()}
        ports = {name if old == port.port else old: sinks for old, sinks in group.inputs.items()}
        return document.with_entry(port.node, replace(entry, inputs=inputs, group=replace(group, inputs=ports)))
    for sink in document.readers_of(port):
        document = document.with_wire(Socket(port.node, name), sink)
    outputs = {name if old == port.port else old: source for old, source in group.outputs.items()}
    return document.with_entry(port.node, entry.with_group(replace(group, outputs=outputs)))


def without_unused_ports(document: Document, group_id: str) -> Document:
    """Removes the ports of a local group that nothing inside it is wired to, with their wires outside."""
    entry, group = document.nodes[group_id], grouping.with_ports_declared(document, [group_id]).groups[group_id]
    inputs = {name: sinks for name, sinks in group.inputs.items() if sinks}
    outputs: dict[str, Socket | None] = {name: source for name, source in group.outputs.items() if source}
    for sink in (
        sink for name in group.outputs.keys() - outputs for sink in document.readers_of(Socket(group_id, name))
    ):
        document = document.without_wire(sink)
    return document.with_entry(
        group_id, replace(entry, inputs={}, group=replace(group, inputs=inputs, outputs=outputs))
    )


def _check_not_among(path: Path | None, files: Collection[str], refusal: str) -> None:
    if path and path.resolve() in {Path(name).resolve() for name in files}:
        raise FrameloomError(refusal)
