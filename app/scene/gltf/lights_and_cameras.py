"""Reads a glTF's cameras (glTF 2.0, section 3.10) and lights (KHR_lights_punctual)."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, Literal

from ..model import Floats, Light, Pose, Vec3, Viewpoint
from ..transforms import unit
from .items import Item

Lens = tuple[float, float | None]  # `Viewpoint.fov` and `Viewpoint.orthographic_height`

LIGHTS = "KHR_lights_punctual"
_KINDS: dict[str, Literal["point", "spot", "directional"]] = {
    "point": "point",
    "spot": "spot",
    "directional": "directional",
}


def definition_of(node: Item, defined: list[Item]) -> Item:
    """Returns the one of the file's `defined` lights that a node has."""
    use = node.extension(LIGHTS)
    if use.whole("light") >= len(defined):
        raise use.error("names a light that does not exist", "light")
    return defined[use.whole("light")]


def read_light(light: Item, name: str, world: Floats, transform_index: int | None) -> Light:
    """Reads a light, and places it by the matrix `world`."""
    return Light(
        name,
        light.among("type", _KINDS),
        position=_vec3(world[:3, 3]),
        direction=_vec3(-unit(world[:3, 2])),
        transform_index=transform_index,
        **light_properties(light),
    )


def light_properties(light: Item) -> dict[str, Any]:
    """Reads the fields of a `Light` that an animation can change."""
    spot, strength, reach = light.child("spot"), light.number("intensity", 1), light.number("range", 0)
    outer = min(max(spot.number("outerConeAngle", math.pi / 4), 1e-3), math.pi / 2)
    return {
        "intensity": tuple(min(max(float(strength * n), 0), 1e20) for n in light.numbers("color", (1, 1, 1))),
        "range": reach if reach > 0 else None,
        "cone": (min(max(spot.number("innerConeAngle", 0), 0), outer), outer),
    }


def read_lens(camera: Item) -> Lens:
    if camera.among("type", {"perspective": False, "orthographic": True}):
        return 40.0, max(2 * abs(camera.child("orthographic").number("ymag")), 1e-6)
    return min(max(math.degrees(camera.child("perspective").number("yfov")), 0.01), 179), None


def moving_camera(
    lens: Callable[[float], Lens], placement: tuple[Floats, int | None], pose: Callable[[float], Pose], center: Floats
) -> Callable[[float], Viewpoint]:
    """Returns a camera's viewpoint as a function of time.

    `placement` is what `Hierarchy.placement` gives for the camera's node, and `center` is the scene's centre.
    """
    fixed, transform_index = placement

    def at(time: float) -> Viewpoint:
        world = fixed if transform_index is None else pose(time).transforms[transform_index]
        position, forward = world[:3, 3], -unit(world[:3, 2])
        # A glTF camera has no target, so an orbit turns around the point of its axis that is nearest the scene.
        target = position + forward * max(float((center - position) @ forward), 0.1)
        return Viewpoint(_vec3(position), _vec3(target), _vec3(unit(world[:3, 1])), *lens(time))

    return at


def _vec3(array: Floats) -> Vec3:
    x, y, z = array.tolist()
    return x, y, z
