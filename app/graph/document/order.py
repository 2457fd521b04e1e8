"""Orders a document's nodes along their wires, and finds cycles."""

from __future__ import annotations

from graphlib import CycleError, TopologicalSorter

from .model import Document


def in_order(document: Document, node_ids: set[str]) -> list[str]:
    """Sorts these nodes topologically, each after those that feed it. Raises CycleError if they form a cycle."""
    sources = {
        node_id: [source.node for source in entry.inputs.values() if source.node in node_ids]
        for node_id, entry in document.nodes.items()
        if node_id in node_ids
    }
    return list(TopologicalSorter(sources).static_order())


def find_cycle(document: Document) -> list[str]:
    """The ids of the nodes around one cycle, with the first repeated at the end, or none if there is no cycle."""
    try:
        in_order(document, set(document.nodes))
    except CycleError as error:
        return list(error.args[1])
    return []
