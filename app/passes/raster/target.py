"""A raster target: which geometry is drawn, from which views, and at what size."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal

from ...graph.nodes.builder import Readable
from ...graph.nodes.contract import PortValue
from ...graph.nodes.sizes import FULL_SCREEN, Extent, Size
from ...graph.nodes.symbols import Symbols
from ...graph.nodes.uniforms import NO_JITTER
from ...scene.geometry import Batch
from ...sdk import Builder, Fixed, Module, SceneAssets, constants
from ..scene.assets import WIDENING
from ..scene.views import RasterViews, raster_views_block

# What a raster target holds.
# "view": a visibility buffer of the surfaces that face a camera.
# "maps": shadow maps, which hold only depth, of front and back faces alike, from each of a few views.
# "shell": a visibility buffer of glass, with its front faces as one view and the backs of its volumes as a second.
# "blended": a visibility buffer of the see-through parts of alpha-blended surfaces.
# "outline": the multisampled depth of all the triangles, front and back faces alike, with no alpha test.
Purpose = Literal["view", "maps", "shell", "blended", "outline"]


@dataclass(frozen=True)
class RasterTarget:
    """What either rasteriser is asked to draw."""

    scene: PortValue
    purpose: Purpose
    extent: Extent
    size: Size  # `extent` in pixels
    reads: Readable  # offers the scene, `u.raster_views`, `u.raster_target.size`, `HAS_IDS` and `RASTER_SAMPLES`
    map_views: tuple[RasterViews, ...] = ()  # each shadow map's view; empty unless the purpose is "maps"
    samples: int = 1  # 4 for MSAA, in which a later pass reads each sample as if it were a view

    @property
    def views(self) -> int:
        """The number of views, each of which has its own layer of the target."""
        return {
            "maps": len(self.map_views),
            "shell": 2,
        }.get(self.purpose, 1)

    @property
    def has_ids(self) -> bool:
        """Whether the target is a visibility buffer, with a triangle id beside each depth."""
        return self.purpose not in ("maps", "outline")

    @property
    def is_clipped(self) -> bool:
        """Whether the scene has clipping planes."""
        return has_clipping(self.scene)

    @property
    def batches(self) -> tuple[Batch, ...]:
        """The batches to draw: the glass for a "shell" target, the blended ones, or else all but the glass."""
        geometry = self.scene.info_as(SceneAssets).geometry
        if self.purpose == "blended":
            return tuple(batch for batch in geometry.batches if batch.key.blended)
        return geometry.glass if self.purpose == "shell" else geometry.batches


def has_clipping(scene: PortValue) -> bool:
    """Whether a scene has clipping planes."""
    return "interfaces/clipping" in scene.members


def camera_target(
    passes: Builder,
    scene: PortValue,
    camera: Readable,
    purpose: Purpose = "view",
    extent: Extent = FULL_SCREEN,
    samples: int = 1,
) -> RasterTarget:
    """Describes a visibility buffer that is drawn from one camera.

    `camera` offers `raster_views`. For depth peeling, it also replaces the module raster/peeling. Only a "view" or an
    "outline" can have 4 `samples`.
    """
    defined = constants(HAS_IDS=purpose != "outline", RASTER_SAMPLES=samples)
    own: Symbols = {"raster_target": passes.size_block(extent), **defined}
    return RasterTarget(scene, purpose, extent, passes.pixels(extent), (scene, camera, own), samples=samples)


def shadow_map_target(passes: Builder, scene: PortValue, side: int, views: list[RasterViews]) -> RasterTarget:
    """Describes an array of square shadow maps, with a layer for each of the `views`."""
    block = raster_views_block(passes, len(views), lambda node, frame: [each(node, frame)[0] for each in views])
    extent = Fixed(side, side)
    own: Symbols = {"raster_target": passes.size_block(extent), "raster_views": block, "jitter": NO_JITTER}
    reads = as_casters(scene), own, constants(HAS_IDS=False, RASTER_SAMPLES=1)
    return RasterTarget(scene, "maps", extent, (side, side), reads, tuple(views))


def as_casters(scene: PortValue) -> PortValue:
    """Returns a scene as shadow maps draw it, in which lines and points are not fitted to a camera's pixels."""
    if WIDENING not in scene.members:
        return scene
    return replace(scene, members={**scene.members, WIDENING: Module.at("scene/thin_casters")})
