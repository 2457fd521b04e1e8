"""Adds nodes to a chain for commands that act on the document as a whole, and not at a place on the canvas."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from ...errors import FrameloomError
from ...graph.document.model import Document
from ...graph.nodes.node import NODE_TYPES, node_types
from ...graph.nodes.ports import Socket
from ...graph.nodes.traits import Categories, Role
from ..layout.scope import Scope
from .edits import placed
from .splicing import inserted, place_for


def wired_output(document: Document) -> str:
    """The id of the output node. Raises FrameloomError unless a picture is wired to it."""
    outputs = [node_id for node_id in document.ids_of(Role.OUTPUT) if "color" in document.nodes[node_id].inputs]
    if not outputs:
        raise FrameloomError("no picture is wired to an output node.")
    return outputs[0]


def end_of_grade(document: Document, type_name: str) -> str:
    """The id of the node that a new grade node goes before: the output, or the captions and bars that lead to it."""
    sink = place_for(document, NODE_TYPES[type_name]())
    return sink.node if sink else wired_output(document)


def with_node_before(document: Document, node_id: str, type_name: str, reader: str) -> Document:
    """Adds a node to the colour wire into `reader`, at that node's level of the canvas."""
    level = document.parents.get(reader)
    scope = Scope(document, level)
    document = placed(scope, Document().with_node(node_id, type_name).nodes, {node_id: scope.view.positions[reader]})
    scope = Scope(document, level)
    view = inserted(scope.view, node_id, Socket(reader, "color")) if "color" in document.nodes[reader].inputs else None
    if view is None:
        raise FrameloomError(f"no picture arrives at {reader}.")
    return scope.written(view)


def grade_files() -> dict[str, tuple[str, str]]:
    """The type of grade node that applies each kind of file, such as a LUT, and its parameter for it. By suffix."""
    return {
        suffix: (node_type.type_name, name)
        for node_type in node_types()
        if node_type.traits.category == Categories.GRADE
        for name, spec in node_type.params.items()
        for suffix in spec.suffixes
    }


def with_grade_file(document: Document, path: Path, selection: Sequence[str]) -> tuple[Document, str]:
    """Gives one of the `grade_files` to a selected node of its type, or else to a new one at the end of the grade.

    Returns the document and that node's id.
    """
    type_name, param = grade_files()[path.suffix.lower()]
    node_id = next((name for name in reversed(selection) if document.nodes[name].type.lower() == type_name), None)
    if node_id is None:
        node_id = document.free_id(type_name)
        document = with_node_before(document, node_id, type_name, end_of_grade(document, type_name))
    return document.with_values(node_id, **{param: str(path.absolute())}), node_id
