"""`frameloom bench`, which times every pass of a preset and reports percentiles."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import Any

from ..gpu.timings import PERCENTILES, notable_slowdown
from ..graph.document.model import Document
from ..outputs import check_writable
from ..profiling.measure import FRAMES, benchmark
from ..profiling.reports import TOTALS, about_slowdown, write_csv, write_json
from ..profiling.trace import write_trace
from . import options as shared
from .console import with_progress


def add_commands(add: shared.AddCommand) -> None:
    parser = add("bench", description="Times every pass of a preset, with the camera and the sun moving.")
    parser.add_argument("preset", metavar="PRESET", help=shared.PRESET_HELP)
    parser.add_argument(
        "--frames", metavar="N", type=shared.number(FRAMES), help="frames to time (default: 300, or 8 on the CPU)"
    )
    parser.add_argument("--json", metavar="FILE", type=Path, help="write the summary as JSON")
    parser.add_argument("--csv", metavar="FILE", type=Path, help="write a CSV table with a row for each pass")
    parser.add_argument("--trace", metavar="FILE", type=Path, help="write every frame's times as a Chrome trace")
    shared.add_no_fuse(parser)
    shared.add_shared(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    for path in filter(None, (options.json, options.csv, options.trace)):
        check_writable(path)
    with shared.opened(options.preset, options) as document:
        _bench(document, options)
    return 0


def _bench(document: Document, options: argparse.Namespace) -> None:
    engine, settings = shared.start_engine(document, options, fuse=not options.no_fuse)
    frames, workload, summary, counted = benchmark(engine, document, settings, options.frames, with_progress)
    if options.json:
        write_json(options.json, summary)
    if options.csv:
        write_csv(options.csv, summary)
    if options.trace:
        write_trace(options.trace, frames, counted, workload.adapter)
    slowdown = notable_slowdown(frames)
    remarks = [*workload.in_words(), *([about_slowdown(slowdown)] if slowdown else [])]
    print(_as_table(summary, is_slow=slowdown is not None), "", *remarks, sep="\n")


def _as_table(summary: dict[str, Any], is_slow: bool) -> str:
    """Returns the measured times, with those at full speed beside them if the GPU ran slow."""
    halves = [_rows(summary), *([_rows(summary["at_full_speed"])] if is_slow else [])]
    width = min(max(len(name) for name, _ in halves[0]), 60)
    width_px, height_px = summary["size"]
    lines = [f"{summary['adapter']}; {width_px}x{height_px}, {summary['frames']} frames, {summary['memory_mb']:.0f} MB"]
    lines += ["", f"{'':{width}}{'measured':>30}{'at full speed':>30}"] if is_slow else [""]
    lines.append(f"{'ms':{width}}" + "".join(f"{name:>10}" for name in PERCENTILES * len(halves)))
    for row in zip(*halves, strict=True):
        values = (times[key] for _, times in row for key in PERCENTILES)
        lines.append(f"{row[0][0]:{width}}" + "".join(f"{'-':>10}" if ms is None else f"{ms:10.3f}" for ms in values))
    return "\n".join(lines)


def _rows(times: dict[str, Any]) -> list[tuple[str, dict[str, Any]]]:
    rows = [(step["name"], step) for step in times["passes"]]
    rows += [(f"group {name}", group) for name, group in times["groups"].items()]
    return rows + [(name, times[key]) for name, key in TOTALS.items()]
