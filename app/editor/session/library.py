"""Applies presets to the open scene or plate, and renders the preset browser's thumbnails."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from multiprocessing.sharedctypes import RawArray, RawValue
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ...errors import FrameloomError
from ...gpu.device import Device
from ...graph.document.entry import Entry, omit
from ...graph.document.model import Document
from ...graph.formats.finish import as_finish, nearest_frame, split, with_finish
from ...graph.formats.frames import STANDARD, STUDIO, frame_ids, frame_preset
from ...graph.formats.presets import open_preset
from ...graph.nodes.sizes import Size
from ...graph.nodes.traits import Role
from ...profiling.comparison import seen_alike
from ...runtime.engine import DEFAULT_SIZE, Engine
from ...runtime.source import source_size
from ...runtime.temporal import AccumulationMode
from ..layout.backdrops import around, bounds_of, nodes_on
from ..layout.placement import positions_of, shapes_of
from ..layout.scope import Scope
from .splicing import keeping_scene_edits

THUMBNAIL_SIZE = 336, 252  # the box that one fits in, which is a tile's at a scale of 200%

_SIZE_ON_CPU = 480, 270
_TIMED_FRAMES = 5


@dataclass(frozen=True, eq=False)
class Thumbnail:
    """A small picture of a preset applied to the open scene or plate, with its GPU time or its error."""

    path: Path
    pixels: NDArray[np.uint8] | None = None
    ms: float | None = None  # GPU time of the finish or, for a preset with its own scene passes, the whole graph
    size: Size = (0, 0)  # the resolution at which `ms` was measured
    fault: str = ""
    links: tuple[tuple[str, object], ...] = ()  # each file that the preset's groups were read from, and its version


class Backlog:
    """The presets that a job has to render. Their order is in shared memory, so it can change while the job runs."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._paths = list(paths)
        self._ranks, self._current = RawArray("i", range(len(paths))), RawValue("i", 0)

    def __iter__(self) -> Iterator[Path]:
        left = set(range(len(self._paths)))
        while left:
            self._current.value = min(left, key=lambda index: self._ranks[index])
            left.remove(self._current.value)
            yield self.current

    @property
    def current(self) -> Path:
        """The preset that was last handed out, in whichever process."""
        return self._paths[int(self._current.value)]

    def put_first(self, paths: Sequence[Path]) -> None:
        """Has those of these presets that are still to be rendered come next, in this order."""
        ranks = {path: rank for rank, path in enumerate(paths)}
        self._ranks[:] = [ranks.get(path, len(ranks)) for path in self._paths]


class Shown(NamedTuple):
    """The plates and the scenes that a document names."""

    plates: list[object]
    scenes: list[object]


def shown_in(document: Document) -> Shown:
    def named(role: Role, key: str) -> list[object]:
        return [name for node_id in document.ids_of(role) if (name := document.nodes[node_id].values.get(key))]

    return Shown(named(Role.INPUT, "plate"), named(Role.SCENE, "source"))


def brought_by(tried: Document, *, whole: bool) -> dict[str, Entry]:
    """Returns the nodes that a preset brought to the result of `tried_on`: its finish or, if `whole`, its graph."""
    kept = {node_id for role in (Role.INPUT, Role.SCENE, Role.CAMERA) for node_id in tried.ids_of(role)}
    return omit(tried.nodes, kept if whole else kept | frame_ids(tried))


def tried_on(document: Document, preset: Document) -> Document:
    """Returns the document with a preset applied to it.

    A preset that is a finish replaces the document's finish. A preset with scene passes of its own replaces the whole
    graph, but takes on the document's scene or plate, viewpoint and seed.
    """
    if (finish := _finish_of(preset, document)) and len(document.ids_of(Role.INPUT)) == 1:
        return _with_finish_placed(document, finish)
    whole = _with_own_framing(seen_alike(preset, document), preset)
    if document.ids_of(Role.GROUND) and whole.ids_of(Role.SCENE):  # the edits of a staged model are the user's work
        whole = keeping_scene_edits(document, lambda _: whole)
    whole = replace(whole, name=document.name, about=document.about, origin=document.origin)
    return replace(whole, time=document.time, look=document.look)


def _with_own_framing(seen: Document, preset: Document) -> Document:
    """Gives a preset back its own framing, unless the camera is free, and its own scene in place of the room."""
    for role, key in ((Role.CAMERA, "view"), (Role.SCENE, "source")):
        for node_id in preset.ids_of(role):
            node, own = seen.nodes[node_id].node, preset.nodes[node_id].values
            if node and key in own and node.value_of(key) == node.params[key].default:
                seen = seen.with_values(node_id, **{key: own[key]})
    return seen


def _with_finish_placed(document: Document, finish: Document) -> Document:
    """Replaces the document's finish, with the new one's nodes laid out as in its file, but on no other node.

    A backdrop that held the whole of the old finish holds the new one, and one that held only a part of it goes.
    """
    before, (input_id,) = Scope(document), document.ids_of(Role.INPUT)
    kept = frame_ids(document) | {input_id}
    joined = with_finish(document, finish)
    stored = {name: at for name, at in document.positions.items() if name in kept}
    inner = {name: at for name, at in finish.positions.items() if name in finish.parents and name not in kept}
    joined = replace(joined, positions={**stored, **inner})
    if not (finish.positions or document.backdrops):
        return joined
    own = Scope(finish).view.positions
    (x, y), (x0, y0) = (
        before.view.positions[before.holder_of(input_id) or ""],
        own.get(finish.ids_of(Role.INPUT)[0], (0, 0)),
    )
    wishes = {name: (px - x0 + x, py - y0 + y) for name, (px, py) in own.items() if name not in kept}
    after = Scope(joined)
    fixed = {name: at for name, at in before.view.positions.items() if name in kept and name in after.view.nodes}
    view = replace(after.view, positions=positions_of(replace(after.view, positions=fixed), wishes))

    old, new = before.view.nodes.keys() - kept, view.nodes.keys() - kept
    essential, backdrops = old - set(document.ids_of(Role.OUTPUT)), {}
    for label, rect in document.backdrops.items():
        held = nodes_on(before.view, rect, shapes_of(before.view))
        now = (held & fixed.keys()) | (new if held & old and held >= essential else set())
        if held.isdisjoint(old) or now:
            backdrops[label] = rect if held.isdisjoint(old) else around(bounds_of(view, now, shapes_of(view)))
    return replace(joined, backdrops=backdrops).with_positions(view.positions)


def as_look(framed: Document, name: str) -> Document:
    """Returns a document's finish for reuse: without its plate, scene settings, budget, recorded image or [about]."""
    parts = split(framed)
    assert parts is not None
    finish = parts[0]
    (input_id,) = finish.ids_of(Role.INPUT)
    nodes = {**finish.nodes, input_id: Entry(finish.nodes[input_id].type)}
    inner = {node_id: at for node_id, at in finish.positions.items() if node_id in finish.parents}
    return Document(
        nodes, name, positions=inner, seed=finish.seed, first_frame=finish.first_frame, frame_follows_scene=True
    )


def _finish_of(preset: Document, document: Document) -> Document | None:
    """Returns a preset's finish, or None if the preset has scene passes of its own.

    The `standard` preset counts as a finish, so that choosing it leaves the lighting as it is, unless the document is
    in the studio.
    """
    is_standard = preset.nodes == frame_preset(STANDARD).nodes and (document.frame or nearest_frame(document)) != STUDIO
    parts = split((as_finish(preset) or preset) if is_standard else preset)
    return parts[0] if parts else None


def render_thumbnails(document: Document, device: Device, paths: Iterable[Path]) -> Iterator[Thumbnail]:
    """Yields a thumbnail for each preset file. The scene passes stay cached from one finish to the next."""
    engine = Engine(device)
    width, height = source_size(document, engine.settings()) or DEFAULT_SIZE
    box = _SIZE_ON_CPU if engine.adapter.is_cpu else DEFAULT_SIZE
    scale = min(box[0] / width, box[1] / height)
    size = max(round(width * scale), 1), max(round(height * scale), 1)
    for path in paths:
        try:
            yield _render_thumbnail(engine, document, path, size)
        except FrameloomError as error:
            yield Thumbnail(path, fault=str(error)[:600])


def _render_thumbnail(engine: Engine, document: Document, path: Path, size: Size) -> Thumbnail:
    preset = open_preset(path)
    tried, is_whole_graph = tried_on(document, preset), _finish_of(preset, document) is None
    engine.load(tried, engine.settings(size=size))
    engine.settle(document.time, tried.seed)
    image = Image.fromarray(engine.read())
    image.thumbnail(THUMBNAIL_SIZE, Image.Resampling.LANCZOS)
    times = []
    for _ in range(_TIMED_FRAMES):
        engine.forget_finish()
        timings = engine.draw_and_wait(document.time, tried.seed, everything=is_whole_graph, mode=AccumulationMode.HOLD)
        times += [timings.gpu_ms / timings.slowdown] if timings and timings.gpu_ms else []
    links = tuple(each for group in preset.groups.values() if group.link for each in group.link.versions.items())
    # The least time is used, as the viewport may have competed for the GPU.
    return Thumbnail(path, np.array(image), min(times, default=None), size, links=links)
