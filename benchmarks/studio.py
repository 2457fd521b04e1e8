"""Measures models in `studio`: the GPU time, and how far the live frame is from the path-traced one.

python benchmarks/studio.py MODEL... [--size 3840x2160] [--passes] [--spp 1024] [--pictures FOLDER]
"""

from __future__ import annotations

import argparse
from pathlib import Path

from PIL import Image

import frameloom
from frameloom.gpu.device import open_device
from frameloom.graph.formats import presets
from frameloom.graph.formats.preset_file import parse_size
from frameloom.offline.reference_comparison import compare_to_reference

_COMPARED_SIZE = 960, 540


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path, nargs="+")
    parser.add_argument("--size", type=parse_size, default=(3840, 2160))
    parser.add_argument("--passes", action="store_true", help="list each pass's time")
    parser.add_argument("--spp", type=int, default=1024, help="the trace's samples per pixel; 0 skips it")
    parser.add_argument("--pictures", type=Path, help="a folder for the pictures of each comparison")
    options, device = parser.parse_args(), open_device()
    for model in options.models:
        document = presets.with_scene(presets.load("studio"), model)
        report = frameloom.measure(document, size=options.size, device=device)
        print(f"{model.stem}: {report['gpu_ms']['p50']:.2f} ms")
        for step in report["passes"] if options.passes else ():
            print(f"  {step['name']:40}{step['p50']:7.3f}")
        if options.spp:
            comparison = compare_to_reference(document, device, _COMPARED_SIZE, options.spp)
            print(f"  {comparison.summary().splitlines()[0]}")
            if options.pictures:
                Image.fromarray(comparison.montage).save(options.pictures / f"{model.stem}.png")


if __name__ == "__main__":
    main()
