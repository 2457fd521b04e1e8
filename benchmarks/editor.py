"""Measures the editor's responsiveness while it renders, and its recovery time after the render process is killed.

python benchmarks/editor.py [--adapter cpu]
"""

from __future__ import annotations

import argparse
import os
import signal
import statistics
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from qtpy.QtCore import QEvent, QEventLoop, QPoint, Qt, QTimer
from qtpy.QtTest import QTest
from qtpy.QtWidgets import QApplication

import frameloom
from frameloom.editor.preview.preview import Preview
from frameloom.editor.session.session import Session
from frameloom.panels import style
from frameloom.panels.window import Window


def seconds_until(done: Callable[[], bool]) -> float:
    """Runs Qt's event loop until `done` returns True, and returns the seconds that took."""
    started = perf_counter()
    while not done():
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)  # as a running application does
    return perf_counter() - started


def pause(seconds: float) -> None:
    end = perf_counter() + seconds
    seconds_until(lambda: perf_counter() > end)


def gpu_ms(preview: Preview) -> float:
    return preview.stopwatch.log.totals()["GPU frame"]["p50"]


def orbit(window: Window) -> None:
    """Drags in the viewport to orbit the camera, and prints the preview's size and frame time meanwhile."""
    picture = window.viewport.picture
    QTest.mousePress(picture, Qt.MouseButton.LeftButton, pos=QPoint(100, 100))
    for step in range(150):
        QTest.mouseMove(picture, QPoint(100 + step // 3, 100))
        pause(0.016)
    print(f"while orbiting: {window.preview.last_frame.size}, {gpu_ms(window.preview):.0f} ms a frame")
    QTest.mouseRelease(picture, Qt.MouseButton.LeftButton)


def slider_latencies(window: Window) -> list[float]:
    """Returns the milliseconds from each of 20 changes of exposure to the next preview image."""
    session, preview, latencies = window.session, window.preview, []
    session.select(["exposure"])
    for step in range(1, 21):
        started, before = perf_counter(), preview.pixels
        session.preview(session.committed.with_values("exposure", stops=step / 20))
        seconds_until(lambda before=before: preview.pixels is not before)
        latencies.append(1000 * (perf_counter() - started))
    session.commit()
    return latencies


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--adapter")
    session = Session()
    session.adopt(frameloom.load("standard"), None)
    preview = Preview(session, parser.parse_args().adapter, (960, 540))
    style.apply(QApplication([]))
    with TemporaryDirectory() as home:
        window = Window(session, preview, Path(home), "engineer")
        window.show()
        QTest.qWaitForWindowExposed(window)
        QApplication.processEvents()
        ticks, timer = [], QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(lambda: ticks.append(perf_counter()))
        timer.start()
        print(
            f"first picture after {seconds_until(lambda: preview.pixels is not None):.1f} s, on {preview.adapter.name}"
        )
        seconds_until(lambda: not preview.busy)
        orbit(window)
        seconds_until(lambda: not preview.busy)
        print(f"refined: {preview.last_frame.size}, {gpu_ms(preview):.0f} ms a frame")
        latencies = slider_latencies(window)
        print(f"finish slider to frame: median {statistics.median(latencies):.0f} ms, worst {max(latencies):.0f}")
        before = preview.pixels
        os.kill(preview.link.pid, signal.SIGTERM)
        print(f"picture back {seconds_until(lambda: preview.pixels is not before):.1f} s after its process was ended")
        print(f"longest stall of the window: {1000 * max(b - a for a, b in pairwise(ticks)):.0f} ms")
        window.shut_down()


if __name__ == "__main__":
    main()
