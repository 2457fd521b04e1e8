"""Asks a document about what feeds it (its size, frame rate and frames), and about the signal that it gives."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import TypeVar

from ..errors import FileError
from ..graph.compiler.resolve import resolve
from ..graph.document.model import Document
from ..graph.faults import Fault, PresetError
from ..graph.nodes.frame import FPS
from ..graph.nodes.node import InputNode
from ..graph.nodes.settings import Settings
from ..graph.nodes.sizes import Size
from ..graph.nodes.traits import Role
from ..media.coding import Coding
from ..media.footage import Timeline

Value = TypeVar("Value")


def source_size(document: Document, settings: Settings) -> Size | None:
    """The size of the plate or the texture that feeds the graph, if one does."""
    return _ask_input(document, lambda node: node.source_size(settings))


def rate_of(document: Document, settings: Settings) -> Fraction:
    """The frame rate that the settings or the input node ask for, or else a video plate's own, or else 60."""
    return _ask_input(document, lambda node: node.rate(settings)) or settings.fps or Fraction(FPS.default)


def timeline_of(document: Document, settings: Settings) -> Timeline | None:
    """The timeline of the video or image sequence that feeds the graph, or None if neither does."""
    return _ask_input(document, lambda node: node.timeline(settings))


def encoded_as(document: Document, settings: Settings) -> Coding | None:
    """The video signal that a node has encoded the finished picture as, or None if the picture is linear light."""
    coding = None
    for node_id, node in resolve(document, settings).nodes.items():
        try:
            coding = node.coding_after(coding)
        except FileError as error:
            raise PresetError([Fault(str(error), node_id)]) from error
    return coding


def _ask_input(document: Document, question: Callable[[InputNode], Value | None]) -> Value | None:
    for node_id in document.ids_of(Role.INPUT):
        node = document.nodes[node_id].node
        try:
            if isinstance(node, InputNode) and (answer := question(node)):
                return answer
        except FileError as error:
            raise PresetError([Fault(str(error), node_id)]) from error
    return None
