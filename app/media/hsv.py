"""Hue, saturation and luma as the grading nodes measure them; shaders/post/hsv.wgsl is the GPU's side."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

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
