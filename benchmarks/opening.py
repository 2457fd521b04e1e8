"""Measures the time from opening a model to its first image, after the room has been drawn, as in the editor.

python benchmarks/opening.py MODEL... [--size 3840x2160] [--preset studio]
"""

from __future__ import annotations

import argparse
from collections import defaultdict
from pathlib import Path
from time import perf_counter

from frameloom.gpu.device import open_device
from frameloom.graph.document.model import Document
from frameloom.graph.formats import presets
from frameloom.graph.formats.preset_file import parse_size
from frameloom.graph.nodes.sizes import Size
from frameloom.progress import listening
from frameloom.runtime.engine import Engine


def steps_of_opening(engine: Engine, document: Document, size: Size) -> dict[str, float]:
    """Loads and draws a document. Returns the seconds from each activity's progress reports until the next report."""
    marks = [("Starting", perf_counter())]
    with listening(lambda activity, *_: marks.append((activity, perf_counter())), 0):
        engine.load(document, engine.settings(size=size))
        engine.draw(0, 0)
        marks.append(("Drawing and reading back", perf_counter()))
        engine.read()
    steps = defaultdict[str, float](float)
    for (activity, start), (_, end) in zip(marks, [*marks[1:], ("", perf_counter())], strict=True):
        steps[activity] += end - start
    return steps


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path, nargs="+")
    parser.add_argument("--size", type=parse_size, default=(3840, 2160))
    parser.add_argument("--preset", default="studio")
    options = parser.parse_args()
    engine = Engine(open_device())
    for source in (None, *options.models):
        document = presets.with_scene(presets.load(options.preset), source) if source else presets.load("standard")
        steps = steps_of_opening(engine, document, options.size)
        print(f"{source.name if source else 'The room'}: {sum(steps.values()):.2f} s")
        print("".join(f"  {seconds:5.2f}  {activity}\n" for activity, seconds in steps.items()), end="")


if __name__ == "__main__":
    main()
