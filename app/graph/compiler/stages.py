"""Compiles a resolved graph into a plan, in stages: expand, cull unread passes, fuse, add histories, and alias."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from ..faults import Fault, PresetError
from ..nodes.contract import PortValue
from ..nodes.declarations import Declarations, PixelStep, RecompileGuard
from ..nodes.frame import Frame
from ..nodes.node import Node
from ..nodes.resources import Buffer, Image, Stored, Texture
from ..nodes.settings import Settings
from ..nodes.work import Threads
from .aliasing import alias, intact, latest_versions
from .bindings import make_shader
from .expand import Expansion, expand
from .fuse import fuse
from .holding import find_hold
from .partial import find_partial_passes, textures_to_keep, with_partial_steps
from .plan import CounterPass, Hints, Pass, Plan
from .portability import browser_warnings, refuse_what_crashes_vulkan
from .resolve import Graph
from .sinking import sunk

Steps = list[Pass | PixelStep]


def compile_graph(graph: Graph, settings: Settings) -> Plan:
    """Compiles without a GPU, and writes nothing. Raises PresetError if a node cannot be built."""
    expansion = expand(graph, settings)
    declared, result = expansion.declared, _result_of(graph, expansion)

    steps, histories = _cull_unread(expansion, [result])
    also = (declared.values.get(port) for port in graph.also if port)
    written = _written_by(steps)
    unread = tuple(image for image in also if isinstance(image, Texture) and image not in written)
    if unread:
        steps, histories = _cull_unread(expansion, [result, *unread])
        written = _written_by(steps)
    counters = tuple(each for each in expansion.counters if written.issuperset(each.debug.passes[0].reads))

    # A holding node's inputs are kept, so its outputs need not be. They can then fuse, and cost a full frame nothing.
    holders = {request.node_id for request in declared.holds}
    kept = declared.kept - {step.target for step in steps if isinstance(step, PixelStep) and step.node_id in holders}
    kept |= {result, *unread, *histories, *(declared.histories[each].current for each in histories)}
    kept.update(item for each in counters for item in each.debug.passes[0].reads)
    if settings.is_cpu and not settings.is_edited:
        steps = [_with_constant_switches(step, expansion) if isinstance(step, PixelStep) else step for step in steps]
    passes = sunk(fuse(with_partial_steps(steps, declared.confined), kept, settings.fuse), kept)

    swaps, copies = _keep_histories(histories, declared, result, may_swap=not settings.is_exported)
    passes += copies
    if settings.is_vulkan:
        refuse_what_crashes_vulkan(passes, graph.nodes)
    declared.warnings += browser_warnings(passes, graph.nodes)
    # An exported manifest gives the result a texture of its own.
    reusing = {result, *swaps} if settings.is_edited else set(swaps)
    partial = find_partial_passes(passes, declared.confined, swaps)
    lasting = textures_to_keep(passes, partial) - kept
    kept, reusing = kept | lasting, reusing | lasting
    if settings.share_textures:
        aliases = alias(passes, kept, reusing, any_size=settings.is_exported)
    else:
        aliases = alias(passes, {*kept, *_written_by(passes)})
    hold = find_hold(graph, passes, declared) if not any(graph.also) else None
    return Plan(
        passes=tuple(passes),
        result=result,
        size=settings.size,
        aliases=aliases,
        kept=kept,
        reusing=reusing,
        wanted=unread if settings.share_textures else latest_versions(aliases),
        histories={history: declared.histories[history].settles_in for history in histories},
        swaps=swaps,
        jittered=declared.jittered,
        samples=max((declared.samples.get(node_id, 0) for step in passes for node_id in step.nodes), default=0),
        frames=max((declared.frames.get(node_id, 0) for step in passes for node_id in step.nodes), default=0),
        scaler=expansion.scaling.scaler,
        hold=hold,
        partial=partial,
        arrivals=expansion.frame.arrivals,
        sides=expansion.frame.sides,
        hdr_source=declared.hdr_source,
        has_own_tone_mapping=declared.has_own_tone_mapping,
        clock=declared.clock,
        guards=tuple(declared.guards),
        wants_autotune=declared.wants_autotune,
        hints=_hints_of(declared, counters, intact(passes, aliases)),
    )


def _result_of(graph: Graph, expansion: Expansion) -> Texture:
    """The texture that is shown. An image that no pass writes, such as a plate, is first copied into one."""
    node_id, port = graph.result
    value = expansion.declared.values.get(graph.result)
    if value is None or isinstance(value, PortValue):
        raise PresetError([Fault("this output carries no image.", node_id, port)])
    if isinstance(value, Texture):
        return value
    copy = Texture(str(graph.result), "rgba32float", value.size, alpha=value.alpha)
    expansion.steps.append(_copy(node_id, node_id, value, copy))
    return copy


def _written_by(steps: Collection[Pass | PixelStep]) -> set[Stored]:
    return {item for step in steps for item in step.writes}


def _cull_unread(expansion: Expansion, results: list[Texture]) -> tuple[Steps, list[Texture]]:
    """Finds the steps that the results need, and the history textures that those steps read."""
    needed: set[Image | Buffer] = {*results}
    while True:
        steps: Steps = []
        for step in reversed(expansion.steps):
            if needed.intersection(step.writes):
                steps.append(step)
                needed.update(step.reads)
        histories = [history for history in expansion.declared.histories if history in needed]
        sources = {expansion.declared.histories[history].current for history in histories}
        if sources <= needed:
            return steps[::-1], histories
        needed |= sources


def _with_constant_switches(step: PixelStep, expansion: Expansion) -> PixelStep:
    """Compiles in the switches and choices of a node without keys, as a CPU adapter runs both sides of a branch."""
    switches = expansion.frame.seen_by(step.node_id).once(_switches_of)
    expansion.declared.guards.append(RecompileGuard(step.node_id, _switches_of, switches))
    return replace(step, specialised=switches)


def _switches_of(node: Node, frame: Frame) -> dict[str, int]:
    if node.keyframes:
        return {}
    values = {name: spec.uniform(node.value_of(name)) for name, spec in node.params.items() if spec.wgsl_type == "u32"}
    return {name: int(value) for name, value in {"enabled": node.applies(frame), **values}.items()}


def _keep_histories(
    histories: list[Texture], declared: Declarations, result: Texture, *, may_swap: bool
) -> tuple[dict[Stored, Stored], list[Pass]]:
    """Gives the textures that trade memory with their histories, and the passes that copy the others into theirs."""
    swaps: dict[Stored, Stored] = {}
    copies = []
    for texture in histories:
        history = declared.histories[texture]
        if may_swap and history.swapped and history.current != result:
            swaps[history.current] = texture
        else:
            name = f"{history.current.name.replace('.', ' ')} history"
            copies.append(_copy(name, history.node_id, history.current, texture))
    return swaps, copies


def _copy(name: str, node_id: str, source: Image, target: Texture) -> Pass:
    # A history is this frame's viewport as it is written, and last frame's only when it is read.
    shader = make_shader("io/copy", {"source": source}, {"result": replace(target, is_history=False)})
    return Pass(name, (node_id,), shader, Threads(target.size, target.extent), scaled=target.viewport_divisor > 0)


def _hints_of(declared: Declarations, counters: tuple[CounterPass, ...], stored: Collection[Stored]) -> Hints:
    return Hints(
        warnings=tuple(declared.warnings),
        reports=declared.reports,
        options=declared.options,
        images={port: value for port, value in declared.values.items() if not isinstance(value, PortValue)},
        values={port: value for port, value in declared.values.items() if isinstance(value, PortValue)},
        pickable=tuple(item for item in declared.pickable if item[0] in stored),
        counters=counters,
    )
