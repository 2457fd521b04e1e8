"""`frameloom bench`, which times every pass of a preset and reports percentiles."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import Any

from ..gpu.timings import PERCENTILES
from ..graph.document.model import Document
from ..outputs import check_writable
from ..profiling.measure import FRAMES, benchmark
from ..profiling.reports import TOTALS, write_csv, write_json, write_trace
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
    frames, workload, summary = benchmark(engine, document, settings, options.frames, with_progress)
    if options.json:
        write_json(options.json, summary)
    if options.csv:
        write_csv(options.csv, summary)
    if options.trace:
        write_trace(options.trace, frames)
    print(_as_table(summary), "", *workload.in_words(), sep="\n")


def _as_table(summary: dict[str, Any]) -> str:
    rows = [(step["name"], step) for step in summary["passes"]]
    rows += [(f"group {name}", times) for name, times in summary["groups"].items()]
    rows += [(name, summary[key]) for name, key in TOTALS.items()]
    width = min(max(len(name) for name, _ in rows), 60)
    width_px, height_px = summary["size"]
    lines = [f"{summary['adapter']}; {width_px}x{height_px}, {summary['frames']} frames, {summary['memory_mb']:.0f} MB"]
    lines += ["", f"{'ms':{width}}" + "".join(f"{name:>10}" for name in PERCENTILES)]
    for name, times in rows:
        cells = (f"{'-':>10}" if times[key] is None else f"{times[key]:10.3f}" for key in PERCENTILES)
        lines.append(f"{name:{width}}{''.join(cells)}")
    return "\n".join(lines)
