"""Chooses how far the viewport's resolution drops while the scene moves on a slow adapter."""

from __future__ import annotations

import math

_FRAME_SECONDS = 0.04  # the frame time that the resolution is reduced to reach
_MAX_DIVISOR = 4
_MARGIN = 1.25  # a time within this factor of another counts as the same, since each change costs a compile
_FIRST_RETRY_SECONDS, _RETRY_BACKOFF = 1.0, 4
_STEADY_SECONDS = 5  # a resolution that has lasted this long was no failed retry


class MovingResolution:
    """Steers `divisor` by the times of the frames that draw the scene, both at rest and while it moves.

    Every decision rests on two frames in a row at one resolution. So neither one slow frame counts, such as a compile,
    nor the first frame after a change of resolution.
    """

    def __init__(self, frame_seconds: float = _FRAME_SECONDS) -> None:
        self.divisor = 1  # each side of a moving picture is divided by this
        self._frame_seconds = frame_seconds
        self._previous = 0, False, 0.0  # the last frame's divisor, whether it moved, and its seconds
        self._seconds_at_rest = 0.0
        self._changed_at = -math.inf
        self._retry_seconds = _FIRST_RETRY_SECONDS

    def record(self, divisor: int, is_moving: bool, seconds: float, now: float) -> None:
        """Takes note of the time of a frame that was drawn with this divisor."""
        previous, self._previous = self._previous, (divisor, is_moving, seconds)
        if previous[:2] != (divisor, is_moving):
            return
        least, most = sorted((previous[2], seconds))
        if not is_moving:
            if not self._seconds_at_rest / _MARGIN <= least <= self._seconds_at_rest * _MARGIN:
                self._seconds_at_rest, self._retry_seconds = least, _FIRST_RETRY_SECONDS
                self.divisor, self._changed_at = self._divisor_for(least), -math.inf
        elif divisor == self.divisor:
            self._steer(least, most, now)

    def _steer(self, least: float, most: float, now: float) -> None:
        divisor, lasted = self.divisor, now - self._changed_at
        if least > _MARGIN * self._frame_seconds:
            wanted = self._divisor_for(least * divisor**2)
        else:
            # Time grows at most as the pixels do, so this resolution is sure to fit. A finer one may fit too, where
            # much of the time is the same at any size, so it is tried now and then if it fitted at rest.
            wanted = min(self._divisor_for(_MARGIN * most * divisor**2), divisor)
            may_retry = divisor > self._divisor_for(self._seconds_at_rest) and _MARGIN * most < self._frame_seconds
            if wanted == divisor and may_retry and lasted > self._retry_seconds:
                wanted = divisor - 1
        if wanted > divisor:
            has_failed = lasted < _STEADY_SECONDS
            self._retry_seconds = self._retry_seconds * _RETRY_BACKOFF if has_failed else _FIRST_RETRY_SECONDS
        if wanted != divisor:
            self.divisor, self._changed_at = wanted, now

    def _divisor_for(self, full_seconds: float) -> int:
        """The divisor that brings a frame of this time at full resolution within the limit, by its pixel count."""
        return min(max(math.ceil(math.sqrt(full_seconds / self._frame_seconds)), 1), _MAX_DIVISOR)
