"""Dynamic resolution: chooses each frame's scale from the GPU times of earlier frames."""

from __future__ import annotations

import math
from collections.abc import Mapping
from statistics import median

from ..gpu.timings import Timings
from ..graph.compiler.plan import Plan
from ..graph.nodes.node import Node, Scaler

_STEPS = 64  # the scale is rounded down to a multiple of 1 / _STEPS
_FRAMES_PER_DECISION = 3
_TARGET, _DEAD_BAND_START = 0.92, 0.8  # shares of the budget; the scale holds from the second up to 1
_FASTEST_RISE = 1.1  # the largest factor by which one decision raises the scale
_MISSES_TO_WARN = 4  # decisions in a row; fewer may be a hitch
_PASSES_NAMED = 3


class ResolutionController:
    """Steers the scale so that a frame's GPU time stays within a budget, assuming that cost follows pixel count."""

    def __init__(self) -> None:
        self._scale = 1.0
        self._next_to_count = 0  # the first frame at the present scale whose time is not in `_frames`
        self._frames: tuple[Timings, ...] = ()
        self._misses = 0  # decisions in a row that found the frame over budget at the least scale
        self._missed: tuple[Timings, tuple[float, ...]] | None = None  # the last such frame, and the `_limits_of` then
        self._warning: tuple[object, str] = None, ""  # what the last warning was about, and its text

    def scale_for(self, node: Scaler, latest: Timings | None, frame: int, whole: int) -> float:
        """Returns the scale for the submit numbered `frame`, given the `latest` timings that have arrived.

        `whole` is the number of passes in the plan. A frame that ran no more than half of them is ignored, as it says
        nothing about the cost of a full one.
        """
        if not node.budget:
            self._scale, self._frames, self._misses = node.scale, (), 0
        elif latest and latest.gpu_ms and latest.frame >= self._next_to_count and 2 * len(latest.passes) > whole:
            # At full speed, or a lower scale would leave the GPU idler, and so slower, and so lower the scale again.
            self._frames += (latest.at_full_speed(),)
            self._next_to_count = latest.frame + 1
        if len(self._frames) >= _FRAMES_PER_DECISION:
            self._decide(node, frame)
        self._scale = min(max(self._scale, node.least), node.scale)
        return self._scale

    def warnings(self, plan: Plan, nodes: Mapping[str, Node]) -> tuple[str, ...]:
        """Returns what stands in the way while even the least scale misses the budget, and otherwise nothing.

        The text stays the same until the budget, the least scale or the plan changes, so that it is issued only once.
        """
        node = nodes.get(plan.scaler or "")
        if self._misses < _MISSES_TO_WARN or not (isinstance(node, Scaler) and self._missed):
            return ()
        timings, limits = self._missed
        if limits != _limits_of(node) or any(name not in nodes for step in timings.passes for name in step.nodes):
            return ()  # an edit since then may have mended it
        if (about := (limits, plan.size, [step.name for step in plan.passes])) != self._warning[0]:
            self._warning = about, _why_missed(node, plan, timings)
        return (self._warning[1],)

    def _decide(self, node: Scaler, frame: int) -> None:
        ms = median(each.gpu_ms or 0 for each in self._frames)
        typical, self._frames = next(each for each in self._frames if each.gpu_ms == ms), ()
        used = ms / node.budget
        self._misses = self._misses + 1 if used > 1 and self._scale <= node.least else 0
        self._missed = (typical, _limits_of(node)) if self._misses else None
        if not _DEAD_BAND_START <= used <= 1:
            wanted = self._scale * min(math.sqrt(_TARGET / used), _FASTEST_RISE)
            self._scale, self._next_to_count = math.floor(wanted * _STEPS) / _STEPS, frame


def _limits_of(node: Scaler) -> tuple[float, ...]:
    """The budget, and the least scale that it can force."""
    return node.budget, min(node.least, node.scale)


def _why_missed(node: Scaler, plan: Plan, timings: Timings) -> str:
    """Says which passes keep a frame that was drawn at the least scale over its budget."""
    scaled = {step.name for step in plan.passes if step.scaled}
    fixed = sorted((step for step in timings.passes if step.name not in scaled), key=lambda step: -(step.ms or 0))
    fixed_ms, (budget, least) = sum(step.ms or 0 for step in fixed), _limits_of(node)
    named = ", ".join(f"{step.name} ({step.ms or 0:.2f})" for step in fixed[:_PASSES_NAMED])
    lowest = (node.params["least"].range or (0, 1))[0] if "least" in node.params else least
    rest = (timings.gpu_ms or 0) - fixed_ms
    advice = (
        f"Lower {plan.scaler}.least, or make the passes cheaper with frameloom fit."
        if fixed_ms + rest * (lowest / least) ** 2 < budget
        else "No scale is low enough; frameloom fit can make the passes cheaper."
    )
    return (
        f"{plan.scaler}: the frame takes {timings.gpu_ms:.2f} ms at the least scale, {least:.0%}, which is over the "
        f"budget of {budget:g} ms. Passes that do not shrink with the scale take {fixed_ms:.2f} ms, above all {named}. "
        f"{advice}"
    )
