"""One node of a document: its values as they were written, faulty or not, and the node that they parse to."""

from __future__ import annotations

import builtins
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ...errors import suggest
from ..faults import Fault
from ..nodes.keyframes import KEYFRAMES, Track
from ..nodes.node import NODE_TYPES, PLUGINS, Node
from ..nodes.params import quoted
from ..nodes.ports import Socket
from ..nodes.traits import Traits
from ..nodes.wiring import SOURCE, GroupNode
from .group import Group


@dataclass(frozen=True)
class Entry:
    """One node as the document records it. Paths among its values are absolute."""

    type: str
    values: Mapping[str, Any] = field(default_factory=dict)
    inputs: Mapping[str, Socket] = field(default_factory=dict)
    bypass: bool = False
    group: Group | None = None  # set if the node is a group, whose values are then those of its controls

    def __getstate__(self) -> dict[str, Any]:
        """Leaves the cached node out of a pickle, as a specialised node type exists only in its own process."""
        return {name: vars(self)[name] for name in ("type", "values", "inputs", "bypass", "group")}

    @property
    def node_type(self) -> builtins.type[Node] | None:
        return None if self.node is None else type(self.node)

    @property
    def traits(self) -> Traits:
        """The traits of the node's type; the defaults if that type is unknown."""
        return NODE_TYPES.get(self.type.lower(), Node).traits

    @property
    def node(self) -> Node | None:
        """The node with every valid value applied, or None if its type is unknown."""
        return self._parsed[0]

    @property
    def stand_in(self) -> Node | None:
        """The neutral node that is drawn in place of a bypassed one, if its type has such a node."""
        neutral = self.node.bypassed() if self.bypass and self.node else None
        return neutral and neutral.replace(keyframes={})

    @property
    def faults(self) -> tuple[Fault, ...]:
        """The faults in the node's type and values. `validate.find_faults` adds those in its wires."""
        return self._parsed[1]

    @cached_property
    def files(self) -> tuple[str, ...]:
        """The paths of the files that the node's values name."""
        params = self.node.params if self.node else {}
        return tuple(value for key, value in self.values.items() if key in params and params[key].is_file(value))

    def setting_of(self, name: str) -> tuple[Any, Track]:
        """A parameter's plain value and its keyframes. The node's type must have that parameter."""
        assert self.node is not None
        return self.node.value_of(name), self.node.keyframes.get(name, Track())

    def with_track(self, name: str, track: Track) -> Entry:
        """Returns the entry with a parameter's keyframes replaced, or removed if the track is empty."""
        old = self.values[KEYFRAMES] if isinstance(self.values.get(KEYFRAMES), dict) else {}
        if not track.keys and name not in old:
            return self
        table = {**old, name: track.written()} if track.keys else omit(old, [name])
        return replace(self, values={**self.values, KEYFRAMES: table} if table else omit(self.values, [KEYFRAMES]))

    def with_group(self, group: Group) -> Entry:
        """Returns a group's entry with that `group`, and without the values and keys of controls that it has lost."""
        lost = (self.group.controls.keys() if self.group else set[str]()) - group.controls.keys()
        entry = self
        for name in lost:
            entry = entry.with_track(name, Track())
        return self if group == self.group else replace(entry, values=omit(entry.values, lost), group=group)

    def renamed(self, name_of: Callable[[str], str]) -> Entry:
        """Returns the entry with every node id that it mentions passed through `name_of`."""
        inputs = {port: Socket(name_of(node), name) for port, (node, name) in self.inputs.items()}
        group = self.group and self.group.renamed(name_of)
        return self if (inputs, group) == (self.inputs, self.group) else replace(self, inputs=inputs, group=group)

    def _unspecialised_type(self) -> builtins.type[Node] | None:
        if self.group is None:
            return NODE_TYPES.get(self.type.lower())
        specs = {name: control.spec for name, control in self.group.controls.items()}
        return GroupNode.having(specs, is_linked=self.group.link is not None)

    @cached_property
    def _parsed(self) -> tuple[Node | None, tuple[Fault, ...]]:
        node_type = self._unspecialised_type()
        if node_type is None:
            cause = f"unknown node type {quoted(self.type)}." if self.type else "the node needs a type, in quotes."
            advice = PLUGINS.advice_on_unknown_type(self.type)
            return None, (Fault(f"{cause} {suggest(self.type, NODE_TYPES)}{advice}", key="type"),)
        values: dict[str, Any] = {}
        faults: list[Fault] = []
        if self.group and (link := self.group.link) and link.fault:  # its controls are unknown, not faulty
            unread = Entry(self.type, omit(self.values, self.values.keys() - {SOURCE}))
            return unread.node, unread.faults or (Fault(link.fault, key=SOURCE),)
        given = self.values
        try:
            node_type = node_type.specialised(given)
        except ValueError as error:
            faults.append(Fault(error.args[1], key=error.args[0]))
            node_type = error.args[2] if len(error.args) > 2 else node_type
            given = _known_to(node_type, given)  # any other key may be what the faulty declaration was to add
        for key, written in given.items():
            if key in node_type.params:
                try:
                    values[key] = node_type.params[key].parse(written)
                except ValueError as error:
                    faults.append(Fault(str(error), key=key))
            elif key == KEYFRAMES:
                values[key] = _tracks_of(node_type, written, faults)
            elif key == "bypass":
                faults.append(Fault(f"expected true or false, found {quoted(written)}.", key=key))
            elif key == "inputs":
                faults.append(Fault('expected wires, as in { color = "tone.color" }.', key=key))
            else:
                advice = suggest(key, [*node_type.params, "inputs", "bypass", KEYFRAMES])
                faults.append(Fault(f"{lacks_parameter(node_type)} {advice}", key=key, blocks=False))
        return node_type(**values), tuple(faults)


def lacks_parameter(node_type: type[Node]) -> str:
    """The sentence for a key that is none of a node type's parameters."""
    if issubclass(node_type, GroupNode):
        return "there is no such control."
    return f"{node_type.type_name} has no such parameter."


def _known_to(node_type: type[Node], values: Mapping[str, Any]) -> dict[str, Any]:
    """A node's values, without the values and the keyframes of any parameter that its type lacks."""
    known = omit(values, values.keys() - {*node_type.params, "inputs", "bypass", KEYFRAMES})
    if isinstance(tracks := known.get(KEYFRAMES), dict):
        known[KEYFRAMES] = omit(tracks, tracks.keys() - node_type.params.keys())
    return known


def _tracks_of(node_type: type[Node], table: object, faults: list[Fault]) -> dict[str, Track]:
    """Parses a node's `keyframes` table into a track for each parameter, adding any problems to `faults`."""
    if not isinstance(table, dict):
        faults.append(Fault("expected keys for each parameter, as in { strength = [[0, 0], [1, 1]] }.", key=KEYFRAMES))
        return {}
    tracks = {}
    for name, written in table.items():
        try:
            if name not in node_type.params:
                raise ValueError(f"{lacks_parameter(node_type)} {suggest(name, node_type.params)}")
            tracks[name] = Track.parse(node_type.params[name], written)
        except ValueError as error:
            faults.append(Fault(str(error), key=f"{KEYFRAMES}.{name}"))
    return tracks


def as_written(value: Any) -> Any:
    """Converts a value to the form in which TOML would give it back, with lists in place of tuples."""
    return [as_written(member) for member in value] if isinstance(value, tuple) else value


def omit(mapping: Mapping[str, Any], keys: Collection[str]) -> dict[str, Any]:
    """Returns a copy of a mapping without these keys."""
    return {key: value for key, value in mapping.items() if key not in keys}
