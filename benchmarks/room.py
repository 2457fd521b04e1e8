"""The moving room beside pygfx, and the tape beside a full-screen copy, all in one run on one adapter.

pip install -r benchmarks/requirements.txt
python benchmarks/room.py [--size 3840x2160] [--frames 300] [--pictures FOLDER]
"""

from __future__ import annotations

import argparse
from collections.abc import Callable
from pathlib import Path
from time import perf_counter

import numpy as np
from peer import PygfxRoom
from PIL import Image
from yardstick import copy_ms, median

import frameloom
from frameloom.gpu.backend import wait_until_idle
from frameloom.gpu.device import Device, describe, open_device
from frameloom.graph.plan import Raster
from frameloom.graph.preset_file import parse_size

PATH_SECONDS = 24
BEYOND_THE_PEER = ("occlusion", "ssr", "taa")


def run_path(draw: Callable[[float, float], None], device: Device, frames: int) -> tuple[float, float]:
    """Medians of the whole frame's time on the clock, and of the part before the GPU is waited for."""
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


def run_ours(renderer: frameloom.Renderer, frames: int) -> tuple[float, float, list[frameloom.Timings]]:
    def draw(time: float, hour: float) -> None:
        renderer.set("daylight.hour", hour)
        renderer.submit(time)

    whole, submitting = run_path(draw, open_device(), frames)
    return whole, submitting, renderer._engine.executor.take_timings()[frames // 10 :]


def report(renderer: frameloom.Renderer, frames: int) -> float:
    """Prints the cost of each pass and of the frame, and gives the whole frame's time."""
    whole, cpu, timings = run_ours(renderer, frames)
    for name in (step.name for step in timings[0].passes):
        print(f"  {name:40}{median(step.ms for frame in timings for step in frame.passes if step.name == name):8.3f}")
    raster = {step.name for step in renderer._engine.plan.passes if isinstance(step.work, Raster)}
    totals = np.array([frame.gpu_ms for frame in timings])
    outside = totals - [sum(step.ms or 0 for step in frame.passes if step.name in raster) for frame in timings]
    print(f"GPU {median(totals):.2f}, p99 {np.percentile(totals, 99):.2f}, outside raster passes {median(outside):.2f}")
    print(f"CPU {cpu:.2f}, whole frame {whole:.2f}; {renderer._engine.executor.pool.bytes / 1e6:.0f} MB\n")
    return whole


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=parse_size, default=(3840, 2160))
    parser.add_argument("--frames", type=int, default=300)
    parser.add_argument("--pictures", type=Path, help="a folder for each side's last frame")
    options = parser.parse_args()
    size, frames, device = options.size, options.frames, open_device()
    print(f"{describe(device).name}; {size[0]}x{size[1]}; medians of {frames} frames, in ms\n")

    room = frameloom.Renderer("standard", size, device)
    report(room, frames)
    plain = frameloom.Renderer("standard", size, device)
    for node in BEYOND_THE_PEER:
        plain.set(f"{node}.bypass", True)
    ours, cpu, _ = run_ours(plain, frames)
    print(f"Frameloom without {', '.join(BEYOND_THE_PEER)}: CPU {cpu:.2f}, whole frame {ours:.2f}")

    peer = PygfxRoom(size)
    theirs, their_cpu = run_path(peer.draw, peer.device, frames)
    print(f"pygfx on {describe(peer.device).name}: CPU {their_cpu:.2f}, whole frame {theirs:.2f}")
    print(f"Frameloom is {theirs / ours:.1f} times as fast\n")

    copy = copy_ms(device, size, frames)
    print(f"copy {copy:.4f}")
    tape = frameloom.Renderer("tape_rewind", size, device)
    for label, amount in (("tape", 0), ("tape with echo and smear", 1)):
        tape.set("tape.echo", amount)
        tape.set("tape.smear", amount)
        cost = median(step.ms for frame in run_ours(tape, frames)[2] for step in frame.passes if "tape" in step.nodes)
        print(f"{label}, and the output's encode: {cost:.4f}, or {cost / copy:.2f} copies")

    for name, source in (("frameloom", room), ("pygfx", peer), ("tape", tape)) if options.pictures else ():
        Image.fromarray(source.read()).convert("RGB").save(options.pictures / f"{name}.jpg", quality=92)


if __name__ == "__main__":
    main()
