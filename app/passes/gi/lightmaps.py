from __future__ import annotations

from functools import lru_cache, partial
from typing import Any, ClassVar

from ...errors import UnsupportedError, require
from ...paths import version_of
from ...sdk import (
    CAMERA,
    COLOR,
    GBUFFER,
    LUMINANCE,
    NORMAL,
    TRIANGLE_IDS,
    Builder,
    Categories,
    FileError,
    Function,
    Input,
    Output,
    SceneAssets,
    choice,
    constants,
    file,
    line,
    param,
    section,
)
from .baked import Baked
from .bakes.blending import BLEND
from .bakes.lightmap_model import LightmapRecipe, receivers_hash
from .bakes.lightmap_store import FILES, find_lightmaps
from .bakes.lightmap_tables import LightmapTables, load_lightmaps, lookup_tables
from .bakes.store import BakeStatus


class Lightmaps(
    Baked,
    type="lightmaps",
    is_technique=True,
    category=Categories.LIGHTING,
    draws_geometry=True,
    title="Lightmaps",
    keywords=("gi", "global illumination", "bake", "bounce light", "indirect light", "light map", "radiosity", "uv2"),
):
    """Baked global illumination (GI) in textures: the diffuse indirect light of static surfaces, texel by texel.

    The light is directional, so normal maps still shade. Wire `indirect` to the lit node. The probes still light what
    moves, give reflections, and stand in where there is no current bake.
    """

    actions: ClassVar = {"bake": "Bakes these lightmaps, in the background."}

    camera = Input(CAMERA)
    ids = Input(TRIANGLE_IDS, "The visibility buffer, drawn from the same scene.")
    gbuffer = Input(GBUFFER, "The G-buffer, for its shading normals.", optional=True)
    normal = Input(NORMAL, within=gbuffer)
    occlusion = Input(COLOR, "Ambient occlusion with a small radius, for detail finer than a texel.", optional=True)
    indirect = Output(
        LUMINANCE,
        "The indirect light that a white surface would reflect. Alpha is 1 where a surface has a lightmap.",
        neutral=True,
    )

    bake: str = file(
        "auto",
        "none",
        suffixes=(".json",),
        label="Bake to use",
        doc="The bake to use: its folder or its manifest, as for a product to ship. auto looks in the cache. none uses "
        "no bake.",
    )
    strength: float = param(1.0, range=(0, 4), slider=(0, 2), doc="Scales the baked indirect light.")
    directionality: float = param(
        1.0, range=(0, 2), doc="How much normal maps shade the baked light. 1 is physically right, and 0 is flat."
    )
    size: int = param(
        1024,
        range=(32, 2048),
        structural=True,
        unit="texels",
        label="Page size",
        doc="The most texels across and down the page that all static surfaces share.",
    )
    spacing: float = param(
        0.0,
        range=(0, 1e4),
        slider=(0, 0.5),
        unit="m",
        structural=True,
        at_zero="Auto",
        label="Texel size",
        doc="The width of a texel on the largest object. 0 chooses the finest that fits the page.",
    )
    detail: float = param(
        4.0,
        range=(1, 16),
        structural=True,
        label="Small objects",
        doc="How many times finer the texels of smaller objects may be. At 1, all texels have one size.",
    )
    samples: int = param(
        0,
        range=(0, 2**16),
        slider=(0, 4096),
        structural=True,
        at_zero="Auto",
        doc="The paths that are traced for a texel at each baked hour. 0 means 192 on a GPU and 64 on the CPU.",
    )
    hours: str = line(
        "6 9 12 14 16 17.5 19",
        label="Baked hours",
        doc="The hours at which daylight is baked, in rising order. Hours between them are blended.",
    )
    charts: str = choice(
        "auto",
        "xatlas",
        labels=("Model's UVs", "xatlas"),
        structural=True,
        doc="How surfaces are laid flat. auto takes a mesh's second UV set if it has one without overlaps, and "
        "otherwise charts from xatlas. xatlas ignores that set.",
    )

    sections = (section("Baking", "size", "spacing", "detail", "samples", "hours", "charts"),)

    def inactive(self) -> dict[str, str]:
        return dict.fromkeys(("strength", "directionality") if self.bake == "none" else (), "No bake is in use.")

    def recipe(self, assets: SceneAssets, **conditions: Any) -> LightmapRecipe:
        own = {name: self.value_of(name) for name in ("size", "spacing", "detail", "samples", "charts")}
        return LightmapRecipe(boxes=(), cube_size=0, receivers=_receivers_of(assets), **own, **conditions)

    def build(self, passes: Builder) -> None:
        passes.expect_same_scene(self.ids, self.scene)
        assets = passes.info(self.scene, SceneAssets)
        tables = None if self.bake == "none" else self._look_for_bake(passes, assets.as_loaded)
        if tables is None:
            passes.compute("gi/lightmaps/absent", reads=[], writes=[self.indirect], label="absent")
            return
        lookups, lost = lookup_tables(tables.layout, assets)
        passes.report(_summary(tables, assets, lost, passes.settings.samples_blocks))
        mixed = {name: passes.texture(name, "rgba16float", tables.irradiance.extent) for name in ("page", "slope_page")}
        layers = {"irradiance": tables.irradiance, "slopes": tables.slopes}
        ground = constants(GROUND_LAYER=tables.night.get("ground", 0))
        blend = {"blend": passes.uniform(BLEND, partial(Lightmaps.blend, tables=tables))}
        passes.compute(
            "gi/lightmaps/mix", reads=[self.light, self.camera, layers, ground, blend], writes=mixed, label="mix"
        )
        occlusion = "saturate(textureLoad(occlusion, texel, 0).r)" if passes.optional(self.occlusion) else "1.0"
        reader = {"occlusion_at": Function("(texel: vec2u) -> f32", f"return {occlusion};")}
        reads = self.scene, self.camera, self.ids, self.normal, self.occlusion, reader, lookups, mixed
        passes.compute("gi/lightmaps/lookup", reads=reads, writes=[self.indirect])

    def _look_for_bake(self, passes: Builder, assets: SceneAssets) -> LightmapTables | None:
        """Returns the bake's tables if it is current. Otherwise it says why not, and returns None."""
        found = self.found_bake(passes, find_lightmaps, assets)
        if found.folder:
            try:
                if not passes.settings.samples_blocks:
                    require("OpenImageIO", "decoding BC6H for this adapter")
                return load_lightmaps(found.folder, tuple(version_of(str(found.folder / name)) for name in FILES))
            except UnsupportedError as error:
                found = BakeStatus("unsupported", cause=str(error))
            except FileError as error:
                found = BakeStatus("damaged", cause=str(error))
        state = f"bake is {found.state}, so the probes stand in{': ' + found.cause if found.cause else '.'}"
        passes.report(f"The {state}")
        passes.warn(f"{passes.node_id}: the {state}")
        return None


def _summary(tables: LightmapTables, assets: SceneAssets, lost: int, is_compressed: bool) -> str:
    """The inspector's line about a current bake, which no longer fits `lost` of the scene's instances."""
    (width, height), memory = tables.layout.size, 2 * tables.irradiance.bytes_on(is_compressed) / 2**20
    form = "of BC6H" if is_compressed else "decoded, as this adapter cannot sample BC6H"
    sentences = [f"The bake is current, with {width}x{height} texels in {memory:,.1f} MiB {form}."]
    if lost:
        sentences.append(f"A node moves or reshapes {lost:,} of its objects, so the probes light those.")
    if assets.scene.dimmer and "lamps" not in tables.night:
        sentences.append("Bake it again to add the bounce of the lamps.")
    return " ".join(sentences)


@lru_cache(maxsize=2)
def _receivers_of(assets: SceneAssets) -> str:
    return receivers_hash(assets.scene)
