from __future__ import annotations

import math
from functools import partial

from ...scene.model import Pose, Scene
from ...scene.naming import parts_named
from ...scene.rigs.scroll import Scroll, can_roll, with_scroll
from ...sdk import Builder, Categories, SceneAssets, choice, line, param
from .posing import Motion, SceneEdit


class Roll(
    SceneEdit,
    type="roll",
    category=Categories.SCENE,
    title="Page Roll",
    keywords=("scroll", "page curl", "curl", "unroll", "sheet", "paper"),
):
    """Page roll: rolls a flat sheet up from one edge toward its front, like a scroll. Its textures roll with it."""

    part: str = line(
        "scroll",
        label="Object",
        doc="The name of the object or material to roll: a rectangle of two triangles, or a finely divided sheet.",
    )
    edge: str = choice(
        "bottom",
        "right",
        "top",
        "left",
        structural=True,
        doc="The edge that rolls up, named as in the sheet's texture.",
    )
    rolled: float = param(
        0.3, range=(0, 1), label="Rolled up", doc="The fraction of the sheet's length that is rolled up."
    )
    radius: float = param(
        0.014, range=(0.001, 100), slider=(0.005, 0.1), unit="m", doc="The radius of the roll's innermost turn."
    )
    swing: float = param(
        0.0,
        range=(0, 1),
        doc="The further fraction of the sheet's length that rolls up and down again by itself, once each `period`.",
    )
    period: float = param(
        12.0,
        range=(0.1, 3600),
        slider=(1, 30),
        unit="s",
        label="Swing period",
        doc="The time that one swing takes, up and down.",
    )

    def inactive(self) -> dict[str, str]:
        return {"period": "It applies only while Swing is above 0."} if self.stays_at(swing=0) else {}

    def build(self, passes: Builder) -> None:
        scene = passes.info(self.scene, SceneAssets).scene
        named = parts_named(scene, self.part)
        sheet = next(filter(can_roll, named), None)
        passes.offer("part", dict.fromkeys(part.name for part in scene.parts))
        passes.report(f"It rolls {sheet.name}." if sheet else "There is nothing to roll.")
        if named and not sheet:
            passes.warn(f"{passes.node_id}: {named[0].name} cannot roll. It needs UVs, one instance and no animation.")

        def edit(scene: Scene) -> tuple[Scene, Motion | None]:
            if sheet is None:
                return scene, None
            rigged, scroll = with_scroll(scene, sheet, self.edge)
            return rigged, partial(Roll.motion, scroll=scroll)

        self.provide_edited(passes, (self.part, self.edge), edit)

    def motion(self, time: float, scroll: Scroll) -> Pose:
        """Returns the sheet's joint matrices at a time."""
        more = self.swing * (1 - math.cos(2 * math.pi * time / self.period)) / 2
        return Pose(scroll.joints(min(self.rolled + more, 1), self.radius))
