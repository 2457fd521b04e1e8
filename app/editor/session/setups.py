"""Adds nodes that are set up for the present view, such as a light that is placed about the model."""

from __future__ import annotations

from ...errors import FrameloomError
from ...graph.document.model import Document
from ...graph.document.scene_edits import edited_scene_of
from ...graph.nodes.node import Node, node_types
from ...graph.nodes.ports import Socket
from ...graph.nodes.traits import Role
from ...scene.shot import Shot
from .appending import with_node_before
from .splicing import place_for


def set_up(document: Document, node_id: str, shot: Shot | None) -> Document:
    """Gives a new node the first of its type's setups, if it has any and there is a shot to suit."""
    node_type = document.nodes[node_id].node_type
    setups = node_type.setups(shot) if node_type and shot else {}
    return document.with_values(node_id, **next(iter(setups.values()))) if setups else document


def placeable_types() -> list[type[Node]]:
    """The types of node that add something to a scene, at a position that has a handle."""
    return [each for each in node_types() if edited_scene_of(each) and each.param_with("position")]


def with_focusing_node(document: Document, shot: Shot | None) -> tuple[Document, str]:
    """Returns the document and the id of its node that has a `focus` handle, which is added to the finish if need be.

    One that is bypassed is brought back. Raises FrameloomError if there is no finish to add one to.
    """
    drawn = document.upstream(document.ids_of(Role.OUTPUT))
    found = [name for name, entry in document.nodes.items() if name in drawn and _focuses(entry.node_type)]
    if found:
        node_id = min(found, key=lambda name: document.nodes[name].bypass)
        return document.with_bypass(node_id, False), node_id
    node_type = next(filter(_focuses, node_types()))
    sink = _start_of_finish(document) or place_for(document, node_type())
    if sink is None:
        raise FrameloomError("no picture is wired to an output node.")
    node_id = document.free_id(node_type.type_name)
    return set_up(with_node_before(document, node_id, node_type.type_name, sink.node), node_id, shot), node_id


def _focuses(node_type: type[Node] | None) -> bool:
    return bool(node_type and node_type.param_with("focus"))


def _start_of_finish(document: Document) -> Socket | None:
    """The only input that reads the input node's colour. A lens goes there, before anything has moved the picture."""
    sinks = [sink for name in document.ids_of(Role.INPUT) for sink in document.readers_of(Socket(name, "color"))]
    is_open = len(sinks) == 1 and sinks[0].port == "color" and not document.link_around(sinks[0].node)
    return sinks[0] if is_open else None
