"""Draws a scene into an array of shadow maps, by either rasteriser."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from ...graph.nodes.contract import PortValue
from ...sdk import Builder, Frame, Groups, Input, RasterView, Texture, constants
from ..scene.views import RasterViews
from .drawing import draw_scene
from .hardware import HardwareRasteriser
from .target import shadow_map_target

MapView = Callable[[Any, Frame], RasterView]

_ROWS_A_THREAD = 4


def draw_shadow_maps(
    passes: Builder,
    scene: Input | PortValue,
    size: int,
    views: Sequence[MapView],
    *,
    culling: Input | None = None,
    rasteriser: str = "hardware",
) -> Texture:
    """Draws a scene's shadow casters into a texture array, `size` texels a side, with a layer for each of the `views`.

    Each view is a function of `(node, frame)`. A texel holds reversed Z: 1 is nearest the light, and 0 is furthest or
    empty. `culling` is the node's culling input, if it has one, and `rasteriser` the value of its `rasteriser_choice`.

    The hardware rasteriser gives a depth texture, and the compute rasteriser an r32float one. WGSL reads either with
    `vec4f(textureLoad(maps, texel, layer, 0)).r`.
    """
    casters = passes.value(scene) if isinstance(scene, Input) else scene
    target = shadow_map_target(passes, casters, size, [_as_list(view) for view in views])
    drawn = draw_scene(passes, target, culling, rasteriser)
    if isinstance(drawn, HardwareRasteriser):
        return drawn.z
    maps = passes.texture("depths", "r32float", target.extent, layers=len(views))
    reads = [target.reads, drawn.result_symbols(), constants(ROWS_A_THREAD=_ROWS_A_THREAD)]
    groups = Groups.over((size, -(-size // _ROWS_A_THREAD)), len(views))
    passes.compute("raster/compute_raster/maps", reads=reads, writes={"result": maps}, label="maps", threads=groups)
    return maps


def _as_list(view: MapView) -> RasterViews:
    return lambda node, frame: [view(node, frame)]
