"""Draws a document with a set of changes, to measure its time and its image error against the unchanged one."""

from __future__ import annotations

import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from statistics import median

import numpy as np

from ...errors import FrameloomError, FrameloomWarning
from ...gpu.timings import Timings, why_missing
from ...graph.compiler.resolve import resolve
from ...graph.document.model import Document
from ...graph.nodes.contracts.scene import SCENE, SceneAssets
from ...graph.nodes.settings import Settings
from ...progress import counted
from ...runtime.engine import Engine
from ...runtime.schedule import identity_of
from ...runtime.source import rate_of, timeline_of
from ...runtime.temporal import HistoryDependencies
from ..comparison import LEAST_SHARE, CostChange, Pair, cost_changes
from ..flip import Errors, Pixels, TileSample
from ..interleaving import Side, at_fixed_scale, timed_in_turns
from ..measure import default_frames
from .model import Cost, Work
from .options import Changes, is_structural, with_changes


@dataclass(frozen=True)
class _Effort:
    """How much is drawn for one trial."""

    runs: int  # the runs of frames that are timed, spread over those that `check` times
    pairs: int  # the timed frames in a run, after one that is not
    moments: int  # the moments along the camera's path at which pictures are compared
    lead_in: int  # the frames that lead up to each, so that temporal passes have a moving history


_ON_GPU, _ON_CPU = _Effort(runs=3, pairs=4, moments=4, lead_in=14), _Effort(runs=1, pairs=5, moments=2, lead_in=3)
_TILES = 256  # in all the moments together
_PATH_SECONDS = 20  # for what moves without saying for how long
# A change in a work's time is real if this share of the pairs shows it, and it is over twice their median deviation.
_AGREEING = 0.8


class Trials:
    """Measures sets of changes to one document. The `engine` draws it unchanged, and a second one with the changes."""

    def __init__(self, engine: Engine, document: Document, settings: Settings) -> None:
        self._effort = _ON_CPU if engine.adapter.is_cpu else _ON_GPU
        self._unchanged, self._settings = Side(engine, at_fixed_scale(document)), settings
        self._engine = Engine(engine.device, beside=engine)
        self._pairs: dict[Changes, list[Pair]] = {}
        self._frame_seconds = float(1 / rate_of(document, settings))
        self.moments = self._choose_moments()
        self._samples = [TileSample(settings.size, _TILES // len(self.moments), n) for n in range(len(self.moments))]
        self._references = self._tiles(self._unchanged)
        self._unchanged_work = self._work_of(self._unchanged)
        self._known_warnings = set(engine.plan.hints.warnings)
        self.warnings: dict[str, Changes] = {}  # those that only changes brought about, each with the first to do so

    def cost(self, changes: Changes) -> Cost:
        """Times the changed document in turns with the unchanged one.

        Changes that leave the GPU's work as it is, such as to the lights of a scene with none, need no timing.
        """
        with self._trying(changes) as side:
            if is_structural(side.document, changes) and self._work_of(side) == self._unchanged_work:
                return Cost(1, {})
            self._pairs[changes] = self._timed(side)
        return cost_of(self._pairs[changes])

    def errors(self, changes: Changes) -> Errors:
        """Returns each sampled tile's part of the mean FLIP error over all the moments."""
        with self._trying(changes) as side:
            tiles = zip(self._samples, self._references, self._tiles(side), strict=True)
        return np.concatenate([sample.errors(*both) for sample, *both in tiles]) / np.float32(len(self.moments))

    def passes(self, changes: Changes) -> list[CostChange]:
        """Returns each pass's time without and with a set of changes."""
        if changes not in self._pairs:
            with self._trying(changes) as side:
                self._pairs[changes] = self._timed(side)
        return cost_changes(self._pairs[changes], fewest=1)[1:]

    def close_files(self) -> None:
        self._engine.close_files()

    @contextmanager
    def _trying(self, changes: Changes) -> Iterator[Side]:
        """Yields the changed side, loaded. Its warnings are only noted, as these changes may not be the ones chosen."""
        side = Side(self._engine, with_changes(self._unchanged.document, changes))
        with warnings.catch_warnings(action="ignore", category=FrameloomWarning):
            side.engine.load(side.document, self._settings)
            yield side
        for warning in side.engine.plan.hints.warnings:
            if warning not in self._known_warnings:
                self.warnings.setdefault(warning, changes)

    def _work_of(self, side: Side) -> list[object]:
        """The identities of a loaded side's passes, and the uniforms that they would get."""
        plan, time = side.engine.plan, side.document.time
        frame = plan.frame(resolve(side.document, self._settings).at(time).nodes, time)
        return [*map(identity_of, plan.passes), *HistoryDependencies(plan).packed(frame).values()]

    def _timed(self, side: Side) -> list[Pair]:
        effort, pairs = self._effort, []
        for start in np.linspace(0, default_frames(side.engine) - effort.pairs - 1, effort.runs, dtype=int).tolist():
            numbers = range(start, start + effort.pairs + 1)
            pairs += timed_in_turns(self._unchanged, side, self._settings, counted("Timing", numbers, len(numbers)))[1:]
        if not (measured := [(a, b) for a, b in pairs if not (a.why_missing or b.why_missing)]):
            raise FrameloomError(f"it cannot be timed, as {why_missing(frame for pair in pairs for frame in pair)}.")
        return measured

    def _choose_moments(self) -> list[float]:
        """Spreads times over the scene's animation, the clip and the keyframes. A still picture needs only one."""
        engine, document = self._unchanged
        engine.load(document, self._settings)
        scenes = [scene.info_as(SceneAssets).scene.duration for scene in engine.plan.hints.values_of(SCENE)]
        clip = timeline_of(document, self._settings)
        ends = [*scenes, *document.key_times(), *([clip.clock.time_of(clip.frames[-1])] if clip else [])]
        seconds = max(ends, default=0) - document.time
        engine.settle(document.time, document.seed)
        if seconds <= 0 and not engine.would_draw(document.time + 10 * self._frame_seconds, document.seed):
            return [document.time]
        count, seconds = self._effort.moments, seconds if seconds > 0 else _PATH_SECONDS
        return [document.time + seconds * (index + 0.5) / count for index in range(count)]

    def _tiles(self, side: Side) -> list[Pixels]:
        """Draws each moment as a product would reach it, in motion, and returns its sampled tiles."""
        (engine, document), tiles = side, []
        engine.load(document, self._settings)
        for moment, sample in counted("Drawing", zip(self.moments, self._samples, strict=True), len(self.moments)):
            if len(self.moments) == 1:
                engine.settle(moment, document.seed)
            else:
                engine.last_frame = None  # a cut, so that no picture depends on what was drawn before
                for before in range(self._effort.lead_in, -1, -1):
                    engine.draw(moment - before * self._frame_seconds, document.seed, everything=True)
            tiles.append(sample.cut(engine.read()))
        return tiles


def cost_of(pairs: Sequence[Pair]) -> Cost:
    """Sums up frames that were timed in turns. Only ratios within a pair are used, so the GPU's speed drops out."""
    shares = [[_by_work(frame, a.gpu_ms or 1) for frame in (a, b)] for a, b in pairs]
    works = {}
    for work in dict.fromkeys(work for pair in shares for frame in pair for work in frame):
        times = [(a.get(work, 0), b.get(work, 0)) for a, b in shares]
        before = median(a for a, _ in times)
        after = before * median(b / a for a, b in times if a) if before else median(b for _, b in times)
        agreeing = sum((b < a) == (after < before) for a, b in times) >= _AGREEING * len(times)
        noise = (
            max(2 * median(abs(before * b / a - after) for a, b in times if a), LEAST_SHARE * before) if before else 0
        )
        works[work] = before, after if agreeing and abs(after - before) > noise else before
    return Cost(median((b.gpu_ms or 0) / (a.gpu_ms or 1) for a, b in pairs), works)


def _by_work(frame: Timings, unit_ms: float) -> dict[Work, float]:
    times: dict[Work, float] = defaultdict(float)
    for step in frame.passes:
        times[step.nodes] += (step.ms or 0) / unit_ms
    return times
