"""What opening a model, a built-in scene, a plate or a panorama does to the document: the frame changes to suit it."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from ...graph.document.hierarchy import inlined
from ...graph.document.model import Document
from ...graph.formats import presets
from ...graph.formats.finish import as_finish, nearest_frame, reframed, split, wiring_of, with_finish
from ...graph.formats.frames import STANDARD, STUDIO, frame_ids, frame_nodes, frame_preset
from ...graph.formats.presets import open_preset
from ...graph.nodes.traits import Role
from ...media.high_depth import size_in_header
from ...paths import PRESETS
from ...scene.library import BUILT_IN
from .edits import dissolved

_OF_THE_VIEW = Role.SCENE, Role.CAMERA, Role.SUN
_OF_THE_SCENE = "animation", "variant"
_OF_THE_PANORAMA = "environment", "rotation", "sun_from", "metered"


def with_model(document: Document, source: str | Path) -> Document:
    """Returns the document showing a model's file or a built-in scene.

    In place of the room, a model gets `studio`, and in place of a model the room gets `standard`. A frame that has been
    rewired stays as it is, and so does one whose passes have been tuned.
    """
    document = open_preset(STANDARD) if _is_untouched_plate(document) else document
    is_model = source not in BUILT_IN or source == _scene_of(frame_preset(STUDIO))
    was_model = _scene_of(document) not in BUILT_IN
    shown, frame = presets.with_scene(document, source), frame_of(document)
    if not document.borrowed and _tuned_values(document):
        return shown
    if is_model and not was_model and frame in ("", STANDARD):
        return in_frame_named(shown, STUDIO)
    return in_frame_named(shown, STANDARD) if frame == STUDIO and not is_model else shown


def with_plate(document: Document, plate: str | Path) -> Document:
    """Returns the document showing an image or a clip.

    A finish that is just a shipped frame's own was made for its scene, so it loses the nodes that would change a
    finished picture, such as a vignette. Any other finish is the user's, and stays.
    """
    if document.origin in (STANDARD, STUDIO) or Path(document.origin).parent == PRESETS:
        finish, own = as_finish(document), frame_preset(nearest_frame(document))
        if finish and frame_of(document) is not None and _finish_nodes(inlined(document)) == _finish_nodes(own):
            document = replace(_without_looks(finish), name="" if document.name == own.name else document.name)
    return presets.with_plate(document, plate)


def plain_finish(document: Document) -> Document:
    """Returns the finish of the shipped frame nearest to a document's, with only its exposure and tone mapping."""
    finish = as_finish(open_preset(nearest_frame(document) or STANDARD))
    assert finish is not None
    return _without_looks(finish)


def _without_looks(finish: Document) -> Document:
    """Returns a finish without the nodes that would change a picture that is tone mapped already."""
    nodes = {name: finish.nodes[name].node for name in _finish_nodes(finish)}
    looks = [
        name
        for name, node in nodes.items()
        if node and node.traits.role is None and not (node.is_identity() or node.needs_hdr_source())
    ]
    return replace(dissolved(finish, looks), positions={})


def plate_of(document: Document) -> str:
    """The path of the document's plate, or "" if it has none."""
    plates = (document.nodes[node_id].values.get("plate") for node_id in document.ids_of(Role.INPUT))
    return next((plate for plate in plates if isinstance(plate, str)), "")


def _is_untouched_plate(document: Document) -> bool:
    """Whether the document is just what opening a plate gives, so that a scene may have its frame's own finish back."""
    plate = plate_of(document)
    return bool(plate) and not document.budget and document.nodes == with_plate(open_preset(STANDARD), plate).nodes


def frame_of(document: Document) -> str | None:
    """The name of the frame that a document is drawn in, or None if its scene passes are wired as no frame's are."""
    if document.borrowed:
        return document.frame if split(document) else None
    finish = as_finish(document)
    is_alike = finish is not None and wiring_of(inlined(document)) == wiring_of(inlined(finish))
    return nearest_frame(document) if is_alike else None


def in_frame_named(document: Document, name: str) -> Document:
    """Returns the document's scene and finish in a shipped frame, with that frame's own viewpoint and light.

    A panorama stays. A finish that is just its old frame's own gives way to the new frame's.
    """
    if document.borrowed and split(document):
        changed = reframed(_with_shipped_view(document), name) or document
    else:
        changed = _as_whole_frame(document, open_preset(name))
    sun = next((document.nodes[node_id] for node_id in document.ids_of(Role.SUN)), None)
    if sun and sun.node and sun.node.params["environment"].is_file(sun.values.get("environment")):
        for node_id in changed.ids_of(Role.SUN):
            changed = changed.with_values(node_id, **{key: sun.node.value_of(key) for key in _OF_THE_PANORAMA})
    return changed


def _with_shipped_view(finish: Document) -> Document:
    """Returns a finish whose camera and daylight have their frame's values."""
    shipped = frame_nodes(finish.frame)
    for node_id in (*finish.ids_of(Role.CAMERA), *finish.ids_of(Role.SUN)):
        finish = finish.with_entry(
            node_id, replace(finish.nodes[node_id], values=shipped[finish.borrowed[node_id]].values)
        )
    return finish


def _as_whole_frame(document: Document, frame: Document) -> Document:
    own, finish = frame_preset(nearest_frame(document)), as_finish(document)
    parts = finish and split(finish)
    if parts and _finish_nodes(inlined(document)) != _finish_nodes(own):
        kept = frame_ids(frame) | set(frame.ids_of(Role.INPUT))
        frame = with_finish(frame, parts[0])
        frame = replace(frame, positions={name: at for name, at in frame.positions.items() if name in kept})
    for node_id, old_id in zip(frame.ids_of(Role.SCENE), document.ids_of(Role.SCENE), strict=False):
        old = document.nodes[old_id].values
        frame = frame.with_values(node_id, source=_scene_of(document), **{k: old[k] for k in _OF_THE_SCENE if k in old})
    for node_id, values in _tuned_values(document).items():
        frame = frame.with_values(node_id, **values) if node_id in frame.nodes else frame
    name = frame.name if document.name == own.name else document.name
    frame = replace(frame, name=name, about=document.about, origin=document.origin)
    frame = replace(frame, time=document.time, look=document.look)
    return replace(frame, budget=document.without_nodes(document.nodes.keys() - frame.nodes.keys()).budget)


def _tuned_values(document: Document) -> dict[str, dict[str, object]]:
    """The values of the scene passes that differ from their shipped frame's, but for the scene, camera and daylight."""
    tuned, usual, newest = {}, frame_nodes(nearest_frame(document)), frame_nodes(STANDARD)
    for node_id in usual.keys() & newest.keys() & document.nodes.keys():
        entry = document.nodes[node_id]
        if entry.node and entry.type == usual[node_id].type and entry.traits.role not in _OF_THE_VIEW:
            known = [*usual[node_id].values.items(), *newest[node_id].values.items()]
            tuned[node_id] = {key: value for key, value in entry.values.items() if (key, value) not in known}
    return {node_id: values for node_id, values in tuned.items() if values}


def _finish_nodes(document: Document) -> dict[str, object]:
    others = frame_ids(document) | set(document.ids_of(Role.INPUT))
    return {node_id: entry for node_id, entry in document.nodes.items() if node_id not in others}


def _scene_of(document: Document) -> str:
    nodes = (document.nodes[node_id].node for node_id in document.ids_of(Role.SCENE))
    return next((node.value_of("source") for node in nodes if node), "")


def is_panorama_for(document: Document, path: Path) -> bool:
    """Whether a file is an HDR image twice as wide as high, and the document shows a scene for it to light."""
    suns = [node for node_id in document.ids_of(Role.SUN) if (node := document.nodes[node_id].node)]
    if plate_of(document) or not suns or path.suffix.lower() not in suns[0].params["environment"].suffixes:
        return False
    size = size_in_header(path)
    return size is not None and abs(size[0] - 2 * size[1]) <= 1


def with_panorama(document: Document, path: Path) -> Document:
    """Returns the document lit by a panorama and by the sun in it, at a level that suits its exposure."""
    for node_id in document.ids_of(Role.SUN):
        document = presets.with_setting(document, f"{node_id}.environment", path)
        document = document.with_values(node_id, sun_from="environment", metered=True)
    return document
