"""Detects flashing in a finish, following the general flash threshold of WCAG 2.2, success criterion 2.3.1."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..graph.document.model import Document
from ..graph.formats.frames import frame_ids
from ..graph.nodes.frame import FRAMES_PER_SECOND
from ..graph.nodes.textures import plate_texture
from ..graph.nodes.traits import Role
from ..media.color import LUMINANCE_WEIGHTS, srgb_to_linear
from ..media.plate import plate_from_array
from ..runtime.engine import Engine

MOST_A_SECOND = 3  # the flashes that WCAG allows in any one second

_SECONDS, _AROUND_A_KEY = 4, 1.5  # seconds played after the preset's time, and on each side of a keyframe
_PATCHES, _PATCH_SIZE = 6, (16, 9)  # a 6x6 grid: a 36th of a screen is about the least area that WCAG counts
_MIN_CHANGE, _DARKER_BELOW = 0.1, 0.8  # a flash's least change of relative luminance, and its darker state's limit
_LINEAR = srgb_to_linear(np.arange(256) / 255)  # for each 8-bit value


def is_animated(document: Document) -> bool:
    """Returns whether the document has a finish and changes with time, and so needs the flash check."""
    return bool(document.ids_of(Role.INPUT)) and document.is_animated()


def worst_flashing(document: Document, engine: Engine) -> tuple[float, float]:
    """Returns the highest number of flashes a second in any patch, and the time at which the limit is first exceeded.

    The finish is played over a still chart of grey patches, which run from near black to well above white.
    """
    greys = np.geomspace(0.01, 4, _PATCHES**2, dtype=np.float32).reshape(_PATCHES, _PATCHES)
    chart = plate_from_array(np.kron(greys, np.ones(_PATCH_SIZE[::-1], np.float32)))
    feed = plate_texture(chart, engine.adapter.filters_float32)
    engine.load(document, engine.settings(size=feed.size, feeds={"color": feed}))

    def patches_at(time: float) -> NDArray[np.float64]:
        engine.draw(time, document.seed)
        light = _LINEAR[engine.read()[..., :3]] @ LUMINANCE_WEIGHTS
        return np.ravel(light.reshape(_PATCHES, _PATCH_SIZE[1], _PATCHES, _PATCH_SIZE[0]).mean(axis=(1, 3)))

    seconds = []
    for start, end in _intervals(document):
        times = (start + np.arange(round((end - start) * FRAMES_PER_SECOND)) / FRAMES_PER_SECOND).tolist()
        for patch in np.transpose([patches_at(time) for time in times]).tolist():
            seconds += [(rate, times[frame]) for rate, frame in _flashes_from_each_change(patch)]
    onset = min((time for rate, time in seconds if rate > MOST_A_SECOND), default=document.time)
    return max((rate for rate, _ in seconds), default=0), onset


def _intervals(document: Document) -> list[tuple[float, float]]:
    """Returns the time intervals to play, merged: one after the preset's time, and one around each keyframe.

    The time between keyframes is skipped, as values change only gradually there.
    """
    keys = document.key_times(document.upstream(document.ids_of(Role.OUTPUT)) - frame_ids(document))
    around = [(max(key - _AROUND_A_KEY, min(key, 0)), key + _AROUND_A_KEY) for key in keys]
    intervals: list[tuple[float, float]] = []
    for start, end in sorted([(document.time, document.time + _SECONDS), *around]):
        if intervals and start <= intervals[-1][1]:
            start, earlier_end = intervals.pop()
            end = max(end, earlier_end)
        intervals.append((start, end))
    return intervals


def _flashes_from_each_change(luminances: Sequence[float]) -> list[tuple[float, int]]:
    """For each change of luminance, returns the number of flashes in the second that starts there, and its frame.

    A flash is a pair of opposing changes.
    """
    changes: list[int] = []
    low = high = luminances[0]
    rising = None
    for number, luminance in enumerate(luminances):
        low, high = min(low, luminance), max(high, luminance)
        rose = rising is not True and luminance - low >= _MIN_CHANGE and low < _DARKER_BELOW
        fell = rising is not False and high - luminance >= _MIN_CHANGE and luminance < _DARKER_BELOW
        if rose or fell:
            changes.append(number)
            rising, low, high = rose, luminance, luminance
    return [((bisect_left(changes, at + FRAMES_PER_SECOND) - index) / 2, at) for index, at in enumerate(changes)]
