from __future__ import annotations

from ...graph.nodes.contracts.lighting import LampsState
from ...sdk import (
    CAMERA,
    COLOR,
    CULLING,
    LIGHTS,
    SCENE,
    Builder,
    Categories,
    FileError,
    Fixed,
    Input,
    Module,
    Output,
    SceneAssets,
    SceneNode,
    constants,
    param,
    section,
    switch,
)
from ...sdk.shadows import rasteriser_choice
from .lamp_shadows import MOST_HARD, casters_of, draw_lamp_shadows

MAX_LIGHTS = 16_384
_GRID = 24, 16, 24  # froxels across, down and deep
_LIGHTS_A_TEXEL = 128  # a froxel's mask has one bit for each light


class Lights(
    SceneNode,
    type="lights",
    category=Categories.LIGHTING,
    draws_geometry=True,
    title="Scene Lights",
    keywords=("lamps", "punctual lights", "clustered lighting", "light culling", "lamp shadows", "froxel"),
):
    """The scene's point, spot, directional and area lights, with clustered light culling (Olsson et al. 2012).

    Each froxel, or cell of the view frustum, lists the lights that can reach it. Those of light nodes have soft
    shadows, by rays marched through shadow maps, and the brightest of the scene's own have hard ones.
    """

    scene = Input(SCENE)
    camera = Input(CAMERA)
    policy = Input(
        CULLING,
        "The culling policy for geometry. Without it, the whole scene is drawn into every shadow map.",
        optional=True,
        name="culling",
    )
    lights = Output(LIGHTS, neutral=True)
    counts = Output(
        COLOR,
        "A debug view of light culling: the most lights that any froxel behind a pixel lists. White is 16 lights.",
        neutral=True,
    )

    intensity: float = param(
        1.0,
        range=(0, 1e6),
        slider=(0, 20_000),
        doc="Scales the intensity of every light. In daylight, a light needs thousands of candela to be seen.",
    )
    culling: bool = switch(
        True,
        label="Light culling",
        doc="Culls the lights to each froxel. Off, every pixel tries every light, which gives the same picture more "
        "slowly.",
    )
    shadows: int = param(
        MOST_HARD,
        range=(0, MOST_HARD),
        structural=True,
        quality=(MOST_HARD, 2, 1, 0),
        label="Shadow casters",
        doc="How many of the scene's own lights cast shadows, from the brightest. A light node has its own switch.",
    )
    shadow_size: int = param(
        1024,
        range=(64, 4096),
        structural=True,
        unit="texels",
        quality=(2048, 1024, 512, 256),
        label="Resolution",
        doc="The width and height of each shadow map. A light has up to six maps.",
    )
    bias: float = param(
        1.5,
        range=(0, 8),
        unit="texels",
        label="Shadow bias",
        doc="The shadow bias: how far a surface is offset, to prevent shadow acne.",
    )
    taps: int = param(
        16,
        range=(4, 64),
        structural=True,
        quality=(32, 16, 12, 8),
        unit="rays",
        label="Samples",
        doc="The rays that find a light node's soft shadow at each pixel. Fewer give more noise, which TAA averages.",
    )
    rasteriser: str = rasteriser_choice()

    sections = (
        section("Shadow quality", "shadow_size", "taps", "bias", folded=True),
        section("Advanced", "culling", "rasteriser", folded=True),
    )

    def build(self, passes: Builder) -> None:
        scene = passes.value(self.scene)
        name, lights = scene.info_as(SceneAssets).scene.name, scene.info_as(SceneAssets).scene.lights
        if len(lights) > MAX_LIGHTS:
            raise FileError(f"{name}: its {len(lights):,} lights are over the limit of {MAX_LIGHTS:,}.")
        texels = max(-(-len(lights) // _LIGHTS_A_TEXEL), 1)
        froxels = passes.texture("froxels", "rgba32uint", Fixed(_GRID[0] * texels, _GRID[1] * _GRID[2]))
        counts = constants(FROXELS=f"vec3u{_GRID}", LAMPS=len(lights), MASK_TEXELS=texels)
        lamps = {"lamps": scene["lamps"], "pose": scene["pose"], "lighting": passes.params(), **counts}
        reads = scene.only("lamps", "pose"), {"lighting": passes.params()}, counts, self.camera
        passes.compute("lighting/cull", reads=reads, writes={"result": froxels}, label="froxels")
        passes.compute("lighting/counts", reads=[reads, {"froxels": froxels}], writes=[self.counts], label="view")
        if lights:
            members = {
                **lamps,
                "lamp_scale": passes.params(),
                "froxels": froxels,
                "interfaces/light_counts": Module.at("lighting/lamp_counts"),
                "interfaces/lamp_illuminance": Module.at("lighting/lamp_illuminance"),
                **constants(
                    HAS_AREA_LAMPS=any(light.kind == "area" for light in lights),
                    HAS_ROUND_LAMPS=any(light.radius > 0 for light in lights),
                ),
            }
            casters = casters_of(self.scene, lights, self.shadows)
            members |= draw_lamp_shadows(passes, casters, self.shadow_size, self.taps, self.policy, self.rasteriser)
            passes.provide_value(
                self.lights, members, shader="lighting/lamps", state=lambda node, _: LampsState(node.intensity)
            )
