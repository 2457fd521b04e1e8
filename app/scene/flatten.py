"""Places a scene's triangles and lights in world space, as they are at one time, on the CPU."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from .bounds import deformed_points
from .material import Material
from .model import Floats, Light, Part, Pose, Scene
from .objects import parts_without
from .transforms import transformed, unit


@dataclass(frozen=True, eq=False)
class Flattened:
    """A scene's triangles in world space, with every instance expanded."""

    corners: Floats  # m x 3 x 3: each triangle's positions
    materials: NDArray[np.intp]  # each triangle's material index


def still_parts(scene: Scene) -> list[Part]:
    """Returns the parts that a bake includes: the static ones that are marked `baked`."""
    return [part for part in scene.parts if part.baked and part.transform_index is None and part.mesh.deformer is None]


def flatten(scene: Scene, materials: Sequence[Material], posed: Pose | None) -> Flattened:
    """Flattens a scene in the pose `posed`. If that is None, only its `still_parts` are included.

    `materials` gives the order that material indices refer to.
    """
    parts, pose = (parts_without(scene.parts, scene.hidden), posed) if posed else (still_parts(scene), Pose())
    rows = {material: row for row, material in enumerate(materials)}
    corners = [_placed(part, pose) for part in parts]
    owners = np.repeat(np.array([rows[part.material] for part in parts], np.intp), [len(each) for each in corners])
    return Flattened(np.concatenate([np.zeros((0, 3, 3), np.float32), *corners]), owners)


def placed_lights(scene: Scene, posed: Pose | None) -> list[Light]:
    """Returns a scene's lights in world space, as they are in a pose. If that is None, it gives the static ones."""
    if posed is None:
        return [light for light in scene.lights if light.transform_index is None]
    return [_posed(posed.light(scene.lights, index), posed) for index in range(len(scene.lights))]


def placed_areas(part: Part, instances: NDArray[np.intp], pose: Pose) -> Floats:
    """Returns the area of each triangle of some of a part's instances in a pose, as instances x triangles."""
    corners, axes = deformed_points(part.mesh, pose)[part.mesh.triangles], _matrices(part, pose)[instances, :3, :3].mT
    first, second = ((corners[:, end] - corners[:, 0]) @ axes for end in (1, 2))
    return np.asarray(np.linalg.norm(np.cross(first, second), axis=2) / 2)


def _matrices(part: Part, pose: Pose) -> Floats:
    return part.transforms if part.transform_index is None else pose.transforms[part.transform_index] @ part.transforms


def _placed(part: Part, pose: Pose) -> Floats:
    """Returns the world-space corners of the triangles of all the instances of a part."""
    matrices = _matrices(part, pose)
    points = deformed_points(part.mesh, pose) @ matrices[:, :3, :3].mT + matrices[:, None, :3, 3]
    return np.asarray(points.astype(np.float32)[:, part.mesh.triangles].reshape(-1, 3, 3))


def _posed(light: Light, pose: Pose) -> Light:
    """Returns a light with its animated transform, if any, applied to its position and direction."""
    if light.transform_index is None:
        return light
    matrix = pose.transforms[light.transform_index]
    position, direction = transformed(matrix, np.array(light.position)), unit(matrix[:3, :3] @ light.direction)
    return replace(light, position=tuple(position.tolist()), direction=tuple(direction.tolist()), transform_index=None)
