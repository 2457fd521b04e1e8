from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, ClassVar

import numpy as np

from ....media.illuminants import KELVIN_RANGE, XYZ_FROM_REC709, adaptation, temperature_of, white_of
from ....scene.model import Floats
from ....sdk import Categories, Frame, Maskable, param

_NEUTRAL_KELVIN = 6504.0  # D65, the white of Rec. 709
_TINT_PER_DUV = 3000  # the scale that raw converters use
_MOST_TINT = 150


class WhiteBalance(
    Maskable,
    type="white_balance",
    category=Categories.GRADE,
    keywords=("temperature", "tint", "kelvin", "colour cast", "wb", "chromatic adaptation"),
):
    """White balance: removes the colour cast of the light that the picture was taken in.

    Set that light's temperature and tint, or pick something grey. It is a Bradford chromatic adaptation.
    """

    color_only = True
    derived: ClassVar[dict[str, str]] = {"red": "vec3f", "green": "vec3f", "blue": "vec3f"}
    eyedroppers: ClassVar[Mapping[str, str]] = {"Pick Grey": "Click something that should be grey or white."}

    temperature: float = param(
        _NEUTRAL_KELVIN,
        range=KELVIN_RANGE,
        slider=(2500, 12000),
        unit="K",
        doc="The colour temperature of the light to neutralise. A higher one makes the picture warmer.",
    )
    tint: float = param(
        0.0,
        range=(-_MOST_TINT, _MOST_TINT),
        slider=(-60, 60),
        doc="How green that light is, as 3000 times its Duv. A higher value makes the picture more magenta.",
    )

    def is_identity(self) -> bool:
        return (self.temperature, self.tint) == (_NEUTRAL_KELVIN, 0)

    def uniforms(self, frame: Frame) -> dict[str, Any]:
        return super().uniforms(frame) | dict(zip(self.derived, _matrix(self.temperature, self.tint), strict=True))

    def picked(self, eyedropper: str, colors: Floats) -> dict[str, float]:
        grey = colors.mean(axis=0)
        if grey.max() < 0.002:
            raise ValueError("That spot is too dark to show the light's colour. Pick a lighter grey.")
        kelvin, duv = temperature_of(XYZ_FROM_REC709 @ grey.clip(0))
        tint = duv * _TINT_PER_DUV
        if abs(tint) > _MOST_TINT or not KELVIN_RANGE[0] < kelvin < KELVIN_RANGE[1]:
            raise ValueError("That spot is too colourful to be a grey under any white light. Pick another.")
        return {"temperature": float(round(kelvin)), "tint": round(tint, 1)}


@lru_cache(maxsize=64)
def _matrix(kelvin: float, tint: float) -> Floats:
    in_xyz = adaptation(white_of(kelvin, tint / _TINT_PER_DUV), white_of(_NEUTRAL_KELVIN, 0))
    return np.asarray(np.linalg.inv(XYZ_FROM_REC709) @ in_xyz @ XYZ_FROM_REC709)
