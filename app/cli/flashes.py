"""Counts a finish's flashes, after the general flash threshold of WCAG 2.2, success criterion 2.3.1."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..engine import Engine
from ..graph.document import Document
from ..graph.frame import FRAMES_PER_SECOND
from ..media.color import LUMINANCE_WEIGHTS, srgb_to_linear
from ..media.plates import plate_from_array
from ..passes.pictures import picture_of

MOST_A_SECOND = 3

_SECONDS = 4
_PATCHES, _PATCH_SIZE = 6, (16, 9)  # a 36th of a screen is about the area that the threshold starts at
_LEAST_CHANGE, _DARKER_BELOW = 0.1, 0.8  # of relative luminance


def is_animated(document: Document) -> bool:
    entries = (document.nodes[node_id] for node_id in document.upstream(document.ids_of("output")))
    nodes = [entry.node for entry in entries if entry.node and not entry.bypass]
    return bool(document.ids_of("input")) and any(node.is_animated() or node.keyframes for node in nodes)


def flashes_a_second(document: Document, engine: Engine) -> float:
    """The worst second of any patch, over a still chart that runs from black to well past white."""
    greys = np.geomspace(0.01, 4, _PATCHES**2, dtype=np.float32).reshape(_PATCHES, _PATCHES)
    chart = plate_from_array(np.kron(greys, np.ones(_PATCH_SIZE[::-1], np.float32)))
    feed = picture_of(chart, engine.adapter.filters_float32)
    engine.load(document, engine.settings(size=feed.size, feeds={"color": feed}))
    luminances = []
    for number in range(_SECONDS * FRAMES_PER_SECOND):
        engine.draw(document.time + number / FRAMES_PER_SECOND, document.seed)
        light = srgb_to_linear(engine.read()[..., :3] / 255) @ LUMINANCE_WEIGHTS
        luminances.append(light.reshape(_PATCHES, _PATCH_SIZE[1], _PATCHES, _PATCH_SIZE[0]).mean(axis=(1, 3)).ravel())
    return max(_worst_second(patch) for patch in np.transpose(luminances).tolist())


def _worst_second(luminances: Sequence[float]) -> float:
    """A flash is a pair of opposing changes."""
    changes: list[int] = []
    low = high = luminances[0]
    rising = None
    for number, luminance in enumerate(luminances):
        low, high = min(low, luminance), max(high, luminance)
        rose = rising is not True and luminance - low >= _LEAST_CHANGE and low < _DARKER_BELOW
        fell = rising is not False and high - luminance >= _LEAST_CHANGE and luminance < _DARKER_BELOW
        if rose or fell:
            changes.append(number)
            rising, low, high = rose, luminance, luminance
    return (
        max((sum(start <= other < start + FRAMES_PER_SECOND for other in changes) for start in changes), default=0) / 2
    )
