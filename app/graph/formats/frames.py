"""The frames that a finish can be drawn in: the scene passes of a shipped preset, or of a file.

A finish names its frame as `source` in its [frame] table. One that names none gets `standard` as release 0.1 had it.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from ...errors import suggest
from ...paths import PRESETS, WHOLE_FRAMES, version_of
from ..document.entry import Entry, omit
from ..document.hierarchy import inlined
from ..document.model import Document
from ..faults import Fault, PresetError
from ..nodes.traits import Role
from .group_tables import with_local_groups
from .links import own_links
from .preset_file import document_of, parse_table, read_text

STANDARD, STUDIO = "standard", "studio"
STAGES = STANDARD, STUDIO, "fast", "fine", "multisampled"  # the frames that a finish is usually drawn in
AUTO = "auto"  # `studio` for a model's file, and otherwise `standard`

# The values and the wires that `standard` has gained since 0.1, which would change an older finish's picture.
_LATER_KEYS = {
    "scene": ("lamps", "light"),
    "camera": ("light",),
    "daylight": ("night", "adaptation"),
    "lights": ("culling",),
    "blend": ("scales",),
    "glass": ("scales",),
}


def frame_preset(name: str) -> Document:
    """Returns the preset of a frame's name or absolute path, without its groups. Raises PresetError."""
    return _read(*_file_of(name))


def _file_of(name: str) -> tuple[Path, object]:
    """Returns a frame's file, and its version as a key for caches."""
    path = PRESETS / f"{name or STANDARD}.toml" if name in ("", *WHOLE_FRAMES) else Path(name)
    return path, version_of(str(path))


@lru_cache(maxsize=8)
def _read(path: Path, version: object) -> Document:
    if version is None:
        advice = "" if path.suffix else f" {suggest(path.name, (*WHOLE_FRAMES, AUTO))}"
        raise PresetError([Fault(f"there is no frame '{path if path.suffix else path.name}'.{advice}")])
    table = parse_table(read_text(path), str(path))
    document = with_local_groups(document_of(table, path.parent, str(path)), table)
    if own_links(document):
        raise PresetError([Fault(f"{path} has a linked group. Make that local, for a finish to be drawn in it.")])
    document = inlined(document)
    inputs = document.ids_of(Role.INPUT)
    if len(inputs) != 1 or not document.nodes[inputs[0]].inputs:
        raise PresetError([Fault(f"{path} is no frame, as it has no scene passes that lead to one input node.")])
    return document


def frame_nodes(name: str = "") -> Mapping[str, Entry]:
    """Returns a frame's scene passes, which are the nodes before its finish, by id."""
    return _scene_passes(name, *_file_of(name))


@lru_cache(maxsize=8)
def _scene_passes(name: str, path: Path, version: object) -> Mapping[str, Entry]:
    preset = _read(path, version)
    before = frame_ids(preset)
    nodes = {node_id: entry for node_id, entry in preset.nodes.items() if node_id in before}
    return nodes if name else {node_id: _as_first_released(node_id, entry) for node_id, entry in nodes.items()}


def _as_first_released(node_id: str, entry: Entry) -> Entry:
    """A scene pass of `standard` without its later gains, and with the defaults of its quality parameters."""
    tuned = [name for name, spec in entry.node.params.items() if spec.quality] if entry.node else []
    later = _LATER_KEYS.get(node_id, ())
    return replace(entry, values=omit(entry.values, (*tuned, *later)), inputs=omit(entry.inputs, later))


def frame_for(scene: Entry | None) -> str:
    """The frame that `AUTO` means for a scene node."""
    return (
        STUDIO if scene and scene.node and scene.node.params["source"].is_file(scene.values.get("source")) else STANDARD
    )


def frame_ids(document: Document) -> set[str]:
    """Returns the ids of the scene passes: the nodes that are not part of the finish."""
    inputs = set(document.ids_of(Role.INPUT))
    of_scene = {node_id for node_id, entry in document.nodes.items() if entry.traits.needs_scene}
    readers: dict[str, list[str]] = {}
    for node_id, entry in document.nodes.items():
        for source in entry.inputs.values():
            readers.setdefault(source.node, []).append(node_id)
    fed, pending = set[str](), list(inputs)
    while pending:
        if (node_id := pending.pop()) not in fed:
            fed.add(node_id)
            pending += readers.get(node_id, ())
    found = (document.upstream(inputs) - inputs) | (of_scene - fed)
    for group_id in sorted(document.groups, key=lambda name: -len(document.around(name))):
        members = document.groups[group_id].members
        is_of_scene = members and all(name in found or document.nodes[name].traits.is_wiring for name in members)
        if group_id in found or (is_of_scene and not found.isdisjoint(members)):
            found.update(document.with_members([group_id]))
    return found
