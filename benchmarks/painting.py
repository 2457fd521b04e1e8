"""Measures what a 4K picture costs the window, from its arrival until it is on the screen.

python benchmarks/painting.py [--baseline OTHER_CHECKOUT]

One real frame is drawn, and then stands in for a fast GPU's, so any adapter will do. The screen should be 4K.
"""

from __future__ import annotations

import argparse
import statistics
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

import numpy as np
from editor import pause, seconds_until
from PIL import Image
from playback import run_baseline
from qtpy.QtWidgets import QApplication

import frameloom
from frameloom.editor.preview.preview import Preview
from frameloom.editor.session.session import Session
from frameloom.panels import style
from frameloom.panels.window import DEFAULT_SIZE, Window

SIZE = 3840, 2160
PICTURES = 60


def play(window: Window, pixels: np.ndarray) -> str:
    """Shows one picture after another with the time advancing, and describes what each cost."""
    preview, copies, work, waits = window.preview, [pixels.copy() for _ in range(4)], [], []
    pause(0.5)
    for number in range(PICTURES):
        started, worked = perf_counter(), process_time()
        window.session.seek(number / 60)
        preview.pictures = [copies[number % len(copies)]]
        preview.on_change()
        QApplication.processEvents()
        work.append(1000 * (process_time() - worked))  # Qt paints large images on several threads
        waits.append(1000 * (perf_counter() - started))
    return (
        f"{statistics.median(work):.1f} ms of CPU time; "
        f"{statistics.median(waits):.1f} ms on the clock at the median, and {max(waits):.0f} at worst"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baseline", type=Path, help="another checkout to measure in the same way")
    baseline, session = parser.parse_args().baseline, Session()
    session.adopt(frameloom.load("standard"), None)
    preview = Preview(session, size=(160, 90))
    style.apply(QApplication([]))
    with TemporaryDirectory() as home:
        window = Window(session, preview, Path(home), "engineer")
        window.use_layout("engineer")
        window.show()
        seconds_until(lambda: preview.pixels is not None and not preview.busy)
        pixels, picture = np.array(Image.fromarray(preview.pixels).resize(SIZE)), window.viewport.picture
        preview.close()
        preview.play(True)
        for size, is_alone in ((DEFAULT_SIZE, False), (SIZE, False), (SIZE, True), (None, True)):
            window.only_picture.setChecked(is_alone)
            window.resize(*size) if size else picture.setFixedSize(*SIZE)
            cost = play(window, pixels)
            print(f"in {picture.width()}x{picture.height()}: {cost}", flush=True)
        window.shut_down()
    if baseline:
        print(f"baseline, {baseline}:", flush=True)
        run_baseline(baseline, [__file__])


if __name__ == "__main__":
    main()
