"""`frameloom diff`, which reports how two presets differ in GPU time and in their picture."""

from __future__ import annotations

import argparse
from pathlib import Path

from ..errors import FileError
from ..export.inputs import input_files
from ..gpu.device import open_device
from ..graph.nodes.params import Param
from ..media.writing import check_image_path, write_image
from ..outputs import check_writable, keeping_originals
from ..profiling.comparison import Changed, CostChange
from ..profiling.difference import PAIRS, Difference, measure_difference, verdict_of
from ..profiling.reports import write_json
from . import options as shared
from .console import saying_progress

_PERCENT = Param("float", 0.0, "How much slower B may be.", range=(0, 1e6))
_CHANGES_LISTED = 20


def add_commands(add: shared.AddCommand) -> None:
    parser = add("diff", description="Compares two presets' GPU times and pictures.")
    parser.add_argument("a", metavar="A", help=f"the baseline: {shared.PRESET_HELP}")
    parser.add_argument("b", metavar="B", help="the preset to judge against it")
    parser.add_argument("-o", "--output", metavar="SHEET.png", type=Path, help="write A, B and their FLIP error map")
    parser.add_argument("--json", metavar="FILE", type=Path, help="write the result as JSON")
    parser.add_argument(
        "--fail-over",
        metavar="PERCENT",
        type=shared.number(_PERCENT),
        help="exit with 1 if B is surely slower by more than this",
    )
    parser.add_argument(
        "--frames",
        metavar="N",
        type=shared.number(PAIRS),
        help="frames of each to time (default: 100, or 32 on the CPU, and more if they are noisy)",
    )
    shared.add_shared(parser)
    parser.add_argument(
        "--set-b", metavar="NODE.PARAM=VALUE", action="append", default=[], help="as --set, but for B alone"
    )
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    if options.output:
        check_image_path(options.output)
    if options.json and options.output and options.json.resolve() == options.output.resolve():
        raise FileError(f"{options.json}: --json and -o name the same file.")
    for path in filter(None, (options.output, options.json)):
        check_writable(path)
    for_b = argparse.Namespace(**{**vars(options), "set": [*options.set, *options.set_b]})
    with (
        shared.opened(options.a, options) as a,
        shared.opened(options.b, for_b) as b,
        keeping_originals([*input_files(a), *input_files(b)]),
    ):
        with saying_progress():
            difference = measure_difference(a, b, open_device(options.adapter), options.size, options.frames)
        if options.json:
            write_json(options.json, difference.summary())
        if options.output:
            write_image(options.output, difference.sheet())
    print(*_report(difference), sep="\n")
    if fails := options.fail_over is not None and difference.is_surely_slower_by(options.fail_over):
        print(f"failed: B is surely slower by more than {options.fail_over:g}%.")
    return int(fails)


def _report(difference: Difference) -> list[str]:
    """The lines to print: what differs in the presets, the passes whose time differs, and the verdict."""
    (width, height), changes, total = difference.size, difference.changes, difference.total
    lines = [f"{difference.adapter}; {width}x{height}, {difference.frames} frames of each", ""]
    lines += map(_change_in_words, changes[:_CHANGES_LISTED])
    lines += [f"and {len(changes) - _CHANGES_LISTED} more changes"] * (len(changes) > _CHANGES_LISTED)
    lines += [""] * bool(changes)

    rows = [*(step for step in difference.passes if not step.within_noise), total]
    names = max(len(row.name) for row in rows)
    lines.append(f"{'ms':{names}}{'A':>10}{'B':>10}{'B - A':>10}")
    for row in rows:
        times = "".join(f"{'-':>10}" if ms is None else f"{ms:10.3f}" for ms in (row.a, row.b))
        lines.append(f"{row.name:{names}}{times}{row.ms:+10.3f}")
    error = [] if difference.flip is None else [f"The mean FLIP error is {difference.flip:.4f}."]
    return [*lines, "", _verdict_in_words(total), *error]


def _change_in_words(change: Changed) -> str:
    if not change.key and "–" in (change.a, change.b):
        return f"{change.node}: only in {'B' if change.a == '–' else 'A'}"
    return f"{change.node}{'.' * bool(change.key)}{change.key}: {change.a} → {change.b}"


def _verdict_in_words(total: CostChange) -> str:
    verdict = "the same as A, within noise" if total.within_noise else verdict_of(total)
    interval = " (from {:+.1%} to {:+.1%}, with 99% confidence)".format(*total.interval) if total.interval else ""
    return f"B is {verdict}: {total.ms / (total.a or 1):+.1%}{interval}."
