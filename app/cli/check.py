"""`frameloom check`."""

from __future__ import annotations

import argparse

from ..errors import FrameloomError
from ..graph.compiler import compile_graph
from ..graph.document import Budget, Document
from ..graph.plan import Settings
from ..graph.resolve import resolve
from ..graph.timings import percentiles
from . import options as shared
from .console import say
from .measure import default_frames, measure


def add_commands(add: shared.AddCommand) -> None:
    parser = add("check", description="Validates presets, and measures those that have a [budget].")
    parser.add_argument("presets", metavar="PRESET", nargs="+", help=shared.PRESET_HELP)
    shared.add_shared(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    """Checks every preset, and exits with the worst status among them."""
    statuses = []
    for preset in options.presets:
        try:
            statuses.append(_check(preset, options))
        except FrameloomError as error:
            for line in str(error).splitlines():
                say(line if line.startswith(preset) else f"{preset}: {line}")
            statuses.append(2)
    return max(statuses)


def _check(preset: str, options: argparse.Namespace) -> int:
    document = shared.load_document(preset, options)
    if document.budget:
        return _check_budget(preset, document, document.budget, options)
    settings = shared.sized(document, Settings(max_texture_side=shared.DESKTOP_TEXTURE_SIDE), options.size)
    for warning in compile_graph(resolve(document, settings), settings).warnings:
        say(f"warning: {warning}")
    print(f"{preset}: ok")
    return 0


def _check_budget(preset: str, document: Document, budget: Budget, options: argparse.Namespace) -> int:
    options = argparse.Namespace(**{**vars(options), "size": options.size or budget.size})
    engine, settings = shared.start_engine(document, options)
    p95 = percentiles(frame.gpu_ms for frame in measure(engine, document, settings, default_frames(engine)))["p95"]
    if p95 is None:
        raise FrameloomError(f"the budget cannot be checked, as {engine.adapter.name} gives no timestamps.")
    verdict = "ok" if p95 <= budget.frame_ms else "over budget"
    width, height = settings.size
    print(f"{preset}: {verdict}: {p95:.2f} ms of {budget.frame_ms:g} at p95, {width}x{height}, {engine.adapter.name}")
    return int(p95 > budget.frame_ms)
