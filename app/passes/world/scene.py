from __future__ import annotations

from typing import Any

import numpy as np

from ...graph.builder import Builder
from ...graph.frame import Frame
from ...graph.node import Node
from ...graph.params import file
from ...graph.ports import SCENE, Output
from ...graph.resources import Bundle
from ...paths import version_of
from ...scene.library import BUILT_IN, SCENE_SUFFIXES
from ...wgsl.layout import Struct
from .assets import SceneAssets, load_assets

_ANISOTROPY = 8
_STILL = np.eye(4)[None]


class Scene(Node, type="scene"):
    """The meshes, materials and motion of a built-in scene or a glTF file."""

    scene = Output(SCENE)

    source: str = file(*BUILT_IN, suffixes=SCENE_SUFFIXES, doc="A built-in scene, or a .gltf or .glb file.")

    def build(self, passes: Builder) -> None:
        settings = passes.settings
        anisotropy = 1 if settings.is_cpu else _ANISOTROPY
        assets = load_assets(self.source, version_of(self.source), settings.max_texture_side, anisotropy)
        for warning in assets.scene.warnings:
            passes.warn(f"{assets.scene.name}: {warning}.")
        movers = len(assets.scene.motion(0)) if assets.scene.motion else 0
        motion = passes.uniform(Struct("Motion", movers=f"array<mat4x4f, {movers + 1}>"), Scene.motion)
        passes.provide(
            self.scene, Bundle({**assets.resources, "motion": motion}, {"scene/maps": assets.maps_wgsl}, assets)
        )

    def motion(self, frame: Frame) -> dict[str, Any]:
        motion = frame.own(SceneAssets).scene.motion
        return {"movers": np.concatenate([_STILL, motion(frame.time)]) if motion else _STILL}
