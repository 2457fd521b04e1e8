"""Times two documents in turns, so that a change in the machine's speed affects both alike."""

from __future__ import annotations

from collections.abc import Iterable
from random import Random
from typing import NamedTuple

from ..gpu.timings import Timings
from ..graph.document.model import Document
from ..graph.nodes.keyframes import Track
from ..graph.nodes.node import Scaler
from ..graph.nodes.settings import Settings
from ..runtime.engine import Engine
from .comparison import Pair
from .measure import timed_frame


class Side(NamedTuple):
    """A document, and the engine that draws it."""

    engine: Engine
    document: Document


def timed_in_turns(a: Side, b: Side, settings: Settings, numbers: Iterable[int]) -> list[Pair]:
    """Draws the frames of `bench` that have these numbers on both sides.

    Each side goes first in one of every two pairs, by lot, as a fixed order could fall into step with other work.
    """
    pairs, lot, step = [], Random(0), 1
    for turn, number in enumerate(numbers):
        step = -step if turn % 2 else lot.choice((-1, 1))
        timed: list[Timings | None] = [timed_frame(*side, settings, number) for side in (a, b)[::step]]
        first, second = timed[::step]
        if first and second:
            pairs.append((first, second))
    return pairs


def at_fixed_scale(document: Document) -> Document:
    """Returns the document with dynamic resolution held at its highest scale, or itself if it has none.

    A scale that follows the frame time would hide any change in cost, and make no two runs draw the same picture.
    """
    for node_id, entry in document.nodes.items():
        node = entry.node
        if isinstance(node, Scaler) and not entry.bypass and (node.budget or "budget" in node.keyframes):
            document = document.with_track(node_id, "budget", Track()).with_values(node_id, budget=0.0)
    return document
