"""Times the town scene along its camera path, at several sizes of town and with each rasteriser.

python benchmarks/town.py [--size 2560x1440] [--step 1] [--pictures FOLDER]
"""

from __future__ import annotations

import argparse
from pathlib import Path
from time import perf_counter

from PIL import Image
from yardstick import median, print_passes

import frameloom
from frameloom.gpu.device import describe, open_device
from frameloom.gpu.timings import percentiles
from frameloom.graph.formats.preset_file import parse_size

MEASURED = range(248, 2048)  # the frames of the path that are timed
COUNTED_EVERY = 20  # counters are read once in this many timed frames
PICTURES = 59, 500, 1059  # the frames that --pictures saves


def open_town(size: tuple[int, int], blocks: int, rasteriser: str) -> frameloom.Renderer:
    renderer = frameloom.Renderer("standard", size, scene="town")
    renderer.set("scene.blocks", blocks)
    renderer.set("scene.lamps", False)  # so that its street lamps burn by day, and are timed too
    for node in ("visibility", "cascades"):
        renderer.set(f"{node}.rasteriser", rasteriser)
    renderer.submit(0)
    renderer.flush()
    return renderer


def fly(renderer: frameloom.Renderer, step: int, label: str) -> list[frameloom.Timings]:
    """Draws every `step`th frame of the camera path, prints the times and counters, and returns the timings."""
    timings, counted = [], []
    for frame in range(0, MEASURED.stop, step):
        renderer.submit(frame / 60)
        renderer.flush()
        if frame in MEASURED and (timed := renderer.timings()):
            timings.append(timed)
            counted += [renderer.counters()] if len(timings) % COUNTED_EVERY == 1 else []
    gpu, megabytes = percentiles(frame.gpu_ms for frame in timings), renderer._engine.executor.pool.bytes / 1e6
    cpu = median(frame.cpu_ms for frame in timings)
    print(f"{label}: GPU {gpu['p50']:.2f}, p99 {gpu['p99']:.2f}; CPU {cpu:.2f}; {megabytes:.0f} MB")
    print("  " + ", ".join(f"{name} {median(each[name] for each in counted):,.9g}" for name in counted[0]))
    return timings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=parse_size, default=(2560, 1440))
    parser.add_argument("--step", type=int, default=1, help="draw only every STEPth frame")
    parser.add_argument("--pictures", type=Path, help="save three frames of the path in this folder")
    options = parser.parse_args()
    started = perf_counter()
    whole = open_town(options.size, 20, "auto")
    print(f"{describe(open_device()).name}; medians in ms. The first frame took {perf_counter() - started:.1f} s")
    print(*whole._engine.plan.hints.reports.items(), sep="\n")
    print_passes(fly(whole, options.step, "20 blocks a side"))
    for frame in PICTURES if options.pictures else ():
        for before in range(40, -1, -1):
            whole.submit((frame - before) / 60)
        Image.fromarray(whole.read()).convert("RGB").save(options.pictures / f"town_{frame}.jpg", quality=92)
    for blocks, rasteriser in ((14, "auto"), (6, "auto"), (20, "hardware")):
        fly(open_town(options.size, blocks, rasteriser), 4 * options.step, f"{blocks} blocks a side, {rasteriser}")


if __name__ == "__main__":
    main()
