from __future__ import annotations

from dataclasses import dataclass, replace

from ....graph.nodes.contracts.scene import CullingPolicy
from ....graph.nodes.resources import StaticBuffer
from ....graph.nodes.symbols import Symbols
from ....scene.impostors.shapes import worthwhile_shapes
from ....scene.impostors.tables import CARD, IMPOSTOR, pack_tables
from ....scene.model import Part
from ....scene.naming import complaints_about, matching, names_of, quoted_name
from ....scene.objects import objects_of, owners_of, with_descendants
from ....sdk import (
    CULLING,
    SCENE,
    Builder,
    Categories,
    Input,
    Module,
    Output,
    SceneAssets,
    SceneNode,
    line,
    param,
    section,
)
from .atlas import atlas_of, within_limits
from .cards import ImpostorPolicy

_MOST_OFFERED = 500
_NO_CULLING = Module(
    "fn culls_to_frustum() -> bool { return false; }\nfn level_of(instance: u32) -> u32 { return 0u; }"
)


@dataclass(frozen=True)
class _Made:
    """The impostors of one scene, and what the user is told of them."""

    report: str
    warnings: tuple[str, ...]
    card_count: int = 0
    symbols: Symbols | None = None  # the atlas and the tables; None if there is no impostor


class Impostors(
    SceneNode,
    type="impostors",
    is_technique=True,
    category=Categories.RASTER,
    title="Impostors",
    keywords=("billboards", "imposters", "octahedral", "cards", "level of detail", "lod", "forest", "performance"),
):
    """Octahedral impostors (Brucks 2018): draws each far instance of a repeated object as one card.

    The object is captured once from all sides. A card shows the depth and the true triangle that the nearest of those
    views saw, so it is textured, lit, shadowed and picked as its mesh is. The path tracer and bakes see only meshes.
    """

    scene = Input(SCENE, "The scene, as the nodes that draw it receive it.")
    culling = Input(CULLING, "The culling policy for all that is still drawn as triangles.", optional=True)
    result = Output(
        CULLING, "That policy with impostors, for the nodes that draw geometry.", like=culling, name="culling"
    )

    size: float = param(
        48.0,
        range=(0, 256),
        slider=(0, 96),
        quality=(24.0, 32.0, 48.0, 64.0),
        unit="pixels",
        at_zero="Off",
        label="Largest size",
        doc="An instance is drawn as an impostor where the diagonal of its bounding box is under this many pixels. "
        "Above `resolution` it looks blocky. At 0, cameras see only meshes.",
    )
    shadow_size: float = param(
        64.0,
        range=(0, 256),
        slider=(0, 128),
        unit="texels",
        at_zero="Off",
        label="Size in shadows",
        doc="The same limit for shadow maps, in their texels. It can be higher, as a shadow is filtered. At 0, meshes "
        "cast all the shadows.",
    )
    density: float = param(
        0.25,
        range=(0, 64),
        slider=(0, 2),
        label="Least density",
        doc="An instance also needs this many triangles for each pixel of a square of its size. A card costs by the "
        "pixel, so a simple mesh is quicker until it is smaller.",
    )
    objects: str = line(
        doc="The names of the objects, meshes or materials that may get impostors, separated by commas; * stands for "
        "anything. If empty, all may."
    )
    instances: int = param(
        16,
        range=(1, 1_000_000),
        slider=(1, 200),
        structural=True,
        label="Min instances",
        doc="The fewest instances for which an object gets an impostor.",
    )
    triangles: int = param(
        32,
        range=(1, 1_000_000),
        slider=(1, 2000),
        structural=True,
        label="Min triangles",
        doc="The fewest triangles, over all its parts, for which an object gets an impostor.",
    )
    views: int = param(
        11,
        range=(3, 25),
        structural=True,
        doc="The views along each side of an object's octahedral atlas. With an odd number, they include those along "
        "its own axes.",
    )
    resolution: int = param(
        64, range=(16, 256), structural=True, unit="texels", doc="The width and height of each view."
    )
    memory: int = param(
        256,
        range=(1, 2048),
        slider=(16, 1024),
        structural=True,
        unit="MiB",
        label="Memory limit",
        doc="The most memory that the atlas may take. The objects that draw the most triangles come first.",
    )

    sections = (
        section("Objects", "objects", "instances", "triangles"),
        section("Atlas", "views", "resolution", "memory", folded=True),
    )

    def inactive(self) -> dict[str, str]:
        unused = self.params.keys() - {"size", "shadow_size"} if self.stays_at(size=0, shadow_size=0) else ()
        return dict.fromkeys(unused, "It applies only while one of the two sizes is above 0.")

    def build(self, passes: Builder) -> None:
        assets = passes.info(self.scene, SceneAssets)
        key = self.type_name, self.objects, self.instances, self.triangles, self.views, self.resolution, self.memory
        if assets.edits.get(passes.node_id, (None,))[0] != key:
            assets.edits[passes.node_id] = key, self._make(assets, f"{passes.node_id} atlas")
        made: _Made = assets.edits[passes.node_id][1]
        repeated = dict.fromkeys(part.name for part in assets.geometry.parts if len(part.transforms) > 1)
        passes.offer("objects", map(quoted_name, list(repeated)[:_MOST_OFFERED]))
        passes.report(made.report)
        for warning in made.warnings:
            passes.warn(f"{passes.node_id}: {warning}")

        before = passes.value(self.culling) if passes.optional(self.culling) else None
        if made.symbols is None:
            if before:
                passes.provide(self.result, before)
            else:
                passes.provide_value(self.result, shader=_NO_CULLING, info=CullingPolicy(occlusion=False))
            return
        if before and isinstance(before.info, ImpostorPolicy):
            passes.warn(f"{passes.node_id}: its impostors take the place of those of {before.provider}.")
        policy = ImpostorPolicy(
            occlusion=bool(before and before.info_as(CullingPolicy).occlusion),
            geometry=assets.geometry,
            card_count=made.card_count,
            symbols={**made.symbols, "impostors": passes.params()},
        )
        if before:
            passes.provide(self.result, replace(before, provider=passes.node_id, info=policy))
        else:
            passes.provide_value(self.result, shader=_NO_CULLING, info=policy)

    def _make(self, assets: SceneAssets, atlas_key: str) -> _Made:
        """Chooses, captures and packs the impostors. The atlas is kept under `atlas_key`, across the scene's edits."""
        parts, excluded, warnings = self._named(assets)
        shapes, passed_over = worthwhile_shapes(parts, assets.packing.glass_apart, self.instances, self.triangles)
        taken, left_out = within_limits(shapes, self.views, self.resolution, self.memory << 20)
        warnings += [f"the limit of {limit} leaves out {_some(n, 'object')}." for limit, n in left_out.items()]
        reasons = ", ".join(f"{_some(count, 'part')} {reason}" for reason, count in passed_over.most_common())
        left = f" Left as meshes: {reasons}." if reasons else ""
        tables = pack_tables(assets.geometry, {shape: shapes[shape] for shape in taken}, excluded) if taken else None
        if not (tables and len(tables.cards)):
            if left_out or taken:
                cause = " Each object is hidden." if taken else " No object is within the limits."
            else:
                cause = "" if parts else " No part has those names." if self.objects.strip() else " The scene is empty."
            return _Made(f"No impostors.{cause}{left}", tuple(warnings))

        kept = assets.as_loaded.edits
        atlas = kept[atlas_key] = atlas_of(tuple(taken), self.views, self.resolution, kept.get(atlas_key))
        buffers = (
            StaticBuffer("impostor_rows", IMPOSTOR, tables.impostors),
            StaticBuffer("cards", CARD, tables.cards),
            StaticBuffer("cards_of", "u32", tables.cards_of),
            StaticBuffer("impostor_slots", "vec2u", tables.slots),
        )
        report = (
            f"{_some(len(taken), 'impostor')} for {_some(len(tables.cards), 'instance')}, "
            f"in an atlas of {atlas.bytes / 2**20:.1f} MiB.{left}"
        )
        return _Made(report, tuple(warnings), len(tables.cards), {**atlas.symbols(), **{b.name: b for b in buffers}})

    def _named(self, assets: SceneAssets) -> tuple[list[Part], frozenset[str], list[str]]:
        """Returns the parts that `objects` allows, their objects that must stay meshes, and any complaints."""
        scene, parts = assets.scene, assets.geometry.parts
        if not self.objects.strip():
            return list(parts), scene.hidden, []
        objects = objects_of(scene)
        names = dict.fromkeys(name for part in parts for name in (*names_of(part), part.material.name))
        names |= dict.fromkeys(each.name for each in objects)
        named = with_descendants(objects, matching(self.objects, names))
        whole = [part for part in parts if part.name in named or part.material.name in named]
        allowed = named | {name for part in whole for name, _ in owners_of(part)}
        chosen = [part for part in parts if any(name in allowed for name, _ in owners_of(part))]
        others = {name for part in chosen for name, _ in owners_of(part)} - allowed
        return chosen, scene.hidden | others, list(complaints_about(self.objects, names, "object"))


def _some(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
