from __future__ import annotations

from typing import Any

from ...scene.extent import extent_of
from ...sdk import (
    CAMERA,
    DEPTH,
    GBUFFER,
    MASK,
    NORMAL,
    PROBES,
    SCENE,
    Builder,
    Categories,
    Frame,
    Input,
    Output,
    ProbesInfo,
    SceneAssets,
    SceneNode,
    Screen,
    constants,
    param,
    section,
)


class Occlusion(
    SceneNode,
    type="occlusion",
    category=Categories.LIGHTING,
    is_optional=True,
    title="Ambient Occlusion",
    keywords=("ssao", "ao", "gtao", "crevices", "dirt"),
):
    """Screen-space ambient occlusion (SSAO), by ground-truth ambient occlusion (GTAO; Jimenez et al. 2016).

    It finds how much of the sky nearby surfaces hide from each pixel, at half resolution. Bypassed, they
    hide none.
    """

    camera = Input(CAMERA)
    gbuffer = Input(GBUFFER, "The G-buffer, for its depth and normals.", optional=True)
    depth = Input(DEPTH, within=gbuffer)
    normal = Input(NORMAL, within=gbuffer)
    probes = Input(
        PROBES,
        "The indirect light. If it has a current bake, only occlusion finer than the probes' spacing is found.",
        optional=True,
    )
    scene = Input(SCENE, "The scene, whose size `scene_share` needs.", optional=True)
    occlusion = Output(MASK, "The share of ambient light that reaches each pixel: 1 in the open.", neutral=True)

    radius: float = param(
        0.25,
        range=(0.001, 1000),
        slider=(0.01, 2),
        unit="m",
        doc="How far away a surface can be and still occlude. On screen, the radius is at most a fifth of the "
        "picture's height.",
    )
    scene_share: float = param(
        0.0,
        range=(0, 2),
        slider=(0, 0.5),
        unit="radii",
        label="Relative radius",
        at_zero="Off",
        doc="If above 0, the radius is this share of the scene's own radius instead, and so suits a model of any size.",
    )
    baked_radius: float = param(
        0.7,
        range=(0.01, 8),
        unit="steps",
        label="Radius with bake",
        doc="The radius that is used instead when the probes have a current bake, as a multiple of their finest "
        "spacing.",
    )
    strength: float = param(
        1.0,
        range=(0, 4),
        slider=(0, 2),
        doc="The power to which the unoccluded share is raised. 1 is physically right, and more is darker.",
    )
    slices: int = param(
        2,
        range=(1, 8),
        structural=True,
        quality=(4, 2, 1),
        label="Directions",
        doc="The directions in which each pixel searches for its horizons. More give less noise.",
    )
    steps: int = param(
        6,
        range=(2, 16),
        structural=True,
        quality=(10, 6, 5, 3),
        doc="The depth samples on each side of a slice. More find thinner occluders.",
    )

    sections = (
        section("Quality", "slices", "steps", folded=True),
        section("Advanced", "scene_share", "baked_radius", folded=True),
    )

    def uniforms(self, frame: Frame) -> dict[str, Any]:
        radius = self.radius
        if self.scene_share and frame.has(self.scene):
            radius = self.scene_share * extent_of(frame.info(self.scene, SceneAssets).scene).radius
        return {**super().uniforms(frame), "radius": radius}

    def inactive(self) -> dict[str, str]:
        is_relative = self.scene_share and "scene_share" not in self.keyframes
        return {"radius": "Relative radius takes its place."} if is_relative else {}

    def build(self, passes: Builder) -> None:
        noisy = passes.texture("noisy", "rgba16float", Screen(2))
        spacing = passes.info(self.probes, ProbesInfo).finest_spacing if passes.optional(self.probes) else 0
        reads = (
            self.camera,
            self.depth,
            self.normal,
            constants(SLICES=self.slices, STEPS=self.steps, PROBE_STEP=f"{spacing:e}"),
        )
        passes.compute("lighting/occlusion", reads=reads, writes={"result": noisy}, label="horizons")
        passes.compute(
            "lighting/occlusion_upsample",
            reads=[self.depth, {"source": noisy}],
            writes=[self.occlusion],
            label="upsample",
            threads=Screen(2),
            on_screen=True,
        )
