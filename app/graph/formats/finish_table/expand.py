"""Expands a finish table into the chain of nodes that it stands for."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from ....errors import suggest
from ...faults import Fault
from ...nodes.node import NODE_TYPES
from ...nodes.params import quoted
from ..preset_file import GRAPH_KEYS, about_in
from .styles import EDITION, Chain, chain_of_style
from .vocabulary import APPROXIMATED_BLOOM, GROUPS, MEANINGS, NOT_NODES, ORDER, SWITCHES, TOP_KEYS, KeyPath, Meaning

EXTRAS_KEY = "frameloom"  # the table for what a finish table has no key for: the time, the scene passes and the plate
_FILE_KEYS = ("format", "name", "budget", "look", "editor", EXTRAS_KEY)
_TABLE_KEYS = ("post", "finish")


@dataclass
class Expanded:
    """The result of expanding a finish table: the chain's nodes, the keys that set them, and any problems."""

    values: dict[str, dict[str, Any]] = field(default_factory=dict)  # each node's parameters, in chain order
    # The key that set each (node, parameter), and what that key was taken to mean.
    set_by: dict[tuple[str, str], tuple[KeyPath, Meaning]] = field(default_factory=dict)
    from_style: Chain = field(default_factory=dict)  # the nodes that the `style` key added, as the style has them
    faults: list[Fault] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # warnings

    def type_of(self, node: str) -> str:
        """The type of a node of the chain, which is its id unless the style says otherwise."""
        return str(self.from_style.get(node, {}).get("type", node))


def is_table_file(file: Mapping[str, Any]) -> bool:
    """Returns whether a parsed preset holds a finish table, rather than a graph of nodes."""
    return "nodes" not in file and any(key in NOT_NODES or key not in GRAPH_KEYS for key in file)


def table_key_of(file: Mapping[str, Any]) -> str | None:
    """Returns the key that holds the finish table, "post" or "finish", or None if the table is at the top level."""
    return next((key for key in _TABLE_KEYS if isinstance(file.get(key), dict)), None)


def table_in(file: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the finish table of a parsed preset, without the file's other keys."""
    table_key = table_key_of(file)
    own = _own(file)
    return dict(file[table_key]) if table_key else {key: value for key, value in file.items() if key not in own}


def foreign_keys(file: Mapping[str, Any]) -> list[str]:
    """Returns the top-level keys that belong to an application that keeps its finish table in the same file."""
    return [key for key in file if key not in (*_own(file), table_key_of(file))] if table_key_of(file) else []


def _own(file: Mapping[str, Any]) -> tuple[str, ...]:
    """The top-level keys that are Frameloom's.

    An application's own [controls] table drives nothing, and its own [about] holds other things, so neither is.
    """
    tables = file["controls"].values() if isinstance(file.get("controls"), dict) else ()
    misfits: list[Fault] = []
    about_in(file, misfits)
    shared = {
        "controls": any(isinstance(table, dict) and "drives" in table for table in tables),
        "about": not (misfits and table_key_of(file)),
    }
    return (*_FILE_KEYS, *(key for key, is_ours in shared.items() if is_ours))


def as_graph(file: Mapping[str, Any]) -> tuple[dict[str, Any], Expanded]:
    """Converts a parsed preset with a finish table to the long form. Returns that, and the details of the expansion."""
    table, table_key = table_in(file), table_key_of(file)
    expanded = expand(table, f"{table_key}." if table_key else "")
    if all(isinstance(file.get(key), dict) for key in _TABLE_KEYS):
        expanded.faults.append(
            Fault("the finish is already under [post]. Keep one of the two.", key="finish", blocks=False)
        )
    if not isinstance(file.get(EXTRAS_KEY, {}), dict):
        expanded.faults.append(Fault("expected a table.", key=EXTRAS_KEY, blocks=False))
    extras = dict(file[EXTRAS_KEY]) if isinstance(file.get(EXTRAS_KEY), dict) else {}
    plate: dict[str, Any] = {"plate": extras.pop("plate")} if "plate" in extras else {}
    nodes: dict[str, dict[str, Any]] = {}
    for name, values in [("input", plate), *expanded.values.items(), ("output", {})]:
        type_name, wires = expanded.type_of(name), dict(expanded.from_style.get(name, {}).get("inputs", {}))
        if nodes:
            wires["color"] = f"{next(reversed(nodes))}.color"
            wires |= {port: f"input.{port}" for port in ("depth", "normal") if port in NODE_TYPES[type_name].inputs}
        nodes[name] = {"type": type_name, "inputs": wires, **values}
    graph = {key: file[key] for key in ("name", "budget", "look") if key in file and (not table_key or key != "name")}
    graph |= {key: file[key] for key in ("about", "controls") if key in file and key in _own(file)}
    graph |= {graph_key: table[key] for key, graph_key in (("seed", "seed"), ("frame", "first_frame")) if key in table}
    return {**graph, **extras, "nodes": nodes}, expanded


def expand(table: Mapping[str, Any], prefix: str = "") -> Expanded:
    """Expands a finish table into node values. `prefix` goes in front of the key in each fault, as in "post."."""
    expanded = Expanded()

    def refuse(path: KeyPath, cause: str) -> None:
        expanded.faults.append(Fault(cause, key=prefix + ".".join(path), blocks=False))

    try:
        edition = EDITION.parse(table.get("edition", EDITION.default))
    except ValueError as error:
        edition = EDITION.default
        refuse(("edition",), str(error))
    if "edition" in table and "style" not in table:
        expanded.remarks.append("edition has no effect, as there is no style.")
    try:
        expanded.from_style = chain_of_style(table["style"], edition) if "style" in table else {}
    except ValueError as error:
        refuse(("style",), str(error))
    for node, written in expanded.from_style.items():
        expanded.values[node] = {key: value for key, value in written.items() if key not in ("type", "inputs")}
    leaves = dict(_leaves(table))
    switched = {
        SWITCHES[path]: leaves.pop(path) for path in list(leaves) if path in SWITCHES and type(leaves[path]) is bool
    }
    for node in [node for node, on in switched.items() if on] + [
        path[0] for path, value in leaves.items() if path[0] in GROUPS and isinstance(table[path[0]], dict)
    ]:
        expanded.values.setdefault(node, {})
    if approximated := [path[1] for path in leaves if path[0] == "bloom" and path[-1] in APPROXIMATED_BLOOM]:
        expanded.remarks.append(
            f"bloom is approximated: {', '.join(approximated)} describe another blur, and are only kept."
        )

    # Keys whose meaning depends on which nodes are in the chain go last, so that the order of keys never matters.
    for path in sorted(leaves, key=lambda path: (not all(meaning.adds for meaning in MEANINGS.get(path, ())), path)):
        try:
            if not (path[0] == "bloom" and path[-1] in APPROXIMATED_BLOOM) and leaves[path] != {}:
                _apply(expanded, path, leaves[path])
        except ValueError as error:
            refuse(path, str(error))

    expanded.values = {
        node: expanded.values[node] for node in _order(expanded) if node in expanded.values and switched.get(node, True)
    }
    return expanded


def _order(expanded: Expanded) -> list[str]:
    """Returns the order in which the chain's nodes run, among all those that a table can have."""
    order = ["input", *ORDER]
    if expanded.values.get("lut", {}).get("cube"):
        order.insert(order.index("tone"), order.pop(order.index("lut")))
    for before, node in pairwise(["input", *expanded.from_style]):
        if node not in order:
            order.insert(order.index(before) + 1, node)
    return order


def _leaves(table: Mapping[str, Any]) -> Iterator[tuple[KeyPath, Any]]:
    """Yields the path and the value of each key that sets a node, descending into tables of fields."""
    for key, value in table.items():
        if key in GROUPS and isinstance(value, dict) and value:
            yield from (((key, name), member) for name, member in value.items())
        elif key not in NOT_NODES:
            yield (key,), value


def _apply(expanded: Expanded, path: KeyPath, value: Any) -> None:
    """Sets the node parameters that one key stands for. Raises ValueError for an unknown key or an invalid value."""
    if path not in MEANINGS:
        fields = {known[1] for known in (*MEANINGS, *SWITCHES) if known[0] == path[0] and len(known) > 1}
        advice = suggest(path[-1], fields if len(path) > 1 else TOP_KEYS)
        raise ValueError(
            f"expected true or false, found {quoted(value)}." if path in SWITCHES else f"unknown key. {advice}"
        )
    fitting = [meaning for meaning in MEANINGS[path] if isinstance(value, meaning.when)] or MEANINGS[path][-1:]
    chosen = [meaning for meaning in fitting if meaning.node in expanded.values] or [m for m in fitting if m.adds]
    if path == ("contrast",):
        chosen = chosen[:1]
    if not chosen:
        NODE_TYPES[fitting[0].node].params[fitting[0].param].parse(value)
        expanded.remarks.append(f"{path[0]} has no effect, as there is no {fitting[0].node} in the chain.")
    for meaning in chosen:
        spec, written = NODE_TYPES[meaning.node].params[meaning.param], meaning.read(value)
        parsed = spec.parse(written)
        values = expanded.values.setdefault(meaning.node, {})
        earlier = expanded.set_by.get((meaning.node, meaning.param))
        if earlier and spec.parse(values[meaning.param]) != parsed:
            raise ValueError(f"{'.'.join(earlier[0])} sets the same thing to another value. Keep one of the two.")
        values.update(meaning.implies, **{meaning.param: written})
        expanded.set_by[meaning.node, meaning.param] = path, meaning
