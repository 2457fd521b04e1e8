"""Measures the editor's start-up, idle load, memory growth and speed with 500 nodes. Linux only, as it reads /proc.

python benchmarks/workbench.py [--edits 10000]
"""

from __future__ import annotations

import argparse
import os
import statistics
import subprocess
import sys
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, thread_time

from editor import pause, seconds_until
from PIL import Image
from qtpy.QtCore import QPoint, QPointF, Qt
from qtpy.QtTest import QTest
from qtpy.QtWidgets import QApplication

import frameloom
from frameloom.editor.preview.preview import Preview
from frameloom.editor.session.session import Session
from frameloom.graph.document.controls import ranged_control, with_control
from frameloom.graph.document.grouping import grouped
from frameloom.graph.document.model import Document
from frameloom.graph.nodes.ports import Socket
from frameloom.panels import style
from frameloom.panels.window import Window

NODES = 500

# Runs the real command, patched to print a line when its window is first painted and then to exit.
_STARTING = """
import os, signal
from frameloom.cli.main import main
from frameloom.panels.viewport.picture import Picture
def painted(*_):
    print("painted", flush=True)
    os.kill(os.getpid(), signal.SIGTERM)
Picture.paintEvent = painted
main([])
"""


def seconds_to_window(home: str) -> float:
    """Returns the seconds from launch to the first paint. Bytecode is cached, as in an install after its first run."""
    environment = {**os.environ, "XDG_DATA_HOME": home, "PYTHONPYCACHEPREFIX": home, "PYTHONDONTWRITEBYTECODE": ""}
    started = perf_counter()
    with subprocess.Popen([sys.executable, "-c", _STARTING], stdout=subprocess.PIPE, env=environment) as process:
        process.stdout.readline()
        return perf_counter() - started


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def megabytes(pid: int) -> float:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def large_graph(plate: Path) -> Document:
    """Returns a document with one chain of NODES nodes, laid out in rows of 25."""
    kinds, document, last = cycle(("exposure", "vignette", "saturation", "contrast")), Document(), None
    for index, kind in enumerate(["input", *(next(kinds) for _ in range(NODES - 2)), "output"]):
        name = document.free_id(kind)
        document = document.with_node(name, kind).with_positions({name: (index % 25 * 150, index // 25 * 170)})
        document, last = document.with_wire(Socket(last, "color"), Socket(name, "color")) if last else document, name
    return document.with_values("input", plate=str(plate))


def in_groups(document: Document) -> Document:
    """Returns the large graph in groups of 24 nodes, each with a control that drives its vignettes."""
    node_ids = list(document.nodes)[1:-1]
    for start in range(0, len(node_ids), 24):
        members = node_ids[start : start + 24]
        document = grouped(document, members, group_id := document.free_id("group"))
        drives = {Socket(name, "strength"): (0, 0.1) for name in members if name.startswith("vignette")}
        document = with_control(document, Socket(group_id, "amount"), ranged_control(drives, 0, 1, 0))
    return document


def spread(seconds: list[float]) -> str:
    median, p95 = 1000 * statistics.median(seconds), 1000 * statistics.quantiles(seconds, n=20)[-1]
    return f"{median:.1f} ms at the median, {p95:.1f} at p95"


def idle(window: Window, pids: list[int], seconds: float = 10) -> None:
    """Prints the CPU load of the processes while the editor is idle, and whether a frame was drawn."""
    preview = window.preview
    before, picture = sum(map(cpu_seconds, pids)), preview.pixels
    pause(seconds)
    share = (sum(map(cpu_seconds, pids)) - before) / seconds
    print(
        f"idle: {share:.1%} of a core in both processes; {'nothing' if preview.pixels is picture else 'a frame'} drawn"
    )


def pan(window: Window) -> list[float]:
    """Pans the graph canvas back and forth, and returns the seconds that each step took."""
    canvas, times = window.canvas, []
    for step in range(240):
        started = perf_counter()
        canvas.pan_by(QPointF(5, 2) * (1 if step // 30 % 2 else -1) / canvas.zoom)
        QApplication.processEvents()
        times.append(perf_counter() - started)
    return times


def drag_a_slider(window: Window, node_id: str, name: str) -> str:
    """Drags a slider, and summarises the time of each move: its event, its render request and its repaint."""
    window.session.select([node_id])
    pause(0.3)
    field, times = window.inspector.fields[name].numbers[0], []
    work = []  # this thread's CPU time, which excludes any time for which the render process took the core
    QTest.mousePress(field, Qt.MouseButton.LeftButton, pos=QPoint(10, 5))
    for step in range(100):
        seconds_until(lambda: window.preview.link.idle)
        for _ in range(3):  # flush the last frame's repaints
            QApplication.sendPostedEvents()
        started, worked = perf_counter(), thread_time()
        QTest.mouseMove(field, QPoint(15 + step % 50, 5))
        window.preview.tick()
        QApplication.sendPostedEvents()
        times.append(perf_counter() - started)
        work.append(thread_time() - worked)
    QTest.mouseRelease(field, Qt.MouseButton.LeftButton)
    return f"the thread works {spread(work)}; on the clock {spread(times)}"


def edit_for_long(window: Window, pids: list[int], edits: int) -> None:
    """Makes many edits, and prints the memory of the processes five times along the way, to reveal leaks."""
    session, readings = window.session, []
    for edit in range(1, edits + 1):
        document = session.document.with_values("vignette", strength=edit % 1000 / 1000)
        session.apply(document.with_bypass("exposure", edit % 200 == 0) if edit % 100 == 0 else document)
        if edit % 50 == 0:
            session.select(["vignette" if edit % 100 else "tone"])
        pause(0.003)
        if edit % (edits // 5) == 0:
            readings.append("+".join(f"{megabytes(pid):.0f}" for pid in pids))
    print(f"MB of window+renderer after each {edits // 5:,} edits: {', '.join(readings)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edits", type=int, default=10_000)
    edits, session = parser.parse_args().edits, Session()
    with TemporaryDirectory() as home:
        print(f"window up after {statistics.median(seconds_to_window(home) for _ in range(5)):.2f} s")
        session.adopt(frameloom.load("standard"), None)
        preview = Preview(session)
        style.apply(QApplication([]))
        window = Window(session, preview, Path(home), "engineer")
        window.show()
        pids = [os.getpid(), preview.link.pid]

        def settle() -> None:
            pause(0.5)
            seconds_until(lambda: not preview.busy)
            pause(1)

        settle()
        idle(window, pids)
        edit_for_long(window, pids, edits)

        Image.radial_gradient("L").resize((320, 180)).save(Path(home, "plate.png"))
        session.adopt(large_graph(Path(home, "plate.png")), None)
        settle()
        print(f"a parameter edit among {NODES} nodes: {drag_a_slider(window, 'vignette_60', 'strength')}")
        session.apply(in_groups(flat := session.document))
        settle()
        print(f"a control that drives six of them, in groups of 24: {drag_a_slider(window, 'group_10', 'amount')}")
        session.apply(flat)
        settle()
        for name, dock in window.docks.items():
            dock.setVisible(name == "Graph")
        settle()
        window.canvas.fit(session.document.nodes, least_zoom=0)
        for zoom in (window.canvas.zoom, 0.4, 1):
            window.canvas.zoom_by(
                zoom / window.canvas.zoom, window.canvas.diagram.bounds(session.document.nodes).center()
            )
            settle()
            print(f"panning {window.canvas.width()}x{window.canvas.height()} at zoom {zoom:.2f}: {spread(pan(window))}")
        window.shut_down()


if __name__ == "__main__":
    main()
