"""`frameloom fit`, which brings a preset under a GPU time budget with the least visible change."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import FileError
from ..gpu.device import open_device
from ..graph.formats import saving
from ..graph.formats.preset_file import BUDGET_MS
from ..outputs import check_writable
from ..profiling.reports import write_json
from . import options as shared
from .console import saying_progress

if TYPE_CHECKING:
    from ..profiling.fitting.outcome import Outcome

_ABOUT = (
    "Brings a preset under a GPU time budget, with the least visible change. "
    "If the preset has a budget with a size, that is the default size."
)


def add_commands(add: shared.AddCommand) -> None:
    parser = add("fit", description=_ABOUT)
    parser.add_argument("preset", metavar="PRESET", help=shared.PRESET_HELP)
    parser.add_argument(
        "--budget", metavar="MS", type=shared.number(BUDGET_MS), required=True, help="the GPU time of a frame, at p95"
    )
    parser.add_argument("-o", "--output", metavar="OUT.toml", type=Path, required=True, help="the preset to write")
    parser.add_argument("--json", metavar="FILE", type=Path, help="write the result and all that was measured as JSON")
    shared.add_shared(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    from ..profiling.fitting.fitter import fit_to_budget  # here, as every other command would wait for it

    if options.output.suffix.lower() != ".toml":
        raise FileError(f"{options.output}: the fitted preset's name must end in .toml.")
    if options.json and options.json.resolve() == options.output.resolve():
        raise FileError(f"{options.json}: --json and -o name the same file.")
    for path in filter(None, (options.output, options.json)):
        check_writable(path)
    with shared.opened(options.preset, options) as document:
        with saying_progress():
            outcome = fit_to_budget(document, open_device(options.adapter), options.budget, options.size)
        saving.save(outcome.document, options.output)
        if options.json:
            write_json(options.json, outcome.summary())
    print(*_report(outcome), f"Wrote {options.output}.", sep="\n")
    return int(not outcome.is_met)


def _report(outcome: Outcome) -> list[str]:
    """The lines to print: each change with what it does alone, the result, and what stands in the way."""
    width, height = outcome.size
    lines = [f"{outcome.adapter}; {width}x{height}, at p95", ""]
    if effects := outcome.effects_of(outcome.best):
        names = max(len(str(change)) for change, _, _ in effects)
        lines.append(f"{'change':{names}}{'saves alone, ms':>17}{'FLIP alone':>12}")
        lines += [f"{change!s:{names}}{saved:17.2f}{flip:12.4f}" for change, saved, flip in effects]
        lines.append("")
    return [*lines, outcome.headline(), *outcome.hindrances(), *outcome.notes]
