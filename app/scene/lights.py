"""Packs a scene's lights into the rows of a storage buffer."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..wgsl.storage import StorageStruct
from .model import Floats, Light

LAMP = StorageStruct(
    "Lamp",
    position="vec3f",
    range="f32",
    direction="vec3f",
    transform_index="u32",  # into the `pose` buffer; 0 for a static light
    intensity="vec3f",
    directional="u32",
    cone="vec4f",  # the spot falloff's scale and offset, then the outer angle's cosine and sine
    right="vec3f",  # the direction of an area light's width
    radius="f32",
    half_size="vec2f",  # of an area light; 0 for any other
    shadowless="u32",
)
_UNLIMITED_RANGE = 1e18  # metres; its square still fits a float


def brightest_first(lights: Sequence[Light]) -> list[Light]:
    """Sorts lights into the order of the `lamps` buffer: those with the best claim to a shadow map come first.

    Those are the lights that always cast shadows. Directional ones follow, and then the others by falling intensity.
    """
    return sorted(lights, key=_rank)


def lamp_order(lights: Sequence[Light]) -> list[int]:
    """The index of the light in each row of the `lamps` buffer."""
    return sorted(range(len(lights)), key=lambda index: _rank(lights[index]))


def _rank(light: Light) -> tuple[bool, bool, bool, float]:
    return not light.always_casts, not light.casts, light.kind != "directional", -sum(light.intensity)


def lamp_rows(lights: Sequence[Light], origin: Floats) -> NDArray[Any]:
    """Packs lights into rows of `LAMP`. No lights give one unused row, as WebGPU cannot bind an empty buffer."""
    rows = [
        (
            light.position - origin if light.transform_index is None else light.position,
            _UNLIMITED_RANGE if light.kind == "directional" else min(light.range or _UNLIMITED_RANGE, _UNLIMITED_RANGE),
            light.direction,
            0 if light.transform_index is None else light.transform_index + 1,
            light.intensity,
            light.kind == "directional",
            _cone(light),
            light.right,
            light.radius,
            (light.size[0] / 2, light.size[1] / 2),
            light.shadowless,
        )
        for light in brightest_first(lights)
    ]
    return np.array(rows, LAMP.dtype) if rows else np.zeros(1, LAMP.dtype)


def _cone(light: Light) -> tuple[float, float, float, float]:
    """Returns the spot falloff's scale and offset (KHR_lights_punctual), and the outer angle's cosine and sine."""
    if light.kind == "area":
        return 1, 0, 0, 1  # the hemisphere in front of it
    if light.kind != "spot":
        return 0, 1, -1, 0
    inner, outer = light.cone
    scale = 1 / max(math.cos(inner) - math.cos(outer), 0.001)
    return scale, -math.cos(outer) * scale, math.cos(outer), math.sin(outer)
