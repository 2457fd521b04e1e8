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
from .target import RasterTarget, as_casters, has_clipping

_Cull = Literal["back", "front", "none"]

_ID_AT = Function("(texel: vec2u, view: u32) -> u32", "return textureLoad(drawn_ids, texel, view, 0).r;")
_SAMPLE_ID_AT = Function(
    _ID_AT.signature, "let halves = textureLoad(drawn_ids, texel, i32(view)); return halves.r | (halves.g << 16u);"
)
_LISTED: Symbols = {"raster/cluster_corners": Module.at("raster/listed_corners")}


class HardwareRasteriser:
    """Draws a raster target in render passes, into the depth texture `z` and, for a visibility buffer, `ids`."""

    def __init__(self, passes: Builder, target: RasterTarget) -> None:
        self._passes, self._target, self._batches = passes, target, target.batches
        self._shader = "raster/hardware_multisampled" if target.samples > 1 else "raster/hardware"
        layers = None if target.purpose in ("view", "outline") else target.views

        def attachment(name: str, format: str) -> Texture:
            return passes.texture(
                name, format, target.extent, layers=layers, render_target=True, samples=target.samples
            )

        self.z = attachment("z_buffer" if target.has_ids else "depths", "depth32float")
        self.ids: Texture | None = None
        if target.has_ids and target.samples > 1:
            self.ids = attachment("samples", "rg16uint")  # WebGPU cannot multisample r32uint
        elif target.has_ids:
            self.ids = attachment("ids" if target.purpose == "view" else "shell", "r32uint")

    def sections(self) -> list[Section]:
        """The sections that a draw list needs: one for each batch, and so for each pipeline, in each view."""
        views = range(self._target.views)
        return [Section(batch.every_level, (view,), batch.packets) for view in views for batch in self._batches]

    def draw_unculled(self) -> None:
        """Draws every batch in full detail, without a draw list."""
        passes, target = self._passes, self._target
        if target.purpose in ("view", "outline"):
            draws = tuple(map(self._draw_of, self._batches))
            passes.raster(self._shader, Raster(draws, self.z, self.ids), reads=[target.reads])
        elif target.purpose == "shell":
            fronts = tuple(_shell(batch, "front", _culled(batch, target.is_clipped)) for batch in self._batches)
            backs = tuple(_shell(batch, "back", "front") for batch in self._batches if batch.key.solid)
            for view, (label, draws) in enumerate((("fronts", fronts), ("backs", backs))):
                passes.raster("raster/shell", Raster(draws, self.z, self.ids, view), reads=[target.reads], label=label)
        elif target.purpose == "blended":
            draws = tuple(_tested(batch, _culled(batch, False), "write_see_through") for batch in self._batches)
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
            plain = [self._draw_of(batch) for batch in self._batches]
            first = view * len(plain)
            draws = tuple(replace(draw, arguments=(listed.arguments, first + n)) for n, draw in enumerate(plain))
            self._passes.raster(
                self._shader,
                Raster(draws, self.z, self.ids, view),
                reads=[self._target.reads, _LISTED, {"packets": listed.packets}],
                label=phase if self.ids else f"{phase} {view + 1}".strip(),
            )

    def result_symbols(self) -> Symbols:
        """The symbols by which a later pass reads the result: `z_at` in raster/read_target and, if peeled, `id_at`.

        A multisampled visibility buffer has `id_at` too.
        """
        if self._target.samples > 1:
            halves: Symbols = {"drawn_ids": self.ids, "id_at": _SAMPLE_ID_AT} if self.ids else {}
            return {"z_buffer": self.z, "raster/read_target": Module.at("raster/read_multisampled_target"), **halves}
        if self._target.purpose == "view":
            return {"z_buffer": self.z}
        ids: Symbols = {"drawn_ids": self.ids, "id_at": _ID_AT} if self.ids else {}
        return {"z_buffer": self.z, "raster/read_target": Module.at("raster/read_layered_target"), **ids}

    def _draw_of(self, batch: Batch) -> Draw:
        """The draw of a batch into any target that is not peeled."""
        target = self._target
        if target.purpose == "maps":
            return _depth(batch, None, target.is_clipped)
        if target.purpose == "outline":
            return _tested(batch, "none", "cut_out_samples") if target.is_clipped else _solid(batch, "none", None)
        write, cull = "write_halves" if target.samples > 1 else "write_id", _culled(batch, target.is_clipped)
        if batch.key.cutout or target.is_clipped:
            return _tested(batch, cull, f"{write}_or_cut_out")
        return _solid(batch, cull, write)


def draw_shadow_map(
    passes: Builder, scene: PortValue, maps: Texture, layer: int, label: str, view: RasterViews
) -> None:
    """Draws every shadow caster, unculled, into one layer of a shadow map."""
    casters: StaticBuffer | None = scene.member("casters", StaticBuffer)
    if casters and casters.rows.nbytes > passes.settings.max_buffer_bytes:  # it is held in a texture, so cannot index
        casters = None
    batches = scene.info_as(SceneAssets).geometry.batches
    draws = tuple(_depth(batch, casters, has_clipping(scene)) for batch in batches)
    reads = {"raster_views": raster_views_block(passes, 1, view), "jitter": NO_JITTER}
    passes.raster("raster/hardware", Raster(draws, maps, layer=layer), reads=[as_casters(scene), reads], label=label)


def _corners(batch: Batch) -> range:
    """The vertices to draw of each cluster. A swarm of cubes would otherwise spend four fifths of them on padding."""
    return range(3 * batch.widest)


def _culled(batch: Batch, is_clipped: bool) -> _Cull:
    """The faces that a camera's pipeline culls. A cut may expose back faces, so then the fragment shader decides."""
    return "none" if batch.key.double_sided or is_clipped else "back"


def _solid(batch: Batch, cull: _Cull, fragment: str | None) -> Draw:
    """The draw of a batch whose fragments are never discarded."""
    return Draw(_corners(batch), batch.clusters, cull, "solid_vertex", fragment)


def _tested(batch: Batch, cull: _Cull, fragment: str) -> Draw:
    """The draw of a batch whose `fragment` shader tests alpha or clipping planes."""
    return Draw(_corners(batch), batch.clusters, cull, "cutout_vertex", fragment)


def _shell(batch: Batch, side: str, cull: _Cull) -> Draw:
    """The draw of the "front" or the "back" faces of a batch of glass, for shaders/raster/shell.wgsl."""
    return _tested(batch, cull, f"write_{side}")


def _depth(batch: Batch, casters: StaticBuffer | None, is_clipped: bool) -> Draw:
    """The draw of a batch into a shadow map. No face is culled, as a wall casts a shadow whichever way it faces."""
    if batch.key.cutout or is_clipped:
        return _tested(batch, "none", "cut_out")
    if batch.casters is None or casters is None:
        return _solid(batch, "none", None)
    # With no id to carry, triangles can share their vertices, which leaves a fifth as many to transform.
    corners = range(3 * batch.casters.start, 3 * batch.casters.stop)
    return Draw(corners, range(1), "none", "shared_vertex", None, casters)
