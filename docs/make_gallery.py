"""Writes docs/gallery.md and its pictures, which show every shipped finish applied to the built-in room.

python docs/make_gallery.py [NAME ...]

With names, it draws only those finishes' pictures again.
"""

import sys
from pathlib import Path

import numpy as np
from PIL import Image

import frameloom
from frameloom.gpu.device import open_device
from frameloom.paths import shipped_finishes
from frameloom.runtime.engine import Engine

DOCS = Path(__file__).resolve().parent
RENDERED, SHOWN = (1920, 1080), (960, 540)
INTRODUCTION = """\
Every shipped finish (post-processing chain), on the built-in room. One that uses depth and normals is shown again
without them, on an 8-bit picture of the room, as it would draw a photograph. [styles.md](styles.md) explains the drawn
styles. Written by `python docs/make_gallery.py`."""


def uses_geometry(preset: frameloom.Preset) -> bool:
    """Whether any node of a finish reads the depth or the normals of its input node."""
    wires = (str(source) for entry in preset.nodes.values() for source in entry.inputs.values())
    return not {"input.depth", "input.normal"}.isdisjoint(wires)


def draw(engine: Engine, preset: frameloom.Preset) -> Image.Image:
    engine.load(preset, engine.settings(size=RENDERED))
    engine.settle(preset.time, preset.seed)
    return Image.fromarray(engine.read()).convert("RGB")


def save(picture: Image.Image, name: str) -> None:
    picture.resize(SHOWN, Image.Resampling.LANCZOS).save(DOCS / "images" / "gallery" / f"{name}.jpg", quality=80)


def section(name: str, preset: frameloom.Preset) -> str:
    """Returns the Markdown for one finish."""
    about = preset.text.splitlines()[0].removeprefix("# ")
    nodes = ", ".join(node for node in preset.types if node not in (*preset.borrowed, "input", "output"))
    controls = ", ".join(f"`{control}`" for control in preset.controls)
    shown = f"![{name}](images/gallery/{name}.jpg)"
    if uses_geometry(preset):
        without = f"![{name} on a photograph](images/gallery/{name}.plate.jpg)"
        shown = f"| With depth and normals | Without |\n|---|---|\n| {shown} | {without} |"
    return f"## `{name}`\n\n{about} Nodes: {nodes}. Controls: {controls}.\n\n{shown}"


def main() -> None:
    (DOCS / "images" / "gallery").mkdir(parents=True, exist_ok=True)
    finishes = {name: frameloom.load(path) for name, path in shipped_finishes().items()}
    engine = Engine(open_device())  # shared by all the finishes, so that the room is drawn only once
    photograph = draw(engine, frameloom.loads('tone = "aces"'))
    for name in sys.argv[1:] or finishes:
        save(draw(engine, finishes[name]), name)
        if uses_geometry(finishes[name]):
            pixels = frameloom.render(finishes[name], plate=np.asarray(photograph))
            save(Image.fromarray(pixels).convert("RGB"), f"{name}.plate")
    sections = ["# Gallery", INTRODUCTION, *(section(name, preset) for name, preset in finishes.items())]
    (DOCS / "gallery.md").write_text("\n\n".join(sections) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
