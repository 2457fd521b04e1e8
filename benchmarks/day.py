"""Times the room and the town by day and by night, and compares the room's dusk and night with a path trace.

python benchmarks/day.py [--frames 200] [--spp 256] [--pictures FOLDER]
"""

from __future__ import annotations

import argparse
from pathlib import Path
from time import perf_counter

import numpy as np
from PIL import Image
from yardstick import median

import frameloom
from frameloom.gpu.backend import wait_until_idle
from frameloom.gpu.device import Device, describe, open_device
from frameloom.offline.reference_comparison import compare_to_reference

SIZES = {"room": (3840, 2160), "town": (2560, 1440)}
PATH_SECONDS = 24
WITHOUT_NIGHT = {"scene.lamps": False, "daylight.night": False, "daylight.adaptation": 0}
PICTURED_HOURS = 5, 12, 16, 19, 19.6, 20.3, 22, 0.2


def frame_ms(renderer: frameloom.Renderer, device: Device, hour: float, time: float) -> tuple[float, float]:
    """Draws a frame and waits for it. Returns the milliseconds of its CPU part, and of all of it."""
    started = perf_counter()
    renderer.set("daylight.hour", hour)
    renderer.submit(time)
    submitted = perf_counter()
    wait_until_idle(device)
    return 1000 * (submitted - started), 1000 * (perf_counter() - started)


def report(renderer: frameloom.Renderer, device: Device, label: str, hour: float, frames: int) -> None:
    """Prints the median cost of a frame while the camera and the hour move."""
    cpu = [frame_ms(renderer, device, hour + 0.1 * n / frames, PATH_SECONDS * n / frames)[0] for n in range(frames)]
    gpu = [timings.gpu_ms for timings in renderer._engine.executor.take_timings()[-frames * 9 // 10 :]]
    print(f"{label}: GPU {median(gpu):.2f}, CPU {median(cpu):.1f}")


def contact_sheet() -> Image.Image:
    """Both scenes at each of `PICTURED_HOURS`, four to a row."""
    presets = (frameloom.load("standard").set("daylight.hour", hour) for hour in PICTURED_HOURS)
    tiles = [[frameloom.render(each, size=(480, 270), scene=scene, time=0) for scene in SIZES] for each in presets]
    rows = np.swapaxes(tiles, 0, 1).reshape(-1, 4, 270, 480, 4)
    return Image.fromarray(np.vstack([np.hstack(row) for row in rows])[..., :3])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=200)
    parser.add_argument("--spp", type=int, default=256)
    parser.add_argument("--pictures", type=Path, help="save a contact sheet of both scenes in this folder")
    options, device = parser.parse_args(), open_device()
    print(f"{describe(device).name}; medians of {options.frames} frames, in ms")
    for scene, size in SIZES.items():
        renderer = frameloom.Renderer("standard", size, scene=scene)
        for label, hour in (("by day", 16), ("as the lamps fade in", 19.4), ("at night", 23)):
            report(renderer, device, f"{scene}, {label}", hour, options.frames)
        crossing = median(frame_ms(renderer, device, hour, 0)[1] for hour in (16, 23) * 5)
        print(f"{scene}, a frame that crosses dusk: {crossing:.0f}")
        for name, value in WITHOUT_NIGHT.items():
            renderer.set(name, value)
        report(renderer, device, f"{scene}, by day without night or lamps", 16, options.frames)
    for hour in (20, 0):
        room = frameloom.load("standard").set("daylight.hour", hour)
        print(f"{hour}:00\n{compare_to_reference(room, device, (1280, 720), options.spp).summary()}")
    if options.pictures:
        contact_sheet().save(options.pictures / "day.jpg", quality=88)


if __name__ == "__main__":
    main()
