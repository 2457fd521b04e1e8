"""Saves a document by patching the text that it was read from, so that comments, order and formatting survive."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomlkit

from ...errors import FileError
from ...outputs import write_file
from ...paths import WHOLE_FRAMES
from ..document.grouping import made_local
from ..document.model import About, Budget, Document
from ..nodes.traits import Role
from ..nodes.wiring import SOURCE
from .finish import split
from .finish_table.contract import NotATableError, contract
from .finish_table.expand import as_graph, foreign_keys, is_table_file
from .finish_table.vocabulary import GROUPS
from .frames import AUTO, frame_for, frame_nodes
from .links import rewired_links
from .loading import from_table
from .node_tables import NodeTables, with_table
from .patching import patch
from .preset_file import BOM, FORMAT, parse_table, read_text, relative


def save(document: Document, path: Path) -> Document:
    """Writes the document to `path` atomically, and returns it with its `text` and `origin` updated.

    Raises FileError rather than replace a finish table with a graph in a file that also holds an application's keys.
    """
    others = foreign_keys(parse_table(document.text, document.origin))
    if (
        others
        and (cause := why_not_a_table(document, path.parent))
        and path.is_file()
        and read_text(path) == document.text
    ):
        raise FileError(
            f"{path}: {cause}, and a graph cannot share this file with {others[0]}. Save it under another name."
        )
    text = dumps(document, path.parent)
    write_file(path, text.encode("utf-8"))
    return replace(document, text=text, origin=str(path))


def dumps(document: Document, folder: Path) -> str:
    """Returns the document as TOML, with paths relative to `folder`.

    A finish table that cannot express the document becomes a graph, with the old text kept above it as comments.
    """
    old, preamble = parse_table(document.text, document.origin), ""
    text = document.text.removeprefix(BOM).replace("\r\n", "\n")
    if not is_table_file(old):
        new = _table_of(document, old, folder)
    elif why_not_a_table(document, folder) is None:
        new = contract(_table_of(document, as_graph(old)[0], folder), old)
    else:
        preamble = "".join(f"# {line}".rstrip() + "\n" for line in ["This was a finish table:", *text.splitlines()])
        old, text, new = {}, "", _table_of(document, {}, folder)
    toml = tomlkit.parse(text)
    patch(toml, old, new, one_line=GROUPS if is_table_file(old) else ())
    text = preamble + toml.as_string()
    text = text.replace("\n", "\r\n") if "\r\n" in document.text else text
    return BOM + text if document.text.startswith(BOM) else text


def why_not_a_table(document: Document, folder: Path) -> str | None:
    """Returns the reason why a document that was read from a finish table must be saved as a graph, or else None."""
    old = parse_table(document.text, document.origin)
    if not is_table_file(old):
        return None
    if split(document) is None:
        return "a table holds only a finish, and not the frame around it"
    if document.backdrops:
        return "a table has no backdrops"
    if document.controls_id:
        return "a table cannot record its controls"
    try:
        contract(_table_of(document, as_graph(old)[0], folder), old)
    except NotATableError as error:
        return str(error)
    return None


def _table_of(document: Document, old: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """Returns the data to save: the `old` table, with every key that the document models brought up to date."""
    document, before = _with_rewired_links_cut(document), from_table(old, folder, document.origin)
    table: dict[str, Any] = dict(old) if old else {"format": FORMAT}
    for key in ("name", "time", "seed", "first_frame"):
        if getattr(document, key) != getattr(before, key):
            table[key] = getattr(document, key)
    if document.about != before.about:
        table = with_table(table, "about", _about_table(document.about))
    if document.budget != before.budget:
        table = with_table(table, "budget", _budget_table(document.budget) if document.budget else {})
    if document.look and document.look != before.look:
        table["look"] = {"image": relative(document.look.image, None, folder), "tolerance": document.look.tolerance}

    tables, is_finish = NodeTables(document, before, folder), split(document) is not None
    written = [
        name for name in document.nodes if tables.is_written(name) and not (is_finish and name in document.borrowed)
    ]
    own = tables.ports_and_controls(document.controls_id, before.controls_id, old)
    table = {key: value for key, value in (table | own).items() if key in own or key not in ("ports", "controls")}
    table["nodes"] = {name: tables.node(name, old.get("nodes", {}).get(name, {})) for name in written}
    if is_finish:
        (input_id,) = document.ids_of(Role.INPUT)
        was_empty = old.get("nodes", {}).get(input_id, {}).get("inputs") == {}
        table["nodes"][input_id] = with_table(table["nodes"][input_id], "inputs", {}) | (
            {"inputs": {}} if was_empty else {}
        )
        frame = _frame_source(document, before, old.get("frame", {}), folder)
        frame |= _frame_table(document, tables, old.get("frame", {}))
        table |= {"frame": frame} if frame or "frame" in old else {}
    elif not document.borrowed and (document.frame_follows_scene or document.frame in WHOLE_FRAMES):
        table["frame"] = {SOURCE: AUTO if document.frame_follows_scene else document.frame}  # a finish on its own
    elif not any(fault.key == "frame" for fault in document.file_faults):
        table.pop("frame", None)

    for key in ("positions", "backdrops"):
        if (places := getattr(document, key)) != getattr(before, key):
            editor = table["editor"] if isinstance(table.get("editor"), dict) else {}
            table = with_table(
                table, "editor", with_table(editor, key, {name: list(place) for name, place in places.items()})
            )
    return table


def _about_table(about: About) -> dict[str, Any]:
    table = {"category": about.category, "keywords": list(about.keywords)}
    return {key: value for key, value in table.items() if value}


def _budget_table(budget: Budget) -> dict[str, Any]:
    size = "x".join(map(str, budget.size or ()))
    table = {"size": size, "frame_ms": budget.frame_ms, "nodes": dict(budget.nodes)}
    return {key: value for key, value in table.items() if value}


def nodes_as_text(document: Document) -> str:
    """Returns TOML for the clipboard, which holds only the document's nodes and positions, with absolute paths."""
    tables = NodeTables(_with_rewired_links_cut(document), Document(), None)
    table = {
        "nodes": {node_id: tables.node(node_id, {}) for node_id in document.nodes if tables.is_written(node_id)},
        "editor": {"positions": {node_id: list(position) for node_id, position in document.positions.items()}},
    }
    toml = tomlkit.document()
    patch(toml, {}, table)
    return toml.as_string()


def _with_rewired_links_cut(document: Document) -> Document:
    """Makes local each linked group whose nodes have been rewired, which a link could not record."""
    while rewired := rewired_links(document):
        document = made_local(document, rewired[0])
    return document


def _frame_source(document: Document, before: Document, old: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """Returns the `source` key of a finish's [frame] table, if it needs one."""
    scene = next((document.nodes[node_id] for node_id, name in document.borrowed.items() if name == "scene"), None)
    if document.frame_follows_scene and frame_for(scene) == document.frame:
        return {SOURCE: old[SOURCE] if before.frame_follows_scene else AUTO}
    if document.frame == before.frame and SOURCE in old and not before.frame_follows_scene:
        return {SOURCE: old[SOURCE]}
    if Path(document.frame).is_absolute():
        return {SOURCE: relative(document.frame, None, folder)}
    return {SOURCE: document.frame} if document.frame else {}


def _frame_table(document: Document, tables: NodeTables, old: Mapping[str, Any]) -> dict[str, Any]:
    """Returns a finish's [frame] table: the values in which its scene passes differ from the frame's own."""
    unknown = {fault.key.removeprefix("frame.") for fault in document.file_faults} - {SOURCE}
    table = {name: values for name, values in old.items() if name in unknown}
    shipped_nodes = frame_nodes(document.frame)
    for node_id, name in document.borrowed.items():
        shipped, written = shipped_nodes[name].values, old.get(name, {})
        node = {
            key: value
            for key, value in tables.node(node_id, written).items()
            if key == "bypass"
            or (key in document.nodes[node_id].values and (key in written or value != shipped.get(key)))
        }
        node |= {key: written[key] for key in ("type", "inputs") if key in written}  # invalid here, but kept
        if node or name in old:
            table[name] = node
    return table
