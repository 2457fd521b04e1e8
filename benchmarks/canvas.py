"""Measures zooming and panning over 500 nodes with wires, times, thumbnails and fused passes. It needs no renderer.

python benchmarks/canvas.py [--columns 25]

Times are the CPU time of the window's thread, from the event to the end of the repaint. QT_SCALE_FACTOR=2 measures a
display at 200%.
"""

from __future__ import annotations

import argparse
import gc
import statistics
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from time import thread_time

import numpy as np
from qtpy.QtCore import QPoint, QPointF, Qt
from qtpy.QtGui import QWheelEvent
from qtpy.QtTest import QTest
from qtpy.QtWidgets import QApplication

from frameloom.editor.preview.timing_log import NodeTime
from frameloom.editor.session.session import Session
from frameloom.graph.document.model import Document
from frameloom.graph.nodes.node import PixelNode, node_types
from frameloom.graph.nodes.ports import Socket
from frameloom.panels import style
from frameloom.panels.canvas.panel import Canvas

NODES, SIZE = 500, (1600, 500)
_ROUNDS = 5
_FARTHEST, _STEPS = 0.05, 29  # wheel steps from there to the nearest zoom


def mixed_graph(columns: int) -> Document:
    """Returns one chain of NODES nodes in rows, which takes every per-pixel type in turn."""
    pixel_types = (kind for kind in node_types() if issubclass(kind, PixelNode))
    kinds = [kind.type_name for kind in pixel_types if "color" in kind.inputs and "color" in kind.outputs]
    document, last = Document(), None
    for index, kind in enumerate(["input", *islice(cycle(kinds), NODES - 2), "output"]):
        name, place = document.free_id(kind), (index % columns * 150, index // columns * 200)
        document = document.with_node(name, kind).with_positions({name: place})
        document, last = document.with_wire(Socket(last, "color"), Socket(name, "color")) if last else document, name
    return document


def canvas_of(document: Document) -> Canvas:
    """Opens a canvas, and gives it made-up results of a frame."""
    session, random, names = Session(), np.random.default_rng(0), list(document.nodes)
    session.adopt(document, None)
    canvas = Canvas(session)
    canvas.resize(*SIZE)
    canvas.show_document([], [])
    canvas.diagram.show_plan(tuple(tuple(names[start : start + 5]) for start in range(0, len(names), 5)), names[7::40])
    blocks = (random.integers(0, 256, (9, 16, 4), np.uint8) | np.uint8([0, 0, 0, 255]) for _ in names)
    canvas.diagram.show_thumbnails({n: b.repeat(7, 0).repeat(7, 1) for n, b in zip(names, blocks, strict=True)})
    canvas.diagram.show_times({name: NodeTime(random.exponential(0.3), True, False, False) for name in names}, False)
    canvas.show()
    QTest.qWaitForWindowExposed(canvas)
    canvas.fit_all()
    QTest.qWait(50)
    middle = canvas.diagram.bounds(names).center()
    canvas.pan_by(middle - canvas.mapToScene(canvas.viewport().rect().center()))
    canvas.zoom_by(_FARTHEST / canvas.zoom, middle)
    QTest.qWait(1500)
    return canvas


def milliseconds(step: Callable[[], object]) -> float:
    started = thread_time()
    step()
    QApplication.processEvents()
    return 1000 * (thread_time() - started)


def turn_wheel(canvas: Canvas, direction: int) -> None:
    at = QPointF(canvas.viewport().rect().center())
    rest = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False
    QApplication.sendEvent(canvas.viewport(), QWheelEvent(at, at, QPoint(), QPoint(0, 120 * direction), *rest))


def report(what: str, times: list[tuple[float, float]]) -> None:
    median, (worst, zoom) = statistics.median(time for time, _ in times), max(times)
    print(f"{what}: {median:.1f} ms at the median, and {worst:.1f} at worst, at a zoom of {zoom:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--columns", type=int, default=25)
    columns = parser.parse_args().columns
    style.apply(QApplication([]))
    canvas = canvas_of(mixed_graph(columns))
    gc.freeze()  # as the window does

    def zoom(direction: int) -> list[tuple[float, float]]:
        return [(milliseconds(partial(turn_wheel, canvas, direction)), canvas.zoom) for _ in range(_STEPS)]

    report("a wheel step to a zoom that is shown for the first time", zoom(1))
    zoom(-1)
    # The quickest of several tries at each step leaves out what other work on the machine adds.
    rounds = [zoom(1) + zoom(-1) for _ in range(_ROUNDS)]
    report("a wheel step after that", [time for times in rounds for time in times])
    report(f"the same, as the least of {_ROUNDS} tries", [min(tries) for tries in zip(*rounds, strict=True)])
    pans = []
    for _ in range(_STEPS):
        milliseconds(partial(turn_wheel, canvas, 1))
        for sign in (1, 1, 1, -1, -1, -1):
            pans.append((milliseconds(partial(canvas.pan_by, QPointF(24, 9) * sign / canvas.zoom)), canvas.zoom))
    report("a step of panning", pans)


if __name__ == "__main__":
    main()
