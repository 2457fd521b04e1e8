"""Finds WGSL in shader nodes and plug-ins that naga validates, but that a browser or naga's own backend refuses."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping

from ...plugins.origins import origin_of
from ...wgsl.portability.refusals import Refusal, find_part_pointers, find_refusals
from ...wgsl.source import PLUGIN_MARK, Source
from ..faults import Fault, PresetError
from ..nodes.node import Node
from .plan import Pass
from .plugin_faults import PluginShaderError

_MOST_FOR_A_NODE = 10

Finder = Callable[[Source, frozenset[str]], tuple[Refusal, ...]]


def browser_warnings(passes: Iterable[Pass], nodes: Mapping[str, Node]) -> list[str]:
    """Returns a warning for each place that a browser would refuse. It starts with the node, and then has the line."""
    by_node: dict[str, dict[str, None]] = {}  # a file may be in several passes
    for node_id, message in _found_by(find_refusals, passes, nodes):
        by_node.setdefault(node_id, {})[f"{node_id}: {message}"] = None
    warnings = []
    for node_id, found in by_node.items():
        warnings += list(found)[:_MOST_FOR_A_NODE]
        if (more := len(found) - _MOST_FOR_A_NODE) > 0:
            warnings.append(f"{node_id}: its code has {more} more places that browsers refuse.")
    return warnings


def refuse_what_crashes_vulkan(passes: Iterable[Pass], nodes: Mapping[str, Node]) -> None:
    """Raises PresetError for code on which wgpu would abort the process."""
    if found := dict.fromkeys(_found_by(find_part_pointers, passes, nodes)):
        raise PresetError([Fault(message, node_id) for node_id, message in found])


def _found_by(find: Finder, passes: Iterable[Pass], nodes: Mapping[str, Node]) -> Iterator[tuple[str, str]]:
    plugins = [node_id for node_id, node in nodes.items() if origin_of(type(node))]
    for step in passes:
        yield from _refusals_in(find, step, nodes, plugins)


def _refusals_in(
    find: Finder, step: Pass, nodes: Mapping[str, Node], plugins: Collection[str]
) -> Iterator[tuple[str, str]]:
    """Yields the node at fault and a message for each refusal in a pass. `plugins` has the ids of plug-ins' nodes."""
    source, authors, texts = step.shader.source, step.shader.authors, _given_as_text(step, plugins)
    own = frozenset(
        name for name, _ in source.modules if name in authors or name in texts or name.startswith(PLUGIN_MARK)
    )
    for refusal in find(source, own) if own and not step.shader.is_glsl else ():
        module, line = refusal.module, refusal.line
        if author := authors.get(module):
            if line in author.lines:
                yield author.node_id, f"line {line - author.lines.start + 1}: {refusal.message}"
        elif module in texts:
            yield texts[module], f"the module {module.partition(' (')[0]}, line {line}: {refusal.message}"
        else:
            fault = PluginShaderError(step.nodes, source, [(module, line)], refusal.message).as_fault(nodes)
            yield fault.node or step.nodes[0], fault.message


def _given_as_text(step: Pass, plugins: Collection[str]) -> dict[str, str]:
    """The node of each module that a plug-in may have given as a `Module` rather than as a file."""
    fused = {name: each.node_id for each in step.run if each.node_id in plugins for name in each.symbols}
    names = [name for name, _ in step.shader.source.modules]
    return fused | {name: node_id for node_id in plugins for name in names if name.endswith(f" (from {node_id})")}
