from __future__ import annotations

import numpy as np

from ...graph.builder import Builder
from ...graph.frame import Frame
from ...graph.node import Node
from ...graph.params import file, line, param, switch
from ...graph.ports import SCENE, Output
from ...graph.resources import Bundle, Resource
from ...paths import version_of
from ...scene.library import BUILT_IN, SCENE_SUFFIXES
from ...scene.model import Floats, Pose
from ...scene.town import BLOCKS
from .assets import SceneAssets, load_assets

_ANISOTROPY = 8
_STILL = np.eye(4)[:3]
_SHAPE_WIDTH = 2048
_RIGID_LAST_POINT = "fn last_point_of(vertex: u32) -> vec3f { return point_of(vertex); }"


class Scene(Node, type="scene"):
    """The meshes, materials, lights and motion of a built-in scene or a glTF file."""

    scene = Output(SCENE)

    source: str = file(*BUILT_IN, suffixes=SCENE_SUFFIXES, doc="A built-in scene, or a .gltf or .glb file.")
    animation: str = line(
        doc="The name or number of a glTF's animation. If empty: the first, and all that move other nodes than it."
    )
    blocks: int = param(BLOCKS, range=(1, 40), structural=True, doc="The town's side, in blocks of 50 m.")
    simplify: bool = switch(
        False,
        structural=True,
        doc="Makes coarser levels of a glTF's meshes, for the culling node to choose among. It needs frameloom[lod].",
    )

    def build(self, passes: Builder) -> None:
        settings = passes.settings
        anisotropy = 1 if settings.is_cpu else _ANISOTROPY
        chosen = self.source, self.animation, self.blocks, self.simplify
        assets = load_assets(*chosen, version_of(self.source), settings.max_texture_side, anisotropy)
        for warning in assets.scene.warnings:
            passes.warn(f"{assets.scene.name}: {warning}.")
        passes.offer("animation", assets.scene.animations)
        start = assets.scene.pose(0)
        pose = passes.rows("pose", len(_rows_of(start, assets.geometry.origin)), Scene.pose)
        members: dict[str, Resource] = {**assets.resources, "pose": pose, "last_pose": pose.lagged()}
        deformed = sum(len(mesh.positions) for mesh in assets.geometry.deformed)
        constants = f"const DEFORMED_VERTICES = {deformed}u;\nconst FIRST_WEIGHT = {3 * (len(start.movers) + 1)}u;"
        modules = {
            "scene/maps": assets.maps_wgsl,
            "scene/constants": constants,
            "scene/vertices": f"#import world/{'deformed' if deformed else 'rigid'}_vertices",
            "scene/last_vertices": "#import world/last_deformed_vertices" if deformed else _RIGID_LAST_POINT,
        }
        for prefix in ("", "last_") if deformed else ():
            size = min(deformed, _SHAPE_WIDTH), -(-deformed // _SHAPE_WIDTH)
            shape = members[f"{prefix}shape"] = passes.texture(f"{prefix}shape", "rgba32float", size, layers=3)
            reads = Bundle({**assets.resources, "pose": members[f"{prefix}pose"]}, modules)
            passes.compute(
                "world/deform", reads=[reads], writes={"result": shape}, label=f"{prefix}shape".replace("_", " ")
            )
        passes.provide(self.scene, Bundle(members, modules, assets))

    def pose(self, frame: Frame) -> Floats:
        assets = frame.own(SceneAssets)
        return _rows_of(assets.scene.pose(frame.time), assets.geometry.origin)


def _rows_of(pose: Pose, origin: Floats) -> Floats:
    """Three rows for each mover, after one that stands still; then the morph weights, four to a row."""
    movers = pose.movers[:, :3].copy()
    movers[..., 3] -= origin
    numbers = _STILL.ravel(), movers.ravel(), pose.weights, np.zeros(-len(pose.weights) % 4)
    return np.concatenate(numbers).reshape(-1, 4)
