"""The grade that a match sets, as one vector of numbers: an ASC CDL, then a channel mixer, then curves."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from ..graph.nodes.curves import Points, evaluate
from ..media.color import LUMINANCE_WEIGHTS, linear_to_srgb, srgb_to_linear
from ..scene.model import Floats

_MASTER_X, _CHANNEL_X = np.linspace(0, 1, 9), np.linspace(0, 1, 5)  # where the curves have their points
_TABLE_X = np.linspace(0, 1, 257)
_CHANNELS = "red", "green", "blue"
_OFF_DIAGONAL = ~np.eye(3, dtype=bool)

# Each part's neutral values, and the least and the most that a match gives them.
_PARTS: dict[str, tuple[Floats, float, float]] = {
    "slope": (np.ones(3), 0.1, 8),
    "offset": (np.zeros(3), -2, 1),
    "power": (np.ones(3), 0.25, 4),
    "saturation": (np.ones(1), 0, 3),
    "crosstalk": (np.zeros(6), -1, 1),  # the mixer's shares of other channels; its rows add up to 1
    "master": (_MASTER_X, 0, 1),
    **dict.fromkeys(_CHANNELS, (_CHANNEL_X, 0, 1)),
}
_ENDS = np.cumsum([len(neutral) for neutral, _, _ in _PARTS.values()]).tolist()

SLICES = {name: slice(start, end) for name, start, end in zip(_PARTS, [0, *_ENDS], _ENDS, strict=False)}
NEUTRAL = np.concatenate([neutral for neutral, _, _ in _PARTS.values()])
LEAST, MOST = (np.concatenate([np.full(len(part[0]), float(part[end])) for part in _PARTS.values()]) for end in (1, 2))
FIRST_OF_CURVES = SLICES["master"].start


@dataclass(frozen=True, eq=False)
class Grade:
    """Computes on sRGB-encoded colours what the nodes with these values draw."""

    numbers: Floats

    def __getitem__(self, part: str) -> Floats:
        return self.numbers[SLICES[part]]

    def __call__(self, colors: Floats) -> Floats:
        return self.curved(self.mixed(colors))

    def mixed(self, colors: Floats) -> Floats:
        """Applies the CDL and the mixer."""
        scaled = colors * self["slope"] + self["offset"]
        powered = np.where(scaled > 0, np.abs(scaled) ** self["power"], scaled)
        luma = (powered @ LUMINANCE_WEIGHTS)[..., None]
        return linear_to_srgb(srgb_to_linear(luma + self["saturation"] * (powered - luma)) @ self._matrix().T)

    def curved(self, colors: Floats) -> Floats:
        """Applies the curves, which clip."""
        tables = np.concatenate([_table_of(self._points("master"), self._points(name)) for name in _CHANNELS])
        position = np.clip(colors, 0, 1) * (len(_TABLE_X) - 1)
        below = np.minimum(position.astype(int), len(_TABLE_X) - 2)
        index = below + len(_TABLE_X) * np.arange(3)
        return np.asarray(tables[index] + (position - below) * np.diff(tables)[index])

    def within_limits(self) -> Grade:
        """The nearest grade whose values are in range and whose curves never fall."""
        numbers = np.clip(self.numbers, LEAST, MOST)
        for part in map(SLICES.__getitem__, ("master", *_CHANNELS)):
            rising, falling = np.maximum.accumulate(numbers[part]), np.minimum.accumulate(numbers[part][::-1])
            numbers[part] = (rising + falling[::-1]) / 2
        return Grade(numbers)

    def node_values(self) -> dict[str, dict[str, Any]]:
        """The values to give each node, by its type and in the nodes' order."""
        short = Grade(self.numbers.round(4) + 0.0)  # adding 0 turns -0.0 into 0.0
        sop = {name: short[name].tolist() for name in ("slope", "offset", "power")}
        return {
            "cdl": {**sop, "saturation": short["saturation"].item()},
            "channel_mixer": dict(zip(_CHANNELS, short._matrix().round(4).tolist(), strict=True)),
            "curves": {name: short._points(name) for name in ("master", *_CHANNELS)},
        }

    def _matrix(self) -> Floats:
        matrix = np.zeros((3, 3))
        matrix[_OFF_DIAGONAL] = self["crosstalk"]
        return np.asarray(matrix + np.diag(1 - matrix.sum(axis=1)))

    def _points(self, curve: str) -> Points:
        across = _MASTER_X if curve == "master" else _CHANNEL_X
        return tuple(zip(across.tolist(), self[curve].tolist(), strict=True))


@lru_cache(maxsize=16)
def _table_of(*curves: Points) -> Floats:
    """Samples curves applied one after another. A fit changes one number at a time, so most tables come up again."""
    return evaluate(curves[-1], _table_of(*curves[:-1]) if len(curves) > 1 else _TABLE_X)
