"""Edits a tomlkit document in place, changing only what differs, so that comments and formatting survive."""

from __future__ import annotations

from collections.abc import Collection, Mapping, MutableMapping
from typing import Any

import tomlkit
from tomlkit.items import Comment, InlineTable, Item, Key, Table, Whitespace


def patch(
    toml: MutableMapping[str, Any], old: Mapping[str, Any], new: Mapping[str, Any], one_line: Collection[str] = ()
) -> None:
    """Changes `toml`, which holds `old`, to hold `new`. New tables under the keys in `one_line` are written inline."""
    inline = isinstance(toml, InlineTable)
    for key in old:
        if key not in new:
            _delete(toml, key)
    for key, value in new.items():
        if isinstance(value, dict) and isinstance(old.get(key), dict):
            if not _same(value, old[key]) and isinstance(toml[key], InlineTable) and value.keys() != old[key].keys():
                toml[key] = _inline(value)  # tomlkit leaves stray commas and spaces when it edits one in place
            else:
                patch(toml[key], old[key], value, one_line)
        elif key not in old and isinstance(toml, Table):
            tail = _take_tail(toml)
            toml[key] = _item(key, value, inline=key in one_line)
            toml.value.body.extend(tail)
        elif key not in old or not _same(value, old[key]):
            toml[key] = _item(key, value, inline=inline or key in one_line)


def _take_tail(table: Table) -> list[tuple[Key | None, Item]]:
    """Removes and returns the blank lines and comments that end a table. To a reader they belong to the next table."""
    body = table.value.body
    end = len(body)
    while end and isinstance(body[end - 1][1], Whitespace | Comment):
        end -= 1
    tail, body[end:] = body[end:], []
    return tail


def _delete(toml: MutableMapping[str, Any], key: str) -> None:
    """Deletes a key, keeping any comments at the end of its table, which introduce the next table."""
    item = toml[key]
    body = toml.value.body if isinstance(toml, Table) else []
    place = next((index for index, (_, member) in enumerate(body) if member is item), None)
    comments = "".join(part.as_string() for _, part in _take_tail(item)).lstrip() if isinstance(item, Table) else ""
    del toml[key]
    if comments and place is not None:
        body[place] = None, Whitespace(comments)


def _same(new: Any, old: Any) -> bool:
    """Compares two values as they would be written in TOML, where true differs from 1 and nan equals nan."""
    return (new == old and isinstance(new, bool) == isinstance(old, bool)) or repr(new) == repr(old)


def _item(key: str, value: Any, inline: bool) -> Any:
    """Converts a value for tomlkit, choosing between an inline table, a full table and a multi-line string."""
    if isinstance(value, str) and "\n" in value and "\r" not in value and not inline:
        return tomlkit.string(value, multiline=True)
    if not isinstance(value, dict):
        return value
    is_flat = all(isinstance(member, str) for member in value.values())
    if inline or key in ("inputs", "outputs", "parameters", "keyframes", "drives") or (key == "ports" and is_flat):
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


def one_line_each(table: Mapping[str, Any]) -> str:
    """Formats a table as TOML, with each of its members on one line."""
    return tomlkit.dumps({key: _item(key, value, inline=True) for key, value in table.items()})
