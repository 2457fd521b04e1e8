"""Delta encoding of documents: only changed nodes are sent, so that an edit costs the same in a graph of any size."""

from __future__ import annotations

from dataclasses import replace

from ...graph.document.entry import Entry
from ...graph.document.model import Document

# The document without its nodes, and the nodes by id, with None for each that is unchanged. None stands for the
# same document as before, which keeps what it has cached.
Delta = tuple[Document, dict[str, Entry | None]] | None


class DeltaCodec:
    """Encodes or decodes each document relative to the previous one. Each end of a connection has its own codec."""

    def __init__(self) -> None:
        self._last = Document()

    def encode(self, document: Document) -> Delta:
        if document is self._last:
            return None
        before, self._last = self._last.nodes, document
        changes = {name: None if before.get(name) is entry else entry for name, entry in document.nodes.items()}
        return replace(document, nodes={}), changes

    def decode(self, delta: Delta) -> Document:
        if delta:
            nodes = {name: entry or self._last.nodes[name] for name, entry in delta[1].items()}
            self._last = replace(delta[0], nodes=nodes)
        return self._last
