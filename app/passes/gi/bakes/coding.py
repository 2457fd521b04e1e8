"""Quantises a bake to small integers, which compress well. The steps are about as fine as a bake's own noise."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....scene.model import Floats
from .model import Bake, Layer

Planes = Mapping[str, NDArray[Any]]

MOVE_STEPS = 64  # a probe's offset is a whole number of these parts of the grid's spacing
_STEPS_A_STOP, _CUBE_STEPS_A_STOP, _DARKEST_STOP = 24, 12, -24
_RATIO_STEPS, _SHARE_STEPS, _DEPTH_STEPS = 25, 100, 48


def encoded(bake: Bake) -> Planes:
    """The integer arrays that are stored for a bake, by their names in its file."""
    light = _encoded_light(bake.irradiance, bake.cubes)
    return {
        "moves": _whole(bake.moves, MOVE_STEPS),
        "usable": bake.usable,
        "depths": np.moveaxis(_whole(bake.depths, _DEPTH_STEPS), -1, 0).copy(),
        "means": light["means"],
        "ratios": light["ratios"],
        "sky_seen": _whole(bake.sky_seen, _SHARE_STEPS),
        "cubes": light["cubes"],
        "cube_sky": _whole(bake.cube_sky, _SHARE_STEPS),
        "cube_distances": _stops(bake.cube_distances),
    }


def decoded(planes: Planes) -> dict[str, Any]:
    """Undoes `encoded`: returns the array fields of a `Bake`, by name."""
    irradiance, cubes = _decoded_light(planes)
    return {
        "moves": planes["moves"] / MOVE_STEPS,
        "usable": planes["usable"],
        "depths": np.moveaxis(planes["depths"], 0, -1) / np.float32(_DEPTH_STEPS),
        "irradiance": irradiance,
        "sky_seen": planes["sky_seen"] / _SHARE_STEPS,
        "cubes": cubes,
        "cube_sky": planes["cube_sky"] / _SHARE_STEPS,
        "cube_distances": _from_stops(planes["cube_distances"]),
    }


def encoded_layers(layers: Iterable[Layer]) -> Planes:
    """The integer arrays that are stored for some further layers of light."""
    return _encoded_light(*map(np.stack, zip(*layers, strict=True)))


def decoded_layers(planes: Planes) -> list[Layer]:
    """Undoes `encoded_layers`."""
    return list(map(Layer, *_decoded_light(planes)))


def _encoded_light(irradiance: Floats, cubes: Floats) -> Planes:
    means = irradiance[:, :, :1]
    ratios = np.clip(irradiance[:, :, 1:] / np.maximum(means, 2.0**_DARKEST_STOP), -3.9, 3.9)
    return {
        "means": _channels_apart(_stops(means)),
        "ratios": _channels_apart(_whole(ratios, _RATIO_STEPS)),
        "cubes": _channels_apart(_stops(cubes, _CUBE_STEPS_A_STOP)),
    }


def _decoded_light(planes: Planes) -> tuple[Floats, Floats]:
    means = _from_stops(_channels_together(planes["means"]))
    ratios = _channels_together(planes["ratios"]) / np.float32(_RATIO_STEPS)
    cubes = _from_stops(_channels_together(planes["cubes"]), _CUBE_STEPS_A_STOP)
    return np.concatenate([means, means * ratios], axis=2), cubes


def _whole(values: Floats, steps: int) -> NDArray[np.int8]:
    return np.rint(values * steps).astype(np.int8)


def _stops(values: Floats, steps: int = _STEPS_A_STOP) -> NDArray[np.int16]:
    """Encodes values logarithmically, with `steps` codes to a stop. Code 0 stands for black."""
    stops = np.log2(np.maximum(values, 2.0**_DARKEST_STOP)) - _DARKEST_STOP
    return np.asarray(np.rint(stops * steps), np.int16)


def _from_stops(codes: NDArray[Any], steps: int = _STEPS_A_STOP) -> Floats:
    return np.where(codes > 0, np.exp2(codes / np.float32(steps) + _DARKEST_STOP), 0)


def _channels_apart(colors: NDArray[Any]) -> NDArray[Any]:
    """Splits colours into planes that compress better: red, green minus red, and blue minus green."""
    return np.diff(np.moveaxis(colors, -1, 0), axis=0, prepend=colors.dtype.type(0)).copy()


def _channels_together(planes: NDArray[Any]) -> NDArray[Any]:
    """Undoes `_channels_apart`."""
    return np.stack(list(accumulate(planes)), axis=-1)  # several times as fast as `cumsum` over so short an axis
