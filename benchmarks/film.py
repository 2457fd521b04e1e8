"""Times film_stock, lens_flare and motion_blur in full-screen copies, and compares the blur with a mean of sub-frames.

python benchmarks/film.py [--size 3840x2160] [--frames 30] [--subframes 48] [--passes] [--pictures FOLDER]
"""

from __future__ import annotations

import argparse
from fractions import Fraction
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from yardstick import copy_ms, median

import frameloom
from frameloom.gpu.device import open_device
from frameloom.graph.formats.preset_file import parse_size
from frameloom.graph.nodes.ports import Socket
from frameloom.media.color import linear_to_srgb
from frameloom.runtime.engine import Engine

FPS = 24
NODE = "look"  # the id of the node that is timed


def between(preset: frameloom.Preset, type_name: str, source: str, sink: str) -> frameloom.Preset:
    return preset.add(NODE, type_name).connect(source, f"{NODE}.color").connect(f"{NODE}.color", sink)


def cases() -> dict[str, tuple[frameloom.Preset, float]]:
    """Returns the presets to time, by name, each with the time of its last frame."""
    room = frameloom.load("standard")
    blurred = between(room, "motion_blur", "taa.color", "upscale.color")
    blurred = blurred.connect("motion.velocity", f"{NODE}.velocity").connect("visibility.depth", f"{NODE}.depth")
    still = blurred.set("scene.time_scale", 0).set("camera.view", "free").set("camera.position", [0.4, 1.5, 1])
    still = still.set("camera.target", [-1.7, 1.2, -1.6])
    town = blurred.set("scene.source", "town")
    return {
        "film_stock": (between(room, "film_stock", "input.color", "output.color"), 2),
        "lens_flare": (between(room, "lens_flare", "input.color", "output.color"), 2),
        "motion_blur_still": (still, 2),
        "motion_blur_pan": (still.animate("camera.target", {0: [-3.7, 1.2, 0], 3: [-0.7, 1.2, -2.4]}), 2),
        "motion_blur_whip": (still.animate("camera.target", {1.5: [-3.7, 1.2, 0], 2.25: [-0.7, 1.2, -2.4]}), 2),
        "motion_blur_track": (still.animate("camera.position", {1: [-1.6, 1.5, 1], 3: [2.4, 1.5, 1]}), 2),
        "motion_blur_town": (town, 8),
    }


def time_case(engine: Engine, preset: frameloom.Preset, end: float, options: argparse.Namespace) -> float:
    """Returns the ms from the start of the node's first pass to the end of its last, in the frames up to `end`."""
    engine.load(preset, engine.settings(size=options.size, fps=Fraction(FPS)))
    times = [end - before / 240 for before in range(options.frames, -1, -1)]
    frames = [engine.draw_and_wait(time, 0, everything=True) for time in times][1:]
    own = [[step for step in frame.passes if NODE in step.nodes] for frame in frames]
    for index, step in enumerate(own[0]) if options.passes else ():
        print(f"    {median(steps[index].ms for steps in own):.3f}  {step.name}")
    return median(steps[-1].start_ms + steps[-1].ms - steps[0].start_ms for steps in own)


def errors_of_blur(engine: Engine, preset: frameloom.Preset, time: float, options: argparse.Namespace) -> list[float]:
    """Returns the mean errors of the sharp and the blurred frame from a mean of sub-frames, in 8-bit sRGB steps."""

    def light(preset: frameloom.Preset, time: float) -> NDArray[np.float32]:
        size = options.size[0] // 2, options.size[1] // 2
        engine.load(preset, engine.settings(size=size, fps=Fraction(FPS), port=Socket("input", "color")))
        engine.settle(time, 0)
        return engine.read()[..., :3].astype(np.float32)

    sharp, count = preset.set(f"{NODE}.shutter", 0), options.subframes
    exact = sum(light(sharp, time + ((step + 0.5) / count - 0.5) / (2 * FPS)) for step in range(count)) / count
    expected, *found = (
        255 * linear_to_srgb(np.clip(each, 0, 1)) for each in (exact, light(sharp, time), light(preset, time))
    )
    return [np.abs(each - expected).mean() for each in found]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=parse_size, default=(3840, 2160))
    parser.add_argument("--frames", type=int, default=30)
    parser.add_argument("--subframes", type=int, default=48, help="how many to average, at half the size; 0 for none")
    parser.add_argument("--passes", action="store_true", help="list each node's passes too")
    parser.add_argument("--pictures", type=Path, help="save each case's last frame in this folder")
    options = parser.parse_args()
    engine, copy = Engine(open_device()), copy_ms(open_device(), options.size, options.frames)
    print(f"{engine.adapter.name}; {options.size[0]}x{options.size[1]}; a copy takes {copy:.4f} ms\n")
    for name, (preset, time) in cases().items():
        cost = time_case(engine, preset, time, options)
        print(f"{name}: {cost:.3f} ms, {cost / copy:.1f} copies")
        if options.pictures:
            Image.fromarray(engine.read()).convert("RGB").save(options.pictures / f"{name}.jpg", quality=95)
    for name, (preset, time) in cases().items():  # after all the timing, as the GPU slows down while it waits for these
        if options.subframes and name.startswith("motion_blur") and not name.endswith("still"):
            sharp, blurred = errors_of_blur(engine, preset, time, options)
            print(f"{name}: an error of {sharp:.2f} without the blur, and {blurred:.2f} with it")


if __name__ == "__main__":
    main()
