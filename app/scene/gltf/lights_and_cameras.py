"""Reads a glTF's cameras (glTF 2.0, section 3.10) and lights (KHR_lights_punctual)."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Literal

import numpy as np

from ..model import Floats, Light, Pose, Vec3, Viewpoint
from ..transforms import unit
from .items import Item

LIGHTS = "KHR_lights_punctual"
_KINDS: dict[str, Literal["point", "spot", "directional"]] = {
    "point": "point",
    "spot": "spot",
    "directional": "directional",
}


def read_light(node: Item, name: str, defined: list[Item], world: Floats, transform_index: int | None) -> Light:
    """Reads a node's light, which is one of the file's `defined` lights, and places it by the matrix `world`."""
    use = node.extension(LIGHTS)
    if use.whole("light") >= len(defined):
        raise use.error("names a light that does not exist", "light")
    light = defined[use.whole("light")]
    spot, strength = light.child("spot"), light.number("intensity", 1)
    outer = min(max(spot.number("outerConeAngle", math.pi / 4), 1e-3), math.pi / 2)
    reach = light.number("range", 0)
    return Light(
        name,
        light.among("type", _KINDS),
        _vec3(np.clip(np.multiply(light.numbers("color", (1, 1, 1)), float(strength)), 0, 1e20)),
        position=_vec3(world[:3, 3]),
        direction=_vec3(-unit(world[:3, 2])),
        range=reach if reach > 0 else None,
        cone=(min(max(spot.number("innerConeAngle", 0), 0), outer), outer),
        transform_index=transform_index,
    )


def read_camera(
    camera: Item, placement: tuple[Floats, int | None], pose: Callable[[float], Pose], center: Floats
) -> Callable[[float], Viewpoint]:
    """Reads a camera, and returns its viewpoint as a function of time.

    `placement` is what `Hierarchy.placement` gives for the camera's node, and `center` is the scene's centre.
    """
    height, fov = None, 40.0
    if camera.among("type", {"perspective": False, "orthographic": True}):
        height = max(2 * abs(camera.child("orthographic").number("ymag")), 1e-6)
    else:
        fov = min(max(math.degrees(camera.child("perspective").number("yfov")), 0.01), 179)
    fixed, transform_index = placement

    def at(time: float) -> Viewpoint:
        world = fixed if transform_index is None else pose(time).transforms[transform_index]
        position, forward = world[:3, 3], -unit(world[:3, 2])
        # A glTF camera has no target, so an orbit turns around the point of its axis that is nearest the scene.
        target = position + forward * max(float((center - position) @ forward), 0.1)
        return Viewpoint(_vec3(position), _vec3(target), _vec3(unit(world[:3, 1])), fov, height)

    return at


def _vec3(array: Floats) -> Vec3:
    x, y, z = array.tolist()
    return x, y, z
