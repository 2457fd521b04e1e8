"""Parses a preset's TOML into a document. Most problems are recorded as faults in the document, and not raised."""

from __future__ import annotations

import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeGuard

from ...errors import suggest
from ..document.entry import Entry
from ..document.group import Rect
from ..document.model import MAX_NODES, About, Budget, Document, Look, Position
from ..faults import Fault, PresetError
from ..nodes.params import BACKSLASH_HINT, TIME, Param, quoted
from ..nodes.ports import Socket
from ..nodes.sizes import Size

FORMAT = 1
MAX_BYTES = 8_000_000
BOM = "\ufeff"

SEED = Param("int", 0, "The seed of all noise.", range=(0, 2**32 - 1))
BUDGET_MS = Param("float", 16.7, "The GPU time allowed at p95.", range=(1e-6, 1e9))
LOOK_TOLERANCE = Param("float", 0.75, "The mean difference allowed, in 8-bit steps.", range=(0, 255))
_PATH = Param("path", "", "A file.")
_ABOUT_KEYS = "category", "keywords"
GRAPH_KEYS = (
    "format",
    "name",
    "about",
    "time",
    "seed",
    "first_frame",
    "nodes",
    "controls",
    "ports",
    "frame",
    "budget",
    "look",
    "editor",
)


def read_text(path: Path) -> str:
    """Returns a preset file's exact text, with its BOM and line endings, which saving preserves. Raises PresetError."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise _preset_error(f"the file is over the limit of {MAX_BYTES // 10**6} MB for a preset.", str(path))
        return data.decode("utf-8")
    except OSError as error:
        raise _preset_error(f"cannot read: {error.strerror}.", str(path)) from error
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise _preset_error(f"line {line} is not UTF-8 text. Save the file as UTF-8.", str(path)) from error


def parse_table(text: str, origin: str) -> dict[str, Any]:
    """Parses a preset's TOML. Raises PresetError if it is invalid, or if its `format` is not supported."""
    try:
        table = tomllib.loads(text.removeprefix(BOM))
    except ValueError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1] if place else text.rpartition("\n")[2]
        hint = f" {BACKSLASH_HINT}" if re.search(r'"[^"]*\\', line) else ""
        raise _preset_error(f"not valid TOML: {error}.{hint}", origin) from error
    except RecursionError as error:
        raise _preset_error("not valid TOML: its values are nested too deeply.", origin) from error
    written = table.get("format", FORMAT)
    if isinstance(written, int | float) and written > FORMAT:
        message = f"this preset is in format {written}, and this Frameloom reads up to format {FORMAT}. Upgrade it."
        raise _preset_error(message, origin, "format")
    if isinstance(written, bool) or written != FORMAT:
        raise _preset_error(f"expected {FORMAT}, found {quoted(written)}.", origin, "format")
    return table


def document_of(table: Mapping[str, Any], folder: Path, origin: str) -> Document:
    """Builds a document from a parsed preset in the long form, as yet without groups and controls; see loading.py.

    Raises PresetError only if the editor would have no graph to show: the node tables are malformed or too many.
    """
    nodes = tables_under("nodes", table, origin)
    if len(nodes) > MAX_NODES:
        raise _preset_error(f"{len(nodes):,} nodes are over the limit of {MAX_NODES:,}.", origin, "nodes")
    faults = [
        Fault(f"unknown key. {_advice_on_key(key)}", key=key, blocks=False) for key in table if key not in GRAPH_KEYS
    ]
    name = table.get("name", "")
    if not isinstance(name, str):
        faults.append(Fault(f"expected text in quotes, found {quoted(name)}.", key="name", blocks=False))
    return Document(
        nodes={node_id: entry_of(written, folder) for node_id, written in nodes.items()},
        name=name if isinstance(name, str) else "",
        about=about_in(table, faults),
        time=_value(TIME, table, "time", faults),
        seed=_value(SEED, table, "seed", faults),
        first_frame=_value(SEED, table, "first_frame", faults),
        look=_look(table["look"], folder, faults) if "look" in table else None,
        budget=_budget(table["budget"], faults) if "budget" in table else None,
        positions=_positions(table.get("editor")),
        backdrops=backdrops_in(table.get("editor")),
        file_faults=tuple(faults),
        origin=origin,
    )


def tables_under(key: str, table: Mapping[str, Any], origin: str) -> dict[str, dict[str, Any]]:
    """Returns the node tables under `key`, which is "nodes" or "frame". Raises PresetError if any is not a table."""
    tables = table.get(key, {})
    if not isinstance(tables, dict):
        raise _preset_error(f"expected a table for each node, as in [{key}.tape].", origin, key)
    if strays := [name for name, written in tables.items() if not isinstance(written, dict)]:
        raise PresetError([Fault("expected a node's table.", key=f"{key}.{name}") for name in strays], origin)
    return tables


def entry_of(written: Mapping[str, Any], folder: Path) -> Entry:
    """Builds a node's entry from its TOML table, making file paths absolute.

    A malformed `type`, `bypass` or `inputs` stays among the values, so that validation reports it and saving keeps it.
    """
    values = dict(written)
    type_name = values.pop("type") if isinstance(values.get("type"), str) else ""
    bypass = values.pop("bypass") if isinstance(values.get("bypass"), bool) else False
    wires = values.get("inputs")
    inputs = {}
    if isinstance(wires, dict) and all(isinstance(source, str) for source in wires.values()):
        inputs = {port: Socket.parse(source) for port, source in values.pop("inputs").items()}
    entry = Entry(type_name, values, inputs, bypass)
    return replace(entry, values=with_absolute_paths(values, entry, folder))


def with_absolute_paths(values: Mapping[str, Any], entry: Entry | None, folder: Path) -> dict[str, Any]:
    """Returns values for the node of `entry`, with those that are files' paths resolved against `folder`."""
    params = entry.node_type.params if entry and entry.node_type else {}
    return {
        key: absolute(value, folder) if key in params and params[key].is_file(value) else value
        for key, value in values.items()
    }


def absolute(path: str, folder: Path) -> str:
    """Resolves a path in a preset against the preset's folder."""
    # Backslashes count as separators, so that a preset written on Windows opens elsewhere too.
    return os.path.normpath(folder.absolute() / path.replace("\\", "/"))


def relative(path: str, old: object, folder: Path | None) -> str:
    """Returns `path` relative to `folder`, if one is given, keeping the `old` spelling if that names the same file."""
    if folder is None:
        return path
    if isinstance(old, str) and absolute(old, folder) == path:
        return old
    try:
        text = Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # the path is on another Windows drive
        return Path(path).as_posix()
    return text if "." in text else f"./{text}"  # so it cannot be mistaken for a built-in name


def parse_size(text: object) -> Size:
    """Parses a size such as "1920x1080". Raises ValueError."""
    match = re.fullmatch(r"\s*([0-9]{1,9})\s*[x×]\s*([0-9]{1,9})\s*", text, re.I) if isinstance(text, str) else None
    if not match or not int(match[1]) or not int(match[2]):
        raise ValueError(f"expected a width and a height, as in 1920x1080, found {quoted(text)}.")
    return int(match[1]), int(match[2])


def _value(spec: Param, table: Mapping[str, Any], key: str, faults: list[Fault], within: str = "") -> Any:
    """Parses `table[key]` by a parameter's rules. An invalid value adds a fault, and the default is returned."""
    try:
        return spec.parse(table.get(key, spec.default))
    except ValueError as error:
        faults.append(Fault(str(error), key=within + key, blocks=False))
        return spec.default


def _is_section(
    table: object, name: str, needed: list[str], optional: str, faults: list[Fault]
) -> TypeGuard[dict[str, Any]]:
    """Returns whether `table` is a table with at least one of the `needed` keys. Adds a fault for each problem."""
    if not isinstance(table, dict) or not table.keys() & needed:
        cause = f"expected a table with {' or '.join(needed)} and, optionally, {optional}."
        faults.append(Fault(cause, key=name, blocks=False))
        return False
    for key in table.keys() - {*needed, optional}:
        faults.append(Fault(f"unknown key. {suggest(key, [*needed, optional])}", key=f"{name}.{key}", blocks=False))
    return True


def about_in(table: Mapping[str, Any], faults: list[Fault]) -> About:
    """Returns whatever is valid in a preset's [about] table, and adds a fault for each thing that is not."""

    def refuse(key: str, cause: str) -> None:
        faults.append(Fault(cause, key=key, blocks=False))

    def text_of(key: str, value: object, expected: str) -> str:
        if not isinstance(value, str):
            refuse(f"about.{key}", f"expected {expected}, found {quoted(value)}.")
        return " ".join(value.split()) if isinstance(value, str) else ""

    about = table.get("about", {})
    if not isinstance(about, dict):
        refuse("about", f"expected a table with category and keywords, found {quoted(about)}.")
        return About()
    for key in about:
        if key not in _ABOUT_KEYS:
            refuse(f"about.{key}", f"unknown key. {_advice_on_about(key)}")
    category = text_of("category", about.get("category", ""), 'one name in quotes, as in "Film"')
    written = about.get("keywords", [])
    texts = [
        text_of("keywords", each, 'words in quotes, as in ["retro", "80s"]')
        for each in (written if isinstance(written, list) else [written])
    ]
    keywords = (word.strip() for text in texts for word in re.split("[,;]", text))
    return About(category, tuple(dict.fromkeys(filter(None, keywords))))


def _advice_on_key(key: str) -> str:
    return "It belongs in an [about] table." if key in _ABOUT_KEYS else suggest(key, GRAPH_KEYS)


def _advice_on_about(key: str) -> str:
    # In TOML, a key of the preset that is written below [about] falls into that table.
    return "Move it above the [about] line." if key in GRAPH_KEYS else suggest(key, _ABOUT_KEYS)


def _look(table: object, folder: Path, faults: list[Fault]) -> Look | None:
    if not _is_section(table, "look", ["image"], "tolerance", faults):
        return None
    image = absolute(_value(_PATH, table, "image", faults, "look."), folder)
    return Look(image, _value(LOOK_TOLERANCE, table, "tolerance", faults, "look."))


def _budget(table: object, faults: list[Fault]) -> Budget | None:
    if not _is_section(table, "budget", ["frame_ms", "nodes"], "size", faults):
        return None
    size, nodes = None, table.get("nodes", {})
    try:
        size = parse_size(table["size"]) if "size" in table else None
    except ValueError as error:
        faults.append(Fault(str(error), key="budget.size", blocks=False))
    if not isinstance(nodes, dict):
        faults.append(Fault("expected a time for each node, as in { lit = 2.5 }.", key="budget.nodes", blocks=False))
        nodes = {}
    frame_ms = _value(BUDGET_MS, table, "frame_ms", faults, "budget.") if "frame_ms" in table else None
    return Budget(size, frame_ms, {name: _value(BUDGET_MS, nodes, name, faults, "budget.nodes.") for name in nodes})


def _positions(editor: object) -> dict[str, Position]:
    return {node_id: (x, y) for node_id, (x, y) in _places(editor, "positions", 2).items()}


def backdrops_in(editor: object) -> dict[str, Rect]:
    """Returns the valid rectangles under the key `backdrops` of a table, by label."""
    return {label: (x, y, w, h) for label, (x, y, w, h) in _places(editor, "backdrops", 4).items() if min(w, h) > 0}


def _places(editor: object, key: str, length: int) -> dict[str, list[float]]:
    """Returns the valid lists of `length` coordinates in the table [editor.`key`].

    Rendering ignores [editor], so an invalid list is dropped without a fault, and its node is laid out afresh.
    """
    written = editor.get(key) if isinstance(editor, dict) else None
    return {
        name: place
        for name, place in (written.items() if isinstance(written, dict) else ())
        if isinstance(place, list) and len(place) == length
        if all(isinstance(number, int | float) and abs(number) < 1e7 for number in place)
    }


def _preset_error(message: str, origin: str, key: str = "") -> PresetError:
    return PresetError([Fault(message, key=key)], origin)
