"""Draws a scene's geometry into shadow maps, with the culling and the rasterisers that the `cascades` node uses."""

from ..passes.raster.drawing import rasteriser_choice
from ..passes.raster.shadow_maps import draw_shadow_maps

__all__ = ["draw_shadow_maps", "rasteriser_choice"]
