"""Sweeps one parameter of a preset, and plots what each value costs and how far it moves the picture.

    python examples/sweep.py standard cascades.size 256 512 1024 2048 4096 -o sweep.png

The picture's error is measured against the last value.
"""

from __future__ import annotations

import argparse
import json
import os

import numpy as np

import frameloom


def sweep(
    preset: frameloom.Preset, name: str, values: list[float], size: tuple[int, int], plate: str | None = None
) -> list[tuple[float, float]]:
    """Returns each value's median GPU time in milliseconds, and its mean error in 8-bit steps."""
    variants = [preset.set(name, value) for value in values]
    pictures = [frameloom.render(variant, size=size, plate=plate)[..., :3].astype(float) for variant in variants]
    times = [frameloom.measure(variant, size, plate=plate)["gpu_ms"]["p50"] for variant in variants]
    return [(ms, float(np.abs(picture - pictures[-1]).mean())) for ms, picture in zip(times, pictures, strict=True)]


def plot(name: str, values: list[float], results: list[tuple[float, float]], path: str) -> None:
    """Saves a picture of the times above the errors."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    import pyqtgraph

    pyqtgraph.mkQApp()
    pyqtgraph.setConfigOptions(background="w", foreground="k", antialias=True)
    sheet = pyqtgraph.GraphicsLayoutWidget(size=(720, 540))
    for row, (label, color) in enumerate([("GPU time, ms", "#2a6fb0"), ("mean error, of 255", "#c2412d")]):
        axes = sheet.addPlot(row, 0, labels={"left": label, "bottom": name})
        heights = [result[row] for result in results]
        axes.plot(values, heights, pen={"color": color, "width": 2}, symbol="o", symbolBrush=color)
        axes.setYRange(0, max(heights) or 1)
        axes.showGrid(x=True, y=True)
        for side in ("left", "bottom"):
            axes.getAxis(side).enableAutoSIPrefix(False)
    if not sheet.grab().save(path):
        raise SystemExit(f"cannot write {path}")


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("preset", help="a .toml file, or the name of a shipped preset")
    parser.add_argument("name", metavar="NODE.PARAM", help="the parameter or the control to sweep")
    parser.add_argument("values", nargs="+", type=json.loads, help="the numbers to try")
    parser.add_argument("--size", nargs=2, type=int, default=(960, 540), metavar=("WIDTH", "HEIGHT"))
    parser.add_argument("--plate", help="an image to use in place of the scene")
    parser.add_argument("-o", "--output", default="sweep.png", help="the picture to write")
    options = parser.parse_args(arguments)
    try:
        preset = frameloom.load(options.preset)
        results = sweep(preset, options.name, options.values, tuple(options.size), options.plate)
    except frameloom.FrameloomError as error:
        raise SystemExit(str(error)) from None
    for value, (ms, error) in zip(options.values, results, strict=True):
        print(f"{value:>10g}  {ms:8.3f} ms  {error:6.2f}")
    plot(options.name, options.values, results, options.output)


if __name__ == "__main__":
    main()
