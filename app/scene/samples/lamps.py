"""What the built-in scenes' lamps share: their fitting to a scene, and their dimming."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ..model import Changes, Light, Scene, Vec3


def with_unlit_lamps(scene: Scene) -> Scene:
    """Returns a scene with its lamps as they are by day: in place, and off. Its `with_lamps` lights them.

    Bakes of daylight leave the new fixtures out, so one bake serves with or without them.
    """
    if scene.with_lamps is None:
        return scene
    lit, meshes = scene.with_lamps(scene), {part.mesh for part in scene.parts}
    unlit = {part.material: replace(part.material, emissive=(0, 0, 0)) for part in lit.parts}
    parts = tuple(
        replace(part, material=unlit[part.material], baked=part.baked and part.mesh in meshes) for part in lit.parts
    )
    return replace(lit, parts=parts, lights=(), with_lamps=lambda _: lit)


def scaled(color: Vec3, factor: float) -> Vec3:
    return color[0] * factor, color[1] * factor, color[2] * factor


def dimmed_lights(lights: Sequence[Light], level: float) -> dict[int, Changes]:
    """The `Pose.lights` that scale every light by `level`."""
    changes = ({"intensity": scaled(light.intensity, level)} for light in lights)
    return dict(enumerate(changes)) if level < 1 else {}
