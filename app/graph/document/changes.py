"""Tells edits that change only values, and so need no compile or validation, from edits that change structure."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace

from ..nodes.traits import Role
from .drawn import tone_mapped_twice
from .entry import Entry
from .model import Document


def same_structure(before: Document, after: Document, within: Collection[str] | None = None) -> bool:
    """Whether two documents differ only in what uniforms carry, so that they have the same faults and the same plan.

    If `within` is given, a node outside it is ignored unless it is an input or an output, as a graph has one of each.
    """
    for node_id, old, new in _changed(before, after):
        matters = within is None or node_id in within or _is_input_or_output(old) or _is_input_or_output(new)
        if matters and not (old and new and _structure(old) == _structure(new)):
            return False
        if matters and _needs_hdr(old) != _needs_hdr(new) and tone_mapped_twice(before) != tone_mapped_twice(after):
            return False
    return before.file_faults == after.file_faults


def only_values_differ(before: Document, after: Document) -> bool:
    """Whether two documents have the same structure, and also the same layout, warnings and keyed parameters."""
    if list(before.nodes) != list(after.nodes) or replace(before, nodes=after.nodes) != after:
        return False
    pairs = ((old, new) for _, old, new in _changed(before, after) if old and new)
    return same_structure(before, after) and all(_annotations(old) == _annotations(new) for old, new in pairs)


def _changed(before: Document, after: Document) -> Iterator[tuple[str, Entry | None, Entry | None]]:
    """Yields the nodes whose entries are not the same object. An edit leaves all others shared, so this is quick."""
    for node_id, new in after.nodes.items():
        if (old := before.nodes.get(node_id)) is not new:
            yield node_id, old, new
    for node_id in before.nodes.keys() - after.nodes.keys():
        yield node_id, before.nodes[node_id], None


def _is_input_or_output(entry: Entry | None) -> bool:
    return entry is not None and entry.traits.role in (Role.INPUT, Role.OUTPUT)


def _needs_hdr(entry: Entry | None) -> bool:
    return bool(entry and entry.node and entry.node.needs_hdr_source())


def _structure(entry: Entry) -> tuple[object, ...]:
    node, is_dropped = entry.stand_in or entry.node, entry.bypass and not entry.stand_in
    values = node and [node.value_of(name) for name, spec in node.params.items() if spec.structural]
    return entry.type, entry.node_type, entry.inputs, is_dropped, entry.faults, values, entry.group


def _annotations(entry: Entry) -> object:
    node = entry.node
    shown = node and (node.warnings(), [node.stage_of(port) for port in node.inputs.values()], set(node.keyframes))
    return entry.bypass, entry.files, shown, _needs_hdr(entry)
