"""Smooths the edges of glass and of blended surfaces in a multisampled picture, for the glass and blend nodes."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from ...graph.nodes.builder import Readable
from ...graph.nodes.contract import PortValue
from ...graph.nodes.symbols import Symbols
from ...scene.geometry import Batch
from ...sdk import LUMINANCE, Builder, Function, Image, SceneAssets, Texture
from ..raster.drawing import draw_scene
from ..raster.fragments import change_colors
from ..raster.target import camera_target

_OVERLAID = "(texel: vec2u, color: vec4f) -> vec4f"


def refracted(picture: Image, ids: Texture) -> Symbols:
    """For `with_smooth_edges`: surfaces that replace what is behind them by `picture`, wherever `ids` is not 0."""
    return {"ids": ids, "front": picture, "overlaid": Function(_OVERLAID, "return textureLoad(front, texel, 0);")}


def blended(stack: Texture, ids: Texture) -> Symbols:
    """For `with_smooth_edges`: surfaces whose premultiplied colour is `stack`, wherever `ids` is not 0."""
    over = "let own = textureLoad(front, texel, 0); return own + (1.0 - own.a) * color;"
    return {"ids": ids, "front": stack, "overlaid": Function(_OVERLAID, over)}


def with_smooth_edges(
    passes: Builder,
    color: Image,
    surfaces: Symbols,
    scene: PortValue,
    batches: Iterable[Batch],
    camera: Readable,
    rasteriser: str,
) -> Texture:
    """Adds the passes that composite the `surfaces` of some batches over a multisampled picture, and returns that.

    Only their outline is drawn with four samples, so they cost no more to shade. `camera` also offers `depth`.
    """
    assets, part = scene.info_as(SceneAssets), passes.part("edges")
    only = replace(scene, info=replace(assets, geometry=replace(assets.geometry, batches=tuple(batches))))
    target = camera_target(part, only, camera, "outline", samples=4)
    outline = draw_scene(part, target, None, rasteriser).result_symbols()
    result = part.texture("color", str(LUMINANCE.format))
    return change_colors(part, "effects/layer_edges", color, (target.reads, outline, surfaces), result, "over")
