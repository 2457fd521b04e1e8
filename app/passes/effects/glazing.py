"""Finds a layer of glass as a camera or the sun sees it. shaders/glass/pane.wgsl describes the result."""

from __future__ import annotations

from ...graph.builder import Builder
from ...graph.resources import Bundle, Texture
from ..geometry.drawing import draw_scene
from ..geometry.sheet import camera_sheet
from ..geometry.surfaces import unscaled

_FORMATS = {"ids": "r32uint", "fronts": "rgba32uint", "backs": "r32uint", "reached": "rg32float"}


def find_glass(
    passes: Builder, scene: Bundle, camera: Bundle, rasteriser: str, side: int | None = None
) -> dict[str, Texture]:
    """`camera` also defines `glass/hidden`."""
    sheet = camera_sheet(passes, scene, camera, "shell", side)
    drawn = draw_scene(passes, sheet, None, rasteriser).drawn()
    found = {name: passes.texture(name, format, sheet.size if side else None) for name, format in _FORMATS.items()}
    passes.compute(
        "glass/surfaces", reads=[sheet.reads, drawn, {"scales": unscaled(passes)}], writes=found, label="surfaces"
    )
    return found
