"""Puts the nodes of other presets into a document, as the members of its linked groups.

A member's id is its group's, a slash and its own. Values that are set on members are the group's *overrides*.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from ..document.controls import with_preset_group
from ..document.entry import Entry, as_written, omit
from ..document.group import SEPARATOR, Group, Link
from ..document.hierarchy import inlined, through_ports
from ..document.model import MAX_NODES, Document
from ..nodes.keyframes import KEYFRAMES, Track
from ..nodes.params import quoted
from ..nodes.ports import Socket
from ..nodes.traits import Role
from ..nodes.wiring import GroupNode, Reroute

Overrides = Mapping[str, Mapping[str, Any]]  # values, `bypass` and `keyframes`, by a node's id in the source

TOO_MANY = f"with the nodes inside its groups, the preset is over the limit of {MAX_NODES:,} nodes."


def own_links(document: Document) -> list[str]:
    """The ids of the group nodes that have a `source` and are not themselves inside a linked group."""
    return [
        node_id
        for node_id, entry in document.nodes.items()
        if entry.type.lower() == GroupNode.type_name and (entry.group is None or entry.group.link)
        if not document.link_around(node_id)
    ]


def as_group(preset: Document) -> Document:
    """Makes a preset ready to be a group, by turning its input and output nodes into ports.

    A preset that declares [ports] keeps those, and one that draws its own scene has no inputs.
    """
    preset, root_id = with_preset_group(preset)
    root, ends = preset.groups[root_id], [*preset.ids_of(Role.INPUT), *preset.ids_of(Role.OUTPUT)]
    if root.inputs or root.outputs:
        return preset.without_nodes(ends)
    inputs: dict[str, tuple[Socket, ...]] = {}
    result = next((preset.nodes[name].inputs.get("color") for name in preset.ids_of(Role.OUTPUT)), None)
    if result and result.node in ends:  # a port leads to a node, never straight to another port
        point = preset.free_id(Reroute.type_name)
        preset = preset.with_entry(point, Entry(Reroute.type_name, inputs={Reroute.entry.name: result}))
        result = Socket(point, Reroute.exit.name)
    for input_id in preset.ids_of(Role.INPUT)[:1]:
        entry = preset.nodes[input_id]
        for name in entry.node_type.outputs if entry.node_type else ():
            readers = [sink for sink in preset.readers_of(Socket(input_id, name)) if sink.node not in ends]
            if not entry.inputs:
                inputs[name] = tuple(readers)
            for sink in readers if name in entry.inputs else ():
                preset = preset.with_wire(entry.inputs[name], sink)
    ported = replace(root, inputs=inputs, outputs={"color": result})
    return preset.with_entry(root_id, preset.nodes[root_id].with_group(ported)).without_nodes(ends)


def with_links(document: Document, wanted: Mapping[str, Overrides], read: Callable[[str], Link]) -> Document:
    """Gives these groups the nodes of the links that `read` returns for their ids, and then these overrides.

    The document's wires must go through the groups' declared ports. The result is inlined.
    """
    gone = set(document.with_members(wanted)) - wanted.keys()
    kept = {node_id: entry for node_id, entry in document.nodes.items() if node_id not in gone}
    nodes, room = dict[str, Entry](), MAX_NODES - len(kept)
    for node_id, entry in kept.items():
        if node_id not in wanted:
            nodes[node_id] = entry
            continue
        link = read(node_id)
        names = [f"{node_id}{SEPARATOR}{name}" for name in link.original.nodes] if link.original else [""]
        clash = next((name for name in names if name in kept or name in nodes), None)
        if len(names) - 1 > room or clash:
            cause = f"one of its nodes would be {quoted(clash)}, which is taken. Rename one." if clash else TOO_MANY
            link = replace(link, original=None, fault=cause)
        members = _placed(node_id, entry, link, wanted[node_id]).nodes
        nodes, room = nodes | {node_id: members[node_id]} | dict(members), room - (len(members) - 1)
    return inlined(replace(document, nodes=nodes))


def overrides_of(document: Document, group_id: str) -> dict[str, Mapping[str, Any]]:
    """The values in which a linked group's nodes differ from what its source and its controls give them."""
    entry, link = document.nodes[group_id], document.groups[group_id].link
    assert link is not None
    expected, found = _placed(group_id, entry, link, {}), dict(link.strays)
    for node_id in expected.with_members([group_id])[1:]:
        if node_id in document.nodes and (values := _difference(expected.nodes[node_id], document.nodes[node_id])):
            found[node_id.removeprefix(group_id + SEPARATOR)] = values
            expected = _overridden(expected, node_id, values)
    return found


def rewired_links(document: Document) -> list[str]:
    """The ids of the linked groups whose nodes differ from their sources' by more than overrides can record."""
    links = {
        name: link for name in own_links(document) if name in document.groups and (link := document.groups[name].link)
    }
    if not links:
        return []
    rebuilt = with_links(through_ports(document, only_declared=True), {name: {} for name in links}, links.__getitem__)

    def structure(of: Document, group_id: str) -> object:
        entries = {node_id: of.nodes[node_id] for node_id in of.with_members([group_id])}
        return {name: (e.type, e.inputs, e.group and replace(e.group, link=None)) for name, e in entries.items()}

    return [group_id for group_id in links if structure(rebuilt, group_id) != structure(document, group_id)]


def _placed(group_id: str, entry: Entry, link: Link, overrides: Overrides) -> Document:
    """A document of only one linked group and its members, with the entry's control values and the overrides set."""
    original: Document | None = link.original
    if original is None:
        return Document({group_id: replace(entry, group=Group(link=replace(link, strays=overrides)))})
    root_id = original.controls_id
    assert root_id is not None
    names = {node_id: f"{group_id}{SEPARATOR}{node_id}" for node_id in original.nodes if node_id != root_id}
    piece = Document(original.nodes).renamed({**names, root_id: group_id})
    root = piece.nodes[group_id]
    group = replace(
        piece.groups[group_id],
        members=tuple(name for node_id, name in names.items() if node_id not in original.parents),
        backdrops=original.backdrops,
        link=replace(link, strays={name: values for name, values in overrides.items() if name not in names}),
        is_preset=False,
    )
    piece = piece.with_entry(group_id, entry := replace(entry, group=group))
    for name in group.controls:
        track = entry.setting_of(name)[1]
        if track.keys or (name in entry.values and root.setting_of(name)[1].keys):
            piece = piece.with_track(group_id, name, track)
        if name in entry.values:
            piece = piece.with_values(group_id, **{name: entry.values[name]})
    for node_id in piece.with_members([group_id])[1:]:
        if values := overrides.get(node_id.removeprefix(group_id + SEPARATOR)):
            piece = _overridden(piece, node_id, values)
    return piece


def _overridden(document: Document, node_id: str, values: Mapping[str, Any]) -> Document:
    """Sets one node's overrides. A value replaces the source's keyframes, as `--set` does."""
    plain, keys = dict(values), values.get(KEYFRAMES)
    if isinstance(plain.get("bypass"), bool):
        document = document.with_bypass(node_id, plain.pop("bypass"))
    for name in plain.keys() & _keys_of(document.nodes[node_id]).keys():
        document = document.with_track(node_id, name, Track())
    if isinstance(keys, dict):
        plain[KEYFRAMES] = {**_keys_of(document.nodes[node_id]), **keys}
    document = document.with_values(node_id, **plain)
    node = document.nodes[node_id].node
    for name in (
        keys.keys() & node.keyframes.keys() if node and node.traits.is_wiring and isinstance(keys, dict) else ()
    ):
        document = document.with_track(node_id, name, document.nodes[node_id].setting_of(name)[1])  # to drive its nodes
    return document


def _difference(expected: Entry, entry: Entry) -> dict[str, Any]:
    """The overrides that turn the `expected` entry into this one."""
    if (expected.values, expected.bypass) == (entry.values, entry.bypass):
        return {}
    params = omit(entry.node.params, entry.node.inheriting) if entry.node else {}
    defaults = {name: as_written(spec.default) for name, spec in params.items()}
    old, new = ({**defaults, **each.values} for each in (expected, entry))
    old_keys, new_keys = _keys_of(expected), _keys_of(entry)
    values = {
        name: value
        for name, value in new.items()
        if name != KEYFRAMES and (name not in old or old[name] != value or name in old_keys.keys() - new_keys.keys())
    }
    keys = {name: rows for name, rows in new_keys.items() if name in values or old_keys.get(name) != rows}
    bypass = {"bypass": entry.bypass} if entry.bypass != expected.bypass else {}
    return {**bypass, **values, **({KEYFRAMES: keys} if keys else {})}


def _keys_of(entry: Entry) -> Mapping[str, Any]:
    keys = entry.values.get(KEYFRAMES)
    return keys if isinstance(keys, dict) else {}
