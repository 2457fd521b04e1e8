"""`frameloom check`, which validates presets and tests their GPU time budget, recorded look and flashing."""

from __future__ import annotations

import argparse

from ..errors import FrameloomError, GpuError, warn
from ..gpu.device import open_device
from ..graph.compiler.resolve import resolve
from ..graph.compiler.stages import compile_graph
from ..graph.document.model import Budget, Document
from ..graph.nodes.settings import Settings
from ..profiling.budgets import measure_limits
from ..runtime.engine import Engine
from . import flashes, look
from . import options as shared
from .console import say, with_progress


def add_commands(add: shared.AddCommand) -> None:
    parser = add("check", description="Validates presets, tests their [budget] and [look], and warns of flashing.")
    parser.add_argument("presets", metavar="PRESET", nargs="+", help=shared.PRESET_HELP)
    parser.add_argument("--record", action="store_true", help="save the current image as the preset's reference look")
    shared.add_shared(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    """Checks every preset, and returns the worst exit status among them."""
    statuses = []
    for preset in options.presets:
        try:
            with shared.opened(preset, options) as document:
                statuses.append(_check(preset, document, options))
        except FrameloomError as error:
            for line in str(error).splitlines():
                say(line if line.startswith(preset) else f"{preset}: {line}")
            statuses.append(2)
    return max(statuses)


def _check(preset: str, document: Document, options: argparse.Namespace) -> int:
    """Checks one preset and prints the results. Returns 0 if it passed, or else 1."""
    settings = shared.sized(document, Settings(max_texture_side=shared.DESKTOP_TEXTURE_SIDE), options.size)
    for warning in compile_graph(resolve(document, settings), settings).hints.warnings:
        warn(warning)
    engine = _engine_for(document, options)
    results: list[tuple[bool, str]] = []
    if engine and options.record:
        results.append((True, f"recorded the look as {look.record(preset, document, engine, options)}"))
    elif engine and document.look:
        held, summary = look.drift(document, document.look, engine)
        results.append((held, f"the look {'holds' if held else 'has drifted'}: {summary}"))
    if engine and document.budget:
        results += _within_budget(document, document.budget, engine, options)
    if engine and flashes.is_animated(document):
        rate, onset = flashes.worst_flashing(document, engine)
        if rate > flashes.MOST_A_SECOND:
            warn(
                f"{preset}: it flashes {rate:g} times a second, from {onset:.1f} s. More than three can cause seizures."
            )
    passed = all(held for held, _ in results)
    print(
        "\n".join(f"{preset}: {line}" for line in [*(summary for _, summary in results), "ok" if passed else "failed"])
    )
    return int(not passed)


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


def _within_budget(
    document: Document, budget: Budget, engine: Engine, options: argparse.Namespace
) -> list[tuple[bool, str]]:
    """Measures the document, and returns whether each limit of its budget is met, with a line that reports it."""
    settings = shared.sized(document, engine.settings(), options.size or budget.size)
    where = f"at {settings.size[0]}x{settings.size[1]} on {engine.adapter.name}"
    limits = measure_limits(engine, document, settings, budget, with_progress)
    return [(limit.is_met, limit.in_words(where)) for limit in limits]
