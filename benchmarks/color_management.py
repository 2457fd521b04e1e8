"""Compares every colour space and view of the OpenColorIO config with the library's CPU result, and times a few.

python benchmarks/color_management.py [--accuracy] [--speed] [--size 3840x2160] [--frames 60]
"""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import Any

import numpy as np
import PyOpenColorIO
import tomlkit
from yardstick import copy_ms, median

from frameloom.gpu.device import open_device
from frameloom.graph.formats import presets
from frameloom.graph.formats.preset_file import parse_size
from frameloom.graph.nodes.resources import StaticTexture
from frameloom.media.color import linear_to_srgb, log_to_linear
from frameloom.media.ocio import BUILT_IN_CONFIG
from frameloom.runtime.engine import Engine

CONFIG = PyOpenColorIO.Config.CreateFromFile(BUILT_IN_CONFIG)
WORKING, SLOG3, SRGB, ACES = "lin_rec709", "S-Log3 S-Gamut3.Cine", "sRGB - Display", "ACES 2.0 - SDR 100 nits (Rec.709)"
CODES = np.stack(np.meshgrid(*3 * [np.linspace(0, 1, 33, dtype=np.float32)]), axis=-1).reshape(-1, 33 * 11, 3)
LIGHT = log_to_linear(CODES).astype(np.float32)  # from just below 0 to 222


def load(engine: Engine, image: np.ndarray, space: str, node: dict[str, Any] | None, output_format: str) -> None:
    """Loads a finish of at most one node, fed with an image in a colour space."""
    nodes = {"input": {"type": "input", "color_space": space}}
    nodes |= {"node": {"type": "ocio", "inputs": {"color": "input.color"}, **node}} if node is not None else {}
    nodes |= {"output": {"type": "output", "inputs": {"color": f"{[*nodes][-1]}.color"}}}
    document = presets.checked(presets.parse_preset(tomlkit.dumps({"format": 1, "nodes": nodes}), Path(), "benchmark"))
    texels = np.dstack([image, np.ones_like(image[..., 0])])
    feed = StaticTexture("plate", f"rgba{8 * texels.itemsize}float", (texels[None],))
    engine.load(document, engine.settings(size=feed.size, feeds={"color": feed}, output_format=output_format))


def on_gpu(engine: Engine, image: np.ndarray, space: str = "", node: dict[str, Any] | None = None) -> np.ndarray:
    load(engine, image, space, node, "rgba32float")
    engine.settle(0, 0)
    return engine.read()[..., :3].astype(np.float64)


def on_cpu(image: np.ndarray, *transform: Any) -> np.ndarray:
    """Applies a transform without the library's fast approximations of powers and logarithms."""
    flags = PyOpenColorIO.OPTIMIZATION_DEFAULT.value & ~PyOpenColorIO.OPTIMIZATION_FAST_LOG_EXP_POW.value
    result = image.copy()
    CONFIG.getProcessor(*transform).getOptimizedCPUProcessor(PyOpenColorIO.OptimizationFlags(flags)).applyRGB(result)
    return result


def print_accuracy(engine: Engine) -> None:
    """Prints the worst error of each kind of transform, in 255ths of a code value or, for light, of sRGB's."""
    errors: dict[str, dict[str, np.ndarray]] = {}

    def compare(kind: str, name: str, found: np.ndarray, wanted: np.ndarray, is_light: bool) -> None:
        if is_light:  # above white, the colour is first scaled down to it
            peak = np.maximum(np.abs(wanted).max(axis=-1, keepdims=True), 1)
            found, wanted = (np.sign(each) * linear_to_srgb(np.abs(each) / peak) for each in (found, wanted))
        errors.setdefault(kind, {})[name] = 255 * np.abs(found - wanted).max(axis=-1)

    for space in CONFIG.getColorSpaces(PyOpenColorIO.SEARCH_REFERENCE_SPACE_ALL, PyOpenColorIO.COLORSPACE_ALL):
        name, is_linear = space.getName(), space.getEncoding().endswith("linear") or space.isData()
        found = on_gpu(engine, CODES, name)
        compare("From a colour space", name, found, on_cpu(CODES, name, WORKING).clip(-65504, 65504), True)
        found = on_gpu(engine, LIGHT, node={"mode": "convert", "destination": name, "raw": True})
        compare("To a colour space", name, found, on_cpu(LIGHT, WORKING, name), is_linear)
    for display in CONFIG.getDisplays():
        for view in CONFIG.getViews(display):
            node, name = {"display": display, "view": view, "raw": True}, f"{view}, on {display}"
            shown = on_cpu(LIGHT, WORKING, display, view, PyOpenColorIO.TRANSFORM_DIR_FORWARD)
            compare("A view", name, on_gpu(engine, LIGHT, node=node), shown, False)
            light = on_cpu(CODES, WORKING, display, view, PyOpenColorIO.TRANSFORM_DIR_INVERSE)
            kind = "A view's inverse, from PQ" if "PQ" in display or "2084" in display else "A view's inverse"
            compare(kind, name, on_gpu(engine, CODES, node={**node, "inverse": True}), light, True)
    shown = on_cpu(CODES, SLOG3, SRGB, ACES, PyOpenColorIO.TRANSFORM_DIR_FORWARD)
    compare("S-Log3 through ACES 2.0", SRGB, linear_to_srgb(on_gpu(engine, CODES, SLOG3, {})), shown, False)

    print("| Transform | Count | Worst error, in 255ths | Colours over 1 | Worst case |\n|---|---|---|---|---|")
    for kind, by_name in errors.items():
        worst = max(by_name, key=lambda name: by_name[name].max())
        over = sum(int((~(each <= 1)).sum()) for each in by_name.values())
        print(f"| {kind} | {len(by_name)} | {by_name[worst].max():.3f} | {over} | {worst} |")


def print_speed(engine: Engine, size: tuple[int, int], frames: int) -> None:
    """Prints the GPU time of a few finishes on a plate of noise, in which neighbours share no branch or table entry."""
    copy = copy_ms(open_device(), size, frames)
    plate = np.random.default_rng(0).uniform(0.1, 0.7, (size[1], size[0], 3)).astype(np.float16)
    print(f"\n{size[0]}x{size[1]}; a copy takes {copy:.4f} ms\n\n| Finish | ms | Copies |\n|---|---|---|")
    for name, (space, node) in {
        "No colour management": ("", None),
        "S-Log3 input": (SLOG3, None),
        "V-Log input": ("V-Log V-Gamut", None),
        "Canon Log 3 input, which is a table": ("CanonLog3 CinemaGamut D55", None),
        "S-Log3 input, Un-tone-mapped view": (SLOG3, {"view": "Un-tone-mapped"}),
        "S-Log3 input, ACES 2.0 view": (SLOG3, {}),
    }.items():
        load(engine, plate, space, node, "rgba8unorm")
        cost = median([engine.draw_and_wait(0, 0, everything=True).gpu_ms for _ in range(frames + 1)][1:])
        print(f"| {name} | {cost:.3f} | {cost / copy:.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--accuracy", action="store_true", help="only compare with the CPU")
    parser.add_argument("--speed", action="store_true", help="only time")
    parser.add_argument("--size", type=parse_size, default=(3840, 2160))
    parser.add_argument("--frames", type=int, default=60)
    options = parser.parse_args()
    engine = Engine(open_device())
    print(f"{engine.adapter.name}; OpenColorIO {PyOpenColorIO.__version__}\n")
    if not options.accuracy:
        print_speed(engine, options.size, options.frames)
    if not options.speed:
        print_accuracy(engine)


if __name__ == "__main__":
    main()
