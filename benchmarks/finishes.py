"""Times every shipped finish on the room, in milliseconds and in full-screen copies timed in the same run.

python benchmarks/finishes.py [--size 3840x2160] [--frames 60] [--passes] [--plate FILE] [--pictures FOLDER]
    [NAME ...]
"""

from __future__ import annotations

import argparse
from pathlib import Path

import tomlkit
from PIL import Image
from yardstick import copy_ms, median

from frameloom.gpu.device import open_device
from frameloom.graph.document.model import Document
from frameloom.graph.formats import presets
from frameloom.graph.formats.preset_file import parse_size
from frameloom.paths import shipped_finishes
from frameloom.runtime.engine import Engine

TEN_NODES = {
    "exposure": 1.2,
    "black": 0.01,
    "warmth": 0.1,
    "saturation": 1.1,
    "contrast": 1.1,
    "tone": "aces",
    "sepia": 0.2,
    "vignette": 0.4,
    "grain": 0.03,
    "dither": True,
}


def finishes() -> dict[str, Document]:
    """Returns the finishes to time, by name: two chains of ten per-pixel nodes, and every shipped finish."""
    shipped = {name: presets.load(path) for name, path in shipped_finishes().items()}
    return {
        "ten_nodes": presets.checked(presets.parse_preset(tomlkit.dumps(TEN_NODES), Path(), "ten nodes")),
        "grade": presets.load(Path(__file__).with_name("grade.toml")),
        **shipped,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--size", type=parse_size, default=(3840, 2160))
    parser.add_argument("--frames", type=int, default=60)
    parser.add_argument("--passes", action="store_true", help="list each finish's passes too")
    parser.add_argument("--pictures", type=Path, help="save each finish's last frame in this folder")
    parser.add_argument("--plate", type=Path, help="apply the finishes to this picture, with no depth or normals")
    options = parser.parse_args()
    engine, copy = Engine(open_device()), copy_ms(open_device(), options.size, options.frames)
    print(f"{engine.adapter.name}; {options.size[0]}x{options.size[1]}; a copy takes {copy:.4f} ms\n")
    print("| Finish | ms | Copies |\n|---|---|---|")
    for name, document in finishes().items():
        if options.names and name not in options.names:
            continue
        document = presets.with_plate(document, options.plate) if options.plate else document
        engine.load(document, engine.settings(size=options.size))
        frames = [engine.draw_and_wait(number / 60, 0, everything=True) for number in range(options.frames + 1)][1:]
        before = {*document.borrowed, presets.input_of(document)}
        own = [[step for step in frame.passes if step.nodes[0] not in before] for frame in frames]
        # The cost runs from the start of the finish's first pass to the end of its last, so gaps between passes count.
        cost = median(steps[-1].start_ms + steps[-1].ms - steps[0].start_ms for steps in own)
        print(f"| `{name}` | {cost:.3f} | {cost / copy:.1f} |")
        for index, step in enumerate(own[0]) if options.passes else ():
            print(f"    {median(steps[index].ms for steps in own):.3f}  {step.name}")
        if options.pictures:
            Image.fromarray(engine.read()).convert("RGB").save(options.pictures / f"{name}.jpg", quality=92)


if __name__ == "__main__":
    main()
