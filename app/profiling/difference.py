"""Measures how two presets differ in GPU time and in their picture, for `frameloom diff`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ..errors import FrameloomError, warn
from ..gpu.device import Device
from ..gpu.timings import why_missing
from ..graph.document.model import Document
from ..graph.nodes.params import Param
from ..graph.nodes.settings import Settings
from ..graph.nodes.sizes import Size
from ..progress import counted
from ..runtime.engine import DEFAULT_SIZE, Engine
from ..runtime.source import source_size
from .budgets import require_timestamps
from .comparison import FEWEST_PAIRS_TO_JUDGE, Changed, CostChange, Pair, changes_between, cost_changes
from .flip import Errors, Pixels, error_map, heat_map, why_no_flip
from .interleaving import Side, at_fixed_scale, timed_in_turns

PAIRS = Param("int", 100, "The frames of each side to time.", range=(1, 100_000))

Verdict = Literal["slower", "faster", "same"]

_PAIRS_ON_CPU = 32
_WARM_UP, _WARM_UP_ON_CPU = 15, 2  # pairs of frames
_FURTHER_RUNS, _WIDEST_INTERVAL = 3, 0.08
_CAPTION_LINES = 28  # a caption's letters are as tall as if this many lines filled a picture


@dataclass(frozen=True)
class Difference:
    """How preset B differs from preset A."""

    adapter: str
    frames: int  # how many of each were timed
    total: CostChange
    passes: list[CostChange]
    changes: list[Changed]
    pictures: tuple[Pixels, Pixels]  # A's and B's, settled
    errors: Errors | None  # the FLIP error of each pixel; None where FLIP is not installed

    @property
    def size(self) -> Size:
        return self.pictures[0].shape[1], self.pictures[0].shape[0]

    @property
    def flip(self) -> float | None:
        """The mean FLIP error."""
        return None if self.errors is None else float(self.errors.mean(dtype=np.float64))

    def is_surely_slower_by(self, percent: float) -> bool:
        """Whether B is slower, and the whole confidence interval of its change lies above `percent`."""
        interval = self.total.interval
        return verdict_of(self.total) == "slower" and interval is not None and 100 * interval[0] > percent

    def summary(self) -> dict[str, Any]:
        """Returns everything but the pictures, ready for JSON."""

        def described(change: CostChange) -> dict[str, Any]:
            interval = change.interval and [100 * end for end in change.interval]
            return {"a_ms": change.a, "b_ms": change.b, "verdict": verdict_of(change), "interval_percent": interval}

        return {
            "adapter": self.adapter,
            "size": list(self.size),
            "frames": self.frames,
            **described(self.total),
            "flip": self.flip,
            "passes": [{"name": step.name, "nodes": list(step.nodes), **described(step)} for step in self.passes],
            "changes": [change._asdict() for change in self.changes],
        }

    def sheet(self) -> Pixels:
        """Returns A, B and the error map side by side, each over a caption."""
        (width, height), times = self.size, (self.total.a or 0, self.total.b or 0)
        parts = {f"A: {times[0]:.2f} ms": self.pictures[0]}
        parts[f"B: {times[1]:.2f} ms, {verdict_of(self.total)}"] = self.pictures[1]
        if self.errors is not None:
            parts[f"FLIP: {self.flip:.4f}"] = heat_map(self.errors)
        letters = max(height // _CAPTION_LINES, 10)
        sheet, font = Image.new("RGBA", (len(parts) * width, height + 2 * letters)), ImageFont.load_default(letters)
        for index, (caption, picture) in enumerate(parts.items()):
            strip = Image.new("RGBA", (width, 2 * letters), "#17181b")  # of its own, to clip a long caption
            ImageDraw.Draw(strip).text((letters // 2, letters // 3), caption, "#e2e4e8", font)
            sheet.paste(strip, (index * width, height))
            sheet.paste(Image.fromarray(picture), (index * width, 0))
        return np.asarray(sheet)


def verdict_of(change: CostChange) -> Verdict:
    return "same" if change.within_noise else "slower" if change.ms > 0 else "faster"


def measure_difference(
    a: Document, b: Document, device: Device, size: Size | None = None, frames: int | None = None
) -> Difference:
    """Times `frames` of each document in turns, and compares their settled pictures.

    Both are drawn at `size`, which by default is that of a plate. Without `frames`, noise makes it time more.
    """
    first = Engine(device)
    require_timestamps(first, "two presets cannot be compared")
    sides = Side(first, _fixed(a)), Side(Engine(device, beside=first), _fixed(b))
    settings = first.settings(size=size or _size_of(a, b, first.settings()))
    warm_up, count = (_WARM_UP_ON_CPU, _PAIRS_ON_CPU) if first.adapter.is_cpu else (_WARM_UP, PAIRS.default)
    count = frames or count
    if count < FEWEST_PAIRS_TO_JUDGE:
        warn(f"{count} frames are too few to tell any change from noise. That takes {FEWEST_PAIRS_TO_JUDGE} or more.")
    try:
        pictures = _settled(sides[0], settings), _settled(sides[1], settings)
        timed_in_turns(*sides, settings, [0] * warm_up)
        pairs = timed_in_turns(*sides, settings, counted("Timing both presets", range(count), count))
        for _ in range(0 if frames else _FURTHER_RUNS):
            if _is_precise(pairs):
                break
            pairs += timed_in_turns(*sides, settings, counted("Timing again, as it is noisy", range(count), count))
    finally:
        for side in sides:
            side.engine.close_files()
    if not (costs := cost_changes(pairs, fewest=1)):
        why = why_missing(frame for pair in pairs for frame in pair)
        raise FrameloomError(f"the two presets cannot be compared, as {why}.")
    if why := why_no_flip():
        warn(f"only the times are compared. {why}")
    errors = None if why else error_map(*pictures)
    return Difference(first.adapter.name, len(pairs), costs[0], costs[1:], [*changes_between(a, b)], pictures, errors)


def _is_precise(pairs: list[Pair]) -> bool:
    """Whether the confidence interval is narrow. Stopping by the verdict would favour a false one."""
    low, high = next((total.interval for total in cost_changes(pairs)), None) or (0, 0)
    return (1 + high) / (1 + low) - 1 <= _WIDEST_INTERVAL


def _fixed(document: Document) -> Document:
    if (fixed := at_fixed_scale(document)) is not document:
        warn(f"{document.origin}: dynamic resolution is held at its highest scale, as it would hide a change in cost.")
    return fixed


def _size_of(a: Document, b: Document, settings: Settings) -> Size:
    sizes = [size for document in (a, b) if (size := source_size(document, settings))]
    if len(set(sizes)) > 1:
        warn("the two plates differ in size, so both are drawn at A's, {}x{}.".format(*sizes[0]))
    return sizes[0] if sizes else DEFAULT_SIZE


def _settled(side: Side, settings: Settings) -> Pixels:
    side.engine.load(side.document, settings)
    side.engine.settle(side.document.time, side.document.seed)
    return side.engine.read()
