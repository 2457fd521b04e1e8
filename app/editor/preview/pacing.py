"""Decides when the next frame may be requested: once for each refresh of the display, with a few in flight."""

from __future__ import annotations

import math

_DEFAULT_REFRESH_RATE = 60.0
_MOST_IN_FLIGHT = 3  # one being encoded, one on the GPU and one being copied
_QUEUE_SECONDS = 0.04  # an edit waits behind at most this much work of earlier frames


class Pacer:
    """Paces requests to the display's refresh rate, and limits how many are in flight so that edits show soon."""

    def __init__(self) -> None:
        self.refresh_rate = _DEFAULT_REFRESH_RATE  # of the display that shows the picture, in Hz
        self.frame_seconds = math.inf  # how long the GPU takes for a frame; infinite keeps frames one at a time
        self._due_at = -math.inf

    @property
    def most_in_flight(self) -> int:
        return min(1 + int(_QUEUE_SECONDS / max(self.frame_seconds, 1e-6)), _MOST_IN_FLIGHT)

    def is_due(self, now: float) -> bool:
        return now >= self._due_at

    def sent(self, now: float) -> None:
        """Notes a request. One that was late by up to a refresh does not delay the next, which keeps the rate."""
        period = 1 / (self.refresh_rate if self.refresh_rate >= 1 else _DEFAULT_REFRESH_RATE)
        self._due_at = max(self._due_at + period, now)
