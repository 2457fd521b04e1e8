"""Warns of WGSL in shader nodes and plug-ins that runs here, but that a browser would refuse."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from ...wgsl.portability.refusals import find_refusals
from ...wgsl.source import PLUGIN_MARK
from ..nodes.node import Node
from .plan import Pass
from .plugin_faults import PluginShaderError

_MOST_FOR_A_NODE = 10


def browser_warnings(passes: Iterable[Pass], nodes: Mapping[str, Node]) -> list[str]:
    """Returns a warning for each place that a browser would refuse. It starts with the node, and then has the line."""
    by_node: dict[str, dict[str, None]] = {}  # a file may be in several passes
    for step in passes:
        for node_id, message in _refusals_in(step, nodes):
            by_node.setdefault(node_id, {})[f"{node_id}: {message}"] = None
    warnings = []
    for node_id, found in by_node.items():
        warnings += list(found)[:_MOST_FOR_A_NODE]
        if (more := len(found) - _MOST_FOR_A_NODE) > 0:
            warnings.append(f"{node_id}: browsers refuse {more} more of its code's expressions or statements.")
    return warnings


def _refusals_in(step: Pass, nodes: Mapping[str, Node]) -> Iterator[tuple[str, str]]:
    source, authors = step.shader.source, step.shader.authors
    own = frozenset(name for name, _ in source.modules if name in authors or name.startswith(PLUGIN_MARK))
    for refusal in find_refusals(source, own) if own and not step.shader.is_glsl else ():
        if (author := authors.get(refusal.module)) is None:
            place = refusal.module, refusal.line
            fault = PluginShaderError(step.nodes, source, [place], refusal.message).as_fault(nodes)
            yield fault.node or step.nodes[0], fault.message
        elif refusal.line in author.lines:
            yield author.node_id, f"line {refusal.line - author.lines.start + 1}: {refusal.message}"
