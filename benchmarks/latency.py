"""Measures how long a user waits: for `frameloom render`, for the editor's first picture, and for wiring edits to show.

python benchmarks/latency.py [render] [opening] [edits] [product] [--baseline CHECKOUT] [--window] [--adapter NAME]

Everything runs in new processes, which take turns with those of the checkout `--baseline`. "Cold" is a first run on a
machine: the caches of Frameloom, and of NVIDIA's and Mesa's drivers, are empty. Python's bytecode is always cached.
"""

from __future__ import annotations

import argparse
import json
import os
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from time import perf_counter, time
from typing import Any

import numpy as np
from PIL import Image

PARTS = ("render", "opening", "edits", "product")

# As pip writes a command, since the render process imports this script again.
_COMMAND = """\
import sys
from {package}.cli.main import main
if __name__ == "__main__":
    if sys.argv[1] in ("opening", "edits", "product"):
        import latency_probes
        sys.exit(latency_probes.run("{package}", main, *sys.argv[1:]))
    sys.exit(main())
"""


@dataclass
class Tree:
    """A version of Frameloom to measure."""

    name: str
    package: str
    path: Path | None  # the folder that holds the package, unless it is installed
    home: Path
    caches: str = ""

    def empty_caches(self) -> None:
        self.caches = mkdtemp(dir=self.home)

    def run(self, *arguments: str) -> tuple[float, Any]:
        """Runs the command, and returns the seconds until it ended and any JSON that it printed."""
        script = self.home / f"{self.name}_command.py"
        script.write_text(_COMMAND.format(package=self.package), encoding="utf-8")
        folders = self.path, Path(__file__).parent, os.environ.get("PYTHONPATH")
        environment = {
            **os.environ,
            **dict.fromkeys(("FRAMELOOM_CACHE", "__GL_SHADER_DISK_CACHE_PATH", "MESA_SHADER_CACHE_DIR"), self.caches),
            "PYTHONPATH": os.pathsep.join(str(folder) for folder in folders if folder),
            "PYTHONDONTWRITEBYTECODE": "",
            "LATENCY_STARTED": str(time()),
        }
        started = perf_counter()
        done = subprocess.run([sys.executable, script, *arguments], env=environment, capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(f"{self.name} failed:\n{done.stderr}")
        return perf_counter() - started, json.loads(done.stdout or "null")


def cold_and_warm(trees: list[Tree], runs: int, *arguments: str) -> dict[str, list[tuple[float, Any]]]:
    """Runs a command once with empty caches and then `runs` times more, in each tree in turn."""
    results: dict[str, list[tuple[float, Any]]] = {tree.name: [] for tree in trees}
    for tree in trees:
        tree.empty_caches()
    for _ in range(runs + 1):
        for tree in trees:
            results[tree.name].append(tree.run(*arguments))
    return results


def print_seconds(name: str, cold: float, *warm: float) -> None:
    print(f"  {name:9}cold {cold:.2f} s; warm {statistics.median(warm):.2f} s ({min(warm):.2f} to {max(warm):.2f})")


def photograph(path: Path, size: tuple[int, int]) -> Path:
    """Writes a JPEG of smooth colours under sensor-like noise, which compresses about as a photograph does."""
    random = np.random.default_rng(0)
    smooth = Image.fromarray(random.integers(8, 247, (30, 40, 3), np.uint8)).resize(size, Image.Resampling.BILINEAR)
    Image.fromarray(np.asarray(smooth) + random.integers(0, 9, (*size[::-1], 3), np.uint8)).save(path, quality=92)
    return path


def render(trees: list[Tree], options: argparse.Namespace, flags: list[str]) -> None:
    plate = options.photograph or photograph(trees[0].home / "photograph.jpg", (4000, 3000))
    with Image.open(plate) as image:
        print(f"frameloom render {options.finish}, of a {image.width}x{image.height} {image.format}, to a PNG")
    command = "render", options.finish, "--plate", str(plate), "-o", str(trees[0].home / "finished.png"), *flags
    for name, results in cold_and_warm(trees, options.runs, *command).items():
        print_seconds(name, *(seconds for seconds, _ in results))


def opening(trees: list[Tree], options: argparse.Namespace, flags: list[str]) -> None:
    print(f"the editor's first picture at {options.size}, {'with' if options.window else 'without'} its window")
    command = "opening", "window" if options.window else "none", "--size", options.size, *flags
    for name, results in cold_and_warm(trees, options.runs, *command).items():
        print_seconds(name, *(events["first picture"] for _, events in results))
        events = {event: statistics.median(each[event] for _, each in results[1:]) for event in results[0][1]}
        print(f"{'':11}{', '.join(f'{event} at {seconds:.2f}' for event, seconds in events.items())}")


def edits(trees: list[Tree], options: argparse.Namespace, flags: list[str]) -> None:
    print(f"wiring edits at {options.size}, in ms, with the driver's cache empty and {options.pause} s after each edit")
    for tree in trees:
        tree.empty_caches()
        found = tree.run("edits", str(options.pause), "--size", options.size, *flags)[1]
        kinds: dict[str, list[float]] = {"all": [ms for _, _, ms in found["edits"]]}
        for kind, _, ms in found["edits"]:
            kinds.setdefault(kind, []).append(ms)
        for kind, times in kinds.items():
            p50, p95 = np.percentile(times, [50, 95])
            print(
                f"  {tree.name:9}{kind:11}{len(times):3} edits: p50 {p50:4.0f}, p95 {p95:4.0f}, most {max(times):4.0f}"
            )
        slowest = sorted(found["edits"], key=lambda edit: -edit[2])[:8]
        print(f"{'':11}slowest: {', '.join(f'{kind} {what} {ms:.0f}' for kind, what, ms in slowest)}")
        print(f"{'':11}refining and timing the first picture took {found['settling']:.1f} s")
        if found["idle"] is not None:
            print(f"{'':11}the render process then takes {found['idle']:.1%} of a core")


def product(trees: list[Tree], options: argparse.Namespace, flags: list[str]) -> None:
    print(f"a product's frames at {options.size}, in ms until the GPU has finished, with the driver's cache empty")
    for mode in ("unwarmed", "warmed"):
        trees[0].empty_caches()
        for preset, times in trees[0].run("product", mode, "--size", options.size, *flags)[1].items():
            print(f"  {mode:9}{preset}: {', '.join(f'{name} {ms:.1f}' for name, ms in times.items())}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--baseline", type=Path, help="another checkout of Frameloom")
    parser.add_argument("--window", action="store_true", help="open the real window, which needs Qt")
    parser.add_argument("--adapter")
    parser.add_argument("--size", default="1920x1080", help="of the editor's picture and of the product's")
    parser.add_argument("--photograph", type=Path, help="default: a generated JPEG of 12 megapixels")
    parser.add_argument("--finish", default="film")
    parser.add_argument("--runs", type=int, default=5, help="with warm caches")
    parser.add_argument("--pause", type=float, default=0.25, help="the seconds from an edit's picture to the next edit")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part called {unknown.pop()}")
    with TemporaryDirectory() as home:
        trees = [Tree("this", "frameloom", None, Path(home))]
        trees += [Tree("baseline", "app", options.baseline.resolve(), Path(home))] if options.baseline else []
        for tree in trees:
            tree.run("opening", "bytecode")
        for part in (render, opening, edits, product):
            if part.__name__ in (options.parts or PARTS):
                part(trees, options, ["--adapter", options.adapter] if options.adapter else [])


if __name__ == "__main__":
    main()
