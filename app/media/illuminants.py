"""The colour of white light from its correlated colour temperature (CCT) and Duv, the reverse, and adaptation to it.

The locus is a black body's up to 4000 K, CIE daylight's from 5000 K, and a blend in between, as the reference
illuminant of IES TM-30 is. So 2856 K is illuminant A, 5003 K is D50 and 6504 K is D65.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .primaries import BRADFORD, REC709, xyz_from_rgb

KELVIN_RANGE = 1500, 50_000
XYZ_FROM_REC709 = xyz_from_rgb(REC709)


def white_of(kelvin: float, duv: float) -> NDArray[Any]:
    """Returns a light's XYZ, with Y = 1. `duv` is its distance from the locus in CIE 1960 uv, toward green."""
    on_locus, toward_green = _frame_at(np.array(kelvin))
    u, v = on_locus + duv * toward_green
    return np.array([1.5 * u / v, 1, (4 - u - 10 * v) / (2 * v)])


def temperature_of(xyz: NDArray[Any]) -> tuple[float, float]:
    """Returns the CCT and the Duv of a colour: the inverse of `white_of`. The CCT stops at the ends of its range."""
    uv = np.array([4 * xyz[0], 6 * xyz[1]]) / (xyz @ (1, 15, 3))
    kelvins = 1 / np.linspace(1 / KELVIN_RANGE[0], 1 / KELVIN_RANGE[1], 8192)
    on_locus, toward_green = _frame_at(kelvins)
    offsets = uv - on_locus
    # The colour lies on the isotherm from which it is least far sideways.
    nearest = np.abs(offsets[:, 0] * toward_green[:, 1] - offsets[:, 1] * toward_green[:, 0]).argmin()
    return round(float(kelvins[nearest]), 3), float(offsets[nearest] @ toward_green[nearest])


def adaptation(source: NDArray[Any], target: NDArray[Any]) -> NDArray[Any]:
    """Returns the Bradford matrix on XYZ that takes one white to another."""
    # A tint can push a very warm white past the spectral locus, where the blue response would be negative.
    gains = (BRADFORD @ target) / np.maximum(BRADFORD @ source, 0.02)
    return np.asarray(np.linalg.inv(BRADFORD) @ np.diag(gains) @ BRADFORD)


def _frame_at(kelvin: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Returns the point of the locus in uv, and the direction of the isotherm through it."""
    share = np.expand_dims(np.clip((kelvin - 4000) / 1000, 0, 1), -1)
    on_locus = (1 - share) * _black_body(kelvin) + share * _daylight(np.maximum(kelvin, 4000))
    along = _black_body(kelvin * 1.001) - _black_body(kelvin)
    return on_locus, along[..., ::-1] * (1, -1) / np.linalg.norm(along, axis=-1, keepdims=True)


def _black_body(t: NDArray[Any]) -> NDArray[Any]:
    """The Planckian locus in uv, by Krystek's approximation (1985)."""
    u = (0.860117757 + 1.54118254e-4 * t + 1.28641212e-7 * t**2) / (1 + 8.42420235e-4 * t + 7.08145163e-7 * t**2)
    v = (0.317398726 + 4.22806245e-5 * t + 4.20481691e-8 * t**2) / (1 - 2.89741816e-5 * t + 1.61456053e-7 * t**2)
    return np.stack([u, v], axis=-1)


def _daylight(t: NDArray[Any]) -> NDArray[Any]:
    """The CIE daylight locus in uv (CIE 15)."""
    x = np.where(
        t <= 7000,
        np.polyval((-4.607, 2.9678, 0.09911, 0.244063), 1000 / t),
        np.polyval((-2.0064, 1.9018, 0.24748, 0.23704), 1000 / t),
    )
    y = np.polyval((-3, 2.87, -0.275), x)
    scale = 12 * y - 2 * x + 3
    return np.stack([4 * x / scale, 6 * y / scale], axis=-1)
