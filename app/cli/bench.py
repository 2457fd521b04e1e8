"""`frameloom bench`."""

from __future__ import annotations

import argparse
import csv
import io
import json
from pathlib import Path
from typing import Any

from ..engine import Engine
from ..graph.params import Param
from ..graph.plan import Raster, Settings
from ..graph.timings import Timings, percentiles
from ..passes.world.assets import SceneAssets
from ..paths import check_writable, replacing
from . import options as shared
from .console import say
from .measure import default_frames, measure

_FRAMES = Param("int", 300, "Frames to measure.", range=(1, 1_000_000))
_PERCENTILES = ("p50", "p95", "p99")


def add_commands(add: shared.AddCommand) -> None:
    parser = add("bench", description="Times every pass of a moving frame.")
    parser.add_argument("preset", metavar="PRESET", help=shared.PRESET_HELP)
    parser.add_argument("--frames", metavar="N", type=shared.number(_FRAMES), help="300, or 8 on the CPU adapter")
    parser.add_argument("--json", metavar="FILE", type=Path, help="write the summary")
    parser.add_argument("--csv", metavar="FILE", type=Path, help="write a row for each pass")
    parser.add_argument("--trace", metavar="FILE", type=Path, help="write every frame in Chrome's trace format")
    shared.add_no_fuse(parser)
    shared.add_shared(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    for path in filter(None, (options.json, options.csv, options.trace)):
        check_writable(path)
    document = shared.load_document(options.preset, options)
    engine, settings = shared.start_engine(document, options, fuse=not options.no_fuse)
    if not engine.adapter.has_timestamps:
        say("this adapter has no timestamps, so only CPU time is measured.")
    frames = measure(engine, document, settings, options.frames or default_frames(engine))
    summary = summarize(engine, settings, frames)
    _write(options.json, json.dumps(summary, indent=2) + "\n")
    _write(options.csv, _as_csv(summary))
    _write(options.trace, json.dumps(_as_trace(frames)) if options.trace else "")
    print(_as_table(summary))
    return 0


def summarize(engine: Engine, settings: Settings, frames: list[Timings]) -> dict[str, Any]:
    plan = engine.plan
    by_name = [{step.name: step.ms for step in frame.passes} for frame in frames]
    scenes = [facts.geometry for facts in plan.facts.values() if isinstance(facts, SceneAssets)]
    return {
        "adapter": engine.adapter.name,
        "size": list(settings.size),
        "frames": len(frames),
        "memory_mb": engine.executor.pool.bytes / 1e6,
        "counters": {
            "passes": len(plan.passes),
            "draws": sum(len(step.work.draws) for step in plan.passes if isinstance(step.work, Raster)),
            "instances": sum(len(geometry.instances) for geometry in scenes if geometry.batches),
            "triangles": sum(geometry.triangle_count for geometry in scenes),
        },
        "gpu_ms": percentiles(frame.gpu_ms for frame in frames),
        "cpu_ms": percentiles(frame.cpu_ms for frame in frames),
        "outside_ms": percentiles(frame.outside_ms for frame in frames),
        "passes": [
            {"name": step.name, "nodes": list(step.nodes), **percentiles(times.get(step.name) for times in by_name)}
            for step in plan.passes
        ],
    }


def _write(path: Path | None, text: str) -> None:
    if path:
        with replacing(path) as scratch:
            scratch.write_text(text, encoding="utf-8", newline="")


def _as_table(summary: dict[str, Any]) -> str:
    totals = {"outside any pass": "outside_ms", "GPU frame": "gpu_ms", "CPU": "cpu_ms"}
    rows = [(step["name"], step) for step in summary["passes"]] + [(name, summary[key]) for name, key in totals.items()]
    width = min(max(len(name) for name, _ in rows), 60)
    width_px, height_px = summary["size"]
    lines = [f"{summary['adapter']}; {width_px}x{height_px}, {summary['frames']} frames, {summary['memory_mb']:.0f} MB"]
    lines += ["", f"{'ms':{width}}" + "".join(f"{name:>10}" for name in _PERCENTILES)]
    for name, times in rows:
        cells = (f"{'-':>10}" if times[key] is None else f"{times[key]:10.3f}" for key in _PERCENTILES)
        lines.append(f"{name:{width}}{''.join(cells)}")
    return "\n".join(lines)


def _as_csv(summary: dict[str, Any]) -> str:
    def as_text(cell: str) -> str:  # which a spreadsheet will not take for a formula
        return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell

    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["name", "nodes", *_PERCENTILES])
    for step in summary["passes"]:
        writer.writerow([as_text(step["name"]), as_text(" ".join(step["nodes"])), *(step[key] for key in _PERCENTILES)])
    return text.getvalue()


def _as_trace(frames: list[Timings]) -> dict[str, Any]:
    """Frames are laid end to end. The format counts in microseconds."""
    events, start = [], 0.0
    for number, frame in enumerate(frames):
        end = start
        for step in frame.passes:
            if step.ms is not None and step.start_ms is not None:
                span = {"ts": 1000 * (start + step.start_ms), "dur": 1000 * step.ms}
                details = {"frame": number, "nodes": list(step.nodes)}
                events.append({"name": step.name, "cat": "gpu", "ph": "X", "pid": 1, "tid": 1, **span, "args": details})
                end = max(end, start + step.start_ms + step.ms)
        start = end + 0.001
    return {"traceEvents": events, "displayTimeUnit": "ms"}
