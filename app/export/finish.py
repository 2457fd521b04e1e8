"""Finds what of a document an export of its finish covers."""

from __future__ import annotations

from ..graph.compiler.resolve import Graph, resolve
from ..graph.document.model import Document
from ..graph.formats.frames import STUDIO, frame_ids, frame_nodes
from ..graph.formats.presets import input_of
from ..graph.nodes.resources import External
from ..graph.nodes.settings import Settings
from ..graph.nodes.traits import Role


def finish_graph(document: Document) -> Graph:
    """The nodes that are drawn from the input node to the output, at the document's time. It reads no file."""
    input_of(document)
    return resolve(document, Settings(feeds={"color": External("color", "rgba16float", (1, 1), True)}))


def note_on_keyframes(document: Document) -> str:
    """A sentence that names the finish's keyframes, which a LUT or a CDL cannot hold. Empty if it has none."""
    finish = document.upstream(document.ids_of(Role.OUTPUT)) - frame_ids(document)
    if keyed := [str(param) for param in document.tracks() if param.node in finish]:
        return (
            f"the keyframes of {', '.join(keyed)} are left out: the export holds their values at {document.time:g} s."
        )
    return ""


def note_on_scene_nodes(document: Document) -> str:
    """A sentence that names the nodes added before the input node, which may be mistaken for part of the finish."""
    added = frame_ids(document) - {*document.borrowed, *frame_nodes(STUDIO)}
    if names := [name for name, entry in document.nodes.items() if name in added and not entry.traits.is_wiring]:
        return f"an export starts at the input node, so it leaves out {', '.join(names[:12])}{'…' * (len(names) > 12)}."
    return ""
