"""Wires a node that is another way to do one of a frame's jobs, such as traced shadows, into that frame."""

from __future__ import annotations

from collections.abc import Mapping

from ...errors import FrameloomError
from ..nodes.contracts.lighting import SHADING
from ..nodes.node import NODE_TYPES, Node
from ..nodes.ports import ANY, COLOR, Input, Socket
from ..nodes.traits import Role
from .grouping import refusal_of_link
from .model import Document

Types = Mapping[str, type[Node]]  # of the nodes that a picture uses, by id


def with_technique_wired(document: Document, node_id: str) -> Document:
    """Wires a loose node whose type `is_technique`. Raises FrameloomError if the frame has no place for it.

    Each input gets what the frame's other nodes read by that name. Each output goes to the readers of the node that it
    `replaces`, or of the input that it is like, or else to the shading node's input of its name. The replaced node
    stays, unread.
    """
    entry, drawn = document.nodes[node_id], _drawn(document) - {node_id}
    if not (entry.node_type and entry.traits.is_technique):
        known = ", ".join(sorted(name for name, each in NODE_TYPES.items() if each.traits.is_technique))
        raise FrameloomError(f"{entry.type} is not a technique that wires itself. Those are: {known}.")
    types = {name: each.node_type for name, each in document.nodes.items() if name in drawn and each.node_type}
    shaders = [name for name, each in types.items() if any(port.kind is SHADING for port in each.outputs.values())]
    replaced = [name for name, each in types.items() if each.type_name == entry.traits.replaces][:1]
    if not shaders:
        raise FrameloomError(f"This preset shades no scene, so {entry.type} has no place in it.")
    if link := document.link_around(shaders[0]):
        raise FrameloomError(refusal_of_link(link))

    inputs = [port for port in entry.node_type.inputs.values() if not port.within]
    sources = {port: _source_for(document, port, [*replaced, shaders[0]], types) for port in inputs}
    passed_on = {port.like for port in entry.node_type.outputs.values()}
    for port, source in sources.items():
        if source and (port in passed_on or not port.optional):
            document = document.with_wire(source, Socket(node_id, port.name))
        elif not port.optional:
            raise FrameloomError(f"This preset has no {port.kind.name} for the {port.name} input of {entry.type}.")

    document = _with_readers(document, node_id, replaced, shaders[0], types)
    if node_id not in _drawn(document):
        raise FrameloomError(f"Nothing in this preset could read what {entry.type} gives.")

    # An optional picture is the user's to choose, and nothing that now follows the node can feed it.
    for port, source in sources.items():
        is_wanted = port.optional and port not in passed_on and not port.kind.fits(COLOR)
        if source and is_wanted and node_id not in document.upstream([source.node]):
            document = document.with_wire(source, Socket(node_id, port.name))
    return document


def _drawn(document: Document) -> set[str]:
    return set(document.upstream(document.ids_of(Role.OUTPUT)))


def _with_readers(document: Document, node_id: str, replaced: list[str], shader: str, types: Types) -> Document:
    """Wires a technique's outputs, and cuts what is left of the optional wires from the node that it replaces."""
    entry, earlier = document.nodes[node_id], document.upstream([node_id])
    assert entry.node_type
    for name, output in entry.node_type.outputs.items():
        stands_for = [Socket(old, name) for old in replaced if name in types[old].outputs]
        stands_for += [source] if output.like and (source := entry.inputs.get(output.like.name)) else []
        readers = document.readers_of(stands_for[0]) if stands_for else []
        for reader in readers or [Socket(shader, name)] * (name in types[shader].inputs):
            document = document if reader.node in earlier else document.with_wire(Socket(node_id, name), reader)
    for source in (Socket(old, name) for old in replaced for name in types[old].outputs):
        for reader in document.readers_of(source):
            if reader.node in types and types[reader.node].inputs[reader.port].optional:
                document = document.without_wire(reader)
    return document


def _source_for(document: Document, port: Input, nearest: list[str], types: Types) -> Socket | None:
    """What the `nearest` nodes read or else give by an input's name, or failing that what any other node reads."""
    sinks = [Socket(node_id, port.name) for node_id in (*nearest, *types)]
    read = [document.nodes[sink.node].inputs.get(port.name) for sink in sinks]
    found = *read[: len(nearest)], *sinks[: len(nearest)], *read[len(nearest) :]
    kinds = ((each, document.kind_at(each, is_input=False)) for each in found if each)
    return next((source for source, kind in kinds if kind is not ANY and kind.fits(port.kind)), None)
