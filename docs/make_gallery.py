"""Writes docs/gallery.md and its pictures, which show every shipped finish applied to the built-in room.

python docs/make_gallery.py
"""

from pathlib import Path

from PIL import Image

import frameloom
from frameloom.gpu.device import open_device
from frameloom.paths import shipped_presets
from frameloom.runtime.engine import Engine

DOCS = Path(__file__).resolve().parent
RENDERED, SHOWN = (1920, 1080), (960, 540)
INTRODUCTION = (
    "Every shipped finish (post-processing chain), on the built-in room. Written by `python docs/make_gallery.py`."
)


def main() -> None:
    (DOCS / "images" / "gallery").mkdir(parents=True, exist_ok=True)
    lines = ["# Gallery", "", INTRODUCTION]
    engine = Engine(open_device())  # shared by all the finishes, so that the room is drawn only once
    for name, path in shipped_presets().items():
        preset = frameloom.load(path)
        if not preset.borrowed:
            continue
        engine.load(preset, engine.settings(size=RENDERED))
        engine.settle(preset.time, preset.seed)
        picture = Image.fromarray(engine.read()).convert("RGB")
        picture.resize(SHOWN, Image.Resampling.LANCZOS).save(DOCS / "images" / "gallery" / f"{name}.jpg", quality=80)
        about = preset.text.splitlines()[0].removeprefix("# ")
        nodes = [node for node in preset.types if node not in (*preset.borrowed, "input", "output")]
        controls = [f"`{control}`" for control in preset.controls]
        lines += [
            "",
            f"## `{name}`",
            "",
            f"{about} Nodes: {', '.join(nodes)}. Controls: {', '.join(controls)}.",
            "",
            f"![{name}](images/gallery/{name}.jpg)",
        ]
    (DOCS / "gallery.md").write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
