"""Lists the shipped presets and the user's, with what each file says about itself. No document is built."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal

from ...graph.document.entry import Entry
from ...graph.document.model import About
from ...graph.faults import PresetError
from ...graph.formats.finish_table.expand import as_graph, is_table_file
from ...graph.formats.preset_file import BOM, about_in, parse_table, read_text
from ...graph.nodes.traits import Role
from ...paths import WHOLE_FRAMES, shipped_presets, version_of
from ...scene.library import BUILT_IN

Kind = Literal["look", "frame", "group"]  # a finish; a preset with its own scene stage; one with ports and no output

_MAX_USER_PRESETS = 200
_MAX_NAME, _MAX_SUMMARY, _MAX_KEYWORDS = 100, 300, 50
_END_OF_HEAD = re.compile(r"^\[(?!about\])", re.MULTILINE)


@dataclass(frozen=True)
class Listing:
    """What the preset browser knows of a file without loading it."""

    path: Path
    name: str
    summary: str = ""  # the comment on the first line
    about: About = field(default_factory=About)
    kind: Kind = "look"
    is_shipped: bool = False
    is_job: bool = False  # it names a model or a plate, so it is a piece of work rather than something to apply
    version: object = None


class Catalog:
    """Finds presets. A file is read again only when it has changed, and a shipped one never."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._read: dict[Path, Listing] = {}

    def listings(self, others: Iterable[Path]) -> list[Listing]:
        """Returns the presets in the user's folder, those of `others` that are not jobs, and the shipped ones."""
        shipped = [_shipped(path) for path in _shipped_paths()]
        own = sorted(self._folder.glob("[!.]*.[tT][oO][mM][lL]"))[:_MAX_USER_PRESETS]
        paths = dict.fromkeys([*own, *(path for path in others if path.suffix.lower() == ".toml")])
        before, self._read = self._read, {}
        for path in paths:
            if path not in _shipped_paths() and (version := version_of(str(path))):
                is_known = path in before and before[path].version == version
                self._read[path] = before[path] if is_known else replace(_users(path), version=version)
        listed = [each for each in self._read.values() if not each.is_job or each.path.parent == self._folder]
        # A copy keeps the name of its original, and only its file's name tells the two apart.
        uses = Counter(each.name for each in (*listed, *shipped))
        return [each if uses[each.name] == 1 else replace(each, name=each.path.stem) for each in listed] + shipped


@cache
def _shipped_paths() -> tuple[Path, ...]:
    return tuple(shipped_presets().values())


@cache
def _shipped(path: Path) -> Listing:
    """Reads a shipped preset. All that is wanted lies ahead of its nodes, so those are not parsed."""
    head = _END_OF_HEAD.split(read_text(path), maxsplit=1)[0]
    listing = _listing_of(path, head, parse_table(head, str(path)))
    return replace(listing, kind="frame" if path.stem in WHOLE_FRAMES else "look", is_shipped=True)


def _users(path: Path) -> Listing:
    """Reads a user's preset. One that cannot be read is listed too, and its thumbnail gives the cause."""
    try:
        text = read_text(path)
        table = parse_table(text, str(path))
    except PresetError:
        return Listing(path, path.stem)
    graph = as_graph(table)[0] if is_table_file(table) else table
    nodes = _tables_in(graph.get("nodes"))
    inputs, scenes = _with_role(nodes, Role.INPUT), _with_role(nodes, Role.SCENE)
    is_finish = len(inputs) == 1 and not scenes
    kind: Kind = "look" if is_finish else "frame" if scenes or _with_role(nodes, Role.OUTPUT) else "group"
    sources = [scene.get("source", "") for scene in (*scenes, _tables_in(graph.get("frame")).get("scene", {}))]
    has_model = any(str(source).lower() not in ("", *BUILT_IN) for source in sources)
    is_job = has_model or any(node.get("plate") for node in inputs)
    return replace(_listing_of(path, text, graph), kind=kind, is_job=is_job)


def _listing_of(path: Path, text: str, table: Mapping[str, Any]) -> Listing:
    line, name, about = text.removeprefix(BOM).partition("\n")[0], table.get("name"), about_in(table, [])
    return Listing(
        path,
        (" ".join(name.split())[:_MAX_NAME] if isinstance(name, str) else "") or path.stem,
        line.strip("# \t\r")[:_MAX_SUMMARY] if line.startswith("#") else "",
        About(about.category[:_MAX_NAME], tuple(word[:_MAX_NAME] for word in about.keywords[:_MAX_KEYWORDS])),
    )


def _tables_in(value: object) -> dict[str, dict[str, Any]]:
    return {key: each for key, each in value.items() if isinstance(each, dict)} if isinstance(value, dict) else {}


def _with_role(nodes: Mapping[str, dict[str, Any]], role: Role) -> list[dict[str, Any]]:
    return [node for node in nodes.values() if Entry(str(node.get("type", ""))).traits.role is role]
