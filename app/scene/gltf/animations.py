"""Chooses among a glTF's animations, and reads their channels (glTF 2.0, section 3.11)."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ...errors import suggest
from ...progress import counted
from ..keyframes import Interpolation, Track
from .container import Container
from .items import GltfError, Item
from .targets import VISIBLE, Target, Targets

_INTERPOLATIONS: dict[str, Interpolation] = {"STEP": "STEP", "LINEAR": "LINEAR", "CUBICSPLINE": "CUBICSPLINE"}
_MAX_TIME = 1e7  # the latest time that a key may have, in seconds
_MOST_NAMED = 3  # how many pointers a warning names


class Animation(NamedTuple):
    """The tracks that play, which may come from several of a file's animations."""

    tracks: dict[Target, Track]
    duration: float  # in seconds


def read_animation(container: Container, name: str, targets: Targets, warnings: set[str]) -> Animation:
    """Reads the animation with this name or number.

    If `name` is empty, it reads the first animation, and each later one that changes none of the nodes, materials,
    lights or cameras taken so far.
    """
    samplers: dict[Target, Item] = {}
    taken, unfollowed = set[tuple[str, int]](), dict[str, None]()
    for animation in _named(container.root.children("animations"), name):
        found = {targets.of(channel): channel for channel in animation.children("channels")}
        channels = {target: channel for target, channel in found.items() if isinstance(target, Target)}
        if taken.isdisjoint(target[:2] for target in channels):
            taken.update(target[:2] for target in channels)
            unfollowed |= dict.fromkeys(target for target in found if isinstance(target, str))
            own = animation.children("samplers")
            for target, channel in channels.items():
                if channel.whole("sampler") >= len(own):
                    raise channel.error("names a sampler that does not exist", "sampler")
                samplers[target] = own[channel.whole("sampler")]
    if unfollowed:
        named = ", ".join(pointer[:120] for pointer in list(unfollowed)[:_MOST_NAMED])
        more = f" and {len(unfollowed) - _MOST_NAMED:,} more" if len(unfollowed) > _MOST_NAMED else ""
        warnings.add(f"its animation of {named}{more} is not played")
    tracks = {
        target: _track(container, sampler, target, targets.width(target))
        for target, sampler in counted("Reading animations", samplers.items(), len(samplers))
    }
    _check_keys(list(samplers.values()), list(tracks.values()))
    return Animation(tracks, max([0, *(float(track.times[-1]) for track in tracks.values())]))


def names_of(animations: list[Item]) -> list[str]:
    """Returns the animations' names. One without a name is called by its index."""
    return [animation.get("name", str, "") or str(animation.index) for animation in animations]


def _named(animations: list[Item], name: str) -> list[Item]:
    """Returns a list of the one animation with this name or number, or of them all if `name` is empty."""
    if not name.strip():
        return animations
    names = names_of(animations)
    for spellings in ([known.casefold() for known in names], [str(index) for index in range(len(names))]):
        if name.strip().casefold() in spellings:
            return [animations[spellings.index(name.strip().casefold())]]
    advice = suggest(name, names) if names else "It has none"
    raise GltfError(f"there is no animation '{name[:80]}'. {advice.rstrip('.')}")


def _track(container: Container, sampler: Item, target: Target, width: int) -> Track:
    interpolation = sampler.among("interpolation", _INTERPOLATIONS, "LINEAR")
    times = container.floats(sampler, "input", 1)[:, 0]
    if not len(times):
        raise sampler.error("should be finite times, in order", "input")
    values = container.floats(sampler, "output", 1 if target.path == "weights" else width)
    shape = (len(times), 3, width) if interpolation == "CUBICSPLINE" else (len(times), width)
    if values.size != math.prod(shape):
        raise sampler.error(f"has {values.size:,} numbers, where its keys need {math.prod(shape):,}", "output")
    track = Track(times, values.reshape(shape), interpolation, target.path == "rotation")
    return Track(times, track.keys, "STEP", False) if target.path == VISIBLE else track


def _check_keys(samplers: list[Item], tracks: list[Track]) -> None:
    """Refuses keys that are out of order or not finite. All tracks are checked at once, as they may be thousands."""
    if not tracks:
        return
    times, ends = np.concatenate([track.times for track in tracks]), np.cumsum([len(track.times) for track in tracks])
    rises = np.append(np.diff(times) >= 0, True)
    rises[ends - 1] = True
    if len(bad := np.flatnonzero(~(rises & (np.abs(times) < _MAX_TIME)))):
        raise samplers[np.searchsorted(ends, bad[0], "right")].error("should be finite times, in order", "input")
    values = np.concatenate([track.values.ravel() for track in tracks])
    if len(bad := np.flatnonzero(~(np.abs(values) < 1e15))):
        ends = np.cumsum([track.values.size for track in tracks])
        raise samplers[np.searchsorted(ends, bad[0], "right")].error("holds numbers that are not finite", "output")
