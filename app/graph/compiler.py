"""Turns a resolved graph into a plan, in pure stages."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from ..wgsl.source import link
from .bindings import bind
from .builder import Expansion, PixelStep, expand
from .faults import Fault, PresetError
from .fuse import fuse
from .plan import Pass, Plan, Settings
from .resolve import Graph
from .resources import Bundle, Image, Texture


def compile_graph(graph: Graph, settings: Settings) -> Plan:
    expansion = expand(graph, settings)
    result = _result_of(graph, expansion)
    ports = {port: value for port, value in expansion.values.items() if not isinstance(value, Bundle)}
    steps, histories = _drop_unread(expansion, [result])
    written = {texture for step in steps for texture in step.writes}
    also = [ports.get(port) for port in graph.also if port]
    unread = tuple(image for image in also if isinstance(image, Texture) and image not in written)
    if unread:
        steps, histories = _drop_unread(expansion, [result, *unread])
    kept = {result, *unread, *expansion.kept, *histories, *(expansion.histories[history][1] for history in histories)}
    passes = fuse(steps, kept, settings.fuse)
    for history in histories:
        owner, current, _ = expansion.histories[history]
        passes.append(_copy(f"{current.name.replace('.', ' ')} history", owner, current, history))
    homes = share(passes, kept if settings.share_textures else {t for step in passes for t in step.writes})
    settling = {history: expansion.histories[history][2] for history in histories}
    facts = {
        port.node: value.facts for port, value in expansion.values.items() if isinstance(value, Bundle) and value.facts
    }
    return Plan(
        tuple(passes),
        result,
        homes,
        settling,
        facts,
        expansion.hdr_source,
        tuple(expansion.warnings),
        settings.size,
        expansion.jittered,
        tuple(item for item in expansion.pickable if item[0] in homes),
        expansion.states,
        max((expansion.frames.get(node_id, 0) for step in passes for node_id in step.nodes), default=0),
        settings.time if expansion.timed else None,
        tuple(expansion.premises),
        ports,
        unread if settings.share_textures else tuple(homes),
        kept,
        expansion.options,
    )


def _result_of(graph: Graph, expansion: Expansion) -> Texture:
    node_id, port = graph.result
    value = expansion.values.get(graph.result)
    if value is None or isinstance(value, Bundle):
        raise PresetError([Fault("this output carries no image.", node_id, port)])
    if isinstance(value, Texture):
        return value
    copy = Texture(str(graph.result), "rgba32float", value.size)
    expansion.steps.append(_copy(node_id, node_id, value, copy))
    return copy


def _copy(name: str, node_id: str, source: Image, target: Texture) -> Pass:
    return Pass(name, (node_id,), bind(link("io/copy"), {"source": source}, {"result": target}), target.size)


def _drop_unread(expansion: Expansion, results: list[Texture]) -> tuple[list[Pass | PixelStep], list[Texture]]:
    """The steps that the results need, and the histories that they read."""
    needed: set[Image] = {*results}
    while True:
        steps: list[Pass | PixelStep] = []
        for step in reversed(expansion.steps):
            if needed.intersection(step.writes):
                steps.append(step)
                needed.update(step.reads)
        histories = [history for history in expansion.histories if history in needed]
        sources = {expansion.histories[history][1] for history in histories}
        if sources <= needed:
            return steps[::-1], histories
        needed |= sources


def share(passes: Sequence[Pass], kept: Collection[Texture]) -> dict[Texture, Texture]:
    """Lets textures of one description use the same memory where their lifetimes do not overlap."""
    last_use = {texture: index for index, step in enumerate(passes) for texture in (*step.reads, *step.writes)}
    homes: dict[Texture, Texture] = {}
    vacant: dict[Texture, list[Texture]] = defaultdict(list)  # by description
    for index, step in enumerate(passes):
        for texture in step.writes:
            if texture not in homes:
                free = [] if texture in kept else vacant[replace(texture, name="")]
                homes[texture] = free.pop() if free else texture
        for texture in dict.fromkeys((*step.reads, *step.writes)):
            if last_use[texture] == index and texture not in kept:
                vacant[replace(texture, name="")].append(homes[texture])
    return homes
