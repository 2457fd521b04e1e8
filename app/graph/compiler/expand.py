"""The expand stage: each node declares its passes, which are linked, and its outputs, which are checked."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

from ...errors import FileError, FrameloomError
from ...media.alpha import Alpha
from ...plugins.origins import origin_of
from ...progress import counted
from ...wgsl.source import LinkError
from ..faults import Fault, PresetError
from ..nodes.builder import Builder, NodeContext
from ..nodes.contract import PortValue
from ..nodes.declarations import Declarations, PassDeclaration, PixelStep
from ..nodes.frame import Frame
from ..nodes.node import InputNode, Node, PixelNode
from ..nodes.ports import COLOR, Socket
from ..nodes.resources import Image, UniformBlock
from ..nodes.settings import Settings
from ..nodes.symbols import Module
from .bindings import make_shader
from .evaluation import GraphFrame
from .plan import CounterPass, DebugPasses, Pass
from .plugin_faults import PLUGIN_ERRORS, blame_plugin
from .plugin_resources import check_resources
from .plugin_shaders import check_module, find_own_shaders, with_files_named
from .resolve import Graph
from .scaling import Scaling, find_scaling
from .side_pictures import find_side_pictures


@dataclass
class Expansion:
    """A graph's passes and per-pixel steps, before any is dropped or fused."""

    scaling: Scaling
    frame: GraphFrame  # the frame that the graph is compiled for
    declared: Declarations
    steps: list[Pass | PixelStep] = field(default_factory=list)
    counters: list[CounterPass] = field(default_factory=list)


def expand(graph: Graph, settings: Settings) -> Expansion:
    """Builds the nodes in order. Raises PresetError, which names the node, for a bad file, contract or plug-in."""
    sides = find_side_pictures(graph, settings)
    scaling, settings = find_scaling(graph, sides), _with_rate(graph, settings)
    declared = Declarations(warnings=list(scaling.warnings))
    arrivals: dict[str, dict[str, Image | PortValue]] = {}
    frame = GraphFrame(settings.size, settings.time, nodes=graph.nodes, arrivals=arrivals, sides=sides)
    expansion = Expansion(scaling, frame, declared)
    for node_id, node in counted("Compiling the graph", graph.nodes.items(), len(graph.nodes)):
        arrivals[node_id] = _arrivals_at(node_id, graph, declared)
        try:
            node.build(Builder(_context_of(node_id, node, expansion), settings, declared))
            find_own_shaders(node_id, node, declared)
            _check_outputs(node_id, node, declared)
            first = len(expansion.steps)
            _link_steps(node_id, node, expansion)
            if origin_of(type(node)):
                check_resources(node_id, expansion.steps[first:])
        except (FileError, LinkError) as error:
            raise PresetError([Fault(with_files_named(str(error)), node_id)]) from error
        except PLUGIN_ERRORS as error:
            blame_plugin(error, node_id, node)
            raise
        declared.values.update(settings.given)
    return expansion


def _with_rate(graph: Graph, settings: Settings) -> Settings:
    """Puts the input node's frame rate in the settings, so that the nodes of the scene before it know it too."""
    inputs = (node for node in graph.nodes.values() if isinstance(node, InputNode) and node.reads_inputs(settings))
    return next((replace(settings, fps=node.rate(settings)) for node in inputs), settings)


def _arrivals_at(node_id: str, graph: Graph, declared: Declarations) -> dict[str, Image | PortValue]:
    """What arrives on each of a node's inputs: by its own wire, or else as a member of the input that it is within."""
    inputs = graph.nodes[node_id].inputs
    sources = {port: graph.wires.get(Socket(node_id, port)) for port in inputs}
    found = {port: declared.values[out] for port, out in sources.items() if out in declared.values}
    for name, port in inputs.items():
        whole = found.get(port.within.name) if port.within and name not in found else None
        if isinstance(whole, PortValue) and isinstance(member := whole.members.get(name), Image | PortValue):
            found[name] = member
    return found


def _context_of(node_id: str, node: Node, expansion: Expansion) -> NodeContext:
    node_type, inputs = type(node), expansion.frame.arrivals[node_id]
    color = next((inputs.get(name) for name, port in node.inputs.items() if port.kind.fits(COLOR)), None)
    mask = inputs.get(node.masked_by.name) if node.masked_by else None
    steady = node_type.uniforms is Node.uniforms and not node.animated
    fill = _checked_uniforms if origin_of(node_type) and (node.derived or not steady) else node_type.uniforms
    return NodeContext(
        node_id,
        node.type_name,
        inputs,
        params=UniformBlock(node.struct.name, node_id, fill, node.struct, steady=steady),
        constants=node.wgsl_constants(),
        alpha=color.alpha if isinstance(color, Image) else Alpha.OPAQUE,
        scaled=node_id in expansion.scaling.nodes,
        frame=expansion.frame.seen_by(node_id),
        mask=mask if isinstance(mask, Image) else None,
        side=expansion.frame.sides.get(node_id),
    )


def _checked_uniforms(node: Node, frame: Frame) -> dict[str, Any]:
    """The values of a plug-in's own `uniforms`, which must give every member of the node's struct."""
    values: object = node.uniforms(frame)
    given = values if isinstance(values, dict) else {}
    if missing := next((name for name in node.struct.fields if name not in given), None):
        raise FrameloomError(
            f"{type(node).__name__}.uniforms gives no `{missing}`. It should return "
            "`super().uniforms(frame) | {…}`, with a value for each name in `derived`."
        )
    return given


def _check_outputs(node_id: str, node: Node, declared: Declarations) -> None:
    """Checks each value that the node made against its port's contract, whether or not anything reads it."""
    for name in node.outputs:
        value = declared.values.get(Socket(node_id, name))
        if isinstance(value, PortValue) and value.provider == node_id:
            try:
                value.contract.check(value)
                for interface, module in value.modules().items():
                    check_module(interface, module)
            except LinkError as error:
                raise LinkError(f"its {name} output breaks its contract: {error}") from error


def _link_steps(node_id: str, node: Node, expansion: Expansion) -> None:
    for step in expansion.declared.steps:
        if isinstance(step, PixelStep):
            expansion.steps.append(step)
        elif step.counters:
            (result,) = step.writes.values()
            debug = DebugPasses(step.name, (_linked(step, node_id, idles=False),), result)
            expansion.counters.append(CounterPass(debug, step.counters))
        else:
            expansion.steps.append(_linked(step, node_id, idles=isinstance(node, PixelNode)))
    expansion.declared.steps.clear()


def _linked(step: PassDeclaration, node_id: str, idles: bool) -> Pass:
    symbols = {name: offer.symbol for name, offer in step.reads.items()}
    for name, symbol in symbols.items():
        if isinstance(symbol, Module) and name != step.shader:
            check_module(name, symbol)
    origins = {name: offer.origin for name, offer in step.reads.items()}
    shader = make_shader(step.shader, symbols, step.writes, origins)
    return Pass(step.name, (node_id,), shader, step.work, idles, scaled=step.scaled)
