"""Publishes, edits and checks controls. `Document.with_values` is what makes a control drive its parameters."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from ...errors import FrameloomError, suggest
from ..faults import Fault
from ..nodes.keyframes import KEYFRAMES, Track
from ..nodes.params import Param, quoted
from ..nodes.ports import Socket
from ..nodes.wiring import SOURCE, GroupNode
from .entry import Entry, as_written, lacks_parameter
from .group import CONTROLS, Control, Ends, Group
from .model import Document, free_name

MAX_CONTROLS = 64
BOUND = Param("float", 0.0, "An end of a control's range.", range=(-1e9, 1e9))
GROUP_KEYS = ("nodes", "ports", "controls", "overrides", "backdrops")  # of a group's table, besides any node's
_RESERVED = ("type", "inputs", "bypass", KEYFRAMES, SOURCE, *GROUP_KEYS)


class Drive(NamedTuple):
    """A control, as its group's id and its name, and one parameter that it drives."""

    control: Socket
    target: Socket


def drives_in(document: Document) -> Iterator[Drive]:
    """Yields every valid drive, those of inner groups first, which is the order in which they take effect."""
    groups = document.groups
    for group_id in sorted(groups, key=lambda name: (groups[name].is_preset, -len(document.around(name)))):
        for name in groups[group_id].controls:
            yield from (Drive(Socket(group_id, name), target) for target, *_ in document.driven_by(group_id, name))


def is_following(document: Document, drive: Drive) -> bool:
    """Whether a parameter still has what its control gave it, rather than having been set apart since."""
    entry, key = document.nodes[drive.target.node], drive.target.port
    return _driven(document, drive).setting_of(key) == entry.setting_of(key)


def with_drives_applied(document: Document, drives: Collection[Drive]) -> Document:
    """Returns the document with these drives made, in order, and then those of any control that they have set."""
    by_control: dict[Socket, list[Drive]] = {}
    for drive in drives_in(document):
        by_control.setdefault(drive.control, []).append(drive)
    nodes = dict(document.nodes)
    working = replace(document, nodes=nodes)  # `nodes` changes under it, but its groups do not

    def make(drive: Drive) -> None:
        nodes[drive.target.node] = _driven(working, drive)
        for inner in by_control.get(drive.target, ()):
            if inner in drives:
                make(inner)

    for drive in drives_in(document):
        if drive in drives:
            make(drive)
    return replace(document, nodes=nodes)


def _driven(document: Document, drive: Drive) -> Entry:
    """The entry of a drive's target, with the value and any keys that the control gives it."""
    (group_id, name), (node_id, key) = drive
    holder, entry = document.nodes[group_id], document.nodes[node_id]
    assert entry.node is not None
    control, spec, (own, track) = (
        document.groups[group_id].controls[name],
        entry.node.params[key],
        holder.setting_of(name),
    )
    value = control.value_for(drive.target, spec, own)
    if value != entry.node.value_of(key) or entry.node.inherits(key):
        entry = replace(entry, values={**entry.values, key: as_written(value)})
    return entry.with_track(key, control.track_for(drive.target, spec, track)) if track.keys else entry


def control_faults(document: Document) -> Iterator[Fault]:
    """Yields a fault for each drive that names no parameter, or one that cannot take the control's values."""
    for group_id, group in document.groups.items():
        for name, control in group.controls.items():
            for target in control.drives:
                if cause := why_not_driven(document, control, target):
                    key = f"controls.{name}.drives"
                    yield Fault(f"{target}: {cause}", None if group.is_preset else group_id, key, blocks=False)


def why_not_driven(document: Document, control: Control, target: Socket) -> str | None:
    """Returns the reason why a control cannot drive one of its targets, or None if it can."""
    if target.node not in document.nodes:
        return f"there is no node {quoted(target.node)}. {suggest(target.node, document.nodes)}"
    entry = document.nodes[target.node]
    if entry.node_type is None or (entry.group and entry.group.link and entry.group.link.fault):
        return None  # the node's own fault says more
    if target.port not in entry.node_type.params:
        return f"{lacks_parameter(entry.node_type)} {suggest(target.port, entry.node_type.params)}"
    if entry.group and target.port == SOURCE:
        return "a control cannot choose a group's source."
    try:
        control.value_for(target, entry.node_type.params[target.port], control.spec.default)
    except ValueError as error:
        return str(error)
    return None


def why_bad_name(name: str) -> str | None:
    """Returns the reason why a control cannot have this name, or None if it can."""
    if not re.fullmatch(r"[^\W\d]\w{0,63}", name):
        return "a control's name is a letter followed by letters, digits and underscores."
    return f"a group has its own use for the name {quoted(name)}. Choose another." if name in _RESERVED else None


def with_preset_group(document: Document) -> tuple[Document, str]:
    """Returns the document with an entry for the preset's own controls, which may be new, and that entry's id."""
    if found := document.controls_id:
        return document, found
    group_id = document.free_id(CONTROLS)
    return document.with_entry(group_id, Entry(GroupNode.type_name, group=Group(is_preset=True))), group_id


def published(document: Document, group_id: str | None, target: Socket, name: str = "") -> tuple[Document, Socket]:
    """Publishes a parameter as a new control of a group, or of the preset if `group_id` is None.

    The control takes over the parameter's value and keys. Returns the document and the control.
    """
    document, group_id = (document, group_id) if group_id else with_preset_group(document)
    node, taken = document.nodes[target.node].node, [*document.groups[group_id].controls, *_RESERVED]
    if node is None or target.port not in node.params:
        raise FrameloomError(f"{target} is not a parameter, so no control can drive it.")
    value, track = document.nodes[target.node].setting_of(target.port)
    spec, ends = replace(node.params[target.port], default=value), None
    if spec.kind == "float":
        used = [*ends_of(spec), value, *(key.value for key in track.keys)]
        ends = min(used), max(used)
        spec = replace(spec, range=ends, slider=None, at_zero="")
    name = name or _name_for(document, target, taken)
    spec = spec if name == target.port else replace(spec, label="")  # a name of its own says more
    check_new(document, Socket(group_id, name))
    document = with_control(document, Socket(group_id, name), Control(spec, {target: ends}))
    return document.with_track(group_id, name, track), Socket(group_id, name)


def check_new(document: Document, control: Socket) -> None:
    """Raises FrameloomError if a control of this name exists."""
    if control.port in document.groups[control.node].controls:
        raise FrameloomError(f"There is a control called {quoted(control.port)} already.")


def ranged_control(drives: Mapping[Socket, Any], low: object, high: object, default: object) -> Control:
    """A control that maps its range onto a pair of values for each parameter. Raises FrameloomError if it cannot."""
    try:
        spec = ranged_spec(BOUND.parse(low), BOUND.parse(high))
        if not drives or not all(isinstance(ends, list | tuple) and len(ends) == 2 for ends in drives.values()):
            raise ValueError("a control drives one or more parameters, each between two values.")
        return Control(replace(spec, default=spec.parse(default)), {name: tuple(ends) for name, ends in drives.items()})
    except ValueError as error:
        raise FrameloomError(f"The control is not valid: {error}") from error


def ranged_spec(low: float, high: float) -> Param:
    """The spec of a control that is a number in this range. Raises ValueError if the range is empty."""
    if low >= high:
        raise ValueError(f"min must be below max, but they are {low:g} and {high:g}.")
    return Param("float", low, "", range=(low, high))


def ends_of(spec: Param) -> Ends:
    """The ends that a number is first driven between: those of its slider."""
    assert spec.range is not None
    return spec.slider or spec.range


def _name_for(document: Document, target: Socket, taken: Collection[str]) -> str:
    """Names a control after its parameter and, where that alone would say little, its node."""
    node = re.sub(r"\W+", "_", document.label_of(target.node)).strip("_")[:30]
    is_vague = target.port in ("strength", "amount", "opacity") or target.port in taken
    names = [node] if is_vague and target.port not in taken and node not in taken else []
    names += [f"{node}_{target.port}"] if is_vague else []
    return free_name(next((name for name in names if not why_bad_name(name)), target.port), taken)


def with_control(document: Document, control: Socket, declared: Control, new_name: str = "") -> Document:
    """Adds or replaces a control, which drives its parameters at once. Raises FrameloomError if it is not valid."""
    (group_id, old_name), name = control, new_name or control.port
    entry, group = document.nodes[group_id], document.groups[group_id]
    others = {each: known for each, known in group.controls.items() if each != old_name}
    if group.link or document.link_around(group_id):
        raise FrameloomError(f"The controls of {group_id} come from its source. Make it local to change them.")
    if cause := why_bad_name(name):
        raise FrameloomError(cause[0].upper() + cause[1:])
    if name != old_name:
        check_new(document, Socket(group_id, name))
    if len(others) >= MAX_CONTROLS:
        raise FrameloomError(f"A group or a preset has at most {MAX_CONTROLS} controls.")
    for target in declared.drives:
        rival = next((each for each, known in others.items() if target in known.drives), None)
        if target.node == group_id or not (group.is_preset or group_id in document.around(target.node)):
            raise FrameloomError(f"{target} is not inside {'the preset' if group.is_preset else group_id}.")
        taken = rival and f"the control {quoted(rival)} drives it already."
        if cause := why_not_driven(document, declared, target) or taken:
            raise FrameloomError(f"{target}: {cause}")
    declared = replace(declared, spec=replace(declared.spec, structural=any_structural(document, declared.drives)))

    had = entry.node if old_name in group.controls else None
    value = _within(declared.spec, had.value_of(old_name)) if had else declared.spec.default
    keys = had.keyframes.get(old_name, Track()).keys if had and declared.spec.is_keyable else ()
    controls = {name if each == old_name else each: known for each, known in group.controls.items()} | {name: declared}
    document = document.with_entry(group_id, entry.with_group(replace(group, controls=controls)))
    document = _with_drives_moved(document, control, Socket(group_id, name)) if name != old_name else document
    if keys:
        track = Track(tuple(key._replace(value=_within(declared.spec, key.value)) for key in keys))
        document = document.with_track(group_id, name, track)
    return document.with_values(group_id, **{name: value})


def without_control(document: Document, control: Socket) -> Document:
    """Removes a control. The parameters that it drove keep their values and keys."""
    entry, group = document.nodes[control.node], document.groups[control.node]
    group = replace(group, controls={name: each for name, each in group.controls.items() if name != control.port})
    document = _with_drives_moved(document.with_entry(control.node, entry.with_group(group)), control, None)
    return document.without_nodes([control.node]) if group.is_empty else document


def holders_for(document: Document, node_id: str) -> list[str | None]:
    """Where a node's parameter can be published: the nearest local group around it, and then the preset (None)."""
    link = document.link_around(node_id)
    return [*document.around(link or node_id)[:1], None]


def can_join(control: Control, spec: Param) -> bool:
    """Whether a parameter with this spec is of a kind that the control can drive besides its others."""
    if None in control.drives.values():
        return (spec.kind, spec.choices) == (control.spec.kind, control.spec.choices)
    return replace(spec, structural=False).is_keyable


def with_drive(document: Document, control: Socket, target: Socket) -> Document:
    """Has a control drive a further parameter, between ends that leave a number as it is where they can."""
    declared, entry = document.groups[control.node].controls[control.port], document.nodes[target.node]
    assert entry.node is not None
    spec, value, ends = entry.node.params[target.port], entry.node.value_of(target.port), None
    if None not in declared.drives.values():
        low, high = ends_of(declared.spec)
        share = (document.nodes[control.node].setting_of(control.port)[0] - low) / (high - low)
        is_number = not isinstance(value, tuple)
        ends = _ends_through(spec, value, share) if is_number else ([max(0, ends_of(spec)[0])] * len(value), [*value])
    return with_control(document, control, replace(declared, drives={**declared.drives, target: ends}))


def _ends_through(spec: Param, value: float, share: float) -> Ends:
    """Ends within a parameter's range that give `value` at a share of the way, or else those of the whole slider."""
    low, high = ends_of(spec)
    assert spec.range is not None
    low, high = (low, high) if low < value < high else spec.range
    if value - low < share * (high - low):
        ends = low, low + (value - low) / share
    else:
        ends = high - (high - value) / (1 - share) if share < 1 else low, high
    return ends if spec.kind == "float" and ends[0] < ends[1] else ends_of(spec)


def without_drive(document: Document, control: Socket, target: Socket) -> Document:
    """Stops a control driving a parameter, which keeps its value. A control that drives no other goes."""
    declared = document.groups[control.node].controls[control.port]
    drives = {each: ends for each, ends in declared.drives.items() if each != target}
    return (
        _with_declared(document, control, replace(declared, drives=drives))
        if drives
        else without_control(document, control)
    )


def drivers_of(document: Document, target: Socket) -> list[Drive]:
    """The valid drives of one parameter."""
    holders = [*document.around(target.node), *filter(None, [document.controls_id])]
    controls = (
        Socket(holder, name)
        for holder in holders
        for name, each in document.groups[holder].controls.items()
        if target in each.drives
    )
    return [
        Drive(control, target)
        for control in controls
        if any(each == target for each, *_ in document.driven_by(*control))
    ]


def with_controls_handed_up(document: Document, group_id: str) -> Document:
    """Moves a group's controls to the group or the preset around it, before it is dissolved. No value changes.

    A control that an outer one drives is merged into that one, as two linear maps make one.
    """
    entry, inner = document.nodes[group_id], document.groups[group_id].controls
    outer = [drive for drive in drives_in(document) if drive.target.node == group_id]
    for (holder, name), target in outer:
        control = document.groups[holder].controls[name]
        ends = control.drives[target] or (
            control.spec.range if None not in inner[target.port].drives.values() else None
        )
        merged = {
            each: ends and tuple(as_written(via.value_for(each, spec, via.spec.parse(end))) for end in ends)
            for each, via, spec in document.driven_by(*target)
        }
        document = _with_declared(document, Socket(holder, name), replace(control, drives={**control.drives, **merged}))
    for name in (name for name in inner if all(drive.target.port != name for drive in outer)):
        parent = document.parents.get(group_id)
        document, holder = (document, parent) if parent else with_preset_group(document)
        if len(document.groups[holder].controls) >= MAX_CONTROLS:
            raise FrameloomError(
                f"The controls of {group_id} do not fit beside the others: {MAX_CONTROLS} is the limit."
            )
        where = Socket(holder, free_name(name, document.groups[holder].controls))
        document = _with_moved(document, where, inner[name], entry, name)
    return document


def with_controls_of(document: Document, other: Document) -> Document:
    """Gives a preset those of another's own controls whose parameters it has, in place of any that drive fewer."""
    other_id = other.controls_id
    for name, control in other.groups[other_id].controls.items() if other_id else ():
        if not any(why_not_driven(document, control, target) for target in control.drives):
            document, root_id = with_preset_group(document)
            own = document.groups[root_id].controls
            new_name = (
                name if name in own and own[name].drives.keys() <= control.drives.keys() else free_name(name, own)
            )
            document = _with_moved(document, Socket(root_id, new_name), control, other.nodes[other_id or ""], name)
    return document


def _with_moved(document: Document, where: Socket, control: Control, old_holder: Entry, old_name: str) -> Document:
    """Declares a control with the value and the keys that it had elsewhere, without driving anything."""
    document, (value, track) = _with_declared(document, where, control), old_holder.setting_of(old_name)
    if where.port not in document.groups[where.node].controls:
        return document
    entry = document.nodes[where.node].with_track(where.port, track)
    values = {where.port: as_written(value)} if old_name in old_holder.values else {}
    return document.with_entry(where.node, replace(entry, values={**entry.values, **values}))


def _with_declared(document: Document, where: Socket, control: Control) -> Document:
    """Sets a control's declaration, without driving anything. A parameter that another control there has is skipped."""
    entry, group = document.nodes[where.node], document.groups[where.node]
    taken = {target for name, other in group.controls.items() if name != where.port for target in other.drives}
    drives = {target: ends for target, ends in control.drives.items() if target not in taken}
    controls = {**group.controls, where.port: replace(control, drives=drives)} if drives else group.controls
    return document.with_entry(where.node, entry.with_group(replace(group, controls=controls)))


def any_structural(document: Document, targets: Collection[Socket]) -> bool:
    """Whether setting any of these parameters compiles again, in which case their control cannot have keyframes."""
    types = ((document.nodes[node_id].node_type, key) for node_id, key in targets if node_id in document.nodes)
    return any(node_type.params[key].structural for node_type, key in types if node_type and key in node_type.params)


def _within(spec: Param, value: object) -> object:
    return min(max(value, spec.range[0]), spec.range[1]) if spec.range and isinstance(value, float) else value


def _with_drives_moved(document: Document, old: Socket, new: Socket | None) -> Document:
    """Makes the outer controls that drive `old` drive `new` instead, or stop driving it."""
    for group_id, group in list(document.groups.items()):
        for name, control in group.controls.items():
            if old in control.drives:
                drives = {new if target == old else target: ends for target, ends in control.drives.items()}
                kept = {target: ends for target, ends in drives.items() if target}
                if kept:
                    document = _with_declared(document, Socket(group_id, name), replace(control, drives=kept))
                else:
                    document = without_control(document, Socket(group_id, name))
    return document
