"""Partial frames: works out where each pass's result differs from the last frame's, and has it redraw only there.

A confined node changes nothing outside its bounds, so a change to it is within its bounds in this frame and the last.
A per-pixel step carries its source's changed rectangles on, and one that gathers grows them. Any other change is one
to the whole texture. The texels that are left are thus the very ones that a full frame would write again.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from itertools import combinations
from typing import NamedTuple

from ..graph.compiler.aliasing import Place
from ..graph.compiler.evaluation import GraphFrame
from ..graph.compiler.plan import FrameBytes, PartialPass, Plan
from ..graph.nodes.node import PixelNode
from ..graph.nodes.redrawing import MOST_RECTS, Rect, Texels, grown, stacked
from ..graph.nodes.resources import FrameData, Stored
from ..graph.nodes.sizes import Size
from ..graph.nodes.work import Groups
from .schedule import Schedule

_MARGIN = 2  # texels around each rectangle, for jitter, bilinear filtering and the rounding of reduced sizes


class _Drawn(NamedTuple):
    """What a frame was drawn from."""

    frame: GraphFrame
    values: FrameBytes
    stamps: Sequence[int]


class Redraws(NamedTuple):
    """How the passes that redraw only a part of their textures differ, in one frame, from those that redraw all."""

    values: dict[FrameData, bytes]  # their rectangles, for their shaders
    groups: dict[int, Groups]  # their dispatches, by the index of the pass
    skipped: set[int]  # those with nothing to redraw


class _Watched:
    """A partial pass, with what every frame needs to know of it worked out once."""

    def __init__(self, partial: PartialPass, plan: Plan, schedule: Schedule) -> None:
        self.partial, self.step = partial, plan.passes[partial.index]
        self.workgroup = self.step.shader.workgroup
        self.data = self.step.frame_data
        self.reads = [(item, write) for item in self.step.reads for write in schedule.writes_to(item)]
        (self.write,) = schedule.writes_to(partial.target)
        owner = plan.aliases[partial.target]
        self.place = Place.of(owner, 0)
        earlier = enumerate(plan.passes[: partial.index])
        self.borrowers = {index for index, step in earlier if any(plan.aliases[item] == owner for item in step.writes)}


class PartialFrames:
    """Compares each frame of a plan with the one before, for the passes that can redraw a part of their textures."""

    def __init__(self, plan: Plan, schedule: Schedule) -> None:
        self.share = 1.0  # of the result's pixels, those that the last frame redrew; 1 unless it was partial
        self._plan = plan
        self._watched = [_Watched(partial, plan, schedule) for partial in plan.partial]
        self._last: _Drawn | None = None

    def intact(self, contents: dict[Place, int]) -> set[int]:
        """The indices of the passes whose textures still hold the last frame's result. Ask before the schedule."""
        stamps = self._last.stamps if self._last else None
        return {
            each.partial.index for each in self._watched if stamps and contents.get(each.place) == stamps[each.write]
        }

    def advance(
        self,
        frame: GraphFrame | None,
        values: FrameBytes,
        stamps: Sequence[int],
        running: Sequence[int],
        intact: Collection[int],
    ) -> Redraws:
        """Returns which of the `running` passes redraw only a part, and remembers this frame for the next.

        Without a `frame`, every pass redraws its whole texture, now and in the next frame.
        """
        last, now = self._last, _Drawn(frame, values, stamps) if frame else None
        self._last, self.share, redraws = now, 1, Redraws({}, {}, set())
        if not (last and now and frame):
            return redraws
        changed: dict[Stored, list[Rect]] = {}  # a texture that is left out may have changed anywhere
        for each in self._watched:
            index, target = each.partial.index, each.partial.target
            if (rects := _changed_rects(each, last, now, changed)) is None:
                continue
            changed[target] = rects
            if index not in intact or index not in running or not each.borrowers.isdisjoint(running):
                continue
            size = target.extent.at(frame.viewport) if each.step.scaled else target.size
            covered = _covering(rects, size, each.workgroup)
            share = sum(map(_area, covered)) / (size[0] * size[1])
            if share >= 1:
                continue
            if covered:
                redraws.values[each.partial.block], redraws.groups[index] = stacked(covered, each.workgroup)
            else:
                redraws.skipped.add(index)
            self.share = share if target == self._plan.result else self.share
        return redraws


def _changed_rects(
    watched: _Watched, last: _Drawn, now: _Drawn, changed: dict[Stored, list[Rect]]
) -> list[Rect] | None:
    """The rectangles outside which a pass's result is the same as in the last frame, or None if there are none such."""
    partial, rects = watched.partial, list[Rect]()
    if not (now.stamps[watched.write] and last.stamps[watched.write]):
        return None  # the pass is idle in one of the frames
    causes = {item.node for item in watched.data if now.values[item] != last.values[item]}
    if not causes <= partial.confined.keys():
        return None
    for item in (item for item, write in watched.reads if now.stamps[write] != last.stamps[write]):
        if item == partial.source and item in changed and (radius := _gather_radius(partial, now.frame)) is not None:
            rects += (grown(rect, radius / now.frame.aspect, radius) for rect in changed[item])
        elif item != partial.source and item in partial.internal:
            causes.add(partial.internal[item].node_id)
        else:
            return None
    for node_id in sorted(causes):
        bounds = (each.frame.seen_by(node_id).once(partial.confined[node_id].bounds) for each in (last, now))
        rects += (rect for rect in dict.fromkeys(bounds) if rect)
    return rects


def _gather_radius(partial: PartialPass, frame: GraphFrame) -> float | None:
    """How far from a pixel a pass reads its source, as a fraction of the picture's height, or None for anywhere."""
    node = frame.nodes[partial.gatherer] if partial.gatherer else None
    if node is None or not node.applies(frame.seen_by(partial.gatherer or "")):
        return 0
    radius = node.gather_radius() if isinstance(node, PixelNode) else None
    return None if radius is None else radius / 1080 + _MARGIN / frame.viewport[1]


def _covering(rects: Sequence[Rect], size: Size, workgroup: Size) -> list[Texels]:
    """At most `MOST_RECTS` rectangles of whole workgroups that cover those parts of these that are in a texture."""
    covering: list[Texels] = []
    for rect in rects:
        (left, right), (top, bottom) = (
            _span(rect[axis], rect[axis + 2], size[axis], workgroup[axis]) for axis in (0, 1)
        )
        if left < right and top < bottom:
            covering.append((left, top, right, bottom))
    while len(covering) > 1:
        first, second = min(combinations(covering, 2), key=lambda pair: _waste(*pair))
        if len(covering) <= MOST_RECTS and _waste(first, second) > 0:
            break
        covering.remove(first)
        covering.remove(second)
        covering.append(_union(first, second))
    return covering


def _span(low: float, high: float, side: int, step: int) -> tuple[int, int]:
    """Turns fractions of a side into texels, out to whole steps. It is empty if they lie outside the side."""
    start, end = max(low * side - _MARGIN, 0), min(high * side + _MARGIN, side)
    return (step * math.floor(start / step), step * math.ceil(end / step)) if start < end else (0, 0)


def _waste(first: Texels, second: Texels) -> int:
    """How many more texels are drawn if two rectangles are joined."""
    return _area(_union(first, second)) - _area(first) - _area(second)


def _union(first: Texels, second: Texels) -> Texels:
    return min(first[0], second[0]), min(first[1], second[1]), max(first[2], second[2]), max(first[3], second[3])


def _area(rect: Texels) -> int:
    return (rect[2] - rect[0]) * (rect[3] - rect[1])
