"""Joins a finish to a frame's scene passes, and separates the two again.

A finish is a preset's post-processing chain, which starts at an input node. A file that holds only a finish, with that
node unwired, is a "bare" finish. On loading, it is wired to the scene passes of another preset. The
names in this module call those passes the "frame", after the [frame] table that sets their values.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from ...errors import suggest
from ..document.controls import with_controls_of
from ..document.entry import Entry, omit
from ..document.hierarchy import inlined
from ..document.model import Document, free_name
from ..faults import Fault
from ..nodes.traits import Role
from .frames import STAGES, frame_ids, frame_nodes, frame_preset


def is_bare_finish(document: Document) -> bool:
    """Returns whether the document has exactly one input node, and nothing is wired into that node."""
    entries = [document.nodes[node_id] for node_id in document.ids_of(Role.INPUT)]
    return len(entries) == 1 and not entries[0].inputs and "inputs" not in entries[0].values


def in_frame(finish: Document, changes: Mapping[str, Entry]) -> Document:
    """Returns a bare finish with the scene passes of its `frame` added and wired to its input node.

    `changes` overrides the values and the bypass of those passes, by their ids in that frame. A pass whose id the
    finish already uses is renamed.
    """
    frame, preset = frame_nodes(finish.frame), frame_preset(finish.frame)
    fed = preset.nodes[preset.ids_of(Role.INPUT)[0]]
    names = {name: finish.free_id(f"frame_{name}") if name in finish.nodes else name for name in frame}
    nodes = {}
    for name, entry in frame.items():
        if change := changes.get(name):
            entry = replace(entry, values={**entry.values, **change.values}, bypass=change.bypass)
        nodes[names[name]] = entry.renamed(names.__getitem__)
    (input_id,) = finish.ids_of(Role.INPUT)
    nodes |= {**finish.nodes, input_id: replace(finish.nodes[input_id], inputs=fed.renamed(names.__getitem__).inputs)}
    unknown = [
        Fault(f"the frame has no such node. {suggest(name, frame)}", key=f"frame.{name}", blocks=False)
        for name in changes
        if name not in frame
    ]
    borrowed = {node_id: name for name, node_id in names.items()}
    return replace(finish, nodes=nodes, borrowed=borrowed, file_faults=(*finish.file_faults, *unknown))


def split(document: Document) -> tuple[Document, dict[str, Entry]] | None:
    """Undoes `in_frame`, and returns the bare finish and the entries of the scene passes.

    Returns None if the document did not come from a bare finish, or if its scene passes have been removed or rewired,
    which only a file that holds the whole graph can record.
    """
    if not document.borrowed or not all(node_id in document.nodes for node_id in document.borrowed):
        return None
    finish, changes = _parts(document, document.borrowed)
    rebuilt = in_frame(finish, changes) if is_bare_finish(finish) else finish
    return (finish, changes) if wiring_of(rebuilt) == wiring_of(document) else None


def as_finish(document: Document) -> Document | None:
    """Returns the document's finish wired to the frame that is most like its own, or None if it has no finish.

    Scene passes that have the id and the type of one of that frame's keep their values.
    """
    inputs = document.ids_of(Role.INPUT)
    if len(inputs) != 1:
        return None
    document = document if document.borrowed else replace(document, frame=nearest_frame(document))
    frame = frame_nodes(document.frame)
    before = frame_ids(document)
    finish, changes = _parts(document, {node_id: document.borrowed.get(node_id, node_id) for node_id in before})
    fitting = {name: entry for name, entry in changes.items() if name in frame and entry.type == frame[name].type}
    if not is_bare_finish(finish):
        return None
    fitting = {name: _with_defaults_written(entry, frame[name]) for name, entry in fitting.items()}
    framed = with_controls_of(replace(in_frame(finish, fitting), budget=document.budget), document)
    return replace(framed, budget=framed.without_nodes(document.nodes.keys() - framed.nodes.keys()).budget)


def _with_defaults_written(entry: Entry, shipped: Entry) -> Entry:
    """An entry with its default for each parameter that a frame sets, so that the frame's value does not replace it."""
    if entry.group or not entry.node:
        return replace(entry, values={}) if entry.group else entry
    defaults = {key: entry.node.params[key].default for key in shipped.values if key in entry.node.params}
    return replace(entry, values={**defaults, **entry.values})


def nearest_frame(document: Document) -> str:
    """The name of the frame, of those that a finish is usually drawn in, whose wires differ least from a document's."""

    def wires(nodes: Mapping[str, Entry]) -> set[object]:
        return {(node_id, *wire) for node_id, entry in nodes.items() for wire in entry.inputs.items()}

    flat = inlined(document)
    own = wires({node_id: flat.nodes[node_id] for node_id in frame_ids(flat)})
    return min(("", *STAGES), key=lambda name: len(own ^ wires(frame_nodes(name))))


def reframed(document: Document, name: str) -> Document | None:
    """Returns a finish in another frame, or None if `split` cannot separate it from its own.

    The scene, and any other value that was set apart from the old frame's, go to the new frame's node of the same id.
    """
    if (parts := split(document)) is None:
        return None
    (finish, entries), old, new = parts, frame_nodes(document.frame), frame_nodes(name)
    changes = {}
    for node_id in entries.keys() & new.keys():
        entry, shipped = entries[node_id], old[node_id].values
        values = {key: value for key, value in entry.values.items() if key not in shipped or value != shipped[key]}
        if entry.node and entry.traits.role is Role.SCENE:
            values["source"] = entry.node.value_of("source")
        changes[node_id] = replace(entry, values=values if entry.type == new[node_id].type else {})
    finish = replace(finish, frame=name, positions=omit(finish.positions, document.borrowed))
    framed = with_controls_of(replace(in_frame(finish, changes), budget=document.budget), document)
    return replace(framed, budget=framed.without_nodes(document.nodes.keys() - framed.nodes.keys()).budget)


def with_finish(document: Document, finish: Document) -> Document:
    """Returns the document with everything after its one input node replaced by a bare finish."""
    (input_id,), (their_input,) = document.ids_of(Role.INPUT), finish.ids_of(Role.INPUT)
    kept = document.without_nodes(document.nodes.keys() - frame_ids(document) - {input_id})
    taken = {*kept.nodes, *finish.nodes}
    names = {node_id: free_name(node_id, taken) for node_id in finish.nodes.keys() & kept.nodes.keys()}
    names = {node_id: name for node_id, name in names.items() if not finish.link_around(node_id)}  # those follow
    nodes = {**finish.renamed({**names, their_input: input_id}).nodes, input_id: kept.nodes[input_id]}
    joined = replace(kept, nodes={**kept.nodes, **nodes}, seed=finish.seed, first_frame=finish.first_frame)
    return with_controls_of(joined, document.without_nodes(document.nodes.keys() - {*kept.nodes, document.controls_id}))


def as_frame(document: Document) -> Document:
    """Returns the document with its frame's scene passes made its own, so that saving writes the whole graph."""
    return replace(document, borrowed={}, frame="", frame_follows_scene=False)


def _parts(document: Document, frame_ids: Mapping[str, str]) -> tuple[Document, dict[str, Entry]]:
    """Splits a document into its finish and the entries of its scene passes.

    `frame_ids` maps the id of each scene pass in the document to the id under which it is returned.
    """
    finish = replace(document.without_nodes(frame_ids), borrowed={}, positions=document.positions)
    return finish, {name: document.nodes[node_id] for node_id, name in frame_ids.items()}


def wiring_of(document: Document) -> dict[str, object]:
    """All that a [frame] table cannot set: each node's type and wires, and each group's members and controls."""
    return {
        node_id: (entry.type, entry.inputs, group and (set(group.members), group.controls, group.backdrops))
        for node_id, entry in document.nodes.items()
        if not ((group := entry.group) and group.is_preset)
    }
