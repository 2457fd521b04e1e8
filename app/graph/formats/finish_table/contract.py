"""Converts a graph back into the finish table that it came from, changing as few keys as possible."""

from __future__ import annotations

import copy
import math
from collections.abc import Mapping
from typing import Any

from ...document.entry import as_written
from ...nodes.keyframes import KEYFRAMES
from ...nodes.node import NODE_TYPES
from .expand import EXTRAS_KEY, Expanded, as_graph, expand, foreign_keys, table_in, table_key_of
from .vocabulary import MEANINGS, SWITCHES, KeyPath, Meaning

_ADDED_BY_KEYS = {meaning.node for meanings in MEANINGS.values() for meaning in meanings}


class NotATableError(Exception):
    """Raised when a finish table cannot express the document. The message says what it cannot express."""


def contract(graph: Mapping[str, Any], file: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the data of `file` with its finish table updated to express `graph`. This is the inverse of `as_graph`.

    `graph` is the document to save, in the long form. Raises NotATableError if no table can express it.
    """
    old, nodes = table_in(file), graph["nodes"]
    table = copy.deepcopy(old)
    before = expand(old)
    for node in before.values.keys() - nodes.keys():
        _remove(table, node, before)
    for node, written in nodes.items():
        has_word = node in (*_ADDED_BY_KEYS, *before.from_style, "input", "output")
        if not has_word or written.get("type") != before.type_of(node):
            raise NotATableError(f"a table has no word for the node {node}")
        if node not in ("input", "output"):
            _update(table, node, written, before)
    table |= {
        key: graph[graph_key] for key, graph_key in (("seed", "seed"), ("frame", "first_frame")) if graph_key in graph
    }

    table_key = table_key_of(file)
    new = {**file, table_key: table} if table_key else {**{k: v for k, v in file.items() if k not in old}, **table}
    removed = {"budget", "about"} - graph.keys() - set(foreign_keys(file))
    new = {key: value for key, value in new.items() if key not in removed}
    new |= {key: graph[key] for key in ("about", "look", "budget") if key in graph}
    extras = {key: graph[key] for key in ("time", "frame") if key in graph}
    extras |= {"plate": nodes["input"]["plate"]} if nodes.get("input", {}).get("plate") else {}
    if isinstance(old_extras := file.get(EXTRAS_KEY, {}), dict):
        extras |= {key: value for key, value in old_extras.items() if key not in ("time", "frame", "plate")}
        new = (
            {**new, EXTRAS_KEY: extras}
            if extras or file.get(EXTRAS_KEY) == {}
            else {k: v for k, v in new.items() if k != EXTRAS_KEY}
        )
    _verify(as_graph(new)[0]["nodes"], nodes)
    return new


def _remove(table: dict[str, Any], node: str, before: Expanded) -> None:
    """Takes a node out of the chain, by deleting its keys or by switching it off."""
    paths = [path for (owner, _), (path, _) in before.set_by.items() if owner == node]
    for key in {node, *(path[0] for path in paths)}:
        table.pop(key, None)
    if node in before.from_style and (node,) not in SWITCHES:
        raise NotATableError(f"a table cannot take {node} out of its style")
    if node in before.from_style:
        table[node] = False


def _update(table: dict[str, Any], node: str, written: Mapping[str, Any], before: Expanded) -> None:
    """Sets the keys that put a node in the chain with the values in `written`."""
    had, wanted = (_values(written["type"], each) for each in (before.values.get(node, {}), written))
    changed = [param for param in wanted if not _close(had[param], wanted[param])]
    if node not in before.values and (node,) in SWITCHES:
        table[node] = True
    elif node not in before.values and not changed:
        changed = [
            meaning.param
            for meanings in MEANINGS.values()
            for meaning in meanings
            if meaning.node == node and meaning.adds
        ][:1]
    for param in changed:
        keys = [
            (path, m) for path, meanings in MEANINGS.items() for m in meanings if (m.node, m.param) == (node, param)
        ]
        if not keys:
            raise NotATableError(f"a table has no key for {node}.{param}")
        path, meaning = before.set_by.get((node, param), keys[0])
        holds_other = path[0] in table and (isinstance(table[path[0]], dict) or (node, param) not in before.set_by)
        if len(path) == 1 and (holds_other or (meaning.implies and len(changed) > 1)):
            path, meaning = next((key for key in keys if len(key[0]) > 1), (path, meaning))
        _set(table, path, meaning, written.get(param, as_written(wanted[param])))


def _set(table: dict[str, Any], path: KeyPath, meaning: Meaning, value: Any) -> None:
    key = path[0]
    if len(path) == 1:
        table[key] = meaning.write(value)
        return
    if not isinstance(table.get(key, {}), dict):  # a single value has to become a table of fields
        short = expand({key: table[key]})
        fields = {meanings[0].param: long[1] for long, meanings in MEANINGS.items() if long[0] == key and len(long) > 1}
        table[key] = {fields[param]: short.values[node][param] for node, param in short.set_by}
    table.setdefault(key, {})[path[1]] = meaning.write(value)


def _values(type_name: str, written: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the parsed value of every parameter of a node, with defaults for those that are not written."""
    try:
        return {
            name: spec.parse(written[name]) if name in written else spec.default
            for name, spec in NODE_TYPES[type_name].params.items()
        }
    except ValueError as error:
        raise NotATableError(f"{type_name} has a faulty value") from error


def _close(first: Any, second: Any) -> bool:
    """Compares two values, allowing floats the rounding error of converting stops to a multiplier and back."""
    return bool(math.isclose(first, second, abs_tol=1e-6) if isinstance(first, float) else first == second)


def _verify(expanded: Mapping[str, Any], nodes: Mapping[str, Any]) -> None:
    """Raises NotATableError unless the new table's `expanded` nodes match the `nodes` that are being saved."""
    if expanded.keys() != nodes.keys():
        raise NotATableError(f"a table cannot add or remove {min(expanded.keys() ^ nodes.keys())} by itself")
    for node, written in nodes.items():
        if written.get("bypass"):
            raise NotATableError(f"a table cannot bypass {node}")
        if KEYFRAMES in written:
            raise NotATableError(f"a table cannot hold the keyframes of {node}")
        if written.get("inputs", {}) != expanded[node].get("inputs", {}):
            raise NotATableError(f"a table's nodes run in one fixed order, in which {node} is wired differently")
        wanted, got = (_values(written["type"], each) for each in (written, expanded[node]))
        if differing := [param for param in wanted if not _close(wanted[param], got[param])]:
            raise NotATableError(f"a table cannot set {node}.{differing[0]} like this")
