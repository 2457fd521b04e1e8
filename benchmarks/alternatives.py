"""Measures each way to do a frame's jobs against the usual one, as `frameloom diff` and `frameloom compare` do.

python benchmarks/alternatives.py [--size 3840x2160] [--spp 768] [--pictures FOLDER]
"""

from __future__ import annotations

import argparse
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

import numpy as np
from PIL import Image

import frameloom
from frameloom import Preset
from frameloom.gpu.device import describe, open_device
from frameloom.graph.formats import presets
from frameloom.graph.formats.preset_file import parse_size
from frameloom.offline.baking import bake
from frameloom.offline.reference_comparison import compare_to_reference
from frameloom.profiling.difference import measure_difference

COMPARED_SIZE, TOWN_SIZE = (960, 540), (2560, 1440)


class Swap(NamedTuple):
    name: str
    usual: Preset
    other: Preset
    is_traced: bool = True  # whether the path tracer draws the same thing, in reasonable time


def in_the_room(bakes: Path) -> Iterator[Swap]:
    room = frameloom.load("standard")
    yield Swap("standard", room, room)
    for frame in "fast", "multisampled", "fine":
        yield Swap(frame, room, frameloom.load(frame))
    for technique in "ray_shadows", "ray_gi", "ray_reflections":
        yield Swap(technique, room, room.add_technique(technique, technique))
    mapped, started = room.add_technique("lightmaps", "lightmaps", bake=str(bakes)), perf_counter()
    bake(mapped, open_device(), "lightmaps")
    print(f"the room's lightmaps bake in {perf_counter() - started:.1f} s")
    yield Swap("lightmaps", room, mapped)
    yield Swap("canopy", room, room.add_technique("canopy", "canopy"), is_traced=False)
    glassware = room.set("scene.showpieces", True).set("daylight.hour", 17)
    yield Swap("caustics", glassware, glassware.add_technique("caustics", "caustics"), is_traced=False)
    for method in "hashes", "tiles", "atlas":
        plaster = room.edit_scene("detail", "detail", name="*", kind="plaster", method=method)
        yield Swap(f"detail by {method}", room, plaster, is_traced=False)


def in_the_town() -> Iterator[Swap]:
    def town(frame: str, time: float) -> Preset:
        """Its street lamps burn by day too, so that both their shadows and the sun's are timed."""
        return replace(presets.with_scene(frameloom.load(frame), "town").set("scene.lamps", False), time=time)

    for time in 5.0, 15.0:
        usual, multisampled = town("standard", time), town("multisampled", time)
        for name, other in {
            "ray_shadows": usual.add_technique("rays", "ray_shadows"),
            "multisampled": multisampled,
            "multisampled with ray_shadows": multisampled.add_technique("rays", "ray_shadows"),
            "impostors": usual.add_technique("impostors", "impostors"),
        }.items():
            yield Swap(f"town at {time:.0f} s, {name}", usual, other, is_traced=False)


def report(swap: Swap, size: tuple[int, int], spp: int, pictures: Path | None) -> None:
    found = measure_difference(swap.usual, swap.other, open_device(), size)
    line = f"{swap.name:48}{found.total.a:6.2f} to {found.total.b:5.2f} ms, FLIP {found.flip:.3f}"
    if swap.is_traced:
        errors = [abs(part.error) for part in compare_to_reference(swap.other, open_device(), COMPARED_SIZE, spp).parts]
        line += f"; by part {np.median(errors):.1%}, p90 {np.percentile(errors, 90):.1%}"
    print(line)
    if pictures:
        Image.fromarray(found.pictures[1]).convert("RGB").save(pictures / f"{swap.name}.jpg", quality=92)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=parse_size, default=(3840, 2160), help="of the room")
    parser.add_argument("--spp", type=int, default=768)
    parser.add_argument("--pictures", type=Path, help="save each alternative's picture in this folder")
    options = parser.parse_args()
    print(describe(open_device()).name)
    with tempfile.TemporaryDirectory() as folder:
        for swap in in_the_room(Path(folder, "lightmaps")):
            report(swap, options.size, options.spp, options.pictures)
    for swap in in_the_town():
        report(swap, TOWN_SIZE, options.spp, options.pictures)


if __name__ == "__main__":
    main()
