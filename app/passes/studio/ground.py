from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from ...graph.nodes.builder import Readable
from ...graph.nodes.contract import PortValue
from ...graph.nodes.contracts.lighting import BRDF_OPTIONS
from ...graph.nodes.contracts.scene import VIEW
from ...graph.nodes.contracts.studio import GROUND_PLANE, GroundState
from ...graph.nodes.resources import UniformBlock
from ...graph.nodes.symbols import Symbols
from ...graph.nodes.traits import Role
from ...graph.nodes.uniforms import NO_JITTER
from ...graph.nodes.velocity import MOTION_ORDER
from ...scene.extent import extent_of
from ...sdk import (
    CAMERA,
    DEPTH,
    GROUND,
    LAYERS,
    LIGHT,
    LIGHTS,
    NORMAL,
    SCENE,
    SHADOW,
    VELOCITY,
    Builder,
    CameraState,
    Categories,
    Frame,
    Function,
    Input,
    Output,
    Rows,
    SceneAssets,
    SceneNode,
    Texture,
    param,
    section,
)
from ...sdk.shadows import rasteriser_choice
from ..lighting.dfg_lut import dfg_lut
from ..lighting.lit import optional_maps
from ..raster.drawing import draw_visibility
from ..raster.gbuffer import fill_gbuffer, unit_scales
from ..raster.target import camera_target
from ..scene.views import raster_views_block
from .glassware import clarity_block, only_glass

_CLEARANCE = 1e-4  # under the lowest vertex, as a share of the scene's radius, so that a flat base is not in the plane
_FLIP = np.array([1, -1, 1])


class Ground(
    SceneNode,
    type="ground",
    category=Categories.SCENE,
    role=Role.GROUND,
    draws_geometry=True,
    title="Ground Plane",
    keywords=("shadow catcher", "floor", "planar reflection", "mirror", "studio"),
):
    """A shadow catcher: a level ground under the scene, which shows only the shadows and reflections that fall on it.

    The backdrop node draws it. Its planar reflection is a second, smaller picture of the scene from below. Bypassed,
    the scene floats.
    """

    scene = Input(SCENE)
    camera = Input(CAMERA)
    light = Input(LIGHT)
    shadow_in = Input(SHADOW, "The sun's shadows, for what the ground reflects.", optional=True, name="shadow")
    lights = Input(LIGHTS, "The scene's lights, for what the ground reflects.", optional=True)
    layers = Input(LAYERS, "The materials node's layers, which bring its scales for bumps and emission.", optional=True)
    depth = Input(DEPTH, optional=True)
    normal = Input(NORMAL, optional=True)
    velocity = Input(VELOCITY, optional=True)
    ground = Output(GROUND, neutral=True)
    depth_out = Output(DEPTH, "The depth, with the ground's where that is nearer.", like=depth, name="depth")
    normal_out = Output(NORMAL, "The normals, with the ground's where that is nearer.", like=normal, name="normal")
    velocity_out = Output(
        VELOCITY, "The motion vectors, with the ground's where that is nearer.", like=velocity, name="velocity"
    )

    shadow: float = param(1.0, range=(0, 1), doc="How dark the shadows on the ground are. 1 is physically right.")
    lamplight: float = param(
        1.0,
        range=(0, 4),
        slider=(0, 2),
        label="Light pools",
        doc="Scales the pools of light that lamps throw. At 0 they leave no mark.",
    )
    reflection: float = param(
        1.0,
        range=(0, 25),
        slider=(0, 5),
        doc="Scales the ground's reflection. 0 is a matt ground, 1 a varnished one, and 25 a mirror.",
    )
    roughness: float = param(0.25, range=(0, 0.5), doc="How much the reflection blurs with distance from the ground.")
    offset: float = param(
        0.0,
        range=(-10, 2),
        slider=(-1, 1),
        unit="radii",
        label="Height",
        doc="Raises the ground from the scene's lowest point, as a share of the scene's radius. The ground hides what "
        "is under it.",
    )
    rows: int = param(
        720,
        range=(0, 4320),
        structural=True,
        unit="rows",
        quality=(1440, 720, 360, 0),
        label="Resolution",
        at_zero="Off",
        doc="The most rows at which the reflection is drawn. 0 draws none, which saves its passes.",
    )
    rasteriser: str = rasteriser_choice()

    sections = (section("Quality", "rows", "rasteriser", folded=True),)

    def build(self, passes: Builder) -> None:
        plane: Symbols = {"ground": passes.uniform(GROUND_PLANE, lambda _, frame: vars(frame.once(Ground.state)))}
        if self.rows:
            members = {**plane, "mirrored": self._reflection(passes.sized(Rows(self.rows)), plane)}
            passes.provide_value(self.ground, members, shader="studio/ground_mirror", state=Ground.state)
        else:
            passes.provide_value(self.ground, plane, shader="studio/ground_matt", state=Ground.state)
        for name in ("depth", "normal", "velocity"):
            source = passes.optional_image(self.inputs[name])
            if source and passes.optional(self.depth):
                reads = self.camera, self.depth, plane, {"source": source, "motion_order": MOTION_ORDER}
                writes = {"result": passes.output(self.outputs[name])}
                passes.compute(f"studio/ground_{name}", reads=reads, writes=writes, label=name)
            elif source:
                passes.warn(f"{passes.node_id}: it needs a depth input to add the ground to {name}.")
                passes.provide(self.outputs[name], source)

    def _reflection(self, passes: Builder, plane: Symbols) -> Texture:
        """Adds the passes that draw the scene as the ground mirrors it, and returns that picture, blurred."""
        scene, part = passes.value(self.scene), passes.part("mirror")
        view = passes.uniform(VIEW, lambda _, frame: frame.once(Ground.mirror_camera).uniforms())
        common: Symbols = {"mirror": view, **plane}
        opaque = {"glass_clarity": Function("() -> vec2f", "return vec2f();")}
        sharp, depth = self._mirrored(part, scene, view, {**common, **opaque})
        if glass := only_glass(scene):
            clear: Symbols = {
                "clarity": clarity_block(passes, self.scene),
                "glass_clarity": Function("() -> vec2f", "return vec2f(u.clarity.transmission, u.clarity.volume);"),
            }
            front, front_depth = self._mirrored(part.part("glass"), glass, view, {**common, **clear})
            reads = {"glass": front, "glass_depth": front_depth, "rest": sharp, "depth": depth}
            sharp, depth = part.texture("whole", "rgba16float"), part.texture("whole depth", "r32float")
            writes = {"result": sharp, "depth_out": depth}
            part.compute("studio/mirror_glass", reads=[reads], writes=writes, label="glass over")
        blurred, images = part.texture("blurred", "rgba16float"), {"sharp": sharp, "depth": depth}
        part.compute("studio/mirror_blur", reads=[common, images], writes={"result": blurred}, label="blur")
        return blurred

    def _mirrored(self, passes: Builder, scene: PortValue, view: UniformBlock, own: Symbols) -> tuple[Texture, Texture]:
        """Adds the passes that draw and light a scene from the `view` below the ground. Returns colour and depth."""
        views = raster_views_block(passes, 1, lambda _, frame: frame.once(Ground.mirror_camera).raster_views())
        below: Symbols = {"camera": view, "raster_views": views, "jitter": NO_JITTER}
        target = camera_target(passes, scene, below, extent=Rows(self.rows))
        ids, depth = draw_visibility(passes, target, None, self.rasteriser)

        has_scales = passes.optional(self.layers)
        scales = passes.value(self.layers).only("scales") if has_scales else {"scales": unit_scales(passes)}
        materials = scene.info_as(SceneAssets).geometry.materials
        exposure = passes.value(self.camera).only("exposure")
        reads: Readable = scene, below, exposure, scales, {"ids": ids}
        gbuffer = fill_gbuffer(passes, reads, materials, "core", layered=False)
        options = passes.uniform(BRDF_OPTIONS, lambda *_: {"multiple_scattering": True}, steady=True)
        more: Symbols = {"dfg_lut": dfg_lut(), "shading": options, "depth": depth, **own}
        lighting = self.camera, self.light, self.shadow_in, self.lights, more
        surfaces = gbuffer.textures, gbuffer.layers, optional_maps(gbuffer.textures["emissive"], None)
        color = passes.texture("color", "rgba16float")
        passes.compute("studio/mirror_lit", reads=[lighting, surfaces], writes={"result": color}, label="lit")
        return color, depth

    def inactive(self) -> dict[str, str]:
        if not self.rows:
            return dict.fromkeys(
                ("reflection", "roughness", "rasteriser"), "No reflection is drawn while Resolution is Off."
            )
        return {"roughness": "It applies only while Reflection is above 0."} if self.stays_at(reflection=0) else {}

    def state(self, frame: Frame) -> GroundState:
        """Returns the plane, which lies under the lowest point that the scene reaches in its whole animation."""
        assets = frame.info(self.scene, SceneAssets)
        extent = extent_of(assets.scene)
        height = extent.floor + (self.offset - _CLEARANCE) * extent.radius
        x, y, z = np.subtract((extent.center[0], height, extent.center[2]), assets.geometry.origin).tolist()
        reflection = self.reflection if self.rows else 0
        return GroundState((x, y, z), extent.radius, self.shadow, reflection, self.roughness, self.lamplight)

    def mirror_camera(self, frame: Frame) -> CameraState:
        """Returns the camera's image in the ground. It is upside down, so that triangles keep their winding."""
        camera = frame.state(self.camera, CameraState)
        x, y, z = camera.viewpoint.position
        height = frame.once(Ground.state).center[1] + camera.origin[1]
        below: dict[str, Any] = {"viewpoint": replace(camera.viewpoint, position=(x, 2 * height - y, z))}
        return replace(
            camera, **below, basis=camera.basis * _FLIP * _FLIP[:, None], far=camera.far + 2 * abs(y - height)
        )
