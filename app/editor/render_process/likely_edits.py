"""Guesses the edits that a user will make next, so that their pipelines can be built in advance."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from ...graph.document.entry import Entry
from ...graph.document.model import Document
from ...graph.document.validate import why_no_bypass
from ...graph.formats.presets import with_setting
from ...graph.nodes.contracts.scene import SCENE
from ...graph.nodes.ports import Socket
from ...graph.nodes.traits import Role
from ...plugins.origins import origin_of


def toggles(document: Document, node_ids: Collection[str]) -> Iterator[Document]:
    """Yields the document with each of these nodes or groups bypassed in turn, or restored if it is bypassed."""
    for node_id in node_ids:
        entry, members = document.nodes[node_id], document.with_members([node_id])
        if not (why_no_bypass(entry) or any(_gives_scene(document.nodes[member]) for member in members)):
            yield document.with_bypass(node_id, not entry.bypass)


def cuts(document: Document, node_ids: Collection[str]) -> Iterator[Document]:
    """Yields the document without each wire in turn that ends at an optional input of one of these nodes."""
    for node_id in node_ids:
        entry = document.nodes[node_id]
        ports = entry.node_type.inputs if entry.node_type else {}
        for name in entry.inputs:
            if name in ports and ports[name].optional and not _gives_scene(entry):
                yield document.without_wire(Socket(node_id, name))


def day_and_night(document: Document, drawn: Collection[str]) -> Iterator[Document]:
    """Yields the document at midnight and at noon, if a sun is among the `drawn` nodes. Dusk changes its shaders."""
    for node_id in document.ids_of(Role.SUN):
        if node_id in drawn:
            yield from (with_setting(document, f"{node_id}.hour", hour) for hour in (0, 12))


def is_safe_to_try(entry: Entry) -> bool:
    """Whether a node that is not being drawn may be compiled unasked.

    Loading a file or working on a scene can take seconds, and a user's code may be bypassed because it crashes.
    """
    node_type = entry.node_type
    if node_type is None or origin_of(node_type) or entry.files or _gives_scene(entry):
        return False
    reads_scene = any(port.kind is SCENE for port in node_type.inputs.values())
    return not (reads_scene or any(spec.is_code for spec in node_type.params.values()))


def _gives_scene(entry: Entry) -> bool:
    """Whether a node makes or changes a scene, so that compiling with or without it packs another one."""
    return entry.node_type is not None and any(port.kind is SCENE for port in entry.node_type.outputs.values())
