"""The buffers of materials and lights whose properties change from frame to frame, with no compile."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from numpy.typing import NDArray

from ...graph.nodes.frame import PerFrame
from ...graph.nodes.resources import DynamicBuffer, StaticBuffer
from ...graph.nodes.symbols import Symbol, Symbols
from ...scene.lights import lamp_order, lamp_rows
from ...scene.material import TextureMap, material_rows
from ...scene.model import Pose
from ...sdk import Builder, Frame, SceneAssets

Patch = Callable[[NDArray[Any], Pose], None]  # writes a pose's changes into a copy of a buffer's rows


def varying_tables(passes: Builder, assets: SceneAssets, pose_of: PerFrame[Pose]) -> Symbols:
    """Returns buffers that follow the pose, to replace the static ones of whatever `Scene.varying` lists."""

    def following(static: Symbol, patch: Patch) -> DynamicBuffer:
        assert isinstance(static, StaticBuffer)

        def fill(_: Any, frame: Frame) -> NDArray[Any]:
            rows = static.rows.copy()
            patch(rows, frame.once(pose_of))
            return rows

        return DynamicBuffer(static.name, passes.node_id, fill, -(-static.rows.nbytes // 16), static.element)

    tables = {}
    if "materials" in assets.scene.varying:
        tables["materials"] = following(assets.material_symbols["materials"], _material_patch(assets))
        tables["maps"] = following(assets.material_symbols["maps"], _map_patch(assets))
    if "lights" in assets.scene.varying:
        tables["lamps"] = following(assets.lamps, _lamp_patch(assets))
    return tables


def _material_patch(assets: SceneAssets) -> Patch:
    materials = assets.geometry.materials

    def patch(rows: NDArray[Any], pose: Pose) -> None:
        if changed := [row for row, material in enumerate(materials) if material.key in pose.materials]:
            rows[changed] = material_rows(
                [pose.material(materials[row]) for row in changed], assets.scene.material_tags
            )

    return patch


def _map_patch(assets: SceneAssets) -> Patch:
    """Of a changed texture, only the UV transform counts."""
    materials = assets.geometry.materials
    slots = [name for first in materials[:1] for name, each in first.properties().items() if each.kind == "texture"]

    def patch(rows: NDArray[Any], pose: Pose) -> None:
        for index, material in enumerate(materials):
            for name, value in pose.materials.get(material.key, {}).items():
                if isinstance(value, TextureMap):
                    row = index * len(slots) + slots.index(name)
                    rows["to_u"][row], rows["to_v"][row] = value.transform

    return patch


def _lamp_patch(assets: SceneAssets) -> Patch:
    lights = assets.scene.lights
    row_of = {index: row for row, index in enumerate(lamp_order(lights))}

    def patch(rows: NDArray[Any], pose: Pose) -> None:
        for index in pose.lights:
            rows[row_of[index]] = lamp_rows([pose.light(lights, index)], assets.geometry.origin)[0]

    return patch
