"""Writes a document by patching the text that it was read from, so comments, order and spelling stay."""

from __future__ import annotations

import os
from collections.abc import Mapping, MutableMapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import Comment, InlineTable, Item, Key, Table, Whitespace

from ..paths import replacing
from .document import Document, Entry
from .finish import frame_nodes, split
from .preset_file import BOM, FORMAT, absolute, document_of, parse_table


def save(document: Document, path: Path) -> Document:
    """Replaces the file in one step, and returns the document as it now stands there."""
    text = dumps(document, path.parent)
    with replacing(path) as scratch:
        scratch.write_bytes(text.encode("utf-8"))
    return replace(document, text=text, origin=str(path))


def dumps(document: Document, folder: Path) -> str:
    """The document's TOML, with paths relative to `folder`."""
    old = parse_table(document.text, document.origin)
    toml = tomlkit.parse(document.text.removeprefix(BOM).replace("\r\n", "\n"))
    _patch(toml, old, _table_of(document, old, folder))
    text = toml.as_string()
    text = text.replace("\n", "\r\n") if "\r\n" in document.text else text
    return BOM + text if document.text.startswith(BOM) else text


def _table_of(document: Document, old: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """What the file should hold: the old table, with all that the document models brought up to date."""
    before = document_of(old, folder, document.origin)
    table: dict[str, Any] = dict(old) if old else {"format": FORMAT}
    for key in ("name", "time", "seed"):
        if getattr(document, key) != getattr(before, key):
            table[key] = getattr(document, key)

    parts = split(document)
    nodes = (parts[0] if parts else document).nodes
    old_nodes = old.get("nodes", {})
    table["nodes"] = {name: _node_table(entry, old_nodes.get(name, {}), folder) for name, entry in nodes.items()}
    if parts:
        frame = _frame_table(parts[1], old.get("frame", {}), folder)
        table |= {"frame": frame} if frame or "frame" in old else {}
    elif not any(fault.key == "frame" for fault in document.file_faults):
        table.pop("frame", None)

    if document.positions != before.positions:
        editor = old["editor"] if isinstance(old.get("editor"), dict) else {}
        table["editor"] = {**editor, "positions": {name: list(xy) for name, xy in document.positions.items()}}
    return table


def _node_table(entry: Entry, old: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    table: dict[str, Any] = {"type": entry.type} if entry.type else {}
    if entry.inputs or old.get("inputs") == {}:
        table["inputs"] = {port: str(source) for port, source in entry.inputs.items()}
    if entry.bypass or "bypass" in old:
        table["bypass"] = entry.bypass
    params = entry.node_type.params if entry.node_type else {}
    for key, value in entry.values.items():
        table[key] = _relative(value, old.get(key), folder) if key in params and params[key].is_file(value) else value
    return table


def _frame_table(changes: Mapping[str, Entry], old: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """The values in which the frame around a finish differs from the shipped one."""
    table = {name: values for name, values in old.items() if name not in changes}
    for name, entry in changes.items():
        shipped, written = frame_nodes()[name].values, old.get(name, {})
        values = {key: value for key, value in entry.values.items() if key in written or value != shipped.get(key)}
        node = _node_table(replace(entry, values=values, inputs={}), written, folder)
        del node["type"]
        node |= {key: written[key] for key in ("type", "inputs") if key in written}  # faults, which saving keeps
        if node or name in old:
            table[name] = node
    return table


def _relative(path: str, old: object, folder: Path) -> str:
    if isinstance(old, str) and absolute(old, folder) == path:
        return old
    try:
        relative = Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # on another drive
        return Path(path).as_posix()
    return relative if "." in relative else f"./{relative}"  # never to be taken for a built-in name


def _patch(toml: MutableMapping[str, Any], old: Mapping[str, Any], new: Mapping[str, Any]) -> None:
    for key in old:
        if key not in new:
            _delete(toml, key)
    for key, value in new.items():
        if isinstance(value, dict) and isinstance(old.get(key), dict):
            if not _same(value, old[key]) and isinstance(toml[key], InlineTable) and value.keys() != old[key].keys():
                toml[key] = _inline(value)  # tomlkit leaves stray commas and spaces when it edits one in place
            else:
                _patch(toml[key], old[key], value)
        elif key not in old and isinstance(toml, Table):
            tail = _take_tail(toml)
            toml[key] = _item(key, value, inline=False)
            toml.value.body.extend(tail)
        elif key not in old or not _same(value, old[key]):
            toml[key] = _item(key, value, inline=isinstance(toml, InlineTable))


def _take_tail(table: Table) -> list[tuple[Key | None, Item]]:
    """Removes the blank lines and comments that end a table. To a reader they belong to the next one."""
    body = table.value.body
    end = len(body)
    while end and isinstance(body[end - 1][1], Whitespace | Comment):
        end -= 1
    tail, body[end:] = body[end:], []
    return tail


def _delete(toml: MutableMapping[str, Any], key: str) -> None:
    item = toml[key]
    body = toml.value.body if isinstance(toml, Table) else []
    place = next((index for index, (_, member) in enumerate(body) if member is item), None)
    comments = "".join(part.as_string() for _, part in _take_tail(item)).lstrip() if isinstance(item, Table) else ""
    del toml[key]
    if comments and place is not None:
        body[place] = None, Whitespace(comments)


def _same(new: Any, old: Any) -> bool:
    """Python holds that true equals 1 and that nan differs from itself; a file does not."""
    return (new == old and isinstance(new, bool) == isinstance(old, bool)) or repr(new) == repr(old)


def _item(key: str, value: Any, inline: bool) -> Any:
    if not isinstance(value, dict):
        return value
    if inline or key == "inputs":
        return _inline(value)
    table: Table = tomlkit.table(is_super_table=bool(value) and all(isinstance(v, dict) for v in value.values()))
    for name, member in value.items():
        table[name] = _item(name, member, inline=False)
    return table


def _inline(value: Mapping[str, Any]) -> Any:
    members = ", ".join(
        f"{tomlkit.key(key).as_string()} = {tomlkit.item(_item(key, member, inline=True)).as_string()}"
        for key, member in value.items()
    )
    return tomlkit.value(f"{{ {members} }}" if members else "{}")
