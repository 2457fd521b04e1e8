"""Describes, as formulas, what Python computes for each frame of a plan: uniforms, sizes, and which passes run."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ..graph.compiler.evaluation import GraphFrame
from ..graph.formats.preset_file import SEED
from ..graph.nodes.contract import PortValue
from ..graph.nodes.declarations import RecompileGuard
from ..graph.nodes.params import TIME, Param
from ..graph.nodes.resources import UniformBlock
from ..graph.nodes.sizes import FULL_SCREEN, Extent
from ..graph.nodes.uniforms import CUT, FEEDBACK, FEEDBACK_SOURCE
from .formulas.tables import tabulated
from .formulas.terms import Term, is_constant, substituted, variable
from .formulas.tracing import Trace, Values, Variable, trace

SIZE = "width", "height"

_LARGEST_SIDE = 16384
_SIDE = Param("int", 1, "", range=(1, _LARGEST_SIDE), slider=(16, 4096))
_SWITCH = Param("bool", False, "")
_ELAPSED = Param("float", 0.0, "", range=(0, 0.25))
# The fields that the runtime fills from its count of frames, with the variable that a host keeps for each.
_COUNTED = {
    (FEEDBACK, "step"): "step",
    (FEEDBACK, "elapsed"): "step_seconds",
    (FEEDBACK_SOURCE, "repeats"): "repeats",
    (CUT, "fresh"): "cut",
}


class FrameFormulas:
    """Traces the `exported` nodes of a frame. `held` has the variables that had to keep their values, and for whom."""

    def __init__(self, frame: GraphFrame, exported: Collection[str], *, hdr_varies: bool) -> None:
        self.held: dict[str, list[str]] = {}
        self._frame, self._exported = frame, exported
        self._shared = {
            "time": Variable(replace(TIME, slider=(-5, 5000)), frame.time),
            "seed": Variable(SEED, frame.seed),
            **{name: Variable(_SIDE, side) for name, side in zip(SIZE, frame.size, strict=True)},
            **({"hdr": Variable(_SWITCH, frame.hdr_source)} if hdr_varies else {}),
            "cut": Variable(_SWITCH, True),
            "elapsed": Variable(_ELAPSED, 0.0),
        }
        self._blocks: dict[UniformBlock, dict[str, Term]] = {}

    def fields_of(self, block: UniformBlock) -> dict[str, Term]:
        """The value of each field of a uniform block. That of a vector, a matrix or an array is a flat list."""
        if block.node and block.node not in self._exported:
            return dict.fromkeys(block.struct.fields, 0.0)  # constant, so that they keep their initial bytes
        if block not in self._blocks:
            fields = zip(block.struct.fields, self._traced_block(block), strict=True)
            self._blocks[block] = {
                name: variable(_COUNTED[block, name]) if (block, name) in _COUNTED else term for name, term in fields
            }
        return self._blocks[block]

    def applies(self, node_id: str) -> Term:
        """Whether a node has any effect."""
        return self._noted(node_id, self._trace(node_id, lambda frame: frame.nodes[node_id].applies(frame)))

    def keep_to(self, guard: RecompileGuard) -> None:
        """Holds the variables that would make a plan fail one of its guards."""
        if guard.node_id in self._exported:
            self._noted(guard.node_id, self._trace(guard.node_id, lambda frame: frame.passes([guard]), constant=True))

    def size_of(self, extent: Extent, node_id: str) -> Term:
        """The width and the height that an extent has, in terms of the output's."""
        if extent == FULL_SCREEN:
            return tuple(map(variable, SIZE))
        sides = {name: self._shared[name] for name in SIZE}
        return self._noted(node_id, trace(lambda values: extent.at((values["width"], values["height"])), sides))

    def without_held(self, term: Term) -> Term:
        """Puts their values in place of the parameters that are held, and of the size if that is."""
        variables = self._variables_of(list(self._exported))
        held = {name for name in self.held if name not in self._shared} | {*(SIZE if self.size_is_held else ())}
        return substituted(term, {name: variables[name].term(variables[name].value) for name in held})

    @property
    def size_is_held(self) -> bool:
        return any(name in self.held for name in SIZE)

    def _traced_block(self, block: UniformBlock) -> tuple[Term, ...]:
        def fields(frame: GraphFrame) -> list[Any]:
            values = block.fill(frame.nodes.get(block.node), frame)
            return [_as_stored(values[name], type_name) for name, type_name in block.struct.fields.items()]

        def at_height(height: int) -> list[Any]:
            frame = replace(self._frame, size=(self._frame.size[0], height)).seen_by(block.node)
            return [np.ravel(each) for each in fields(frame)]

        traced = self._trace(block.node, fields)
        assert isinstance(traced.term, tuple)
        by_height_alone = traced.held == {"height"} and is_constant(traced.term)
        if by_height_alone and (tables := tabulated(at_height, variable("height"), _LARGEST_SIDE)):
            return tables
        self._noted(block.node, traced)
        return traced.term

    def _trace(self, node_id: str, compute: Callable[[GraphFrame], Any], *, constant: bool = False) -> Trace:
        node_ids, frame = self._sources_of(node_id), self._frame

        def function(values: Values) -> Any:
            nodes = {
                each: node.replace(**{key: values[name] for key in node.params if (name := f"{each}.{key}") in values})
                for each in node_ids
                if (node := frame.nodes[each])
            }
            varied = replace(
                frame,
                nodes={**frame.nodes, **nodes},
                size=(values["width"], values["height"]),
                time=values["time"],
                seed=values["seed"],
                hdr_source=values.get("hdr", frame.hdr_source),
                elapsed=None if values["cut"] else values["elapsed"],
            )
            return compute(varied.seen_by(node_id))

        return trace(function, self._variables_of(node_ids), constant=constant)

    def _noted(self, node_id: str, traced: Trace) -> Term:
        for name in sorted(traced.held):
            self.held[name] = list(dict.fromkeys([*self.held.get(name, ()), node_id]))
        return traced.term

    def _variables_of(self, node_ids: list[str]) -> Mapping[str, Variable]:
        own = {
            f"{node_id}.{key}": Variable(spec, self._frame.nodes[node_id].value_of(key))
            for node_id in node_ids
            for key, spec in self._frame.nodes[node_id].params.items()
            if spec.wgsl_type
        }
        return self._shared | own

    def _sources_of(self, node_id: str) -> list[str]:
        """The node, and those whose state on the CPU it can read through its ports. A block of no node's has none."""
        found = [node_id] if node_id else []
        for each in found:  # it grows
            providers = (
                value.provider for value in self._frame.arrivals[each].values() if isinstance(value, PortValue)
            )
            found += [
                provider
                for provider in dict.fromkeys(providers)
                if provider in self._exported and provider not in found
            ]
        return found


def _as_stored(value: Any, type_name: str) -> Any:
    """Puts a matrix's columns first, as `Struct.pack` does."""
    return value.swapaxes(-1, -2) if "mat" in type_name and isinstance(value, np.ndarray) else value
