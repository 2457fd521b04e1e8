"""Names an edit by what it changed, for the Undo and Redo commands."""

from __future__ import annotations

from collections.abc import Collection

from ...graph.document.model import Document
from ...graph.nodes.keyframes import KEYFRAMES


def name_of_step(before: Document, after: Document) -> str:
    """Returns a few words, such as "Add bloom", or "" for an edit that has no short name."""
    old, new = before.nodes, after.nodes
    added, removed = _outermost(after, new.keys() - old.keys()), _outermost(before, old.keys() - new.keys())
    if added and removed:
        return "Replace Nodes"
    if added or removed:
        return f"{'Add' if added else 'Remove'} {_counted(added or removed)}"
    changed = [name for name in new if old[name] != new[name]]
    if any(old[name].inputs != new[name].inputs for name in changed):
        return "Rewire"
    if bypassed := [name for name in changed if old[name].bypass != new[name].bypass]:
        return f"{'Bypass' if new[bypassed[0]].bypass else 'Enable'} {_counted(bypassed)}"
    for name in sorted(changed, key=lambda name: (name not in after.groups, len(after.around(name))))[:1]:
        was, now = old[name].values, new[name].values  # a control's group comes first, before all that it drives
        keys = [key for key in {**was, **now} if was.get(key) != now.get(key)]
        node_type = new[name].node_type
        spec = node_type.params.get(keys[0]) if node_type and len(keys) == 1 else None
        return f"Change {spec.labelled(keys[0])}" if spec else "Change Keys" if KEYFRAMES in keys else f"Change {name}"
    return "Move Nodes" if before.positions != after.positions else ""


def _outermost(document: Document, node_ids: Collection[str]) -> list[str]:
    return [name for name in node_ids if document.parents.get(name) not in node_ids]


def _counted(node_ids: list[str]) -> str:
    return node_ids[0] if len(node_ids) == 1 else f"{len(node_ids)} Nodes"
