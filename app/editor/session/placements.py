"""Follows a node's picture through the later nodes that move it, to where it is in the viewport."""

from __future__ import annotations

import numpy as np

from ...graph.document.drawn import as_drawn
from ...graph.document.model import Document
from ...graph.nodes.traits import Role
from ...scene.model import Floats


def placement_of(document: Document, node_id: str, shown: str | None, time: float, aspect: float) -> Floats:
    """The product of each `Node.placement` from a node's result to that of the node `shown`, or else of the output.

    Where several paths lead there it takes the shortest, and where none does it is the identity.
    """
    drawn = as_drawn(document)
    queue = [shown] if shown and shown in drawn.nodes else [*drawn.ids_of(Role.OUTPUT)][:1]
    found = dict.fromkeys(queue, np.eye(3))
    for name in queue:
        if name == node_id:
            return found[name]
        entry = drawn.nodes[name]
        own = entry.node.at(time).placement(aspect) if entry.node and not entry.bypass else None
        for source in entry.inputs.values():
            if source.node in drawn.nodes and source.node not in found:
                found[source.node] = found[name] if own is None else found[name] @ own
                queue.append(source.node)
    return np.eye(3)
