"""The hardware rasteriser: render passes that cover a whole scene in a few draws, by shaders/raster/hardware.wgsl."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

from ...graph.nodes.contract import PortValue
from ...graph.nodes.resources import StaticBuffer
from ...graph.nodes.symbols import Symbols
from ...graph.nodes.uniforms import NO_JITTER
from ...graph.nodes.work import Draw, Raster
from ...scene.geometry import Batch
from ...sdk import Builder, Function, Module, SceneAssets, Texture
from ..scene.views import RasterViews, raster_views_block
from .draw_lists import DrawList, Section
from .target import RasterTarget, as_casters

_ID_AT = Function("(texel: vec2u, view: u32) -> u32", "return textureLoad(drawn_ids, texel, view, 0).r;")
_LISTED: Symbols = {"raster/cluster_corners": Module.at("raster/listed_corners")}


class HardwareRasteriser:
    """Draws a raster target in render passes, into the depth texture `z` and, for a visibility buffer, `ids`."""

    def __init__(self, passes: Builder, target: RasterTarget) -> None:
        self._passes, self._target, self._batches = passes, target, target.batches
        extent, layers = target.extent, None if target.purpose == "view" else target.views
        self.z = passes.texture(
            "z_buffer" if target.has_ids else "depths", "depth32float", extent, layers=layers, render_target=True
        )
        name = "ids" if target.purpose == "view" else "shell"
        self.ids = (
            passes.texture(name, "r32uint", extent, layers=layers, render_target=True) if target.has_ids else None
        )

    def sections(self) -> list[Section]:
        """The sections that a draw list needs: one for each batch, and so for each pipeline, in each view."""
        views = range(self._target.views)
        return [Section(batch.every_level, (view,), batch.packets) for view in views for batch in self._batches]

    def draw_unculled(self) -> None:
        """Draws every batch in full detail, without a draw list."""
        passes, target = self._passes, self._target
        if target.purpose == "view":
            draws = tuple(_ids(batch, "write_id_or_cut_out") for batch in self._batches)
            passes.raster("raster/hardware", Raster(draws, self.z, self.ids), reads=[target.reads])
        elif target.purpose == "shell":
            fronts = tuple(
                _shell(batch, "front", "none" if batch.key.double_sided else "back") for batch in self._batches
            )
            backs = tuple(_shell(batch, "back", "front") for batch in self._batches if batch.key.solid)
            for view, (label, draws) in enumerate((("fronts", fronts), ("backs", backs))):
                passes.raster("raster/shell", Raster(draws, self.z, self.ids, view), reads=[target.reads], label=label)
        elif target.purpose == "blended":
            draws = tuple(_ids(batch, "write_see_through") for batch in self._batches)
            passes.raster("raster/shell", Raster(draws, self.z, self.ids), reads=[target.reads], label="peel")
        for layer, map_view in enumerate(target.map_views):
            draw_shadow_map(passes, target.scene, self.z, layer, str(layer + 1), map_view)

    def draw(self, listed: DrawList, phase: str) -> None:
        """Draws a draw list, by indirect draws.

        `phase` is "early" or "late" in two-phase occlusion culling, and otherwise empty. The late phase draws over the
        early one.
        """
        if phase == "late":
            self.z = self.z.next_version(f"{self.z.name} late")
            self.ids = self.ids and self.ids.next_version(f"{self.ids.name} late")
        for view in range(self._target.views):
            plain = [_ids(b, "write_id_or_cut_out") if self.ids else _depth(b, None) for b in self._batches]
            first = view * len(plain)
            draws = tuple(replace(draw, arguments=(listed.arguments, first + n)) for n, draw in enumerate(plain))
            self._passes.raster(
                "raster/hardware",
                Raster(draws, self.z, self.ids, view),
                reads=[self._target.reads, _LISTED, {"packets": listed.packets}],
                label=phase if self.ids else f"{phase} {view + 1}".strip(),
            )

    def result_symbols(self) -> Symbols:
        """The symbols by which a later pass reads the result: `z_at` in raster/read_target and, if peeled, `id_at`."""
        if self._target.purpose == "view":
            return {"z_buffer": self.z}
        ids: Symbols = {"drawn_ids": self.ids, "id_at": _ID_AT} if self.ids else {}
        return {"z_buffer": self.z, "raster/read_target": Module.at("raster/read_layered_target"), **ids}


def draw_shadow_map(
    passes: Builder, scene: PortValue, maps: Texture, layer: int, label: str, view: RasterViews
) -> None:
    """Draws every shadow caster, unculled, into one layer of a shadow map."""
    casters: StaticBuffer | None = scene.member("casters", StaticBuffer)
    if casters and casters.rows.nbytes > passes.settings.max_buffer_bytes:  # it is held in a texture, so cannot index
        casters = None
    draws = tuple(_depth(batch, casters) for batch in scene.info_as(SceneAssets).geometry.batches)
    reads = {"raster_views": raster_views_block(passes, 1, view), "jitter": NO_JITTER}
    passes.raster("raster/hardware", Raster(draws, maps, layer=layer), reads=[as_casters(scene), reads], label=label)


def _corners(batch: Batch) -> range:
    """The vertices to draw of each cluster. A swarm of cubes would otherwise spend four fifths of them on padding."""
    return range(3 * batch.widest)


def _ids(batch: Batch, alpha_test: str) -> Draw:
    """The draw of a batch into a visibility buffer. `alpha_test` names the fragment shader for a cut-out batch."""
    stages = ("cutout_vertex", alpha_test) if batch.key.cutout else ("solid_vertex", "write_id")
    return Draw(_corners(batch), batch.clusters, "none" if batch.key.double_sided else "back", *stages)


def _shell(batch: Batch, side: str, cull: Literal["back", "front", "none"]) -> Draw:
    """The draw of the "front" or the "back" faces of a batch of glass, for shaders/raster/shell.wgsl."""
    return Draw(_corners(batch), batch.clusters, cull, "cutout_vertex", f"write_{side}")


def _depth(batch: Batch, casters: StaticBuffer | None) -> Draw:
    """The draw of a batch into a shadow map. No face is culled, as a wall casts a shadow whichever way it faces."""
    if batch.key.cutout:
        return Draw(_corners(batch), batch.clusters, "none", "cutout_vertex", "cut_out")
    if batch.casters is None or casters is None:
        return Draw(_corners(batch), batch.clusters, "none", "solid_vertex", None)
    # With no id to carry, triangles can share their vertices, which leaves a fifth as many to transform.
    corners = range(3 * batch.casters.start, 3 * batch.casters.stop)
    return Draw(corners, range(1), "none", "shared_vertex", None, casters)
