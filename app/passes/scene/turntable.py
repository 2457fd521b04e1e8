from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from ...graph.nodes.traits import Role
from ...scene.model import Part, Pose, Scene
from ...scene.rigs import rigged
from ...scene.transforms import rotation, translation
from ...sdk import Builder, Categories, Frame, SceneAssets, param
from .posing import Motion, SceneEdit


class Turntable(
    SceneEdit,
    type="turntable",
    category=Categories.SCENE,
    role=Role.TURNTABLE,
    keywords=("spin", "rotate", "360", "product shot", "revolve"),
):
    """Spins the model about the vertical through its middle, while the camera, the environment and light nodes stay.

    The model's own lights turn with it. A bake does not.
    """

    seconds: float = param(
        8.0,
        range=(-3600, 3600),
        slider=(0, 30),
        unit="s",
        label="Turn time",
        at_zero="Still",
        doc="The time of one turn, anticlockwise as seen from above. 0 stands still, and a negative time turns the "
        "other way.",
    )
    angle: float = param(
        0.0,
        range=(-3600, 3600),
        slider=(-180, 180),
        unit="°",
        label="Start angle",
        doc="How far the model has turned at time 0.",
    )

    def build(self, passes: Builder) -> None:
        assets = passes.info(self.scene, SceneAssets)
        x, y, z = assets.geometry.bounds.center.tolist()
        own_lights = len(assets.as_loaded.scene.lights)

        def edit(scene: Scene) -> tuple[Scene, Motion]:
            row, plate = len(scene.pose(0).transforms), Pose(np.eye(4)[None])
            standing = {part: replace(part, transform_index=row) for part in scene.parts if _is_unposed(part)}
            lights = tuple(
                replace(light, transform_index=row) if light.transform_index is None and index < own_lights else light
                for index, light in enumerate(scene.lights)
            )
            return replace(rigged(scene, standing, plate), lights=lights, turns_about=(x, y, z)), lambda *_: plate

        self.provide_edited(passes, (x, z), edit)

    def reposed(self, pose: Pose, frame: Frame) -> Pose:
        x, _, z = frame.info(self.scene, SceneAssets).geometry.bounds.center.tolist()
        degrees = self.angle + (360 * math.fmod(frame.time / self.seconds, 1) if self.seconds else 0)
        spin = translation(x, 0, z) @ rotation("y", degrees) @ translation(-x, 0, -z)
        return replace(pose, transforms=spin @ pose.transforms)

    def is_animated(self) -> bool:
        return self.seconds != 0


def _is_unposed(part: Part) -> bool:
    """Whether no row of the pose moves a part, neither its own nor a joint."""
    return part.transform_index is None and not (part.mesh.deformer and part.mesh.deformer.joints is not None)
