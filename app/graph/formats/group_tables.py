"""Reads and writes the members and the ports of the groups that a preset defines itself."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ...errors import suggest
from ..document.controls import with_preset_group
from ..document.group import MAX_DEPTH, SEPARATOR, Group
from ..document.model import Document
from ..document.validate import TOO_DEEP
from ..faults import Fault, PresetError
from ..nodes.params import quoted
from ..nodes.ports import Socket
from ..nodes.wiring import SOURCE, GroupNode
from .preset_file import backdrops_in

_LOCAL_KEYS = ("nodes", "ports", "controls", "backdrops")
_PORTS_EXAMPLE = 'expected tables, as in inputs = { depth = ["blur.depth"] } and outputs = { color = "blur.color" }.'


def with_local_groups(document: Document, table: Mapping[str, Any]) -> Document:
    """Gives each group that lists its `nodes` those members and its ports, and the preset any ports of its own.

    Raises PresetError if a group contains itself or is nested too deeply, as there is then no graph to show.
    """
    faults: list[Fault] = []
    parents: dict[str, str] = {}
    nodes, written = dict(document.nodes), table.get("nodes", {})
    for group_id, entry in document.nodes.items():
        if entry.node_type is GroupNode and "nodes" in entry.values and not entry.values.get(SOURCE):
            group = Group(_members(group_id, written, parents, faults), backdrops=backdrops_in(entry.values))
            values = {key: value for key, value in entry.values.items() if key not in (*_LOCAL_KEYS, SOURCE)}
            nodes[group_id] = replace(entry, values=values, group=group)
    _check_nesting(parents, replace(document, nodes=nodes))
    document = replace(document, nodes=dict(nodes))
    ports = {group_id: written[group_id]["ports"] for group_id in document.groups if "ports" in written[group_id]}
    if "ports" in table:
        document, root_id = with_preset_group(document)
        ports[root_id] = table["ports"]
    nodes = dict(document.nodes)
    for group_id, declared in ports.items():
        try:
            nodes[group_id] = nodes[group_id].with_group(_with_ports(document, group_id, declared))
        except ValueError as error:
            faults.append(Fault(str(error), None if document.groups[group_id].is_preset else group_id, "ports"))
    return replace(document, nodes=nodes, file_faults=(*document.file_faults, *faults))


def ports_table(group: Group) -> dict[str, Any]:
    """A group's declared ports as they are written, or an empty table if it has none."""
    table = {
        "inputs": {name: [str(sink) for sink in sinks] for name, sinks in group.inputs.items()},
        "outputs": {name: str(source or "") for name, source in group.outputs.items()},
    }
    return {side: ports for side, ports in table.items() if ports}


def _members(group_id: str, nodes: Mapping[str, Any], parents: dict[str, str], faults: list[Fault]) -> tuple[str, ...]:
    """The valid ids in a group's `nodes`, which are added to `parents`."""
    listed = nodes[group_id]["nodes"]
    if not (isinstance(listed, list) and all(isinstance(name, str) for name in listed)):
        faults.append(Fault('expected a list of ids, as in ["blur", "grain"].', group_id, "nodes", blocks=False))
        return ()
    for name in listed:
        if name not in nodes:
            cause = f"there is no node {quoted(name)}. {suggest(name, nodes)}"
            faults.append(Fault(cause, group_id, "nodes", blocks=False))
        elif parents.setdefault(name, group_id) != group_id:
            faults.append(Fault(f"{name} is in the group {parents[name]} already.", group_id, "nodes", blocks=False))
    return tuple(name for name in dict.fromkeys(listed) if parents.get(name) == group_id)


def _check_nesting(parents: Mapping[str, str], document: Document) -> None:
    for group_id in document.groups:
        chain = [group_id]
        while chain[-1] in parents and len(chain) <= MAX_DEPTH:
            chain.append(parents[chain[-1]])
            if chain[-1] in chain[:-1]:
                cause = f"a group contains itself: {' → '.join(chain[chain.index(chain[-1]) :][::-1])}."
                raise PresetError([Fault(cause, chain[-1], "nodes")], document.origin)
        if len(chain) > MAX_DEPTH:
            raise PresetError([Fault(TOO_DEEP, group_id)], document.origin)


def _with_ports(document: Document, group_id: str, written: object) -> Group:
    """Returns a group with the ports in its `ports` table. Raises ValueError if that is not valid."""
    group = document.groups[group_id]
    inside = set(document.nodes if group.is_preset else document.with_members(group.members)) - {group_id}

    def socket(text: object) -> Socket:
        if not isinstance(text, str) or "." not in text:
            raise ValueError(f'expected an inner node\'s port, as in "blur.color", found {quoted(text)}.')
        found = Socket.parse(text)
        # The nodes of a linked group are not there yet.
        if found.node not in inside and not any(found.node.startswith(name + SEPARATOR) for name in inside):
            raise ValueError(f"there is no node {quoted(found.node)} inside. {suggest(found.node, inside)}")
        return found

    if not isinstance(written, dict) or not all(isinstance(side, dict) for side in written.values()):
        raise ValueError(_PORTS_EXAMPLE)
    for key in written.keys() - {"inputs", "outputs"}:
        raise ValueError(f"unknown key {quoted(key)}. {suggest(key, ['inputs', 'outputs'])}")
    inputs, outputs = written.get("inputs", {}), written.get("outputs", {})
    for name in (name for name in (*inputs, *outputs) if not name or "." in name):
        raise ValueError(f"a port's name is not empty and has no dot, unlike {quoted(name)}.")
    return replace(
        group,
        inputs={name: tuple(map(socket, to if isinstance(to, list) else [to])) for name, to in inputs.items()},
        outputs={name: socket(source) if source != "" else None for name, source in outputs.items()},
    )
