"""`frameloom check`, which validates presets and tests their GPU time budget, recorded look and flashing."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from typing import Any

from ..errors import FileError, FrameloomError, GpuError, redirecting_warnings, warn
from ..export.inputs import input_files
from ..gpu.device import open_device
from ..graph.compiler.resolve import resolve
from ..graph.compiler.stages import compile_graph
from ..graph.document.model import Budget, Document
from ..graph.nodes.node import PLUGINS
from ..graph.nodes.settings import Settings
from ..outputs import check_writable, is_input, keeping_originals, write_file
from ..paths import shipped_presets
from ..profiling.budgets import measure_limits
from ..runtime.engine import Engine
from . import flashes, look
from . import options as shared
from .check_report import BudgetTimes, Report, json_text
from .console import say, with_progress

_STDOUT = Path("-")


class _JsonOption(argparse.Action):
    """`--json [FILE]`. The suffix of the word after it tells the report's file from a preset."""

    def __call__(self, parser: Any, options: argparse.Namespace, word: Any, option: str | None = None) -> None:
        suffix, options.json = Path(word or "").suffix.lower(), _STDOUT
        if suffix == ".json":
            options.json = Path(word)
        elif suffix == ".toml" or (word and word.lower() in shipped_presets()):
            options.presets = [*(options.presets or ()), word]
        elif word not in (None, "-"):
            raise argparse.ArgumentError(self, f"the report's file must end in .json, and '{word}' does not.")


def add_commands(add: shared.AddCommand) -> None:
    parser = add("check", description="Validates presets, tests their [budget] and [look], and warns of flashing.")
    presets = parser.add_argument("presets", metavar="PRESET", nargs="+", action="extend", help=shared.PRESET_HELP)
    presets.required = False  # --json may have taken the only one
    parser.add_argument("--record", action="store_true", help="save the current image as the preset's reference look")
    parser.add_argument(
        "--json", metavar="FILE", nargs="?", action=_JsonOption, help="write the results to a .json file, or to stdout"
    )
    shared.add_shared(parser)
    parser.set_defaults(
        run=lambda options: run(options) if options.presets else parser.error("give a PRESET to check.")
    )


def run(options: argparse.Namespace) -> int:
    """Checks every preset, and returns the worst exit status among them."""
    if options.json not in (None, _STDOUT):
        check_writable(options.json)
    say_once = cache(lambda warning: say(f"warning: {warning}"))
    reports = []
    for preset in options.presets:
        with redirect_stdout(sys.stderr if options.json == _STDOUT else sys.stdout):  # a plug-in may print
            reports.append(report := _report_on(preset, options, say_once))
        if report.error:
            for line in str(report.error).splitlines():
                say(line if line.startswith(preset) else f"{preset}: {line}")
        elif options.json != _STDOUT:
            print(report.in_words())
    if options.json:
        _write_json(reports, options.json)
    return max(report.status for report in reports)


def _report_on(preset: str, options: argparse.Namespace, say_warning: Callable[[str], None]) -> Report:
    report = Report(preset)

    def keep(warning: str) -> None:
        report.warnings.append(warning)
        say_warning(warning)

    try:
        with redirecting_warnings(keep), shared.opened(preset, options) as document:
            report.document = document
            _check(document, options, report)
    except FrameloomError as error:
        report.error = error
    return report


def _check(document: Document, options: argparse.Namespace, report: Report) -> None:
    settings = shared.sized(document, Settings(max_texture_side=shared.DESKTOP_TEXTURE_SIDE), options.size)
    for warning in compile_graph(resolve(document, settings), settings).hints.warnings:
        warn(warning)
    if (engine := _engine_for(document, options)) is None:
        return
    if options.record:
        report.recorded = look.record(report.preset, document, engine, options)
    elif document.look:
        report.drift = look.drift(document, document.look, engine)
    if document.budget:
        report.budget = _measure(document, document.budget, engine, options)
    if flashes.is_animated(document):
        rate, onset = report.flashing = flashes.worst_flashing(document, engine)
        if rate > flashes.MOST_A_SECOND:
            warn(
                f"{report.preset}: it flashes {rate:g} times a second, from {onset:.1f} s. "
                "More than three can cause seizures."
            )


def _engine_for(document: Document, options: argparse.Namespace) -> Engine | None:
    """Opens an engine if any check of this document needs the GPU, or else returns None.

    Without a usable adapter, a look or a budget is an error, but the optional checks are skipped with a warning.
    """
    measured = options.record or document.look or document.budget
    if not (measured or flashes.is_animated(document)):
        return None
    try:
        return Engine(open_device(options.adapter))
    except GpuError as error:
        if measured:
            raise
        warn(f"flashes and shader nodes are not checked, as {error}")
        return None


def _measure(document: Document, budget: Budget, engine: Engine, options: argparse.Namespace) -> BudgetTimes:
    settings = shared.sized(document, engine.settings(), options.size or budget.size)
    limits = measure_limits(engine, document, settings, budget, with_progress)
    return BudgetTimes(engine.adapter.name, settings.size, limits)


def _write_json(reports: list[Report], path: Path) -> None:
    text = json_text(reports, PLUGINS.failures)
    if path == _STDOUT:
        print(text, end="")
        return
    with keeping_originals(each for report in reports for each in _inputs_of(report)):
        if is_input(path):
            raise FileError(f"{path}: this file is an input, so the report is not written to it. Choose another name.")
    write_file(path, text.encode())


def _inputs_of(report: Report) -> Iterator[Path]:
    yield Path(report.preset)
    if document := report.document:
        yield from input_files(document)
        yield from [Path(document.look.image)] if document.look else ()
