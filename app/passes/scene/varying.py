"""The buffers of materials and lights whose properties change from frame to frame, with no compile."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...graph.nodes.frame import PerFrame
from ...graph.nodes.resources import DynamicBuffer, StaticBuffer
from ...graph.nodes.symbols import Symbol, Symbols
from ...scene.lights import lamp_order, lamp_rows
from ...scene.material import Material, TextureMap, material_rows
from ...scene.model import Pose
from ...sdk import Builder, Frame, SceneAssets

Patch = Callable[[NDArray[Any], Pose], None]  # writes a pose's changes into a copy of a buffer's rows


def varying_tables(passes: Builder, assets: SceneAssets, pose_of: PerFrame[Pose]) -> Symbols:
    """Returns buffers that follow the pose, to replace the static ones of whatever `Scene.varying` lists."""

    def following(static: Symbol, patch: Patch) -> DynamicBuffer:
        assert isinstance(static, StaticBuffer)
        padding = _padding_of(static.rows.dtype)

        def fill(_: Any, frame: Frame) -> NDArray[Any]:
            rows = static.rows.copy()
            patch(rows, frame.once(pose_of))
            # numpy leaves a struct's padding undefined, and a picture whose bytes change never settles.
            rows.view(np.uint8).reshape(len(rows), -1)[:, padding] = 0
            return rows

        return DynamicBuffer(static.name, passes.node_id, fill, -(-static.rows.nbytes // 16), static.element)

    tables = {}
    if "materials" in assets.scene.varying:
        tables["materials"] = following(assets.material_symbols["materials"], _material_patch(assets))
        tables["maps"] = following(assets.material_symbols["maps"], _map_patch(assets))
    if "lights" in assets.scene.varying:
        tables["lamps"] = following(assets.lamps, _lamp_patch(assets))
    return tables


def _padding_of(struct: np.dtype[Any]) -> NDArray[np.intp]:
    """Returns the offsets of the bytes of a struct that belong to none of its fields."""
    is_padding = np.ones(struct.itemsize, bool)
    for member, offset, *_ in (struct.fields or {}).values():
        is_padding[offset : offset + member.itemsize] = False
    return np.flatnonzero(is_padding)


def _rows_by_key(materials: Sequence[Material]) -> dict[object, list[int]]:
    """Returns the rows of each `Material.key`. Copies of a material share it, so it may have several."""
    rows: dict[object, list[int]] = {}
    for row, material in enumerate(materials):
        rows.setdefault(material.key, []).append(row)
    return rows


def _material_patch(assets: SceneAssets) -> Patch:
    materials = assets.geometry.materials
    rows_of = _rows_by_key(materials)

    def patch(rows: NDArray[Any], pose: Pose) -> None:
        if changed := [row for key in pose.materials for row in rows_of.get(key, ())]:
            rows[changed] = material_rows(
                [pose.material(materials[row]) for row in changed], assets.scene.material_tags
            )

    return patch


def _map_patch(assets: SceneAssets) -> Patch:
    """Of a changed texture, only the UV transform counts."""
    materials = assets.geometry.materials
    slots = [name for first in materials[:1] for name, each in first.properties().items() if each.kind == "texture"]
    rows_of = _rows_by_key(materials)

    def patch(rows: NDArray[Any], pose: Pose) -> None:
        for key, changes in pose.materials.items():
            for name, value in changes.items():
                for index in rows_of.get(key, ()) if isinstance(value, TextureMap) else ():
                    row = index * len(slots) + slots.index(name)
                    rows["to_u"][row], rows["to_v"][row] = value.transform

    return patch


def _lamp_patch(assets: SceneAssets) -> Patch:
    lights = assets.scene.lights
    row_of = {index: row for row, index in enumerate(lamp_order(lights))}

    def patch(rows: NDArray[Any], pose: Pose) -> None:
        dimmed = {}  # a change of intensity alone is written in one go, as a town dims thousands of lights
        for index, changes in pose.lights.items():
            if len(changes) == 1 and "intensity" in changes:
                dimmed[row_of[index]] = changes["intensity"]
            else:
                rows[row_of[index]] = lamp_rows([pose.light(lights, index)], assets.geometry.origin)[0]
        if dimmed:
            rows["intensity"][list(dimmed)] = list(dimmed.values())

    return patch
