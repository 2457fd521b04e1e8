"""Draws the shadow maps of a scene's lights into one texture array, for shaders/lighting/lamp_visibility.wgsl."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from typing import Any

import numpy as np

from ...graph.nodes.symbols import Symbols
from ...scene.lights import lamp_order
from ...scene.model import Floats, Light, Pose
from ...sdk import Builder, Fixed, Frame, Groups, Input, Module, RasterView, SceneAssets, Struct, Texture, constants
from ..raster.drawing import draw_scene
from ..raster.target import shadow_map_target
from .lamp_views import SoftShadow, hard_views, map_count, soft_shadow

MOST_HARD = 4  # as a vec4f holds a number for each
_ROWS_A_THREAD = 4
_LAYERS = Struct("LampLayers", first="u32", used="u32")


@dataclass(frozen=True)
class Caster:
    """A light that has shadow maps."""

    scene: Input  # the input that its scene arrives on
    index: int  # in `Scene.lights`
    is_soft: bool
    first: int  # its first layer in the array
    count: int  # its number of layers

    def soft(self, _: Any, frame: Frame) -> SoftShadow:
        """Fits the soft shadow of the light as it is in this frame."""
        assets = frame.info(self.scene, SceneAssets)
        light = frame.state(self.scene, Pose).light(assets.scene.lights, self.index)
        return soft_shadow(light, assets.geometry.bounds, tuple(assets.geometry.origin.tolist()))

    def hard(self, _: Any, frame: Frame) -> Floats:
        """The matrices of the light's hard shadow maps in this frame."""
        assets, pose = frame.info(self.scene, SceneAssets), frame.state(self.scene, Pose)
        light = pose.light(assets.scene.lights, self.index)
        moved = None if light.transform_index is None else pose
        return hard_views(light, self.count, moved, assets.geometry.bounds, tuple(assets.geometry.origin.tolist()))

    def raster_views(self, _: Any, frame: Frame, face: int) -> list[RasterView]:
        """The view that one of the light's maps is drawn with."""
        return [frame.once(self.soft).views[face] if self.is_soft else RasterView(frame.once(self.hard)[face])]

    def layers(self, _: Any, frame: Frame) -> dict[str, int]:
        """The values of `_LAYERS`."""
        return {"first": self.first, "used": frame.once(self.soft).used if self.is_soft else self.count}


def casters_of(scene: Input, lights: Sequence[Light], most_hard: int) -> list[Caster]:
    """The lights that get maps, which are the first rows of `lamps`: all that always cast, and then the brightest."""
    casting = [index for index in lamp_order(lights) if lights[index].casts]
    chosen = casting[: sum(lights[index].always_casts for index in casting) + most_hard]
    counts = [map_count(lights[index]) for index in chosen]
    rows = zip(chosen, accumulate(counts, initial=0), counts, strict=False)
    return [Caster(scene, index, lights[index].always_casts, first, count) for index, first, count in rows]


def draw_lamp_shadows(
    passes: Builder, casters: Sequence[Caster], size: int, taps: int, culling: Input, rasteriser: str
) -> Symbols:
    """Adds the passes that draw the casters' maps, and returns the symbols that look them up.

    Each light has passes of its own, so one that moves leaves the others' maps as they are.
    """
    soft, hard = [each for each in casters if each.is_soft], [each for each in casters if not each.is_soft]
    counts = constants(SOFT_LAMPS=len(soft), HARD_LAMPS=len(hard))
    if not casters:
        return counts
    maps = passes.texture("maps", "r32float", Fixed(size, size), layers=sum(caster.count for caster in casters))
    passes.keep(maps)
    for number, caster in enumerate(casters, 1):
        _draw(passes.part(f"shadow {number}"), caster, maps, culling, rasteriser)
    return {
        "lamp_maps": maps,
        **counts,
        **constants(LAMP_MAP_SIDE=float(size)),
        **(_soft_lookup(passes, soft, taps) if soft else {}),
        **(_hard_lookup(passes, hard) if hard else {}),
    }


def _draw(passes: Builder, caster: Caster, maps: Texture, culling: Input, rasteriser: str) -> None:
    side = maps.size[0]
    views: list[Any] = [partial(caster.raster_views, face=face) for face in range(caster.count)]
    target = shadow_map_target(passes, passes.value(caster.scene), side, views)
    drawn = draw_scene(passes, target, culling, rasteriser).result_symbols()
    own = {"layers": passes.uniform(_LAYERS, caster.layers), **constants(ROWS_A_THREAD=_ROWS_A_THREAD)}
    tiles = Groups.over((side, -(-side // _ROWS_A_THREAD)))
    groups = Groups(tiles.x, tiles.y, caster.count, layer=caster.first)
    passes.compute(
        "lighting/lamp_maps", reads=[target.reads, drawn, own], writes={"result": maps}, label="copy", threads=groups
    )


def _soft_lookup(passes: Builder, casters: Sequence[Caster], taps: int) -> Symbols:
    def fill(_: Any, frame: Frame) -> dict[str, Any]:
        rows = [frame.once(caster.soft).rows(caster.first) for caster in casters]
        return {name: np.array([row[name] for row in rows]) for name in rows[0]}

    vectors = dict.fromkeys(("origins", "maps", "widths", "heights"), f"array<vec4f, {len(casters)}>")
    struct = Struct("SoftShadows", axes=f"array<mat4x4f, {len(casters)}>", **vectors)
    return {
        "lighting/lamp_soft": Module.at("lighting/lamp_marching"),
        "soft_shadows": passes.uniform(struct, fill),
        **constants(SHADOW_RAYS=taps),
    }


def _hard_lookup(passes: Builder, casters: Sequence[Caster]) -> Symbols:
    counts = [caster.count for caster in casters] + [0] * (MOST_HARD - len(casters))

    def fill(_: Any, frame: Frame) -> dict[str, Any]:
        views = np.concatenate([frame.once(caster.hard) for caster in casters])
        return {"first": [0, *accumulate(counts[:-1])], "faces": counts, "views": views}

    struct = Struct("HardShadows", first="vec4f", faces="vec4f", views=f"array<mat4x4f, {sum(counts)}>")
    return {
        "lighting/lamp_hard": Module.at("lighting/lamp_pcf"),
        "hard_shadows": passes.uniform(struct, fill),
        **constants(FIRST_HARD_MAP=casters[0].first),
    }
