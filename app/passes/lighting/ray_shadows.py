from __future__ import annotations

from typing import Any

from ...graph.nodes.contract import PortValue
from ...graph.nodes.contracts.lighting import LampsState
from ...graph.nodes.symbols import Symbols
from ...sdk import (
    CAMERA,
    DEPTH,
    GBUFFER,
    LAYERS,
    LIGHT,
    LIGHTS,
    NORMAL,
    SCENE,
    SHADOW,
    Builder,
    Categories,
    Fixed,
    Frame,
    Input,
    LightInfo,
    Module,
    Output,
    SceneAssets,
    SceneNode,
    Struct,
    constants,
    param,
    section,
)
from ..rays.bvh import lod_bias, posed_bvh

_SUN_MAP = Struct("SunMap", center="vec3f", radius="f32")


class RayShadows(
    SceneNode,
    type="ray_shadows",
    is_technique=True,
    replaces="cascades",
    category=Categories.LIGHTING,
    title="Traced Shadows",
    keywords=("rt shadows", "ray-traced", "shadow rays", "shadow mask", "bvh", "lamp shadows", "hard shadows"),
):
    """Ray-traced shadows from the sun and the lamps, in place of shadow maps. They are exact at any distance.

    Each pixel casts rays through a two-level BVH, and writes a shadow mask that `lit` reads. Haze, glass and the
    ground are not in the G-buffer, so they use one traced map of the sun and the shadow maps of the `lights` node.
    """

    scene = Input(SCENE)
    camera = Input(CAMERA)
    light = Input(LIGHT)
    lamps = Input(LIGHTS, "The scene's lights, to which traced shadows are given.", optional=True, name="lights")
    gbuffer = Input(GBUFFER, "The G-buffer, for the surfaces that the rays leave.", optional=True)
    depth = Input(DEPTH, within=gbuffer)
    face_normal = Input(NORMAL, within=gbuffer)
    layers = Input(LAYERS, "The G-buffer's layers, for translucent surfaces.", optional=True, within=gbuffer)
    shadow = Output(SHADOW, "The sun's shadows.", neutral=True)
    shadowed = Output(LIGHTS, "The lights, each with its shadows.", like=lamps, name="lights")

    softness: float = param(
        1.0,
        range=(0, 16),
        slider=(0, 4),
        at_zero="Hard",
        doc="Scales the size of the sun and of each light, which sets how soft their shadows are. 1 is physically "
        "right, and 0 gives hard shadows.",
    )
    rays: int = param(
        1,
        range=(1, 64),
        slider=(1, 16),
        quality=(4, 2, 1),
        label="Sun rays",
        doc="Each pixel's rays to the sun. Under TAA one is enough. Without TAA, one gives a hard shadow.",
    )
    lamp_rays: int = param(
        8,
        range=(1, 64),
        slider=(1, 16),
        quality=(8, 4, 2, 1),
        label="Lamp rays",
        doc="Each pixel's rays to a large lamp. A point gets one, and under TAA so does a small bulb.",
    )
    lamp_count: int = param(
        6,
        range=(1, 30),
        structural=True,
        quality=(14, 6, 2),
        label="Lamps per pixel",
        doc="The most lights that a pixel casts rays to, from the brightest there. Any others take their mean shadow.",
    )
    bias: float = param(
        0.04,
        range=(0, 16),
        slider=(0, 2),
        unit="pixels",
        label="Shadow bias",
        doc="How far above its surface a ray starts, to prevent shadow acne.",
    )
    size: int = param(
        1024,
        range=(64, 4096),
        structural=True,
        unit="texels",
        quality=(2048, 1024, 512, 256),
        label="Map resolution",
        doc="The side of the sun's map over the whole scene, which only haze, glass and the ground use.",
    )

    sections = (section("Advanced", "lamp_count", "bias", "size", folded=True),)

    def inactive(self) -> dict[str, str]:
        return dict.fromkeys(("rays", "lamp_rays") * self.stays_at(softness=0), "It applies only to soft shadows.")

    def build(self, passes: Builder) -> None:
        scene, lamps = passes.value(self.scene), self._listed_lamps(passes)
        assets, has_sun = scene.info_as(SceneAssets), passes.info(self.light, LightInfo).has_sun
        slots = min(len(assets.scene.lights), self.lamp_count) if lamps else 0
        words = 1 + -(-slots // 2)
        mask = passes.texture("mask", "rgba32uint" if slots else "r32uint", layers=-(-words // 4))
        layout = constants(LAMP_SLOTS=slots, SHARE_BITS=min(16 - len(assets.scene.lights).bit_length(), 8))
        rays = scene, posed_bvh(passes, scene), self.light
        own = layout | lod_bias(assets)
        own |= {"lighting/ray_shadows/no_lamps": Module.at("lighting/ray_shadows/lamps")} if lamps else {}
        reads = rays, self.camera, self.depth, self.face_normal, self.layers, lamps or (), own
        sun_rays = passes.texture("sun rays", "r32uint")
        passes.compute("lighting/ray_shadows/sun", reads=reads, writes={"result": sun_rays}, label="sun")
        passes.compute(
            "lighting/ray_shadows/finish", reads=[reads, {"sun_rays": sun_rays}], writes={"result": mask}, label="mask"
        )

        lookup: Symbols = {"shadow_mask": mask, **layout}
        if lamps:
            traced = {"lighting/lamp_visibility": Module.at("lighting/ray_shadows/lamp_lookup")}
            passes.provide_value(self.shadowed, {**lamps.members, **lookup, **traced}, state=RayShadows.lamps_state)
        if not has_sun:
            passes.provide_value(self.shadow, shader="lighting/unshadowed")
            return
        heights = passes.texture("sun map", "r32float", Fixed(self.size, self.size))
        sun_map = {"sun_map": passes.uniform(_SUN_MAP, RayShadows.sun_map)}
        passes.compute("lighting/ray_shadows/sun_map", reads=[rays, sun_map], writes={"result": heights}, label="map")
        members = {**lookup, **sun_map, "sun_heights": heights}
        passes.provide_value(self.shadow, members, shader="lighting/ray_shadows/sun_lookup")

    def sun_map(self, frame: Frame) -> dict[str, Any]:
        """The sphere that the sun's map covers, in the shaders' world space."""
        geometry = frame.info(self.scene, SceneAssets).geometry
        return {"center": geometry.bounds.center - geometry.origin, "radius": 1.02 * geometry.bounds.radius}

    def lamps_state(self, frame: Frame) -> LampsState:
        return frame.state(self.lamps, LampsState)

    def _listed_lamps(self, passes: Builder) -> PortValue | None:
        """The lights that arrive, if their shadows can be traced. Any others are passed on as they are."""
        if not passes.optional(self.lamps):
            return None
        lamps = passes.value(self.lamps)
        if "froxels" in lamps.members:
            return lamps
        passes.warn(f"{passes.node_id}: {lamps.provider} does not list its lights by froxel, so they get no rays.")
        passes.provide(self.shadowed, lamps)
        return None
