"""Validates a document: finds its faults, and warns of values and node orders that are probably mistakes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ...errors import suggest
from ..faults import Fault
from ..nodes.params import quoted
from ..nodes.ports import Socket
from ..nodes.traits import Role
from .controls import control_faults
from .drawn import as_drawn, file_of
from .entry import Entry
from .group import MAX_DEPTH
from .hierarchy import through_ports
from .model import Document
from .order import find_cycle, in_order

TOO_DEEP = f"groups are nested more than {MAX_DEPTH} deep."


def find_faults(document: Document) -> list[Fault]:
    """Returns every fault of a document. An input needs a wire only if its node reaches the output."""
    outputs, drawn = document.ids_of(Role.OUTPUT), as_drawn(document)
    reachable = drawn.upstream(outputs)
    faults = [*document.file_faults, *control_faults(document)]
    for node_id, entry in drawn.nodes.items():
        faults += _node_faults(drawn, node_id, entry, node_id in reachable)
    for group_id, group in document.groups.items():
        if not group.is_preset and len(document.around(group_id)) == MAX_DEPTH:
            faults.append(Fault(TOO_DEEP, group_id))
    for node_id in document.budget.nodes if document.budget else ():
        if node_id not in document.nodes:
            cause = f"there is no such node. {suggest(node_id, document.nodes)}"
            faults.append(Fault(cause, key=f"budget.nodes.{node_id}", blocks=False))
    if not outputs:
        has_ports = any(group.is_preset and group.outputs for group in document.groups.values())
        advice = " This file has [ports], so use it as the source of a group node." if has_ports else ""
        faults.append(Fault(f"there is no output node, so nothing is drawn.{advice}"))
    for role in (Role.INPUT, Role.OUTPUT):
        first, *others = document.ids_of(role) or [""]
        faults += [Fault(f"a graph has one {role.value} node, and {first} is already it.", other) for other in others]
    if cycle := find_cycle(document):
        faults.append(Fault(_describe_cycle(cycle), cycle[0], "inputs"))
    return faults


def find_warnings(document: Document) -> list[Fault]:
    """Returns warnings about the file and about the nodes that reach the output, or none if there is a cycle.

    A node is warned of if its values are unlikely to be meant, or if it is on the wrong side of tone mapping.
    """
    if find_cycle(document):
        return []
    warnings = [Fault(remark, blocks=False) for remark in document.remarks]
    for group_id, group in document.groups.items():
        for name in group.link.strays if group.link and not group.link.fault else ():
            message = "the source has no such node, so these values are unused."
            warnings.append(Fault(message, group_id, f"overrides.{name}", blocks=False))
    document = as_drawn(document)
    # By output: its side of tone mapping, and the linked group, if any, whose node put it there.
    stages: dict[Socket, tuple[str, str | None] | None] = {}
    order = in_order(document, document.upstream(document.ids_of(Role.OUTPUT)))
    document, mappers = _with_tone_mapping_replaced(document, order)
    for node_id in order:
        entry = document.nodes[node_id]
        if entry.node is None:
            continue
        arriving = {port: stages.get(source) for port, source in entry.inputs.items()}
        for name, output in entry.node.outputs.items():
            passed_on = arriving.get(output.like.name) if output.like else None
            made = None if entry.bypass or (passed_on and passed_on[0] == output.kind.stage) else output.kind.stage
            made = "display" if node_id in mappers else made
            stages[Socket(node_id, name)] = (made, file_of(document, node_id)) if made else passed_on
        if entry.bypass:
            continue
        warnings += [Fault(message, node_id, blocks=False) for message in entry.node.warnings()]
        for name, port in entry.node.inputs.items():
            stage, (found, file) = entry.node.stage_of(port), arriving.get(name) or (None, None)
            # A finish is made to take a tone-mapped picture too, so one that follows another's is no mistake.
            is_stacked = found == "display" and file != file_of(document, node_id)
            if stage and found not in (None, stage) and not is_stacked:
                side = "after" if stage == "display" else "before"
                message = f"expects {stage}-linear colour, so it usually comes {side} the tone node."
                warnings.append(Fault(message, node_id, blocks=False))
    return warnings


def _with_tone_mapping_replaced(document: Document, node_ids: list[str]) -> tuple[Document, set[str]]:
    """Finds the nodes that replace tone mapping, and bypasses those that they turn off."""
    running = {name: entry.node for name in node_ids if (entry := document.nodes[name]).node and not entry.bypass}
    mappers = {name for name, node in running.items() if node.replaces_tone_mapping()}
    for name, node in running.items():
        document = document.with_bypass(name, True) if mappers and node.needs_hdr_source() else document
    return document, mappers


def why_cyclic(document: Document) -> str | None:
    """Returns a message that describes a cycle in the document's wires, or None if there is no cycle."""
    return _describe_cycle(cycle) if (cycle := find_cycle(document)) else None


def why_refused(document: Document, source: Socket, sink: Socket) -> str | None:
    """Returns the reason why this wire cannot be added, or None if it can."""
    if cause := why_mismatched(document, source, sink):
        return cause
    if sink.node in document.upstream([source.node]):
        return _describe_cycle(find_cycle(document.with_wire(source, sink)))
    return None


def why_no_bypass(entry: Entry) -> str | None:
    """Returns the reason why this node cannot be bypassed, or None if it can."""
    if entry.node_type is None or entry.node_type.can_bypass():
        return None
    return f"{entry.node_type.type_name} cannot be bypassed: it has nothing to pass through and no neutral output."


def missing_output(document: Document, source: Socket) -> str | None:
    """Returns the reason why `source` names no output in the document, or None if it names one."""
    if source.node not in document.nodes:
        return f"there is no node {quoted(source.node)}. {suggest(source.node, document.nodes)}"
    node_type, group = document.nodes[source.node].node_type, document.groups.get(source.node)
    if group and group.link and group.link.fault:
        return None  # the group's own fault says more
    if group and source.port in group.outputs:
        return f"nothing inside {source.node} is wired to its output {quoted(source.port)}."
    if node_type and source.port not in node_type.outputs:
        names = through_ports(document).groups[source.node].outputs if group else node_type.outputs
        ports = [f"{source.node}.{port}" for port in names]
        advice = suggest(str(source), ports if source.port else ports[:1])
        return f"{quoted(str(source))} is not an output. {advice}"
    return None


def _node_faults(document: Document, node_id: str, entry: Entry, is_reachable: bool) -> Iterator[Fault]:
    yield from (replace(fault, node=node_id) for fault in entry.faults)
    for port, source in entry.inputs.items():
        if cause := why_mismatched(document, source, Socket(node_id, port)):
            yield Fault(cause, node_id, f"inputs.{port}")
    if entry.bypass and (cause := why_no_bypass(entry)):
        yield Fault(cause, node_id, "bypass")
    if is_reachable and entry.node_type and "inputs" not in entry.values:
        passed_through = [output.like for output in entry.node_type.outputs.values()]
        for name, spec in entry.node_type.inputs.items():
            needed = not spec.optional and (not entry.bypass or spec in passed_through)
            if needed and name not in entry.inputs and not (spec.within and spec.within.name in entry.inputs):
                yield Fault(f"this input needs a wire that carries {spec.kind.name}.", node_id, f"inputs.{name}")


def why_mismatched(document: Document, source: Socket, sink: Socket) -> str | None:
    """Returns the reason why a wire's two ends do not exist or do not fit, or None if they do."""
    sink_type, group = document.nodes[sink.node].node_type, document.groups.get(sink.node)
    if group:  # a wire ends at a group only where no inner node reads it
        is_known = sink.port in group.inputs or (group.link and group.link.fault)
        advice = suggest(sink.port, group.inputs)
        return missing_output(document, source) if is_known else f"the group has no such input. {advice}"
    if sink_type and sink.port not in sink_type.inputs:
        return f"{sink_type.type_name} has no such input. {suggest(sink.port, sink_type.inputs)}"
    if cause := missing_output(document, source):
        return cause
    if sink_type:
        given, wanted = document.kind_at(source, is_input=False), sink_type.inputs[sink.port].kind
        if not given.fits(wanted):
            return f"{source} carries {given.name}, but {sink} takes {wanted.name}."
    return None


def _describe_cycle(cycle: list[str]) -> str:
    shown = cycle if len(cycle) <= 12 else [*cycle[:10], "…", cycle[-1]]
    return f"the wires form a cycle: {' → '.join(shown)}."
