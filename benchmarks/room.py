"""Times the animated room against pygfx, and the tape effect against a full-screen copy, in one run on one adapter.

pip install -r benchmarks/requirements.txt
python benchmarks/room.py [--size 3840x2160] [--frames 300] [--pictures FOLDER]
"""

from __future__ import annotations

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import perf_counter

import numpy as np
from peer import PygfxRoom
from PIL import Image
from yardstick import copy_ms, median, print_passes

import frameloom
from frameloom.gpu.backend import wait_until_idle
from frameloom.gpu.device import Device, describe, open_device
from frameloom.graph.formats.preset_file import parse_size

PATH_SECONDS = 24
BEYOND_THE_PEER = ("occlusion", "ssr", "taa")  # nodes whose effects the pygfx scene lacks
DEFAULT_QUALITY: dict[str, object] = {
    "cascades.taps": 6,
    "occlusion.steps": 6,
    "probes.lookup_rows": 0,
    "ssr.steps": 80,
}


def run_path(draw: Callable[[float, float], None], device: Device, frames: int) -> tuple[float, float]:
    """Draws the camera path, waiting for the GPU after each frame.

    Returns the median wall-clock milliseconds of a whole frame, and of its CPU part before the wait.
    """
    whole, submitting = [], []
    for frame in range(-frames // 10, frames):
        started = perf_counter()
        draw(PATH_SECONDS * frame / frames, 16 + 0.5 * frame / frames)
        submitted = perf_counter()
        wait_until_idle(device)
        if frame >= 0:
            whole.append(1000 * (perf_counter() - started))
            submitting.append(1000 * (submitted - started))
    return median(whole), median(submitting)


def run_unpaced(draw: Callable[[float, float], None], device: Device, frames: int) -> float:
    """Returns the mean milliseconds of a frame when only the last is waited for, so that CPU and GPU overlap."""
    started = perf_counter()
    for frame in range(frames):
        draw(PATH_SECONDS * frame / frames, 16 + 0.5 * frame / frames)
    wait_until_idle(device)
    return 1000 * (perf_counter() - started) / frames


def draw_ours(renderer: frameloom.Renderer, time: float, hour: float) -> None:
    renderer.set("daylight.hour", hour)
    renderer.submit(time)


def run_ours(renderer: frameloom.Renderer, frames: int) -> tuple[float, float, list[frameloom.Timings]]:
    """Runs `run_path` on a Frameloom renderer. Returns its two medians, and the timings of the frames after warm-up."""
    whole, submitting = run_path(partial(draw_ours, renderer), open_device(), frames)
    return whole, submitting, renderer._engine.executor.take_timings()[frames // 10 :]


def report(
    label: str, size: tuple[int, int], frames: int, settings: dict[str, object], preset: str = "standard"
) -> tuple[frameloom.Renderer, float]:
    """Prints the cost of a frame and, if `settings` is empty, of each pass. Returns the renderer and its frame time."""
    renderer = frameloom.Renderer(preset, size)
    for name, value in settings.items():
        renderer.set(name, value)
    whole, cpu, timings = run_ours(renderer, frames)
    if not settings:
        print_passes(timings)
    totals, megabytes = [frame.gpu_ms for frame in timings], renderer._engine.executor.pool.bytes / 1e6
    print(f"{label}: GPU {median(totals):.2f}, p99 {np.percentile(totals, 99):.2f}", end="; ")
    print(f"CPU {cpu:.2f}, whole frame {whole:.2f}; {megabytes:.0f} MB")
    return renderer, whole


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=parse_size, default=(3840, 2160))
    parser.add_argument("--frames", type=int, default=300)
    parser.add_argument("--pictures", type=Path, help="save each renderer's last frame in this folder")
    options = parser.parse_args()
    size, frames, device = options.size, options.frames, open_device()
    print(f"{describe(device).name}; {size[0]}x{size[1]}; medians of {frames} frames, in ms\n")

    room, everything = report("Frameloom", size, frames, {})
    fast, quickest = report("  fast", size, frames, {}, "fast")
    peer = PygfxRoom(size)  # straight after those two, as a shared machine's speed drifts
    theirs, their_cpu = run_path(peer.draw, peer.device, frames)
    showcase, _ = report("  showcase", size, frames, {}, "showcase")
    report("  fine", size, frames, {}, "fine")
    report("  at the nodes' default quality", size, frames, DEFAULT_QUALITY)
    report("  hardware", size, frames, {f"{n}.rasteriser": "hardware" for n in ("visibility", "cascades")})
    _, plain = report(
        f"  without {', '.join(BEYOND_THE_PEER)}", size, frames, {f"{n}.bypass": True for n in BEYOND_THE_PEER}
    )

    print(f"pygfx on {describe(peer.device).name}: CPU {their_cpu:.2f}, whole frame {theirs:.2f}")
    print(f"Frameloom is {theirs / everything:.1f} times as fast, or {theirs / plain:.1f} without those passes")
    print(f"fast is {theirs / quickest:.2f} times as fast")
    ours, theirs = run_unpaced(partial(draw_ours, room), device, frames), run_unpaced(peer.draw, peer.device, frames)
    print(f"Without waiting for each frame: {ours:.2f} against {theirs:.2f}, or {theirs / ours:.1f} times as fast\n")

    copy = copy_ms(device, size, frames)
    print(f"copy {copy:.4f}")
    tape = frameloom.Renderer("tape_rewind", size, device)
    for label, amount in (("tape", 0), ("tape with echo and smear", 1)):
        tape.set("tape.echo", amount)
        tape.set("tape.smear", amount)
        cost = median(step.ms for frame in run_ours(tape, frames)[2] for step in frame.passes if "tape" in step.nodes)
        print(f"{label}, and the output's encode: {cost:.4f}, or {cost / copy:.2f} copies")

    drawn = {"frameloom": room, "fast": fast, "showcase": showcase, "pygfx": peer, "tape": tape}
    for name, source in drawn.items() if options.pictures else ():
        Image.fromarray(source.read()).convert("RGB").save(options.pictures / f"{name}.jpg", quality=92)


if __name__ == "__main__":
    main()
