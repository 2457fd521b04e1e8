"""Lights a built-in scene's lamps at dusk. By day the scene has neither lights nor emission, so they cost nothing."""

from __future__ import annotations

from dataclasses import replace

from ...graph.nodes.contracts.daylight import DaylightState
from ...graph.nodes.frame import PerFrame
from ...scene.model import Pose, joined_poses
from ...sdk import Builder, Frame, Input, LightState, SceneAssets, SceneNode
from .assets import repacked

_CACHED = "lit lamps"  # its key in `SceneAssets.edits`, which no node's id can be


def lit_at_dusk(
    passes: Builder, light: Input, assets: SceneAssets, pose_of: PerFrame[Pose]
) -> tuple[SceneAssets, PerFrame[Pose]]:
    """Returns a scene and its pose, with any lamps lit and dimmed while the light on the input `light` is dark."""
    dimmer = assets.scene.dimmer
    if dimmer is None or not passes.optional(light):
        return assets, pose_of
    if not passes.specialise_on(lambda _, frame: darkness_of(frame.state(light, LightState)) > 0):
        return assets, pose_of

    def dimmed_pose(node: SceneNode, frame: Frame) -> Pose:
        state = frame.state(light, LightState)
        return joined_poses([pose_of(node, frame), dimmer(darkness_of(state), state.hour)])

    return with_lit_lamps(assets), dimmed_pose


def with_lit_lamps(assets: SceneAssets) -> SceneAssets:
    """Returns the assets of a scene that has lamps, with all of them lit."""
    if _CACHED not in assets.edits:
        assert assets.scene.with_lamps
        lit = assets.scene.with_lamps(assets.scene)
        assets.edits[_CACHED] = repacked(assets, replace(lit, varying=lit.varying | {"materials", "lights"}))
    cached: SceneAssets = assets.edits[_CACHED]
    return cached


def darkness_of(light: LightState) -> float:
    """How far dusk has fallen, from 0 to 1. It never does under a light that does not follow the hour."""
    return light.darkness if isinstance(light, DaylightState) else 0
