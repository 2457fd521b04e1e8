"""Evaluates a graph's nodes for one frame on the CPU: their uniforms, their ports' states and their guards."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np

from ..faults import Fault, PresetError
from ..nodes.contract import PortValue
from ..nodes.declarations import RecompileGuard
from ..nodes.frame import Frame, PerFrame
from ..nodes.node import Node
from ..nodes.ports import Input
from ..nodes.resources import DynamicBuffer, FrameData, Image, UniformBlock
from ..nodes.side_picture import SidePicture
from .plugin_faults import PLUGIN_ERRORS, blame_plugin

Value = TypeVar("Value")
Arrivals = Mapping[str, Mapping[str, Image | PortValue]]  # what arrives on each input, by node and by port


@dataclass(kw_only=True)
class GraphFrame(Frame):
    """A frame of a whole graph. It shows each node that it evaluates only that node's own inputs."""

    nodes: Mapping[str, Node]
    arrivals: Arrivals
    sides: Mapping[str, SidePicture] = field(default_factory=dict)  # for each node that draws in a side picture
    held: GraphFrame | None = None  # the full frame that this one is made from, if it is held
    holder: str = ""  # the node that makes it
    _node_id: str = field(default="", init=False)
    _whole: GraphFrame | None = field(default=None, init=False)  # if set, this is that frame as a side picture sees it
    _results: dict[tuple[str, object], Any] = field(default_factory=dict, init=False)

    @property
    def is_held(self) -> bool:
        return self.held is not None and self._node_id == self.holder

    def held_state(self, port: Input, expected: type[Value]) -> Value:
        return (self.held or self).state_of(self._arriving(port), expected)

    def has(self, port: Input) -> bool:
        return port.name in self.arrivals[self._node_id]

    def info(self, port: Input, expected: type[Value]) -> Value:
        return self._arriving(port).info_as(expected)

    def state(self, port: Input, expected: type[Value], member: str = "") -> Value:
        value = self._arriving(port)
        return self.state_of(value.member(member, PortValue) if member else value, expected)

    def once(self, compute: PerFrame[Value]) -> Value:
        return self._once(self._node_id, compute)

    def seen_by(self, node_id: str) -> GraphFrame:
        """Selects the node whose inputs `has`, `info` and `state` read, and returns the frame that it sees.

        That is this same frame, but for a node in a side picture.
        """
        whole = frame = self._whole or self
        if side := self.sides.get(node_id):
            frame = copy(whole)
            vars(frame).update(vars(side), scale=1, _whole=whole)
        frame._node_id = node_id
        return frame

    def at(self, time: float) -> GraphFrame:
        """The same frame, with the same nodes, at another time."""
        return replace(self, time=time)

    def with_state_from(self, other: GraphFrame, value: PortValue) -> GraphFrame:
        """The same frame, except that a port's value has the state that it had in another."""
        frame = replace(self, scale=other.scale)
        frame._results[value.provider, value.state] = other.state_of(value, object)
        return frame

    def state_of(self, value: PortValue, expected: type[Value]) -> Value:
        """This frame's state of a port's value, which its provider computes once."""
        assert value.state is not None
        state = self._once(value.provider, value.state)
        assert isinstance(state, expected), f"{value.provider} gave no {expected.__name__} as its port's state"
        return state

    def pack(self, data: FrameData) -> bytes:
        """The bytes that a uniform block, a dynamic buffer or a stream has in this frame."""
        try:
            return self._pack(data)
        except PLUGIN_ERRORS as error:
            blame_plugin(error, data.node, self.nodes.get(data.node))
            raise

    def _pack(self, data: FrameData) -> bytes:
        values = data.fill(self.nodes.get(data.node), self.seen_by(data.node))
        if isinstance(data, UniformBlock):
            try:
                return data.struct.pack(values)
            except KeyError as error:
                raise PresetError(
                    [Fault(f"it gives no {error} for its uniform block {data.name}.", data.node)]
                ) from None
        if isinstance(data, DynamicBuffer):
            return np.asarray(values, np.float32 if data.element == "vec4f" else None).tobytes()
        return bytes(values)

    def passes(self, guards: Iterable[RecompileGuard]) -> bool:
        """Whether a plan with these guards is good for this frame."""
        return all(self._once(guard.node_id, guard.find) == guard.found for guard in guards)

    def _arriving(self, port: Input) -> PortValue:
        value = self.arrivals[self._node_id][port.name]
        assert isinstance(value, PortValue)
        return value

    def _once(self, node_id: str, compute: PerFrame[Value]) -> Value:
        key = node_id, compute
        if key not in self._results:
            caller = self._node_id
            try:
                self._results[key] = compute(self.nodes[node_id], self.seen_by(node_id))
            except PLUGIN_ERRORS as error:
                blame_plugin(error, node_id, self.nodes[node_id])
                raise
            finally:
                self._node_id = caller
        result: Value = self._results[key]
        return result
