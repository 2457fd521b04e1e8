"""Closed lines round the origin, for `Node.outlines`."""

from __future__ import annotations

import math

Outline = list[tuple[float, float]]


def ellipse(half_width: float, half_height: float) -> Outline:
    turns = (math.tau * (step % 64) / 64 for step in range(65))
    return [(half_width * math.cos(turn), half_height * math.sin(turn)) for turn in turns]


def rectangle(half_width: float, half_height: float, radius: float = 0) -> Outline:
    """Returns a rectangle whose corners are rounded to this radius."""
    outline = []
    for quarter, (across, down) in enumerate(((1, 1), (-1, 1), (-1, -1), (1, -1))):
        x, y = across * (half_width - radius), down * (half_height - radius)
        turns = (math.tau * (quarter + step / 8) / 4 for step in range(9 if radius else 1))
        outline += [(x + radius * math.cos(turn), y + radius * math.sin(turn)) for turn in turns]
    return [*outline, outline[0]]
