"""Rasterises one layer of glass, as a camera or the sun sees it, for the glass and glass_shadows nodes."""

from __future__ import annotations

from ...graph.nodes.builder import Readable
from ...graph.nodes.contract import PortValue
from ...graph.nodes.sizes import FULL_SCREEN, Extent
from ...sdk import Builder, Texture
from ..raster.drawing import draw_scene
from ..raster.target import camera_target

_FORMATS = {"ids": "r32uint", "fronts": "rgba32uint", "backs": "r32uint", "reached": "rg32float"}


def draw_glass_layer(
    passes: Builder, scene: PortValue, camera: Readable, scales: Readable, rasteriser: str, extent: Extent = FULL_SCREEN
) -> dict[str, Texture]:
    """Adds the passes that draw a layer of glass, and returns its textures by name.

    shaders/effects/glass/pane.wgsl describes the textures. Besides a view, `camera` offers the WGSL function
    `hidden_beyond(texel)`: the depth in metres past which glass is hidden by an opaque surface. `scales` offers
    `u.scales`.
    """
    target = camera_target(passes, scene, camera, "shell", extent)
    rasterised = draw_scene(passes, target, None, rasteriser).result_symbols()
    found = {name: passes.texture(name, format, extent) for name, format in _FORMATS.items()}
    passes.compute(
        "effects/glass/surfaces",
        reads=[target.reads, rasterised, scales],
        writes=found,
        label="surfaces",
    )
    return found
