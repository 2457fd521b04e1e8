"""Dynamic resolution: which nodes draw into only the top left of their textures, and how much of it."""

from __future__ import annotations

import math
from dataclasses import dataclass
from statistics import median

from .node import Node
from .ports import Socket
from .resolve import Graph
from .timings import Timings

_SCALABLE = ("world", "geometry", "light", "resolve", "effects")  # families whose shaders keep to the viewport
_STEPS = 64  # of the scale, from 0 to 1
_FRAMES_JUDGED = 3
_AIM, _CONTENT_FROM = 0.92, 0.8  # shares of the budget
_FASTEST_RISE = 1.1


class Scaler(Node):
    """A node that enlarges what the nodes before it drew."""

    scale: float
    least: float
    budget: float

    def is_identity(self) -> bool:
        return self.scale == 1 and not self.budget


@dataclass(frozen=True)
class Scaling:
    scaler: str | None = None
    nodes: frozenset[str] = frozenset()
    warnings: tuple[str, ...] = ()


def find_scaling(graph: Graph) -> Scaling:
    scalers = (node_id for node_id, node in graph.nodes.items() if isinstance(node, Scaler) and not node.is_identity())
    scaler = next(scalers, None)
    if scaler is None:
        return Scaling()
    before = {scaler}
    for node_id in reversed(list(graph.nodes)):
        if node_id in before:
            sinks = (Socket(node_id, port) for port in graph.nodes[node_id].inputs)
            before.update(graph.wires[sink].node for sink in sinks if sink in graph.wires)
    before.remove(scaler)
    causes = [
        f"'{node_id}' comes before it and cannot be scaled"
        for node_id, node in graph.nodes.items()
        if node_id in before and (node.family not in _SCALABLE or node.type_name == "reference")
    ]
    # Any other node of those families is drawn at the same scale, as it would be in the editor to view a port of it.
    scaled = set(before)
    for node_id, node in graph.nodes.items():
        sources = [graph.wires.get(Socket(node_id, port)) for port in node.inputs]
        taken = [source for source in sources if source and source.node in scaled and _is_screen(graph, source)]
        if taken and node_id != scaler and node_id not in before:
            if node.family in _SCALABLE and (node.is_identity() or not isinstance(node, Scaler)):
                scaled.add(node_id)
            else:
                causes.append(f"'{node_id}' reads {taken[0]}, which it does not enlarge")
    if causes:
        return Scaling(warnings=(f"{scaler}: the scene stays at full size, as {causes[0]}.",))
    return Scaling(scaler, frozenset(scaled))


def _is_screen(graph: Graph, port: Socket) -> bool:
    return graph.nodes[port.node].outputs[port.port].kind.family not in ("scene", "camera", "light", "culling")


class Governor:
    """Steers the scale so that the GPU's frame stays within a budget. Cost is taken to grow with the pixels."""

    def __init__(self) -> None:
        self._scale = 1.0
        self._unjudged = 0  # the first frame, drawn at this scale, that has not been counted
        self._costs: tuple[float, ...] = ()

    def scale_for(self, node: Scaler, latest: Timings | None, frame: int, whole: int) -> float:
        """For the submit numbered `frame`. A frame of under half the `whole` plan's passes says nothing of its cost."""
        if not node.budget:
            self._scale = node.scale
        elif latest and latest.gpu_ms and latest.frame >= self._unjudged and 2 * len(latest.passes) > whole:
            self._costs += (latest.gpu_ms,)
            self._unjudged = latest.frame + 1
        if len(self._costs) >= _FRAMES_JUDGED:
            used, self._costs = median(self._costs) / (node.budget or math.inf), ()
            if used and not _CONTENT_FROM <= used <= 1:
                wanted = self._scale * min(math.sqrt(_AIM / used), _FASTEST_RISE)
                self._scale, self._unjudged = math.floor(wanted * _STEPS) / _STEPS, frame
        self._scale = min(max(self._scale, node.least), node.scale)
        return self._scale
