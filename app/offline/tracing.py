"""Puts a reference node in a document, in place of its live frame, and shares its path tracing among a cluster."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..cluster import Cluster
from ..errors import FrameloomError
from ..graph.document.entry import Entry
from ..graph.document.model import Document
from ..graph.nodes.contracts.lighting import SHADING
from ..graph.nodes.node import Node
from ..graph.nodes.ports import Kind, Socket
from ..graph.nodes.sizes import Size
from ..graph.nodes.traits import Role
from ..media.alpha import Alpha
from ..passes.gi.reference import Reference
from ..progress import counted
from ..runtime.engine import worker_engine

SAMPLES_PER_PIXEL = Reference.params["samples"]

# The inputs that a trace needs, and the type of node that usually feeds each.
_USUAL_SOURCES = {"scene": "scene", "camera": "camera", "light": "daylight"}


def first_of(document: Document, wanted: Callable[[type[Node]], bool]) -> str | None:
    """The id of the first node of a `wanted` type, preferring one that the picture uses."""
    used = document.upstream(document.ids_of(Role.OUTPUT))
    found = (node_id for node_id, entry in document.nodes.items() if entry.node_type and wanted(entry.node_type))
    return min(found, key=lambda node_id: node_id not in used, default=None)


def first_output(document: Document, kind: Kind) -> Socket | None:
    """The first output of a kind that does not just pass an input on, preferring one that the picture uses."""

    def ports_of(node_type: type[Node] | None) -> list[str]:
        outputs = node_type.outputs if node_type else {}
        return [name for name, port in outputs.items() if port.kind.fits(kind) and not port.like]

    node_id = first_of(document, lambda node_type: bool(ports_of(node_type)))
    return None if node_id is None else Socket(node_id, ports_of(document.nodes[node_id].node_type)[0])


def refuse_plate(document: Document) -> None:
    """Raises FrameloomError if the document's input is a plate, which has no scene to trace."""
    if any(document.nodes[node_id].values.get("plate") for node_id in document.ids_of(Role.INPUT)):
        raise FrameloomError("a plate has no light to trace or bake: give a scene.")


def with_reference(document: Document, samples: int | None = None) -> tuple[Document, str]:
    """Returns the document with a reference node wired in place of its live frame, and that node's id.

    A reference node that the document already has is kept, with its values and wires.
    """
    refuse_plate(document)
    node_id = first_of(document, lambda node_type: node_type is Reference) or document.free_id("reference")
    entry = document.nodes.get(node_id, Entry("reference", _shading_values(document)))
    found = {name: source for name, port in Reference.inputs.items() if (source := first_output(document, port.kind))}
    if "layers" in found and (seen := document.nodes[found["layers"].node].inputs.get("scene")):
        found["scene"] = seen  # the scene that the G-buffer is made from, with its edits
    document = document.with_entry(node_id, replace(entry, inputs={**found, **entry.inputs}))
    for port, usual in _USUAL_SOURCES.items():
        if port not in document.nodes[node_id].inputs:
            raise FrameloomError(f"this preset cannot be traced, as it has no {usual} node.")
    for target_id in (document.ids_of(Role.INPUT) or document.ids_of(Role.OUTPUT))[:1]:
        document = document.with_wire(Socket(node_id, "color"), Socket(target_id, "color"))
    return document if samples is None else document.with_values(node_id, samples=samples), node_id


def alpha_of_trace(document: Document, node_id: str) -> Alpha:
    """The kind of alpha that a reference node's pictures have, which is premultiplied before a transparent backdrop."""
    backdrops = (document.nodes[each] for each in document.upstream([node_id]) & {*document.ids_of(Role.BACKDROP)})
    is_transparent = any(each.node and each.node.value_of("transparent") and not each.bypass for each in backdrops)
    return Alpha.PREMULTIPLIED if is_transparent else Alpha.OPAQUE


def trace_on_cluster(document: Document, port: Socket, size: Size, cluster: Cluster) -> NDArray[Any]:
    """Traces a reference node's `port` to its last sample, in bands of rows that the cluster's workers share.

    A pixel's paths do not depend on which worker traces it.
    """
    bands = cluster.split(range(size[1]))
    traced = cluster.map(partial(_trace_rows, document, port, size, cluster.adapter), bands)
    return np.concatenate(list(counted("Tracing", traced, len(bands))))


def _trace_rows(document: Document, port: Socket, size: Size, adapter: str | None, rows: range) -> NDArray[Any]:
    engine = worker_engine(adapter)
    engine.load(document, engine.settings(size=size, port=port, rows=rows))
    engine.settle(document.time, document.seed)
    return engine.read()[rows.start : rows.stop].copy()


def _shading_values(document: Document) -> dict[str, object]:
    """The parameter values that make a new reference node shade as the document's lit node does."""
    lit = first_output(document, SHADING)
    return {"multiple_scattering": document.nodes[lit.node].values.get("multiple_scattering", False)} if lit else {}
