"""Measures the time and memory to open and draw generated models of many triangles, or a cloud of points.

python benchmarks/large_models.py [shared parts flat points] [--triangles 10000000] [--size 3840x2160]
"""

from __future__ import annotations

import argparse
import json
import math
import struct
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

import frameloom
from frameloom.gpu.device import open_device
from frameloom.graph.formats.preset_file import parse_size

KINDS = {
    "shared": "one mesh whose triangles share their vertices",
    "parts": "the same, cut into 1,024 meshes",
    "flat": "one mesh with flat normals, and three vertices for each triangle",
    "points": "a cloud of a tenth as many coloured points",
}
_DEFAULTS = {"max-storage-buffer-binding-size": 2**27, "max-buffer-size": 2**28}
_Arrays = dict[str, NDArray[Any]]  # a primitive's attributes, and its "indices"


def _torus(u: NDArray[Any], v: NDArray[Any]) -> _Arrays:
    """Returns the points of a rippled torus, at these fractions of the way around it and around its tube."""
    around, tube = np.float32(math.tau) * u.ravel(), np.float32(math.tau) * v.ravel()
    normals = np.column_stack([np.cos(tube) * np.sin(around), np.sin(tube), np.cos(tube) * np.cos(around)])
    ring = np.column_stack([np.sin(around), 0 * around, np.cos(around)])
    thickness = 0.4 + 0.02 * np.sin(40 * around) * np.sin(12 * tube)
    return {"POSITION": ring + thickness[:, None] * normals, "NORMAL": normals}


def _patch(side: int, across: int = 0, down: int = 0, patches: int = 1) -> _Arrays:
    """Returns one of `patches` x `patches` grids, of `side` x `side` quads, that cover the torus."""
    steps = np.linspace(0, 1, side + 1, dtype=np.float32)
    firsts = np.arange((side + 1) ** 2, dtype=np.uint32).reshape(side + 1, -1)[:-1, :-1].reshape(-1, 1)
    indices = firsts + np.array([0, 1, side + 2, 0, side + 2, side + 1], np.uint32)
    return _torus(*np.meshgrid((across + steps) / patches, (down + steps) / patches)) | {"indices": indices.ravel()}


def _primitives(kind: str, triangles: int) -> list[_Arrays]:
    side = math.ceil(math.sqrt(triangles / 2))
    if kind == "parts":
        return [_patch(-(-side // 32), *place, 32) for place in np.ndindex(32, 32)]
    if kind == "points":
        cloud = _torus(*np.random.default_rng(0).random((2, triangles // 10), np.float32))
        return [{"POSITION": cloud["POSITION"], "COLOR_0": (0.5 + 0.5 * cloud["NORMAL"]) ** 2}]
    whole = _patch(side)
    if kind == "shared":
        return [whole]
    corners = whole["POSITION"].take(whole["indices"], axis=0)
    normals = np.cross(corners[1::3] - corners[::3], corners[2::3] - corners[::3])
    return [{"POSITION": corners, "NORMAL": (normals / np.linalg.norm(normals, axis=1)[:, None]).repeat(3, axis=0)}]


def write_model(path: Path, kind: str, triangles: int) -> None:
    """Writes a .glb of one of the `KINDS`."""
    arrays, views, accessors, meshes, end = [], [], list[Any](), [], 0
    for primitive in _primitives(kind, triangles):
        numbers = {name: len(accessors) + number for number, name in enumerate(primitive)}
        for array in primitive.values():
            component, shape = (5125, "SCALAR") if array.ndim == 1 else (5126, "VEC3")
            accessors.append({"bufferView": len(views), "componentType": component, "type": shape, "count": len(array)})
            views.append({"buffer": 0, "byteOffset": end, "byteLength": array.nbytes})
            arrays.append(array)
            end += array.nbytes
        indexed = {"indices": numbers.pop("indices")} if "indices" in numbers else {}
        mode = 0 if kind == "points" else 4
        meshes.append({"primitives": [{"attributes": numbers, "material": 0, "mode": mode, **indexed}]})
    root = {
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": number} for number in range(len(meshes))],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0.6, 0.6, 0.6, 1], "metallicFactor": 0}}],
        "buffers": [{"byteLength": end}],
    }
    text = json.dumps(root | {"meshes": meshes, "accessors": accessors, "bufferViews": views}).encode()
    text += b" " * (-len(text) % 4)
    with path.open("wb") as file:
        file.write(struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + end, len(text), b"JSON") + text)
        file.write(struct.pack("<I4s", end, b"BIN\0"))
        for array in arrays:
            array.tofile(file)


def measure(path: Path, options: argparse.Namespace) -> str:
    """Opens a model in this process, and describes how long its first and later frames take."""
    device = open_device()
    if options.default_limits:
        device = device.adapter.request_device_sync(required_features=list(device.features), required_limits=_DEFAULTS)
    renderer = frameloom.Renderer(options.preset, options.size, device)
    started = perf_counter()
    renderer.set("scene.source", str(path))
    renderer.submit()
    renderer.read()
    opened = perf_counter()
    for frame in range(1, options.frames + 1):
        renderer.set("camera.yaw", frame / 2)  # or the picture would settle, and no more be drawn
        renderer.submit(time=frame / 60)
    pixels = renderer.read()
    text = f"first frame {opened - started:.1f} s, then {(perf_counter() - opened) / options.frames * 1e3:,.1f} ms"
    if options.pictures:
        Image.fromarray(pixels).save(options.pictures / f"{path.stem}.png")
    if sys.platform == "linux":
        import resource

        text += f", peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.1f} GiB"
    return text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", help="; ".join(f"{name}: {doc}" for name, doc in KINDS.items()))
    parser.add_argument("--triangles", type=int, default=10_000_000)
    parser.add_argument("--size", type=parse_size, default=(3840, 2160))
    parser.add_argument("--preset", default="studio")
    parser.add_argument("--default-limits", action="store_true", help="keep to WebGPU's default sizes of buffers")
    parser.add_argument("--frames", type=int, default=60, help="how many frames to time after the first")
    parser.add_argument("--pictures", type=Path, help="a folder to save each model's last frame in")
    options = parser.parse_args()
    if unknown := set(options.kinds) - KINDS.keys():
        parser.error(f"{unknown.pop()} is not one of {', '.join(KINDS)}")
    # Each step has a new process, so that its peak memory is its own.
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool,
    ):
        for kind in options.kinds or KINDS:
            path = Path(folder) / f"{kind}.glb"
            pool.submit(write_model, path, kind, options.triangles).result()
            print(f"{kind}, {path.stat().st_size / 1e6:,.0f} MB: {pool.submit(measure, path, options).result()}")
            path.unlink()


if __name__ == "__main__":
    main()
