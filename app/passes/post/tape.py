from __future__ import annotations

from typing import Any, ClassVar

from ...graph.frame import Frame
from ...graph.node import PixelNode
from ...graph.params import choice, param
from ...graph.ports import DISPLAY_COLOR, Input, Output

# The frames that each band takes to cross the picture. They are primes, so the pattern is slow to repeat.
_BAND_PERIODS = (149, 211, 293)
_GOLDEN = 0.6180339887498949  # its multiples are evenly spread, modulo 1


class Tape(PixelNode, type="tape", shader="post/tape"):
    """A VHS tape winding forward or back: split colours, lifted blacks, grain and rolling tracking bands."""

    gathers = True
    drops_at_identity = True
    derived: ClassVar[dict[str, str]] = {"band_centers": "vec3f", "noise_key": "u32", "line_rows": "f32"}

    color = Input(DISPLAY_COLOR)
    result = Output(DISPLAY_COLOR, like=color, name="color")

    strength: float = param(1.0, range=(0, 1), doc="Scales all the amounts below; 0 is exactly the picture without it.")
    direction: str = choice(
        "forward", "rewind", doc="Forward sends red right and rolls the bands down; rewind mirrors both."
    )
    split: float = param(
        1.0, range=(0, 16), slider=(0, 4), doc="At 1, red's copy is 0.34% of the width away and blue's 0.39%."
    )
    echo: float = param(0.0, range=(0, 2), doc="At 1, two trailing copies are mixed in at 25% and 10%.")
    wash: float = param(1.0, range=(0, 1), doc="At 1, black is lifted to 19/255.")
    smear: float = param(0.0, range=(0, 1), doc="Softens, bleeds red and blue, and at 1 leaves 78% of the saturation.")
    grain: float = param(1.0, range=(0, 16), slider=(0, 6), doc="At 1, grain of ±0.008 and scanlines of 4%.")
    bands: float = param(
        1.0, range=(0, 16), slider=(0, 8), doc="At 1, three bands bend their rows by up to 0.25% of the width."
    )

    def is_identity(self) -> bool:
        return self.strength == 0

    def band_centers(self, number: int, seed: int) -> list[float]:
        """How far down its path each band is in this frame, from 0 to 1."""
        step = number if self.direction == "forward" else -number
        return [
            ((3 * seed + band + 1) * _GOLDEN + step % period / period) % 1 for band, period in enumerate(_BAND_PERIODS)
        ]

    def uniforms(self, frame: Frame) -> dict[str, Any]:
        return {
            **super().uniforms(frame),
            "band_centers": self.band_centers(frame.number, frame.seed),
            "noise_key": (frame.number * 0x9E3779B1 + frame.seed * 0x85EBCA77) % 2**32,
            "line_rows": max(round(frame.size[1] / 1080), 1),
        }
