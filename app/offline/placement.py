"""Decides where irradiance probes go, and moves them out of walls (probe relocation)."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..errors import FrameloomError
from ..passes.gi.bakes.coding import MOVE_STEPS
from ..passes.gi.bakes.model import DEPTH_REACH, DEPTH_SIDE, Volume, octahedral_directions, positions_of, steps_of
from ..passes.gi.bakes.recipe import Recipe
from ..progress import counted
from ..scene.bounds import corners_of
from ..scene.flatten import flatten, still_parts
from ..scene.geometry import Geometry
from ..scene.model import Box, Floats, Pose, Scene
from .probe_tracing import ProbeTracer

MAX_PROBES = 40_000

_MOST_EXPANDED = 5_000_000  # triangles; a larger scene is measured by its instances' boxes, ground and all
_CELLS = 2000  # about how many cells the main grid has, unless a spacing is given
_MOST_BACK_FACES = 0.2  # a probe that sees back faces over more than this share of its view is inside something
_CLEARANCE, _FURTHEST_MOVE = 0.2, 0.45  # in grid steps: the gap to keep from surfaces, and the largest offset
_MOVES = 2  # rounds of relocation


@dataclass(frozen=True, eq=False)
class Placement:
    """Where the probes ended up, and the depths that they see. The fields are those of `Bake` with the same names."""

    moves: Floats
    usable: NDArray[np.bool_]
    depths: Floats
    cube_probes: tuple[int, ...]


def volumes_for(scene: Scene, geometry: Geometry, recipe: Recipe) -> tuple[Volume, ...]:
    """The probe grids for a scene: one over all of it, then the local ones. Raises FrameloomError if too large."""
    whole = scene.interior.box if scene.interior else _box_of(scene, geometry)
    spacing = recipe.spacing or _spacing_for(np.subtract(whole.high, whole.low))
    halves = [(np.array(center), np.abs(size) / 2) for center, size in recipe.boxes]
    boxes = [Box(tuple(center - half), tuple(center + half)) for center, half in halves]
    boxes = boxes or list(scene.interior.details if scene.interior else ())
    spacings = [(whole, spacing), *((box, spacing / recipe.detail) for box in boxes)]
    count = sum(math.prod(max(np.rint(n / step), 1) + 2 for n in np.subtract(b.high, b.low)) for b, step in spacings)
    if count > MAX_PROBES:
        raise FrameloomError(f"{count:,.0f} probes are over the limit of {MAX_PROBES:,}: widen their spacing.")
    return tuple(Volume.around(box, step) for box, step in spacings)


def _box_of(scene: Scene, geometry: Geometry) -> Box:
    """The AABB of the static scene, less the far parts of a wide flat ground, which the open sky lights well enough."""
    parts = still_parts(scene)
    if sum(len(part.mesh.triangles) * len(part.transforms) for part in parts) > _MOST_EXPANDED:
        ends = corners_of(parts, [Pose()])
        return Box(tuple(ends.min(axis=0).tolist()), tuple(ends.max(axis=0).tolist()))
    corners = flatten(scene, geometry.materials, None).corners.astype(float)
    low, high = corners.min(axis=(0, 1), initial=np.inf), corners.max(axis=(0, 1), initial=-np.inf)
    if not (high > low).any():
        raise FrameloomError(f"{scene.name}: there is nothing to bake, as nothing in it stands still.")
    areas = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1)
    ground = corners[areas.argmax(), :, 1].max() + 0.01 * (high - low)[1]
    raised = corners[corners[..., 1].max(axis=1) > ground]
    if ground < (low + high)[1] / 2 and len(raised):
        reach = (high[1] - ground) * np.array([0.5, np.inf, 0.5])
        low, high = np.maximum(low, raised.min(axis=(0, 1)) - reach), np.minimum(high, raised.max(axis=(0, 1)) + reach)
    return Box(tuple(low.tolist()), tuple(high.tolist()))


def _spacing_for(size: Floats) -> float:
    """The spacing that divides a box into about `_CELLS` cells, even if the box is flat or long."""
    longest = np.sort(size)[::-1]
    return max(math.pow(longest[:sides].prod() / _CELLS, 1 / sides) for sides in (1, 2, 3))


def place(tracer: ProbeTracer, volumes: tuple[Volume, ...]) -> Placement:
    """Moves probes out of geometry, marks those that stay inside as unusable, and traces their depth maps."""
    steps = steps_of(volumes)
    reaches, moves = DEPTH_REACH * steps.max(axis=1), np.zeros(steps.shape)
    directions = octahedral_directions(DEPTH_SIDE)
    solid_angles = np.abs(directions).sum(axis=1) ** 3
    found, pending = np.zeros((len(steps), DEPTH_SIDE**2, 4), np.float32), np.arange(len(steps))
    for moved in range(_MOVES + 1):
        points, starts = positions_of(volumes, moves), range(0, len(pending), tracer.batch)
        for start in counted("Placing probes", starts, len(starts)):
            batch = pending[start : start + tracer.batch]
            found[batch] = tracer.survey(points[batch], reaches[batch])
        inside = found[..., 2] @ solid_angles / solid_angles.sum() > _MOST_BACK_FACES
        if moved < _MOVES:
            wanted = moves + _way_out(found[..., 3] * reaches[:, None], inside, steps.min(axis=1)) / steps
            wanted = np.rint(wanted * MOVE_STEPS) / MOVE_STEPS
            pending = np.flatnonzero((wanted != moves).any(axis=1) & (np.abs(wanted) <= _FURTHEST_MOVE).all(axis=1))
            moves[pending] = wanted[pending]
    deviations = np.sqrt(np.maximum(found[..., 1] - found[..., 0] ** 2, 0))
    depths = np.stack([found[..., 0], deviations], axis=-1) * ~inside[:, None, None]
    openness = np.where(inside, -9, np.abs(found[..., 3]).min(axis=1) + found[..., 0].mean(axis=1))
    return Placement(moves, ~inside, depths.reshape(-1, DEPTH_SIDE, DEPTH_SIDE, 2), _cube_probes(volumes, openness))


def _way_out(nearest: Floats, inside: NDArray[np.bool_], steps: Floats) -> Floats:
    """The move, in metres, that takes each probe through its nearest back face or away from a surface too near it.

    `nearest` is the least distance in each direction, which is negative at a back face.
    """
    distances = np.where((nearest < 0) | ~inside[:, None], np.abs(nearest), 1e30)
    gap, clearance = distances.min(axis=1), _CLEARANCE * steps
    length = np.where(inside, np.minimum(gap, steps) + clearance / 2, np.minimum(gap - clearance, 0))
    way: Floats = octahedral_directions(DEPTH_SIDE)[distances.argmin(axis=1)] * length[:, None]
    return way


def _cube_probes(volumes: tuple[Volume, ...], openness: Floats) -> tuple[int, ...]:
    """Chooses where each volume's reflection probe goes: at a probe near the middle that has room around it."""
    chosen, first = [], 0
    for volume in volumes:
        points = volume.points()
        apart = np.linalg.norm(points - points.mean(axis=0), axis=1)
        chosen.append(first + int(np.argmax(openness[first : first + len(volume)] - 2 * apart / apart.max())))
        first += len(volume)
    return tuple(chosen)
