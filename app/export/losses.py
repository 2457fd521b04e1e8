"""Names what a folder of WGSL cannot hold: by refusing the export, or by a sentence for each difference."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace

from ..errors import UnsupportedError
from ..graph.compiler.evaluation import GraphFrame
from ..graph.compiler.plan import Plan
from ..graph.compiler.resolve import Graph
from ..graph.document.model import Document
from ..graph.faults import Fault, PresetError
from ..graph.formats.presets import input_of
from ..graph.nodes.ports import Socket
from ..graph.nodes.resources import StaticTexture
from ..graph.nodes.settings import Settings
from ..graph.nodes.uniforms import SAMPLE
from ..media.timecode import Clock
from .finish import note_on_scene_nodes
from .frame_data import SIZE, FrameFormulas

_SOME_TIME = 100.9  # seconds; no two usual frame rates have the same frame here
_FOLLOWED = {
    "time": "the time",
    "seed": "the seed",
    "hdr": "whether the source is HDR",
    "cut": "the time between frames",
    "elapsed": "the time between frames",
}


def refuse_what_cannot_run(document: Document, graph: Graph, plan: Plan, exported: Collection[str]) -> None:
    """Raises an error for GLSL, and for a node that has the scene drawn by a wire that goes round the input node."""
    for step in plan.passes:
        if step.shader.is_glsl:
            cause = "this shader is GLSL, which an export of WGSL cannot hold. Rewrite it in WGSL, or bypass the node."
            raise PresetError([Fault(cause, step.nodes[0], "code")], document.origin)
    drawn = {node_id for step in plan.passes for node_id in step.nodes}.difference(exported)
    for sink, source in _wires_from_the_scene(graph, exported):
        if drawn & document.upstream([source.node]):
            raise UnsupportedError(
                f"{sink} comes from {source}, in the 3D scene, which an export does not draw. To export the rest, "
                f"bypass it: --set {sink.node}.bypass=true"
            )


def lost_inputs(document: Document, graph: Graph, plan: Plan, exported: Collection[str]) -> Iterator[str]:
    """Yields a sentence for each thing that the finish gets from its scene, and an export will not."""
    yield from filter(None, [note_on_scene_nodes(document)])
    for sink, source in _wires_from_the_scene(graph, exported):
        yield f"{sink} comes from {source}, in the 3D scene, so it does not change in the export."
    input_id = input_of(document)
    entry = document.nodes[input_id]
    if entry.node and entry.node.reads_inputs(Settings()):  # a plate has no depth either
        lacking = (
            sink.node
            for sink, source in graph.wires.items()
            if source.node == input_id and source not in plan.hints.images
        )
        if readers := dict.fromkeys(lacking):
            yield f"depth and normals do not reach {', '.join(readers)}, as on a photograph. --geometry adds them."


def lost_behaviour(plan: Plan, formulas: FrameFormulas) -> Iterator[str]:
    """Yields a sentence for each way in which a host's frames will differ from Frameloom's."""
    if sized := dict.fromkeys(node_id for side in SIZE for node_id in formulas.held.get(side, ())):
        yield (
            f"{', '.join(sized)} cannot follow the size, so the export is drawn at {plan.size[0]}x{plan.size[1]}, and "
            "stretched to any other."
        )
    followed = ((node_id, what) for name, what in _FOLLOWED.items() for node_id in formulas.held.get(name, ()))
    for node_id, what in dict.fromkeys(followed):
        yield f"{node_id} uses {what} in a way that no formula describes, so that part of it does not change."
    blocks = ((step.nodes[0], block) for step in plan.passes for block in step.shader.blocks)
    for node_id in dict.fromkeys(node_id for node_id, block in blocks if block is SAMPLE or block.earlier):
        yield f"{node_id} accumulates samples or reads earlier uniforms, which an export does not keep."
    side = Settings().max_texture_side
    bound = ((step.nodes[0], each.resource) for step in plan.passes for each in step.shader.bindings)
    for node_id in dict.fromkeys(
        name for name, image in bound if isinstance(image, StaticTexture) and max(image.size) > side
    ):
        yield f"{node_id} holds an image of over {side} pixels a side, which is past WebGPU's default limit."


def lost_numbering(plan: Plan, frame: GraphFrame, clock: Clock) -> Iterator[str]:
    """Yields a sentence for each node that would draw something else if it had the plate's `clock`."""
    own, plates = (replace(frame, time=_SOME_TIME, clock=each) for each in (None, clock))
    blocks = (block for step in plan.passes for block in step.shader.blocks)
    for node_id in dict.fromkeys(block.node for block in blocks if own.pack(block) != plates.pack(block)):
        yield f"{node_id} counts frames from 0 at its own rate, as the plate's rate and timecode are not exported."


def _wires_from_the_scene(graph: Graph, exported: Collection[str]) -> list[tuple[Socket, Socket]]:
    return [
        (sink, source) for sink, source in graph.wires.items() if sink.node in exported and source.node not in exported
    ]
