"""Measures the path tracer's speed, the room's bake and probe lookups, and the room's error against a path trace.

python benchmarks/light.py [--size 3840x2160] [--spp 768] [--pictures FOLDER]
"""

from __future__ import annotations

import argparse
import tempfile
from itertools import product
from pathlib import Path
from time import perf_counter

from PIL import Image
from yardstick import median

from frameloom.gpu.device import open_device
from frameloom.graph.document.model import Document
from frameloom.graph.formats import presets
from frameloom.graph.formats.preset_file import parse_size
from frameloom.graph.nodes.ports import Socket
from frameloom.graph.nodes.sizes import Size
from frameloom.offline.baking import bake
from frameloom.offline.reference_comparison import compare_to_reference
from frameloom.offline.tracing import with_reference
from frameloom.runtime.engine import Engine

HD, COMPARED_SIZE = (1920, 1080), (960, 540)
VIEWS = {
    "the table": {},
    "from the far corner": {"view": "free", "position": [2.2, 1.6, 2.0], "target": [-1.5, 1.0, -1.5], "fov": 55},
    "the shelves": {"view": "free", "position": [-2.3, 1.5, -0.2], "target": [0.2, 1.2, -2.4], "fov": 50},
}


def rays_a_second(engine: Engine, room: Document, samples: int = 64) -> float:
    document, node_id = with_reference(room, samples)
    engine.load(document, engine.settings(size=HD, port=Socket(node_id, "mean")))
    engine.draw_and_wait(0, 1, everything=True)  # some drivers finish compiling on the first run
    started = perf_counter()
    engine.settle(0, 0)
    return samples * float(engine.read()[..., 3].sum(dtype=float)) / (perf_counter() - started)


def lighting_ms(engine: Engine, room: Document, size: Size) -> float:
    """Returns the median GPU time of the `lit` and `probes` nodes, while the hour and the camera move."""
    totals = []
    for frame in range(100):
        engine.load(room.with_values("daylight", hour=16 + frame / 200), engine.settings(size=size))
        timings = engine.draw_and_wait(0.24 * frame, 0, everything=True)
        totals.append(sum(step.ms for step in timings.passes if {"lit", "probes"} & {*step.nodes}))
    return median(totals)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=parse_size, default=(3840, 2160))
    parser.add_argument("--spp", type=int, default=768)
    parser.add_argument("--pictures", type=Path, help="save each hour's comparison in this folder")
    options, device, room = parser.parse_args(), open_device(), presets.load("standard")
    engine = Engine(device)
    print(engine.adapter.name)
    with tempfile.TemporaryDirectory() as folder:
        started = perf_counter()
        bake(room, device, folder=Path(folder, "room"))
        print(f"the room's bake: {perf_counter() - started:.1f} s")
    print(f"tracer: {rays_a_second(engine, room) / 1e6:,.0f} million rays a second")
    baked, plain = (lighting_ms(engine, room.with_bypass("probes", off), options.size) for off in (False, True))
    print(f"lighting: {baked:.3f} ms with probes and cubes, {plain:.3f} without")
    for name, hour, (view, values) in product(("standard", "fine"), (12, 16, 19), VIEWS.items()):
        document = presets.load(name).with_values("daylight", hour=hour).with_values("camera", **values)
        comparison = compare_to_reference(document, device, COMPARED_SIZE, options.spp)
        print(f"{name} at {hour}:00, {view}.", *comparison.summary().splitlines())
        if options.pictures:
            Image.fromarray(comparison.montage).save(options.pictures / f"{name} {hour} {view}.jpg", quality=92)


if __name__ == "__main__":
    main()
