"""What the nodes that draw baked light share: which bakes fit their inputs, and which layers make up a frame."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from ...graph.nodes.contracts.lighting import LampsState, LayersState
from ...graph.nodes.params import quoted
from ...sdk import Builder, FileError, Frame, LightState, SceneAssets
from ..scene.lamplight import darkness_of
from .bakes.blending import blend_of
from .bakes.lightmap_tables import LightmapTables
from .bakes.pruning import keep, mark_used
from .bakes.recipe import Recipe, environment_hash, scene_hash
from .bakes.store import BakeStatus, named_folder
from .bakes.tables import BakeTables
from .tracer import Tracing

_MOST_HOURS = 10
_Finder = Callable[[tuple[Recipe, ...], str, Path | None], BakeStatus]


class Baked(Tracing):
    """The base class of nodes whose light is traced ahead of time. Each has the parameters `bake` and `hours`."""

    def recipe(self, assets: SceneAssets, **conditions: Any) -> Recipe:
        """The recipe of the node's own settings, with the other fields given as `conditions`."""
        raise NotImplementedError

    def recipes(self, frame: Frame) -> tuple[Recipe, ...]:
        """The recipes of the bakes that would fit the node and its inputs. The first is the one to bake.

        There are none if the light has no site, as nothing then says which daylight a bake holds.
        """
        assets, light = frame.info(self.scene, SceneAssets).as_loaded, frame.state(self.light, LightState)
        if light.site is None:
            return ()
        glows = assets.has_emission and frame.has(self.layers)
        has_lamps = assets.scene.lights and frame.has(self.lights)
        recipe = self.recipe(
            assets,
            scene=scene_hash(assets),
            animation=assets.animation,
            hours=(12.0,) if light.site.has_pictured_sun else parse_hours(self.value_of("hours")),
            heading=light.site.heading,
            day=light.site.day,
            latitude=light.site.latitude,
            environment=environment_hash(light.site),
            rotation=light.site.rotation,
            emission=frame.state(self.layers, LayersState).emission if glows else 1.0,
            lamps=frame.state(self.lights, LampsState).intensity if has_lamps else 0.0,
        )
        recipes = (replace(recipe, hours=()), recipe) if light.is_dark else (recipe,)
        # Lamps that come on at dusk replace a scene's own, so a bake fits whether or not it holds those.
        return (*recipes, *(replace(each, lamps=1.0) for each in recipes)) if assets.scene.dimmer else recipes

    def found_bake(self, passes: Builder, find: _Finder, assets: SceneAssets) -> BakeStatus:
        """Looks for the node's bake, and guards it from pruning. An edit that changes the result compiles again."""
        setting = self.value_of("bake")
        named = None if setting == "auto" else named_folder(setting)
        remembered = cache(find)  # so that the disk is looked at only when a recipe is new

        def current_bake(node: Baked, frame: Frame) -> BakeStatus:
            recipes = node.recipes(frame)
            return remembered(recipes, assets.source, named) if recipes else BakeStatus("missing")

        found = passes.specialise_on(current_bake)
        if named:
            keep(named)
        elif found.folder:
            mark_used(found.folder)
        return found

    def blend(self, frame: Frame, tables: BakeTables | LightmapTables) -> dict[str, Any]:
        """The values of `BLEND`: which of the bake's layers make up the light of this frame."""
        light, lamp_level = frame.state(self.light, LightState), None
        if frame.info(self.scene, SceneAssets).scene.dimmer:
            intensity = frame.state(self.lights, LampsState).intensity if frame.has(self.lights) else 0
            lamp_level = darkness_of(light) * intensity
        return blend_of(tables, light, lamp_level)


@cache
def parse_hours(written: str) -> tuple[float, ...]:
    """Parses the `hours` parameter. Raises FileError unless it is a short list of rising hours."""
    try:
        hours = tuple(map(float, written.replace(", ", " ").split()))
    except ValueError:
        hours = ()
    if not (0 < len(hours) <= _MOST_HOURS and all(a < b for a, b in pairwise((-1e-9, *hours, 24 + 1e-9)))):
        raise FileError(f"hours: expected up to {_MOST_HOURS} rising hours, as in 9 12 16.5, found {quoted(written)}.")
    return hours
