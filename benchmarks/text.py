"""Measures frames in which only a `text` node's timecode changes: alone, very large, and at the end of a full page.

python benchmarks/text.py [--size 3840x2160] [--frames 200]
"""

from __future__ import annotations

import argparse
from statistics import median

import numpy as np

import frameloom
from frameloom.graph.formats.preset_file import parse_size

FINISH = """
format = 1
nodes.input = { type = "input" }
nodes.text = { type = "text", inputs = { color = "input.color" }, x = 0.01, y = 0.02 }
nodes.output = { type = "output", inputs = { color = "text.color" } }
"""
LINE = "The quick brown fox jumps over the lazy dog, while five boxing wizards jump quickly & 42 more wait\n"
CASES = {"timecode": ("{timecode}", 48), "largest": ("{timecode}", 540), "page": (19 * LINE + "{timecode}", 36)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=parse_size, default=(3840, 2160))
    parser.add_argument("--frames", type=int, default=200)
    options = parser.parse_args()
    renderer = frameloom.Renderer(frameloom.loads(FINISH), plate=np.full((*options.size[::-1], 3), 40, np.uint8))
    for name, (text, size) in CASES.items():
        renderer.set("text.text", text)
        renderer.set("text.size", size)
        times = []
        for frame in range(options.frames):
            renderer.submit(time=frame / 60)
            renderer.flush()
            timings = renderer.timings()
            assert timings is not None
            times.append((timings.gpu_ms or 0, timings.cpu_ms))
        gpu, cpu = map(median, zip(*times, strict=True))
        print(f"{name:10} GPU {gpu:.3f} ms, CPU {cpu:.2f} ms")


if __name__ == "__main__":
    main()
