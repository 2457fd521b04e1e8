"""Tests `fit` against lowering the resolution alone, and `diff` against no change and against a planted one.

python benchmarks/budgets.py fit [--size 3840x2160] [--scenes room town] [--share 0.7]
python benchmarks/budgets.py diff [--size 1920x1080] [--runs 20] [--preset standard] [--plate FILE]
"""

from __future__ import annotations

import argparse
import math
import tempfile
from collections import Counter
from pathlib import Path
from time import perf_counter

import numpy as np

import frameloom
from frameloom.cli.main import main as run_command
from frameloom.gpu.device import describe, open_device
from frameloom.graph.document.model import Budget, Document
from frameloom.graph.formats import presets
from frameloom.graph.formats.preset_file import parse_size
from frameloom.profiling.budgets import measure_limits
from frameloom.profiling.flip import TileSample
from frameloom.runtime.engine import Engine

Size = tuple[int, int]

# The error is judged at other times than `fit` looks at, on other tiles, and after a longer run of frames.
MOMENTS = 1.0, 4.9, 9.1, 13.9, 18.6
TILES, LEAD_IN = 400, 32
PLANTED = 0.1
BUSY_WORK = """
fn shade(source: texture_2d<f32>, pixel: Pixel, params: Params) -> vec4f {
    var x = pixel.uv.xyxy;
    for (var round = 0.0; round < params.rounds; round += 1.0) { x = sin(x.yzwx + round); }
    return select(read_at(source, pixel.uv), x, dot(x, x) > 5.0 - params.rounds * 1e-9);
}"""


def p95(engine: Engine, document: Document, size: Size) -> float:
    """Returns the frame time that `check` would find."""
    return measure_limits(engine, document, engine.settings(size=size), Budget(size, math.inf))[0].ms or math.nan


def highest_scale(engine: Engine, document: Document, size: Size, before: float, budget: float) -> tuple[float, float]:
    """Returns the highest `upscale.scale` in steps of 1% that meets the budget, and its time, by false position."""
    fast, slow, fast_ms, slow_ms = 24, 100, 0.3 * before, before
    while slow - fast > 1:
        area = fast**2 + (slow**2 - fast**2) * (budget - fast_ms) / (slow_ms - fast_ms)
        percent = min(max(int(math.sqrt(max(area, 0))), fast + 1), slow - 1)
        ms = p95(engine, document.with_values("upscale", scale=percent / 100), size)
        fast, fast_ms, slow, slow_ms = (percent, ms, slow, slow_ms) if ms <= budget else (fast, fast_ms, percent, ms)
    return (fast / 100, fast_ms) if fast > 24 else (slow / 100, slow_ms)


def errors_of(engine: Engine, documents: list[Document], size: Size) -> list[float]:
    """Returns the mean FLIP error of each further document against the first, in motion."""
    samples = [TileSample(size, TILES, seed=100 + index) for index in range(len(MOMENTS))]

    def tiles_of(document: Document) -> list[np.ndarray]:
        engine.load(document, engine.settings(size=size))
        tiles = []
        for moment, sample in zip(MOMENTS, samples, strict=True):
            for before in range(LEAD_IN, -1, -1):
                engine.draw(moment - before / 60, document.seed)
            tiles.append(sample.cut(engine.read()))
        return tiles

    reference, *others = map(tiles_of, documents)
    return [
        float(np.mean([s.errors(a, b).sum() for s, a, b in zip(samples, reference, each, strict=True)]))
        for each in others
    ]


def fit(scene: str, size: Size, share: float) -> None:
    engine, document = Engine(open_device()), presets.with_scene(presets.load("standard"), scene)
    before = p95(engine, document, size)
    budget, started = round(share * before, 2), perf_counter()
    fitted, report = frameloom.fit(document, budget, size)
    print(f"{scene}: {before:.2f} ms at p95, and a budget of {budget:g}")
    print(
        f"  fit took {perf_counter() - started:.1f} s for {len(report['points'])} points: {report['after_ms']:.2f} ms"
    )
    print("  " + ", ".join(f"{change['name']} = {change['to']}" for change in report["changes"]), flush=True)
    with tempfile.TemporaryDirectory() as folder:
        fitted.save(path := Path(folder) / "fitted.toml")
        print(f"  check exits with {run_command(['check', str(path)])}", flush=True)
    scale, ms = highest_scale(engine, document, size, before, budget)
    ours, scaled = errors_of(engine, [document, fitted, document.with_values("upscale", scale=scale)], size)
    print(f"  FLIP {ours:.4f} (its own estimate was {report['flip']:.4f})")
    print(f"  resolution alone: a scale of {scale:g}, {ms:.2f} ms, FLIP {scaled:.4f}", flush=True)


def diff(name: str, plate: str | None, size: Size, runs: int) -> None:
    preset = frameloom.load(name)
    rounds = {"rounds": {"default": 0, "min": 0, "max": 60_000}}
    inputs = {"color": preset.wires["output.color"]}
    preset = preset.add("busy", "shader", code=BUSY_WORK, parameters=rounds, inputs=inputs)
    preset = preset.connect("busy.color", "output.color")

    def stretch(count: int) -> float:
        """The frame's time over that of the other passes, within one run of `bench`, so that no drift enters."""
        passes = frameloom.measure(preset.set("busy.rounds", count), size, plate=plate, frames=30)["passes"]
        return float(sum(step["p50"] for step in passes) / sum(s["p50"] for s in passes if "busy" not in s["nodes"]))

    def extra(count: int) -> float:
        return stretch(count) / plain - 1

    plain = stretch(0)
    count = 4
    while (share := extra(count)) < PLANTED:
        count *= 4
    for _ in range(3):
        count = max(round(count * PLANTED / max(share, PLANTED / 2)), 1)
        share = extra(count)
    planted = preset.set("busy.rounds", count)
    cases = ("itself", preset, runs), (f"{share:.1%} planted", planted, max(runs // 4, 1))
    for label, other, times in cases:
        started = perf_counter()
        found = [frameloom.diff(preset, other, size, plate=plate) for _ in range(times)]
        changes = [each["b_ms"] / each["a_ms"] - 1 for each in found]
        verdicts = ", ".join(f"{n} {verdict}" for verdict, n in Counter(each["verdict"] for each in found).items())
        seconds = (perf_counter() - started) / times
        print(f"{label}: {verdicts}; from {min(changes):+.1%} to {max(changes):+.1%}; {seconds:.1f} s each", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("fit", "diff"))
    parser.add_argument("--size", type=parse_size)
    parser.add_argument("--scenes", nargs="+", default=["room", "town"])
    parser.add_argument("--share", type=float, default=0.7, help="the budget, as a share of the frame's time")
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--preset", default="standard")
    parser.add_argument("--plate")
    options = parser.parse_args()
    print(describe(open_device()).name)
    if options.part == "diff":
        diff(options.preset, options.plate, options.size or (1920, 1080), options.runs)
    else:
        for scene in options.scenes:
            fit(scene, options.size or (3840, 2160), options.share)


if __name__ == "__main__":
    main()
