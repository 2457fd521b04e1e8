"""Compound edits to the graph, such as paste and duplicate. Each edit returns a new document.

An edit that takes a `Scope` returns the whole document. One that takes a document may be given a scope's view.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

from ...errors import FrameloomError
from ...graph.document.controls import with_controls_of
from ...graph.document.entry import Entry
from ...graph.document.group import Rect
from ...graph.document.grouping import check_own, check_room, refusal_of_link, with_members_added, with_ports_declared
from ...graph.document.model import Document, Position, free_name
from ...graph.document.scene_edits import edited_scene_of
from ...graph.document.validate import why_cyclic
from ...graph.faults import PresetError
from ...graph.formats.loading import Sources, from_table, relinked
from ...graph.formats.preset_file import MAX_BYTES, parse_table
from ...graph.formats.saving import nodes_as_text
from ...graph.nodes.node import NODE_TYPES, Node, node_types
from ...graph.nodes.params import quoted
from ...graph.nodes.ports import Kind, Socket
from ...graph.nodes.traits import Role
from ..layout.backdrops import MARGIN, around, bounds_of
from ..layout.placement import shapes_of
from ..layout.scope import Scope

_LONGEST_NAME = 80


def dissolved(document: Document, node_ids: Collection[str]) -> Document:
    """Removes nodes and reconnects around them: their readers get what the nodes would pass through if bypassed."""

    def source_of(port: Socket | None) -> Socket | None:
        for _ in node_ids:
            if port and port.node in node_ids:
                entry = document.nodes[port.node]
                output = entry.node_type.outputs.get(port.port) if entry.node_type else None
                port = entry.inputs.get(output.like.name) if output and output.like else None
        return port

    nodes = {}
    for node_id, entry in document.nodes.items():
        inputs = {port: source_of(source) or source for port, source in entry.inputs.items()}
        nodes[node_id] = entry if inputs == entry.inputs else replace(entry, inputs=inputs)
    return replace(document, nodes=nodes).without_nodes(node_ids)


def deleted(document: Document, node_ids: Collection[str]) -> Document:
    """Removes nodes and their wires. The scene's wire is joined again, as every node that draws would lose it."""
    edits = [node_id for node_id in node_ids if edited_scene_of(document.nodes[node_id].node_type)]
    return dissolved(document, edits).without_nodes(node_ids)


def copied(scope: Scope, node_ids: Collection[str]) -> str:
    """Returns the given nodes, with all that is inside them and the wires among them, as TOML for the clipboard."""
    return nodes_as_text(_piece(scope, node_ids))


def pasted(scope: Scope, text: str, corner: Position, folder: Path) -> tuple[Document, list[str]]:
    """Adds the nodes in `text` with their top left at `corner`, and returns the document and the new nodes' ids.

    The text of any preset will do. Relative paths in it are resolved against `folder`.
    """
    if len(text) > MAX_BYTES:
        raise FrameloomError(f"The clipboard is over the limit of {MAX_BYTES // 10**6} MB for a preset.")
    try:
        piece = from_table(parse_table(text, ""), folder, "", Sources())
    except PresetError as error:
        raise FrameloomError(f"The clipboard holds no nodes: {error.faults[0]}") from error
    if not Scope(piece).members:
        raise FrameloomError("The clipboard holds no nodes. They are tables, as in [nodes.tape].")
    return _joined(scope, piece, corner)


def duplicated(scope: Scope, node_ids: Collection[str]) -> tuple[Document, list[str]]:
    """Adds copies of nodes below the originals, with the same inputs. Returns the document and the copies' ids."""
    left, top, _, height = bounds_of(scope.view, node_ids, shapes_of(scope.view))
    piece = _piece(scope, node_ids)
    nodes = {name: replace(entry, inputs=scope.document.nodes[name].inputs) for name, entry in piece.nodes.items()}
    return _joined(scope, replace(piece, nodes=nodes), (left, top + height + MARGIN))


def _piece(scope: Scope, node_ids: Collection[str]) -> Document:
    """A document of only these nodes and what is inside them. Its groups keep their ports."""
    document = scope.document.with_positions({node_id: scope.view.positions[node_id] for node_id in node_ids})
    document = with_ports_declared(document, [node_id for node_id in node_ids if node_id in document.groups])
    return document.without_nodes(document.nodes.keys() - set(document.with_members(node_ids)))


def _joined(scope: Scope, piece: Document, corner: Position) -> tuple[Document, list[str]]:
    """Merges the nodes of `piece` into the document, renaming those whose ids clash. Returns the outermost ids too.

    A graph has one input node and one output node, so the document's own take the place of those in `piece`. The
    controls of the preset that it came from join the document's.
    """
    document, view = scope.document, Scope(piece).view
    names = {
        new: old[0]
        for role in (Role.INPUT, Role.OUTPUT)
        if (old := document.ids_of(role))
        for new in piece.ids_of(role)
    }
    fresh = [node_id for node_id in piece.nodes if node_id not in names and node_id != piece.controls_id]
    outermost, shared = [node_id for node_id in fresh if node_id in view.nodes], set(names)
    if not outermost:
        raise FrameloomError("A graph has only one input node and one output node.")
    taken = {*document.nodes, *piece.nodes}
    for node_id in fresh:
        if node_id in document.nodes and not piece.link_around(node_id):  # a linked node follows its group
            names[node_id] = free_name(re.sub(r"_\d+$", "", node_id), taken)
            taken.add(names[node_id])
    left, top = (min(view.positions[node_id][axis] for node_id in outermost) for axis in (0, 1))
    places: dict[str, Position] = {
        node_id: (round(corner[0] + x - left), round(corner[1] + y - top))
        for node_id in outermost
        for x, y in [view.positions[node_id]]
    }
    nodes = {name: _without_members(entry, shared) for name, entry in piece.nodes.items() if name not in shared}
    places = {**{name: at for name, at in piece.positions.items() if name in nodes}, **places}
    piece = Document(nodes, positions=places).renamed(names)
    entries = {name: entry for name, entry in piece.nodes.items() if name != piece.controls_id}
    joined = with_controls_of(placed(scope, entries, piece.positions), piece)
    if not why_cyclic(document) and (cause := why_cyclic(joined)):
        raise FrameloomError(f"Nothing was pasted, as {cause}")
    return joined, [names.get(node_id, node_id) for node_id in outermost]


def _without_members(entry: Entry, node_ids: Collection[str]) -> Entry:
    if entry.group is None:
        return entry
    members = tuple(name for name in entry.group.members if name not in node_ids)
    return entry.with_group(replace(entry.group.without(node_ids), members=members))


def added(scope: Scope, type_name: str, corner: Position) -> tuple[Document, str]:
    """Adds an unwired node with its top left at `corner`, and returns the document and the node's id."""
    node_id = scope.document.free_id(type_name)
    new = Document().with_node(node_id, type_name).with_values(node_id, **NODE_TYPES[type_name].initial_values)
    return relinked(placed(scope, new.nodes, {node_id: corner})), node_id


def placed(scope: Scope, entries: Mapping[str, Entry], positions: Mapping[str, Position]) -> Document:
    """Adds new nodes to the open group, or to the top level. Raises FrameloomError if they cannot go there."""
    if scope.link:
        raise FrameloomError(refusal_of_link(scope.link))
    check_room(scope.document, len(entries))
    document, inner = scope.pinned(), Document(entries).parents
    document = replace(document, nodes={**document.nodes, **entries}).with_positions(positions)
    return with_members_added(document, scope.group_id, [node_id for node_id in entries if node_id not in inner])


def fitting_ports(kind: Kind, *, inputs: bool, name: str) -> dict[type[Node], str]:
    """Maps each node type that has an input (or an output) that fits `kind` to the name of that port.

    The port called `name` is preferred, and otherwise the first that fits.
    """
    found = {}
    for node_type in node_types():
        ports = [
            key for key, port in (node_type.inputs if inputs else node_type.outputs).items() if port.kind.fits(kind)
        ]
        if ports:
            found[node_type] = name if name in ports else ports[0]
    return found


def renamed(scope: Scope, node_id: str, typed: str) -> tuple[Document, str]:
    """Changes a node's id to the name that the user typed, and returns the document and the normalised name."""
    document = scope.document
    check_own(document, node_id)
    name = checked_name(typed, document.nodes.keys() - {node_id})
    result = document if name == node_id else scope.pinned().renamed({node_id: name})
    if len(result.nodes) < len(document.nodes):
        raise FrameloomError(f"A node inside it would take the name of another that starts with {quoted(name)}.")
    return result, name


def with_backdrop(document: Document, bounds: Rect) -> tuple[Document, str]:
    """Adds a backdrop around a rectangle, and returns the document and the backdrop's label."""
    label = free_name("Backdrop", document.backdrops)
    return with_backdrop_at(document, label, around(bounds)), label


def with_backdrop_at(document: Document, label: str, rect: Rect | None) -> Document:
    """Sets a backdrop's rectangle, or removes the backdrop if `rect` is None."""
    backdrops = {**document.backdrops, label: rect}
    return replace(document, backdrops={name: place for name, place in backdrops.items() if place})


def relabelled(document: Document, label: str, typed: str) -> Document:
    """Changes a backdrop's label to the name that the user typed."""
    name = checked_name(typed, document.backdrops.keys() - {label})
    return replace(document, backdrops={name if old == label else old: at for old, at in document.backdrops.items()})


def checked_name(typed: str, taken: Collection[str]) -> str:
    """Returns a typed name with its whitespace normalised. Raises FrameloomError if it is invalid or taken."""
    name = " ".join(typed.split())
    if not (0 < len(name) <= _LONGEST_NAME and name.isprintable()):
        raise FrameloomError(f"A name has from 1 to {_LONGEST_NAME} printable characters.")
    if name in taken:
        raise FrameloomError(f"The name {quoted(name)} is taken.")
    return name
