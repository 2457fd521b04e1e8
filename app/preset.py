"""The public Python API for presets as data: loading, reading, editing and saving them, and listing node types."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, cast

import numpy as np

from .errors import FileError, FrameloomError, suggest, warn
from .graph.document import controls, grouping
from .graph.document.group import CONTROLS
from .graph.document.hierarchy import behind_port, inlined, through_ports
from .graph.document.model import Document
from .graph.document.scene_edits import with_edit_wired
from .graph.document.techniques import with_technique_wired
from .graph.document.validate import find_warnings, missing_output, why_refused
from .graph.faults import Fault, PresetError
from .graph.formats import presets, saving
from .graph.formats.loading import relinked
from .graph.formats.preset_file import MAX_BYTES, entry_of
from .graph.nodes.keyframes import Track
from .graph.nodes.node import Node
from .graph.nodes.node import node_types as registered_types
from .graph.nodes.params import Param, quoted
from .graph.nodes.ports import Socket

PathLike = str | os.PathLike[str]


@dataclass(frozen=True)
class Parameter:
    """The description of a parameter or a control. A colour is three linear numbers."""

    kind: str  # as in `frameloom nodes --json`, such as "float", "choice" or "color"
    default: Any
    min: float | None  # the range of a number, or of each of its components
    max: float | None
    choices: tuple[str, ...]
    unit: str
    doc: str
    structural: bool  # setting it compiles the graph again
    quality: tuple[Any, ...] = ()  # the values that `fit` chooses from, from the best to the cheapest


@dataclass(frozen=True)
class NodeType:
    """The description of a node type, or of one node, whose ports and parameters may be its own."""

    name: str
    family: str
    doc: str
    inputs: Mapping[str, str]  # the kind of each port, by name
    outputs: Mapping[str, str]
    params: Mapping[str, Parameter]


def node_types() -> dict[str, NodeType]:
    """Returns the description of every node type, built in or from a plug-in, by name.

    Example:
        frameloom.node_types()["bloom"].params["strength"].max
    """
    return {node_type.type_name: _described(node_type) for node_type in registered_types()}


class Preset(Document):
    """A render graph: its nodes, with their values and wires, and its groups and controls.

    A preset is immutable. Each edit returns a new one, or raises `PresetError` and changes nothing. While it is being
    built, a preset may lack wires or an output node; that is an error only when it is rendered. `Preset()` is empty.

    The public members are `name`, `about`, `time`, `seed`, and the methods and properties that this class defines.

    Example:
        preset = frameloom.load("sepia").add("glow", "bloom", strength=0.2)
        preset = preset.connect("sepia.color", "glow.color").connect("glow.color", "output.color")
        preset.save("look.toml")
    """

    def __init__(self, nodes: Mapping[str, Any] | None = None, *arguments: Any, **members: Any) -> None:
        if isinstance(nodes, str | os.PathLike):
            raise FrameloomError(f"Preset() makes an empty preset. To read one, call frameloom.load({str(nodes)!r}).")
        super().__init__({} if nodes is None else nodes, *arguments, **members)

    def __repr__(self) -> str:
        return f"<Preset {self.name or self.origin!r} of {len(self.types)} nodes>"

    @property
    def types(self) -> dict[str, str]:
        """The type of every node, by id, including groups, the nodes inside them and a finish's scene stage."""
        return {node_id: entry.type for node_id, entry in self.nodes.items() if node_id != self.controls_id}

    @property
    def wires(self) -> dict[str, str]:
        """The output that feeds each wired input, as in {"output.color": "tone.color"}. Wires pass through groups."""
        return {
            f"{name}.{port}": str(wire) for name, entry in self.nodes.items() for port, wire in entry.inputs.items()
        }

    @property
    def controls(self) -> dict[str, Parameter]:
        """The description of each of the preset's own controls, by name."""
        return dict(self.describe(self.controls_id).params) if self.controls_id else {}

    def describe(self, node: str) -> NodeType:
        """Returns a node's ports and parameters. A group's parameters are its controls."""
        node_id = self._id_of(node)
        entry = self.nodes[node_id]
        if entry.node_type is None:
            raise PresetError([replace(fault, node=node_id) for fault in entry.faults])
        described = _described(entry.node_type)
        if entry.group is None:
            return described
        group = grouping.with_ports_declared(self, [node_id]).groups[node_id]
        inputs = {
            name: self.kind_at(next(iter(sinks), None), is_input=True).name for name, sinks in group.inputs.items()
        }
        outputs = {name: self.kind_at(source, is_input=False).name for name, source in group.outputs.items()}
        return replace(described, inputs=inputs, outputs=outputs)

    def get(self, name: str, time: float | None = None) -> Any:
        """Returns the value of "node.param", "node.bypass" or "controls.name". Keyframes are evaluated at `time`.

        `time` is in seconds, and defaults to the preset's.
        """
        node_id, key = presets.parameter_named(self, name)
        entry = self.nodes[node_id]
        if key == "bypass":
            return entry.bypass
        value, track = entry.setting_of(key)
        return track.value_at(self.time if time is None else time) if track.keys else deepcopy(value)

    def set(self, name: str, value: object) -> Preset:
        """Sets "node.param", "node.bypass" or "controls.name", as `Renderer.set` does, replacing any keyframes."""
        return cast(Preset, presets.with_setting(self, name, to_builtin(value)))

    def animate(self, name: str, keys: Iterable[Iterable[object]] | Mapping[float, object]) -> Preset:
        """Gives a parameter or a control keyframes, each `(time, value)` or `(time, value, ease)`, or by time."""
        node_id, key = presets.parameter_named(self, name)
        node_type = self.nodes[node_id].node_type
        spec = node_type.params.get(key) if node_type else None
        try:
            rows = keys.items() if isinstance(keys, Mapping) else keys
            track = Track.parse(spec or Param("bool", False, ""), to_builtin([list(each) for each in rows]))
        except (ValueError, TypeError) as error:
            raise PresetError([Fault(str(error), key=name)]) from error
        return cast(Preset, self.with_track(node_id, key, track))

    def add(self, node: str, type: str, /, **values: object) -> Preset:
        """Adds a node with the id `node`. `values` are the keys of its table in a file, so `inputs` may be among them.

        A relative path starts at the working directory.

        Example:
            preset.add("look", "group", source="film", grain=0.8, inputs={"color": "input.color"})
        """
        self._check_free(node)
        table = {key: to_builtin(value) for key, value in values.items()}
        wires = table.pop("inputs") if isinstance(table.get("inputs"), dict) else {}
        with _refusing():
            grouping.check_room(self, 1)
        added = cast(Preset, relinked(self.with_entry(node, entry_of({**table, "type": type}, Path.cwd()))))
        if faults := added.nodes[node].faults:
            raise PresetError([replace(fault, node=node) for fault in faults])
        for port, source in wires.items():
            added = added.connect(source, f"{node}.{port}")
        return added

    def edit_scene(self, node: str, type: str, /, **values: object) -> Preset:
        """Adds a node that changes the scene, such as a `material` or a `light`, after any others, for every pass.

        Example:
            preset.edit_scene("red", "material", name="Paint", base_color="#cc0000")
        """
        with _refusing():
            return cast(Preset, with_edit_wired(self.add(node, type, **values), node))

    def add_technique(self, node: str, type: str, /, **values: object) -> Preset:
        """Adds a node that is another way to do one of the frame's jobs, and wires it in place of the present one.

        Example:
            preset.add_technique("traced", "ray_shadows", softness=0)
        """
        with _refusing():
            return cast(Preset, with_technique_wired(self.add(node, type, **values), node))

    def remove(self, *nodes: str | Iterable[str]) -> Preset:
        """Removes nodes, with their wires and, for a group, all that it holds."""
        node_ids = [self._own_id_of(name) for each in nodes for name in _names_in(each)]
        return cast(Preset, self.without_nodes(self.with_members(node_ids)))

    def connect(self, source: str, sink: str) -> Preset:
        """Wires the output "node.port" to the input "node.port", in place of any wire into that input."""
        document: Document = self
        output = behind_port(self, Socket.parse(source))
        if cause := missing_output(self, output):
            raise PresetError([Fault(cause, key=source)])
        for inner in self._sinks(sink):
            if cause := why_refused(document, output, inner):
                raise PresetError([Fault(cause, key=sink)])
            document = document.with_wire(output, inner)
        return cast(Preset, document)

    def disconnect(self, sink: str) -> Preset:
        """Removes the wire into the input "node.port"."""
        group_id = self.find(Socket.parse(sink).node)
        document = grouping.with_ports_declared(self, [group_id]) if group_id in self.groups else self
        for inner in self._sinks(sink):
            if inner.port not in self.nodes[inner.node].inputs:
                raise PresetError([Fault("this input has no wire.", key=sink)])
            document = document.without_wire(inner)
        return cast(Preset, document)

    def group(self, group: str, nodes: Iterable[str]) -> Preset:
        """Makes a group with the id `group` around these nodes, which keep their ids."""
        self._check_free(group)
        with _refusing():
            return cast(Preset, grouping.grouped(self, [self._id_of(node) for node in _names_in(nodes)], group))

    def ungroup(self, group: str) -> Preset:
        """Dissolves a group. `look/tape` becomes `tape`, and the group's controls pass to whatever is around it."""
        with _refusing():
            return cast(Preset, grouping.ungrouped(self, self._group_id_of(group))[0])

    def publish(
        self,
        name: str,
        drives: str | Sequence[str] | Mapping[str, tuple[Any, Any]],
        *,
        default: float | None = None,
        min: float = 0,
        max: float = 1,
        unit: str = "",
        doc: str = "",
    ) -> Preset:
        """Adds a control. Its `name` is "controls.name" or "name" for the preset, or "group.name" for a group.

        `drives` is one "node.param" or a list of them; the control takes over the first one's kind, range and value.
        Or it maps each to its values at the control's `min` and `max`; the control then starts at `default` or `min`.

        Example:
            preset.publish("wear", {"tape.strength": (0, 1), "grain.strength": (0.02, 0.2)}, default=0.5)
        """
        holder, dot, name = name.rpartition(".")
        document, group_id = controls.with_preset_group(self)
        if dot and (holder != CONTROLS or holder in self.groups):
            document, group_id = self, self._group_id_of(holder)
        with _refusing():
            if drives and not isinstance(drives, Mapping):
                targets = [presets.parameter_named(self, target) for target in _names_in(drives)]
                document, where = controls.published(document, group_id, targets[0], name)
                control = document.groups[group_id].controls[name]
                spec = replace(control.spec, unit=unit or control.spec.unit, doc=doc or control.spec.doc)
                control = replace(control, spec=spec, drives=dict.fromkeys(targets, control.drives[targets[0]]))
                document = controls.with_control(document, where, control)
                edited = cast(Preset, document)
                return edited if default is None else edited.set(str(where), default)
            pairs = drives.items() if isinstance(drives, Mapping) else ()
            ends = {presets.parameter_named(self, target): to_builtin(pair) for target, pair in pairs}
            control = controls.ranged_control(ends, *to_builtin([min, max, min if default is None else default]))
            control = replace(control, spec=replace(control.spec, unit=unit, doc=doc))
            controls.check_new(document, Socket(group_id, name))
            return cast(Preset, controls.with_control(document, Socket(group_id, name), control))

    def dumps(self, folder: PathLike = ".") -> str:
        """Returns the preset as TOML, with paths relative to `folder`. It keeps any comments that it had."""
        return saving.dumps(self, Path(folder).absolute())

    def save(self, path: PathLike) -> None:
        """Writes the preset to a file, whole or not at all, with its paths relative to that file.

        It refuses to replace a file whose name does not end in .toml, unless the preset was read from that file.
        """
        target = Path(path)
        if target.suffix.lower() != ".toml" and target.is_file() and target.resolve() != Path(self.origin).resolve():
            raise FileError(f"{target} exists and is no .toml file, so it is not replaced with a preset.")
        saving.save(self, target)

    def _id_of(self, name: str) -> str:
        if (node_id := self.find(name)) not in self.nodes:
            raise PresetError([Fault(f"there is no node {quoted(name)}. {suggest(name, self.types)}")])
        return node_id

    def _own_id_of(self, name: str) -> str:
        with _refusing():
            grouping.check_own(self, node_id := self._id_of(name))
        return node_id

    def _group_id_of(self, name: str) -> str:
        if (group_id := self._own_id_of(name)) not in self.groups:
            raise PresetError([Fault(f"{name} is not a group.")])
        return group_id

    def _check_free(self, node_id: str) -> None:
        if not isinstance(node_id, str) or not node_id:
            raise PresetError([Fault(f"the first argument is the new node's id, which {quoted(node_id)} cannot be.")])
        if node_id in self.nodes:
            owner = ": the scene stage of a finish has it" * (node_id in self.borrowed)
            cause = f"{quoted(node_id)} is not a free id for a node{owner}. Try {quoted(self.free_id(node_id))}."
            raise PresetError([Fault(cause)])

    def _sinks(self, name: str) -> tuple[Socket, ...]:
        """The inputs that "node.port" stands for: itself, or those behind a group's port."""
        written, port = Socket.parse(name)
        node_id = self._own_id_of(written)
        if node_id not in self.groups:
            return (Socket(node_id, port),)
        ports = inlined(through_ports(self)).groups[node_id].inputs
        if port not in ports:
            raise PresetError([Fault(f"the group has no such input. {suggest(port, ports)}", key=name)])
        return ports[port] or (Socket(node_id, port),)


def load(preset: PathLike) -> Preset:
    """Reads and validates a preset, given the path of a TOML file or the name of a shipped preset.

    Raises `PresetError`, whose `faults` lists every problem, if the preset cannot be used. Anything that is valid but
    looks like a mistake is issued as a `FrameloomWarning`.

    Example:
        preset = frameloom.load("film")
        pixels = frameloom.render(preset, size=(640, 360))
    """
    return _warned_of(presets.load(preset))


def loads(text: str, folder: PathLike = ".") -> Preset:
    """Reads and validates a preset from its TOML text, as `load` does. Relative paths start at `folder`."""
    if len(text) > MAX_BYTES:
        raise PresetError([Fault(f"the text is over the limit of {MAX_BYTES // 10**6} MB for a preset.")])
    return _warned_of(presets.checked(presets.parse_preset(text, Path(folder), "")))


def _names_in(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def to_builtin(value: object) -> Any:
    """Converts NumPy values, tuples and paths to what TOML would give, also inside lists and mappings."""
    if isinstance(value, list | tuple):
        return [to_builtin(member) for member in value]
    if isinstance(value, Mapping):
        return {key: to_builtin(member) for key, member in value.items()}
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else value


@contextmanager
def _refusing() -> Iterator[None]:
    """Turns the refusal of an edit into a PresetError."""
    try:
        yield
    except PresetError:
        raise
    except FrameloomError as error:
        raise PresetError([Fault(str(error))]) from error


def _warned_of(document: Document) -> Preset:
    for warning in find_warnings(document):
        warn(f"{document.origin}: {warning}" if document.origin else str(warning))
    return Preset(**{each.name: getattr(document, each.name) for each in fields(Document)})


def _described(node_type: type[Node]) -> NodeType:
    def parameter(spec: Param) -> Parameter:
        low, high = spec.range or (None, None)
        notes = spec.unit, spec.doc, spec.structural, tuple(spec.quality)
        return Parameter(spec.kind, deepcopy(spec.default), low, high, spec.choices, *notes)

    return NodeType(
        node_type.type_name,
        node_type.traits.category.name,
        node_type.description(),
        inputs={name: port.kind.name for name, port in node_type.inputs.items()},
        outputs={name: port.kind.name for name, port in node_type.outputs.items()},
        params={name: parameter(spec) for name, spec in node_type.params.items()},
    )
