"""Measures the time from opening a model to its first image, with the preset's own scene already drawn.

python benchmarks/opening.py MODEL... [--size 3840x2160] [--preset studio]
"""

from __future__ import annotations

import argparse
from collections import defaultdict
from pathlib import Path
from time import perf_counter

import frameloom
from frameloom.graph.formats.preset_file import parse_size
from frameloom.progress import listening


def steps_of_opening(renderer: frameloom.Renderer, source: Path | None) -> dict[str, float]:
    """Opens a model and draws it. Returns the seconds from each activity's progress reports until the next report."""
    marks = [("Starting", perf_counter())]
    with listening(lambda activity, *_: marks.append((activity, perf_counter())), 0):
        if source:
            renderer.set("scene.source", str(source))
        renderer.submit()
        marks.append(("Drawing and reading back", perf_counter()))
        renderer.read()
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
    renderer = frameloom.Renderer(options.preset, options.size)
    for source in (None, *options.models):
        steps = steps_of_opening(renderer, source)
        print(f"{source.name if source else options.preset}: {sum(steps.values()):.2f} s")
        print("".join(f"  {seconds:5.2f}  {activity}\n" for activity, seconds in steps.items()), end="")


if __name__ == "__main__":
    main()
