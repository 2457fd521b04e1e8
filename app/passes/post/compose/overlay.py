from __future__ import annotations

from functools import lru_cache

import numpy as np
from PIL import Image

from ....graph.nodes.redrawing import Rect
from ....graph.nodes.sizes import Size
from ....media.alpha import premultiplied
from ....sdk import Builder, Categories, FileError, Frame, PixelNode, StaticTexture, Struct, param
from .anchors import Anchored
from .image import ImageSource

_CORNER = Struct("OverlayCorner", at="vec2f")


class Overlay(Anchored, ImageSource, PixelNode, type="overlay", category=Categories.COMPOSE):
    """Composites an image, such as a logo or a watermark, over the picture, using the image's own alpha."""

    height: float = param(
        0.15,
        range=(0.001, 2),
        slider=(0.02, 1),
        structural=True,
        doc="The height of the image, as a fraction of the picture's height.",
        handle="scale",
    )

    def build(self, passes: Builder) -> None:
        source, settings = self.picture(passes), passes.settings
        if source is None:
            passes.provide(self.result, passes.image(self.color))
            return
        rows = max(round(self.height * passes.pixels()[1]), 1)
        size = max(round(rows * source.size[0] / source.size[1]), 1), rows
        if max(size) > settings.max_texture_side:
            raise FileError(
                f"height: {size[0]}x{size[1]} is over this adapter's limit of {settings.max_texture_side} a side."
            )

        def bounds(node: Overlay, frame: Frame) -> Rect:
            (left, top), (width, height) = node.corner_in(frame.size, *size), frame.size
            return left / width, top / height, (left + size[0]) / width, (top + size[1]) / height

        passes.confine(self.color, bounds)
        corner = passes.uniform(_CORNER, lambda node, frame: {"at": node.corner_in(frame.size, *size)})
        passes.per_pixel(self.shader_name(), self.color, self.result, [_resized(source, size), corner])


@lru_cache(maxsize=4)
def _resized(source: StaticTexture, size: Size) -> StaticTexture:
    """Returns the image resized and premultiplied, so that the colour of transparent texels leaves no fringe."""
    texels = np.nan_to_num(source.levels[0][0].astype(np.float32)).clip(-65504, 65504)
    texels[..., 3] = texels[..., 3].clip(0, 1)
    texels = premultiplied(texels, source.alpha)
    planes = [Image.fromarray(plane).resize(size, Image.Resampling.BILINEAR) for plane in np.moveaxis(texels, 2, 0)]
    return StaticTexture("overlay", "rgba16float", (np.dstack([*map(np.asarray, planes)]).astype(np.float16)[None],))
