"""Turns an exception in a plug-in's Python, or an error in its WGSL, into a fault with its node, file and line."""

from __future__ import annotations

import traceback
from collections.abc import Mapping, Sequence

from ...errors import FrameloomError
from ...plugins.origins import cause_of, origins_of, place_of
from ...wgsl.source import PLUGIN_MARK, Source, file_of
from ..faults import Fault, PresetError
from ..nodes.node import REGISTRY, Node
from .plugin_shaders import shader_roots_of

PLUGIN_ERRORS = (Exception, SystemExit)  # what is caught around a plug-in's code


def blame_plugin(error: BaseException, node_id: str, node: Node | None) -> None:
    """Raises PresetError for an error in a node's work, if that node is a plug-in's. A built-in one's is a bug."""
    origins = origins_of(type(node))
    if origins and not isinstance(error, PresetError | MemoryError):
        place = place_of(error, {origin.package for origin in origins}) or origins[0].file or origins[0].package
        raise PresetError([Fault(f"{place}: {cause_of(error)}", node_id)]) from error


def blame_any_plugin(error: BaseException, nodes: Mapping[str, Node | None]) -> None:
    """Raises PresetError for an error that was raised within a method of a plug-in's node, such as `is_identity`."""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        culprit = frame.f_locals.get("self")
        if isinstance(culprit, Node):
            # Keyframes make copies of a node, so it may be only its type that is found.
            alike = [node_id for node_id, node in nodes.items() if type(node) is type(culprit)]
            for node_id in sorted(alike, key=lambda node_id: nodes[node_id] is not culprit):
                blame_plugin(error, node_id, culprit)


class PluginShaderError(FrameloomError):
    """The driver refused a shader that has a plug-in's code.

    `nodes` are those of its pass, and `places` are the modules and lines that the driver marked, the likeliest last.
    """

    def __init__(self, nodes: Sequence[str], source: Source, places: Sequence[tuple[str, int]], cause: str) -> None:
        own = [place for place in places if place[0].startswith(PLUGIN_MARK)]
        self._nodes = nodes
        self._module = own[-1][0] if own else next(name for name, _ in source.modules if name.startswith(PLUGIN_MARK))
        where = f", line {own[-1][1]}" if own else "".join(f" (in {name}, line {line})" for name, line in places[-1:])
        super().__init__(f"{file_of(self._module, REGISTRY.shader_roots)}{where}: {cause}")

    def as_fault(self, nodes: Mapping[str, Node]) -> Fault:
        """The fault on the node whose file it is. For a provider's WGSL, that is not the node whose pass it is."""
        root = self._module.partition("/")[0]
        owners = [node_id for node_id, node in nodes.items() if root in shader_roots_of(node)]
        owners.sort(key=lambda node_id: (nodes[node_id].shader_name() != self._module, node_id not in self._nodes))
        return Fault(str(self), next(iter(owners), None))
