"""Provides a scene port: the scene's buffers, and its pose and deformed vertices in this frame and the last."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

from ...graph.nodes.contract import PortValue
from ...graph.nodes.frame import PerFrame
from ...graph.nodes.symbols import Symbol
from ...scene.model import Floats, Pose, Scene, joined_poses
from ...sdk import SCENE, Builder, Fixed, Frame, Input, Module, Output, SceneAssets, SceneNode, Struct
from .assets import repacked
from .varying import varying_tables

# A function of a node and a time, which returns what the node adds to the pose, and changes in it.
Motion = Callable[[Any, float], Pose]
# A function that returns an edited scene, and the motion of what it has rigged, if anything.
Edit = Callable[[Scene], tuple[Scene, Motion | None]]
# A function of a node and the pose that arrives at it, which returns changes that depend on that pose.
Amendment = Callable[[Any, Pose], Pose]

# What earlier nodes have added to a scene port besides its assets.
_CARRIED = "wear", "interfaces/wear", "detail", "images", "clipping", "interfaces/clipping"
_IDENTITY_ROWS = np.eye(4)[:3]
_SHAPE_WIDTH = 2048  # the greatest width of the texture that holds the deformed vertices
# These are uniforms rather than constants, so that a change in them compiles no shader again.
_DEFORMED = Struct("Deformed", count="u32", first_weight="u32")


class SceneEdit(SceneNode):
    """The base of nodes that edit a scene for every node downstream. Bakes still use the scene as it was loaded."""

    scene = Input(SCENE)
    result = Output(SCENE, like=scene, name="scene")

    def provide_edited(
        self,
        passes: Builder,
        key: Hashable,
        edit: Edit,
        amend: Amendment | None = None,
        /,
        **members: Symbol | PortValue,
    ) -> None:
        """Provides the input scene after an `edit`, with any further `members`.

        The result is cached, and the edit runs again only for a new `key`. An edit that has nothing to do should return
        the scene that it was given.
        """
        before = passes.value(self.scene)
        original, key = before.info_as(SceneAssets), (self.type_name, key)
        if original.edits.get(passes.node_id, (None,))[0] != key:
            scene, motion = edit(original.scene)
            original.edits[passes.node_id] = (
                key,
                original if scene is original.scene else repacked(original, scene),
                motion,
            )
        _, assets, motion = original.edits[passes.node_id]

        def pose_of(node: SceneEdit, frame: Frame) -> Pose:
            upstream = frame.state(node.scene, Pose)
            pose = joined_poses([upstream, motion(node, frame.time)]) if motion else upstream
            return node.reposed(joined_poses([pose, amend(node, pose)]) if amend else pose, frame)

        if assets is original and not members and not amend:
            passes.provide(self.result, before)
        else:
            provide_scene(passes, self.result, assets, pose_of, {**before.only(*_CARRIED).members, **members})

    def reposed(self, pose: Pose, frame: Frame) -> Pose:
        """Returns the pose that the node gives, for a node that moves what was posed before it."""
        return pose


def provide_scene(
    passes: Builder, port: Output, assets: SceneAssets, pose_of: PerFrame[Pose], more: dict[str, Symbol | PortValue]
) -> None:
    """Provides a scene that `pose_of(node, frame)` animates, and adds the passes that skin and morph its vertices."""
    start, origin = assets.scene.pose(0), assets.geometry.origin
    pose = passes.dynamic_buffer(
        "pose", len(_rows_of(start, origin)), lambda _, frame: _rows_of(frame.once(pose_of), origin)
    )
    members: dict[str, Symbol] = {"lamps": assets.lamps, "pose": pose, "last_pose": pose.lagged()}
    members |= varying_tables(passes, assets, pose_of)
    if deformed := sum(len(mesh.positions) for mesh in assets.geometry.deformed):
        numbers = {"count": deformed, "first_weight": 3 * (len(start.transforms) + 1)}
        counts = {"deformed": passes.uniform(_DEFORMED, lambda *_: numbers, steady=True)}
        extent = Fixed(min(deformed, _SHAPE_WIDTH), -(-deformed // _SHAPE_WIDTH))
        for prefix in ("", "last_"):
            shape = passes.texture(f"{prefix}shape", "rgba32float", extent, layers=3)
            reads = assets.geometry_symbols, assets.material_symbols, counts, {"pose": members[f"{prefix}pose"]}
            label = f"{prefix}shape".replace("_", " ")
            passes.compute("scene/deform", reads=reads, writes={"result": shape}, label=label)
            members[f"{prefix}shape"] = shape
        members |= counts
        members["interfaces/vertices"] = Module.at("scene/deformed_vertices")
        members["interfaces/last_vertices"] = Module.at("scene/last_deformed_vertices")
    every = {**assets.geometry_symbols, **assets.material_symbols, **members, **more}
    passes.provide_value(port, every, info=assets, state=pose_of)


def _rows_of(pose: Pose, origin: Floats) -> Floats:
    """Packs a pose into vec4 rows: three for the identity, three for each transform, then the morph weights."""
    transforms = pose.transforms[:, :3].copy()
    transforms[..., 3] -= origin
    numbers = _IDENTITY_ROWS.ravel(), transforms.ravel(), pose.weights, np.zeros(-len(pose.weights) % 4)
    return np.concatenate(numbers).reshape(-1, 4)
