"""Hue, saturation, luma and chroma as the grading nodes and their widgets measure them; see shaders/post/hsv.wgsl."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .color import LUMINANCE_WEIGHTS, linear_to_srgb

_DARK = 0.04  # must equal the shader's HSV_DARK


def hue_saturation_luma(linear: NDArray[Any]) -> NDArray[Any]:
    """Converts linear RGB to the HSV hue and saturation and the luma of its sRGB encoding, each from 0 to 1."""
    encoded = linear_to_srgb(np.maximum(linear, 0))
    (red, green, blue), peak = np.moveaxis(encoded, -1, 0), encoded.max(axis=-1)
    chroma = np.maximum(peak - encoded.min(axis=-1), 1e-9)
    sixths = np.select(
        [peak == red, peak == green], [(green - blue) / chroma, 2 + (blue - red) / chroma], 4 + (red - green) / chroma
    )
    return np.stack([sixths / 6 % 1, chroma / np.maximum(peak, _DARK), np.minimum(encoded @ LUMINANCE_WEIGHTS, 1)], -1)


def rgb_from_cb_cr(cb: ArrayLike, cr: ArrayLike) -> NDArray[Any]:
    """Returns the R'G'B' that has this Cb and Cr and no luma (ITU-R BT.709, section 3)."""
    red_weight, green_weight, blue_weight = LUMINANCE_WEIGHTS
    red, blue = np.multiply(2 * (1 - red_weight), cr), np.multiply(2 * (1 - blue_weight), cb)
    return np.stack([red, -(red_weight * red + blue_weight * blue) / green_weight, blue], axis=-1)
