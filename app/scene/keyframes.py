"""Evaluates keyframe animation, interpolated as in glTF 2.0, Appendix C."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .model import Floats

Interpolation = Literal["STEP", "LINEAR", "CUBICSPLINE"]


class Track(NamedTuple):
    """The keyframes of one animated property, such as a node's rotation."""

    times: Floats  # in seconds, ascending; a time below 0 counts as 0
    values: Floats  # keys x width; for a cubic spline, keys x 3 x width: in-tangent, value and out-tangent
    interpolation: Interpolation
    is_rotation: bool

    @property
    def keys(self) -> Floats:
        """The values at the keys, without any tangents."""
        return self.values[:, 1] if self.interpolation == "CUBICSPLINE" else self.values


class Keyframes:
    """Tracks that write to one array of numbers. Tracks of the same type are evaluated together."""

    def __init__(self, tracks: Iterable[tuple[Sequence[int], Track]], duration: float) -> None:
        """Each track comes with the indices of its components in that array. They all loop after `duration`."""
        self._duration = duration
        alike: dict[object, list[tuple[Sequence[int], Track]]] = {}
        for targets, track in tracks:
            alike.setdefault((track.interpolation, track.is_rotation, len(targets)), []).append((targets, track))
        self._groups = [
            (np.array([targets for targets, _ in members]).T.copy(), _Group([track for _, track in members], duration))
            for members in alike.values()
        ]

    def apply(self, time: float, numbers: Floats) -> None:
        """Writes each track's value at `time` into `numbers`, leaving quaternions unnormalised.

        The animation loops from time 0 on, and holds its first pose before that.
        """
        time = time % self._duration if time > 0 and self._duration > 0 else 0
        for targets, group in self._groups:
            numbers[targets] = group.at(time)


class _Group:
    """Tracks that have the same interpolation and width, and that are all rotations or all not."""

    def __init__(self, tracks: list[Track], duration: float) -> None:
        self._interpolation, self._is_rotation = tracks[0].interpolation, tracks[0].is_rotation
        self._times = np.maximum(np.concatenate([track.times for track in tracks], dtype=np.float64), 0)
        self._values = np.concatenate([track.values for track in tracks])
        counts = np.array([len(track.times) for track in tracks])
        self._last = np.cumsum(counts) - 1
        self._first = self._last - counts + 1
        # Laid end to end on one axis of time, the keys of all tracks are found by one search.
        self._shifts = np.arange(len(tracks)) * 2.0 ** np.ceil(np.log2(duration + 2))
        self._axis = self._times + np.repeat(self._shifts, counts)

    def at(self, time: float) -> Floats:
        """Returns the tracks' values at a time, with a row for each component and a column for each track."""
        before = np.clip(np.searchsorted(self._axis, time + self._shifts, "right") - 1, self._first, self._last)
        start = self._columns(before)
        if self._interpolation == "STEP":
            return start
        after = np.minimum(before + 1, self._last)
        end, began = self._columns(after), self._times.take(before)
        span = self._times.take(after) - began
        t = np.clip((time - began) / np.maximum(span, 1e-12), 0, 1)
        if self._interpolation == "CUBICSPLINE":
            eased = t * t * (3 - 2 * t)
            slopes = span * t * (t - 1) * ((t - 1) * start[2] + t * end[0])
            return np.asarray(start[1] + eased * (end[1] - start[1]) + slopes)
        return _slerp(start, end, t) if self._is_rotation else np.asarray(start + t * (end - start))

    def _columns(self, keys: NDArray[np.intp]) -> Floats:
        """Returns the values of keys along the last axis, as numpy is several times slower on short rows."""
        return np.ascontiguousarray(np.moveaxis(self._values.take(keys, axis=0), 0, -1), np.float64)


def _slerp(start: Floats, end: Floats, t: Floats) -> Floats:
    """Interpolates quaternions along the shorter arc. The division by the angle's sine is left to normalisation."""
    start, end = (each / np.maximum(np.sqrt((each * each).sum(axis=0)), 1e-30) for each in (start, end))
    cosine = (start * end).sum(axis=0)
    angle = np.maximum(np.arccos(np.minimum(np.abs(cosine), 1)), 1e-6)
    return np.asarray(np.sin((1 - t) * angle) * start + np.copysign(np.sin(t * angle), cosine) * end)
