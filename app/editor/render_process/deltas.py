"""Delta encoding of documents: only changed nodes are sent, so that an edit costs the same in a graph of any size."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from ...graph.document.entry import Entry
from ...graph.document.model import Document

# The document without its nodes, and the nodes by id, with None for each that is unchanged.
Delta = tuple[Document, dict[str, Entry | None]]


class DeltaCodec:
    """Encodes or decodes each document relative to the previous one. Each end of a connection has its own codec."""

    def __init__(self) -> None:
        self._nodes: Mapping[str, Entry] = {}

    def encode(self, document: Document) -> Delta:
        before, self._nodes = self._nodes, document.nodes
        changes = {node_id: None if before.get(node_id) is entry else entry for node_id, entry in self._nodes.items()}
        return replace(document, nodes={}), changes

    def decode(self, delta: Delta) -> Document:
        self._nodes = {node_id: entry or self._nodes[node_id] for node_id, entry in delta[1].items()}
        return replace(delta[0], nodes=self._nodes)
