"""`frameloom check`."""

from __future__ import annotations

import argparse

from ..engine import Engine
from ..errors import FrameloomError, GpuError
from ..gpu.device import open_device
from ..graph.compiler import compile_graph
from ..graph.document import Budget, Document
from ..graph.plan import Settings
from ..graph.resolve import resolve
from ..graph.timings import percentiles
from . import flashes, look
from . import options as shared
from .console import say
from .measure import default_frames, measure


def add_commands(add: shared.AddCommand) -> None:
    parser = add(
        "check", description="Validates presets, holds them to their [budget] and [look], and warns of flashes."
    )
    parser.add_argument("presets", metavar="PRESET", nargs="+", help=shared.PRESET_HELP)
    parser.add_argument("--record", action="store_true", help="record the present picture as the look to hold to")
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
    settings = shared.sized(document, Settings(max_texture_side=shared.DESKTOP_TEXTURE_SIDE), options.size)
    for warning in compile_graph(resolve(document, settings), settings).warnings:
        say(f"warning: {warning}")
    engine = _engine_for(document, options)
    results: list[tuple[bool, str]] = []
    if engine and options.record:
        results.append((True, f"recorded the look as {look.record(preset, document, engine, options)}"))
    elif engine and document.look:
        held, summary = look.drift(document, document.look, engine)
        results.append((held, f"the look {'holds' if held else 'has drifted'}: {summary}"))
    if engine and document.budget:
        results += _within_budget(document, document.budget, engine, options)
    if (
        engine
        and flashes.is_animated(document)
        and (rate := flashes.flashes_a_second(document, engine)) > flashes.MOST_A_SECOND
    ):
        say(f"warning: {preset}: it flashes {rate:g} times a second. More than three can cause seizures.")
    passed = all(held for held, _ in results)
    print(
        "\n".join(f"{preset}: {line}" for line in [*(summary for _, summary in results), "ok" if passed else "failed"])
    )
    return int(not passed)


def _engine_for(document: Document, options: argparse.Namespace) -> Engine | None:
    """None where nothing needs the GPU, or where only the extra checks do and there is none."""
    measured = options.record or document.look or document.budget
    if not (measured or flashes.is_animated(document)):
        return None
    try:
        return Engine(open_device(options.adapter))
    except GpuError as error:
        if measured:
            raise
        say(f"warning: flashes and shader nodes are not checked, as {error}")
        return None


def _within_budget(
    document: Document, budget: Budget, engine: Engine, options: argparse.Namespace
) -> list[tuple[bool, str]]:
    settings = shared.sized(document, engine.settings(), options.size or budget.size)
    frames = measure(engine, document, settings, default_frames(engine))
    frame_ms = percentiles(frame.gpu_ms for frame in frames)["p95"]
    if frame_ms is None:
        raise FrameloomError(f"the budget cannot be checked, as {engine.adapter.name} gives no timestamps.")
    held = [("", frame_ms, budget.frame_ms)] if budget.frame_ms else []
    for node_id, allowed in budget.nodes.items():
        held.append((f"{node_id} is ", percentiles(frame.node_ms(node_id) for frame in frames)["p95"] or 0, allowed))
    where = f"at p95, at {settings.size[0]}x{settings.size[1]} on {engine.adapter.name}"
    return [
        (ms <= allowed, f"{subject}{'within' if ms <= allowed else 'over'} budget: {ms:.2f} ms of {allowed:g} {where}")
        for subject, ms, allowed in held
    ]
