"""Reads and writes the [controls] tables of a preset and of the groups that it defines."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...errors import suggest
from ..document.controls import (
    BOUND,
    MAX_CONTROLS,
    Drive,
    any_structural,
    drives_in,
    is_following,
    ranged_spec,
    why_bad_name,
    why_not_driven,
    with_drives_applied,
    with_preset_group,
)
from ..document.entry import as_written
from ..document.group import SEPARATOR, Control, Ends
from ..document.model import Document
from ..faults import Fault
from ..nodes.keyframes import KEYFRAMES, Track
from ..nodes.params import Param, quoted
from ..nodes.ports import Socket
from .preset_file import absolute, relative

_KEYS = ("default", "min", "max", "label", "unit", "doc", "drives", "overridden", KEYFRAMES)
_TEXT = Param("text", "", "A control's label, description or unit.")
_DRIVES_EXAMPLE = 'expected parameters with their ranges, as in { "tape.strength" = [0, 1] }, or a list of names'


def with_controls(document: Document, table: Mapping[str, Any], folder: Path, held: Collection[Socket]) -> Document:
    """Adds the controls in a preset's `table` to its document, and has them drive their parameters.

    `held` has the parameters that linked groups override, which those groups' own controls then leave alone.
    """
    tables = {
        group_id: table["nodes"][group_id]["controls"]
        for group_id, group in document.groups.items()
        if group.link is None and "controls" in table.get("nodes", {}).get(group_id, {})
    }
    order = sorted(tables, key=lambda group_id: -len(document.around(group_id)))  # an outer one may drive an inner
    if "controls" in table:
        document, root_id = with_preset_group(document)
        tables[root_id], order = table["controls"], [*order, root_id]
    if not tables:
        return document
    apart = {drive for drive in drives_in(document) if drive.target in held or not is_following(document, drive)}
    for group_id in order:
        document = _with_declared(document, group_id, tables[group_id], folder, apart)
    driven = with_drives_applied(document, set(drives_in(document)) - apart)
    driven = replace(driven, remarks=(*driven.remarks, *_unused_values(document, driven, apart)))
    return driven.without_nodes([name for name, group in driven.groups.items() if group.is_preset and group.is_empty])


def control_table(document: Document, control: Socket, folder: Path | None) -> dict[str, Any]:
    """A control as it is written. One of the preset's own has its present value as its default, and its keys."""
    entry, declared = document.nodes[control.node], document.groups[control.node].controls[control.port]
    spec, is_own = declared.spec, document.groups[control.node].is_preset
    value, track = entry.setting_of(control.port) if is_own else (spec.default, Track())
    table: dict[str, Any] = {"default": relative(value, None, folder) if spec.is_file(value) else as_written(value)}
    if is_ranged := None not in declared.drives.values():
        assert spec.range is not None
        table |= {key: end for key, end, usual in zip(("min", "max"), spec.range, (0, 1), strict=True) if end != usual}
    table |= {key: text for key, text in (("label", spec.label), ("unit", spec.unit), ("doc", spec.doc)) if text}
    drives = {str(target): as_written(ends) for target, ends in declared.drives.items()}
    table["drives"] = drives if is_ranged else list(drives)
    targets = (target for target, *_ in document.driven_by(*control))
    if apart := [str(target) for target in targets if not is_following(document, Drive(control, target))]:
        table["overridden"] = apart
    return table | ({KEYFRAMES: track.written()} if track.keys else {})


def _with_declared(document: Document, group_id: str, tables: object, folder: Path, apart: set[Drive]) -> Document:
    """Gives a group its valid controls and the document a fault for each other. Adds overridden drives to `apart`."""
    entry, group = document.nodes[group_id], document.groups[group_id]
    place, faults = None if group.is_preset else group_id, list[Fault]()
    if not isinstance(tables, dict) or len(tables) > MAX_CONTROLS:
        cause = f"expected a table for each of at most {MAX_CONTROLS} controls, as in [controls.wear]."
        faults.append(Fault(cause, place, "controls", blocks=False))
        tables = {}
    controls: dict[str, Control] = {}
    for name, written in tables.items():
        try:
            control = _control(document, group_id, name, written, folder)
            for target, rival in ((t, n) for t in control.drives for n in controls if t in controls[n].drives):
                raise ValueError("drives", f"{target} is driven by {rival} already.")
            overridden = _parsed("overridden", _names, written.get("overridden", []))
            if KEYFRAMES in written:
                track = _parsed(KEYFRAMES, lambda keys, spec=control.spec: Track.parse(spec, keys), written[KEYFRAMES])
                entry = entry.with_track(name, track)
        except ValueError as error:
            faults.append(Fault(error.args[1], place, f"controls.{name}.{error.args[0]}".rstrip("."), blocks=False))
            continue
        controls[name] = control
        apart.update(Drive(Socket(group_id, name), _target(document, group_id, each)) for each in overridden)
        if control.spec.is_file(value := entry.values.get(name)):
            entry = replace(entry, values={**entry.values, name: absolute(str(value), folder)})
    document = document.with_entry(group_id, replace(entry, group=replace(group, controls=controls)))
    return replace(document, file_faults=(*document.file_faults, *faults))


def _control(document: Document, group_id: str, name: str, written: object, folder: Path) -> Control:
    """Parses one control's table. Raises ValueError with the key at fault and the cause."""
    if cause := why_bad_name(name):
        raise ValueError("", cause)
    if not isinstance(written, dict) or not written.get("drives"):
        raise ValueError("", 'expected a table with drives, as in drives = { "tape.strength" = [0, 1] }.')
    for key in sorted(written.keys() - set(_KEYS)):
        raise ValueError(key, f"unknown key. {suggest(key, _KEYS)}")
    drives = {_target(document, group_id, text): ends for text, ends in _parsed("drives", _drives, written["drives"])}
    is_own = document.groups[group_id].is_preset
    for target in drives:
        if target.node == group_id or not (
            is_own or group_id in document.around(target.node) or target.node not in document.nodes
        ):
            raise ValueError("drives", f"{target} is not inside {'the preset' if is_own else group_id}.")
    spec = _passed_on(document, next(iter(drives)), written) if None in drives.values() else _ranged(written)
    texts = {key: _parsed(key, _TEXT.parse, written[key]) for key in ("label", "doc", "unit") if key in written}
    spec = replace(spec, structural=any_structural(document, drives), **texts)
    if "default" in written:
        default = _parsed("default", spec.parse, written["default"])
        spec = replace(spec, default=absolute(default, folder) if spec.is_file(default) else default)
    return Control(spec, drives)


def _ranged(written: Mapping[str, Any]) -> Param:
    low, high = (_parsed(key, BOUND.parse, written.get(key, usual)) for key, usual in (("min", 0), ("max", 1)))
    spec: Param = _parsed("min", lambda start: ranged_spec(start, high), low)
    return spec


def _passed_on(document: Document, target: Socket, written: Mapping[str, Any]) -> Param:
    """The spec of a control that passes its value on: its first target's, with that one's value as the default.

    It does not take the target's label, as it has a name of its own.
    """
    for key in written.keys() & {"min", "max"}:
        raise ValueError(key, f"this control has the range of {target}. To map another, give each parameter its ends.")
    node = document.nodes[target.node].node if target.node in document.nodes else None
    if node is None or target.port not in node.params:
        cause = why_not_driven(document, Control(BOUND, {target: None}), target)
        raise ValueError("drives", f"{target}: {cause or 'its node is faulty, so its kind is not known.'}")
    return replace(node.params[target.port], default=node.value_of(target.port), label="")


def _drives(written: object) -> list[tuple[str, Ends | None]]:
    if not isinstance(written, dict):
        return [(name, None) for name in _names(written)]
    # Without quotes, TOML reads tape.strength as a table within a table.
    nested = {f"{a}.{b}": ends for a, inner in written.items() if isinstance(inner, dict) for b, ends in inner.items()}
    drives = {name: ends for name, ends in written.items() if not isinstance(ends, dict)} | nested
    if not drives or not all("." in name and isinstance(e, list) and len(e) == 2 for name, e in drives.items()):
        raise ValueError(f"{_DRIVES_EXAMPLE}, found {quoted(written)}.")
    return [(name, (low, high)) for name, (low, high) in drives.items()]


def _names(written: object) -> list[str]:
    names = written if isinstance(written, list) else [written]
    if not all(isinstance(name, str) and "." in name for name in names):
        raise ValueError(f'expected parameters, as in ["tape.direction"], found {quoted(written)}.')
    return [str(name) for name in names]


def _target(document: Document, group_id: str, text: str) -> Socket:
    """Finds a driven parameter. A group may name its own nodes without its id in front."""
    name, key = Socket.parse(text)
    inner = document.find(f"{group_id}{SEPARATOR}{name}")
    return Socket(inner if group_id in document.around(inner) else document.find(name), key)


def _parsed(key: str, parse: Any, written: object) -> Any:
    try:
        return parse(written)
    except ValueError as error:
        raise ValueError(key, str(error)) from error


def _unused_values(written: Document, driven: Document, apart: Collection[Drive]) -> Iterator[str]:
    """Yields a warning for each value in the file that a control replaces with another."""
    drivers = {drive.target: drive.control for drive in drives_in(driven) if drive not in apart}
    for (node_id, key), control in drivers.items():
        before, after = written.nodes[node_id], driven.nodes[node_id]
        (value, track), (new_value, new_track) = before.setting_of(key), after.setting_of(key)
        is_lost = (key in before.values and value != new_value) or (track.keys and track != new_track)
        if is_lost and not written.link_around(node_id):
            yield f"nodes.{node_id}.{key} has no effect, as {control} sets it. Remove it, or list it in `overridden`."
