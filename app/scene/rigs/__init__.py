"""Procedural rigs: skins and morph targets that are added to a scene's parts so that nodes can animate them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..model import Part, Pose, Scene, joined_poses


def rigged(scene: Scene, changed: Mapping[Part, Part], at_rest: Pose, added: Sequence[Part] = ()) -> Scene:
    """Returns a scene with the `changed` parts replaced, the `added` ones appended, and `at_rest` after its pose."""

    def pose(time: float) -> Pose:
        return joined_poses([scene.pose(time), at_rest])

    return replace(scene, parts=(*(changed.get(part, part) for part in scene.parts), *added), pose=pose)
