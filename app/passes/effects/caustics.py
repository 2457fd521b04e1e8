from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from ...graph.nodes.builder import Readable
from ...graph.nodes.contract import PortValue
from ...graph.nodes.contracts.studio import GroundState
from ...graph.nodes.resources import Buffer, Stored
from ...graph.nodes.symbols import Symbols
from ...scene.extent import extent_of
from ...scene.geometry import Batch
from ...sdk import (
    CAMERA,
    DEPTH,
    GROUND,
    LIGHT,
    SCENE,
    SHADOW,
    Builder,
    CameraState,
    Categories,
    Fixed,
    Frame,
    Function,
    Groups,
    Input,
    LightInfo,
    LightState,
    Module,
    Output,
    SceneAssets,
    SceneNode,
    Struct,
    Texture,
    constants,
    param,
    section,
)
from ...sdk.shadows import rasteriser_choice
from ..lighting.shadow_wrapping import CAUSTICS, TRANSMITTANCE, Members, shadow_members, wrapped
from ..raster.drawing import draw_scene
from ..raster.gbuffer import unit_scales
from ..raster.target import as_casters, camera_target
from .caustic_fit import glass_bounds, view_from_sun
from .glass_layers import draw_glass_layer
from .sun_camera import sun_camera

_FIT = Struct("CausticFit", ground="f32", clearance="f32")
_STEP = Struct("CausticStep", index="i32")  # which layer or level a pass works on, so that they share a shader
_RECEIVERS = 2  # as in shaders/effects/caustics/receivers.wgsl
_COARSEST_SIDE = 8  # the least side of the pyramid's last level, in texels
_PHOTON_GROUP = 8, 8  # the workgroup of the shaders that trace and splat


class Caustics(
    SceneNode,
    type="caustics",
    category=Categories.EFFECTS,
    draws_geometry=True,
    is_optional=True,
    keywords=("refraction", "photons", "lens", "focus", "water", "pool", "prism", "caustic mapping"),
):
    """Caustics: the sun's light refracted through glass and liquid onto opaque surfaces (Wyman and Davis 2006).

    A photon is traced from each texel of the sun's view of the glass, and replaces the light that would have gone
    straight through. In a scene with no volume of glass it runs no pass.
    """

    shadow = Input(SHADOW, "The sun's shadows, which also say how much light reaches the glass.", optional=True)
    scene = Input(SCENE)
    camera = Input(CAMERA, "The camera, which the provider of the shadows may need.")
    depth = Input(DEPTH, "The depth of the opaque surfaces, which the provider of the shadows may need.")
    light = Input(LIGHT)
    ground = Input(
        GROUND,
        "A ground for caustics to fall on. Without it, one is taken to lie under the scene's lowest point.",
        optional=True,
    )
    result = Output(SHADOW, like=shadow, name="shadow")

    brightness: float = param(
        1.0,
        range=(0, 8),
        slider=(0, 2),
        doc="Scales the refracted light. At 1 it is as much as the glass lets through.",
    )
    softness: float = param(
        1.0,
        range=(0, 4),
        slider=(0, 2),
        doc="Scales the blur that the sun's size gives. Below 1, a large light casts sharper caustics than it would.",
    )
    reach: float = param(
        1.5,
        range=(0, 16),
        slider=(0, 4),
        unit="radii",
        doc="How far to the side of the glass light can land, in radii of the largest piece. More is also coarser.",
    )
    size: int = param(
        1024,
        range=(64, 1536),
        structural=True,
        unit="texels",
        quality=(1536, 1024, 768, 512, 256),
        label="Resolution",
        doc="The side of the caustic map, which covers all the volumes of glass in the scene and their reach.",
    )
    layers: int = param(
        2,
        range=(1, 3),
        structural=True,
        quality=(3, 2, 1),
        doc="How many volumes the sun can see behind one another. A lens needs 1, and an empty tumbler 2.",
    )
    rasteriser: str = rasteriser_choice()

    sections = (section("Quality", "size", "layers", "rasteriser", folded=True),)

    def build(self, passes: Builder) -> None:
        scene, members = passes.value(self.scene), shadow_members(passes, self.shadow)
        assets = scene.info_as(SceneAssets)
        volumes = [batch for batch in assets.geometry.glass if batch.key.solid]
        if CAUSTICS in members:
            passes.warn(f"{passes.node_id}: it is left out, as its shadow input has caustics already.")
        lack = "" if passes.info(self.light, LightInfo).has_sun else "The light has no sun"
        if lack := lack if volumes else "The scene has no volume of glass":
            passes.report(f"{lack}, so there are no caustics.")
        if lack or CAUSTICS in members:
            if shadow := passes.optional(self.shadow):
                passes.provide(self.result, shadow)
            return
        if len(volumes) == len(assets.geometry.glass):
            # With no thin pane left to tint, the map replaces the transmittance that arrives, and takes its binding.
            members.pop(TRANSMITTANCE, None)

        sun = sun_camera(passes, Caustics.sun_view)
        space: Symbols = {"caustic_view": sun["camera"], **constants(CAUSTIC_SIDE=str(self.size))}
        common = space, {"fit": passes.uniform(_FIT, Caustics.fit)}, constants(LAYERS=str(self.layers))
        shells = self._shells(passes, _with_glass(scene, volumes), sun, common)
        world = common, scene.only("materials"), shells, {"receivers": self._receivers(passes, scene, sun, common)}
        sums = self._splatted(
            passes, assets, world, self._entering(passes, members, (common, scene.only("materials"), shells))
        )
        lookup: Members = {
            **space,
            "caustic_map": self._resolved(passes, (world, {"sums": sums})),
            "caustics": passes.params(),
            CAUSTICS: Module.at("effects/caustics/refracted"),
            TRANSMITTANCE: wrapped(members, TRANSMITTANCE, "effects/caustics/straight"),
            **constants(HAS_INNER_TINT=TRANSMITTANCE in members),
        }
        passes.provide_value(self.result, members | lookup)

    @property
    def _extent(self) -> Fixed:
        return Fixed(self.size, self.size)

    @property
    def _level_sides(self) -> list[int]:
        """The side of each level of the pyramid that photons are splatted into, the finest first."""
        return [-(-self.size >> level) for level in range((self.size // _COARSEST_SIDE).bit_length())]

    def _shells(self, passes: Builder, glass: PortValue, sun: Symbols, common: Readable) -> Symbols:
        """Adds the passes that draw the layers of glass, and returns the buffers of effects/caustics/shell.wgsl."""
        entries, scales = self.layers * self.size**2, {"scales": unit_scales(passes)}
        buffers = {
            "shells": passes.buffer("shells", "vec4u", 16 * entries),
            "shell_normals": passes.buffer("normals", "vec2u", 8 * entries),
        }
        peeling: Symbols = {}
        for layer in range(self.layers):
            part = passes.part(f"glass {layer + 1}")
            pane = draw_glass_layer(part, glass, (sun, peeling), scales, self.rasteriser, self._extent)
            if layer:
                buffers = {name: each.next_version(f"{each.first.name} {layer + 1}") for name, each in buffers.items()}
            reads = common, glass.only("materials"), pane, _step(passes, layer)
            part.compute("effects/caustics/pack_shell", reads=reads, writes=buffers, label="pack", threads=self._extent)
            peeling = _behind(pane)
        return buffers

    def _receivers(self, passes: Builder, scene: PortValue, sun: Symbols, common: Readable) -> Texture:
        """Adds the passes that draw the surfaces that photons land on, for effects/caustics/receivers.wgsl."""
        batches = [batch for batch in scene.info_as(SceneAssets).geometry.batches if not batch.key.blended]
        opaque, planes = as_casters(_with_glass(scene, batches)), {}  # only a layer of glass can be peeled
        peeling: Symbols = {}
        for layer in range(_RECEIVERS if batches else 0):
            part = passes.part(f"opaque {layer + 1}")
            target = camera_target(part, opaque, (sun, peeling), "shell", self._extent)
            drawn = draw_scene(part, target, None, self.rasteriser).result_symbols()
            formats = {"ids": "r32uint", "reached": "r32float", "planes": "rgba32float"}
            found = {name: part.texture(name, format, self._extent) for name, format in formats.items()}
            part.compute("effects/caustics/opaque", reads=[target.reads, drawn, common], writes=found, label="planes")
            planes[f"planes_{layer}"], peeling = found["planes"], _behind(found)
        body = "select(textureLoad(planes_0, texel, 0), textureLoad(planes_1, texel, 0), layer == 1u).xyz"
        opaque_at = Function(
            "(texel: vec2u, layer: u32) -> vec3f", f"return {body if planes else 'vec3f(NO_SURFACE, 0.0, 0.0)'};"
        )
        receivers = passes.texture("receivers", "rgba32uint", self._extent)
        reads = common, planes, {"opaque_at": opaque_at}
        passes.compute(
            "effects/caustics/pack_receivers", reads=reads, writes={"receivers": receivers}, label="receivers"
        )
        return receivers

    def _entering(self, passes: Builder, shadow: Members, reads: Readable) -> Texture:
        """Adds the pass that asks the shadow port how much light reaches the glass."""
        context = PortValue(SHADOW, passes.node_id, shadow), self.camera, self.light, self.depth
        entering = passes.texture("entering", "rgba16float", self._extent)
        passes.compute(
            "effects/caustics/entering", reads=[reads, context], writes={"entering": entering}, label="entering"
        )
        return entering

    def _splatted(self, passes: Builder, assets: SceneAssets, world: Readable, entering: Texture) -> Buffer:
        """Adds the passes that trace and splat the photons, and returns the sums of effects/caustics/pyramid.wgsl."""
        disperses = any(each.solid and each.transmission and each.dispersion for each in assets.geometry.materials)
        channels, entries = 3 if disperses else 1, _RECEIVERS * sum(side**2 for side in self._level_sides)
        counts = constants(CHANNELS=str(channels), LEVELS=str(len(self._level_sides)), ENTRIES=entries)
        reads = world, passes.value(self.light).only("sun"), counts, {"entering": entering}
        groups = Groups.over((self.size, self.size), channels, _PHOTON_GROUP)
        photons: dict[str, Stored] = {"photons": passes.buffer("photons", "vec4u", 16 * channels * self.size**2)}
        passes.compute("effects/caustics/trace", reads=reads, writes=photons, label="trace", threads=groups)
        blank = passes.buffer("sums", "vec4u", 16 * entries)
        passes.compute(
            "effects/caustics/clear", reads=reads, writes={"sums": blank}, label="clear", threads=self._extent
        )
        sums = replace(blank, element="atomic<u32>").next_version(f"{blank.name} splatted")
        passes.compute(
            "effects/caustics/splat", reads=[reads, photons], writes={"sums": sums}, label="splat", threads=groups
        )
        return replace(sums, element="vec4u")

    def _resolved(self, passes: Builder, reads: Readable) -> Buffer:
        """Adds the passes that collapse the pyramid, and returns the map of effects/caustics/lookup.wgsl."""
        signature = "(texel: vec2i, layer: i32) -> vec4f"
        coarser: Symbols = {"coarser_at": Function(signature, "return vec4f();")}
        for level, side in list(enumerate(self._level_sides))[:0:-1]:
            result = passes.texture(f"level {level}", "rgba32float", Fixed(side, side), layers=_RECEIVERS)
            passes.compute(
                "effects/caustics/gather",
                reads=[reads, coarser, _step(passes, level)],
                writes={"result": result},
                label=f"gather {level}",
            )
            coarser = {
                "coarser": result,
                "coarser_at": Function(signature, "return textureLoad(coarser, texel, layer, 0);"),
            }
        # The map is a buffer, as the passes that light a surface have no binding left for another texture.
        caustic_map = passes.buffer("map", "vec4u", 16 * _RECEIVERS * self.size**2)
        passes.compute(
            "effects/caustics/resolve",
            reads=[reads, coarser],
            writes={"result": caustic_map},
            label="resolve",
            threads=self._extent,
        )
        return caustic_map

    def sun_view(self, frame: Frame) -> CameraState:
        """The orthographic camera that looks from the sun at all the volumes of glass."""
        toward = frame.state(self.light, LightState).direction
        return view_from_sun(frame.info(self.scene, SceneAssets), toward, self.reach)

    def fit(self, frame: Frame) -> dict[str, float]:
        """The values of `_FIT`: the ground's height in world space, and a distance that is well clear of any glass."""
        assets = frame.info(self.scene, SceneAssets)
        if frame.has(self.ground):
            ground = frame.state(self.ground, GroundState).center[1]
        else:
            ground = extent_of(assets.scene).floor - assets.geometry.origin[1]
        return {"ground": ground, "clearance": glass_bounds(assets).largest / 2}


def _with_glass(scene: PortValue, batches: Iterable[Batch]) -> PortValue:
    """Returns a scene in which a layer of glass draws these batches."""
    assets = scene.info_as(SceneAssets)
    return replace(scene, info=replace(assets, geometry=replace(assets.geometry, glass=tuple(batches))))


def _behind(layer: dict[str, Texture]) -> Symbols:
    """The symbols that make a rasteriser peel away a layer and all before it."""
    nearer = {"nearer_ids": layer["ids"], "nearer_reached": layer["reached"]}
    return {**nearer, "raster/peeling": Module.at("effects/glass/peel")}


def _step(passes: Builder, index: int) -> Symbols:
    return {"step": passes.uniform(_STEP, lambda *_: {"index": index}, steady=True)}
