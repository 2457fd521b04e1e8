"""Questions about the scene that the last frame's camera saw, which the editor asks in order to move that camera."""

from __future__ import annotations

from ..graph.nodes.camera import CameraNode
from ..graph.nodes.contracts.scene import SceneAssets
from ..graph.nodes.frame import Frame
from ..scene.extent import Extent, extent_in, extent_of
from ..scene.model import Pose
from ..scene.objects import objects_of, split_by, with_descendants
from ..scene.shot import Shot
from .engine import Engine
from .queries import camera_id, camera_state


def shot_of(engine: Engine) -> Shot | None:
    """What the frame's first camera saw, if it has one."""
    seen, state = _camera_of(engine), camera_state(engine)
    if seen is None or state is None:
        return None
    camera, frame = seen
    assets = frame.info(camera.inputs["scene"], SceneAssets)
    scene = assets.scene
    room, extent = scene.interior.box if scene.interior else None, extent_of(scene) if camera.fits_model else None
    return Shot(state.viewpoint, frame.aspect, state.exposure, assets.geometry.bounds, room, extent)


def extent_named(engine: Engine, name: str, material: str) -> Extent | None:
    """The present extent of an object with all that is beneath it, or else of the surfaces that have a material.

    With neither name it is that of the whole model, over its animation. It is None if nothing so named is drawn.
    """
    if (seen := _camera_of(engine)) is None:
        return None
    camera, frame = seen
    scene = frame.info(camera.inputs["scene"], SceneAssets).scene
    if name:
        names = with_descendants(objects_of(scene), [name])
        parts = [inside for part in scene.parts if (inside := split_by(part, names)[0])]
    elif material:
        parts = [part for part in scene.parts if part.material.name == material]
    else:
        return extent_of(scene)
    return extent_in(parts, [frame.state(camera.inputs["scene"], Pose)]) if parts else None


def _camera_of(engine: Engine) -> tuple[CameraNode, Frame] | None:
    """The last frame's first camera, and that frame as the camera saw it."""
    last, node_id = engine.last_frame, camera_id(engine)
    if last is None or node_id is None or not isinstance(camera := last.graph.nodes[node_id], CameraNode):
        return None
    return camera, last.frame.seen_by(node_id)
