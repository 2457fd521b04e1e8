"""Joins a finish to the standard scene passes, and separates the two again.

A finish is a preset's post-processing chain, which starts at an input node. A file that holds only a finish, with that
node unwired, is a "bare" finish. On loading, it is wired to the scene passes of the shipped preset `standard`. The
names in this module call those passes the "frame", after the [frame] table that sets their values.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import cache

from ...errors import suggest
from ...paths import PRESETS
from ..document.controls import with_controls_of
from ..document.entry import Entry, omit
from ..document.hierarchy import inlined
from ..document.model import Document, free_name
from ..faults import Fault
from ..nodes.traits import Role
from .group_tables import with_local_groups
from .preset_file import document_of, parse_table, read_text


@cache
def standard() -> Document:
    """Returns the shipped preset `standard`, whose scene passes feed every bare finish."""
    table = parse_table(read_text(PRESETS / "standard.toml"), "standard")
    return inlined(with_local_groups(document_of(table, PRESETS, "standard"), table))


@cache
def frame_nodes() -> Mapping[str, Entry]:
    """Returns the scene passes of `standard`, which are the nodes before its finish, by id.

    Their quality parameters have the defaults, so that tuning `standard` for speed changes no saved finish's picture.
    """
    before = frame_ids(standard())
    return {name: _at_default_quality(entry) for name, entry in standard().nodes.items() if name in before}


def _at_default_quality(entry: Entry) -> Entry:
    tuned = [name for name, spec in entry.node.params.items() if spec.quality] if entry.node else []
    return replace(entry, values=omit(entry.values, tuned))


def is_bare_finish(document: Document) -> bool:
    """Returns whether the document has exactly one input node, and nothing is wired into that node."""
    entries = [document.nodes[node_id] for node_id in document.ids_of(Role.INPUT)]
    return len(entries) == 1 and not entries[0].inputs and "inputs" not in entries[0].values


def in_frame(finish: Document, changes: Mapping[str, Entry]) -> Document:
    """Returns a bare finish with the standard scene passes added and wired to its input node.

    `changes` overrides the values and the bypass of those passes, by their ids in `standard`. A pass whose id the
    finish already uses is renamed.
    """
    frame, fed = frame_nodes(), standard().nodes[standard().ids_of(Role.INPUT)[0]]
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
    return (finish, changes) if _wiring(rebuilt) == _wiring(document) else None


def as_finish(document: Document) -> Document | None:
    """Returns the document's finish wired to the standard scene passes, or None if it has no finish.

    Scene passes that have the id and the type of a standard one keep their values.
    """
    inputs = document.ids_of(Role.INPUT)
    if len(inputs) != 1:
        return None
    frame = frame_nodes()
    before = frame_ids(document)
    finish, changes = _parts(document, {node_id: document.borrowed.get(node_id, node_id) for node_id in before})
    fitting = {name: entry for name, entry in changes.items() if name in frame and entry.type == frame[name].type}
    if not is_bare_finish(finish):
        return None
    fitting = {name: replace(entry, values={}) if entry.group else entry for name, entry in fitting.items()}
    framed = with_controls_of(replace(in_frame(finish, fitting), budget=document.budget), document)
    return replace(framed, budget=framed.without_nodes(document.nodes.keys() - framed.nodes.keys()).budget)


def frame_ids(document: Document) -> set[str]:
    """Returns the ids of the scene passes: the nodes that are not part of the finish."""
    inputs = set(document.ids_of(Role.INPUT))
    of_scene = {node_id for node_id, entry in document.nodes.items() if entry.traits.needs_scene}
    aside = {node_id for node_id in of_scene if inputs.isdisjoint(document.upstream([node_id]))}
    found = (document.upstream(inputs) - inputs) | aside
    for group_id in sorted(document.groups, key=lambda name: -len(document.around(name))):
        members = document.groups[group_id].members
        is_of_scene = members and all(name in found or document.nodes[name].traits.is_wiring for name in members)
        if group_id in found or (is_of_scene and not found.isdisjoint(members)):
            found.update(document.with_members([group_id]))
    return found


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
    """Returns the document with the standard scene passes made its own, so that saving writes the whole graph."""
    return replace(document, borrowed={})


def _parts(document: Document, frame_ids: Mapping[str, str]) -> tuple[Document, dict[str, Entry]]:
    """Splits a document into its finish and the entries of its scene passes.

    `frame_ids` maps the id of each scene pass in the document to the id under which it is returned.
    """
    finish = replace(document.without_nodes(frame_ids), borrowed={}, positions=document.positions)
    return finish, {name: document.nodes[node_id] for node_id, name in frame_ids.items()}


def _wiring(document: Document) -> dict[str, object]:
    """All that a [frame] table cannot set: each node's type and wires, and each group's members and controls."""
    return {
        node_id: (entry.type, entry.inputs, group and (set(group.members), group.controls, group.backdrops))
        for node_id, entry in document.nodes.items()
        if not ((group := entry.group) and group.is_preset)
    }
