"""Questions about the frame that an engine drew last: what is at a pixel, where the camera is, what was counted."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ..graph.compiler.plan import CounterPass, DebugPasses, FrameBytes
from ..graph.document.entry import Entry
from ..graph.nodes.contract import PortValue
from ..graph.nodes.contracts.scene import CAMERA, SCENE, CameraState, SceneAssets
from ..graph.nodes.redrawing import Rect
from ..scene.model import Pose, Vec3
from ..scene.outline import Outline, outline_of, posed_colors
from ..scene.picking import Picked, picked, pixels_of
from .engine import Engine, LastFrame

if TYPE_CHECKING:
    from ..gpu.readback import Readback


def pick(engine: Engine, across: float, down: float) -> Picked | None:
    """The object at a place in the picture, given from 0 to 1; None for the sky or a plate."""
    if (last := engine.last_frame) is None:
        return None
    for ids, assets in reversed(last.plan.hints.pickable):
        size = last.frame.viewport if ids.viewport_divisor else ids.size
        x, y = (min(max(int(at * side), 0), side - 1) for at, side in zip((across, down), size, strict=True))
        if seen := int(engine.executor.read_texel(ids, x, y)[0]):
            assert isinstance(assets, SceneAssets)
            port = next(value for value in last.plan.hints.values_of(SCENE) if value.info is assets)
            return picked(assets.scene, assets.geometry, last.frame.state_of(port, Pose), seen)
    return None


def silhouette(engine: Engine, object_name: str, material: str) -> NDArray[np.bool_] | None:
    """The pixels that show an object, or without one a material, also through glass. None if no scene is drawn."""
    masks = []
    for ids, assets in last.plan.hints.pickable if (last := engine.last_frame) else ():
        assert last is not None
        assert isinstance(assets, SceneAssets)
        width, height = last.frame.viewport if ids.viewport_divisor else ids.size
        seen = engine.examine(DebugPasses("silhouette", (), ids), {})[:height, :width, 0]
        masks.append(pixels_of(assets.scene, assets.geometry, seen, object_name, material))
    return np.any(masks, axis=0) if masks else None


def outline(engine: Engine, known_version: int | None) -> tuple[Outline | None, dict[str, Vec3]] | None:
    """What the scene holds after all its edits, unless that version is known; and its materials' changed colours."""
    if (last := engine.last_frame) is None or not (scenes := last.plan.hints.values_of(SCENE)):
        return None
    scene = scenes[-1].info_as(SceneAssets).scene
    found = outline_of(scene)
    return None if found.version == known_version else found, posed_colors(scene, last.frame.state_of(scenes[-1], Pose))


def inherited_values(engine: Engine, node_id: str, entry: Entry) -> Mapping[str, Any]:
    """What a node's `inheriting` parameters would be. For a node that is not drawn: at the last port that it fits."""
    if (last := engine.last_frame) is None or entry.node is None:
        return {}
    port = next(iter(entry.node.inputs.values()))
    fitting = (value for value in reversed(list(last.plan.hints.values.values())) if value.contract is port.kind)
    value = last.plan.arrivals.get(node_id, {}).get(port.name) or next(fitting, None)
    if not isinstance(value, PortValue):
        return {}
    return entry.node.inherited_values(value.info, last.frame.state_of(value, object))


def bounds_of(engine: Engine) -> dict[str, Rect]:
    """The rectangle that each confined node, such as a caption, drew in, by the node's id."""
    if (last := engine.last_frame) is None:
        return {}
    confined = {node_id: each for partial in last.plan.partial for node_id, each in partial.confined.items()}
    return {name: rect for name, each in confined.items() if (rect := last.frame.seen_by(name).once(each.bounds))}


def camera_id(engine: Engine) -> str | None:
    """The id of the frame's first camera node, if it has one."""
    cameras = engine.last_frame.plan.hints.values_of(CAMERA) if engine.last_frame else []
    return cameras[0].provider if cameras else None


def camera_state(engine: Engine) -> CameraState | None:
    """The pose, projection and exposure of the frame's first camera, if it has one."""
    last = engine.last_frame
    cameras = last.plan.hints.values_of(CAMERA) if last else []
    return last.frame.state_of(cameras[0], CameraState) if last and cameras else None


def start_examining(engine: Engine, debug: DebugPasses, values: FrameBytes) -> Readback:
    """Submits passes that read the last frame's textures and uniforms, and starts to read their result back."""
    return engine.executor.start_examining(debug, {**(engine.last_frame.values if engine.last_frame else {}), **values})


class Counting:
    """The last frame's counter passes, such as that for the triangles drawn, whose results are on their way."""

    def __init__(self, engine: Engine) -> None:
        last = engine.last_frame
        self._known = _known_counters(last) if last else {}
        self._started = _start_counters(engine, last) if last else []

    @property
    def ready(self) -> bool:
        return all(readback.ready for _, readback in self._started)

    def result(self) -> dict[str, float]:
        """Waits for the GPU, and returns the counters by name."""
        counted = Counter[str]()
        for each, readback in self._started:
            counted.update(each.named(*readback.result().tolist()))
        return {**counted, **self._known}


def _known_counters(last: LastFrame) -> dict[str, float]:
    """How much of the frame was drawn, in each of the ways in which its plan can draw less."""
    known = {"scale": last.frame.scale} if last.plan.scaler else {}
    known |= {"held": float(last.frame.held is not None)} if last.plan.hold else {}
    return known | ({"redrawn": last.loaded.partial.share} if last.loaded.partial else {})


def _start_counters(engine: Engine, last: LastFrame) -> list[tuple[CounterPass, Readback]]:
    started = []
    for each in last.plan.hints.counters:
        more = {data: last.frame.pack(data) for data in each.debug.passes[0].frame_data if data not in last.values}
        started.append((each, start_examining(engine, each.debug, more)))
    return started


def gpu_counters(engine: Engine) -> dict[str, float]:
    """Runs the last frame's counter passes, and waits for their results."""
    return Counting(engine).result()
