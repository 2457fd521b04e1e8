"""Wires a new node into a graph."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any

from ...graph.document.entry import Entry, as_written
from ...graph.document.grouping import check_room
from ...graph.document.model import Document
from ...graph.document.scene_edits import end_of_chain, scene_chain, with_edit_wired
from ...graph.nodes.node import NODE_TYPES, Node, PixelNode
from ...graph.nodes.ports import ANY, MATTE, Input, Kind, Socket
from ...graph.nodes.traits import Categories, Role
from ...graph.nodes.wiring import Reroute
from ..layout.placement import with_room_made
from ..layout.scope import Scope
from .edits import dissolved


def with_scene_edit(document: Document, type_name: str, node_id: str = "", /, **values: Any) -> tuple[Document, str]:
    """Adds a node that takes a scene and gives a changed one, after the last such node, for every reader of the scene.

    Takes and returns the whole document, and returns the node's id too: `node_id` or the type's name, made free.
    Raises FrameloomError if there is no scene, or if it is drawn inside a linked group.
    """
    check_room(document, 1)
    node_id, (source, level) = document.free_id(node_id or type_name), end_of_chain(document)
    given = {**NODE_TYPES[type_name].initial_values, **values}
    entry = Entry(type_name, {name: as_written(value) for name, value in given.items()})
    document = with_edit_wired(Scope(document, level).pinned().with_entry(node_id, entry), node_id)
    scope = Scope(document, level)
    before = scope.holder_of(source.node)
    assert before is not None
    view = scope.view.with_positions({node_id: scope.view.positions[before]})
    after = [name for name, each in view.nodes.items() if any(wire.node == node_id for wire in each.inputs.values())]
    if not after:
        return scope.pinned(), node_id
    view = with_room_made(with_inputs_found(view, before, node_id), before, node_id, after)
    # The scene's end of the graph gives way, so that the many nodes after it stay where the user is looking.
    shift = view.positions[after[0]][0] - scope.view.positions[after[0]][0]
    view = view.with_positions({name: (x - shift, y) for name, (x, y) in view.positions.items()})
    return scope.written(view), node_id


def without_scene_edits(document: Document) -> Document:
    """Returns the document with its scene wired straight to the passes, as far as its edits are its own."""
    return dissolved(document, [port.node for port in scene_chain(document)[1:] if not document.link_around(port.node)])


def keeping_scene_edits(document: Document, reframe: Callable[[Document], Document]) -> Document:
    """Gives a document other scene passes by `reframe`, and puts its lights, materials and other edits into those."""
    bare = without_scene_edits(document)
    changed = reframe(bare)
    for node_id in (port.node for port in scene_chain(document) if port.node not in bare.nodes):
        entry = document.nodes[node_id]
        changed, new_id = with_scene_edit(changed, entry.type.lower(), node_id)
        others = {port: source for port, source in entry.inputs.items() if source.node in changed.nodes}
        changed = changed.with_entry(new_id, replace(entry, inputs={**others, **changed.nodes[new_id].inputs}))
    return changed


def inserted(document: Document, node_id: str, sink: Socket) -> Document | None:
    """Splices an unwired node into the wire that ends at `sink`. Returns None if the node does not fit there.

    If the wire carries no image, every reader of its source is rewired, since all readers of a scene must see the same
    one.
    """
    source = document.nodes[sink.node].inputs[sink.port]
    kind = _carried(document, source)
    if isinstance(document.nodes[node_id].node, Reroute):  # it only bends this one wire, and stays where it was put
        spliced = _spliced(document, node_id, source, [sink])
        return spliced and replace(spliced, positions=document.positions)
    return _spliced(document, node_id, source, [sink] if kind and kind.format else document.readers_of(source))


def following(document: Document, node_id: str, before: str) -> Document | None:
    """Splices an unwired node between the first fitting output of the node `before` and that output's readers.

    Returns None if no output that has readers fits.
    """
    node_type = document.nodes[before].node_type
    for source in (Socket(before, port) for port in (node_type.outputs if node_type else ())):
        if (sinks := document.readers_of(source)) and (result := _spliced(document, node_id, source, sinks)):
            return result
    return None


def place_for(document: Document, node: Node) -> Socket | None:
    """The wire that a node suits if the user has chosen none, as the input that it ends at. None if there is no chain.

    That is the last one, but before any captions and bars for a node that is not itself one, and before tone mapping
    for a node that wants scene light.
    """
    chain = [Socket(node_id, "color") for node_id in document.ids_of(Role.OUTPUT)][:1]
    earlier: list[Node] = []
    for sink in chain:
        source = document.nodes[sink.node].inputs.get(sink.port)
        entry = document.nodes.get(source.node) if source else None
        if entry and isinstance(entry.node, PixelNode) and source and Socket(source.node, "color") not in chain:
            chain.append(Socket(source.node, "color"))
            earlier.append(entry.node)
    port = node.inputs.get("color")
    mappers = [n for n, each in enumerate(earlier, 1) if _tone_maps(each)]
    if port and node.stage_of(port) == "scene" and mappers:
        index = mappers[-1]
    else:
        index = 0 if _is_laid_over(node) else len(list(takewhile(_is_laid_over, earlier)))
    return next((sink for sink in chain[index::-1] if sink.port in document.nodes[sink.node].inputs), None)


def _tone_maps(node: Node) -> bool:
    return (node.inputs["color"].kind.stage, node.outputs["color"].kind.stage) == ("scene", "display")


def _is_laid_over(node: Node) -> bool:
    return node.traits.category == Categories.COMPOSE and any(spec.handle for spec in node.params.values())


def fed(document: Document, source: Socket, sink: Socket) -> Document:
    """Wires `source` to `sink` on a new node, and connects that node's other inputs from the nodes upstream."""
    return with_inputs_found(document.with_wire(source, sink), source.node, sink.node)


def with_inputs_found(document: Document, start: str, node_id: str) -> Document:
    """Connects a new node's unwired inputs from the node `start` and those upstream of it.

    Depth and normal come from the input node, and each other required input from the nearest port of its name.
    """
    entry = document.nodes[node_id]
    input_nodes = set(document.ids_of(Role.INPUT)) & document.upstream([start])
    for name, port in entry.node_type.inputs.items() if entry.node_type else ():
        sink = Socket(node_id, name)
        if name in entry.inputs:
            continue
        if input_nodes and name in ("depth", "normal") and document.kind_at(sink, is_input=True) is not ANY:
            document = document.with_wire(Socket(min(input_nodes), name), sink)
        elif not port.optional and (found := _nearest(document, start, port)):
            document = document.with_wire(found, sink)
    return document


def _spliced(document: Document, node_id: str, source: Socket, sinks: Sequence[Socket]) -> Document | None:
    entry, carried = document.nodes[node_id], _carried(document, source)
    is_read = any(wire.node == node_id for other in document.nodes.values() for wire in other.inputs.values())
    if entry.inputs or is_read or entry.node_type is None or carried is None:
        return None
    fitting = (port for port in entry.node_type.outputs.values() if port.like and port.kind.fits(carried))
    output = next(
        (port for port in fitting if port.kind is not MATTE or carried is MATTE), None
    )  # a mask is no picture
    if output is None or output.like is None:
        return None
    document = fed(document, source, Socket(node_id, output.like.name))
    for sink in sinks:
        document = document.with_wire(Socket(node_id, output.name), sink)
    return with_room_made(document, source.node, node_id, [sink.node for sink in sinks])


def _nearest(document: Document, start: str, wanted: Input) -> Socket | None:
    """Searches upstream, breadth first, for a fitting output or wired input named like `wanted`. Returns its source."""
    queue, seen = [start], {start}
    for node_id in queue:
        inputs = document.nodes[node_id].inputs
        for source in (Socket(node_id, wanted.name), inputs.get(wanted.name)):
            if source and (kind := _carried(document, source)) and kind.fits(wanted.kind):
                return source
        earlier = dict.fromkeys(w.node for w in inputs.values() if w.node in document.nodes and w.node not in seen)
        queue += earlier
        seen.update(earlier)
    return None


def _carried(document: Document, source: Socket) -> Kind | None:
    """Returns the kind of an output port, or None if there is no such port."""
    node_type = document.nodes[source.node].node_type if source.node in document.nodes else None
    return node_type.outputs[source.port].kind if node_type and source.port in node_type.outputs else None
