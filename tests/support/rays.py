"""Casts rays at a scene's triangles in numpy."""

import numpy as np

from frameloom.runtime.queries import camera_state
from support.graphs import shared_engine

_LEAF = 64  # triangles; a larger group is halved
_SLACK = 1e-9  # metres around each AABB, so that rounding loses no hit


def triangles_of(scene, time=0.0):
    """n x 3 x 3, in the world. Skins and morphs are left at rest."""
    transforms, found = scene.pose(time).transforms, []
    for part in scene.parts:
        index = part.transform_index
        for matrix in part.transforms if index is None else transforms[index] @ part.transforms:
            found.append((part.mesh.positions @ matrix[:3, :3].T + matrix[:3, 3])[part.mesh.triangles])
    return np.concatenate(found).astype(float)


def pixel_rays(size):
    """The perspective camera of the last frame drawn: its position, and each pixel's step for a metre of depth."""
    lens = camera_state(shared_engine())
    y, x = np.mgrid[: size[1], : size[0]] + 0.5
    across = np.dstack([2 * x / size[0] - 1, 1 - 2 * y / size[1]]) * lens.half_extent
    return np.array(lens.viewpoint.position, float), across @ lens.basis[:2] - lens.basis[2]


def floor_points(size):
    """Where those rays meet y = 0."""
    origin, steps = pixel_rays(size)
    return origin - steps * origin[1] / steps[..., 1:2]


def cast(triangles, origins, steps):
    """How many steps each ray takes to its first triangle, or infinity, and that triangle (Möller and Trumbore)."""
    origins, steps = np.broadcast_arrays(origins, steps)
    shape, origins, steps = origins.shape[:-1], origins.reshape(-1, 3), steps.reshape(-1, 3)
    nearest, met = np.full(len(steps), np.inf), np.full(len(steps), -1)
    starts, slopes = origins.T.copy(), 1 / np.where(steps == 0, 1e-30, steps).T.copy()
    lows, highs = triangles.min(axis=1).T - _SLACK, triangles.max(axis=1).T + _SLACK

    def entering(rays, low, high):
        """Returns the indices of the pairs of a ray and an AABB in which the ray enters the box ahead of its hit."""
        entry, leaving = 0, nearest[rays, None]
        for start, slope, *planes in zip(starts[:, rays, None], slopes[:, rays, None], low, high, strict=True):
            ends = [(plane - start) * slope for plane in planes]
            entry, leaving = np.maximum(entry, np.minimum(*ends)), np.minimum(leaving, np.maximum(*ends))
        return np.nonzero(entry <= leaving)

    pending = [(np.arange(len(triangles)), np.arange(len(steps)))]
    while pending:
        group, near = pending.pop()
        low, high = lows[:, group], highs[:, group]
        near = near[entering(near, low.min(axis=1, keepdims=True), high.max(axis=1, keepdims=True))[0]]
        if not len(near):
            continue
        if len(group) > _LEAF:
            keys = np.concatenate([low + high, high - low])  # by place, or large triangles apart from small ones
            in_order = group[keys[np.ptp(keys, axis=1).argmax()].argsort()]
            pending += [(half, near) for half in np.array_split(in_order, 2)]
            continue
        rows, chosen = entering(near, low, high)
        rays, (a, b, c) = near[rows], triangles[group[chosen]].transpose(1, 0, 2)
        offset, step = origins[rays] - a, steps[rays]
        p, q = np.cross(step, c - a), np.cross(offset, b - a)
        with np.errstate(all="ignore"):
            u, v, t = np.array([(offset * p).sum(1), (step * q).sum(1), ((c - a) * q).sum(1)]) / ((b - a) * p).sum(1)
            hit = (u >= 0) & (v >= 0) & (u + v <= 1) & (t > 0)
        np.minimum.at(nearest, rays[hit], t[hit])
        closest = hit & (t == nearest[rays])
        met[rays[closest]] = group[chosen[closest]]
    return nearest.reshape(shape), met.reshape(shape)
