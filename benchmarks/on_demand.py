"""Measures reprojected frames, partial frames and the editor's orbiting, each beside the full frames that it replaces.

python benchmarks/on_demand.py [reproject] [partial] [--size 3840x2160]
python benchmarks/on_demand.py orbit --size 960x540 [--preset standard] [--adapter cpu]

Errors are mean absolute differences, in 255ths, from the settled full frame at the same viewpoint.
"""

from __future__ import annotations

import argparse
import math
from collections import Counter
from contextlib import nullcontext
from dataclasses import replace
from statistics import mean, median
from time import perf_counter
from unittest.mock import patch

import numpy as np
from numpy.typing import NDArray
from playback import tick_until

import frameloom
from frameloom.editor.preview.orbit_warp import OrbitWarp
from frameloom.editor.preview.preview import Preview
from frameloom.editor.session.orbit import orbited, with_viewpoint
from frameloom.editor.session.session import Session
from frameloom.gpu.device import describe, open_device
from frameloom.graph.formats.preset_file import parse_size
from frameloom.graph.nodes.sizes import Size
from frameloom.passes.temporal.reproject import drift_between
from frameloom.runtime.queries import camera_state
from frameloom.scene.model import Viewpoint

TIME = 3.0
DEGREE = math.radians(1) / 2.5  # the drag that orbits by one degree
ORBITS = 0.005, 0.01, 0.02, 0.05, 0.1, 0.2  # in degrees; the last is at the default limits
DRIFT = 0.02  # degrees a frame
ORBIT_SPEED = 10  # degrees a second, in the editor


def wired(preset: frameloom.Preset, *wires: str) -> frameloom.Preset:
    for wire in wires:
        preset = preset.connect(*wire.split(" > "))
    return preset


def with_reproject(preset: frameloom.Preset) -> frameloom.Preset:
    preset = wired(preset.add("reproject", "reproject"), "camera.camera > reproject.camera")
    for port in ("color", "depth", "normal"):
        preset = wired(preset, f"upscale.{port} > reproject.{port}", f"reproject.{port} > input.{port}")
    return preset


def look_from(renderer: frameloom.Renderer, view: Viewpoint) -> None:
    for name, value in {"view": "free", "position": view.position, "target": view.target, "fov": view.fov}.items():
        renderer.set(f"camera.{name}", value)


def settled(renderer: frameloom.Renderer, view: Viewpoint) -> NDArray[np.uint8]:
    look_from(renderer, view)
    return renderer._settled(TIME)


def error(picture: NDArray[np.uint8], reference: NDArray[np.uint8]) -> float:
    return float((np.maximum(picture, reference) - np.minimum(picture, reference))[..., :3].mean())


def timed(renderer: frameloom.Renderer, time: float) -> frameloom.Timings:
    renderer.submit(time)
    renderer.flush()
    return renderer.timings().at_full_speed()


def drift(renderer: frameloom.Renderer, start: Viewpoint, frames: int) -> tuple[list[frameloom.Timings], float]:
    """Orbits slowly, and returns each frame's timings and the last one's error."""
    settled(renderer, start)
    timings = []
    for number in range(1, frames + 1):
        look_from(renderer, view := orbited(start, number * DRIFT * DEGREE, 0))
        timings.append(timed(renderer, TIME))
    return timings, error(renderer.read(), settled(renderer, view))


def noise_floor(size: Size, view: Viewpoint, full: NDArray[np.uint8]) -> float:
    """The error of a full frame that is a pixel larger all round: the same samples, under other screen-space noise."""
    fov = 2 * math.degrees(math.atan(math.tan(math.radians(view.fov) / 2) * (size[1] + 2) / size[1]))
    larger = frameloom.Renderer("standard", (size[0] + 2, size[1] + 2))
    return error(settled(larger, replace(view, fov=fov))[1:-1, 1:-1], full)


def measure_reproject(size: Size, frames: int) -> None:
    standard = frameloom.load("standard")
    plain, warping = frameloom.Renderer(standard, size), frameloom.Renderer(with_reproject(standard), size)
    plain.submit(TIME)
    start = camera_state(plain._engine).viewpoint
    print("Orbit from a settled frame: shift and parallax in pixels at 1080p, then errors")
    for degrees in ORBITS:
        view, stale = orbited(start, degrees * DEGREE, 0), settled(warping, start)
        held = camera_state(warping._engine)
        look_from(warping, view)
        warping.submit(TIME)
        assert warping._engine.last_frame.frame.held
        moved, picture, full = drift_between(held, camera_state(warping._engine)), warping.read(), settled(plain, view)
        print(f"  {degrees:5}°  {moved[0]:4.1f} {moved[1]:4.1f}", end="")
        print(f"  reprojected {error(picture, full):.2f}, unwarped {error(stale, full):.2f}", flush=True)
    print(f"A full frame against another with its noise moved by a pixel: {noise_floor(size, view, full):.2f}")

    print(f"Drifting by {DRIFT}° a frame, in GPU ms:")
    for label, renderer in (("without the node", plain), ("with it", warping)):
        timings, last_error = drift(renderer, start, frames)
        in_full = [each for each in timings if any(step.name == "lit" for step in each.passes)]
        kinds = {"full": in_full, "reprojected": [each for each in timings if each not in in_full]}
        print(f"  {label}: mean {mean(each.gpu_ms for each in timings):.3f}; the last frame's error {last_error:.2f}")
        for kind, some in kinds.items():
            if times := [each.gpu_ms for each in some]:
                cpu = median(each.cpu_ms for each in some)
                print(f"    {len(some)} {kind}: median {median(times):.3f}, most {max(times):.3f}; CPU {cpu:.2f}")


def measure_partial(size: Size, frames: int) -> None:
    room = frameloom.load("standard").set("scene.showpieces", True).set("scene.time_scale", 0)
    room = room.set("camera.view", "free").set("camera.position", (-0.72, 1.44, 0.68))
    room = room.set("camera.target", (-1.72, 1.19, -1.6))

    def with_effect(type_name: str, within: str) -> frameloom.Preset:
        wires = "taa.color > fx.color", "lit.shading > fx.shading", "scene.scene > fx.scene", "fx.color > upscale.color"
        return wired(room.add("fx", type_name, within=within), *wires)

    def with_last(preset: frameloom.Preset, type_name: str, **values: object) -> frameloom.Preset:
        return wired(
            preset.add("last", type_name, **values), "vignette.color > last.color", "last.color > output.color"
        )

    cases = {
        "steam": with_effect("steam", "mug"),
        "steam, then sharpen": with_last(with_effect("steam", "mug"), "sharpen"),
        "motes": with_effect("motes", "beam"),
        "timecode": with_last(room, "text", text="{timecode}"),
    }
    print("A still room, in GPU ms: a partial frame; the same passes over the whole picture; every pass")
    for label, preset in cases.items():
        renderer = frameloom.Renderer(preset, size)
        engine = renderer._engine
        renderer._settled(0)
        every = [engine.draw_and_wait(0, preset.seed, everything=True) for _ in range(frames)]
        renderer._settled(0)
        partial = [timed(renderer, number / 60) for number in range(1, frames + 1)]
        share, picture, whole = engine.last_frame.loaded.partial.share, renderer.read(), []
        for number in range(1, frames + 1):
            engine.executor.pool.forget({engine.plan.aliases[each.target] for each in engine.plan.partial})
            whole.append(timed(renderer, number / 60))
        times = "; ".join(f"{median(each.gpu_ms for each in some):.3f}" for some in (partial, whole, every))
        print(f"  {label}: {times}. {share:.1%} redrawn, with an error of {error(picture, renderer.read()):g}")


def orbit_in(preview: Preview, session: Session, seconds: float) -> str:
    """Drags the camera to and fro as a mouse that reports 125 times a second would, and describes the pictures."""
    tick_until(preview, lambda: preview.last_frame is not None and not preview.busy)
    (camera, start), began = preview.camera, perf_counter()
    moved_at, drawn, sizes = began, {}, Counter()

    def drag() -> bool:
        nonlocal moved_at
        if (now := perf_counter()) > moved_at + 0.008:
            moved_at, degrees = now, ORBIT_SPEED * (abs((now - began + 3) % 4 - 2) - 1)
            session.preview(with_viewpoint(session.document, camera, orbited(start, degrees * DEGREE, 0), session.time))
            drawn[preview.last_frame.serial] = None
            sizes[preview.pixels.shape[1::-1]] += 1
        return now > began + seconds

    arrivals = tick_until(preview, drag)
    session.cancel()
    gaps, (width, height) = np.diff([began, *arrivals]), sizes.most_common(1)[0][0]
    return (
        f"{len(arrivals) / seconds:.1f} pictures a second, mostly of {width}x{height}, "
        f"at most {1000 * gaps.max():.0f} ms apart; {(len(drawn) - 1) / seconds:.1f} a second are drawn"
    )


def measure_orbit(size: Size, preset: str, adapter: str | None, seconds: float) -> None:
    session = Session()
    session.adopt(frameloom.load(preset), None)
    preview = Preview(session, adapter, size)
    try:
        for label, context in (("without the warp", patch.object(OrbitWarp, "note_edit")), ("with it", nullcontext())):
            with context:
                orbit_in(preview, session, seconds / 2)  # so that the reduced size's shaders are compiled
                print(f"Orbiting {preset} {label}: {orbit_in(preview, session, seconds)}", flush=True)
        print(f"on {preview.adapter.name}")
    finally:
        preview.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", default=["reproject", "partial"], help="reproject, partial or orbit")
    parser.add_argument("--size", type=parse_size, default=(3840, 2160))
    parser.add_argument("--frames", type=int, default=105)
    parser.add_argument("--preset", default="standard", help="the frame to orbit in")
    parser.add_argument("--adapter", help="the adapter to orbit on")
    parser.add_argument("--seconds", type=float, default=8, help="how long to orbit for")
    options = parser.parse_args()
    if unknown := set(options.parts) - {"reproject", "partial", "orbit"}:
        parser.error(f"there is no part '{min(unknown)}'.")
    for part, measure in (("reproject", measure_reproject), ("partial", measure_partial)):
        if part in options.parts:
            print(f"{describe(open_device()).name}; {options.size[0]}x{options.size[1]}")
            measure(options.size, options.frames)
    if "orbit" in options.parts:
        measure_orbit(options.size, options.preset, options.adapter, options.seconds)


if __name__ == "__main__":
    main()
