"""Measures how far an area light's live picture is from the path tracer's, on floors of several materials.

python benchmarks/area_lights.py [--samples 64]
"""

from __future__ import annotations

import argparse
import base64
import json
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from frameloom.editor.session.splicing import with_scene_edit
from frameloom.gpu.device import open_device
from frameloom.graph.document.model import Document
from frameloom.graph.formats import presets
from frameloom.graph.nodes.ports import Socket
from frameloom.offline.tracing import with_reference
from frameloom.runtime.engine import Engine
from frameloom.scene.model import Floats

_COAT = {"KHR_materials_clearcoat": {"clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.15}}
_BRUSHED = {"KHR_materials_anisotropy": {"anisotropyStrength": 0.7, "anisotropyRotation": 0.5}}
_FLOORS: dict[str, tuple[float, float, dict[str, Any]]] = {  # metallic, roughness and extensions
    "Plastic, roughness 0.3": (0, 0.3, {}),
    **{f"Metal, roughness {roughness}": (1, roughness, {}) for roughness in (0.1, 0.25, 0.5, 1)},
    "Brushed metal": (1, 0.2, _BRUSHED),
    "Clearcoat": (0, 0.8, _COAT),
}
_WIDTHS = 0.5, 1.5, 4.0
_VIEW = {"camera.view": "free", "camera.position": [0, 2, 3], "camera.target": [0, 0, 0], "camera.ev100": 3}
_BLOCKS = 16, 10  # the pictures are compared in this many blocks, which averages out the trace's noise


def write_floor(path: Path, metallic: float, roughness: float, extensions: dict[str, Any]) -> Path:
    """Writes a glTF of one triangle that fills the view."""
    corners = np.array([[-20, 0, -10], [0, 0, 20], [20, 0, -10]], np.float32)
    data = corners.tobytes() + corners[:, ::2].tobytes()
    positions = {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}
    factors = {"baseColorFactor": [0.9, 0.9, 0.9, 1], "metallicFactor": metallic, "roughnessFactor": roughness}
    gltf = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": factors, "extensions": extensions}],
        "accessors": [positions, positions | {"type": "VEC2", "byteOffset": corners.nbytes}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"byteLength": len(data), "uri": f"data:;base64,{base64.b64encode(data).decode()}"}],
    }
    path.write_text(json.dumps(gltf), encoding="utf-8")
    return path


def blocks_of(engine: Engine, document: Document, port: str, side: int) -> Floats:
    """Draws a port with `side` pixels along each block, and returns the mean red of the blocks near the light."""
    across, down = _BLOCKS
    size = across * side, down * side
    engine.load(document, engine.settings(size=size, port=Socket.parse(port), output_format="rgba32float"))
    engine.settle(0, 0)
    return np.asarray(engine.read()[..., 0].reshape(down, side, across, side).mean(axis=(1, 3), dtype=float)[2:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=64)
    samples, engine = parser.parse_args().samples, Engine(open_device())
    with tempfile.TemporaryDirectory() as folder:
        for number, (name, material) in enumerate(_FLOORS.items()):
            floor = write_floor(Path(folder, f"{number}.gltf"), *material)
            document, errors = presets.with_scene(presets.load("standard"), floor), []
            for key, value in (_VIEW | {"daylight.bypass": True}).items():
                document = presets.with_setting(document, key, value)
            for width in _WIDTHS:
                softbox = {"position": [0, 1.4, -2], "target": [0, 1, 0], "width": width, "height": 0.6 * width}
                lit, _ = with_scene_edit(document, "light", kind="area", shadows=False, **softbox)
                live = blocks_of(engine, lit, "lit.color", 16)
                traced = blocks_of(engine, with_reference(lit, samples)[0], "reference.color", 4)
                errors.append(f"{np.abs(live - traced).sum() / traced.sum():.1%}")
            print(f"| {name} | {' | '.join(errors)} |", flush=True)


if __name__ == "__main__":
    main()
