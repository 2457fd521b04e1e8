"""The sRGB transfer function (IEC 61966-2-1)."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray


def srgb_to_linear(encoded: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(np.where(encoded <= 0.04045, encoded / 12.92, ((np.maximum(encoded, 0) + 0.055) / 1.055) ** 2.4))


def linear_to_srgb(linear: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(np.where(linear <= 0.0031308, linear * 12.92, 1.055 * np.maximum(linear, 0) ** (1 / 2.4) - 0.055))


def quantize(values: NDArray[Any], bits: int) -> NDArray[Any]:
    """Values from 0 to 1 as the nearest 8 or 16-bit integers."""
    return np.asarray(np.rint(np.clip(values, 0, 1) * (2**bits - 1)), np.uint8 if bits == 8 else np.uint16)
