"""Generates the mip chain of an alpha-tested texture, so that it keeps its coverage and its colour in the distance.

Averaged alpha drifts to one side of the cutoff, and foliage then thins out or fills in. So from level 1 on, alpha holds
the share of texels that pass the test, which shaders/raster/alpha.wgsl dithers. Colour is the mean of only those.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..media.color import linear_to_srgb, quantize, srgb_to_linear
from ..media.mips import mip_chain, mip_sizes
from .model import Floats

_LINEAR = srgb_to_linear(np.arange(256) / 255).astype(np.float32)
_FILL = np.float32(1e-3)  # the weight of the coarser level's colour, which fills texels that hold nothing


def cutout_mip_chain(pixels: NDArray[np.uint8], size: tuple[int, int], cutoff: int) -> list[NDArray[np.uint8]]:
    """Returns every mip level of an sRGB image whose texels are drawn where their alpha is at least `cutoff`."""
    sizes = mip_sizes(size)
    passing = (pixels[..., 3] >= cutoff).astype(np.float32)
    planes = [passing * _LINEAR[pixels[..., channel]] for channel in range(3)] + [passing]
    sums = []
    for level_size in sizes[1:]:
        planes = [_resized(plane, level_size) for plane in planes]
        sums.append(planes)
    levels: list[NDArray[np.uint8]] = []
    colors: list[Floats] = [np.zeros((1, 1), np.float32)] * 3
    for (*weighted, coverage), level_size in zip(sums[::-1], sizes[:0:-1], strict=True):
        fill = _FILL if levels else np.float32(1e-30)
        colors = [
            (own + fill * _resized(coarser, level_size)) / (coverage + fill)
            for own, coarser in zip(weighted, colors, strict=True)
        ]
        levels.append(quantize(np.dstack([*map(linear_to_srgb, colors), coverage]), 8))
    finest = pixels if pixels.shape[1::-1] == size else mip_chain(pixels, size, srgb=True)[0]
    return [finest, *levels[::-1]]


def _resized(plane: Floats, size: tuple[int, int]) -> Floats:
    image = Image.fromarray(plane)
    halves = image.size == (2 * size[0], 2 * size[1])
    return np.asarray(image.reduce(2) if halves else image.resize(size, Image.Resampling.BILINEAR))
