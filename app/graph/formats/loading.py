"""Builds a whole document from a preset's tables: its nodes, groups, scene stage, linked files and controls."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...errors import suggest
from ...paths import WHOLE_FRAMES, shipped_presets, version_of
from ..document.controls import control_faults
from ..document.entry import omit
from ..document.group import MAX_DEPTH, SEPARATOR, Link
from ..document.hierarchy import inlined, through_ports
from ..document.model import Document
from ..document.validate import TOO_DEEP
from ..faults import Fault, PresetError
from ..nodes.ports import Socket
from ..nodes.traits import Role
from ..nodes.wiring import SOURCE
from .control_tables import with_controls
from .finish import in_frame, is_bare_finish
from .finish_table.expand import Expanded, as_graph, is_table_file
from .frames import AUTO, STUDIO, frame_for, frame_nodes
from .group_tables import with_local_groups
from .links import Overrides, as_group, overrides_of, own_links, with_links
from .preset_file import absolute, document_of, entry_of, parse_table, read_text, tables_under, with_absolute_paths


class Sources:
    """Reads the presets that linked groups name. It reads each file once, however many groups use it."""

    def __init__(self) -> None:
        self._links: dict[str, Link] = {}  # by real path
        self._reading: dict[str, str] = {}  # the name of each file that is being read, the outermost first

    def read(self, source: str) -> Link:
        """Reads a group's source. A failure is recorded in the link, so that the editor can show it on the group."""
        if not source:
            return Link(source, "a group needs a `source`, which is a file or a shipped preset, or a list of `nodes`.")
        path = shipped_presets().get(source) or Path(source)
        key = os.path.realpath(path)
        if key in self._reading:
            names = list(self._reading.values())[list(self._reading).index(key) :]
            return Link(source, f"a group contains itself: {' → '.join([*names, path.name])}.")
        if len(self._reading) >= MAX_DEPTH:
            return Link(source, TOO_DEEP)
        if key not in self._links:
            self._reading[key] = path.name
            try:
                self._links[key] = self._read_file(path)
            finally:
                del self._reading[key]
        return replace(self._links[key], source=source)

    def _read_file(self, path: Path) -> Link:
        versions: dict[str, object] = {str(path): version_of(str(path))}
        if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on an overlong name)
            advice = "" if path.suffix else f" {suggest(path.name, shipped_presets())}"
            return Link(
                "",
                f"{path}: there is no such file{'' if path.suffix else ' or shipped preset'}.{advice}",
                None,
                versions,
            )
        try:
            preset = from_text(read_text(path), path.parent, str(path), self)
        except PresetError as error:
            return Link("", str(error).splitlines()[0], None, versions)
        links = [group.link for group in preset.groups.values() if group.link]
        versions |= {name: version for link in links for name, version in link.versions.items()}
        causes = [link.fault for link in links if link.fault]
        causes += [f"{path}: {fault}" for fault in (*preset.file_faults, *control_faults(preset))]
        has_ports = any(group.is_preset and group.outputs for group in preset.groups.values())
        if not (has_ports or preset.ids_of(Role.OUTPUT)):
            causes.append(f"{path}: it has no output node and no [ports], so nothing comes out of it.")
        return Link("", causes[0], None, versions) if causes else Link("", "", as_group(preset), versions)


def from_text(text: str, folder: Path, origin: str, sources: Sources | None = None) -> Document:
    """Parses a preset's text, as a graph or as a finish table. Relative paths start at `folder`.

    A bare finish gets its frame's scene stage, unless `sources` is given, which means that it is part of another.
    """
    table = parse_table(text, origin)
    table, expanded = as_graph(table) if is_table_file(table) else (table, Expanded())
    document = from_table(table, folder, origin, sources)
    faults, remarks = (*expanded.faults, *document.file_faults), (*expanded.remarks, *document.remarks)
    return replace(document, text=text, file_faults=faults, remarks=remarks)


def from_table(table: Mapping[str, Any], folder: Path, origin: str, sources: Sources | None = None) -> Document:
    """Builds the document of a parsed preset in the long form, as `from_text` does."""
    document = with_local_groups(document_of(table, folder, origin), table)
    if sources is None:
        document = _with_scene_stage(document, table, folder)
    elif _is_unfed(document):
        table = _without_drives_of_the_scene_stage(table)
    wanted, reader = dict[str, Overrides](), sources or Sources()
    links = {group_id: reader.read(_source_of(document, group_id)) for group_id in own_links(document)}
    for group_id, link in links.items():
        document, wanted[group_id] = _with_overrides_taken(document, group_id, link, folder)
    document = with_links(_with_paths_as_ids(document), wanted, links.__getitem__)
    held = {
        Socket(f"{group_id}{SEPARATOR}{name}", key)
        for group_id, overrides in wanted.items()
        for name, values in overrides.items()
        for key in values
    }
    return with_controls(document, table, folder, held)


def relinked(document: Document, sources: Sources | None = None) -> Document:
    """Returns the document with each linked group whose `source` has been set read afresh.

    If `sources` is given, so is each group whose files have changed on disk, which keeps its values and overrides.
    """
    wanted: dict[str, Overrides] = {}
    for group_id in own_links(document):
        link = document.groups[group_id].link if group_id in document.groups else None
        if link is None or link.source != _source_of(document, group_id):
            wanted[group_id] = overrides_of(document, group_id) if link and link.fault else {}
        elif sources and is_outdated(link):
            wanted[group_id] = overrides_of(document, group_id)
    if not wanted:
        return document
    reader, before = sources or Sources(), document
    document = through_ports(document, only_declared=True)
    document = with_links(document, wanted, lambda group_id: reader.read(_source_of(before, group_id)))
    for group_id in wanted:
        old, new = before.groups.get(group_id), document.groups[group_id]
        if old and old.link and new.link and old.link.source != new.link.source and not new.link.fault:
            entry = replace(document.nodes[group_id], group=old).with_group(new)  # drops the old controls' values
            document = document.with_entry(group_id, entry).without_nodes(before.nodes.keys() - document.nodes.keys())
    return document


def is_outdated(link: Link) -> bool:
    """Whether any file that a link was read from has changed, appeared or gone since."""
    return any(version_of(path) != version for path, version in link.versions.items())


def _source_of(document: Document, group_id: str) -> str:
    return str(document.nodes[group_id].setting_of(SOURCE)[0])


def _is_unfed(document: Document) -> bool:
    """Whether a document is a bare finish. Its input node may lie in a group, and be wired through its ports."""
    return is_bare_finish(inlined(document))


def _with_scene_stage(document: Document, table: Mapping[str, Any], folder: Path) -> Document:
    """Adds its frame's scene stage to a bare finish, with the values in its [frame] tables."""
    if _is_unfed(document):
        source, written = _frame_tables(table, document.origin)
        document = _with_frame_named(document, source, written.get("scene", {}), folder)
        types = {name: {"type": entry.type} for name, entry in frame_nodes(document.frame).items()}
        changes = {name: entry_of({**values, **types.get(name, {})}, folder) for name, values in written.items()}
        fixed = [
            Fault("a finish sets the frame's values, not its types or wires.", key=f"frame.{name}.{key}", blocks=False)
            for name, values in written.items()
            for key in ("type", "inputs")
            if key in values
        ]
        return in_frame(replace(document, file_faults=(*document.file_faults, *fixed)), changes)
    if "frame" in table:
        fault = Fault("only a finish, whose input node is unwired, has this table.", key="frame", blocks=False)
        return replace(document, file_faults=(*document.file_faults, fault))
    return document


def _frame_tables(table: Mapping[str, Any], origin: str) -> tuple[str, dict[str, dict[str, Any]]]:
    """The `source` in a finish's [frame] table, and the tables of its nodes."""
    written = table.get("frame", {})
    if isinstance(written, str):
        raise PresetError(
            [Fault(f'write it as a table: [frame] and then source = "{written[:40]}".', key="frame")], origin
        )
    source = written.get(SOURCE) if isinstance(written, dict) else None
    if not isinstance(source, str):
        return "", tables_under("frame", table, origin)
    return source.strip(), tables_under("frame", {"frame": omit(written, [SOURCE])}, origin)


def _with_frame_named(document: Document, source: str, scene: Mapping[str, Any], folder: Path) -> Document:
    """Sets the frame that `source` means. One that cannot be read is a fault, and the usual frame stands in."""
    if source.lower() == AUTO:
        return replace(
            document, frame=frame_for(entry_of({**scene, "type": "scene"}, folder)), frame_follows_scene=True
        )
    name = source.lower() if source.lower() in ("", *WHOLE_FRAMES) else absolute(source, folder)
    try:
        frame_nodes(name)
    except PresetError as error:
        fault = Fault(str(error).splitlines()[0], key=f"frame.{SOURCE}", blocks=False)
        return replace(document, file_faults=(*document.file_faults, fault))
    return replace(document, frame=name)


def _without_drives_of_the_scene_stage(table: Mapping[str, Any]) -> Mapping[str, Any]:
    """Leaves out what a finish's controls do to its scene stage, which a finish in a group does not have."""
    controls, absent = table.get("controls"), frame_nodes(STUDIO).keys() - table.get("nodes", {}).keys()
    if not isinstance(controls, dict):
        return table
    kept = dict(controls)
    for name, written in controls.items():
        drives = written.get("drives") if isinstance(written, dict) else None
        if isinstance(drives, dict | list) and drives:
            names = [each for each in drives if str(each).partition(".")[0] not in absent]
            kept[name] = {**written, "drives": {n: drives[n] for n in names} if isinstance(drives, dict) else names}
            if not names:
                del kept[name]
    return {**table, "controls": kept}


def _with_overrides_taken(document: Document, group_id: str, link: Link, folder: Path) -> tuple[Document, Overrides]:
    """Takes a linked group's `overrides` table out of its values, and makes the paths in both absolute."""
    entry = document.nodes[group_id]
    values, written = dict(entry.values), entry.values.get("overrides", {})
    original: Document = link.original or Document()
    if not (isinstance(written, dict) and all(isinstance(each, dict) for each in written.values())):
        return document, {}  # it stays among the values, and is reported there
    values.pop("overrides", None)
    overrides, faults = {}, []
    for name, table in written.items():
        node_id = original.find(name)
        inner = original.nodes.get(node_id)
        fixed = table.keys() & {"type", "inputs", *([SOURCE] if inner and inner.group else [])}
        cause = "an override sets a node's values, not its type, wires or source."
        faults += [Fault(cause, group_id, f"overrides.{name}.{key}", blocks=False) for key in sorted(fixed)]
        overrides[node_id] = with_absolute_paths({k: v for k, v in table.items() if k not in fixed}, inner, folder)
    root = original.nodes.get(original.controls_id or "")
    entry = replace(entry, values=with_absolute_paths(values, root, folder))
    return replace(document.with_entry(group_id, entry), file_faults=(*document.file_faults, *faults)), overrides


def _with_paths_as_ids(document: Document) -> Document:
    """Turns each path such as `geometry/motion`, in a wire or the budget, into the id of the node that it leads to."""
    used = {source.node for entry in document.nodes.values() for source in entry.inputs.values()}
    paths = {name: document.find(name) for name in used.union(document.budget.nodes if document.budget else ())}
    paths = {name: node_id for name, node_id in paths.items() if name != node_id}
    return document.renamed(paths) if paths else document
