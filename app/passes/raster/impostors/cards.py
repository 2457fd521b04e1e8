"""Draws impostors into a raster target. The shaders are in shaders/raster/impostors/.

One pass chooses the instances that are small enough in each view, and culling skips their clusters. Their cards are
then listed, and drawn over the triangles. A card writes each pixel's own depth and the id of a true triangle, so no
later pass can tell it from its mesh.
"""

from __future__ import annotations

from dataclasses import dataclass

from ....graph.nodes.builder import Readable
from ....graph.nodes.contract import PortValue
from ....graph.nodes.contracts.scene import CullingPolicy
from ....graph.nodes.symbols import Symbols
from ....graph.nodes.work import Draw, Raster
from ....scene.geometry import Geometry
from ....sdk import Builder, Groups, Module, SceneAssets, Texture, constants
from ..compute_raster import ComputeRasteriser
from ..draw_lists import INSTANCE_COUNT, DrawList, DrawListBuilder, Section, flat_extent
from ..hardware import HardwareRasteriser
from ..target import RasterTarget

_CORNERS = 6  # of a card's two triangles
_VIEWS_A_WORD = 32
_CARDS_A_GROUP, _MOST_GROUPS = 8, 16_384  # 8 is CARDS in shaders/raster/impostors/compute.wgsl
_REPLACED: Symbols = {"raster/culling/replaced": Module.at("raster/impostors/replaced")}
_HIDING: Symbols = {"raster/impostors/hiding": Module.at("raster/culling/hidden")}


@dataclass(frozen=True, kw_only=True)
class ImpostorPolicy(CullingPolicy):
    """A culling policy under which small instances are drawn as impostors."""

    geometry: Geometry  # whose triangles the impostors name
    card_count: int
    symbols: Symbols  # the atlas, the tables and `u.impostors`


class Cards:
    """The impostors of one raster target. The constructor adds the pass that chooses them."""

    def __init__(self, passes: Builder, target: RasterTarget, policy: ImpostorPolicy) -> None:
        self._passes, self._target, self._count = passes.part("impostors"), target, policy.card_count
        extent, words = flat_extent(len(policy.geometry.instances)), -(-target.views // _VIEWS_A_WORD)
        chosen = self._passes.texture("chosen", "r32uint", extent, layers=words)
        count = passes.uniform(INSTANCE_COUNT, lambda *_: {"count": len(policy.geometry.instances)}, steady=True)
        reads = target.reads, policy.symbols, {"instance_count": count}
        self._passes.compute("raster/impostors/choose", reads=reads, writes={"result": chosen}, label="choose")
        self._passes.keep(chosen)  # as the draw lists are, which must agree with it
        self._symbols = policy.symbols
        self.replaced: Symbols = {"impostors_chosen": chosen, **_REPLACED}  # makes culling skip the chosen instances

    @staticmethod
    def of(passes: Builder, target: RasterTarget, culling: PortValue | None) -> Cards | None:
        """The impostors that a culling policy asks for in a target, if it asks for any."""
        policy = culling and culling.info
        if not isinstance(policy, ImpostorPolicy):
            return None
        if target.scene.info_as(SceneAssets).geometry.clusters is not policy.geometry.clusters:
            passes.warn(f"{passes.node_id}: it draws no impostors, as they were made of another scene than it reads.")
            return None
        if target.is_clipped:
            passes.warn(f"{passes.node_id}: it draws no impostors, as a clipping plane cannot cut them.")
            return None
        return Cards(passes, target, policy)

    def draw(self, rasteriser: HardwareRasteriser | ComputeRasteriser, pyramid: Texture | None) -> None:
        """Draws the cards over what the rasteriser has drawn, except those that a Hi-Z `pyramid` of that hides."""
        passes, target = self._passes, self._target
        views = tuple(range(target.views))
        together = [views] if isinstance(rasteriser, ComputeRasteriser) else [(view,) for view in views]
        sections = [Section(range(self._count), each, self._count) for each in together]
        hiding: Symbols = {"pyramid": pyramid, **_HIDING} if pyramid else {}
        builder = DrawListBuilder(passes, target, sections, (self._symbols, self.replaced, hiding))
        listed = builder.tested_by("raster/impostors/cull", _CORNERS)
        reads: Readable = target.reads, self._symbols, {"packets": listed.packets}
        if isinstance(rasteriser, ComputeRasteriser):
            groups = Groups(min(-(-self._count * target.views // _CARDS_A_GROUP), _MOST_GROUPS))
            rasteriser.draw_over(
                "raster/impostors/compute", (reads, {"arguments": listed.arguments}), groups, "impostors"
            )
        else:
            self._draw_in_hardware(rasteriser, listed, reads)
        totals = {"arguments": listed.arguments, **constants(SECTIONS=len(sections), CORNERS=_CORNERS)}
        passes.count("raster/impostors/count", Groups(1), self._counters, reads=[totals])

    def _draw_in_hardware(self, rasteriser: HardwareRasteriser, listed: DrawList, reads: Readable) -> None:
        z = rasteriser.z = rasteriser.z.next_version(f"{rasteriser.z.name} impostors")
        ids = rasteriser.ids = rasteriser.ids and rasteriser.ids.next_version(f"{rasteriser.ids.name} impostors")
        stages = "card_vertex", "write_halves" if self._target.samples > 1 else "write_id" if ids else "write_depth"
        for view in range(self._target.views):
            draw = Draw(range(_CORNERS), range(1), "none", *stages, arguments=(listed.arguments, view))
            label = "" if ids else str(view + 1)
            self._passes.raster("raster/impostors/hardware", Raster((draw,), z, ids, view), reads=[reads], label=label)

    def _counters(self, cards: int, *_: int) -> dict[str, float]:
        if self._target.has_ids:
            return {"impostors_drawn": cards, "instances_drawn": cards, "triangles_drawn": 2 * cards}
        return {"shadow_triangles_drawn": 2 * cards}
