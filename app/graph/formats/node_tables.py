"""Writes a document's nodes, groups and controls as tables, keeping the old spelling of whatever has not changed."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..document.controls import drives_in, is_following
from ..document.entry import Entry
from ..document.group import SEPARATOR
from ..document.hierarchy import through_ports
from ..document.model import Document
from ..nodes.keyframes import KEYFRAMES
from ..nodes.ports import Socket
from .control_tables import control_table
from .group_tables import ports_table
from .links import overrides_of
from .preset_file import relative


class NodeTables:
    """Gives the tables of one document. `before` is the document that the file's old tables load as.

    With a `folder` of None, paths stay absolute.
    """

    def __init__(self, document: Document, before: Document, folder: Path | None) -> None:
        self._document, self._before, self._folder = document, before, folder
        self._ported, self._ported_before = (through_ports(each, only_declared=True) for each in (document, before))
        # By node: each parameter that a control gives its value, and whether it gives its keys too.
        self._driven: dict[str, dict[str, bool]] = {}
        for drive in drives_in(document):
            holder = drive.control.node
            if not (document.groups[holder].link or document.link_around(holder)) and is_following(document, drive):
                has_keys = bool(document.nodes[holder].setting_of(drive.control.port)[1].keys)
                self._driven.setdefault(drive.target.node, {})[drive.target.port] = has_keys

    def is_written(self, node_id: str) -> bool:
        """Whether a node has a table under [nodes]. The preset's controls and the nodes of linked groups have none."""
        return node_id != self._document.controls_id and not self._document.link_around(node_id)

    def node(self, node_id: str, old: Mapping[str, Any]) -> dict[str, Any]:
        """The table of a node or a group, given its `old` one."""
        entry = self._ported.nodes[node_id]
        table: dict[str, Any] = {"type": entry.type} if entry.type else {}
        if entry.inputs or old.get("inputs") == {}:
            table["inputs"] = {port: str(source) for port, source in entry.inputs.items()}
        if entry.bypass or "bypass" in old:
            table["bypass"] = entry.bypass
        table |= self._values(node_id, entry, entry.values, old)
        if (group := entry.group) is None:
            return table
        was = self._before.groups.get(node_id)
        if group.link:
            new = self._overrides(node_id, old.get("overrides"))
            is_same = was and was.link and overrides_of(self._before, node_id) == overrides_of(self._document, node_id)
            return (
                table
                if "overrides" in table
                else with_table(table, "overrides", old.get("overrides") if is_same else new)
            )
        table["nodes"] = (
            old["nodes"] if was and was.members == group.members and "nodes" in old else list(group.members)
        )
        table = with_table(table, "backdrops", {label: list(place) for label, place in group.backdrops.items()})
        return table | self.ports_and_controls(node_id, node_id, old)

    def ports_and_controls(self, group_id: str | None, old_id: str | None, old: Mapping[str, Any]) -> dict[str, Any]:
        """The `ports` and `controls` of a group or the preset, given the table and the id that it had before."""
        group, was = self._ported.groups.get(group_id or ""), self._ported_before.groups.get(old_id or "")
        was = None if was and was.link else was
        ports, old_ports = (ports_table(each) if each else {} for each in (group, was))
        table = with_table({}, "ports", old.get("ports") if ports == old_ports else ports)
        written = old.get("controls", {})
        if not isinstance(written, dict):
            if not (group and group.controls):
                return table | {"controls": written}  # faulty, but kept
            written = {}
        had, has = (each.controls if each else {} for each in (was, group))
        controls = {name: each for name, each in written.items() if name in has or name not in had}
        for name in has:
            new = self._control(self._document, Socket(group_id or "", name))
            if name in had and name in written:
                previous = self._control(self._before, Socket(old_id or "", name))
                unchanged = {key: value for key, value in written[name].items() if new.get(key) == previous.get(key)}
                new = unchanged | {key: value for key, value in new.items() if value != previous.get(key)}
            controls[name] = new
        return table | ({"controls": controls} if controls or old.get("controls") == {} else {})

    def _control(self, document: Document, control: Socket) -> dict[str, Any]:
        return control_table(document, control, self._folder)

    def _overrides(self, group_id: str, old: object) -> dict[str, Any]:
        tables = {}
        for name, values in overrides_of(self._document, group_id).items():
            node_id, written = f"{group_id}{SEPARATOR}{name}", old.get(name) if isinstance(old, dict) else None
            entry = self._document.nodes.get(node_id, Entry(""))
            if table := self._values(node_id, entry, values, written if isinstance(written, dict) else {}):
                tables[name] = table
        return tables

    def _values(self, node_id: str, entry: Entry, values: Mapping[str, Any], old: Mapping[str, Any]) -> dict[str, Any]:
        """A node's values with their paths made relative, and without what a control gives them anew at each load."""
        params = entry.node_type.params if entry.node_type else {}
        table = {
            key: relative(value, old.get(key), self._folder) if key in params and params[key].is_file(value) else value
            for key, value in values.items()
        }
        before = self._before.nodes.get(node_id)
        for key, has_keys in self._driven.get(node_id, {}).items():
            is_same = before and before.node_type is entry.node_type and before.setting_of(key) == entry.setting_of(key)
            table = _keeping(table, old if is_same else {}, key)
            if has_keys:
                old_keys = old[KEYFRAMES] if is_same and isinstance(old.get(KEYFRAMES), dict) else {}
                table = with_table(table, KEYFRAMES, _keeping(table.get(KEYFRAMES, {}), old_keys, key))
        return table


def _keeping(table: Mapping[str, Any], old: Mapping[str, Any], key: str) -> dict[str, Any]:
    """Returns a copy of `table` in which `key` is as it is in `old`, where it may be absent."""
    return {name: value for name, value in {**table, key: old.get(key)}.items() if name != key or key in old}


def with_table(table: Mapping[str, Any], key: str, members: object) -> dict[str, Any]:
    """Returns a copy of `table` with `key` set to `members`, or without `key` if `members` is empty."""
    return {name: value for name, value in {**table, key: members}.items() if members or name != key}
