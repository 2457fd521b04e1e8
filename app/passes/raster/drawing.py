"""Draws a scene into a raster target: picks the rasteriser, and adds the culling passes that the policy asks for."""

from __future__ import annotations

from typing import Any

from ...graph.nodes.contracts.scene import CullingPolicy
from ...graph.nodes.resources import UniformBlock
from ...sdk import DEPTH, TRIANGLE_IDS, Builder, Input, Module, Texture, choice
from .compute_raster import ComputeRasteriser, can_rasterise_in_compute, sections_of
from .draw_lists import DrawListBuilder, fits_draw_list
from .fragments import split_samples
from .hardware import HardwareRasteriser
from .target import RasterTarget


def rasteriser_choice() -> Any:
    """Declares the `rasteriser` parameter of a node that calls `draw_scene`."""
    return choice(
        "auto",
        "hardware",
        "compute",
        structural=True,
        doc="Which rasteriser draws the triangles. hardware is the GPU's own. compute is a software rasteriser in "
        "compute shaders, which needs 64-bit atomics. auto is whichever was measured to be faster on this "
        "adapter.",
    )


def draw_scene(
    passes: Builder, target: RasterTarget, culling: Input | None, chosen: str
) -> HardwareRasteriser | ComputeRasteriser:
    """Adds the passes that cull and rasterise a target, and returns the rasteriser, which holds the result.

    `culling` is the node's culling input, if it has one. `chosen` is the value of its `rasteriser_choice` parameter.
    """
    wired = passes.value(culling) if culling and passes.optional(culling) else None
    rasteriser: HardwareRasteriser | ComputeRasteriser
    if _uses_compute(passes, target, chosen):
        rasteriser, sections = ComputeRasteriser(passes, target), sections_of(target)
    else:
        rasteriser = HardwareRasteriser(passes, target)
        sections = rasteriser.sections()
        if wired and target.purpose == "maps" and not wired.info_as(CullingPolicy).shadows:
            wired = None
        if not (wired and fits_draw_list(sections)):
            if wired and sections:
                passes.warn(f"{passes.node_id}: the scene is too large to list, so all of it is drawn.")
            rasteriser.draw_unculled()
            return rasteriser
    list_builder = DrawListBuilder(passes, target, sections, wired or ())
    if wired and wired.info_as(CullingPolicy).occlusion:
        rasteriser.draw(list_builder.seen_before(), "early")
        rasteriser.draw(list_builder.newly_seen(rasteriser.result_symbols()), "late")
    else:
        rasteriser.draw(list_builder.in_view(), "")
    if target.purpose in ("view", "maps"):
        list_builder.count()
    if isinstance(rasteriser, ComputeRasteriser):
        rasteriser.count()
    return rasteriser


def draw_visibility(
    passes: Builder, target: RasterTarget, culling: Input | None, chosen: str
) -> tuple[Texture, Texture]:
    """Draws a camera's target as `draw_scene` does, and returns its triangle ids and its linear depth as textures."""
    rasteriser = draw_scene(passes, target, culling, chosen)
    reads = target.reads, rasteriser.result_symbols()
    depth = passes.texture("depth", str(DEPTH.format), target.extent)
    if isinstance(rasteriser, HardwareRasteriser) and (ids := rasteriser.ids):
        passes.compute("raster/depth", reads=reads, writes={"depth_out": depth}, label="depth")
    else:
        ids = passes.texture("ids", str(TRIANGLE_IDS.format), target.extent)
        writes = {"ids_out": ids, "depth_out": depth}
        passes.compute("raster/compute_raster/unpack", reads=reads, writes=writes, label="depth")
    if target.is_clipped:
        drawn, depth = {"ids": ids, "depth": depth}, passes.texture("capped depth", depth.format, target.extent)
        passes.compute("raster/cap_depth", reads=[target.reads, drawn], writes={"depth_out": depth}, label="caps")
    return ids, depth


def draw_multisampled(
    passes: Builder, target: RasterTarget, culling: Input | None, chosen: str, resolve: UniformBlock
) -> tuple[Texture, Texture]:
    """As `draw_visibility`, for a target with 4 samples. The two textures carry their extra fragments."""
    drawn = draw_scene(passes, target, culling, chosen).result_symbols()
    caps = {"raster/uncapped": Module.at("raster/capped")} if target.is_clipped else {}
    return split_samples(passes, target, (target.reads, drawn, caps), resolve)


def _uses_compute(passes: Builder, target: RasterTarget, chosen: str) -> bool:
    """Whether the compute rasteriser draws the target. Reports the choice, and warns of a fallback to hardware."""
    sections = sections_of(target)
    able = can_rasterise_in_compute(target, passes.settings) and fits_draw_list(sections)
    if refusal := passes.settings.compute_refusal:
        if chosen != "hardware":
            passes.warn(f"{passes.node_id}: the hardware rasteriser stands in for the compute one, as {refusal}")
    elif chosen == "compute" and not able and sections[0].packets:
        cause = (
            "this is too large for it" if passes.settings.rasterises_in_compute else "the device has no 64-bit atomics"
        )
        passes.warn(f"{passes.node_id}: the hardware rasteriser stands in for the compute one, as {cause}.")
    uses_compute = able and (chosen == "compute" or (chosen == "auto" and passes.compute_is_faster()))
    passes.report(f"Drawn by the {'compute' if uses_compute else 'hardware'} rasteriser.")
    return uses_compute
