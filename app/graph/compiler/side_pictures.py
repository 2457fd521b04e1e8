"""Finds a graph's side pictures: the sets of nodes that reach the result only through inputs that are `apart`.

Such a set is drawn at a size of its own, and whether its colour is HDR follows from its own source. So a finish works
in it as it would on a plate, whatever the output's size and whatever else the graph draws.
"""

from __future__ import annotations

from ...errors import FileError
from ..faults import Fault, PresetError
from ..nodes.ports import COLOR, Socket
from ..nodes.settings import Settings
from ..nodes.side_picture import OwnPicture, SidePicture
from .resolve import Graph

_WITHOUT_A_SOURCE = OwnPicture((1280, 720), hdr=False)


def find_side_pictures(graph: Graph, settings: Settings) -> dict[str, SidePicture]:
    """Returns the side picture of each node that is in one. Its first reader chooses a side picture's size."""
    apart = [sink for sink in graph.wires if _is_apart(graph, sink)]
    if not apart:
        return {}
    neighbours: dict[str, set[str]] = {node_id: set() for node_id in graph.nodes}
    for sink in graph.wires.keys() - apart:
        neighbours[sink.node].add(graph.wires[sink].node)
        neighbours[graph.wires[sink].node].add(sink.node)
    pictures: dict[str, SidePicture] = {}
    for sink in apart:
        last = graph.wires[sink].node
        if last in pictures:
            continue
        joined = _joined_to(last, neighbours)
        if graph.result.node not in joined and not any(graph.nodes[each].traits.needs_scene for each in joined):
            source = _source_of(graph, last, settings)
            size = graph.nodes[sink.node].side_picture_size(source.size)
            pictures |= dict.fromkeys(joined, SidePicture(size, source.hdr))
    return pictures


def _is_apart(graph: Graph, sink: Socket) -> bool:
    port = graph.nodes[sink.node].inputs.get(sink.port)
    return port is not None and port.apart


def _joined_to(start: str, neighbours: dict[str, set[str]]) -> set[str]:
    found, pending = {start}, [start]
    while pending:
        new = neighbours[pending.pop()] - found
        found |= new
        pending += new
    return found


def _source_of(graph: Graph, node_id: str, settings: Settings) -> OwnPicture:
    """The picture that is loaded where a node's colour starts, found by following each first colour input back."""
    node = graph.nodes[node_id]
    while wired := [
        graph.wires[sink].node
        for name, port in node.inputs.items()
        if port.kind.fits(COLOR) and (sink := Socket(node_id, name)) in graph.wires
    ]:
        node_id, node = wired[0], graph.nodes[wired[0]]
    try:
        return node.own_picture(settings) or _WITHOUT_A_SOURCE
    except FileError as error:
        raise PresetError([Fault(str(error), node_id)]) from error
