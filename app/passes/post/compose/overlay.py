from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from ....graph.nodes.redrawing import Rect
from ....graph.nodes.sizes import Scaled
from ....media.alpha import premultiplied
from ....sdk import (
    Builder,
    Categories,
    FileError,
    Frame,
    Image,
    PixelNode,
    StaticTexture,
    Struct,
    constants,
    param,
    section,
)
from .anchors import Anchored
from .image import ImageSource

_CORNER = Struct("OverlayCorner", at="vec2f")


class Overlay(
    Anchored,
    ImageSource,
    PixelNode,
    type="overlay",
    category=Categories.COMPOSE,
    title="Image Overlay",
    keywords=("logo", "watermark", "bug", "stamp", "sticker", "alpha over"),
):
    """Composites an image, such as a logo or a watermark, over the picture, using the image's own alpha."""

    height: float = param(
        0.15,
        range=(0.001, 2),
        slider=(0.02, 1),
        structural=True,
        doc="The height of the image, as a fraction of the picture's height.",
        handle="scale",
    )

    sections = (
        section("Placement", "x", "y", "anchor"),
        section("Advanced", "data", folded=True),
    )

    def build(self, passes: Builder) -> None:
        source, settings = self.picture(passes), passes.settings
        if source is None:
            passes.provide(self.result, passes.image(self.color))
            return
        extent = Scaled(source.size, self.height)
        if max(size := passes.likely_pixels(extent)) > settings.max_texture_side:
            raise FileError(
                f"height: {size[0]}x{size[1]} is over this adapter's limit of {settings.max_texture_side} a side."
            )

        def corner(node: Overlay, frame: Frame) -> dict[str, Any]:
            return {"at": node.corner_in(frame.size, *extent.at(frame.size))}

        def bounds(node: Overlay, frame: Frame) -> Rect:
            (left, top), (columns, rows), (width, height) = corner(node, frame)["at"], extent.at(frame.size), frame.size
            return left / width, top / height, (left + columns) / width, (top + rows) / height

        passes.confine(self.color, bounds)
        image = _resized(passes, _premultiplied(source), extent)
        passes.per_pixel(self.shader_name(), self.color, self.result, [image, passes.uniform(_CORNER, corner)])


def _resized(passes: Builder, image: Image, extent: Scaled) -> Image:
    """Declares the two passes of a separable resize. Their results are kept, so they run again only at a new size."""
    for name, is_vertical in (("rows", True), ("columns", False)):
        result = passes.texture(name, "rgba16float", replace(extent, keeps_width=is_vertical))
        reads = {"source": image, **constants(IS_VERTICAL=is_vertical)}
        passes.compute("post/compose/resize", reads=[reads], writes={"result": result}, label=f"resize {name}")
        passes.keep(result)
        image = result
    return image


@lru_cache(maxsize=4)
def _premultiplied(source: StaticTexture) -> StaticTexture:
    """Returns the image finite and premultiplied, so that the colour of transparent texels leaves no fringe."""
    texels = np.nan_to_num(source.levels[0].astype(np.float32)).clip(-65504, 65504)
    texels[..., 3] = texels[..., 3].clip(0, 1)
    return StaticTexture("overlay", "rgba16float", (premultiplied(texels, source.alpha).astype(np.float16),))
