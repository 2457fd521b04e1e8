"""Writes the ASC CDL nodes of a finish as a .cc, .ccc, .cdl or .edl file."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, runtime_checkable

from ..errors import FrameloomError, suggest
from ..graph.document.model import Document
from ..graph.formats.presets import input_of
from ..graph.nodes.ports import Socket
from ..graph.nodes.settings import Settings
from ..graph.nodes.traits import Role
from ..media.cdl import Correction, format_edl, format_xml
from ..media.timecode import Clock
from ..runtime.source import rate_of, timeline_of
from .finish import finish_graph

HOLDS_ONE = (".cc", ".edl")  # the formats that have room for a single correction

_ENCODINGS = {"srgb": "the sRGB curve", "linear": "linear light", "log": "the ACEScct curve"}


@runtime_checkable
class CdlNode(Protocol):
    """A node whose whole effect is one ASC CDL."""

    space: str
    style: str

    def correction(self) -> Correction: ...


@dataclass(frozen=True)
class CdlExport:
    """The nodes that go into a CDL file, and what the file cannot hold."""

    nodes: dict[str, CdlNode]  # by id, in the order in which they are applied
    losses: tuple[str, ...]  # sentences


def cdl_nodes(document: Document) -> dict[str, CdlNode]:
    """The CDL nodes that the finish applies, by id and in order. Raises FrameloomError if there is none."""
    nodes = {node_id: node for node_id, node in finish_graph(document).nodes.items() if isinstance(node, CdlNode)}
    if not nodes:
        raise FrameloomError("there is no cdl node in the finish to export. A .cube LUT can hold any grade.")
    return dict(nodes)


def plan_cdl(document: Document, suffix: str, only: str | None = None) -> CdlExport:
    """Chooses the node `only`, or else every CDL node. Raises FrameloomError if the format cannot take them."""
    graph, nodes = finish_graph(document), cdl_nodes(document)
    if only is not None:
        if only not in nodes:
            raise FrameloomError(f"the finish applies no cdl node '{only[:80]}'. {suggest(only, nodes)}")
        nodes = {only: nodes[only]}
    if len(nodes) > 1 and suffix in HOLDS_ONE:
        raise FrameloomError(
            f"a {suffix} file holds one correction. Choose a node of {', '.join(nodes)}, or write a .ccc or a .cdl."
        )
    others = [
        node_id
        for node_id, node in graph.nodes.items()
        if node_id not in nodes and node.traits.role not in (Role.INPUT, Role.OUTPUT) and not node.is_identity()
    ]
    losses = [f"the file holds only {', '.join(nodes)}, and leaves out {', '.join(others)}."] if others else []
    losses += [f"the mask of {name} is left out." for name in nodes if Socket(name, "mask") in graph.wires]
    if len(nodes) > 1:
        losses.append("other programs apply one correction of a file at a time, so chain them there in this order.")
    return CdlExport(nodes, tuple(losses))


def cdl_text(document: Document, export: CdlExport, suffix: str) -> str:
    """Returns the file's text. An EDL has one event, which spans the plate's frames."""
    corrections = {node_id: node.correction() for node_id, node in export.nodes.items()}
    if suffix != ".edl":
        return format_xml(suffix, corrections, {node_id: _described(node) for node_id, node in export.nodes.items()})
    ((node_id, correction),) = corrections.items()
    plate = Path(document.nodes[input_of(document)].values.get("plate") or node_id).name
    timeline = timeline_of(document, Settings())
    clock, frames = (timeline.clock, timeline.frames) if timeline else (Clock(rate_of(document, Settings())), range(1))
    return format_edl(correction, document.name or node_id, plate, clock, frames)


def _described(node: CdlNode) -> str:
    """Says what a correction applies to, as the CDL's own numbers do not."""
    return f"Rec. 709 primaries in {_ENCODINGS[node.space]}, {'with' if node.style == 'clamp' else 'without'} clamping."
