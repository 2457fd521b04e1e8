"""Measures what three light nodes with shadows cost on a model in the studio, at rest and while one of them moves.

python benchmarks/light_nodes.py MODEL [--size 3840x2160] [--frames 40]
"""

from __future__ import annotations

import argparse
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from frameloom.editor.session.splicing import with_scene_edit
from frameloom.gpu.device import open_device
from frameloom.graph.document.model import Document
from frameloom.graph.formats import presets
from frameloom.graph.formats.preset_file import parse_size
from frameloom.runtime.engine import Engine
from frameloom.scene.bounds import Sphere, bounds_of
from frameloom.scene.framing import Orbit
from frameloom.scene.library import load_scene

_PLACES = (-10, 35, 3.5), (90, 10, 1.2), (185, 30, 10)  # the key's, the fill's and the rim's yaw, pitch and lux
RIGS = {"no lights": (), "three spots": ("spot",) * 3, "two softboxes and a spot": ("area", "area", "spot")}


def light_at(bounds: Sphere, yaw: float, pitch: float, lux: float) -> dict[str, Any]:
    """The values of a light that is three radii from a model."""
    distance, (x, y, z) = 3 * bounds.radius, bounds.center.tolist()
    sizes = {"width": distance / 2, "height": distance / 2, "radius": 0.03 * distance}
    position = Orbit(yaw, pitch, distance).about((x, y, z))
    return {"position": list(position), "target": [x, y, z], "intensity": lux * distance**2, **sizes}


def rigged(model: Path, kinds: tuple[str, ...]) -> tuple[Document, Sphere]:
    """The studio with a model and a light of each of these kinds, and the model's bounds."""
    scene, document = load_scene(str(model), ""), presets.with_scene(presets.load("studio"), model)
    bounds = bounds_of(scene, scene.parts)
    for kind, place in zip(kinds, _PLACES, strict=False):
        document, _ = with_scene_edit(document, "light", kind=kind, **light_at(bounds, *place))
    return document, bounds


def timed(engine: Engine, size: tuple[int, int], frames: int, document_at: Callable[[int], Document]) -> str:
    """Describes the mean GPU time of a frame, and of the nodes that draw the lights."""
    totals: Counter[str] = Counter()
    engine.load(document_at(0), engine.settings(size=size))
    engine.settle(0, 0)
    for number in range(-frames, frames):  # the first half warms the GPU up
        engine.load(document_at(number), engine.settings(size=size))
        timings = engine.draw_and_wait(0, 0, everything=False)
        if timings and number >= 0:
            for step in timings.passes:
                totals.update({"frame": step.ms or 0, step.nodes[0]: step.ms or 0})
    return ", ".join(f"{name} {totals[name] / frames:.2f} ms" for name in ("frame", "lights", "lit", "backdrop"))


def report(engine: Engine, name: str, document: Document, bounds: Sphere, size: tuple[int, int], frames: int) -> None:
    """Prints a document's times while its camera turns, and then while its first light moves."""

    def turned(number: int) -> Document:
        return presets.with_setting(document, "camera.yaw", 35 + number / 4)

    def moved(number: int) -> Document:
        return turned(number).with_values("light", **light_at(bounds, _PLACES[0][0] + number / 4, *_PLACES[0][1:]))

    print(f"{name}: {timed(engine, size, frames, turned)}", flush=True)
    if "light" in document.nodes:
        print(f"  with one moving: {timed(engine, size, frames, moved)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("--size", type=parse_size, default=(3840, 2160))
    parser.add_argument("--frames", type=int, default=40)
    options = parser.parse_args()
    engine = Engine(open_device())
    for name, kinds in RIGS.items():
        report(engine, name, *rigged(options.model.resolve(), kinds), options.size, options.frames)


if __name__ == "__main__":
    main()
