"""Measures a glTF of many animated nodes: the CPU time to read it, to pack it, and to pose it for one frame.

python benchmarks/animation.py [--nodes 10000] [--size 1920x1080] [--keep FOLDER]

Each node has a translation and a rotation, with a sampler and key times of its own. With --size, frames are drawn too.
"""

from __future__ import annotations

import argparse
import json
from collections.abc import Callable
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from time import perf_counter, process_time
from typing import Any

import numpy as np

import frameloom
from frameloom.graph.formats.preset_file import parse_size
from frameloom.scene.geometry import pack_geometry
from frameloom.scene.gltf import read_gltf

# Each hierarchy, as a function from a node's index to its parent's. A negative one makes the node a root.
PARENTS: dict[str, Callable[[int], int]] = {
    "flat": lambda _: -1,
    "binary tree": lambda index: (index - 1) // 2,
    "one chain": lambda index: index - 1,
}
CASES = (*((shape, "LINEAR") for shape in PARENTS), ("flat", "STEP"), ("flat", "CUBICSPLINE"))
_KEYS, _FRAMES = 30, 20


def write_swarm(path: Path, count: int, hierarchy: str, interpolation: str) -> Path:
    """Writes a glTF of `count` tetrahedra that wander and turn."""
    random, data, accessors = np.random.default_rng(0), bytearray(), list[dict[str, Any]]()

    def accessor(array: Any) -> int:
        kind = "SCALAR" if array.ndim == 1 else f"VEC{array.shape[1]}"
        accessors.append(
            {"bufferView": 0, "byteOffset": len(data), "componentType": 5126, "count": len(array), "type": kind}
        )
        data.extend(array.astype("<f4").tobytes())
        return len(accessors) - 1

    corners = 0.3 * np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]])
    mesh = {"primitives": [{"attributes": {"POSITION": accessor(corners[[0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2]])}}]}
    nodes: list[dict[str, Any]] = [{"mesh": 0} for _ in range(count)]
    roots, samplers, channels = list[int](), list[object](), list[object]()
    spread = {"flat": 10, "binary tree": 3, "one chain": 0.2}[hierarchy]
    for index in range(count):
        parent = PARENTS[hierarchy](index)
        (roots if parent < 0 else nodes[parent].setdefault("children", [])).append(index)
        turns = random.normal(size=(_KEYS, 4))
        places = spread * (random.normal(size=3) + 0.05 * random.normal(size=(_KEYS, 3)))
        for name, keys in (("translation", places), ("rotation", turns / np.linalg.norm(turns, axis=1)[:, None])):
            if interpolation == "CUBICSPLINE":
                keys = np.stack([0 * keys, keys, 0 * keys], axis=1).reshape(3 * _KEYS, -1)
            times = np.sort(random.uniform(0, 10, _KEYS))
            channels.append({"sampler": len(samplers), "target": {"node": index, "path": name}})
            samplers.append({"input": accessor(times), "output": accessor(keys), "interpolation": interpolation})
    path.with_suffix(".bin").write_bytes(data)
    content = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": roots}],
        "nodes": nodes,
        "meshes": [mesh],
        "animations": [{"channels": channels, "samplers": samplers}],
        "accessors": accessors,
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"uri": path.with_suffix(".bin").name, "byteLength": len(data)}],
    }
    path.write_text(json.dumps(content))
    return path


def timed(work: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    started = process_time()
    return work(*arguments), process_time() - started


def frame_ms(draw: Callable[[float], object]) -> float:
    """The mean time of one call, over consecutive frames."""
    return 1000 * mean(timed(draw, 1 + number / 60)[1] for number in range(_FRAMES))


def drawn(path: Path, size: tuple[int, int]) -> str:
    """Describes the median times in which `minimal` submits a frame, and has its picture."""
    renderer = frameloom.Renderer("minimal", size)
    renderer.set("scene.source", str(path))
    submitting, whole = [], []
    for number in range(_FRAMES):
        started = perf_counter()
        renderer.submit(time=1 + number / 60)
        submitting.append(perf_counter() - started)
        renderer.read()
        whole.append(perf_counter() - started)
    return f"submitted in {1000 * median(submitting):.1f} ms, read back after {1000 * median(whole):.1f} ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, default=10_000)
    parser.add_argument("--size", type=parse_size)
    parser.add_argument("--keep", type=Path, help="a folder to leave the files in")
    options = parser.parse_args()
    with TemporaryDirectory() as temporary:
        for hierarchy, interpolation in CASES:
            name = f"{hierarchy} {interpolation.lower()}"
            path = Path(options.keep or temporary, name.replace(" ", "_") + ".gltf")
            scene, reading = timed(read_gltf, write_swarm(path, options.nodes, hierarchy, interpolation))
            _, packing = timed(pack_geometry, scene)
            print(f"{name:20} read {reading:.2f} s, packed {packing:.2f} s, posed {frame_ms(scene.pose):.1f} ms")
        if options.size:
            print("A frame of the last:", drawn(path, options.size))


if __name__ == "__main__":
    main()
