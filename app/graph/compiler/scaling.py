"""Dynamic resolution: finds the nodes that draw into only the viewport, at the top left of their textures."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

from ..nodes.node import Scaler
from ..nodes.ports import Socket
from .resolve import Graph


@dataclass(frozen=True)
class Scaling:
    """The part of a graph that dynamic resolution applies to. The default is no part."""

    scaler: str | None = None  # the id of the node that sets the scale and enlarges the picture
    nodes: frozenset[str] = frozenset()  # the ids of the nodes that draw at that scale
    warnings: tuple[str, ...] = ()


def find_scaling(graph: Graph, apart: Collection[str] = ()) -> Scaling:
    """Finds the first Scaler that is in use, and the nodes that it shrinks.

    If a node cannot keep to the viewport but would have to, nothing is scaled and a warning says why. The nodes of
    side pictures, which are `apart`, keep their own size.
    """
    scalers = (node_id for node_id, node in graph.nodes.items() if isinstance(node, Scaler) and not node.is_identity())
    scaler = next(scalers, None)
    if scaler is None:
        return Scaling()
    before = {scaler}
    for node_id in reversed(list(graph.nodes)):
        if node_id in before:
            sinks = (Socket(node_id, port) for port in graph.nodes[node_id].inputs)
            before.update(graph.wires[sink].node for sink in sinks if sink in graph.wires)
    before -= {scaler, *apart}
    causes = [
        f"'{node_id}' comes before it and cannot be scaled"
        for node_id, node in graph.nodes.items()
        if node_id in before and not node.traits.follows_viewport
    ]
    # Any other node that follows the viewport is scaled too, as when the editor views one of its ports.
    scaled, enlarged = set(before), {scaler}
    for node_id, node in graph.nodes.items():
        sources = [graph.wires.get(Socket(node_id, port)) for port in node.inputs]
        taken = [source for source in sources if source and source.node in scaled and _is_screen(graph, source)]
        if any(source and source.node in enlarged for source in sources):
            enlarged.add(node_id)
        if taken and node_id != scaler and node_id not in before:
            follows = node.traits.follows_viewport and node_id not in enlarged
            if follows and (node.is_identity() or not isinstance(node, Scaler)):
                scaled.add(node_id)
            else:
                causes.append(f"'{node_id}' reads {taken[0]}, which it does not enlarge")
    if causes:
        return Scaling(warnings=(f"{scaler}: the scene stays at full size, as {causes[0]}.",))
    return Scaling(scaler, frozenset(scaled))


def _is_screen(graph: Graph, port: Socket) -> bool:
    return graph.nodes[port.node].outputs[port.port].kind.covers_screen
