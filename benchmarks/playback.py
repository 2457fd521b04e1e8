"""Measures how many pictures a second reach the editor's process while the room plays. It needs no Qt.

python benchmarks/playback.py [--size 3840x2160 1920x1080] [--refresh-rate 60 144 240] [--baseline OTHER_CHECKOUT]

The frame time that the Timings panel would show meanwhile is printed beside that of `frameloom bench`.
"""

from __future__ import annotations

import argparse
import gc
import os
import statistics
import subprocess
import sys
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

import frameloom
from frameloom.editor.preview.preview import Preview
from frameloom.editor.session.session import Session
from frameloom.graph.formats.preset_file import parse_size

_LEAD_IN_SECONDS = 0.5
_OLD_TICK_MS = 3  # the window's interval in checkouts whose `Preview` has no `tick_ms`


def tick_until(preview: Preview, done: Callable[[], bool]) -> list[float]:
    """Ticks as the window's timer does, and returns the time at which each new picture was there."""
    arrivals, shown = [], preview.pictures
    while not done():
        started = perf_counter()
        preview.tick()
        if preview.faults:
            sys.exit(str(preview.faults[0]))
        if preview.pictures is not shown:
            shown = preview.pictures
            arrivals.append(perf_counter())
        sleep(max(min(getattr(preview, "tick_ms", _OLD_TICK_MS), _OLD_TICK_MS) / 1000 - perf_counter() + started, 0))
    return arrivals


def play(preview: Preview, seconds: float) -> str:
    """Plays for a while, and describes the pictures that arrived and the times that were logged."""
    tick_until(preview, lambda: preview.last_frame is not None and not preview.busy)
    preview.play(True)
    start = perf_counter() + _LEAD_IN_SECONDS
    arrivals = [at for at in tick_until(preview, lambda: perf_counter() > start + seconds) if at > start]
    frames, (width, height) = preview.stopwatch.log.whole_frames(), preview.last_frame.size
    preview.play(False)
    longest = max((b - a for a, b in pairwise(arrivals)), default=seconds)
    text = f"{len(arrivals) / seconds:.0f} pictures a second of {width}x{height}, at most {1000 * longest:.0f} ms apart"
    if timed := [frame for frame in frames if frame.gpu_ms]:
        text += f"; GPU {statistics.median(frame.gpu_ms for frame in timed):.2f} ms"
        text += f", {statistics.median(f.gpu_ms / getattr(f, 'slowdown', 1) for f in timed):.2f} at full speed"
    return text


def run_baseline(checkout: Path, arguments: list[str]) -> None:
    """Runs a script, which is the first argument, on the package of another checkout."""
    with TemporaryDirectory() as folder:
        Path(folder, "frameloom").symlink_to(checkout.resolve() / "app")
        search = os.pathsep.join(filter(None, (folder, os.environ.get("PYTHONPATH"))))
        subprocess.run([sys.executable, *arguments], env={**os.environ, "PYTHONPATH": search}, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=parse_size, nargs="+", default=[(3840, 2160), (1920, 1080)])
    parser.add_argument("--refresh-rate", type=float, nargs="+", default=[60, 144, 240], help="of the display, in Hz")
    parser.add_argument("--seconds", type=float, default=3)
    parser.add_argument("--baseline", type=Path, help="another checkout to measure in the same way")
    parser.add_argument("--no-bench", action="store_true")
    options, session = parser.parse_args(), Session()
    session.adopt(frameloom.load("standard"), None)
    preview = Preview(session)
    preview.want("thumbnails")
    gc.freeze()  # the window does both
    is_paced = hasattr(preview, "pacer")
    for size in options.size:
        preview.show(size=size)
        for rate in options.refresh_rate if is_paced else [None]:
            if is_paced:
                preview.pacer.refresh_rate = rate
            session.seek(0)
            print(f"{f'at {rate:g} Hz' if rate else 'unpaced'}: {play(preview, options.seconds)}", flush=True)
    print(f"on {preview.adapter.name}")
    preview.close()
    for size in () if options.no_bench else options.size:
        print(f"bench at {size[0]}x{size[1]}: GPU {frameloom.measure('standard', size=size)['gpu_ms']['p50']:.2f} ms")
    if options.baseline:
        print(f"baseline, {options.baseline}:", flush=True)
        sizes = (f"{width}x{height}" for width, height in options.size)
        run_baseline(options.baseline, [__file__, "--no-bench", "--seconds", str(options.seconds), "--size", *sizes])


if __name__ == "__main__":
    main()
