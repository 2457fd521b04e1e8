"""Keyframed values, interpolated as in glTF 2.0, Appendix C. Like tracks are evaluated together, as arrays."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from .model import Floats

Interpolation = Literal["STEP", "LINEAR", "CUBICSPLINE"]


@dataclass(frozen=True, eq=False)
class Track:
    first: int  # of the numbers that it sets
    times: Floats
    values: Floats  # keys x width; for a spline, keys x 3 x width: the slope in, the value, the slope out
    interpolation: Interpolation
    is_rotation: bool


class Keyframes:
    def __init__(self, tracks: Sequence[Track]) -> None:
        self.duration = max((float(track.times[-1]) for track in tracks), default=0)
        alike: dict[object, list[Track]] = {}
        for track in tracks:
            alike.setdefault((track.interpolation, track.is_rotation, track.values.shape[-1]), []).append(track)
        self._groups = [_Group(members, self.duration) for members in alike.values()]

    def apply(self, time: float, numbers: Floats) -> None:
        """It loops from time 0 on. Rotations are left unnormalised."""
        time = time % self.duration if time > 0 and self.duration > 0 else 0
        for group in self._groups:
            numbers[group.targets] = group.at(time)


class _Group:
    def __init__(self, tracks: list[Track], duration: float) -> None:
        self._like = tracks[0]
        self.targets = np.array([track.first for track in tracks])[:, None] + np.arange(tracks[0].values.shape[-1])
        self._times = np.concatenate([track.times for track in tracks], dtype=np.float64)
        self._values = np.concatenate([track.values for track in tracks], dtype=np.float64)
        counts = np.array([len(track.times) for track in tracks])
        self._last = np.cumsum(counts) - 1
        self._first = self._last - counts + 1
        # Laid end to end on one axis of time, the keys of all tracks are found by one search.
        self._shifts = np.arange(len(tracks)) * 2.0 ** np.ceil(np.log2(duration + 2))
        self._axis = self._times + np.repeat(self._shifts, counts)

    def at(self, time: float) -> Floats:
        before = np.clip(np.searchsorted(self._axis, time + self._shifts, "right") - 1, self._first, self._last)
        after = np.minimum(before + 1, self._last)
        start, end = self._values[before], self._values[after]
        if self._like.interpolation == "STEP":
            return np.asarray(start)
        span = (self._times[after] - self._times[before])[:, None]
        t = np.clip((time - self._times[before])[:, None] / np.maximum(span, 1e-12), 0, 1)
        if self._like.interpolation == "CUBICSPLINE":
            eased = t * t * (3 - 2 * t)
            slopes = t * (t - 1) * ((t - 1) * start[:, 2] + t * end[:, 0])
            return np.asarray(start[:, 1] + eased * (end[:, 1] - start[:, 1]) + span * slopes)
        return _slerp(start, end, t) if self._like.is_rotation else np.asarray(start + t * (end - start))


def _slerp(start: Floats, end: Floats, t: Floats) -> Floats:
    """The shorter way round, and not divided by the angle's sine, as it is normalised later."""
    cosine = (start * end).sum(axis=1, keepdims=True)
    angle = np.maximum(np.arccos(np.minimum(np.abs(cosine), 1)), 1e-6)
    return np.asarray(np.sin((1 - t) * angle) * start + np.copysign(np.sin(t * angle), cosine) * end)
