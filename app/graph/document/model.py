"""The immutable document. It holds values as they were written, faulty or not, so that saving loses nothing."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import Any

from ..faults import Fault
from ..nodes.keyframes import KEYFRAMES, Track
from ..nodes.node import NODE_TYPES, Node
from ..nodes.params import Param
from ..nodes.ports import ANY, Kind, Socket
from ..nodes.traits import Role
from .entry import Entry, as_written, omit
from .group import SEPARATOR, Control, Group, Rect

Position = tuple[float, float]

MAX_NODES = 2000


@dataclass(frozen=True)
class About:
    """Where the preset browser lists a preset, and the words that find it there. Rendering ignores it."""

    category: str = ""
    keywords: tuple[str, ...] = ()


@dataclass(frozen=True)
class Budget:
    """A preset's limits on GPU time, in milliseconds, which `frameloom check` compares with the 95th percentile."""

    size: tuple[int, int] | None  # the picture size to measure at
    frame_ms: float | None  # the limit for the whole frame
    nodes: Mapping[str, float] = field(default_factory=dict)  # the limits for single nodes, by id


@dataclass(frozen=True)
class Look:
    """A preset's recorded reference image, which `frameloom check` compares new renders with."""

    image: str  # an absolute path
    tolerance: float  # the mean difference allowed, in 8-bit steps


@dataclass(frozen=True)
class Document:
    """A render graph in memory: its nodes, their values and wires, and its time and seed.

    Setting a control also sets the parameters that it drives, so each node's entry holds the values that are drawn.
    """

    nodes: Mapping[str, Entry] = field(default_factory=dict)  # by id, with the groups and every node inside them
    name: str = ""
    time: float = 0.0  # the time that is rendered by default, in seconds
    seed: int = 0
    first_frame: int = 0  # the frame number that noise sees at time 0
    budget: Budget | None = None
    look: Look | None = None
    positions: Mapping[str, Position] = field(default_factory=dict)  # each node's place on the editor's canvas
    backdrops: Mapping[str, Rect] = field(default_factory=dict)  # the boxes behind nodes on the canvas, by label
    # If the file is a bare finish: the scene passes that were added to it, each with its id in the frame.
    borrowed: Mapping[str, str] = field(default_factory=dict)
    frame: str = ""  # the name or the path of the preset that those came from; empty if the file names none
    frame_follows_scene: bool = False  # the frame changes to one that suits each scene that is given
    file_faults: tuple[Fault, ...] = ()  # the faults in the file that belong to no node
    remarks: tuple[str, ...] = field(default=(), compare=False)  # warnings about the file as it was read
    origin: str = field(default="", compare=False)  # the file or shipped name, for messages
    text: str = field(default="", compare=False, repr=False)  # the TOML as last read, which saving patches
    about: About = field(default=About(), compare=False)  # describes the file, so a change of it is no edit

    def ids_of(self, role: Role) -> list[str]:
        """The ids of the nodes that have this role, in the document's order."""
        return list(self._by_role.get(role, ()))

    @cached_property
    def _by_role(self) -> dict[Role | None, list[str]]:
        found: dict[Role | None, list[str]] = {}
        for node_id, entry in self.nodes.items():
            found.setdefault(entry.traits.role, []).append(node_id)
        return found

    @cached_property
    def groups(self) -> Mapping[str, Group]:
        """Every group by its id, including the one that holds the preset's own controls."""
        return {node_id: entry.group for node_id, entry in self.nodes.items() if entry.group}

    @cached_property
    def parents(self) -> Mapping[str, str]:
        """The id of the group that each node is directly inside. A node at the top level is left out."""
        return {member: group_id for group_id, group in self.groups.items() for member in group.members}

    @cached_property
    def contents(self) -> Mapping[str, tuple[str, ...]]:
        """The ids of all the nodes inside each group, however deep."""
        return {group_id: tuple(self.with_members(group.members)) for group_id, group in self.groups.items()}

    @property
    def controls_id(self) -> str | None:
        """The id of the entry whose parameters are the preset's own controls, if it has one."""
        return next((group_id for group_id, group in self.groups.items() if group.is_preset), None)

    def around(self, node_id: str) -> list[str]:
        """The ids of the groups that a node is inside, the innermost first."""
        found = []
        while node_id in self.parents:
            found.append(node_id := self.parents[node_id])
        return found

    def with_members(self, node_ids: Iterable[str]) -> list[str]:
        """Returns these ids, and those of all the nodes inside any groups among them, outer ones first."""
        found = list(node_ids)
        for node_id in found:
            found += self.groups[node_id].members if node_id in self.groups else ()
        return list(dict.fromkeys(found))

    def link_around(self, node_id: str) -> str | None:
        """The id of the outermost linked group that a node is inside, or None if the node is this preset's own."""
        return next((group_id for group_id in reversed(self.around(node_id)) if self.groups[group_id].link), None)

    def label_of(self, node_id: str) -> str:
        """A node's id without the ids of the groups that it starts with: `tape` for `look/tape`."""
        prefixes = (group_id + SEPARATOR for group_id in self.around(node_id))
        return next((node_id.removeprefix(prefix) for prefix in prefixes if node_id.startswith(prefix)), node_id)

    def find(self, name: str) -> str:
        """The id of the node that `name` is the id or the path of, as `geometry/motion` is of `motion`; else `name`."""
        return name if name in self.nodes or SEPARATOR not in name else self._by_path.get(name, name)

    @cached_property
    def _by_path(self) -> dict[str, str]:
        return {SEPARATOR.join(map(self.label_of, [*self.around(name)[::-1], name])): name for name in self.parents}

    def kind_at(self, socket: Socket | None, *, is_input: bool) -> Kind:
        """The kind of a port. A reroute point has that of what feeds it, and a port that does not exist takes any."""
        for _ in self.nodes:  # reroute points may form a cycle
            entry = self.nodes.get(socket.node) if socket else None
            if socket is None or entry is None or entry.node_type is None:
                break
            port = (entry.node_type.inputs if is_input else entry.node_type.outputs).get(socket.port)
            if port is None or port.kind is not ANY or entry.group:
                return port.kind if port else ANY
            socket, is_input = next(iter(entry.inputs.values()), None), False
        return ANY

    def readers_of(self, source: Socket) -> list[Socket]:
        """The inputs that an output is wired to."""
        entries = self.nodes.items()
        return [Socket(name, port) for name, entry in entries for port, wire in entry.inputs.items() if wire == source]

    def upstream(self, node_ids: Iterable[str]) -> set[str]:
        """Returns the ids of these nodes and of every node that feeds them, directly or not."""
        found: set[str] = set()
        pending = list(node_ids)
        while pending:
            node_id = pending.pop()
            if node_id in self.nodes and node_id not in found:
                found.add(node_id)
                pending += (source.node for source in self.nodes[node_id].inputs.values())
        return found

    def free_id(self, stem: str) -> str:
        """Returns `stem`, with a number added if a node already has that id."""
        return free_name(stem, self.nodes)

    def tracks(self) -> dict[Socket, Track]:
        """Returns every keyframe track, keyed by a Socket of the node's id and the parameter's name."""
        keyed = ((node_id, entry.node) for node_id, entry in self.nodes.items() if KEYFRAMES in entry.values)
        return {
            Socket(node_id, name): track for node_id, node in keyed if node for name, track in node.keyframes.items()
        }

    def key_times(self, node_ids: Collection[str] | None = None) -> list[float]:
        """Returns the sorted times of these nodes' keys; by default, those of the nodes that feed the output."""
        wanted = self._nodes_feeding_output() if node_ids is None else self.with_members(node_ids)
        tracks = (track for param, track in self.tracks().items() if param.node in wanted)
        return sorted({key.time for track in tracks for key in track.keys})

    def is_animated(self) -> bool:
        """Whether a node that feeds the output has keyframes or changes with the frame number.

        A scene's own animation and a moving plate do not count.
        """
        return any(node.is_animated() or node.keyframes for node in self._nodes_feeding_output().values())

    def _nodes_feeding_output(self) -> dict[str, Node]:
        """Returns the output node and the nodes upstream of it, by id, leaving out any that are bypassed."""
        entries = {node_id: self.nodes[node_id] for node_id in self.upstream(self.ids_of(Role.OUTPUT))}
        idle = set(self.with_members(node_id for node_id, entry in self.nodes.items() if entry.bypass))
        return {node_id: entry.node for node_id, entry in entries.items() if entry.node and node_id not in idle}

    def with_entry(self, node_id: str, entry: Entry) -> Document:
        """Returns a copy in which this node is added or replaced."""
        return replace(self, nodes={**self.nodes, node_id: entry})

    def with_values(self, node_id: str, /, **values: Any) -> Document:
        """Returns a copy with these parameters of a node set. The values are not validated."""
        entry = self.nodes[node_id]
        written = {key: as_written(value) for key, value in values.items()}
        document = self.with_entry(node_id, replace(entry, values={**entry.values, **written}))
        return document._driving(node_id, values)

    def without_value(self, node_id: str, key: str) -> Document:
        """Returns a copy in which a parameter has its default value and no keyframes."""
        document = self.with_track(node_id, key, Track())
        entry = document.nodes[node_id]
        return document.with_entry(node_id, replace(entry, values=omit(entry.values, [key])))._driving(node_id, [key])

    def with_values_at(self, node_id: str, time: float, /, **values: Any) -> Document:
        """Returns a copy with these parameters set. A parameter that has keyframes gets a key at `time` instead."""
        node = self.nodes[node_id].node
        tracks = node.keyframes if node else {}
        document = self.with_values(node_id, **omit(values, tracks))
        for name in values.keys() & tracks.keys():
            document = document.with_track(node_id, name, tracks[name].with_key(time, values[name]))
        return document

    def with_track(self, node_id: str, name: str, track: Track) -> Document:
        """Returns a copy with a parameter's keyframes replaced. An empty track leaves it with its plain value."""
        document, entry = self, self.nodes[node_id].with_track(name, track)
        for target, control, spec in self.driven_by(node_id, name):
            document = document.with_track(*target, control.track_for(target, spec, track))
        return document if entry is self.nodes[node_id] else document.with_entry(node_id, entry)

    def driven_by(self, node_id: str, name: str) -> Iterator[tuple[Socket, Control, Param]]:
        """If a parameter is a control, yields each parameter that it can drive, the control, and the former's spec."""
        group = self.nodes[node_id].group
        control = group.controls.get(name) if group else None
        for target in control.drives if control else ():
            node_type = self.nodes[target.node].node_type if target.node in self.nodes else None
            if control and node_type and (spec := node_type.params.get(target.port)):
                try:
                    control.value_for(target, spec, control.spec.default)
                except ValueError:
                    continue  # validation reports the drive
                yield target, control, spec

    def _driving(self, node_id: str, names: Iterable[str]) -> Document:
        """Returns a copy in which the parameters that these controls drive have the controls' values."""
        document, entry = self, self.nodes[node_id]
        for name in names if entry.group else ():
            for target, control, spec in self.driven_by(node_id, name):
                assert entry.node is not None
                value = control.value_for(target, spec, entry.node.value_of(name))
                document = document.with_values(target.node, **{target.port: value})
        return document

    def with_node(self, node_id: str, type_name: str) -> Document:
        """Returns a copy with a new node. Its defaults are written out, so that the file shows what can be set."""
        node_type = NODE_TYPES[type_name]
        defaults = {name: spec.default for name, spec in node_type.params.items() if name not in node_type.inheriting}
        return self.with_entry(node_id, Entry(type_name, {name: as_written(value) for name, value in defaults.items()}))

    def without_nodes(self, node_ids: Collection[str]) -> Document:
        """Returns a copy without these nodes, or their wires, positions and budgets.

        A group's members stay unless they are listed too, and take its place. A group that is left empty goes.
        """

        def members_left(members: Iterable[str]) -> Iterator[str]:
            for member in members:
                if member not in node_ids:
                    yield member
                elif member in self.groups:
                    yield from members_left(self.groups[member].members)

        def unwired(entry: Entry) -> Entry:
            if group := entry.group:
                entry = entry.with_group(replace(group.without(node_ids), members=tuple(members_left(group.members))))
            cut = [port for port, source in entry.inputs.items() if source.node in node_ids]
            return replace(entry, inputs=omit(entry.inputs, cut)) if cut else entry

        node_ids = set(node_ids)
        nodes = {node_id: unwired(entry) for node_id, entry in omit(self.nodes, node_ids).items()}
        budget = self.budget and replace(self.budget, nodes=omit(self.budget.nodes, node_ids))
        budget = budget if budget and (budget.frame_ms or budget.nodes) else None
        document = replace(self, nodes=nodes, positions=omit(self.positions, node_ids), budget=budget)
        emptied = [name for name, group in document.groups.items() if group.is_empty and not self.groups[name].is_empty]
        return document.without_nodes(emptied) if emptied else document

    def renamed(self, names: Mapping[str, str]) -> Document:
        """Returns a copy with node ids replaced everywhere. `names` maps old ids to new ones, which must be free.

        A member whose id starts with its group's, as `look/tape` does, follows that group.
        """
        followers = {
            member: names[group_id] + member.removeprefix(group_id)
            for group_id in sorted(names.keys() & self.groups.keys(), key=len)
            for member in self.with_members([group_id])
            if member.startswith(group_id + SEPARATOR)
        }
        names = {**followers, **names}

        def rekeyed(mapping: Mapping[str, Any]) -> dict[str, Any]:
            return {names.get(node_id, node_id): value for node_id, value in mapping.items()}

        return replace(
            self,
            nodes=rekeyed({name: entry.renamed(lambda old: names.get(old, old)) for name, entry in self.nodes.items()}),
            positions=rekeyed(self.positions),
            borrowed=rekeyed(self.borrowed),
            budget=self.budget and replace(self.budget, nodes=rekeyed(self.budget.nodes)),
        )

    def with_wire(self, source: Socket, sink: Socket) -> Document:
        """Returns a copy with the output `source` wired to the input `sink`, replacing any wire into `sink`."""
        entry = self.nodes[sink.node]
        inputs = {**entry.inputs, sink.port: source}
        return self.with_entry(sink.node, replace(entry, inputs=inputs, values=omit(entry.values, ["inputs"])))

    def without_wire(self, sink: Socket) -> Document:
        """Returns a copy without the wire into the input `sink`."""
        entry = self.nodes[sink.node]
        return self.with_entry(sink.node, replace(entry, inputs=omit(entry.inputs, [sink.port])))

    def with_bypass(self, node_id: str, bypass: bool) -> Document:
        entry = self.nodes[node_id]
        return self.with_entry(node_id, replace(entry, bypass=bypass, values=omit(entry.values, ["bypass"])))

    def with_positions(self, positions: Mapping[str, Position]) -> Document:
        """Returns a copy with these nodes moved on the editor's canvas."""
        return replace(self, positions={**self.positions, **positions})


def free_name(stem: str, taken: Collection[str]) -> str:
    """Returns the first of `stem`, `stem_2`, `stem_3` and so on that is not taken."""
    candidates = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
    return next(name for name in candidates if name not in taken)
