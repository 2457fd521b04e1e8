from __future__ import annotations

import math

from ...scene.material import Material
from ...scene.model import Pose, Scene, Vec3
from ...scene.rigs.pool import ripple_weights, with_pool
from ...sdk import Builder, Categories, SceneAssets, color, param, section
from .boxes import Boxed
from .posing import Motion, SceneEdit


class Liquid(
    Boxed, SceneEdit, type="liquid", category=Categories.SCENE, keywords=("water", "pool", "waves", "ripples", "fluid")
):
    """Liquid: adds a block of it with a rippling surface to the scene, for the glass node to shade."""

    tint: Vec3 = color(
        "#9fe0dc",
        structural=True,
        label="Colour",
        doc="The colour that white light has after it has travelled `depth` through the liquid.",
    )
    depth: float = param(
        0.25,
        range=(1e-4, 1e4),
        slider=(0.02, 5),
        unit="m",
        structural=True,
        label="Colour depth",
        doc="The distance through the liquid at which white light has turned to `tint`.",
    )
    ior: float = param(1.333, range=(1, 3), structural=True, doc="The liquid's index of refraction.")
    wavelength: float = param(
        0.1, range=(1e-3, 1e4), slider=(0.02, 3), unit="m", structural=True, doc="The length of the longest wave."
    )
    steepness: float = param(
        0.035,
        range=(0, 0.15),
        label="Wave height",
        doc="The greatest height of the waves, as a fraction of `wavelength`.",
    )
    speed: float = param(
        0.2,
        range=(0, 10),
        slider=(0, 1),
        label="Wave speed",
        doc="The speed of the waves; 1 is as fast as on real water.",
    )

    sections = (
        section("Waves", "wavelength", "steepness", "speed"),
        section("Placement", "within", "center", "size"),
    )

    def inactive(self) -> dict[str, str]:
        unused = {"speed": "It applies only while Wave height is above 0."} if self.stays_at(steepness=0) else {}
        return unused | ({"depth": "A white liquid absorbs no light."} if self.tint == (1, 1, 1) else {})

    def build(self, passes: Builder) -> None:
        box = self.box(passes, passes.info(self.scene, SceneAssets))
        red, green, blue = (-math.log(max(share, 1e-6)) / self.depth for share in self.tint)

        def edit(scene: Scene) -> tuple[Scene, Motion | None]:
            if box is None:
                return scene, None
            clear = Material(
                "liquid",
                metallic=0,
                roughness=0.02,
                ior=self.ior,
                transmission=1,
                solid=True,
                absorption=(red, green, blue),
            )
            return with_pool(scene, box, clear, self.wavelength), Liquid.motion

        self.provide_edited(passes, (box, red, green, blue, self.ior, self.wavelength), edit)

    def motion(self, time: float) -> Pose:
        """Returns the morph weights of the waves at a time."""
        return Pose(weights=ripple_weights(self.speed * time, self.steepness * self.wavelength, self.wavelength) + 0.0)
