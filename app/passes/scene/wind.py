from __future__ import annotations

import math

from ...scene.model import Pose, Scene
from ...scene.naming import parts_named
from ...scene.rigs.sway import sway_weights, with_sway
from ...sdk import Builder, Categories, SceneAssets, line, param
from .posing import Motion, SceneEdit

_MAX_VERTICES = 2**18


class Wind(
    SceneEdit,
    type="wind",
    category=Categories.SCENE,
    keywords=("sway", "foliage", "trees", "leaves", "breeze", "vegetation"),
):
    """Wind: sways foliage by morph targets. Shadows, motion vectors, picking and the path tracer all follow it."""

    parts: str = line(
        "*tree*, trunk, foliage",
        label="Objects",
        doc="The names of the objects or materials that sway, separated by commas; * stands for anything.",
    )
    strength: float = param(
        1.0, range=(0, 8), slider=(0, 3), doc="The strength of the wind. At 1 a plant leans by 3% of its height."
    )
    heading: float = param(
        20.0,
        range=(-180, 180),
        unit="°",
        label="Direction",
        doc="The direction that the wind blows toward: 0 is +X and 90 is -Z.",
    )
    gusts: float = param(0.6, range=(0, 1), doc="How much the wind's strength rises and falls in gusts.")
    speed: float = param(
        1.0, range=(0, 10), slider=(0, 3), doc="The speed of the swaying and the gusts; 0 freezes them."
    )

    def inactive(self) -> dict[str, str]:
        unused = ("heading", "gusts", "speed") if self.stays_at(strength=0) else ()
        return dict.fromkeys(unused, "It applies only while Strength is above 0.")

    def build(self, passes: Builder) -> None:
        scene = passes.info(self.scene, SceneAssets).scene
        parts = [part for part in parts_named(scene, self.parts) if part.mesh.deformer is None]
        passes.offer("parts", dict.fromkeys(part.name for part in scene.parts))
        passes.report(f"{len(parts)} parts sway.")
        if sum(len(part.mesh.positions) for part in parts) > _MAX_VERTICES:
            passes.warn(
                f"{passes.node_id}: nothing sways, as those parts are over the limit of {_MAX_VERTICES:,} vertices."
            )
            parts = []

        def edit(scene: Scene) -> tuple[Scene, Motion | None]:
            return (with_sway(scene, parts), Wind.motion) if parts else (scene, None)

        self.provide_edited(passes, self.parts, edit)

    def motion(self, time: float) -> Pose:
        """Returns the morph weights of the sway at a time."""
        return Pose(
            weights=sway_weights(self.speed * time, self.strength, math.radians(self.heading), self.gusts) + 0.0
        )
