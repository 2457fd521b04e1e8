"""Draws throw-away frames, so that the frames that count find every pipeline built.

Creating a pipeline is not enough, as some drivers finish compiling a shader only when it first runs.
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise
from typing import TYPE_CHECKING

from ..errors import redirecting_warnings
from ..gpu.device import GpuView
from ..gpu.products import stand_in_target
from ..graph.document.model import Document
from ..graph.nodes.settings import Settings
from .engine import Engine
from .temporal import Accumulation, AccumulationMode

if TYPE_CHECKING:
    from ..gpu.program import Externals


def rehearse(
    engine: Engine, cases: Iterable[tuple[Document, Settings]], externals: Externals, target_format: str | None
) -> None:
    """Runs every pass of every plan that these documents can need, on a second engine with the first one's pipelines.

    With a `target_format`, the result is also presented on a target of that format, both stretched and not.
    """
    second = Engine(engine.device, beside=engine, timed=False)
    with redirecting_warnings(lambda _: None):  # the first engine gives them, if it ever draws that document
        for document, settings in cases:
            sizes = (settings.size, (1, 1))
            targets = [stand_in_target(engine.device, target_format, size) for size in sizes] if target_format else []
            second.load(document, settings)
            for index, time in enumerate(_times_of(document)):
                last = second.last_frame if index else None
                if not (last and second.variants.suit(last.graph.at(time), time)):
                    second.draw(time, document.seed, externals=externals)
                    _run_every_plan(second, externals, targets)


def _times_of(document: Document) -> list[float]:
    """The times at which keyframes may call for another plan: at each key, and half way between each two."""
    keys = document.key_times()
    return [document.time, *keys, *((earlier + later) / 2 for earlier, later in pairwise(keys))]


def _run_every_plan(engine: Engine, externals: Externals, targets: list[GpuView]) -> None:
    """Runs all the passes of each loaded plan at the last frame's values, even those of nodes that have no effect."""
    assert engine.last_frame is not None
    nodes, time = engine.last_frame.graph.nodes, engine.last_frame.frame.time
    for loaded in engine.variants.loaded:
        values = Accumulation().values_for(loaded.history, loaded.plan.frame(nodes, time), AccumulationMode.FLOW, True)
        loaded.run(engine.executor, values, externals=externals, everything=True)
        for target in targets:
            engine.executor.run(loaded.program, [], values, externals, target, 0)
    engine.executor.wait()
