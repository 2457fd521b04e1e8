"""Wires a node that is another way to do one of a frame's jobs, such as traced shadows, into that frame."""

from __future__ import annotations

from ...errors import FrameloomError
from ..nodes.contracts.lighting import SHADING
from ..nodes.ports import ANY, COLOR, Input, Socket
from ..nodes.traits import Role
from .grouping import refusal_of_link
from .model import Document


def with_technique_wired(document: Document, node_id: str) -> Document:
    """Wires a loose node whose type `is_technique`. Raises FrameloomError if the frame has no place for it.

    Each input gets what the frame's other nodes read by that name. Each output goes to the readers of the node that it
    `replaces`, or of the input that it is like, or else to the shading node's input of its name.
    """
    entry, drawn = document.nodes[node_id], document.upstream(document.ids_of(Role.OUTPUT)) - {node_id}
    if not (entry.node_type and entry.traits.is_technique):
        raise FrameloomError(f"A {entry.type} node is not one that takes its own place in a frame.")
    types = {name: each.node_type for name, each in document.nodes.items() if name in drawn and each.node_type}
    shaders = [name for name, each in types.items() if any(port.kind is SHADING for port in each.outputs.values())]
    replaced = [name for name, each in types.items() if each.type_name == entry.traits.replaces][:1]
    if not shaders:
        raise FrameloomError(f"This preset shades no scene, so {entry.type} has no place in it.")
    if link := document.link_around(shaders[0]):
        raise FrameloomError(refusal_of_link(link))
    nearest = [*replaced, shaders[0]]
    sources = {name: _source_for(document, port, nearest, [*types]) for name, port in entry.node_type.inputs.items()}
    wanted = {name: port for name, port in entry.node_type.inputs.items() if not port.within}
    passed_on = {port.like for port in entry.node_type.outputs.values()}
    for name, port in wanted.items():
        if (source := sources[name]) and (port in passed_on or not port.optional):
            document = document.with_wire(source, Socket(node_id, name))
        elif not port.optional:
            raise FrameloomError(f"This preset has no {port.kind.name} for the {name} input of {entry.type}.")

    earlier = document.upstream([node_id])
    for name, output in entry.node_type.outputs.items():
        stands_for = [Socket(each, name) for each in replaced if name in types[each].outputs]
        stands_for += [found] if output.like and (found := sources[output.like.name]) else []
        readers = document.readers_of(stands_for[0]) if stands_for else []
        for reader in readers or [Socket(shaders[0], name)] * (name in types[shaders[0]].inputs):
            document = document if reader.node in earlier else document.with_wire(Socket(node_id, name), reader)
    if node_id not in document.upstream(document.ids_of(Role.OUTPUT)):
        raise FrameloomError(f"Nothing in this preset could read what {entry.type} gives.")

    # An optional picture is the user's to choose, and nothing that now follows the node can feed it.
    for name, port in wanted.items():
        source = None if port in passed_on or not port.optional or port.kind.fits(COLOR) else sources[name]
        if source and node_id not in document.upstream([source.node]):
            document = document.with_wire(source, Socket(node_id, name))
    return document


def _source_for(document: Document, port: Input, nearest: list[str], others: list[str]) -> Socket | None:
    """What the `nearest` nodes read or else give by an input's name, or failing that what one of the `others` reads."""
    sinks = [Socket(node_id, port.name) for node_id in (*nearest, *others)]
    read = [document.nodes[sink.node].inputs.get(port.name) for sink in sinks]
    found = *read[: len(nearest)], *sinks[: len(nearest)], *read[len(nearest) :]
    kinds = ((each, document.kind_at(each, is_input=False)) for each in found if each)
    return next((source for source, kind in kinds if kind is not ANY and kind.fits(port.kind)), None)
