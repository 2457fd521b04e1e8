from __future__ import annotations

from functools import partial
from itertools import accumulate, takewhile
from typing import Any

import numpy as np

from ...graph.nodes.contracts.lighting import LampsState
from ...graph.nodes.symbols import Symbols
from ...scene.lights import brightest_first
from ...scene.model import Floats, Light, Pose
from ...sdk import (
    CAMERA,
    COLOR,
    LIGHTS,
    SCENE,
    Builder,
    Categories,
    FileError,
    Fixed,
    Frame,
    Input,
    Module,
    Output,
    RasterView,
    Sampler,
    SceneAssets,
    SceneNode,
    Struct,
    constants,
    param,
    switch,
)
from ..raster.hardware import draw_shadow_map
from .lamp_views import face_count, lamp_views

MAX_LIGHTS = 16_384
_GRID = 24, 16, 24  # froxels across, down and deep
_LIGHTS_A_TEXEL = 128  # a froxel's mask has one bit for each light
_MOST_SHADOWS = 4


class Lights(SceneNode, type="lights", category=Categories.LIGHTING, draws_geometry=True):
    """The scene's point, spot and directional lights, with clustered light culling (Olsson et al. 2012).

    Each froxel, or cell of the view frustum, lists the punctual lights that can reach it. The brightest lights have
    shadow maps.
    """

    scene = Input(SCENE)
    camera = Input(CAMERA)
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
        doc="Culls the lights to each froxel. Off, every pixel tries every light, which gives the same picture more "
        "slowly.",
    )
    shadows: int = param(
        _MOST_SHADOWS,
        range=(0, _MOST_SHADOWS),
        structural=True,
        quality=(_MOST_SHADOWS, 2, 1, 0),
        doc="How many of the brightest lights cast shadows.",
    )
    shadow_size: int = param(
        1024,
        range=(64, 4096),
        structural=True,
        unit="texels",
        quality=(2048, 1024, 512, 256),
        doc="The width and height of each shadow map. A point light has six maps.",
    )
    bias: float = param(
        1.5, range=(0, 8), unit="texels", doc="The shadow bias: how far a surface is offset, to prevent shadow acne."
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
            shadowed = list(takewhile(lambda light: light.casts, brightest_first(lights)[: self.shadows]))
            members = {
                **lamps,
                "lamp_scale": passes.params(),
                "froxels": froxels,
                "interfaces/light_counts": Module.at("lighting/lamp_counts"),
                **(self._shadow_maps(passes, shadowed) if shadowed else {}),
            }
            passes.provide_value(
                self.lights, members, shader="lighting/lamps", state=lambda node, _: LampsState(node.intensity)
            )

    def _shadow_maps(self, passes: Builder, shadowed: list[Light]) -> Symbols:
        """Adds the passes that draw these lights' shadow maps, and returns the symbols that look them up."""
        faces = [(lamp, face) for lamp, light in enumerate(shadowed) for face in range(face_count(light))]
        maps = passes.texture(
            "depths", "depth32float", Fixed(self.shadow_size, self.shadow_size), layers=len(faces), render_target=True
        )
        for layer, (lamp, face) in enumerate(faces):
            matrix = partial(Lights.raster_views, light=shadowed[lamp], face=face)
            draw_shadow_map(passes, passes.value(self.scene), maps, layer, f"shadow {lamp + 1}.{face + 1}", matrix)
        struct = Struct("LampShadows", first="vec4f", faces="vec4f", views=f"array<mat4x4f, {len(faces)}>")
        return {
            "lamp_maps": maps,
            "shadow_sampler": Sampler(compare="greater-equal"),
            "lamp_shadows": passes.uniform(struct, partial(Lights.lookup_uniforms, shadowed=shadowed)),
            "lighting/lamp_visibility": Module.at("lighting/lamp_shadows"),
        }

    def raster_views(self, frame: Frame, light: Light, face: int) -> list[RasterView]:
        """The view that one of a light's shadow maps is drawn with."""
        return [RasterView(self._views(frame, light)[face])]

    def lookup_uniforms(self, frame: Frame, shadowed: list[Light]) -> dict[str, Any]:
        """The values of `LampShadows`: each light's first layer and number of layers, and each layer's matrix."""
        views = [self._views(frame, light) for light in shadowed]
        faces = [*map(len, views), *[0] * (_MOST_SHADOWS - len(views))]
        return {"first": [0, *accumulate(faces[:-1])], "faces": faces, "views": np.concatenate(views)}

    def _views(self, frame: Frame, light: Light) -> Floats:
        assets = frame.info(self.scene, SceneAssets)
        pose = None if light.transform_index is None else frame.state(self.scene, Pose)
        return lamp_views(light, pose, assets.geometry.bounds, tuple(assets.geometry.origin.tolist()))
