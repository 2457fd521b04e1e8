from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import numpy as np

from ...graph.nodes.builder import Readable
from ...graph.nodes.contracts.studio import GroundState
from ...graph.nodes.symbols import Symbols
from ...scene.extent import Extent, extent_of
from ...scene.model import Floats, Vec3
from ...sdk import (
    CAMERA,
    COLOR,
    DEPTH,
    GBUFFER,
    GROUND,
    LIGHT,
    MASK,
    NORMAL,
    PROBES,
    SCENE,
    SURFACE,
    Builder,
    Categories,
    Fixed,
    Frame,
    Function,
    Input,
    LightInfo,
    LightState,
    Module,
    Output,
    ProbesInfo,
    RasterView,
    SceneAssets,
    SceneNode,
    Screen,
    StaticTexture,
    Struct,
    Texture,
    constants,
    param,
    section,
    view_basis,
)
from ...sdk.shadows import draw_shadow_maps, rasteriser_choice
from ..lighting.panorama import out_of_panorama
from ..raster.shadow_maps import MapView
from .glassware import clarity_block, only_glass
from .sky_directions import cones_of

_FEWEST_MAPS = 8
_TRIANGLE_BUDGET = 16_000_000  # times the cones
_MARGIN = 1.04
_SHARE_AT = "(texel: vec2i) -> f32"
_FROM_BEHIND = np.array([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, -1, 1], [0, 0, 0, 1]])  # turns a view's Z into 1 - Z


@dataclass(frozen=True)
class _Dome:
    """The shadow maps' views, and the uniforms with which shaders/studio/sky_maps.wgsl reads them."""

    views: list[RasterView]
    uniforms: dict[str, Any]


class SkyShadows(
    SceneNode,
    type="sky_shadows",
    category=Categories.LIGHTING,
    draws_geometry=True,
    is_optional=True,
    keywords=("soft shadows", "hdri shadows", "ibl shadows", "dome light", "ambient occlusion", "sky occlusion"),
):
    """Soft shadows from the sky or the environment map: ambient occlusion that follows where the light comes from.

    The sky is divided into cones of light, and each has a small shadow map of the whole scene, so it suits one model.
    The result is the ratio of shadowed to unshadowed light (Heitz et al. 2018). Bypassed, the sky casts no shadow.
    """

    scene = Input(SCENE)
    camera = Input(CAMERA)
    light = Input(LIGHT)
    occlusion = Input(COLOR, "Finer ambient occlusion. Of the two, the darker counts.", optional=True)
    ground = Input(GROUND, "A ground, for the sky's shadow to fall on.", optional=True)
    probes = Input(PROBES, "The indirect light. A current bake holds the scene's own shadows already.", optional=True)
    gbuffer = Input(GBUFFER, "The G-buffer. A wire into an input below replaces that part of it.", optional=True)
    depth = Input(DEPTH, within=gbuffer)
    albedo = Input(COLOR, within=gbuffer)
    face_normal = Input(NORMAL, within=gbuffer)
    surface = Input(SURFACE, within=gbuffer)
    occlusion_out = Output(
        MASK, "The share of the sky's light that reaches each pixel.", like=occlusion, name="occlusion"
    )
    ground_out = Output(GROUND, "The ground, with the sky's shadow on it.", like=ground, name="ground")

    strength: float = param(
        1.0,
        range=(0, 4),
        slider=(0, 2),
        doc="The power to which the unshadowed share is raised on the scene itself. More is darker.",
    )
    count: int = param(
        24,
        range=(_FEWEST_MAPS, 64),
        structural=True,
        quality=(48, 24, 12),
        label="Directions",
        doc="The number of cones, each with its own shadow map. A scene of very many triangles gets fewer.",
    )
    size: int = param(
        320,
        range=(32, 1024),
        structural=True,
        unit="texels",
        quality=(512, 320, 192),
        label="Resolution",
        doc="The width and height of each shadow map, and of the shadow on the ground.",
    )
    rasteriser: str = rasteriser_choice()

    sections = (section("Quality", "count", "size", "rasteriser", folded=True),)

    def build(self, passes: Builder) -> None:
        triangles = passes.info(self.scene, SceneAssets).geometry.triangle_count
        count = max(min(self.count, _TRIANGLE_BUDGET // max(triangles, 1)), _FEWEST_MAPS)
        dome = partial(SkyShadows.dome, count=count)
        cones = cones_of(passes.info(self.light, LightInfo).panorama, count)
        upper = sum(int(cone.direction[1] > 0) for cone in cones)
        layers = range(count + upper if passes.optional(self.ground) else count)
        views = [partial(lambda layer, _, frame: frame.once(dome).views[layer], layer) for layer in layers]
        struct = Struct("SkyMaps", center="vec3f", radius="f32", cones=f"array<mat4x4f, {count}>")
        maps: Symbols = {
            "sky_maps": draw_shadow_maps(passes, self.scene, self.size, views, rasteriser=self.rasteriser),
            "sky_dome": passes.uniform(struct, lambda _, frame: frame.once(dome).uniforms),
            **constants(CONES=count, UPPER_CONES=upper, MAP_SIDE=float(self.size)),
        }
        of_ground: Readable = ()
        if passes.optional(self.ground):
            of_ground = self._ground_shadow(passes, maps, count, views[:upper] + views[count:])
        if passes.optional(self.probes) and passes.info(self.probes, ProbesInfo).finest_spacing:
            if finest := passes.optional_image(self.occlusion):
                passes.provide(self.occlusion_out, finest)
            return
        noisy = passes.texture("noisy", "rgba16float", Screen(2))
        finer = passes.reader(self.occlusion), constants(HAS_FINER=bool(passes.optional(self.occlusion)))
        reads = self.camera, self.depth, self.albedo, self.face_normal, self.surface, finer, maps, of_ground
        passes.compute("studio/sky_shadows", reads=reads, writes={"result": noisy}, label="lookup")
        passes.compute(
            "lighting/occlusion_upsample",
            reads=[self.depth, {"source": noisy}],
            writes=[self.occlusion_out],
            label="upsample",
            threads=Screen(2),
            on_screen=True,
        )

    def _ground_shadow(self, passes: Builder, maps: Symbols, count: int, views: Sequence[MapView]) -> Readable:
        """Adds the passes that draw the sky's shadow on the ground. Returns what the scene needs to see that shadow.

        `views` are those toward the scene from the cones above the horizon, and then those back toward them.
        """
        ground, extent = passes.value(self.ground), Fixed(self.size, self.size)

        def cast(part: Builder, own: Symbols, far_sides: int) -> Texture:
            noisy, reads = part.texture("cast", "rgba16float", extent), {**own, **constants(FAR_SIDES=far_sides)}
            part.compute(
                "studio/ground_cast", reads=[reads, self.camera, plane], writes={"result": noisy}, label="cast"
            )
            return noisy

        plane, shadow = ground.only("ground"), passes.texture("ground", "rgba16float", extent)
        casts: Symbols = {"source": cast(passes, maps, count), "past_glass": Function(_SHARE_AT, "return 1.0;")}
        if glass := only_glass(passes.value(self.scene)):
            part = passes.part("glass")
            glass_maps = draw_shadow_maps(part, glass, self.size, views, rasteriser=self.rasteriser)
            casts = {
                **casts,
                "glass": cast(part, {**maps, "sky_maps": glass_maps}, len(views) // 2),
                "clarity": clarity_block(passes, self.scene),
                "past_glass": Function(_SHARE_AT, "return mix(u.clarity.whole, 1.0, textureLoad(glass, texel, 0).r);"),
            }
        passes.compute("studio/ground_smooth", reads=[casts], writes={"result": shadow}, label="ground")
        added: Symbols = {"ground_shadow": shadow, "interfaces/ground_sky": Module.at("studio/ground_sky")}
        passes.provide_value(
            self.ground_out,
            {**ground.members, **added},
            state=lambda node, frame: frame.state(node.ground, GroundState),
        )
        return plane, added, {"studio/light_from_below": Module.at("studio/light_off_ground")}

    def dome(self, frame: Frame, count: int) -> _Dome:
        """Returns the maps' views in one frame."""
        assets, site = frame.info(self.scene, SceneAssets), frame.state(self.light, LightState).site
        panorama, origin = frame.info(self.light, LightInfo).panorama, tuple(assets.geometry.origin.tolist())
        return _dome_of(panorama, site.rotation if site else 0, count, extent_of(assets.scene), origin)


@lru_cache(maxsize=4)
def _dome_of(panorama: StaticTexture | None, rotation: float, count: int, extent: Extent, origin: Vec3) -> _Dome:
    """Aims an orthographic view at the scene's bounding sphere from each cone, and then one back toward each cone.

    The second kind finds the scene's far side, for the ground.
    """
    x, y, z = (extent.center - origin).tolist()
    radius, views, cones = _MARGIN * extent.radius, [], list[Floats]()
    for cone in cones_of(panorama, count):
        basis = view_basis(-out_of_panorama(cone.direction, rotation))
        matrix = np.eye(4)
        matrix[:3, :3], matrix[2, 3] = basis * np.array([[1], [1], [0.5]]) / radius, 0.5
        views.append(RasterView(matrix, (x, y, z)))
        cones.append(np.array([*([*row, 0] for row in basis), [cone.power, cone.spread, 0, 0]]).T)
    views += [RasterView(_FROM_BEHIND @ view.matrix, view.position) for view in views]
    return _Dome(views, {"center": (x, y, z), "radius": radius, "cones": np.array(cones)})
