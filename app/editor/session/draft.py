"""A node that the inspector shows before it exists, so that merely looking at something adds nothing to the preset."""

from __future__ import annotations

from collections.abc import Callable

from ...graph.document.model import Document


class Draft:
    """A node that `add` puts into a document. The first edit of one of its values does that, in the same undo step."""

    def __init__(self, node_id: str, add: Callable[[Document], Document]) -> None:
        self.node_id, self._add = node_id, add
        self._last: tuple[Document, Document] | None = None

    def within(self, document: Document) -> Document:
        """Returns the document with the node in it. Raises FrameloomError if it cannot be added."""
        if self.node_id in document.nodes:
            return document
        if self._last is None or self._last[0] is not document:
            self._last = document, self._add(document)
        return self._last[1]
