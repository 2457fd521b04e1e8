from __future__ import annotations

from functools import cached_property, partial
from typing import Any, ClassVar, Self

from ...graph.nodes.symbols import Symbols
from ...paths import version_of
from ...scene.model import Interior, Vec3
from ...sdk import (
    PROBES,
    Builder,
    Categories,
    FileError,
    Function,
    Module,
    Output,
    ProbesInfo,
    SceneAssets,
    constants,
    file,
    line,
    param,
    section,
    switch,
    vector,
)
from .baked import Baked
from .bakes.blending import BLEND
from .bakes.recipe import Recipe
from .bakes.store import ARRAYS, MANIFEST, NIGHT, BakeStatus, find_bake
from .bakes.tables import BakeTables, load_tables

_VOLUMES = 4
_OF_THE_LOOKUP = "strength", "bias", "reflection_occlusion", "lookup_rows", "parallax", "show"


def _volume_param(doc: str) -> Any:
    """Declares the centre or the size of a local probe volume."""
    return vector((0.0, 0.0, 0.0), range=(-1e7, 1e7), slider=(-10, 10), unit="m", structural=True, doc=doc)


class Probes(
    Baked,
    type="probes",
    category=Categories.LIGHTING,
    title="Light Probes",
    keywords=(
        "gi",
        "global illumination",
        "bake",
        "bounce light",
        "indirect light",
        "irradiance volume",
        "reflection probe",
        "ddgi",
    ),
):
    """Baked global illumination (GI): irradiance probes for bounce light, and reflection probes.

    Each irradiance probe has a depth map against light leaks, as in DDGI (Majercik et al. 2019). Without a current
    bake, the open sky's image-based lighting (IBL) stands in.
    """

    actions: ClassVar = {"bake": "Bakes these probes, in the background."}

    probes = Output(PROBES)

    bake: str = file(
        "auto",
        "none",
        suffixes=(".json",),
        label="Bake to use",
        doc="The bake to use: its folder or its manifest, as for a product to ship. auto looks in the cache, or takes "
        "a built-in scene's own. none uses no bake.",
    )
    strength: float = param(1.0, range=(0, 4), slider=(0, 2), doc="Scales the baked indirect light.")
    bias: float = param(
        0.2,
        range=(0, 1),
        unit="steps",
        doc="How far off a surface the probes are sampled, as a share of their spacing.",
    )
    reflection_occlusion: float = param(
        1.0,
        range=(0, 1),
        label="Specular occlusion",
        doc="How much reflections dim where the irradiance probes see less light than the reflection probe does.",
    )
    lookup_rows: int = param(
        0,
        range=(0, 8192),
        structural=True,
        unit="rows",
        quality=(0, 1080, 540, 270),
        label="Lookup rows",
        at_zero="Every pixel",
        doc="The most rows at which the irradiance probes are looked up. In a taller picture, neighbouring pixels on "
        "one surface share a lookup. 0 looks them up at every pixel.",
    )
    parallax: int = param(
        3,
        range=(0, 8),
        structural=True,
        unit="steps",
        quality=(3, 1, 0),
        label="Parallax steps",
        doc="The steps of parallax correction, which put what a reflection probe shows in its right place. At 0, "
        "everything in it seems far away.",
    )
    show: bool = switch(
        False, structural=True, label="Show probes", doc="Draws each usable probe as a white ball, for debugging."
    )
    spacing: float = param(
        0.0,
        range=(0, 1e4),
        slider=(0, 2),
        unit="m",
        structural=True,
        at_zero="Auto",
        doc="The distance between probes. 0 chooses a spacing that gives about 2,000 cells.",
    )
    samples: int = param(
        0,
        range=(0, 2**20),
        slider=(0, 65_536),
        structural=True,
        at_zero="Auto",
        doc="The most paths that are traced for a probe at each baked hour. 0 means 16,384 on a GPU and 2,048 on the "
        "CPU.",
    )
    cube_size: int = param(
        81,
        range=(33, 129),
        structural=True,
        unit="texels",
        label="Reflection size",
        doc="The width and height of each reflection probe's octahedral map.",
    )
    hours: str = line(
        "6 9 12 14 16 17.5 19",
        label="Baked hours",
        doc="The hours at which daylight is baked, in rising order. Hours between them are blended.",
    )
    detail: float = param(
        3.5,
        range=(1, 16),
        structural=True,
        label="Local detail",
        doc="How many times finer the probes' spacing is in a local volume.",
    )
    center_1: Vec3 = _volume_param(
        "The centre of the first local volume, which has finer probes and a reflection probe of its own."
    )
    size_1: Vec3 = _volume_param(
        "The size of the first local volume; 0 leaves it out. If all four are left out, a built-in scene uses its own."
    )
    center_2: Vec3 = _volume_param(
        "The centre of the second local volume. Where volumes overlap, the later one counts."
    )
    size_2: Vec3 = _volume_param("The size of the second local volume; 0 leaves it out.")
    center_3: Vec3 = _volume_param("The centre of the third local volume.")
    size_3: Vec3 = _volume_param("The size of the third local volume; 0 leaves it out.")
    center_4: Vec3 = _volume_param("The centre of the fourth local volume.")
    size_4: Vec3 = _volume_param("The size of the fourth local volume; 0 leaves it out.")

    sections = (
        section("Baking", "spacing", "samples", "cube_size", "hours"),
        section(
            "Local volumes",
            "detail",
            "center_1",
            "size_1",
            "center_2",
            "size_2",
            "center_3",
            "size_3",
            "center_4",
            "size_4",
            folded=True,
        ),
        section("Advanced", "bias", "reflection_occlusion", "lookup_rows", "parallax", "show", folded=True),
    )

    def inactive(self) -> dict[str, str]:
        unused = {
            f"center_{n}": f"This volume is left out while Size {n} is 0."
            for n in range(1, _VOLUMES + 1)
            if not any(self.value_of(f"size_{n}"))
        }
        return unused | dict.fromkeys(_OF_THE_LOOKUP if self.bake == "none" else (), "No bake is in use.")

    def build(self, passes: Builder) -> None:
        assets = passes.info(self.scene, SceneAssets).as_loaded
        tables = None if self.bake == "none" else self._look_for_bake(passes, assets)
        if tables is None:
            share = {"sky_share_at": _sky_share(assets.scene.interior)}
            passes.provide_value(self.probes, share, shader="gi/probes/open_sky", info=ProbesInfo())
            return
        mixed = passes.texture("mixed", "rgba32float", tables.mixed_extent)
        blend = {"blend": passes.uniform(BLEND, partial(Probes.blend, tables=tables))}
        passes.compute(
            "gi/probes/mix", reads=[self.light, tables.symbols, blend], writes={"result": mixed}, label="mix"
        )
        atlas = passes.texture("atlas", "rgba16float", tables.atlas_extent)
        passes.compute(
            "gi/probes/atlas",
            reads=[tables.symbols, {"mixed": mixed}],
            writes={"result": atlas},
            label="atlas",
            threads=tables.atlas_threads,
        )
        modules = {"interfaces/probes_packing": Module.at("gi/probes/packing")}
        if self.show:
            modules["interfaces/probes_debug"] = Module.at("gi/probes/balls")
        members: Symbols = {
            **tables.symbols,
            "probe_atlas": atlas,
            "probing": passes.params(),
            **modules,
            **constants(PARALLAX_STEPS=self.parallax),
        }
        info = ProbesInfo(tables.finest_step, self.lookup_rows)
        passes.provide_value(self.probes, members, shader="gi/probes/lookup", info=info)

    def _look_for_bake(self, passes: Builder, assets: SceneAssets) -> BakeTables | None:
        """Reports the bake's state, and returns its tables if it is current, or else None."""
        found = self.found_bake(passes, find_bake, assets)
        if found.folder:
            try:
                tables = load_tables(
                    found.folder, tuple(version_of(str(found.folder / n)) for n in (MANIFEST, ARRAYS, NIGHT))
                )
            except FileError as error:
                found = BakeStatus("damaged", cause=str(error))
            else:
                lacks_lamps = assets.scene.dimmer and "lamps" not in tables.night
                advice = " Bake it again to add the bounce of the lamps." if lacks_lamps else ""
                passes.report(f"The bake is current, with {tables.probes:,} probes.{advice}")
                return tables
        state = f"bake is {found.state}, so the sky's light stands in{': ' + found.cause if found.cause else '.'}"
        passes.report(f"The {state}")
        if self.bake != "auto" or found.state != "missing":
            passes.warn(f"{passes.node_id}: the {state}")
        return None

    @cached_property
    def _boxes(self) -> tuple[tuple[Vec3, Vec3], ...]:
        """The centre and the size of each local volume that is in use."""
        boxes = ((self.value_of(f"center_{n}"), self.value_of(f"size_{n}")) for n in range(1, _VOLUMES + 1))
        return tuple(box for box in boxes if any(box[1]))

    def recipe(self, assets: SceneAssets, **conditions: Any) -> Recipe:
        return Recipe(
            spacing=self.spacing,
            detail=self.detail,
            boxes=self._boxes,
            samples=self.samples,
            cube_size=self.cube_size,
            **conditions,
        )

    def bypassed(self) -> Self:
        return self.replace(bake="none")


def _sky_share(interior: Interior | None) -> Function:
    """The WGSL `sky_share_at`: how much of the sky lights a point without a bake. Only an interior gets less than 1."""
    share = "1.0"
    if interior:
        inside = f"all(position > vec3f{interior.box.low} - 0.2) && all(position < vec3f{interior.box.high} + 0.2)"
        share = f"select(1.0, {interior.daylight:e}, {inside})"
    return Function("(position: vec3f) -> f32", f"return {share};")
