"""Holding: finds the passes that a node may skip in some frames, by working from their last results instead."""

from __future__ import annotations

from collections.abc import Sequence

from ..nodes.declarations import Declarations, HoldRequest
from ..nodes.ports import Socket
from ..nodes.resources import External
from ..nodes.uniforms import FEEDBACK, SAMPLE
from .plan import Hold, Pass
from .resolve import Graph


def find_hold(graph: Graph, passes: Sequence[Pass], declared: Declarations) -> Hold | None:
    """Returns the hold of the first node that asks for one and can have it. Each other such node gets a warning."""
    hold = None
    for request in declared.holds:
        if not any(request.node_id in step.nodes for step in passes):
            continue
        before = _nodes_before(graph, request.node_id)
        held = frozenset(index for index, step in enumerate(passes) if before.issuperset(step.nodes))
        cause = f"'{hold.request.node_id}' already holds frames" if hold else _obstacle(request, passes, held)
        if cause:
            declared.warnings.append(f"{request.node_id}: every frame is drawn in full, as {cause}.")
        else:
            hold = Hold(request, before, held)
    return hold


def _nodes_before(graph: Graph, node_id: str) -> frozenset[str]:
    found = {node_id}
    for name in reversed(list(graph.nodes)):
        if name in found:
            sinks = (Socket(name, port) for port in graph.nodes[name].inputs)
            found.update(graph.wires[sink].node for sink in sinks if sink in graph.wires)
    return frozenset(found - {node_id})


def _obstacle(request: HoldRequest, passes: Sequence[Pass], held: frozenset[int]) -> str:
    """Says why skipping the `held` passes would give a wrong picture, or returns "" if it would not."""
    writers: dict[object, str] = {item: passes[index].nodes[-1] for index in held for item in passes[index].writes}
    for index, step in enumerate(passes):
        if index in held:
            if FEEDBACK in step.frame_data or any(isinstance(b.resource, External) for b in step.shader.bindings):
                return f"'{step.nodes[0]}' comes before it and changes in every frame"
            continue
        if any(item is SAMPLE or (item.earlier and item.node) for item in step.frame_data):
            return f"'{step.nodes[-1]}' needs the previous frame, and does not come before it"
        for reader, item in _reads_by_node(step):
            if item in writers and reader != request.node_id:
                return f"'{reader}' reads from '{writers[item]}' directly, and not through it"
    return ""


def _reads_by_node(step: Pass) -> list[tuple[str, object]]:
    if step.run:
        return [(each.node_id, image) for each in step.run for image in each.reads]
    return [(step.nodes[0], item) for item in step.reads]
