"""Plays the animation of materials, lights and cameras (KHR_animation_pointer).

In each frame the animated values are written into a copy of their owner's JSON, which is then read as it is on loading.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from ..keyframes import Keyframes, Track
from ..material import Material
from ..model import Changes, Floats
from .animations import Animation
from .images import uv_transform
from .items import Item
from .lights_and_cameras import light_properties
from .materials import converted_properties
from .targets import DEFAULTS, FACTORS, TEXTURES, UV_TRANSFORM, Target, Targets

_NUDGE = 1e-6


class AnimatedItems:
    """The animated members of one of a file's collections, such as its materials. It holds none of the file's bytes."""

    def __init__(self, collection: str, targets: Targets, animation: Animation) -> None:
        """Also writes into the file's JSON the values with which each member is to be loaded."""
        tracks = {target: track for target, track in animation.tracks.items() if target.collection == collection}
        owners = targets.owners[collection]
        self.paths: dict[int, list[str]] = {}  # the animated properties of each member, by its index
        for target, track in tracks.items():
            self.paths.setdefault(target.owner, []).append(target.path)
            holder, key = _holder(owners[target.owner], target.path)
            _write(holder, key, _loaded_value(target, track, holder, key))
        self._items = {index: Item(deepcopy(owners[index].data), owners[index].path, {}) for index in self.paths}
        ends = np.cumsum([0, *(track.keys.shape[1] for track in tracks.values())]).tolist()
        spans = [range(start, stop) for start, stop in pairwise(ends)]
        self._slots = [
            (*_holder(self._items[target.owner], target.path), slice(span.start, span.stop))
            for target, span in zip(tracks, spans, strict=True)
        ]
        self._keyframes = Keyframes(zip(spans, tracks.values(), strict=True), animation.duration)
        self._count = ends[-1]

    def at(self, time: float) -> Mapping[int, Item]:
        """Returns the members at a time, by index. They hold until the next call."""
        numbers = np.zeros(self._count)
        self._keyframes.apply(time, numbers)
        for holder, key, span in self._slots:
            _write(holder, key, numbers[span])
        return self._items


class MaterialAnimation(NamedTuple):
    """Gives `Pose.materials`."""

    animated: AnimatedItems
    materials: Mapping[int, Material]  # the animated ones that are in use, by their index in the file

    def at(self, time: float) -> dict[object, Changes]:
        items, paths = self.animated.at(time), self.animated.paths
        return {each.key: _changes(each, items[index], paths[index]) for index, each in self.materials.items()}


class LightAnimation(NamedTuple):
    """Gives `Pose.lights`. An invisible light has no intensity."""

    animated: AnimatedItems
    definitions: Mapping[int, int]  # for each animated one of `Scene.lights`, the index of its definition in the file
    hiders: Mapping[int, int]  # for each one that can be hidden, the index of its node
    hidden_at: Callable[[float], NDArray[np.bool_]]

    def at(self, time: float) -> dict[int, Changes]:
        defined = {index: light_properties(item) for index, item in self.animated.at(time).items()}
        changes: dict[int, Changes] = {light: defined[index] for light, index in self.definitions.items()}
        if self.hiders:
            hidden = self.hidden_at(time)
            changes |= {light: {"intensity": (0, 0, 0)} for light, node in self.hiders.items() if hidden[node]}
        return changes


def _changes(material: Material, item: Item, paths: Sequence[str]) -> Changes:
    changes: dict[str, Any] = {}
    for path in paths:
        holder, key = _holder(item, path)
        if name := FACTORS.get(path):
            value, (low, high) = holder.data[key], Material.properties()[name].range
            changes[name] = tuple(max(n, 0) for n in value) if isinstance(value, list) else min(max(value, low), high)
        elif name := TEXTURES.get(path.partition(f"/{UV_TRANSFORM}")[0]):
            if texture := getattr(material, name):
                changes[name] = replace(texture, transform=uv_transform(holder))
        else:
            # A flag is left as it was loaded, as it may decide the material's batch.
            converted = converted_properties(item).items()
            changes |= {
                name: value
                for name, value in converted
                if not isinstance(value, bool | str) and value != getattr(material, name)
            }
    return changes


def _loaded_value(target: Target, track: Track, holder: Item, key: str) -> Floats:
    """Returns the value that an animated property is loaded with, which must make room for all that it takes.

    A material keeps its value at rest, moved imperceptibly toward its farthest key, so that a factor that rests at 0
    gets its G-buffer layer and its batch. A light has its widest cone, for its shadow maps, and its mean intensity.
    """
    keys = track.keys.astype(np.float64)
    if target.collection != "materials":
        return np.asarray(keys.mean(axis=0) if key in ("color", "intensity") else keys.max(axis=0))
    default = DEFAULTS[target.collection][target.path]
    rest = np.array(holder.numbers(key, default) if isinstance(default, tuple) else [holder.number(key, default)])
    farthest = keys[np.abs(keys - rest).argmax(axis=0), np.arange(len(rest))]
    return np.asarray(rest + _NUDGE * (farthest - rest))


def _holder(item: Item, path: str) -> tuple[Item, str]:
    """Returns the object that holds the property at a path, and its key. Objects that are missing are added."""
    *keys, last = path.split("/")
    for key in keys:
        cast(dict[str, Any], item.data).setdefault(key, {})
        item = item.child(key)
    return item, last


def _write(holder: Item, key: str, values: Floats) -> None:
    cast(dict[str, Any], holder.data)[key] = values.tolist() if len(values) > 1 else float(values[0])
