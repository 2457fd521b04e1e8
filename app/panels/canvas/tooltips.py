"""The words that describe a node or a port on the canvas. They are plain text."""

from __future__ import annotations

from collections.abc import Sequence

from ...editor.layout.scope import Scope
from ...graph.nodes.ports import Port, Socket
from .sockets import is_mask

_STATES = {
    "skipped": "This node is skipped, as its colour has been tone mapped already by a node from another preset.",
    "bypassed": "This node is bypassed. M turns it on again.",
    "unused": "This node is unused, as no wire leads from it to the output.",
}
_MOST_PROBLEMS = 8


def about_node(scope: Scope, node_id: str, state: str, problems: Sequence[str]) -> str:
    """A node's title, id and type, then its problems or its state, and then its description."""
    entry, lines = scope.view.nodes[node_id], [scope.title_of(node_id)]
    if node_id in scope.document.nodes:
        lines.append(f"id: {node_id}, type: {entry.type}")
    lines += [
        *problems[:_MOST_PROBLEMS],
        _STATES.get(state, ""),
        entry.node_type.description() if entry.node_type else "",
    ]
    return "\n".join(filter(None, lines))


def about_port(name: Socket, port: Port | None) -> str:
    """A port's name, as a preset's file writes it, its kind and its description."""
    if port is None:
        return f"{name}: there is no such port."
    return f"{name}: {'mask' if is_mask(port.kind) else port.kind.name}. {port.doc or port.kind.doc}".strip()
