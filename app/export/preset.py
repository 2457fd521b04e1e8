"""Exports a finish as a self-contained TOML file."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from ..errors import FrameloomError
from ..graph.document.entry import Entry
from ..graph.document.grouping import made_local
from ..graph.document.model import About, Document
from ..graph.formats.finish import as_finish, split
from ..graph.formats.links import own_links
from ..graph.formats.preset_file import MAX_BYTES
from ..graph.formats.saving import dumps
from .plugins import note_on_plugins


def export_preset(document: Document) -> str:
    """Returns the document's finish as TOML in the long form, with every value written out and every file embedded.

    Linked groups become part of the preset. The scene, the plate, the recorded look and [about] are left out.
    """
    framed = as_finish(document)
    parts = split(framed) if framed else None
    if parts is None:
        raise FrameloomError("there is no finish to export: a finish starts at an input node.")
    finish = parts[0]
    while linked := [group_id for group_id in own_links(finish) if group_id in finish.groups]:
        finish = made_local(finish, linked[0])
    positions = {node_id: position for node_id, position in finish.positions.items() if node_id in finish.nodes}
    nodes = {node_id: _self_contained(finish, node_id) for node_id in finish.nodes}
    bare = replace(finish, nodes=nodes, positions=positions, look=None, about=About(), text="", origin="")
    text = dumps(bare, Path())
    text = note_on_plugins(finish) + text
    if len(text.encode()) > MAX_BYTES:
        raise FrameloomError(
            f"with its files inside it, this preset would be over the limit of {MAX_BYTES // 10**6} MB."
        )
    return text


def _self_contained(finish: Document, node_id: str) -> Entry:
    """Returns a node's entry with its default values filled in and its files embedded."""
    entry = finish.nodes[node_id]
    if entry.group:
        return entry
    values = {**finish.with_node(node_id, entry.type.lower()).nodes[node_id].values, **entry.values}
    try:
        values |= entry.node.embedded_values() if entry.node else {}
    except ValueError as error:
        raise FrameloomError(f"{node_id} {error}") from error
    return replace(entry, values={key: value for key, value in values.items() if value is not None})
