"""Opens presets, by path or by shipped name, and applies changes given as NODE.PARAM."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path

from ...errors import suggest
from ...paths import shipped_presets
from ..document.cameras import without_free_view
from ..document.entry import lacks_parameter
from ..document.group import CONTROLS
from ..document.grouping import refusal_of_link
from ..document.model import Document
from ..document.validate import find_faults, why_no_bypass
from ..faults import Fault, PresetError
from ..nodes.keyframes import Track
from ..nodes.params import quoted
from ..nodes.ports import Socket
from ..nodes.traits import Role
from ..nodes.wiring import SOURCE
from .finish import reframed
from .frames import frame_for, frame_nodes
from .loading import from_text, relinked
from .preset_file import absolute, read_text


def locate(preset: str | os.PathLike[str]) -> Path:
    """Returns the path of a preset, given a path or a shipped name. An existing file takes precedence over a name."""
    path, names = Path(preset), shipped_presets()
    if os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on an overlong name)
        return path
    if str(preset).lower() in names:
        return names[str(preset).lower()]
    if path.suffix or len(path.parts) != 1:
        return path
    cause = f"there is no such file or shipped preset. {suggest(path.name, names)}"
    raise PresetError([Fault(cause)], str(preset))


def open_preset(preset: str | os.PathLike[str]) -> Document:
    """Reads a preset without rejecting it for its faults, so that the editor can show them."""
    path = locate(preset)
    return parse_preset(read_text(path), path.parent, str(preset))


def parse_preset(text: str, folder: Path, origin: str) -> Document:
    """Parses a preset's text, as a graph or as a finish table, and adds its frame's scene passes to a bare finish.

    Relative paths start at `folder`, and `origin` names the preset in messages.
    """
    return from_text(text, folder, origin)


def load(preset: str | os.PathLike[str]) -> Document:
    """Reads and validates a preset, given a path or a shipped name. Raises PresetError, which lists every fault."""
    return checked(open_preset(preset))


def checked(document: Document) -> Document:
    """Returns the document if it has no faults, or else raises PresetError."""
    if faults := find_faults(document):
        raise PresetError([_as_written(document, fault) for fault in faults], document.origin)
    return document


def with_setting(document: Document, name: str, value: object) -> Document:
    """Returns the document with "node.param" or "node.bypass" set to `value`, which replaces any keyframes.

    A relative path starts at the working directory. Raises PresetError if the name or the value is invalid.
    """
    node_id, key = parameter_named(document, name)
    entry = document.nodes[node_id]
    assert entry.node_type is not None
    if key == "bypass":
        if not isinstance(value, bool):
            raise PresetError([Fault(f"expected true or false, found {quoted(value)}.", key=name)])
        if value and (cause := why_no_bypass(entry)):
            raise PresetError([Fault(cause, key=name)])
        return document.with_bypass(node_id, value)
    spec, is_source = entry.node_type.params[key], entry.traits.is_wiring and key == SOURCE
    if is_source and (group_id := document.link_around(node_id)):
        raise PresetError([Fault(refusal_of_link(group_id), key=name)])
    try:
        parsed = spec.parse(os.fspath(value) if isinstance(value, os.PathLike) else value)
    except ValueError as error:
        raise PresetError([Fault(str(error), key=name)]) from error
    document = document.with_track(node_id, key, Track())
    document = document.with_values(node_id, **{key: absolute(parsed, Path.cwd()) if spec.is_file(parsed) else parsed})
    if is_source:
        document = relinked(document)
        for fault in document.nodes[node_id].faults[:1]:
            raise PresetError([replace(fault, node=node_id)])
    return document


def parameter_named(document: Document, name: str) -> Socket:
    """Finds the node and the key that "node.param", "node.bypass" or "controls.name" means. Raises PresetError."""
    written, key = Socket.parse(name)
    node_id, root_id = document.find(written), document.controls_id
    node_type = document.nodes[node_id].node_type if node_id in document.nodes else None
    keys = [*node_type.params, *["bypass"][: node_id != root_id]] if node_type else []
    if key in keys:
        return Socket(node_id, key)
    if written == CONTROLS and root_id and key in document.groups[root_id].controls:  # a node has taken that id
        return Socket(root_id, key)
    if node_type:
        cause = f"{lacks_parameter(node_type)} {suggest(key, keys)}"
    elif written == CONTROLS:
        cause = "this preset publishes no controls."
    else:
        cause = f"there is no node {quoted(node_id)}. {suggest(node_id, document.nodes)}"
    raise PresetError([Fault(cause, key=name)])


def with_scene(document: Document, scene: str | os.PathLike[str]) -> Document:
    """Returns the document set to show `scene`, in place of any other scene or plate.

    A finish whose frame follows its scene changes frame, unless its daylight has been set for the one that it has.
    """
    if not document.ids_of(Role.SCENE):
        raise PresetError([Fault("there is no scene node to load a scene into.")], document.origin)
    for node_id in document.ids_of(Role.SCENE):
        before, document = document.nodes[node_id].node, with_setting(document, f"{node_id}.source", scene)
        if getattr(before, "source", None) != document.nodes[node_id].values["source"]:
            # A pose, a camera, an animation or a variant of one scene means nothing in another.
            document = with_scene_camera(document).without_value(node_id, "animation")
            document = document.without_value(node_id, "variant")
            for camera_id in document.ids_of(Role.CAMERA):
                document = document.without_value(camera_id, "name")
    for node_id in document.ids_of(Role.INPUT):
        if document.nodes[node_id].values.get("plate"):
            document = document.with_values(node_id, plate="")
    if document.frame_follows_scene and not _has_own_daylight(document):
        wanted = frame_for(document.nodes[document.ids_of(Role.SCENE)[0]])
        return (wanted != document.frame and reframed(document, wanted)) or document
    return document


def _has_own_daylight(finish: Document) -> bool:
    shipped = frame_nodes(finish.frame)
    names = ((node_id, finish.borrowed.get(node_id, "")) for node_id in finish.ids_of(Role.SUN))
    return any(name not in shipped or finish.nodes[node_id].values != shipped[name].values for node_id, name in names)


def with_scene_camera(document: Document) -> Document:
    """Returns the document with any free camera reset to the scene's own camera, or to the subject view."""
    for node_id in document.ids_of(Role.CAMERA):
        document = without_free_view(document, node_id)
    return document


def with_plate(document: Document, plate: str | os.PathLike[str]) -> Document:
    """Returns the document with `plate` as the source of its input node."""
    return with_setting(document, f"{input_of(document)}.plate", plate)


def input_of(document: Document) -> str:
    """Returns the id of the document's input node. Raises PresetError if there is none."""
    if not document.ids_of(Role.INPUT):
        raise PresetError([Fault("there is no input node for an image to enter by.")], document.origin)
    return document.ids_of(Role.INPUT)[0]


def _as_written(document: Document, fault: Fault) -> Fault:
    """Moves a fault in one of the frame's scene passes to its key in the file, which is under [frame]."""
    if fault.node is None or fault.node not in document.borrowed:
        return fault
    return replace(fault, node=None, key=f"frame.{document.borrowed[fault.node]}.{fault.key}".rstrip("."))
