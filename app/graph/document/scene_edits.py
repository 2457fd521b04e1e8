"""The chain of nodes that take a scene and give a changed one, between the scene node and all its readers."""

from __future__ import annotations

from dataclasses import replace

from ...errors import FrameloomError
from ..nodes.contracts.scene import SCENE
from ..nodes.node import Node
from ..nodes.ports import Output, Socket
from ..nodes.traits import Role
from .grouping import refusal_of_link, with_members_added
from .model import Document


def edited_scene_of(node_type: type[Node] | None) -> Output | None:
    """The output at which a node type gives a changed scene, or None if it edits no scene."""
    outputs = node_type.outputs.values() if node_type and not node_type.traits.is_wiring else ()
    return next((port for port in outputs if port.like and port.kind is SCENE), None)


def scene_chain(document: Document) -> list[Socket]:
    """The scene node's output and that of each edit after it, in order. Empty if the document has no scene node.

    Of several scenes or branches, it follows the first that reaches the output.
    """
    drawn = document.upstream(document.ids_of(Role.OUTPUT)) or set(document.nodes)
    scenes = sorted(document.ids_of(Role.SCENE), key=lambda node_id: node_id not in drawn)
    chain = [Socket(node_id, "scene") for node_id in scenes[:1]]
    for source in chain:
        onward = (each for each in _edits_after(document, source) if each.node in drawn and each not in chain)
        chain += list(onward)[:1]
    return chain


def edits_of_type(document: Document, type_name: str) -> dict[str, Node]:
    """The nodes of one type in the chain, by id and in order."""
    entries = ((port.node, document.nodes[port.node]) for port in scene_chain(document))
    return {node_id: entry.node for node_id, entry in entries if entry.node and entry.node.type_name == type_name}


def _edits_after(document: Document, source: Socket) -> list[Socket]:
    """The outputs of the edits that read a scene, directly or through reroute points."""
    sources, found = [source], []
    for each in sources:
        for reader in document.readers_of(each):
            entry = document.nodes[reader.node]
            if (port := edited_scene_of(entry.node_type)) and port.like and port.like.name == reader.port:
                found.append(Socket(reader.node, port.name))
            elif entry.traits.is_wiring and entry.node_type:
                sources += {Socket(reader.node, name) for name in entry.node_type.outputs}.difference(sources)
    return found


def end_of_chain(document: Document) -> tuple[Socket, str | None]:
    """The output that a new edit reads, and the group that it joins, if any. Raises FrameloomError if there is none."""
    if not (chain := scene_chain(document)):
        raise FrameloomError("This preset draws no scene, so there is none to edit.")
    source = chain[-1]
    link = document.link_around(source.node)
    if link and any(link in document.around(reader.node) for reader in document.readers_of(source)):
        raise FrameloomError(refusal_of_link(link))
    return source, document.parents.get(link or source.node)


def with_edit_wired(document: Document, node_id: str) -> Document:
    """Wires a loose, top-level edit into the end of the chain, for every reader, and moves it to that group."""
    port = edited_scene_of(document.nodes[node_id].node_type)
    if port is None or port.like is None:
        raise FrameloomError(f"A {document.nodes[node_id].type} node does not take a scene and give a changed one.")
    (source, level), result = end_of_chain(document), Socket(node_id, port.name)
    for reader in document.readers_of(source):
        document = document.with_wire(result, reader)
    document = with_members_added(document.with_wire(source, Socket(node_id, port.like.name)), level, [node_id])
    for group_id in document.around(node_id):
        group = document.groups[group_id]
        outputs = {name: result if behind == source else behind for name, behind in group.outputs.items()}
        document = document.with_entry(group_id, document.nodes[group_id].with_group(replace(group, outputs=outputs)))
    return document
